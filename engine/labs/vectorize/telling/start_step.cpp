#include "engine/labs/vectorize/telling/lane_rows.h"
#include "engine/labs/vectorize/telling/reduction_words.h"
#include "engine/labs/vectorize/telling/steps.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

using Family = ReductionWords::Family;

std::string inOrderCaption(const Phi& phi) {
  const std::string order = "Each vector is added to it lane by lane, in the original order.";
  if (phi.recurKind != "FMulAdd")
    return order + " So nothing is regrouped, but each addition waits for the one before.";
  return order +
         " The last digits can still differ: the scalar loop fuses each multiplication with "
         "its addition and rounds once, while the vector loop rounds the products first.";
}

std::string reductionCaption(const Story& story, const Phi& phi, const Numbers& lanes) {
  const ReductionWords words = wordsFor(phi);
  const std::string name = snippet(phi.name);
  const std::string start = snippet(phi.start);
  if (lanes.size() == 1)
    return say("{} stays a single number that starts at {}. {}", name, start,
               story.outcome.addsInOrder
                   ? inOrderCaption(phi)
                   : "Each iteration reduces its vector at once, and folds the result in.");
  if (words.family == Family::Extreme)
    return say("Every lane of {} starts at {}: a splat. A sum must count its start value once "
               "only, but a {} "
               "is the same however often a value appears, so no identity is needed.",
               name, start, words.noun);
  if (words.family == Family::AnyOf)
    return say("The lanes do not hold {} itself, only whether they have seen a match, so all start "
               "as false. The "
               "start value, {}, waits in the middle block, and is the result if no lane matched.",
               name, start);
  if (words.family == Family::Search)
    return say("Every lane starts at {}, a sentinel that the counter can never reach, and that any "
               "match will beat. The "
               "start value, {}, waits in the middle block, and is the result if only the sentinel "
               "is left.",
               brief(lanes.back()) == lanes.back()
                   ? lanes.back()
                   : say("{} ({})", brief(lanes.back()), lanes.back()),
               start);
  return say("The start value of {}{} must count once, so it goes into lane 0 {}alone. The "
             "other {} get {}, the identity, which leaves a {} unchanged.{}",
             name, start == name ? "" : say(", {},", start),
             story.outcome.interleave > 1 ? "of the first part " : "",
             counted(lanes.size() - 1, "lane"), brief(lanes.back()), words.noun,
             phi.start == lanes.back()
                 ? " Here the start value is the identity too, so all lanes look alike."
                 : "");
}

/// The scalar start value, and below it the vector.
void addCarried(Lanes& scene, const Story& story, const LaneColumns& columns,
                const Numbers& lanes) {
  const Phi& phi = story.loop.phis[story.phi];
  const auto known = story.preview.starts.find(story.phi);
  const std::string start = known == story.preview.starts.end() ? phi.start : known->second.front();
  const bool isReduction = phi.category == Phi::Category::Reduction;
  const Family family = isReduction ? wordsFor(phi).family : Family::Accumulates;
  LaneRow vector{"vector.ph", say("vector {}", snippet(phi.name)), columns.cells(lanes, Tone::Sky)};
  const std::size_t holder = isReduction ? 0 : vector.cells.size() - 1;
  for (std::size_t index = 0; index < vector.cells.size(); ++index) {
    LaneCell& cell = vector.cells[index];
    if (cell.tone == Tone::Plain)
      continue;
    if (family == Family::Extreme || (family == Family::Accumulates && index == holder)) {
      cell.tone = Tone::Orange;
      cell.sources = {0};
    } else if (isReduction && family != Family::AnyOf) {
      cell.note = family == Family::Search ? "sentinel" : vector.cells.size() > 8 ? "" : "identity";
    }
  }
  const double above =
      family == Family::Accumulates ? vector.cells[holder].column : columns.centre();
  scene.rows.push_back(
      {"before", say("scalar {}", snippet(phi.name)), {{brief(start), above, Tone::Orange}}});
  scene.rows.push_back(std::move(vector));
}

/// A widened induction is known by its lanes, which are the scalar one's first values.
const Phi* inductionWith(const Story& story, const Numbers& lanes) {
  const std::vector<Iteration>& scalar = story.preview.iterations;
  for (int phi = 0; phi < story.loop.phis.size(); ++phi) {
    const auto agrees = [&](const std::string& lane, const Iteration& iteration) {
      return iteration.phis.contains(phi) && brief(iteration.phis.at(phi).front()) == brief(lane);
    };
    if (story.loop.phis[phi].category == Phi::Category::Induction && scalar.size() > 1 &&
        lanes.size() > 1 && agrees(lanes[0], scalar[0]) && agrees(lanes[1], scalar[1]))
      return &story.loop.phis[phi];
  }
  return nullptr;
}

} // namespace

void tellStart(const Story& story, const LoopRun& main) {
  const LaneColumns columns(story.outcome);
  Lanes scene = columns.emptyScene();
  std::string text;
  if (const auto start = main.starts.find(story.phi); start != main.starts.end()) {
    addCarried(scene, story, columns, start->second);
    const Phi& phi = story.loop.phis[story.phi];
    text = story.reduction() ? reductionCaption(story, phi, start->second)
                             : say("{} stands for the iteration before. Each vector takes that "
                                   "from the last lane of the previous "
                                   "one, so the start value, {}, goes into the last lane. The "
                                   "other lanes are never read.",
                                   snippet(phi.name), snippet(phi.start));
  }
  for (const Numbers& counter : main.counters)
    if (const Phi* induction = inductionWith(story, counter)) {
      scene.rows.push_back({"vector.ph", say("vector {}", snippet(induction->name)),
                            columns.cells(counter, Tone::Purple)});
      if (text.empty())
        text = say("The loop needs the value of {} in every lane, so it becomes a vector: lane 0 "
                   "starts at {}, and each further "
                   "lane is one step of {} ahead. Every vector iteration then moves all lanes on "
                   "by {} steps.",
                   snippet(induction->name), snippet(induction->start), snippet(induction->step),
                   story.stride());
    }
  if (scene.rows.empty())
    return;
  story.report.step({.id = "start",
                     .title = "The start vector",
                     .text = std::move(text),
                     .evidence = Evidence::Executed,
                     .group = "Running it",
                     .columns = story.showing(
                         {"What the lanes start from",
                          say("width {}, interleave {}", story.width(), story.outcome.interleave),
                          std::move(scene)}),
                     .focus = story.loopLine(),
                     .controls = {"phi", "width", "interleave"},
                     .raw = story.after});
}

} // namespace passwalk::vectorize
