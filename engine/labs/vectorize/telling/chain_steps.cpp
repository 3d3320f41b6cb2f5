// The chain of the phi in focus, link by link.

#include "engine/labs/vectorize/telling/reduction_words.h"
#include "engine/labs/vectorize/telling/refusal_words.h"
#include "engine/labs/vectorize/telling/steps.h"
#include "engine/layout/graph_layout.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

using Part = Link::Role;

constexpr int mostOperationSteps = 5;
const std::string backEdgeEntity = "link:back";

std::string linkEntity(int link) {
  return say("link:{}", link);
}

GraphNode nodeFor(const Phi& phi, int index) {
  const PhiChain& chain = phi.chain;
  const Link& link = chain.links[index];
  GraphNode node{shortened(link.text, 40), {link.opcode}, linkEntity(index)};
  std::string& remark = node.lines.front();
  if (link.opcode == "getelementptr")
    remark = "address";
  if (link.role == Part::Start) {
    remark = "start value";
    node.tone = Tone::Orange;
  } else if (link.role == Part::UseAfter) {
    remark = "use after the loop";
    node.tone = Tone::Green;
  } else {
    node.cluster = 0;
  }
  if (link.role == Part::UseInside)
    remark += ", off the chain";
  if (index == chain.last && phi.category == Phi::Category::Reduction)
    remark += ", loop-exit instruction";
  if (index == chain.brokenLink) {
    node.title = "✕ " + node.title;
    node.tone = Tone::Red;
  }
  return node;
}

Graph chainGraph(const Phi& phi) {
  const PhiChain& chain = phi.chain;
  Graph graph{.clusters = {{"loop", Tone::Blue}}};
  for (int index = 0; index < chain.links.size(); ++index) {
    graph.nodes.push_back(nodeFor(phi, index));
    for (const int input : chain.links[index].inputs)
      graph.edges.push_back({.from = input,
                             .to = index,
                             .entity = linkEntity(index),
                             .tone = index == chain.brokenLink ? Tone::Red : Tone::Quiet});
  }
  int last = chain.last;
  if (last < 0) {
    last = static_cast<int>(graph.nodes.size());
    graph.nodes.push_back(
        {shortened(phi.next, 40), {"next value"}, backEdgeEntity, Tone::Plain, 0});
  }
  graph.edges.push_back({.from = last,
                         .to = 1,
                         .label = "back edge",
                         .entity = backEdgeEntity,
                         .dash = Dash::Dashed,
                         .backward = true});
  return graph;
}

std::string operationCaption(const Phi& phi, const Link& link) {
  const std::string text = snippet(link.text);
  const std::string name = snippet(phi.name);
  const ReductionWords words = wordsFor(phi);
  if (link.opcode.ends_with("cmp"))
    return say("{} compares the running value. That is allowed only as the first half of a {}, "
               "where the answer just chooses which value to keep.",
               text, words.noun);
  if (link.opcode == "phi")
    return say("Branches meet here, and each brings a version of {}. In vector code "
               "all branches run, and a mask picks for each lane.",
               name);
  if (link.opcode == "select" && words.family == ReductionWords::Family::Search)
    return say(
        "{} keeps {} or replaces it with the loop's counter. The counter moves one way only, so "
        "the latest match is also the most extreme, whichever lane finds it.",
        text, name);
  if (link.opcode == "select" && words.family == ReductionWords::Family::AnyOf)
    return say("{} keeps {} or replaces it with one fixed value. All that matters is whether any "
               "iteration matched, and lanes can find that out separately.",
               text, name);
  if (link.opcode == "select")
    return say(
        "{} chooses between two values, one of them the running {}. There is no branch, so each "
        "lane can choose for itself.",
        text, words.noun);
  if (link.opcode == "trunc" || link.opcode.ends_with("ext"))
    return say("This {} only changes how many bits {} has, so the chain runs on through it.",
               code(link.opcode), name);
  if (phi.regroupsFloats())
    return say("{} folds one more value into the {}. Another grouping may round differently, but "
               "fast-math allows it, so each lane can work on its own share.",
               text, words.noun);
  return say("{} folds one more value into the {}. {}", text, words.noun,
             phi.needsExactMath ? "Floats round at every step, so another grouping could give "
                                  "another result. LLVM notes that this link must stay in order."
                                : "The grouping and the order may change without harm, and that is "
                                  "what lets each lane work on its own share.");
}

/// Says what a link does, if it is one of LLVM's own functions.
std::string glossOf(const Link& link) {
  if (link.opcode == "fmuladd")
    return " `fmuladd` is a multiply and an add in one.";
  for (const std::string name : {"smax", "smin", "umax", "umin"})
    if (link.opcode == name)
      return say(" {} picks the {} of two {} integers, with no branch.", code(name),
                 name.ends_with("max") ? "larger" : "smaller",
                 name.starts_with("s") ? "signed" : "unsigned");
  return "";
}

