// A store's cells over time, beside the scalars that want to live in them.

#include "engine/labs/delicm/telling/steps.h"
#include "engine/polyhedral/storage/telling/lifelines.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <utility>

namespace passwalk::delicm {
namespace {

using namespace polyhedral;
using namespace storage;
using Fill = TimelineSpan::Fill;

/// A variable and its phi hand one value back and forth, so their lives join into one bar.
void joinLives(TimelineTrack& track) {
  // From a run's read to its write.
  constexpr double handOver = 0.11;
  std::vector<TimelineSpan> spans = std::exchange(track.spans, {});
  const auto lives = std::ranges::stable_partition(
      spans, [](const TimelineSpan& span) { return span.tone != Tone::Orange; });
  std::ranges::stable_sort(
      lives, {}, [](const TimelineSpan& span) { return std::pair(span.from, span.fill); });
  for (const TimelineSpan& span : spans) {
    TimelineSpan* last = track.spans.empty() ? nullptr : &track.spans.back();
    const bool isUnread = span.fill != Fill::Solid;
    if (!last || span.tone != Tone::Orange || last->tone != Tone::Orange ||
        last->fill != Fill::Solid || span.from > last->to + (isUnread ? 0 : handOver)) {
      track.spans.push_back(span);
    } else if (!isUnread) {
      last->to = std::max(last->to, span.to);
      last->label = "live";
      last->help.clear();
    }
  }
}

/// A few neighbouring runs of one store, with a track for each variable and each cell.
class Lodging {
public:
  /// The runs shown are the first, or those from the time `around`.
  Lodging(const Story& story, const Store& store, const std::vector<int>& scalars, int around = 0)
      : region_(story.region()), lives_(livesOf(region_, store.array)) {
    chooseRuns(store, around);
    std::map<int, std::vector<int>> variables;
    for (const int scalar : scalars)
      variables[story.storage[scalar].family].push_back(scalar);
    for (const auto& [family, own] : variables) {
      TimelineTrack& track = timeline.tracks.emplace_back(
          TimelineTrack{own.size() > 1 ? story.variable(family) : story.name(own[0])});
      for (const int scalar : own)
        for (const Life& life : livesInView(story, scalar))
          addSpan(track, scalarSpan(life, Tone::Orange), timeline.axis);
      if (own.size() > 1)
        joinLives(track);
    }
    for (const Life& run : runs_)
      if (trackOfCell_.emplace(run.cell, timeline.tracks.size()).second)
        timeline.tracks.push_back(cellTrack(region_.arrays[store.array], run.cell));
  }

  /// Draws a scalar's lives on the cells that the store writes next. Those of the scalar on the top
  /// track get arrows, and are red if it does not fit.
  void moveIn(const Story& story, const Fate& fate, bool isOnTop) {
    const bool isPhi = story.storage[fate.array].kind == Kind::Phi;
    for (const Life& life : livesInView(story, fate.array)) {
      if (!life.write)
        continue;
      const int time = isPhi ? life.reads.front().time : life.write->time;
      const auto next =
          std::ranges::find_if(runs_, [&](const Life& run) { return run.write->time >= time; });
      if (next == runs_.end() || time <= previousRun_)
        continue;
      TimelineSpan span = scalarSpan(life, isOnTop ? Tone::Orange : Tone::Quiet);
      span.help = story.name(fate.array) + ": " + span.help;
      if (fate.reason != Reason::Fits) {
        span.tone = Tone::Red;
        span.fill = Fill::Outline;
      }
      const int track = trackOfCell_.at(next->cell);
      addSpan(timeline.tracks[track], span, timeline.axis);
      const bool isTelling = !life.reads.empty() || fate.reason != Reason::Fits;
      if (const double middle = (span.from + span.to) / 2;
          isOnTop && isTelling &&
          std::ranges::count(timeline.arrows, track, &TimelineArrow::toTrack) == 0)
        timeline.arrows.push_back({0, track, middle, middle, span.tone});
    }
  }

  /// What the first cell does before its store.
  std::string firstCellWords(const Store& store) const {
    if (runs_.empty())
      return "At these sizes the store never runs.";
    const Life& first = runs_.front();
    const Life& old = *std::ranges::find_if(lives_, [&](const Life& life) {
      return life.cell == first.cell && life.overwrite && life.overwrite->time == first.write->time;
    });
    const std::string cell = cellLabel(region_.arrays[store.array], first.cell);
    const std::string writer = labelOf(region_, *first.write);
    if (old.reads.empty())
      return say("Nothing reads `{}` before `{}` overwrites it, so until then it is unused.", cell,
                 writer);
    if (labelOf(region_, old.reads.back()) == writer)
      return say("`{}` reads the old `{}` just as it overwrites it, so the cell is never unused.",
                 writer, cell);
    return say("`{}` is last read by `{}`, and is unused from then until `{}` overwrites it.", cell,
               labelOf(region_, old.reads.back()), writer);
  }

