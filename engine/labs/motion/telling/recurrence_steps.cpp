// What does change in a loop, as scalar evolution's recurrences.

#include "engine/labs/motion/telling/pictures.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

namespace passwalk::motion {
namespace {

constexpr std::size_t widestValue = 13;
const std::string evolutionGroup = "What changes, and how";

std::string valueText(const Recurrence& each, std::size_t iteration, std::size_t term = 0) {
  const std::string& text = each.values[iteration][term];
  // Cut at its end, a long sum would lose the part that changes.
  if (iteration > 0 && text.size() > widestValue && text.starts_with(each.terms[term] + ' '))
    return "…" + text.substr(each.terms[term].size());
  return term > 0 || each.base.empty() || text.starts_with('-') ? text : "+" + text;
}

Table recurrenceTable(const Story& story, const std::vector<Recurrence>& all) {
  const bool isNest = all.front().loop != all.back().loop;
  Table table{.headings = {"Value", "Recurrence", "1st iteration", "2nd", "3rd", "4th"}};
  if (isNest) {
    table.headings.insert(table.headings.begin(), "Loop");
    table.headings.pop_back();
  }
  for (int number = 0; const Recurrence& each : all) {
    TableRow row{.cells = {code(shortCode(each.work.text, 18)),
                           each.terms.empty() ? "none" : code(shortened(formulaOf(each), 22))},
                 .entity = say("value:{}", ++number)};
    if (isNest)
      row.cells.insert(row.cells.begin(), say("line {}", story.licm.loops[each.loop].line));
    for (std::size_t iteration = 0; iteration < each.values.size(); ++iteration)
      row.cells.push_back(code(shortened(valueText(each, iteration), widestValue)));
    row.cells.resize(table.headings.size());
    if (!each.terms.empty())
      row.action = {.option = "value", .value = asText(number), .step = "recurrence"};
    story.link(row.entity, {each.work.line});
    table.rows.push_back(std::move(row));
  }
  return table;
}

/// Each cell is the sum of the one above it and that one's neighbour.
Lanes additions(const Recurrence& each) {
  Lanes lanes{
      .headings = {each.base.empty() ? shortCode(each.work.text, 16) : "bytes", "its step"}};
  lanes.headings.resize(each.terms.size(), "the step's step");
  for (std::size_t iteration = 0; iteration < each.values.size(); ++iteration) {
    LaneRow row{.text = ordinal(static_cast<int>(iteration) + 1) + " iteration"};
    for (int term = 0; term < std::ssize(each.terms); ++term) {
      const bool isLast = term + 1 == std::ssize(each.terms);
      row.cells.push_back(
          {.text = shortened(valueText(each, iteration, term), widestValue),
           .column = static_cast<double>(term),
           .tone = term == 0 ? Tone::Green : Tone::Sky,
           .sources = iteration == 0 || isLast ? std::vector<int>{} : std::vector{term, term + 1}});
    }
    lanes.rows.push_back(std::move(row));
  }
  return lanes;
}

void tellRecurrence(const Story& story, const Recurrence& each) {
  const std::string step =
      each.terms.size() == 2 ? say("each iteration adds {}{}", snippet(each.terms[1]),
                                   each.base.empty()      ? ""
                                   : each.terms[1] == "1" ? " byte"
                                                          : " bytes")
                             : say("each iteration adds a step that itself changes, starting at {}",
                                   snippet(each.terms[1]));
  story.report.step(
      {.id = "recurrence",
       .title = say("How {} changes", shortCode(each.work.text, 20)),
       .text =
           say("In the loop on line {}, {} is {}: it starts at {}, and {}. From that, LLVM knows "
               "its value in any iteration without running the loop.{}",
               story.licm.loops[each.loop].line, snippet(each.work.text),
               code(shortened(formulaOf(each), 40)),
               snippet(each.base.empty() ? each.terms[0] : each.base), step,
               each.isNextTest ? " It looks one step ahead, since the test for the next iteration "
                                 "stands at the end of this one."
               : each.isOfPart ? " That holds only while the iterations take one of your loop's "
                                 "ways back to its test, of which LLVM has made an inner loop."
                               : ""),
       .evidence = Evidence::Observed,
       .group = evolutionGroup,
       .columns = story.stack(
           {{shortened(formulaOf(each), 40), "the arrows are additions", additions(each)}}),
       .focus = lineEntities({each.work.line}),
       .controls = {"value"},
       .raw = story.evolutionRaw});
}

} // namespace

std::string formulaOf(const Recurrence& recurrence) {
  std::vector<std::string> terms = recurrence.terms;
  if (!recurrence.base.empty())
    terms.front() = recurrence.base;
  return terms.empty() ? "" : "{" + join(terms, ",+,") + "}";
}

void tellRecurrences(const Story& story, const std::vector<Recurrence>& all) {
  if (all.empty())
    return;
  std::string text =
      "Scalar evolution writes a value that changes in steady steps as a recurrence, "
      "`{start,+,step}`. A variable of that kind is an induction variable.";
  if (std::ranges::any_of(all, [](const Recurrence& each) { return !each.base.empty(); }))
    text += " Addresses count in bytes.";
  if (const auto odd =
          std::ranges::find_if(all, [](const Recurrence& each) { return each.terms.empty(); });
      odd != all.end())
    text += say(" It finds none for {}{}.", snippet(odd->work.text),
                odd->narrowBits > 0
                    ? say(", which by now is carried widened, and cut back to {} bits at each step",
                          odd->narrowBits)
                : odd->update.empty() || story.usesIrNames
                    ? ""
                    : ", which becomes " + snippet(odd->update, 44));
  std::vector<Choice> choices;
  std::string fallback;
  std::pair<std::size_t, bool> best;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Recurrence& each = all[index];
    if (each.terms.empty())
      continue;
    choices.push_back({asText(index + 1), say("{}, loop on line {}", shortCode(each.work.text, 24),
                                              story.licm.loops[each.loop].line)});
    if (const std::pair merit(each.terms.size(), each.terms[1] != "1"); merit > best)
      std::tie(best, fallback) = std::pair(merit, choices.back().value);
  }
  story.report.step(
      {.id = "recurrences",
       .title = "Induction variables",
       .text = text,
       .evidence = Evidence::Observed,
       .group = evolutionGroup,
       .columns = story.stack({{"Values that change", "", recurrenceTable(story, all)}}),
       .focus = lineEntities({story.licm.loops[story.nest].line}),
       .raw = story.evolutionRaw,
       .invitation = choices.empty() ? "" : "Click a row to follow it."});
  if (!choices.empty())
    tellRecurrence(story, all[std::stoi(story.settings.settle("value", fallback, choices)) - 1]);
}

} // namespace passwalk::motion
