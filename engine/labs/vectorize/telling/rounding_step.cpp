// The terms of a float sum or product, as the scalar loop and the lanes group them.

#include "engine/labs/vectorize/telling/lane_rows.h"
#include "engine/labs/vectorize/telling/steps.h"
#include "engine/source/phrase.h"
#include "engine/trace/words.h"

#include <algorithm>
#include <cctype>

namespace passwalk::vectorize {
namespace {

/// `a[3] * b[3]` for `a[i] * b[i]`, with the counters of one iteration. Empty if it has none.
std::string withCounters(const Story& story, const std::string& term, const Iteration& iteration) {
  std::string text;
  bool hasCounter = false;
  for (auto start = term.begin(); start != term.end();) {
    const auto end = std::max(std::find_if_not(start, term.end(), isOfName), start + 1);
    std::string word(start, end);
    const bool isMember = text.ends_with('.') || text.ends_with("->");
    for (const auto& [index, values] : iteration.phis)
      if (const Phi& phi = story.loop.phis[index]; phi.category == Phi::Category::Induction &&
                                                   phi.name == word && !isMember &&
                                                   parseInteger(values.front())) {
        word = values.front();
        hasCounter = true;
      }
    text += word;
    start = end;
  }
  return hasCounter ? text : "";
}

class Terms {
public:
  explicit Terms(const Story& story)
      : story_(story), phi_(*story.reduction()), symbol_(phi_.recurKind == "FMul" ? " * " : " + ") {
    const std::string& next = phi_.next;
    if (next.starts_with(phi_.name + " - "))
      symbol_ = " - ";
    if (next.starts_with(phi_.name + symbol_))
      term_ = next.substr(phi_.name.size() + symbol_.size());
    else if (next.ends_with(symbol_ + phi_.name))
      term_ = next.substr(0, next.size() - phi_.name.size() - symbol_.size());
  }

  /// "((0 + a[0]) + a[4]) + …": every `step`th term from `first`, up to `end`.
  std::string grouped(std::size_t first, std::size_t step, std::size_t end) const {
    constexpr std::size_t longest = 38;
    const std::string identity = symbol_ == " * " ? "1" : "0";
    std::string text = first == 0 ? shortened(phi_.start, 8) : identity;
    for (std::size_t index = first; index < end; index += step) {
      if (index > first)
        text = "(" + text + ")";
      if (index > first && (text + name(index)).size() > longest)
        return text + symbol_ + "…";
      text += symbol_ + name(index);
    }
    return text;
  }

  /// "from a[0] on: 8.7, 8.9, …", where each term is one cell.
  std::string values() const {
    constexpr std::size_t longest = 36;
    std::vector<std::string> numbers;
    for (std::size_t index = 0; cellOf(index) && join(numbers, ", ").size() < longest; ++index)
      numbers.push_back(brief(cellOf(index)->values.front()));
    return numbers.empty() ? ""
                           : say("from {} on: {}{}", name(0), join(numbers, ", "),
                                 cellOf(numbers.size()) ? ", …" : "");
  }

private:
  /// The read, if the term is nothing else.
  const Access* cellOf(std::size_t index) const {
    const std::vector<Iteration>& iterations = story_.preview.iterations;
    return index < iterations.size() && iterations[index].number == index + 1 &&
                   !plainOperator(story_).empty() && iterations[index].accesses.size() == 1
               ? &iterations[index].accesses.front()
               : nullptr;
  }

  std::string name(std::size_t index) const {
    constexpr std::size_t longest = 30;
    if (const Access* read = cellOf(index); read && !read->cells.front().empty())
      return read->cells.front();
    const std::vector<Iteration>& iterations = story_.preview.iterations;
    const auto iteration = std::ranges::find(iterations, index + 1, &Iteration::number);
    const std::string text =
        iteration == iterations.end() ? "" : withCounters(story_, term_, *iteration);
    return text.empty() || text.size() > longest ? source::phrase(ordinal(index + 1) + " term")
                                                 : text;
  }

  const Story& story_;
  const Phi& phi_;
  std::string symbol_;
  /// What each iteration folds in, as the source has it. Empty if that is no single expression.
  std::string term_;
};

} // namespace

void tellRounding(const Story& story, const Execution& execution) {
  constexpr std::size_t mostLanes = 8;
  const LoopRun& main = execution.main;
  if (!story.reduction() || !story.reduction()->regroupsFloats() ||
      !main.finishes.contains(story.phi))
    return;
  const Terms terms(story);
  const Numbers& lanes = main.iterations.back().phis.at(story.phi);
  const std::int64_t covered = main.count * LaneColumns(story.outcome).laneCount();
  const auto scalar = std::ranges::find(story.preview.iterations, covered, &Iteration::number);
  const std::string& total = main.finishes.at(story.phi).result;
  const std::string inOrder =
      scalar == story.preview.iterations.end() ? "" : scalar->phis.at(story.phi).front();
  const int digits = digitsToTellApart(inOrder, total, briefDigits);

  Table table{.headings = {"", "order", say("after {} terms", covered)}};
  table.rows.push_back({{"scalar loop", code(terms.grouped(0, 1, covered)),
                         inOrder.empty() ? "" : code(withDigits(inOrder, digits))},
                        "order:total"});
  // The lanes have the numbers and the digits that they had while the loop ran.
  const std::size_t width = std::max<std::size_t>(lanes.size() / story.outcome.interleave, 1);
  for (std::size_t lane = 0; lane < std::min(lanes.size(), mostLanes); ++lane)
    table.rows.push_back(
        {{say("{}lane {}", width < lanes.size() ? say("{} part, ", ordinal(lane / width + 1)) : "",
              lane % width),
          code(terms.grouped(lane, lanes.size(), covered)), code(brief(lanes[lane]))}});
  table.rows.push_back(
      {{"vector loop", say("all {} lanes together", lanes.size()), code(withDigits(total, digits))},
       "order:total"});
  story.report.step(
      {.id = "rounding",
       .title = inOrder == total ? "How the floats are regrouped" : "Why the floats differ",
       .text = say("A float has only so many digits, so every step of {} is rounded. The scalar "
                   "loop takes the terms in turn; a lane takes every {}. {}",
                   snippet(story.reduction()->name), ordinal(lanes.size()),
                   inOrder == total
                       ? "Here both groupings come to the same, so the difference arises later, "
                         "or in another variable."
                       : "Each grouping loses other digits, and either may be the closer."),
       .evidence = Evidence::Executed,
       .group = "Results",
       .columns = story.showing({"The same terms, regrouped", terms.values(), std::move(table)}),
       .focus = {"order:total"},
       .offers =
           story.configuration.fastMath
               ? std::vector<Offer>{{"Turn fast-math off", {.option = "fast-math", .value = "off"}}}
               : std::vector<Offer>{},
       .raw = story.after});
}

} // namespace passwalk::vectorize
