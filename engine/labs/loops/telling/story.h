#pragma once

// The loops lab's steps. Each function reports one or more of them, in the order given here.

#include "engine/labs/loops/facts/facts.h"
#include "engine/polyhedral/telling/obstacles.h"
#include "engine/polyhedral/telling/plot.h"
#include "engine/polyhedral/telling/real_steps.h"

namespace passwalk::loops {

struct SubscriptTest;

/// What the steps about one region share: the statement in focus, the viewpoint, and scenes.
struct Story {
  Story(const polyhedral::Subject& subject, const polyhedral::Region& region);

  Report& report() const { return subject.report; }
  const polyhedral::Statement& focused() const { return region.statements[focus]; }
  /// Of the typical point, or zeros if the statement in focus never runs.
  Coordinates typicalCoordinates() const;
  /// The typical point as an entity, or nothing.
  std::string typicalEntity() const;
  /// The statement picker if there are several, `more`, and the viewpoint's options.
  std::vector<std::string> controls(std::vector<std::string> more = {}) const;
  /// Of `plotted`: all, or if the user picked a statement, that one and `partners`.
  std::vector<polyhedral::PlottedStatement> shown(const std::vector<int>& partners = {}) const;
  /// A plot of the iterations, with the arrays and the details of the selection.
  std::vector<Column> withMemory(const std::string& plot) const;
  /// Whether the plots hold this loop still, rather than show it as an axis.
  bool isSliced(int loop) const;
  /// Opens a sentence: "With `n = 8`, ".
  std::string withSizes() const;
  /// A sentence on corners and failed assumptions, or nothing.
  std::string caveat() const;
  /// Of that, only what puts the model itself in doubt.
  std::string doubt() const;
  RawText raw(const std::string& name, const std::string& text, const std::string& phases,
              const std::string& printers) const;

  const polyhedral::Subject& subject;
  const polyhedral::Region& region;
  std::vector<polyhedral::PlottedStatement> plotted;
  polyhedral::Viewpoint viewpoint;
  /// The statement that the user picked, or else the first of the deepest at `Request::line`.
  int focus = 0;
  bool isPicked = false;
  int typicalPoint = -1;

  // Filled in as the steps are told.
  std::string domainScene;
  std::string memoryScene;
  std::string detailsScene;
  std::vector<std::string> accessLinks;
  std::vector<std::string> dependenceLinks;
};

/// `shown` is null if there is no region.
void tellSurvey(const polyhedral::Subject& subject, const Survey& survey,
                const std::vector<const polyhedral::Region*>& regions,
                const polyhedral::Region* shown);
std::string rejectionStep(int index);
void tellCuts(const Story& story, const std::vector<Cut>& cuts);
void tellDomains(Story& story, const Survey& survey);
void tellAccesses(Story& story);
void tellOrder(const Story& story);
void tellDependences(Story& story);
void tellSubscripts(const Story& story, const SubscriptTest& test);
/// If the dependences would take too long to work out, says so in their place.
bool refuseDependences(const Story& story);
/// The same for the playground, given how many relations it would have to check with each move.
bool refusePlayground(const Story& story, std::size_t relations);
void tellParallelLoops(const Story& story);
std::string pragmaStep(std::size_t index);
void tellPragmas(const polyhedral::Subject& subject, const std::vector<PragmaVerdict>& verdicts);
int settleTileSize(const Story& story);
void tellSchedule(const Story& story, const NewSchedule& schedule);
void tellGeneratedLoops(const Story& story, const GeneratedCode& generated);

/// Tells the rejections again, each with the changes that were tried on it.
void tellRemedies(const polyhedral::Subject& subject, const Survey& survey,
                  const std::vector<std::vector<polyhedral::Remedy>>& remedies);
/// `schedule` is that of the region shown, if it has one.
std::vector<polyhedral::Difference> differences(const polyhedral::RealPolly& real,
                                                const Survey& survey,
                                                const polyhedral::Region* shown,
                                                const std::optional<NewSchedule>& schedule);

bool splitsLoops(const polyhedral::Region& region, const NewSchedule& schedule);
std::string reasonFor(const PragmaVerdict& verdict);
nlohmann::json describeSubscripts(const SubscriptTest& test);
nlohmann::json describeFindings(const std::vector<const polyhedral::Region*>& regions,
                                const Survey& survey, const std::vector<PragmaVerdict>& pragmas);

} // namespace passwalk::loops
