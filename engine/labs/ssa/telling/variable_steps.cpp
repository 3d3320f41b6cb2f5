// One variable's way into SSA form: its writes, its phis, and its versions.

#include "engine/labs/ssa/telling/steps.h"
#include "engine/trace/say.h"

namespace passwalk::ssa {
namespace {

using flow::Indices;
using flow::NodeLine;
using flow::Still;

class VariableStory {
public:
  VariableStory(const Story& story, const flow::Liveness& liveness, int variable)
      : story_(story), flow_(story.flow), liveness_(liveness), variable_(variable),
        placement_(flow_, liveness, variable), bare_(flow_.variables[variable].name),
        name_(snippet(bare_, 20)),
        evidence_(flow_.unexplained.contains(variable) ? Evidence::Unexplained
                                                       : Evidence::Derived) {
    for (const int block : flow_.treeOrder()) {
      place_[block] = static_cast<int>(place_.size());
      const flow::Block& each = flow_.blocks[block];
      if (phiIn(block) >= 0 ||
          std::ranges::count(each.touches, variable, &flow::Touch::variable) > 0 ||
          !fedBy(block).empty())
        visits_.push_back(block);
    }
  }

  void tell() const {
    story_.tell(writes());
    story_.tellSeries("place", static_cast<int>(placement_.rounds.size()), 4,
                      [&](int index) { return round(index); });
    if (!placement_.rounds.empty())
      story_.tell(pruning());
    story_.tellSeries("rename", static_cast<int>(visits_.size()), 7,
                      [&](int index) { return visit(index); });
  }

private:
  /// The version, or -1.
  int phiIn(int block) const {
    for (const int phi : flow_.blocks[block].phis)
      if (flow_.versions[phi].variable == variable_)
        return phi;
    return -1;
  }

  /// The successors that have a phi.
  Indices fedBy(int block) const {
    Indices fed;
    for (const flow::Jump& jump : flow_.blocks[block].jumps)
      if (phiIn(jump.to) >= 0)
        fed.insert(jump.to);
    return fed;
  }

  std::string version(int index) const { return code(flow::clipped(flow_.nameOf(index), 24)); }

  flow::Look look(int inHand) const {
    return {.inHand = inHand, .clickSets = "", .styleOf = [this](const flow::Statement& each, int) {
              return GraphLineStyle{toneFor(each, variable_)};
            }};
  }

  Step step(std::string id, std::string title, std::string text, std::string group) const {
    return {.id = std::move(id),
            .title = std::move(title),
            .text = std::move(text),
            .evidence = evidence_,
            .group = std::move(group) + flow::clipped(bare_, 16),
            .controls = {"variable"},
            .raw = story_.after};
  }

  Still writes() const {
    const Indices& writers = placement_.writers;
    std::string text =
        writers.empty()
            ? say("Nothing that can run writes {}, so each read of it gets an undefined value.",
                  name_)
            : say("{} is written in {}. In SSA form each write gets a name of its own, and each "
                  "read must use exactly one name. ",
                  name_, story_.names(writers, 3));
    if (!writers.empty())
      text += placement_.rounds.empty()
                  ? "No block that writes it has a frontier, so it needs no phi."
                  : "Where two names can arrive, a phi has to choose between them.";
    if (flow_.variables[variable_].round > 1)
      text +=
          " Its address is taken, but only for plain reads and writes, which mem2reg sees through.";
    Table table{.headings = {"variable", "phis"}};
    for (const flow::Variable& each : flow_.variables)
      if (each.isOwn)
        table.rows.push_back(
            {.cells = {snippet(each.key, 16),
                       each.round > 0 ? asText(each.phis.size()) : "in memory"},
             .entity = "variable:" + each.key,
             .action = each.round > 0
                           ? Action{.option = "variable", .value = each.key}
                           : Action{.option = "kept", .value = each.key, .step = "memory"}});
    Step first = step("writes", "The writes of " + flow::clipped(bare_, 20), text, "Phis for ");
    first.evidence = Evidence::Observed;
    first.focus = {"variable:" + flow_.variables[variable_].key};
    first.raw = story_.before;
    return {first,
            story_.draw(look(writers.empty() ? 0 : *writers.rbegin())),
            "orange writes it, green reads it",
            {{"Variables", "", std::move(table)}}};
  }

