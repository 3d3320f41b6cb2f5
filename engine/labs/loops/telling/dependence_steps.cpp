// Which runs must stay in order: as arrows, as vectors, and as a graph of statements.

#include "engine/labs/loops/telling/dependence_graph.h"
#include "engine/labs/loops/telling/dependence_words.h"
#include "engine/labs/loops/telling/story.h"
#include "engine/layout/graph_layout.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <set>

namespace passwalk::loops {
namespace {

using namespace polyhedral;
using Kinds = std::set<DependenceKind>;

/// A phi is chosen by a name that one can type: `s_phi`.
const std::string& choiceFor(const Array& array) {
  return array.name.starts_with("‹phi of ") ? array.tuple : array.name;
}

class DependenceTeller {
public:
  explicit DependenceTeller(const Story& story)
      : story_(story), region_(story.region), all_(region_.dependences.all),
        settings_(story.subject.settings) {
    std::vector<Choice> arrays{{"all"}};
    for (const Dependence& dependence : all_)
      if (const Array& array = region_.arrays[dependence.array];
          std::ranges::count(arrays, choiceFor(array), &Choice::value) == 0)
        arrays.push_back({choiceFor(array), choiceFor(array) == array.name ? "" : array.name});
    array_ = settings_.settle("array", "all", arrays);
    filters_ = {"dependences"};
    if (arrays.size() > 2)
      filters_.emplace_back("array");
  }

  void tellFlow() const {
    const std::vector<int> chosen = matching({DependenceKind::Raw});
    Step step = arrowStep(chosen, {DependenceKind::Raw});
    step.id = "flow";
    step.example = example(chosen);
    step.title = chosen.empty() ? "No value flows between runs" : "Values flow between runs";
    step.text =
        chosen.empty()
            ? say("No run{} reads a value that another run wrote, so there is no RAW dependence.",
                  filterWords())
            : say("{} A read after a write is a RAW dependence. {}Any new order must keep every "
                  "arrow pointing forward in time.{}",
                  step.example, countWords(chosen),
                  leavesSlice(chosen) && story_.caveat().empty()
                      ? " Hollow points lie in other slices."
                      : story_.caveat());
    story_.subject.tell(step);
  }

  void tellReuse() const {
    const Kinds kinds{DependenceKind::War, DependenceKind::Waw};
    const std::vector<int> chosen = matching(kinds);
    Step step = arrowStep(chosen, kinds);
    step.id = "reuse";
    step.example = example(chosen);
    step.title = chosen.empty() ? "No cell is reused" : "Reused cells force an order too";
    step.text =
        chosen.empty()
            ? say("No run{} overwrites a cell that an earlier run read or wrote, so there "
                  "is no WAR and no WAW dependence.",
                  filterWords())
            : say("{} An overwrite must come second, so that is a dependence too: WAR after a "
                  "read, WAW after a write. {}They exist only because memory is reused.",
                  step.example, countWords(chosen));
    story_.subject.tell(step);
  }

  void tellVectors() const {
    Kinds kinds;
    for (const auto& [kind, option] : kindOptions)
      if (settings_.on(option))
        kinds.insert(kind);
    const std::vector<int> chosen = matching(kinds);
    Step step = arrowStep(chosen, kinds);
    step.id = "vectors";
    step.title = "Distances and directions";
    step.text =
        "An arrow's distance vector is its end minus its start, along each loop around both. Its "
        "direction vector says whether it starts in an earlier iteration (`<`), the same (`=`) or "
        "a "
        "later one (`>`). The first loop that is not `=` carries it.";
    step.invitation = "Click a row to see its arrows.";
    step.columns.front().scenes.resize(1);
    step.columns.back() = {{story_.report().scene({.content = table(chosen)})}, 2};
    step.selection.clear();
    // All kinds at once would be a tangle, so start with one row's arrows.
    const auto merit = [&](int index) {
      return std::tuple(!all_[index].pairs.empty(), !leavesSlice({index}), all_[index].carrier);
    };
    if (chosen.size() > 2)
      step.focus = {story_.dependenceLinks[std::ranges::max(chosen, {}, merit)]};
    step.controls.insert(step.controls.begin(), {"show-raw", "show-war", "show-waw"});
    story_.subject.tell(step);
  }

