#include "engine/labs/vectorize/telling/lane_rows.h"
#include "engine/labs/vectorize/telling/reduction_words.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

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
        takesData_(story.reduction()->takesData), columns_(story.outcome),
        scene_(columns_.emptyScene()) {
    if (execution.main.starts.contains(phi_))
      addVectorLoop(execution.main, columns_, {"vector.ph", "vector.body", "middle.block"}, 4);
    if (execution.epilogue.starts.contains(phi_))
      addEpilogue(execution.epilogue);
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
    if (ranges.empty() || !takesData_)
      return say("{} iteration", ordinal(iteration.number));
    return say("{} {}", symbol_.empty() ? "reads" : symbol_, listed(ranges, 2));
  }

  Numbers notes(const Iteration& iteration, std::size_t lanes) const {
    const std::vector<const Access*> reads = readsOf(iteration);
    Numbers notes(lanes);
    if (reads.size() != 1 || !takesData_)
      return notes;
    // A loop that reduces as it goes folds a whole vector into one number.
    if (const Numbers& values = reads[0]->values;
        lanes == 1 && values.size() > 1 && values.size() <= 4)
      for (const std::string& value : values)
        notes.front() += value.empty() ? "" : say("{}{} ", symbol_, brief(value));
    if (reads[0]->values.size() == lanes)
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
      return lone(numbers.front(), Tone::Sky, notes.empty() ? "" : notes.front());
    return (numbers.size() == columns.laneCount()
                ? columns
                : LaneColumns(1, static_cast<int>(numbers.size())))
        .cells(numbers, Tone::Sky, notes);
  }

  void addVectorLoop(const LoopRun& run, const LaneColumns& columns, const Labels& labels,
                     std::size_t most) {
    const Numbers& start = run.starts.at(phi_);
    std::vector<LaneCell> cells = carried(start, columns);
    if (start.size() < columns.laneCount())
      scene_.headings.assign(scene_.headings.size(), "");
    if (words_.family == ReductionWords::Family::Accumulates)
      cells.front().tone = Tone::Orange;
    add(labels.start, scene_.rows.empty() ? "start" : "resume", cells, startRows);
    for (const Iteration* iteration : selection(run, most)) {
      for (LaneCell& cell : cells)
        cell = {"…", cell.column, Tone::Plain};
      if (iteration)
        cells = carried(iteration->phis.at(phi_), columns, notes(*iteration, start.size()));
      add(labels.body, iteration ? intake(*iteration) : gapText(run, most), cells, vectorRows);
    }
    if (run.finishes.contains(phi_))
      addFinish(run.finishes.at(phi_), start.size(), labels.middle);
  }

  void addEpilogue(const LoopRun& run) {
    columns_ = LaneColumns(1, static_cast<int>(run.starts.at(phi_).size()));
    if (scene_.rows.empty())
      scene_ = columns_.emptyScene();
    addVectorLoop(run, columns_, {epilogueLabel, epilogueLabel, epilogueLabel}, 3);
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

  void addScalarLoop(const LoopRun& run) {
    const bool isBypassed = scene_.rows.empty();
    const std::size_t most = isBypassed ? 7 : 3;
    if (isBypassed) {
      scene_.headings.clear();
      add("scalar.ph", "start", lone(run.starts.at(phi_).front(), Tone::Orange), remainderRows);
    }
    for (const Iteration* iteration : selection(run, most))
      add(scalarLabel, iteration ? intake(*iteration) : gapText(run, most),
          iteration
              ? lone(iteration->phis.at(phi_).front(), Tone::Blue, notes(*iteration, 1).front())
              : lone("…", Tone::Plain),
          remainderRows);
  }

  int phi_;
  ReductionWords words_;
  std::string symbol_;
  bool takesData_;
  LaneColumns columns_;
  Lanes scene_;
};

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

} // namespace passwalk::vectorize
