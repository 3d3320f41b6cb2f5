// What an element costs at each width, held against the width that LLVM chose.

#include "engine/labs/vectorize/telling/steps.h"
#include "engine/source/phrase.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace passwalk::vectorize {
namespace {

using CostKind = CostItem::Kind;

/// One for each expression that is shown by itself. The rest share a row.
constexpr std::array tones{Tone::Orange, Tone::Blue, Tone::Green, Tone::Purple, Tone::Sky};
/// Our sums and LLVM's differ in small things, so two this close may come out in either order.
constexpr double closeRatio = 1.15;
constexpr double prohibitive = 10'000;

std::string figure(double cost) {
  return cost >= prohibitive ? "ruled out" : fmt::format("{}", std::round(cost * 100) / 100);
}

std::string nameOf(const WidthCost& column) {
  return column.width == 1 && !column.isScalable
             ? "scalar"
             : say("{}{} lanes", column.isScalable ? "vscale × " : "", column.width);
}

std::string nameOf(const CostItem& item) {
  std::string text =
      source::isPhrase(item.text) ? source::inSentence(item.text) : snippet(item.text, 28);
  switch (item.kind) {
  case CostKind::Read:
    return "reading " + text;
  case CostKind::Write:
    return "writing " + text;
  case CostKind::Control:
    return "counting the iterations";
  case CostKind::Masks:
    return "finding the active lanes";
  case CostKind::Work:
    break;
  }
  return text;
}

/// Short, for the table.
std::string mannerOf(const CostItem& item, Manner manner) {
  const bool writes = item.kind == CostKind::Write;
  const std::map<Manner, std::string> words{
      {Manner::Plain, ""},
      {Manner::Reversed, "in reversed lanes"},
      {Manner::Strided, "strided, with shuffles"},
      {Manner::Masked, writes ? "a masked store" : "a masked load"},
      {Manner::Gather, writes ? "a scatter" : "a gather"},
      {Manner::LaneByLane, "done once for each lane"},
      {Manner::Guarded, "a branch for each lane"},
      {Manner::RuledOut, "a branch for each lane"},
      {Manner::LaneCall, "a call for each lane"},
      {Manner::InOrder, "added lane after lane"}};
  return words.at(manner);
}

/// The dearest first.
std::vector<std::size_t> ranked(const WidthCost& column) {
  std::vector<std::size_t> order(column.items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t item) { return column.items[item].cost; });
  return order;
}

class CostStep {
public:
  explicit CostStep(const Story& story)
      : story_(story), costs_(story.costs), scalar_(costs_.widths.front()),
        chosen_(findChosen(story)),
        vector_(chosen_ && chosen_ != &scalar_ ? *chosen_ : costs_.bestVector()),
        order_(ranked(vector_)) {}

  void tell() const {
    Step step{.id = "cost",
              .title = "What an element costs",
              .evidence = Evidence::Derived,
              .group = "The decision",
              .columns = story_.stack(
                  {{"The cost of one element",
                    "from LLVM's cost tables, where adding two integers costs 1", bars()},
                   {.content = table()}}),
              .controls = {"target", "width", "fast-math"},
              .raw = story_.after};
    step.text = say("{} {}", comparison(step.evidence), dearest());
    step.focus = story_.loopLine();
    if (oneStandsOut())
      step.focus = {lineEntity(costs_.items[order_.front()].line), entityOf(0)};
    story_.report.step(std::move(step));
  }

private:
  static const WidthCost* findChosen(const Story& story) {
    const auto found = std::ranges::find_if(story.costs.widths, [&](const WidthCost& column) {
      return column.width == story.outcome.width && column.isScalable == story.outcome.isScalable;
    });
    return found == story.costs.widths.end() ? nullptr : &*found;
  }

  static std::string entityOf(std::size_t rank) { return say("cost:{}", rank); }
  static Tone toneOf(std::size_t rank) { return rank < tones.size() ? tones[rank] : Tone::Quiet; }
  std::size_t rows() const { return std::min(order_.size(), tones.size() + 1); }