  void tellGraph() const {
    const Kinds kinds{DependenceKind::Raw, DependenceKind::War, DependenceKind::Waw};
    const std::vector<int> chosen = matching(kinds);
    Step step{.id = "dependence-graph",
              .title = "The dependence graph",
              .evidence = Evidence::Observed,
              .controls = filters_,
              .raw = raw(kinds)};
    // Laying out hundreds of arrows takes seconds, and nobody could follow them.
    constexpr std::size_t mostArrows = 30;
    if (const Graph graph = dependenceGraph(story_, chosen); graph.edges.size() <= mostArrows) {
      step.text =
          say("Fold all the runs of each statement into one box, and the arrows fold into "
              "the dependence graph that textbooks draw. {}",
              region_.statements.size() == 1
                  ? "An arrow from a box to itself joins different runs of that one statement."
                  : "Statements on a cycle must share a loop; others could each get their own.");
      step.columns = story_.subject.stack({{.content = layOut(graph)}});
    } else {
      step.text =
          say("The graph of statements has {} arrows, too many to draw, so here it is as a "
              "table. A cell is filled if some run of its column's statement depends on one "
              "of its row's.",
              graph.edges.size());
      step.invitation = "Pick a statement to see its arrows.";
      step.columns = story_.subject.stack({{.content = dependenceMatrix(story_, chosen)}});
    }
    if (region_.statements.size() > 1)
      step.controls.insert(step.controls.begin(), "statement");
    story_.subject.tell(step);
  }

private:
  static inline const std::map<DependenceKind, std::string> kindOptions{
      {DependenceKind::Raw, "show-raw"},
      {DependenceKind::War, "show-war"},
      {DependenceKind::Waw, "show-waw"}};

  std::vector<int> matching(const Kinds& kinds) const {
    std::vector<int> chosen;
    for (int index = 0; index < all_.size(); ++index) {
      const Dependence& dependence = all_[index];
      if (kinds.contains(dependence.kind) &&
          (array_ == "all" || array_ == choiceFor(region_.arrays[dependence.array])) &&
          (!story_.isPicked || dependence.from == story_.focus || dependence.to == story_.focus))
        chosen.push_back(index);
    }
    return chosen;
  }

  bool leavesSlice(const std::vector<int>& chosen) const {
    return std::ranges::any_of(chosen, [&](int index) {
      return all_[index].carrier >= 0 && story_.isSliced(all_[index].carrier);
    });
  }

  std::string filterWords() const {
    return array_ != "all" || story_.isPicked ? " that passes the filters" : "";
  }

  /// An arrow at the selected point if there is one, so that caption and picture agree.
  std::string example(const std::vector<int>& chosen) const {
    std::string found;
    std::tuple<bool, bool, bool> best;
    for (const int index : chosen) {
      const Dependence& dependence = all_[index];
      for (int pair = 0; pair < dependence.cells.size(); ++pair) {
        const bool arrives =
            dependence.to == story_.focus && dependence.pairs[2 * pair + 1] == story_.typicalPoint;
        const bool leaves =
            dependence.from == story_.focus && dependence.pairs[2 * pair] == story_.typicalPoint;
        const bool isPicked = arrives || leaves;
        if (const std::tuple merit(isPicked, isPicked && !isOnlyFeared(region_, dependence),
                                   arrives);
            found.empty() || merit > best || (merit == best && leaves && !arrives)) {
          found = describePair(region_, dependence, pair) + ".";
          best = merit;
        }
      }
    }
    const auto isLikeFirst = [&](int index) {
      return !all_[index].negativeSize.empty() &&
             all_[index].negativeSize == all_[chosen.front()].negativeSize;
    };
    if (found.empty() && !chosen.empty() && std::ranges::all_of(chosen, isLikeFirst))
      return say("Two runs touch the same cell in this way only if {} is negative, which Polly "
                 "cannot rule out.",
                 snippet(region_.spelled(all_[chosen.front()].negativeSize)));
    return !found.empty() ? found
           : region_.truncated()
               ? "Beyond this corner, or at other sizes, two runs touch the same cell."
           : region_.hasRelatedSizes ? "Polly does not know how its sizes are related, so it "
                                       "cannot rule out that two runs touch the same cell."
                                     : "At other sizes, two runs touch the same cell.";
  }

