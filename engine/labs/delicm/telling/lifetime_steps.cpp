// A store's cells over time, beside the scalars that want to live in them.

#include "engine/labs/delicm/telling/steps.h"
#include "engine/polyhedral/storage/telling/lifelines.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk::delicm {
namespace {

using namespace polyhedral;
using namespace storage;
using Fill = TimelineSpan::Fill;

/// A few neighbouring runs of one store, with a track for each scalar and each cell.
class Lodging {
public:
  /// The runs shown are the first, or those from the time `around`.
  Lodging(const Stage& stage, const Store& store, const std::vector<int>& scalars, int around = 0)
      : region_(stage.region()), lives_(livesOf(region_, store.array)) {
    chooseRuns(store, around);
    for (const int scalar : scalars) {
      TimelineTrack& track = timeline.tracks.emplace_back(TimelineTrack{stage.name(scalar)});
      for (const Life& life : livesOf(region_, scalar))
        if (!life.reads.empty()) {
          TimelineSpan span = liveSpan(region_, life, Tone::Orange);
          span.label = "live";
          addSpan(track, span, timeline.axis);
        }
    }
    for (const Life& run : runs_)
      if (trackOfCell_.emplace(run.cell, timeline.tracks.size()).second)
        timeline.tracks.push_back(cellTrack(region_.arrays[store.array], run.cell));
  }

  /// Outlines a scalar's lives on the cells that the store writes next.
  void moveIn(const Stage& stage, const Fate& fate, Tone tone, bool withArrows) {
    std::set<int> pointedAt;
    for (const Life& life : livesOf(region_, fate.array)) {
      // A value that nobody reads still harms the cell that it is written to.
      const bool isPhi = stage.storage[fate.array].kind == Kind::Phi;
      if (!life.write || (life.reads.empty() && (isPhi || tone != Tone::Red)))
        continue;
      const int time = isPhi ? life.reads.front().time : life.write->time;
      const auto next =
          std::ranges::find_if(runs_, [&](const Life& run) { return run.write->time >= time; });
      TimelineSpan span = liveSpan(region_, life, tone);
      if (next == runs_.end() || time <= previousRun_)
        continue;
      const int track = trackOfCell_.at(next->cell);
      span.fill = Fill::Outline;
      span.dash = tone == Tone::Red ? Dash::Dashed : Dash::Solid;
      span.help = stage.name(fate.array) + ": " + span.help;
      addSpan(timeline.tracks[track], span, timeline.axis);
      if (life.reads.empty())
        addSpan(timeline.tracks.front(), liveSpan(region_, life, Tone::Orange), timeline.axis);
      if (const double middle = (span.from + span.to) / 2;
          withArrows && pointedAt.insert(track).second)
        timeline.arrows.push_back({0, track, middle, middle, tone});
    }
  }

  /// Outlines would strike through them.
  void dropLabelsUnderOutlines() {
    for (TimelineTrack& track : timeline.tracks)
      for (const TimelineSpan& outline : track.spans)
        for (TimelineSpan& span : track.spans)
          if (outline.fill == Fill::Outline && span.from < outline.to && outline.from < span.to)
            span.label.clear();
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
    return say("`{}` is last read by `{}`, and is unused only from then until `{}` overwrites it.",
               cell, labelOf(region_, old.reads.back()), writer);
  }

