// Where the scalars come from, how Polly models them, and the order that they force.

#include "engine/labs/delicm/telling/steps.h"
#include "engine/layout/graph_layout.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/telling/side_by_side.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <set>
#include <utility>

namespace passwalk::delicm {
namespace {

using namespace polyhedral;
using namespace storage;

bool isScalar(const Story& story, int array) {
  return story.storage[array].kind != Kind::Array;
}

std::vector<int> scalarsOf(const Story& story) {
  std::set<int> scalars;
  for (const Statement& statement : story.region().statements)
    for (const Access& access : statement.accesses)
      if (isScalar(story, access.array))
        scalars.insert(access.array);
  return {scalars.begin(), scalars.end()};
}

void tellNoScalars(const Story& story) {
  Step step{.id = "origin",
            .title = "No scalar to move",
            .text = "No value passes between these statements in a register, so DeLICM has "
                    "nothing to do. It needs something like a running sum, kept in a variable "
                    "across an inner loop and stored afterwards.",
            .evidence = Evidence::Observed,
            .columns = {{{story.sourceScene()}}}};
  if (story.subject.options.scalarsInMemory)
    step.offers.push_back({"Keep scalars in registers", {"scalars", "registers"}});
  story.subject.tell(step);
}

void tellPromotion(const Story& story, const Promotion& promotion) {
  const auto side = [](DiffSide side, const std::vector<std::string>& lines) {
    for (const std::string& line : lines)
      side.lines.push_back(
          {{.text = line, .note = trimmed(line).starts_with("phi ") ? "from trip to trip" : ""}});
    return side;
  };
  const Comparison change = sideBySide(
      Syntax::Plain, side({"Before LICM", "loads and stores only", Tone::Red}, promotion.before),
      side({"After LICM", "a phi carries the register", Tone::Green}, promotion.after));
  story.subject.tell(
      {.id = "origin",
       .title = "LICM makes a scalar",
       .text = say("Your loop goes back to `{}` on every trip. LICM saves that traffic: it keeps a "
                   "copy in a register, and stores it once, after the loop. That is faster, but "
                   "every outer iteration now shares one register.{}",
                   promotion.cell, story.subject.sizesNote()),
       .evidence = Evidence::Observed,
       .columns = story.subject.stack({{.content = change}}),
       .focus = {lineEntity(promotion.line)},
       .offers = {{"Try without LICM", {"licm", "off"}}}});
}

void tellOrigin(const Story& story, const Promotion& promotion, std::vector<int> scalars) {
  Table table{{"Variable", "What Polly gives a cell"}};
  std::vector<std::string> names;
  bool hasPhi = false;
  std::ranges::stable_sort(scalars, {}, [&](int scalar) { return story.storage[scalar].family; });
  for (int family = -1; const int scalar : scalars) {
    const Storage& facts = story.storage[scalar];
    const bool isFirst = std::exchange(family, facts.family) != facts.family;
    if (isFirst)
      names.push_back(code(story.variable(scalar)));
    table.rows.push_back({{isFirst ? names.back() : "",
                           (facts.kind == Kind::Value ? "" : "a phi: ") + story.role(scalar)},
                          lineEntity(facts.line)});
    hasPhi |= facts.kind != Kind::Value;
  }
  const char* source = promotion.before != promotion.after
                           ? "Once LICM has hoisted loads, your code"
                           : "As you wrote it, your code";
  story.subject.tell(
      {.id = "origin",
       .title = "Scalars in your code",
       .text =
           say("{} passes values between statements in registers. Polly knows only memory, so "
               "it treats each as an array of one cell: {}. All iterations share that cell.{}{}",
               source, listed(names, 4),
               hasPhi ? " Where two paths bring a variable's value, LLVM adds a phi: the same "
                        "variable, in a second cell."
                      : "",
               story.subject.sizesNote()),
       .evidence = Evidence::Observed,
       .columns = {{{story.sourceScene(), story.report().scene({.content = table})}}}});
}

GraphNode nodeOf(const Story& story, const Statement& statement, int index) {
  GraphNode node{.title = say("{}, {}", statement.name, story.placeOf(statement)),
                 .entity = statementId(statement),
                 .tone = statementTone(index)};
  // Where the chain starts, its value comes from an array.
  const bool starts = std::ranges::none_of(statement.accesses, [&](const Access& access) {
    return !access.writes && isScalar(story, access.array);
  });
  std::vector<Access> accesses = statement.accesses;
  std::ranges::stable_sort(accesses, {}, &Access::writes);
  for (const Access& access : accesses)
    if (isScalar(story, access.array) || access.writes || starts)
      node.lines.push_back(say("{} {}{}", access.writes ? "write" : "read ",
                               story.name(access.array),
                               isScalar(story, access.array) ? "" : "[…]"));
  node.lines.erase(std::ranges::unique(node.lines).begin(), node.lines.end());
  return node;
}

void tellChain(const Story& story) {
  const Region& region = story.region();
  Graph graph;
  for (int index = 0; index < region.statements.size(); ++index)
    graph.nodes.push_back(nodeOf(story, region.statements[index], index));
  std::set<std::tuple<int, int, int>> flows;
  for (const Dependence& dependence : region.dependences.all)
    if (!isReuse(dependence) && isScalar(story, dependence.array))
      flows.emplace(dependence.from, dependence.to, dependence.array);
  std::string phiWords;
  for (const auto& [from, to, scalar] : flows) {
    const bool isPhi = story.storage[scalar].kind == Kind::Phi;
    if (isPhi && phiWords.empty())
      phiWords = say("Dashed arrows pass through a phi, which here is {}. ", story.role(scalar));
    graph.edges.push_back({.from = from,
                           .to = to,
                           .label = story.name(scalar),
                           .tone = isPhi ? Tone::Orange : Tone::Blue,
                           .dash = isPhi ? Dash::Dashed : Dash::Solid,
                           .backward = to < from});
  }
  story.subject.tell(
      {.id = "chain",
       .title = "The chain of scalars",
       .text =
           say("Each box is a statement, and each arrow a value on its way through a scalar. "
               "{}DeLICM will follow this chain backwards, starting from a store to an array.{}",
               phiWords, story.earlyStartWords()),
       .evidence = Evidence::Observed,
       .columns = {{{story.report().scene({.content = layOut(graph)})}}},
       .raw = story.subject.raw("command", Syntax::Plain, "Scalar accesses are marked [Scalar: 1].",
                                "scops", "-polly-print-scops")});
}

void tellFalseDependences(const Story& story) {
  const Filter onScalars = [&](const Dependence& dependence) {
    return isReuse(dependence) && isScalar(story, dependence.array);
  };
  if (story.before.count(onScalars) == 0)
    return;
  // The variable that ties the most iterations together.
  const auto tiedBy = [&](int scalar) -> Filter {
    return [&, scalar, loops = sharingLoops(story, scalar)](const Dependence& each) {
      return onScalars(each) && story.storage[each.array].family == story.storage[scalar].family &&
             std::ranges::count(loops, each.carrier) > 0;
    };
  };
  const auto across = [&](int scalar) { return story.before.count(tiedBy(scalar)); };
  const int scalar = std::ranges::max(scalarsOf(story), {}, across);
  const std::vector<int> loops =
      across(scalar) > 0 ? sharingLoops(story, scalar) : std::vector<int>{};
  Step step = story.reuseStep(onScalars, loops, loops.empty() ? onScalars : tiedBy(scalar));
  step.id = "false-dependences";
  step.title = "One cell forces an order";
  if (loops.empty()) {
    step.text += say("The scalars cause {} such false dependences, WAR and WAW, at these sizes.",
                     story.before.count(onScalars));
  } else {
    step.text +=
        say("The strong ones are false dependences across `{}`, whose iterations take "
            "turns in one cell. If each had its own `{}`, {} of them would vanish.",
            iteratorsOf(story.region(), loops, "` or `"), story.variable(scalar), across(scalar));
    step.columns.push_back({{story.report().scene({"One cell for all", "",
                                                   sharingPicture(story, scalar, story.region())})},
                            1.7});
  }
  story.subject.tell(step);
}

} // namespace

bool tellScalars(const Story& story, const Promotion& promotion) {
  std::vector<int> scalars = scalarsOf(story);
  // A parameter is a scalar to Polly too, but no statement passes it on.
  if (!story.subject.usesIrNames)
    std::erase_if(scalars, [&](int scalar) { return !story.storage[scalar].isWritten; });
  if (scalars.empty()) {
    tellNoScalars(story);
    return false;
  }
  if (promotion.arrays.empty())
    tellOrigin(story, promotion, scalars);
  else
    tellPromotion(story, promotion);
  return true;
}

void tellScalarDependences(const Story& story) {
  tellChain(story);
  tellFalseDependences(story);
}

} // namespace passwalk::delicm
