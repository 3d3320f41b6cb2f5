#pragma once

// The picture that both labs tell their story on: the function's blocks, in the user's words.

#include "engine/flow/code.h"
#include "engine/flow/nicknames.h"
#include "engine/layout/graph_layout.h"
#include "engine/telling/teller.h"

namespace passwalk::flow {

struct NodeLine {
  std::string text;
  GraphLineStyle style;
};

struct Look {
  /// The block to scroll to. In a long function, those far from it are folded.
  int inHand = 0;
  /// The option that a click on a block sets.
  std::string clickSets = "block";
  /// Which versions wear their number in which block. Without it, none does.
  std::function<bool(int version, int block)> isNumbered;
  /// What stands before a block's statements.
  std::function<std::vector<NodeLine>(int block)> above;
  /// A line with a tone survives when a long block is cut short.
  std::function<GraphLineStyle(const Statement&, int block)> styleOf;
  /// What to show in place of a read of this version, unless empty.
  std::function<std::string(int version)> valueOf;
};

/// One step of a replay. Its graph is laid out together with those of the other steps.
struct Still {
  Step step;
  Graph graph;
  std::string key;
  std::vector<Scene> side;
};

struct FlowStory : Teller {
  /// How much of a long function is drawn.
  enum class Reach { Whole, Near };

  FlowStory(Job& job, const Program& program, std::string function, const Code& flow);

  /// Node N is block N. Change its tones, and hand it to `tell`.
  Graph draw(const Look& look) const;
  /// Reports the step, with the graph on the left and `side` on the right.
  void tell(Still still, Reach reach = Reach::Whole) const;
  /// A step `ID.N` for each of the first `most` stills, and one step `ID.rest` for the others, with
  /// the option ID as its slider.
  void tellSeries(const std::string& id, int count, int most,
                  const std::function<Still(int)>& stillAt) const;
  /// Settles an option whose choices are the blocks.
  int chooseBlock(const std::string& option, int fallback, bool mustRun = true) const;

  std::string textOf(const Statement& statement, const Look& look = {}, int block = 0) const;
  /// `s₃ = phi(s₁, s₂)`, with a dot for each predecessor that `isFilled` denies.
  std::string phiText(int phi, const std::function<bool(int from)>& isFilled = {}) const;
  /// Every version numbered, and every phi that is the user's or that LLVM keeps.
  Look inSsaForm(int inHand = 0, std::function<Tone(int phi)> toneOf = {}) const;
  /// In caption markup.
  std::string name(int block) const;
  std::string names(const Indices& blocks, std::size_t most = 4) const;
  std::string entity(int block) const { return "block:" + flow.blocks[block].name; }
  bool isLong() const;

  const Code& flow;
  /// Empty unless some line of the graph would be too long without them.
  Nicknames nicknames;

private:
  Graph folded(Graph graph, Reach reach) const;
  void show(Still still, Graph placed) const;
};

GraphEdge& edgeOf(Graph& graph, int from, int to);
void markEdge(Graph& graph, int from, int to, Tone tone);
void markPath(Graph& graph, const std::vector<int>& path, Tone tone);
/// Orange if it writes the variable, and green if it only reads it.
Tone toneFor(const Statement& statement, int variable);
/// As `shortCode`, but less gently.
std::string clipped(const std::string& whole, std::size_t most);

} // namespace passwalk::flow
