#include "engine/labs/vectorize/telling/lane_rows.h"

#include "engine/labs/vectorize/telling/reduction_words.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

constexpr std::size_t mostAccessRows = 4;

/// All of them if they are few. Otherwise the first ones, null for the gap, and the last.
std::vector<const Iteration*> selection(const Stage& stage, std::size_t most) {
  std::vector<const Iteration*> chosen;
  for (const Iteration& iteration : stage.iterations)
    if (stage.count <= most || chosen.size() + 2 < most)
      chosen.push_back(&iteration);
  if (stage.count > most) {
    chosen.push_back(nullptr);
    if (!stage.iterations.empty() && stage.iterations.back().number == stage.count)
      chosen.push_back(&stage.iterations.back());
  }
  return chosen;
}

std::string gapText(const Stage& stage, std::size_t most) {
  return say("{} more", stage.count - static_cast<std::int64_t>(most) + 1);
}

std::vector<const Access*> readsOf(const Iteration& iteration) {
  std::vector<const Access*> reads;
  for (const Access& access : iteration.accesses)
    if (!access.writes && !cellRange(access.cells).empty())
      reads.push_back(&access);
  return reads;
}

class ReductionRows {
public:
  ReductionRows(const Story& story, const Execution& execution)
      : phi_(story.phi), words_(wordsFor(*story.reduction())), symbol_(plainOperator(story)),
        columns_(story.outcome), scene_(columns_.emptyScene()) {
    if (execution.main.starts.contains(phi_))
      addVectorLoop(execution.main, columns_, {"vector.ph", "vector.body", "middle.block"}, 4);
    if (const Stage& epilogue = execution.epilogue; epilogue.starts.contains(phi_))
      addVectorLoop(epilogue, columns_.single(epilogue.starts.at(phi_).size()),
                    {"epilogue", "epilogue", "epilogue"}, 3);
    if (execution.remainder.starts.contains(phi_))
      addScalarLoop(execution.remainder);
  }

  Lanes take() { return std::move(scene_); }

private:
  struct Labels {
    std::string start;
    std::string body;
    std::string middle;
  };

  /// Arrows come straight down where the row above is as wide, and otherwise fan in or out.
  void add(std::string label, std::string text, std::vector<LaneCell> cells, std::string entity) {
    const int above = scene_.rows.empty() ? 0 : static_cast<int>(scene_.rows.back().cells.size());
    const int count = static_cast<int>(cells.size());
    for (int index = 0; index < count; ++index)
      for (int source = index; source < above; source += count)
        // Of many parts, one lane's arrows stand for all.
        if (index == 0 || above <= 2 * count)
          cells[index].sources.push_back(source);
    scene_.rows.push_back({std::move(label), std::move(text), std::move(cells), std::move(entity)});
  }

  std::vector<LaneCell> lone(const std::string& number, Tone tone, std::string note = {}) const {
    return {{.text = brief(number),
             .column = columns_.centre(),
             .tone = tone,
             .note = std::move(note)}};
  }

  std::string intake(const Iteration& iteration) const {
    std::vector<std::string> ranges;
    for (const Access* read : readsOf(iteration))
      ranges.push_back(code(cellRange(read->cells)));
    if (ranges.empty())
      return say("{} iteration", ordinal(iteration.number));
    return say("{} {}", symbol_.empty() ? "reads" : symbol_, listed(ranges, 2));
  }

  Numbers notes(const Iteration& iteration, std::size_t lanes) const {
    const std::vector<const Access*> reads = readsOf(iteration);
    Numbers notes(lanes);
    if (reads.size() == 1 && reads[0]->values.size() == lanes)
      std::ranges::transform(reads[0]->values, notes.begin(), [&](const std::string& value) {
        return value.empty()                                ? "off"
               : value.starts_with("-") && !symbol_.empty() ? say("{}({})", symbol_, brief(value))
                                                            : symbol_ + brief(value);
      });
    return notes;
  }

  /// A loop that reduces as it goes carries plain numbers, not vectors.
  std::vector<LaneCell> carried(const Numbers& numbers, const LaneColumns& columns,
                                const Numbers& notes = {}) const {
    if (numbers.size() == 1)
      return lone(numbers.front(), Tone::Sky);
    return (numbers.size() == columns.laneCount()
                ? columns
                : LaneColumns(1, static_cast<int>(numbers.size())))
        .cells(numbers, Tone::Sky, notes);
  }

  void addVectorLoop(const Stage& stage, const LaneColumns& columns, const Labels& labels,
                     std::size_t most) {
    const Numbers& start = stage.starts.at(phi_);
    std::vector<LaneCell> cells = carried(start, columns);
    if (words_.family == ReductionWords::Family::Accumulates)
      cells.front().tone = Tone::Orange;
    add(labels.start, scene_.rows.empty() ? "start" : "resume", cells, startRows);
    for (const Iteration* iteration : selection(stage, most)) {
      for (LaneCell& cell : cells)
        cell = {"…", cell.column, Tone::Plain};
      if (iteration)
        cells = carried(iteration->phis.at(phi_), columns, notes(*iteration, start.size()));
      add(labels.body, iteration ? intake(*iteration) : gapText(stage, most), cells, vectorRows);
    }
    if (stage.finishes.contains(phi_))
      addFinish(stage.finishes.at(phi_), start.size(), labels.middle);
  }

