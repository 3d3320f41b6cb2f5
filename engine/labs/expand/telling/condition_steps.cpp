// The pass's conditions, array by array. Its remark says which one failed, and where.

#include "engine/labs/expand/telling/steps.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace passwalk::expand {
namespace {

using namespace polyhedral;
using namespace storage;

/// What one array's accesses amount to at the sizes shown.
struct Usage {
  int writes = 0;
  bool isUncertain = false;
  bool hasMembers = false;
  /// Some subscript is not affine.
  bool touchesAnyCell = false;
  /// The most statements that one statement takes values from.
  std::size_t sources = 0;
  /// The first read of a value from before the region, in words.
  std::string oldRead;
};

Usage usageOf(const Region& region, int array) {
  Usage usage{.hasMembers = !region.arrays[array].memberCells.empty()};
  for (const Statement& statement : region.statements)
    for (const Access& access : statement.accesses) {
      usage.writes += access.array == array && access.writes;
      usage.touchesAnyCell |= access.array == array && access.touchesAnyCell;
      usage.isUncertain |= access.array == array && access.isUncertain;
    }
  std::map<int, std::set<int>> sources;
  for (const Dependence& dependence : region.dependences.all)
    if (dependence.array == array && !isReuse(dependence)) {
      sources[dependence.to].insert(dependence.from);
      usage.sources = std::max(usage.sources, sources[dependence.to].size());
    }
  for (const Life& life : livesOf(region, array))
    if (!life.write && !life.reads.empty() && usage.oldRead.empty())
      usage.oldRead = say("`{}` reads the old `{}`", labelOf(region, life.reads.front()),
                          cellLabel(region.arrays[array], life.cell));
  return usage;
}

struct Condition {
  std::string text;
  /// A piece of the remark that the pass makes when this fails.
  std::string remark;
  std::string why;
  bool holds = true;
  std::string detail;
};

std::vector<Condition> conditionsFor(Kind kind, const Usage& usage) {
  const std::string anyCell = "A subscript that is not affine may pick any cell";
  const std::string oldRead = !usage.oldRead.empty() ? usage.oldRead
                              : usage.touchesAnyCell
                                  ? anyCell + ", so a read may need an old value"
                                  : "Some read needs a value from before the loops";
  const Condition fresh{"Every read gets a value written in these loops", "original",
                        oldRead + ", but the new array starts empty.", usage.oldRead.empty(),
                        usage.oldRead};
  if (kind == Kind::Value)
    return {{"A register has exactly one write, so it always qualifies"}};
  if (kind == Kind::Phi)
    return {{fresh.text, fresh.remark,
             "Its first value comes from before the loops, and nothing puts that in the new array.",
             fresh.holds, fresh.detail}};
  if (kind == Kind::ExitPhi)
    return {{"It is not a phi after the region", "ExitPhi",
             "It hands a value to later code, which cannot read a new array.", false}};
  return {{"The loops write to it", "has 0 write", "There is no write to give new cells to.",
           usage.writes > 0},
          {"Only one place writes to it", "more than 1 write",
           say("The new array is shaped after the loops around a single write.{}",
               usage.hasMembers ? " Each member of a struct counts as a write of its own." : ""),
           usage.writes <= 1, counted(usage.writes, "write")},
          {"The write always happens", "maywrite",
           say("{} no one knows which cell holds the latest value.",
               usage.touchesAnyCell ? anyCell + ", so"
                                    : "Under a condition that it cannot follow, Polly takes each "
                                      "write to be one that may be skipped, so"),
           !usage.isUncertain},
          {"No statement reads what it has just written", "read after write",
           "Polly sees dependences between statements only, not inside one."},
          {"Each read takes from one statement", "too many dependences",
           "Some read gets its values from several statements, but can be pointed at only one new "
           "array.",
           usage.sources <= 1, usage.sources > 1 ? counted(usage.sources, "statement") : ""},
          fresh};
}

bool isCited(const Condition& condition, const Decision& decision) {
  return decision.refusal && !condition.remark.empty() &&
         decision.refusal->message.find(condition.remark) != std::string::npos;
}

std::vector<Condition> conditionsFor(const Story& story, const Decision& decision) {
  return conditionsFor(story.storage[decision.array].kind, usageOf(story.region(), decision.array));
}

/// For an array that was refused.
std::string refusalWords(const Story& story, const Decision& decision) {
  for (const Condition& condition : conditionsFor(story, decision))
    if (isCited(condition, decision))
      return condition.why;
  return decision.refusal ? decision.refusal->message
                          : "The pass leaves it alone without a remark.";
}

Checklist checklistFor(const Story& story, const Decision& decision) {
  Checklist list;
  for (const Condition& condition : conditionsFor(story, decision)) {
    const bool cited = isCited(condition, decision);
    const bool holds = decision.expanded >= 0 || (condition.holds && !cited);
    list.items.push_back({.verdict = holds ? Verdict::Holds : Verdict::Fails,
                          .text = condition.text,
                          .detail = holds ? "" : condition.detail,
                          .entity = cited ? lineEntity(decision.refusal->line) : "",
                          .decisive = cited});
  }
  return list;
}

void tellDecision(const Story& story, const Decision& decision) {
  const std::string& name = story.name(decision.array);
  const Storage& facts = story.storage[decision.array];
  const bool isExpanded = decision.expanded >= 0;
  const bool hasPlace = decision.refusal && facts.kind == Kind::Array && decision.refusal->line > 0;
  const int line = hasPlace ? decision.refusal->line : facts.line;
  const std::string what =
      facts.kind == Kind::Array ? "" : say("`{}` holds {}. ", name, story.role(decision.array));
  story.subject.tell(
      {.id = "conditions:" + story.key(decision.array),
       .title = isExpanded ? say("{} qualifies", name) : say("{} is refused", name),
       .text =
           what + (isExpanded ? say("Every condition holds for `{}`, so the pass "
                                    "expands it. It does not ask whether that helps, nor whether "
                                    "later code needs the values.",
                                    name)
                              : say("The pass refuses `{}` at line {}. {}", name, line,
                                    refusalWords(story, decision))),
       .evidence = isExpanded || decision.refusal ? Evidence::Observed : Evidence::Unexplained,
       .group = "Array by array",
       .columns = {{{story.sourceScene(line, isExpanded ? Tone::Green : Tone::Red),
                     story.report().scene({.content = checklistFor(story, decision)})}}},
       .focus = {lineEntity(line)},
       .raw = story.raw("remark", decision.refusal ? decision.refusal->message
                                                   : "The pass makes no remark on a success.")});
}

} // namespace

