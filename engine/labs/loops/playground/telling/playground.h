#pragma once

// The playground's steps. Each function reports one of them, in the order given here.

#include "engine/evaluate/outcome.h"
#include "engine/labs/loops/playground/facts/facts.h"
#include "engine/polyhedral/telling/plot.h"
#include "engine/polyhedral/telling/subject.h"

namespace passwalk::loops {

struct Story;

inline const std::string playgroundGroup = "Your own order";

/// The nest that the user plays with.
struct PlayedNest {
  const polyhedral::Subject& subject;
  const polyhedral::Region& region;
  /// The statement that buttons act on.
  int focus = 0;
  int tileSize = 0;
  /// Who picks the automatic order: "Polly" or "isl".
  std::string rival;
};

/// An arrangement as marks, ready to plot.
struct Drawing {
  enum class Fronts { None, Diagonal, All };

  /// Reports where the marks go, under ids that start with `prefix`.
  Drawing(const PlayedNest& played, const Arrangement& arrangement, const std::string& prefix);

  /// Reports marks of their own, which tell the new order's time, and can be set beside the
  /// statements' usual marks.
  void takeOwnMarks(std::vector<int> Placement::* ranks = &Placement::beats);
  Lattice lattice(Fronts fronts) const;
  /// "The slice where k = 1". Empty if the plot shows all the loops.
  std::string slice() const;
  /// By the statement's index in the region.
  const polyhedral::PlottedStatement& of(int statement) const;
  /// Among its statement's points.
  int indexOf(const Instance& run) const;
  /// The statement that a layer shows.
  int statementOf(const LatticeLayer& layer) const;
  /// Reports the dependences that the order keeps and breaks, and returns their ids, which hold
  /// ":kept:" or ":violated:". The counterexample gets an id to itself.
  std::vector<std::string> reportArrows(const Legality& legality) const;

  const PlayedNest& played;
  const Arrangement& arrangement;
  std::string prefix;
  /// In the arrangement's sequence.
  std::vector<polyhedral::PlottedStatement> statements;
  polyhedral::Viewpoint viewpoint;
};

struct Playground {
  Playground(const PlayedNest& played, const Experiment& experiment);

  Report& report() const { return played.subject.report; }
  const Placement& focused() const { return experiment.arrangement.statements[played.focus]; }
  /// Whether the `tile` option sizes the user's tiles, as opposed to a number in the schedule.
  bool followsTileOption() const;

  const PlayedNest& played;
  const Experiment& experiment;
  Drawing drawing;
  /// The experiment's, with a counterexample that suits the drawing.
  Legality legality;
  std::vector<std::string> arrows;
};

/// For each statement or its placement, when its points run.
template <typename Statements>
std::vector<std::vector<int>> ranksOf(const Statements& statements) {
  std::vector<std::vector<int>> ranks;
  ranks.reserve(statements.size());
  for (const auto& statement : statements)
    ranks.push_back(statement.ranks);
  return ranks;
}

/// Whether an entry could be added to the script.
using Applicable = std::function<bool(const std::string& entry)>;

void tellFileDomain(Story& story, bool hasSchedule);
void tellFileDependences(const Story& story);
void tellPlayground(const Playground& playground, const Applicable& isApplicable,
                    const std::vector<Offer>& moves);
/// `moves` are the buttons that change the order.
void tellDirections(const Playground& playground, const std::vector<Offer>& moves);
/// Only for a nest that is three deep.
void tellSpace(const Playground& playground);
void tellWavefront(const Playground& playground);
void tellRival(const Playground& playground, const Arrangement& automatic);
/// Returns the `cache` of the JSON result, or null if no array is touched.
nlohmann::json tellCache(const Playground& playground, const Arrangement& automatic,
                         const std::vector<Offer>& moves);
void tellRun(const Playground& playground, const evaluate::Agreement& exact);

/// The `schedule` of the JSON result.
nlohmann::json describeExperiment(const PlayedNest& played, const Experiment& experiment);

} // namespace passwalk::loops