  Timeline timeline;

private:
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

void tellIdleCells(const Stage& stage, const Findings& findings) {
  constexpr std::size_t mostScalars = 4;
  std::vector<Choice> choices;
  for (std::size_t index = 0; index < findings.stores.size(); ++index)
    if (const Store& store = findings.stores[index]; store.objection.empty())
      choices.push_back({asText(index + 1), say("{}, line {}", store.cell, store.line)});
  if (choices.empty())
    return;
  const int best = std::ranges::max(findings.fates, {}, &Fate::reason).store;
  const int chosen = std::stoi(stage.setting.job.settings.settle(
                         "store", best < 0 ? choices.front().value : asText(best + 1), choices)) -
                     1;
  std::vector<int> scalars;
  for (const Fate& fate : findings.fates)
    if (scalars.size() < mostScalars && stage.storage[fate.array].isWritten &&
        (fate.store == chosen || fate.store < 0))
      scalars.push_back(fate.array);
  const Store& store = findings.stores[chosen];
  const Lodging lodging(stage, store, scalars);
  Step step{
      .id = "unused",
      .title = "When a cell is unused",
      .text =
          say("Time runs to the right. {} A scalar's value is live from its write to its "
              "last read. If each orange bar lies above an unused stretch, the scalar may borrow "
              "those cells, provided that none of its writes, read or not, lands on a cell in use.",
              lodging.firstCellWords(store)),
      .evidence = Evidence::Derived,
      .columns = {{{stage.report().scene(
          {.title = say("The first cells of {}", store.cell), .content = lodging.timeline})}}},
      .focus = {lineEntity(store.line)}};
  if (choices.size() > 1)
    step.controls = {"store"};
  stage.report().step(step);
}

std::string lodgingScene(const Stage& stage, const Findings& findings, const Fate& fate) {
  const Store& store = findings.stores[fate.store];
  const bool fits = fate.reason == Reason::Fits;
  const std::optional<Instance>& clash = fate.clash.instance;
  Lodging lodging(stage, store, {fate.array}, clash ? clash->time : 0);
  for (const Fate* earlier = findings.fates.data(); !fits && earlier != &fate; ++earlier)
    if (earlier->reason == Reason::Fits && earlier->store == fate.store)
      lodging.moveIn(stage, *earlier, Tone::Quiet, false);
  lodging.moveIn(stage, fate, fits ? Tone::Orange : Tone::Red, true);
  lodging.dropLabelsUnderOutlines();
  if (clash)
    lodging.timeline.bands = {
        {clash->time + 0.5, clash->time + 0.5, "conflict at " + labelOf(stage.region(), *clash)}};
  return stage.report().scene(
      {say("{} {} {}", stage.name(fate.array), fits ? "moves into" : "does not fit in", store.cell),
       fits ? "green: the cell is unused; outline: the scalar lives there"
            : "purple, blue, grey outline: the cell is taken; dashed: the scalar needs it",
       lodging.timeline});
}

void tellFate(const Stage& stage, const Findings& findings, const Fate& fate) {
  const std::string& name = stage.name(fate.array);
  const int line = stage.storage[fate.array].line;
  const bool moves = fate.movedTo >= 0;
  const std::string reason = explain(stage, findings, fate);
  Step step{.id = "scalar:" + name,
            .title = say(moves ? "{} moves in" : "{} stays", name),
            .text = reason + (moves ? " So it moves in, and each cell holds the values of its own "
                                      "iteration."
                                    : " So it stays a scalar."),
            .evidence = fate.agrees ? Evidence::Derived : Evidence::Unexplained,
            .group = "Scalar by scalar",
            .focus = {lineEntity(line)}};
  if (fate.agrees && fate.reason >= Reason::Conflicts) {
    step.columns = {{{lodgingScene(stage, findings, fate)}}};
  } else {
    const Checklist verdict{{{.verdict = moves ? Verdict::Holds : Verdict::Fails,
                              .text = say("`{}`, line {}", name, line),
                              .explanation = reason}}};
    step.columns = {{{stage.sourceScene(line), stage.report().scene({.content = verdict})}}};
  }
  if (!fate.clash.text.empty())
    step.raw = {"Polly's conflict", fate.clash.text};
  stage.report().step(step);
}

} // namespace

void tellFates(const Stage& stage, const Findings& findings) {
  tellIdleCells(stage, findings);
  for (const Fate& fate : findings.fates)
    if (stage.storage[fate.array].isWritten)
      tellFate(stage, findings, fate);
}

} // namespace passwalk::delicm
