#include "app/client/known_labs.h"
#include "app/compare/summary.h"
#include "engine/trace/diff.h"
#include "engine/trace/say.h"
#include "views/syntax.h"

#include <algorithm>

namespace passwalk {
namespace {

constexpr std::size_t mostRows = 40;
constexpr std::size_t longestCell = 44;
constexpr std::size_t mostEditedLines = 8;

/// Cut short, with its program text still closed.
std::string cellOf(const std::string& markup) {
  const std::string cell = shortened(markup, longestCell);
  return std::ranges::count(cell, '`') % 2 == 0 ? cell : cell + '`';
}

Scene verdictScene(const Summary& summary) {
  Table table{.headings = {"", "A", "B"}};
  for (const RulingPair& pair : summary.differing)
    if (table.rows.size() < mostRows)
      table.rows.push_back(
          {{cellOf(pair.subject()), pair.a ? cellOf(pair.a->says) : pair.b->otherwise,
            pair.b ? cellOf(pair.b->says) : pair.a->otherwise},
           pair.a && pair.a->line > 0 ? lineEntity(pair.a->line) : ""});
  const std::size_t count = summary.differing.size();
  return {"Verdicts that differ",
          count > mostRows       ? say("the first {} of {}", mostRows, count)
          : summary.agreeing > 0 ? counted(summary.agreeing, "other agrees", "others agree")
                                 : "",
          table};
}

ChecklistItem partingItem(const Summary& summary) {
  if (!summary.parting)
    return {.text = "Following the passes of both…"};
  const Parting& parting = *summary.parting;
  ChecklistItem item{
      .text = !parting.pass.empty() ? "In a real compile, they part at " + code(parting.shortName)
              : parting.kind == Parting::Kind::Never ? "In a real compile, no pass parts them"
                                                     : "Where they part is not known",
      .explanation = parting.text};
  if (!parting.step.empty()) {
    item.detail = "show the pass";
    item.action = {.step = parting.step, .options = {{"follow", "off"}}, .lab = pipelineLab};
  }
  return item;
}

ChecklistItem outputItem(const Summary& summary) {
  if (!summary.output)
    return {.text = "Running both…"};
  const bool isSame = summary.output->verdict == Likeness::Verdict::Same;
  const bool differs = summary.output->verdict == Likeness::Verdict::Different;
  return {.verdict = isSame    ? Verdict::Holds
                     : differs ? Verdict::Fails
                               : Verdict::Note,
          .text = isSame    ? "The output is the same"
                  : differs ? "The output differs"
                            : "The output is not compared",
          .explanation = summary.outputText()};
}

Listing editListing(const Request& a, const Request& b) {
  constexpr std::size_t mostAligned = 2000;
  std::vector<std::string> old = split(a.source, '\n');
  std::vector<std::string> fresh = split(b.source, '\n');
  while (!old.empty() && !fresh.empty() && old.back() == fresh.back()) {
    old.pop_back();
    fresh.pop_back();
  }
  const auto same = static_cast<int>(std::ranges::mismatch(old, fresh).in1 - old.begin());
  for (std::vector<std::string>* lines : {&old, &fresh}) {
    lines->erase(lines->begin(), lines->begin() + same);
    lines->resize(std::min(lines->size(), mostAligned));
  }
  Listing listing{.syntax = syntaxOf(a.path)};
  for (const auto& [from, to] : alignLines(old, fresh))
    if (to < 0)
      listing.lines.push_back({.text = old[from],
                               .margin = say("A {}", same + from + 1),
                               .entity = lineEntity(same + from + 1),
                               .tone = Tone::Red});
    else if (from < 0)
      listing.lines.push_back(
          {.text = fresh[to], .margin = say("B {}", same + to + 1), .tone = Tone::Green});
  return listing;
}

Scene editScene(const Summary& summary) {
  Listing listing = editListing(summary.a.request, summary.b.request);
  const std::size_t count = listing.lines.size();
  listing.lines.resize(std::min(count, mostEditedLines));
  return {"Lines that differ",
          count > mostEditedLines ? say("the first {} of {}", mostEditedLines, count) : "",
          listing};
}

std::string summaryCaption(const Summary& summary) {
  const auto [labelA, labelB] = labelsOf(summary.a, summary.b);
  const std::string versions =
      say("{}B: {}. ", labelA.empty() ? "" : say("A: {}. ", labelA), labelB);
  if (!summary.obstacle.empty())
    return versions + summary.obstacle;
  if (summary.differing.empty())
    return versions + (summary.agreeing == 0 ? "This lab has no verdict on either."
                                             : "This lab's verdicts are the same for both.");
  // The reason behind the first row is most often the whole story.
  const RulingPair& first = summary.differing.front();
  const bool isOfB = first.b && !first.b->why.empty();
  const std::string why = isOfB ? first.b->why : first.a ? first.a->why : "";
  if (why.empty())
    return versions +
           counted(std::ssize(summary.differing), "verdict differs.", "verdicts differ.");
  return say("{}{}, in {}: {}{}", versions, first.subject(), isOfB ? "B" : "A", why,
             why.ends_with('.') ? "" : ".");
}

} // namespace

std::shared_ptr<const Trace> summaryTrace(const Summary& summary) {
  auto trace = std::make_shared<Trace>(Trace{.lab = summary.a.trace->lab,
                                             .function = summary.a.trace->function,
                                             .result = summary.toJson(),
                                             .complete = true});
  Column column;
  const auto add = [&](const std::string& id, Scene scene) {
    trace->scenes.emplace(id, std::move(scene));
    column.scenes.push_back(id);
  };
  if (summary.a.request.source != summary.b.request.source &&
      languageOf(summary.a.request.path) != Language::Bitcode)
    add("edit", editScene(summary));
  if (!summary.differing.empty())
    add("verdicts", verdictScene(summary));
  add("findings", {.content = Checklist{{partingItem(summary), outputItem(summary)}}});
  trace->steps.push_back({.id = summaryStep,
                          .title = "A beside B: what differs",
                          .text = summaryCaption(summary),
                          .evidence = Evidence::Observed,
                          .columns = {column}});
  return trace;
}

} // namespace passwalk
