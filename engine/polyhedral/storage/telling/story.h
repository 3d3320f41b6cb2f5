#pragma once

// What the steps of both storage labs share: the region before the pass, and its plots.

#include "engine/polyhedral/storage/facts.h"
#include "engine/polyhedral/telling/obstacles.h"
#include "engine/polyhedral/telling/plot.h"

namespace passwalk::storage {

/// The headings of the last steps.
inline const std::string rewriteGroup = "The new accesses";
inline const std::string outcomeGroup = "What comes of it";

/// Picks out dependences.
using Filter = std::function<bool(const polyhedral::Dependence&)>;
/// WAR and WAW: those that exist only because a cell is used again.
bool isReuse(const polyhedral::Dependence& dependence);

/// A region's accesses, reported as links, and its dependences at one moment.
struct Snapshot {
  Snapshot(Report& report, polyhedral::Region model, std::string idPrefix);

  /// How many arrows there are at the sizes shown.
  std::size_t count(const Filter& filter) const;

  polyhedral::Region region;
  std::string prefix;
  std::vector<std::string> accessLinks;
};

struct Story {
  /// `pass` is as in `polly-custom<…>`.
  Story(const polyhedral::Subject& subject, const polyhedral::Region& region,
        std::vector<Storage> storage, std::string pass);

  Report& report() const { return subject.report; }
  const polyhedral::Region& region() const { return before.region; }
  std::string name(int array) const { return wholeName(region().arrays[array]); }
  const std::string& key(int array) const { return storage[array].key; }
  /// The one name of a scalar and its phis.
  std::string variable(int scalar) const {
    return subject.usesIrNames ? name(scalar) : storage[scalar].variable;
  }
  /// What the pass prints of itself, and its remarks.
  RawText raw(const std::string& name, const std::string& text,
              Syntax language = Syntax::Plain) const;
  /// What a scalar holds: "`s` at the start of each trip of the `k` loop".
  std::string role(int scalar) const;
  /// "line 5", or "before loop k" for a statement that only starts that loop's phis.
  std::string placeOf(const polyhedral::Statement& statement) const;
  /// A sentence, with a space before it, if one loop gives the next one's phi its first value.
  std::string earlyStartWords() const;
  /// The region's lines and the names of their statements, with `line` tinted.
  std::string sourceScene(int line = 0, Tone tone = Tone::Orange) const;
  /// A scene of so many rows, under the source if there is room for both.
  Column underSource(Scene scene, std::size_t rows) const;
  /// The statements that are left in a snapshot, on marks whose ids start with `prefix`.
  Lattice plotOf(const Snapshot& snapshot, const std::string& prefix = {}) const;
  /// Reports these dependences as arrows between those marks. Arrows that none of the `loops`
  /// carries are faint, unless there are no such loops.
  std::vector<std::string> reportArrows(const Snapshot& snapshot, const Filter& filter,
                                        const std::vector<int>& loops,
                                        const std::string& prefix = {}) const;
  /// The iterations with such arrows. The caller adds the words.
  Step arrowStep(const Snapshot& snapshot, const Filter& filter,
                 const std::vector<int>& loops = {}) const;
  /// The same for WAR and WAW arrows, with one selected and told: "`S2[0]` (i = 0) reads `t`, …".
  /// `told` narrows the choice of that one.
  Step reuseStep(const Filter& filter, const std::vector<int>& loops = {},
                 const Filter& told = {}) const;
  /// The accesses before and after.
  Table rewritesTable(const std::vector<Rewrite>& rewrites) const;
  RawText rawRewrites(const std::vector<Rewrite>& rewrites) const;

  const polyhedral::Subject& subject;
  Snapshot before;
  std::vector<Storage> storage;
  std::string pass;
  std::vector<polyhedral::PlottedStatement> plotted;
  polyhedral::Viewpoint viewpoint;

private:
  mutable int arrowSets_ = 0;
};

/// "the `i` loop"
std::string loopName(const polyhedral::Region& region, int loop);
/// "i, j"
std::string iteratorsOf(const polyhedral::Region& region, const std::vector<int>& loops,
                        std::string_view separator = ", ");

void tellNoLoop(const polyhedral::Subject& subject, int firstLine);

} // namespace passwalk::storage
