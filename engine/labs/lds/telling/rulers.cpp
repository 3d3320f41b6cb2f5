#include "engine/labs/lds/telling/rulers.h"

namespace passwalk::lds {
namespace {

/// More than this on one track would be too close to click.
constexpr std::size_t mostPins = 16;

} // namespace

Rulers::Rulers(const Story& story, const std::map<int, std::string>& stepOf) : story_(story) {
  for (const AccessList& list : sortIntoLists(story.kernel, ldsAccesses(story.kernel))) {
    AccessList part;
    for (const int id : list) {
      const Merge* merge = mergeOf(story.kernel, id);
      part.push_back(id);
      if (id == list.back() || (part.size() >= mostPins && (!merge || merge->high == id))) {
        addTrack(part, part.front() != list.front(), stepOf);
        part.clear();
      }
    }
  }
}

void Rulers::addTrack(const AccessList& list, bool continues,
                      const std::map<int, std::string>& stepOf) {
  const Kernel& kernel = story_.kernel;
  const Access& first = kernel.access(list.front());
  RulerTrack track{.title = say("{}s from {}", capitalised(verbOf(first)), first.base),
                   .subtitle = continues ? "continued"
                                         : "in " + kernel.blockNames[kernel[list.front()].block]};
  for (const int id : list) {
    const Access& access = kernel.access(id);
    const Merge* merge = mergeOf(kernel, id);
    const bool wasPair = access.form == Access::Form::Pair;
    const bool repeats = list.size() > 4 && id != list.front() &&
                         kernel[id].expression == kernel[list.front()].expression;
    const Tone unmerged = wasPair ? Tone::Purple : Tone::Quiet;
    track.pins.push_back({.position = access.offset,
                          .label = repeats                         ? ""
                                   : kernel[id].expression.empty() ? placeOf(kernel[id])
                                                                   : kernel[id].expression,
                          .help = say("{}   {}", spell(kernel[id]), placeOf(kernel[id])),
                          .entity = accessEntity(id),
                          .tone = !merge             ? unmerged
                                  : merge->low == id ? lowTone
                                                     : highTone,
                          .glyph = wasPair ? Glyph::Diamond
                                   : merge ? Glyph::Circle
                                           : Glyph::Square,
                          .action = {.step = stepOf.contains(id) ? stepOf.at(id) : ""}});
    trackOf_[id] = whole_.tracks.size();
    if (merge && merge->high == id)
      track.spans.push_back(
          {.from = static_cast<int>(std::ranges::find(list, merge->low) - list.begin()),
           .to = static_cast<int>(track.pins.size()) - 1,
           .tone = Tone::Green});
  }
  std::erase_if(track.spans, [&](const RulerSpan& span) { return span.from >= list.size(); });
  whole_.tracks.push_back(std::move(track));
}

std::string Rulers::sceneAround(int one, int other) {
  const std::set<int> tracks{trackOf_.at(one), trackOf_.at(other < 0 ? one : other)};
  std::string& scene = scenes_[tracks];
  if (scene.empty()) {
    Ruler ruler;
    for (const int track : tracks)
      ruler.tracks.push_back(whole_.tracks[track]);
    scene = story_.report.scene({.content = std::move(ruler)});
  }
  return scene;
}

} // namespace passwalk::lds