  Timeline timeline;

private:
  /// A value that nobody reads still harms the cell that it is written to. A phi's is not written.
  std::vector<Life> livesInView(const Story& story, int scalar) const {
    std::vector<Life> lives = livesOf(region_, scalar);
    std::erase_if(lives, [&](const Life& life) {
      const bool isLater =
          life.write && !runs_.empty() && life.write->time > runs_.back().write->time;
      return isLater ||
             (life.reads.empty() && (!life.write || story.storage[scalar].kind == Kind::Phi));
    });
    return lives;
  }

  TimelineSpan scalarSpan(const Life& life, Tone tone) const {
    TimelineSpan span = liveSpan(region_, life, tone);
    span.fill = life.reads.empty() ? Fill::Outline : Fill::Solid;
    return span;
  }

  void chooseRuns(const Store& store, int around) {
    constexpr std::size_t runsShown = 3;
    std::vector<Instance> ticks;
    for (const Life& life : lives_) {
      if (!life.write || life.write->statement != store.statement)
        continue;
      if (life.write->time < around) {
        previousRun_ = life.write->time;
      } else if (runs_.size() < runsShown) {
        runs_.push_back(life);
        ticks.push_back(*life.write);
      }
    }
    const int last = runs_.empty() ? around : runs_.back().write->time;
    timeline.axis =
        timeAxis(region_, previousRun_ + 1, last + std::max((last - previousRun_) / 7, 1), ticks);
  }

  TimelineTrack cellTrack(const Array& array, int cell) const {
    TimelineTrack track{cellLabel(array, cell)};
    for (const Life& life : lives_) {
      if (life.cell != cell)
        continue;
      TimelineSpan needed = liveSpan(region_, life, life.write ? Tone::Blue : Tone::Purple);
      needed.label = !life.write ? "old value" : life.overwrite ? "needed" : "result";
      if (!life.overwrite)
        needed.to = timeline.axis.to + 1;
      const bool isNeeded = !life.reads.empty() || !life.overwrite;
      if (life.overwrite)
        addSpan(track,
                {isNeeded ? needed.to : needed.from, writeTime(life.overwrite->time), "unused",
                 Tone::Green, Fill::Tint},
                timeline.axis);
      if (isNeeded)
        addSpan(track, needed, timeline.axis);
    }
    return track;
  }