  void addFinish(const Finish& finish, std::size_t lanes, const std::string& label) {
    if (!finish.combined.empty() && finish.combined.size() < lanes)
      add(label, "combine the parts",
          columns_.single(finish.combined.size()).cells(finish.combined, Tone::Sky), combineRows);
    if (lanes > 1)
      add(label,
          words_.family == ReductionWords::Family::Accumulates ? words_.verb + " the lanes"
                                                               : "reduce the lanes",
          lone(finish.reduced, Tone::Blue), reduceRows);
    if (finish.result != finish.reduced)
      add(label, "choose the result", lone(finish.result, Tone::Blue), reduceRows);
  }

  void addScalarLoop(const Stage& stage) {
    const bool isBypassed = scene_.rows.empty();
    const std::size_t most = isBypassed ? 7 : 3;
    if (isBypassed) {
      scene_.headings.clear();
      add("scalar.ph", "start", lone(stage.starts.at(phi_).front(), Tone::Orange), remainderRows);
    }
    for (const Iteration* iteration : selection(stage, most))
      add("scalar loop", iteration ? intake(*iteration) : gapText(stage, most),
          iteration
              ? lone(iteration->phis.at(phi_).front(), Tone::Blue, notes(*iteration, 1).front())
              : lone("…", Tone::Plain),
          remainderRows);
  }

  int phi_;
  ReductionWords words_;
  std::string symbol_;
  LaneColumns columns_;
  Lanes scene_;
};

/// Reads, then recurrences, then writes. A write's arrows come from the row before it.
void addAccessRows(Lanes& scene, const Story& story, const Iteration& iteration,
                   const LaneColumns& columns, const LaneRow& model) {
  const std::size_t first = scene.rows.size();
  const auto add = [&](std::string text, const Numbers& numbers, Tone tone) {
    scene.rows.push_back({scene.rows.size() == first ? model.label : "", std::move(text),
                          columns.cells(numbers, tone), model.entity});
  };
  const auto addAccesses = [&](bool writes, std::size_t most) {
    for (const Access& access : iteration.accesses) {
      if (access.writes != writes || scene.rows.size() - first >= most)
        continue;
      const std::string range = cellRange(access.cells);
      add(say("{} {}", writes ? "writes" : "reads", range.empty() ? "nothing" : code(range)),
          access.values, writes ? Tone::Orange : Tone::Green);
    }
  };
  addAccesses(false, mostAccessRows - 2);
  for (const auto& [phi, numbers] : iteration.phis)
    if (story.loop.phis[phi].category == Phi::Category::Recurrence &&
        scene.rows.size() - first < mostAccessRows - 1)
      add(say("{}, shifted", snippet(story.loop.phis[phi].name)), numbers, Tone::Sky);
  const std::size_t write = scene.rows.size();
  addAccesses(true, mostAccessRows);
  if (write > first && write < scene.rows.size())
    for (int index = 0;
         index < std::min(scene.rows[write].cells.size(), scene.rows[write - 1].cells.size());
         ++index)
      if (scene.rows[write].cells[index].tone == Tone::Orange)
        scene.rows[write].cells[index].sources = {index};
}

/// Sets the iterations of a scalar loop side by side, as if they were lanes.
Iteration sideBySide(const Stage& stage, std::size_t most) {
  Iteration all = stage.iterations.front();
  for (std::size_t index = 1; index < std::min(stage.iterations.size(), most); ++index) {
    const Iteration& next = stage.iterations[index];
    for (auto& [phi, numbers] : all.phis)
      numbers.push_back(next.phis.at(phi).front());
    for (std::size_t access = 0; access < all.accesses.size(); ++access) {
      all.accesses[access].cells.push_back(next.accesses[access].cells.front());
      all.accesses[access].values.push_back(next.accesses[access].values.front());
    }
  }
  return all;
}

} // namespace

std::string plainOperator(const Story& story) {
  const Phi& phi = *story.reduction();
  for (const IrLine& line : story.loop.body)
    for (const std::string symbol : {"+", "-", "*", "&", "|", "^"})
      if (line.text.find("= load") != std::string::npos &&
          (phi.next == say("{} {} {}", phi.name, symbol, line.meaning) ||
           phi.next == say("{} {} {}", line.meaning, symbol, phi.name)))
        return symbol;
  return "";
}

Lanes reductionLanes(const Story& story, const Execution& execution) {
  return ReductionRows(story, execution).take();
}

Lanes memoryLanes(const Story& story, const Execution& execution) {
  const LaneColumns columns(story.outcome);
  Lanes scene = execution.main.count > 0 ? columns.emptyScene() : Lanes();
  for (const Iteration* iteration : selection(execution.main, 3))
    if (iteration)
      addAccessRows(scene, story, *iteration, columns,
                    {.label = "vector.body", .entity = vectorRows});
    else
      scene.rows.push_back({"vector.body", gapText(execution.main, 3), {}, vectorRows});
  for (const Iteration& iteration : execution.epilogue.iterations)
    if (!iteration.accesses.empty())
      addAccessRows(scene, story, iteration,
                    columns.single(iteration.accesses.back().values.size()),
                    {.label = "epilogue", .entity = vectorRows});
  if (!execution.remainder.iterations.empty()) {
    const auto count =
        static_cast<int>(std::min<std::int64_t>(execution.remainder.iterations.size(), 31));
    addAccessRows(scene, story, sideBySide(execution.remainder, count), LaneColumns(1, count),
                  {.label = "scalar loop", .entity = remainderRows});
  }
  return scene;
}

} // namespace passwalk::vectorize
