// Where the scalars come from, how Polly models them, and the order that they force.

#include "engine/labs/delicm/telling/steps.h"
#include "engine/layout/graph_layout.h"
#include "engine/polyhedral/telling/fixes.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/diff.h"
#include "engine/trace/words.h"

#include <algorithm>
#include <set>

namespace passwalk::delicm {
namespace {

using namespace polyhedral;
using namespace storage;

bool isScalar(const Stage& stage, int array) {
  return stage.storage[array].kind != Kind::Array;
}

std::vector<int> scalarsOf(const Stage& stage) {
  std::set<int> scalars;
  for (const Statement& statement : stage.region().statements)
    for (const Access& access : statement.accesses)
      if (isScalar(stage, access.array))
        scalars.insert(access.array);
  return {scalars.begin(), scalars.end()};
}

void tellNoScalars(const Stage& stage, const Promotion& promotion) {
  Step step{.id = "origin",
            .title = "No scalar to move",
            .text = "No value passes between these statements in a register, so DeLICM has "
                    "nothing to do. It needs something like a running sum, kept in a variable "
                    "across an inner loop and stored afterwards.",
            .columns = {{{stage.sourceScene()}}}};
  std::vector<std::string> arrays;
  for (const Array& array : stage.region().arrays)
    arrays.push_back(array.name);
  const std::vector<Edit> edits =
      addRestrict(stage.setting.job.request, stage.setting.function, arrays);
  if (stage.setting.options.scalarsInMemory) {
    step.offers.push_back({"Keep scalars in registers", {"scalars", "registers"}});
  } else if (promotion.ran && !edits.empty()) {
    step.text += " LICM made none either. It keeps a cell in a register only if no other array "
                 "can overlap it.";
    step.offers.push_back({"Add restrict", {.edits = edits}});
  }
  stage.report().step(step);
}

void tellPromotion(const Stage& stage, const Promotion& promotion) {
  Listing before;
  Listing after;
  for (const auto [old, now] : alignLines(promotion.before, promotion.after)) {
    if (old >= 0)
      before.lines.push_back({.text = promotion.before[old],
                              .margin = now < 0 ? "−" : "",
                              .tone = now < 0 ? Tone::Red : Tone::Plain});
    if (now >= 0)
      after.lines.push_back({.text = promotion.after[now],
                             .margin = old < 0 ? "+" : "",
                             .tone = old < 0 ? Tone::Green : Tone::Plain});
  }
  Report& report = stage.report();
  const std::string& array = promotion.arrays.front();
  report.step(
      {.id = "origin",
       .title = "LICM makes a scalar",
       .text = say("Your loop goes back to the same cell of `{}` on every trip. LICM saves that "
                   "traffic: it keeps the value in a register, here called `{}_reg`, and stores "
                   "it once, after the loop. That is faster, but every outer iteration now "
                   "shares one register.",
                   array, array),
       .columns = {{{report.scene({"Before LICM", "loads and stores only", before})}},
                   {{report.scene({"After LICM", "a phi carries the register", after})}}},
       .focus = {lineEntity(promotion.line)},
       .offers = {{"Try without LICM", {"licm", "off"}}}});
}

std::string roleOf(const Storage& scalar) {
  if (scalar.kind == Kind::Value)
    return scalar.isWritten ? "a value that one statement computes for another"
                            : "a value from before the loops";
  return scalar.kind == Kind::Phi ? "a phi: the value that the next trip or branch starts from"
                                  : "a phi that hands a value to the code after the loops";
}

void tellOrigin(const Stage& stage, const Promotion& promotion, const std::vector<int>& scalars) {
  Table table{{"Scalar", "Line", "What it is"}};
  std::vector<std::string> names;
  for (const int scalar : scalars) {
    const Storage& facts = stage.storage[scalar];
    names.push_back(code(stage.name(scalar)));
    table.rows.push_back(
        {{names.back(), asText(facts.line), roleOf(facts)}, lineEntity(facts.line)});
  }
  const char* source = promotion.before != promotion.after
                           ? "Once LICM has hoisted loads, your code"
                           : "As you wrote it, your code";
  stage.report().step(
      {.id = "origin",
       .title = "Scalars in your code",
       .text = say("{} passes values between statements in registers. Polly knows only memory, so "
                   "it treats each as an array of one cell: {}. All iterations share that cell.",
                   source, listed(names, 4)),
       .columns = {{{stage.sourceScene(), stage.report().scene({.content = table})}}}});
}

GraphNode nodeOf(const Stage& stage, const Statement& statement, int index) {
  GraphNode node{.title = say("{}, line {}", statement.name, statement.line),
                 .entity = statementId(statement),
                 .tone = statementTone(index)};
  for (const Access& access : statement.accesses)
    if (isScalar(stage, access.array) || access.writes)
      node.lines.push_back(say("{} {}{}", access.writes ? "write" : "read ",
                               stage.name(access.array),
                               isScalar(stage, access.array) ? "" : "[…]"));
  return node;
}

void tellChain(const Stage& stage) {
  const Region& region = stage.region();
  Graph graph;
  for (int index = 0; index < region.statements.size(); ++index)
    graph.nodes.push_back(nodeOf(stage, region.statements[index], index));
  std::set<std::tuple<int, int, int>> flows;
  for (const Dependence& dependence : region.dependences.all)
    if (!isReuse(dependence) && isScalar(stage, dependence.array))
      flows.emplace(dependence.from, dependence.to, dependence.array);
  bool hasPhi = false;
  for (const auto& [from, to, scalar] : flows) {
    const bool isPhi = stage.storage[scalar].kind == Kind::Phi;
    hasPhi |= isPhi;
    graph.edges.push_back({.from = from,
                           .to = to,
                           .label = stage.name(scalar),
                           .tone = isPhi ? Tone::Orange : Tone::Blue,
                           .dash = isPhi ? Dash::Dashed : Dash::Solid,
                           .backward = to < from});
  }
  stage.report().step(
      {.id = "chain",
       .title = "The chain of scalars",
       .text = say("Each box is a statement, and each arrow a value on its way through a scalar. "
                   "{}DeLICM will follow this chain backwards, starting from a store to an array.",
                   hasPhi ? "Dashed arrows pass through a phi: whichever statement ran last "
                            "writes it, and the top of the loop reads it. "
                          : ""),
       .columns = {{{stage.report().scene({.content = layOut(graph)})}}},
       .raw = {"command", "Scalar accesses are marked [Scalar: 1].",
               optCommand(stage.setting.options, "scops", "-polly-print-scops")}});
}

void tellFalseDependences(const Stage& stage) {
  const Filter onScalars = [&](const Dependence& dependence) {
    return isReuse(dependence) && isScalar(stage, dependence.array);
  };
  if (stage.before.count(onScalars) == 0)
    return;
  Step step = stage.arrowStep(stage.before, onScalars);
  step.id = "false-dependences";
  step.title = "One cell forces an order";
  step.text = say("{}No value passes between the two, yet they cannot swap. The scalars cause {} "
                  "such WAR and WAW arrows at these sizes. They are false dependences: with "
                  "separate cells, those between outer iterations would vanish.",
                  stage.reuseExample(onScalars), stage.before.count(onScalars));
  stage.report().step(step);
}

} // namespace

bool tellScalars(const Stage& stage, const Promotion& promotion) {
  const std::vector<int> scalars = scalarsOf(stage);
  if (scalars.empty()) {
    tellNoScalars(stage, promotion);
    return false;
  }
  if (promotion.arrays.empty())
    tellOrigin(stage, promotion, scalars);
  else
    tellPromotion(stage, promotion);
  return true;
}

void tellScalarDependences(const Stage& stage) {
  tellChain(stage);
  tellFalseDependences(stage);
}

} // namespace passwalk::delicm