  const Region& region_;
  std::vector<Life> lives_;
  std::vector<Life> runs_;
  int previousRun_ = -1;
  std::map<int, int> trackOfCell_;
};

void tellIdleCells(const Story& story, const Findings& findings) {
  constexpr std::size_t mostScalars = 4;
  std::vector<Choice> choices;
  for (std::size_t index = 0; index < findings.stores.size(); ++index)
    if (const Store& store = findings.stores[index]; store.objection.empty())
      choices.push_back({asText(index + 1), say("{}, line {}", store.cell, store.line)});
  if (choices.empty())
    return;
  const int best = std::ranges::max(findings.fates, {}, &Fate::reason).store;
  const int chosen = std::stoi(story.subject.settings.settle(
                         "store", best < 0 ? choices.front().value : asText(best + 1), choices)) -
                     1;
  std::vector<int> scalars;
  for (const Fate& fate : findings.fates)
    if (scalars.size() < mostScalars && story.storage[fate.array].isWritten &&
        (fate.store == chosen || fate.store < 0))
      scalars.push_back(fate.array);
  const Store& store = findings.stores[chosen];
  const Lodging lodging(story, store, scalars);
  Step step{
      .id = "unused",
      .title = "When a cell is unused",
      .text =
          say("{} An orange bar lasts while a variable is live, from a write to its last read; a "
              "hollow one is never read. A variable may borrow the cells if each of its bars lies "
              "above an unused stretch of the cell that is stored next.",
              lodging.firstCellWords(store)),
      .evidence = Evidence::Derived,
      .columns = {{{story.report().scene({say("The first cells of {}", store.cell),
                                          "green: the cell is unused", lodging.timeline})}}},
      .focus = {lineEntity(store.line)}};
  if (choices.size() > 1)
    step.controls = {"store"};
  story.subject.tell(step);
}

/// The scalars of one variable that move into one store's cells, if this is one of them.
std::vector<const Fate*> kinOf(const Story& story, const Findings& findings, const Fate& fate) {
  const auto movesAlike = [&](const Fate& other) {
    return other.agrees && other.reason == Reason::Fits && other.store == fate.store &&
           story.storage[other.array].family == story.storage[fate.array].family;
  };
  std::vector<const Fate*> kin;
  for (const Fate& other : findings.fates)
    if (movesAlike(fate) && movesAlike(other))
      kin.push_back(&other);
  return kin;
}

/// The whole variable on its way in.
std::string variableScene(const Story& story, const Store& store,
                          const std::vector<const Fate*>& kin) {
  std::vector<int> scalars;
  std::ranges::transform(kin, std::back_inserter(scalars), &Fate::array);
  Lodging lodging(story, store, scalars);
  for (const Fate* fate : kin)
    lodging.moveIn(story, *fate, true);
  std::ranges::for_each(std::span(lodging.timeline.tracks).subspan(1), joinLives);
  return story.report().scene({say("{} moves into {}", story.variable(scalars[0]), store.cell),
                               "each value goes to the cell that is stored next",
                               lodging.timeline});
}

std::string lodgingScene(const Story& story, const Findings& findings, const Fate& fate) {
  const Store& store = findings.stores[fate.store];
  const bool fits = fate.reason == Reason::Fits;
  const std::optional<Instance>& clash = fate.clash.instance;
  Lodging lodging(story, store, {fate.array}, clash ? clash->time : 0);
  std::vector<std::string> tenants;
  for (const Fate* tenant : fits ? kinOf(story, findings, fate) : tenantsBefore(findings, fate))
    if (tenant != &fate) {
      lodging.moveIn(story, *tenant, false);
      tenants.push_back(story.name(tenant->array));
    }
  lodging.moveIn(story, fate, true);
  if (clash)
    lodging.timeline.bands = {
        {clash->time + 0.5, clash->time + 0.5, "conflict at " + labelOf(story.region(), *clash)}};
  return story.report().scene(
      {say("{} {} {}", story.name(fate.array), fits ? "moves into" : "does not fit in", store.cell),
       !fits ? "red: where it would go" + (tenants.empty() ? "" : "; grey: " + listed(tenants, 2))
       : tenants.empty() ? "each value goes to the cell that is stored next"
                         : "grey: the rest of the variable",
       lodging.timeline});
}

void tellFate(const Story& story, const Findings& findings, const Fate& fate) {
  const std::string& name = story.name(fate.array);
  const int line = story.storage[fate.array].line;
  const bool moves = fate.movedTo >= 0;
  const std::string reason = explain(story, findings, fate);
  Step step{.id = "scalar:" + story.key(fate.array),
            .title = moves ? say("{} moves in", name) : say("{} stays", name),
            .text = say("`{}` holds {}. {} So `{}` {}.", name, story.role(fate.array), reason, name,
                        moves ? "moves in" : "stays a scalar"),
            .evidence = fate.agrees ? Evidence::Derived : Evidence::Unexplained,
            .group = "Scalar by scalar",
            .focus = {lineEntity(line)}};
  const std::vector<const Fate*> kin = kinOf(story, findings, fate);
  if (kin.size() > 1 && kin.front() == &fate) {
    const Store& store = findings.stores[fate.store];
    const bool isWhole =
        std::ssize(kin) == std::ranges::count_if(findings.fates, [&](const Fate& other) {
          return story.storage[other.array].family == story.storage[fate.array].family;
        });
    step.title = isWhole ? say("{} moves in", story.variable(fate.array))
                         : say("Part of {} moves into {}", story.variable(fate.array), store.cell);
    step.text =
        say("Whenever {}`{}` is live, the next cell `{}` to be stored is unused or holds the "
            "very same value. So it moves in. DeLICM does that in {} parts, since Polly "
            "has a scalar for each value and each phi; the picture joins them.",
            isWhole ? "" : "this part of ", story.variable(fate.array), store.cell, kin.size());
    step.columns = {{{variableScene(story, store, kin)}}};
  } else if (fate.agrees && fate.reason >= Reason::Conflicts) {
    if (kin.size() > 1) {
      step.title = story.storage[fate.array].kind == Kind::Value ? say("Line {} goes with it", line)
                                                                 : "Its phi goes with it";
      step.text = say("This is one part of the same variable: {}. DeLICM puts it to the same "
                      "test, and it moves into the same cells.",
                      story.role(fate.array));
    }
    step.columns = {{{lodgingScene(story, findings, fate)}}};
  } else {
    const Checklist verdict{{{.verdict = moves ? Verdict::Holds : Verdict::Fails,
                              .text = moves ? say("`{}` moves into an array", name)
                                            : say("`{}` keeps its one cell", name),
                              .explanation = reason}}};
    step.columns = {{{story.sourceScene(line), story.report().scene({.content = verdict})}}};
  }
  if (!fate.clash.text.empty())
    step.raw = {.name = "Polly's conflict", .text = fate.clash.text, .language = Syntax::Isl};
  story.subject.tell(step);
}

} // namespace

void tellFates(const Story& story, const Findings& findings) {
  tellIdleCells(story, findings);
  for (const Fate& fate : findings.fates)
    if (story.storage[fate.array].isWritten)
      tellFate(story, findings, fate);
}

} // namespace passwalk::delicm