  /// The other blocks of a round need not lie in the frontier of `from`.
  std::string furtherPhis(const Indices& blocks, int from) const {
    if (blocks.empty())
      return "";
    if (std::ranges::includes(flow_.blocks[from].frontier, blocks))
      return say(" The same goes for {}.", story_.names(blocks, 3));
    return say(" The frontiers in the table also hold {}, which {} too.", story_.names(blocks, 3),
               blocks.size() == 1 ? "gets one" : "each get one");
  }

  Still round(int index) const {
    const std::map<int, int>& added = placement_.rounds[index];
    Indices earlier;
    Indices fresh;
    for (int each = 0; each <= index; ++each)
      for (const auto& [block, from] : placement_.rounds[each])
        (each == index ? fresh : earlier).insert(block);
    flow::Look shown = look(*fresh.begin());
    shown.above = [&](int block) {
      return earlier.contains(block) || fresh.contains(block)
                 ? std::vector<NodeLine>{{bare_ + " = phi(…)", {Tone::Purple}}}
                 : std::vector<NodeLine>();
    };
    Graph graph = story_.draw(shown);
    for (const auto& [block, from] : added) {
      graph.nodes[from].tone = Tone::Orange;
      for (const int last : flow_.blocks[block].predecessors)
        if (flow_.dominates(from, last))
          flow::markEdge(graph, last, block, Tone::Purple);
    }
    for (const int block : fresh) {
      graph.nodes[block].tone = Tone::Purple;
      graph.nodes[block].badge = "new";
    }
    Table table{.headings = {"round", "write in", "frontier"}};
    Indices sources = placement_.writers;
    for (int each = 0; each <= index; ++each) {
      for (const int from : std::exchange(sources, {})) {
        const Indices& frontier = flow_.blocks[from].frontier;
        table.rows.push_back({{asText(each + 1), story_.name(from),
                               frontier.empty() ? "none" : story_.names(frontier, 2)},
                              story_.entity(from)});
      }
      for (const auto& [block, from] : placement_.rounds[each])
        sources.insert(block);
    }
    const auto [block, from] = *added.begin();
    std::string text =
        index == 0
            ? say("{} writes {}, and its frontier holds {}. There its value may meet another, "
                  "so that block gets a phi.",
                  story_.name(from), name_, story_.name(block))
            : say("A phi writes {} too. The frontier of the one in {} holds {}, so that block "
                  "gets a phi as well.",
                  name_, story_.name(from), story_.name(block));
    fresh.erase(block);
    text += furtherPhis(fresh, from);
    if (index + 1 == placement_.rounds.size())
      text += " Another round would add no block, so the placing ends here.";
    return {step("", say("Round {}: {}", index + 1, counted(std::ssize(added), "phi")), text,
                 "Phis for "),
            std::move(graph),
            "",
            {{"Frontiers of the writes", "", std::move(table)}}};
  }

  std::string pruningText(const Indices& dropped) const {
    const Indices& left = flow_.variables[variable_].phis;
    const Indices& pruned = placement_.pruned;
    std::string text;
    if (!pruned.empty())
      text = say("From {} on, no path reads {} before writing it: it is not live. So that phi is "
                 "pruned{}. ",
                 story_.name(*pruned.begin()), name_,
                 pruned.size() > 1 ? say(", like {} more", pruned.size() - 1) : "");
    if (!dropped.empty())
      text += say("Every path that gives {} a value brings the same one to {}, so LLVM uses that "
                  "value directly. ",
                  name_, story_.name(*dropped.begin()));
    if (text.empty())
      text = say("A phi is only worth having where {} is live: where some path goes on to read it "
                 "before writing it. That holds for each one here. ",
                 name_);
    text += left.empty() ? "mem2reg leaves no phi for it."
                         : say("mem2reg leaves {} for it.", counted(std::ssize(left), "phi"));
    return text;
  }