void tellConditions(const Story& story, const Expansion& expansion) {
  Checklist overview;
  std::vector<std::string> readOnly;
  std::vector<std::string> expanded;
  for (const Decision& decision : expansion.decisions) {
    const std::string& name = story.name(decision.array);
    const bool isExpanded = decision.expanded >= 0;
    if (isExpanded)
      expanded.push_back(code(name));
    if (story.region().arrays[decision.array].isBookkeeping)
      continue;
    if (!story.storage[decision.array].isWritten)
      readOnly.push_back(code(name));
    else
      overview.items.push_back(
          {.verdict = isExpanded ? Verdict::Holds : Verdict::Fails,
           .text = isExpanded ? say("`{}` is expanded", name) : say("`{}` is refused", name),
           .explanation = isExpanded ? "" : refusalWords(story, decision),
           .action = {.step = "conditions:" + story.key(decision.array)}});
  }
  if (!readOnly.empty())
    overview.items.push_back({.text = say("Only read, so left alone: {}", listed(readOnly))});
  story.subject.tell(
      {.id = "arrays",
       .title = "What can be expanded?",
       .text = say("The pass looks at every array and every scalar. It expands one "
                   "only if it can tell, for each read, exactly which write made "
                   "the value. Here it expands {}.",
                   expanded.empty() ? "none" : listed(expanded, 4)),
       .evidence = Evidence::Observed,
       .columns = {story.underSource({.content = overview}, 2 * overview.items.size())},
       .invitation = "Click a row for its conditions."});
  for (const Decision& decision : expansion.decisions)
    if (story.storage[decision.array].isWritten)
      tellDecision(story, decision);
}

void addRefusals(nlohmann::json& result, const Story& story, const Expansion& expansion) {
  for (const Decision& decision : expansion.decisions)
    if (decision.refusal)
      result["refused"].push_back({{"array", story.key(decision.array)},
                                   {"reason", decision.refusal->message},
                                   {"explanation", refusalWords(story, decision)},
                                   {"line", decision.refusal->line}});
}

} // namespace passwalk::expand