  bool isRest(std::size_t rank) const { return rank == tones.size() && order_.size() > rank + 1; }

  double costAt(const WidthCost& column, std::size_t rank) const {
    double sum = 0;
    for (std::size_t next = rank; next < (isRest(rank) ? order_.size() : rank + 1); ++next)
      sum += column.items[order_[next]].cost;
    return sum;
  }

  Timeline bars() const {
    Timeline bars;
    double longest = 0;
    for (const WidthCost* column : columnsShown())
      longest = std::max(longest, column->total() < prohibitive ? column->total() : 0);
    bars.axis.to = std::max(longest, 1.0) * (vector_.total() < prohibitive ? 1.02 : 2);
    for (const WidthCost* column : columnsShown()) {
      TimelineTrack& track = bars.tracks.emplace_back(nameOf(*column));
      // A part that is ruled out runs off the end, so it comes last.
      std::vector<std::size_t> ranks(rows());
      std::iota(ranks.begin(), ranks.end(), 0);
      std::ranges::stable_partition(
          ranks, [&](std::size_t rank) { return costAt(*column, rank) < prohibitive; });
      double at = 0;
      for (const std::size_t rank : ranks)
        if (const double cost = costAt(*column, rank); cost > 0 && at < bars.axis.to) {
          track.spans.push_back({.from = at,
                                 .to = at + cost,
                                 .label = cost > bars.axis.to / 12 ? figure(cost) : "",
                                 .tone = toneOf(rank),
                                 .entity = entityOf(rank),
                                 .help = figure(cost)});
          at += cost;
        }
    }
    return bars;
  }

  /// The scalar loop and the widest few, or as near to them as includes the one in focus.
  std::vector<const WidthCost*> columnsShown() const {
    constexpr std::size_t most = 5;
    std::vector<const WidthCost*> shown;
    for (const WidthCost& column : costs_.widths)
      shown.push_back(&column);
    while (shown.size() > most)
      shown.erase(shown.begin() + (shown[1] == &vector_ ? 2 : 1));
    return shown;
  }

  Table table() const {
    Table table{.headings = {""}};
    TableRow sum{{"all together"}};
    for (const WidthCost* column : columnsShown()) {
      table.headings.push_back(nameOf(*column) + (column == chosen_ ? " ✓" : ""));
      sum.cells.push_back(figure(column->total()));
    }
    for (std::size_t rank = 0; rank < rows(); ++rank) {
      const CostItem& item = costs_.items[order_[rank]];
      const std::string manner = mannerOf(item, vector_.items[order_[rank]].manner);
      TableRow row{
          {isRest(rank) ? "the rest" : nameOf(item) + (manner.empty() ? "" : ": " + manner)},
          entityOf(rank),
          toneOf(rank)};
      for (const WidthCost* column : columnsShown())
        row.cells.push_back(figure(costAt(*column, rank)));
      table.rows.push_back(std::move(row));
    }
    table.rows.push_back(std::move(sum));
    return table;
  }

  bool winsWithItsRemainder(const WidthCost& column, const WidthCost& rival) const {
    const auto wholeLoop = [&](const WidthCost& each) {
      const int left = costs_.mostTrips % each.width;
      return each.total() * (costs_.mostTrips - left) + scalar_.total() * left;
    };
    return costs_.mostTrips > 0 && wholeLoop(column) <= wholeLoop(rival);
  }