  Still pruning() const {
    const Indices& left = flow_.variables[variable_].phis;
    Indices dropped;
    std::ranges::set_difference(placement_.needed, left, std::inserter(dropped, dropped.end()));
    const Indices& pruned = placement_.pruned;
    flow::Look shown = look(*(!pruned.empty()    ? pruned
                              : !dropped.empty() ? dropped
                                                 : placement_.needed)
                                 .begin());
    shown.above = [&](int block) -> std::vector<NodeLine> {
      if (left.contains(block))
        return {{bare_ + " = phi(…)", {Tone::Purple}}};
      if (pruned.contains(block) || dropped.contains(block))
        return {{bare_ + " = phi(…)", {.tone = Tone::Red, .struck = true}}};
      return {};
    };
    Graph graph = story_.draw(shown);
    Checklist list;
    for (const int block : flow_.treeOrder()) {
      if (!pruned.contains(block) && !placement_.needed.contains(block))
        continue;
      graph.nodes[block].badge = left.contains(block)     ? ""
                                 : pruned.contains(block) ? "dead"
                                                          : "same";
      list.items.push_back({.verdict = left.contains(block) ? Verdict::Holds : Verdict::Fails,
                            .text = story_.name(block),
                            .explanation = pruned.contains(block) ? "Nothing would read it."
                                           : dropped.contains(block)
                                               ? "It has only one value to give."
                                               : readerOf(block),
                            .entity = story_.entity(block)});
    }
    const std::int64_t gone = std::ssize(pruned) + std::ssize(dropped);
    return {step("prune", gone == 0 ? "Every phi is needed" : counted(gone, "phi goes", "phis go"),
                 pruningText(dropped), "Phis for "),
            std::move(graph),
            "orange writes it, green reads it",
            {{"Is the phi needed?", "", std::move(list)}}};
  }

  std::string readerOf(int block) const {
    Indices readers;
    Indices walls;
    for (int each = 0; each < flow_.blocks.size(); ++each) {
      if (liveness_.readFirst[each].contains(variable_))
        readers.insert(each);
      if (liveness_.written[each].contains(variable_))
        walls.insert(each);
    }
    const std::vector<int> path = flow_.path(block, readers, walls);
    return path.empty() ? "" : say("Read in {}.", story_.name(path.back()));
  }

  /// The versions that the block and its dominators make, oldest first.
  std::vector<int> stackAfter(int block) const {
    std::vector<int> stack;
    for (int index = 0; index < flow_.versions.size(); ++index)
      if (const flow::Version& each = flow_.versions[index];
          each.variable == variable_ && each.number > 0 && flow_.dominates(each.block, block))
        stack.push_back(index);
    std::ranges::sort(stack, {}, [&](int index) { return flow_.versions[index].number; });
    return stack;
  }

  std::string visitText(int index) const {
    const int block = visits_[index];
    std::string text = index == 0 ? "Renaming walks down the dominator tree, with a stack. " : "";
    std::vector<std::string> popped;
    for (const int each : index == 0 ? std::vector<int>() : stackAfter(visits_[index - 1]))
      if (!flow_.dominates(flow_.versions[each].block, block))
        popped.push_back(version(each));
    if (!popped.empty())
      text += say("Going back up the tree pops {}. ", listed(popped, 3));
    std::vector<std::string> deeds;
    if (phiIn(block) >= 0)
      deeds.push_back("the phi pushes " + version(phiIn(block)));
    std::string last;
    bool readsNothing = false;
    for (const flow::Touch& touch : flow_.blocks[block].touches) {
      if (touch.variable != variable_)
        continue;
      const bool isUnwritten = flow_.versions[touch.version].number == 0;
      const std::string deed = touch.writes ? "a write pushes " + version(touch.version)
                               : isUnwritten
                                   ? "a read finds the stack empty"
                                   : "a read takes " + version(touch.version) + " from the top";
      readsNothing |= isUnwritten;
      if (std::exchange(last, deed) != deed)
        deeds.push_back(deed);
    }
    if (!deeds.empty())
      text += say("In {}, {}. ", story_.name(block), listed(deeds, 3));
    if (const Indices fed = fedBy(block); !fed.empty()) {
      const int given = flow_.versions[phiIn(*fed.begin())].incoming.at(block);
      readsNothing |= flow_.versions[given].number == 0;
      text += say("{} hands {} to the {} in {}. ", deeds.empty() ? story_.name(block) : "The block",
                  version(given), fed.size() == 1 ? "phi" : "phis", story_.names(fed, 2));
    }
    if (readsNothing)
      text += say("{} means never written.", code(bare_ + flow::subscript(0)));
    return trimmed(text);
  }