  std::string countWords(const std::vector<int>& chosen) const {
    std::size_t count = 0;
    for (const int index : chosen)
      count += all_[index].cells.size();
    return say("{}there {} {}{}. ", story_.withSizes(), count == 1 ? "is" : "are",
               region_.dependences.truncated || region_.truncated() ? "at least " : "",
               counted(count, "such arrow"));
  }

  RawText raw(const Kinds& kinds) const {
    std::vector<std::string> parts;
    for (const DependenceKind kind : kinds)
      parts.push_back(say("{}: {}", abbreviation(kind), region_.dependences.relations.at(kind)));
    return story_.raw("isl relations", join(parts, "\n"), "scops;deps", "-polly-print-deps");
  }

  Step arrowStep(const std::vector<int>& chosen, const Kinds& kinds) const {
    Step step{.evidence = Evidence::Observed,
              .selection = story_.typicalEntity(),
              .links = story_.accessLinks,
              .controls = story_.controls(filters_),
              .raw = raw(kinds)};
    std::vector<int> partners;
    for (const int index : chosen) {
      step.links.push_back(story_.dependenceLinks[index]);
      partners.insert(partners.end(), {all_[index].from, all_[index].to});
    }
    const std::string domain =
        story_.isPicked ? story_.report().scene(
                              plotScene("Iterations", story_.shown(partners), story_.viewpoint))
                        : story_.domainScene;
    step.columns = story_.withMemory(domain);
    return step;
  }

  Table table(const std::vector<int>& chosen) const {
    const bool several = region_.statements.size() > 1;
    Table table{{several ? "dependence" : "kind", "on", "distance", "direction", "carried by"}};
    for (const int index : chosen) {
      const Dependence& dependence = all_[index];
      const MarkLinks look = linksOf(region_, dependence);
      const std::string ends = code(say("{}→{}", region_.statements[dependence.from].name,
                                        region_.statements[dependence.to].name));
      table.rows.push_back(
          {{abbreviation(dependence.kind) + (several ? " " + ends : ""),
            code(region_.arrays[dependence.array].name), vectorText(dependence.distance),
            vectorText(dependence.direction),
            dependence.carrier < 0 ? "none" : code(region_.loops[dependence.carrier].iterator)},
           story_.dependenceLinks[index],
           look.tone,
           look.dash});
    }
    return table;
  }

  const Story& story_;
  const Region& region_;
  const std::vector<Dependence>& all_;
  Settings& settings_;
  std::string array_;
  std::vector<std::string> filters_;
};

} // namespace

void tellDependences(Story& story) {
  if (!story.region.dependences.known) {
    story.subject.tell({.id = "flow",
                        .title = "Polly gives up on dependences",
                        .text = "Working out these dependences exceeds the number of operations "
                                "that Polly allows isl. Without them it changes nothing. Try a "
                                "smaller loop nest.",
                        .evidence = Evidence::Observed,
                        .columns = {{{story.domainScene}}},
                        .controls = story.controls()});
    return;
  }
  story.dependenceLinks = reportDependences(story.report(), story.region);
  const DependenceTeller teller(story);
  teller.tellFlow();
  teller.tellReuse();
  if (story.region.dependences.all.empty())
    return;
  teller.tellVectors();
  teller.tellGraph();
}

} // namespace passwalk::loops