  std::string comparison(Evidence& evidence) const {
    const WidthCost& best =
        vector_.total() <= costs_.bestVector().total() ? vector_ : costs_.bestVector();
    const bool vectorsWin = best.total() < scalar_.total() || costs_.demandsVectors;
    const WidthCost& cheapest = vectorsWin ? best : scalar_;
    const std::string sums =
        best.total() >= prohibitive
            ? say("An element costs {} in the scalar loop, and every width is ruled out.",
                  figure(scalar_.total()))
            : say("An element costs {} in the scalar loop, and at best {}, with {}.",
                  figure(scalar_.total()), figure(best.total()), nameOf(best));
    if (costs_.setsWidth)
      return sums + " Here the width is prescribed, so LLVM does not weigh them.";
    if (!best.hasVectors && chosen_ == &scalar_)
      return "At no width would the loop have a single vector instruction, since each lane would "
             "work by itself. LLVM passes over such widths, whatever they cost.";
    const std::string choice =
        chosen_ == &scalar_ ? "keeps the loop scalar" : say("takes {} lanes", story_.width());
    if (chosen_ == &scalar_ &&
        std::ranges::count(story_.outcome.remarks, "VectorizationNotBeneficial", &Remark::name) ==
            0 &&
        vectorsWin)
      return sums + " So it is not this cost that keeps the loop scalar.";
    if (costs_.demandsVectors && chosen_ == &cheapest && scalar_.total() <= best.total())
      return say("{} A pragma demands vectors, so LLVM {} even so.", sums, choice);
    if (chosen_ == &cheapest)
      return say("{} So LLVM {}.", sums, choice);
    if (chosen_ && winsWithItsRemainder(*chosen_, cheapest))
      return say("{} But with at most {} iterations, the scalar remainder counts too, so LLVM {}.",
                 sums, costs_.mostTrips, choice);
    if (chosen_ && chosen_->total() <= cheapest.total() * closeRatio)
      return say("{} LLVM {}, at {}: too close for these sums to call.", sums, choice,
                 figure(chosen_->total()));
    evidence = Evidence::Unexplained;
    return say("{} Yet LLVM {}: its own sums, which it does not show, must differ.", sums, choice);
  }

  bool oneStandsOut() const {
    if (order_.empty() || costs_.items[order_[0]].kind == CostKind::Control)
      return false;
    const ItemCost& first = vector_.items[order_[0]];
    return order_.size() == 1 || first.manner != Manner::Plain ||
           first.cost > vector_.items[order_[1]].cost;
  }

  std::vector<std::string> ruledOut() const {
    std::vector<std::string> names;
    for (const std::size_t item : order_)
      if (vector_.items[item].manner == Manner::RuledOut)
        names.push_back(nameOf(costs_.items[item]));
    return names;
  }

  std::string dearest() const {
    if (order_.empty())
      return "";
    const CostItem& item = costs_.items[order_.front()];
    const ItemCost& part = vector_.items[order_.front()];
    if (part.manner == Manner::RuledOut)
      return say("Under a {}, {} would take a branch for each lane, and LLVM's model puts a "
                 "prohibitive price on that.",
                 story_.configuration.foldsTail || story_.loop.savesSize ||
                         (costs_.mostTrips > 0 && costs_.mostTrips < fewTrips)
                     ? "mask"
                     : "condition",
                 listed(ruledOut(), 3));
    if (!oneStandsOut())
      return say("With {}, no part of the work stands out.", nameOf(vector_));
    const std::string manner = mannerOf(item, part.manner);
    const bool isTied = order_.size() > 1 && vector_.items[order_[1]].cost >= part.cost;
    return say("With {}, {} is {}, at {}{}.", nameOf(vector_),
               isTied ? "one of the dearest parts" : "the dearest part", nameOf(item),
               figure(part.cost), manner.empty() ? "" : ": " + manner);
  }

  const Story& story_;
  const Costs& costs_;
  const WidthCost& scalar_;
  /// Null if its width could not be priced.
  const WidthCost* chosen_;
  /// The chosen width, or else the one that came nearest.
  const WidthCost& vector_;
  std::vector<std::size_t> order_;
};

} // namespace

void tellCost(const Story& story) {
  if (!story.costs.widths.empty())
    CostStep(story).tell();
}

} // namespace passwalk::vectorize