  Still visit(int index) const {
    const int block = visits_[index];
    const auto isDone = [&](int each) {
      return place_.contains(each) && place_.at(each) <= place_.at(block);
    };
    flow::Look shown = look(block);
    shown.isNumbered = [&](int version, int in) {
      return flow_.versions[version].variable == variable_ && isDone(in);
    };
    shown.styleOf = [&](const flow::Statement& each, int in) {
      return GraphLineStyle{in == block ? toneFor(each, variable_) : Tone::Plain};
    };
    shown.above = [&](int in) -> std::vector<NodeLine> {
      if (phiIn(in) < 0)
        return {};
      std::string text = story_.phiText(phiIn(in), isDone);
      if (!isDone(in))
        text.replace(0, flow_.nameOf(phiIn(in)).size(), bare_);
      return {{text, {in == block || fedBy(block).contains(in) ? Tone::Purple : Tone::Plain}}};
    };
    Graph graph = story_.draw(shown);
    for (const int next : fedBy(block))
      flow::markEdge(graph, block, next, Tone::Purple);
    Table stack;
    for (const int each : stackAfter(block))
      stack.rows.insert(stack.rows.begin(),
                        {{version(each), "from " + story_.name(flow_.versions[each].block)}});
    if (stack.rows.empty())
      stack.rows.push_back({{"empty"}});
    Step made = step("", "Rename in " + flow::clipped(flow_.blocks[block].name, 20),
                     visitText(index), "Versions of ");
    made.focus = {story_.entity(block)};
    return {made,
            std::move(graph),
            "",
            {treeAround(story_, block, ""), {"Stack", "top first", std::move(stack)}}};
  }

  const Story& story_;
  const flow::Code& flow_;
  const flow::Liveness& liveness_;
  int variable_;
  flow::Placement placement_;
  std::string bare_;
  std::string name_;
  Evidence evidence_;
  /// Each block's place in the walk down the tree, and the blocks at which something happens.
  std::map<int, int> place_;
  std::vector<int> visits_;
};

} // namespace

std::optional<int> tellVariable(const Story& story, const flow::Liveness& liveness) {
  const std::vector<flow::Variable>& variables = story.flow.variables;
  std::vector<Choice> choices;
  const flow::Variable* best = nullptr;
  const auto interest = [&](const flow::Variable& each) {
    const int index = static_cast<int>(&each - variables.data());
    const bool isForExceptions = each.irName.find("exn.slot") != std::string::npos ||
                                 each.irName.find("ehselector") != std::string::npos;
    return std::tuple(!isForExceptions, !each.phis.empty(), each.isOwn, each.phis.size(),
                      std::ranges::count(story.flow.versions, index, &flow::Version::variable));
  };
  for (const flow::Variable& each : variables)
    if (each.round > 0 && (each.isOwn || !each.phis.empty())) {
      choices.push_back({each.key});
      best = !best || interest(each) > interest(*best) ? &each : best;
    }
  if (!best)
    return std::nullopt;
  const std::string key = story.settings.settle("variable", best->key, choices);
  const int variable =
      static_cast<int>(std::ranges::find(variables, key, &flow::Variable::key) - variables.begin());
  VariableStory(story, liveness, variable).tell();
  return variable;
}

} // namespace passwalk::ssa