class ChainTeller {
public:
  explicit ChainTeller(const Story& story)
      : story_(story), phi_(story.loop.phis[story.phi]), chain_(phi_.chain),
        name_(snippet(phi_.name)),
        columns_(
            story.showing({say("The chain of {}", phi_.name),
                           phi_.category == Phi::Category::None ? "no pattern fits" : phi_.kind,
                           layOut(chainGraph(phi_))})) {
    for (int index = 0; index < chain_.links.size(); ++index)
      if (chain_.links[index].line > 0)
        story.report.group({linkEntity(index), lineEntity(chain_.links[index].line)});
  }

  void tell() const {
    if (phi_.category == Phi::Category::Induction)
      step("chain", say("{} is an induction", phi_.name),
           say("{} {}. Its value in any iteration follows from a formula, so no lane has to wait "
               "for "
               "its neighbour: each gets the start plus its own number of steps.",
               name_, behaviourOf(phi_)),
           {linkEntity(1), linkEntity(chain_.last), backEdgeEntity});
    else if (phi_.category == Phi::Category::Recurrence)
      step("chain", say("{} is a recurrence", phi_.name),
           say("{} {}. That value is not computed from {} itself, so there is no chain to wait "
               "for. The "
               "vector loop computes it in all lanes, then shifts it along by one lane.",
               name_, behaviourOf(phi_), name_),
           {linkEntity(1), backEdgeEntity});
    else
      tellStartAndPhi();
    if (phi_.category == Phi::Category::Reduction)
      tellReduction();
    if (phi_.category == Phi::Category::None)
      tellBreak();
  }

private:
  void step(std::string id, std::string title, std::string text, std::vector<std::string> focus,
            Evidence evidence = Evidence::Observed, std::vector<Offer> offers = {}) const {
    story_.report.step({.id = std::move(id),
                        .title = std::move(title),
                        .text = std::move(text),
                        .evidence = evidence,
                        .group = "The phi chain",
                        .columns = columns_,
                        .focus = std::move(focus),
                        .controls = {"phi"},
                        .offers = std::move(offers),
                        .raw = story_.before});
  }

  void tellStartAndPhi() const {
    step("chain", "The start value",
         say("Before the loop, {} is {}. To see whether {} is a reduction, LLVM follows its value "
             "once "
             "round the loop, from use to use.",
             name_, startOf(phi_), name_),
         {linkEntity(0)});
    step("chain-phi", "The phi",
         say("At the top of the loop, the phi gives {} the start value the first time, and after "
             "that "
             "whatever comes round the back edge. Each iteration seems to need the one before.",
             name_),
         {linkEntity(1)});
  }

  std::vector<std::string> entitiesOf(Part role) const {
    std::vector<std::string> entities;
    for (int index = 0; index < chain_.links.size(); ++index)
      if (chain_.links[index].role == role)
        entities.push_back(linkEntity(index));
    return entities;
  }

  void tellReduction() const {
    for (int index = 2; index <= std::min(chain_.last, mostOperationSteps + 1); ++index)
      step(say("chain-link-{}", index - 1),
           say("Link {}: {}", index - 1, chain_.links[index].opcode),
           operationCaption(phi_, chain_.links[index]) + glossOf(chain_.links[index]),
           {linkEntity(index)});
    step("chain-back-edge", "Round the back edge",
         say("{} is the loop-exit instruction: the last link, and the only one whose value may "
             "leave "
             "the loop. It also goes round the back edge to the phi, which closes the chain.",
             snippet(phi_.next)),
         {linkEntity(chain_.last), backEdgeEntity});
    const std::vector<std::string> inside = entitiesOf(Part::UseInside);
    std::vector<std::string> uses = entitiesOf(Part::UseAfter);
    uses.insert(uses.end(), inside.begin(), inside.end());
    step("chain-use", "Only the final value is used",
         say("{} So nothing can tell if the steps are regrouped on the way. LLVM records {} as a "
             "reduction of kind {}: a {}.",
             inside.empty() ? say("Nothing else in the loop looks at {}; only the finished value "
                                  "is used, after the loop.",
                                  name_)
                            : say("The loop has another use of {}, but one that LLVM can make good "
                                  "after the last iteration.",
                                  name_),
             name_, code(phi_.recurKind), wordsFor(phi_).noun),
         std::move(uses));
  }

  void tellBreak() const {
    const Refusal refusal = explainBreak(phi_, story_.loop);
    step("chain-break", "The link that breaks the chain",
         say("{}. {}", refusal.text, refusal.explanation), {linkEntity(chain_.brokenLink)},
         chain_.breakage == Breakage::Unknown && !refusal.obstacle ? Evidence::Unexplained
                                                                   : Evidence::Derived,
         refusal.offers);
  }

  const Story& story_;
  const Phi& phi_;
  const PhiChain& chain_;
  std::string name_;
  std::vector<Column> columns_;
};

} // namespace

void tellChain(const Story& story) {
  if (story.phi >= 0)
    ChainTeller(story).tell();
}

} // namespace passwalk::vectorize
