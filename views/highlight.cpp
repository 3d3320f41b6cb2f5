#include "views/highlight.h"

#include <algorithm>

namespace passwalk {

Highlight::Highlight(const Trace& trace, const Step& step, const std::string& selection)
    : mark_(findMark(trace, selection)) {
  broad_ = !selection.empty() && !parseMarkEntity(selection);
  if (broad_) {
    light(trace, selection);
    return;
  }
  if (!mark_) {
    for (const std::string& entity : step.focus)
      light(trace, entity);
    mark_ = findMark(trace, step.selection);
  }
  if (mark_) {
    light(trace, mark_->set);
    followLinks(trace, step);
  }
}

void Highlight::light(const Trace& trace, const std::string& entity) {
  lit_.insert(entity);
  for (const std::vector<std::string>& group : trace.groups)
    if (std::ranges::find(group, entity) != group.end())
      lit_.insert(group.begin(), group.end());
  lit_.erase("");
}

void Highlight::followLinks(const Trace& trace, const Step& step) {
  for (const std::string& id : step.links) {
    const MarkLinks& links = trace.links.at(id);
    const bool leaves = links.from == mark_->set;
    const bool arrives = links.to == mark_->set;
    for (int pair = 0; pair < links.count() && (leaves || arrives); ++pair) {
      const int from = links.pairs[2 * pair];
      const int to = links.pairs[2 * pair + 1];
      if (leaves && from == mark_->index)
        touches_.push_back({&links, pair, true, {links.to, to}});
      if (arrives && to == mark_->index)
        touches_.push_back({&links, pair, false, {links.from, from}});
    }
  }
}

std::set<int> Highlight::sourceLines() const {
  std::set<int> lines;
  for (const std::string& entity : lit_)
    if (const std::optional<int> line = parseLineEntity(entity))
      lines.insert(*line);
  return lines;
}

std::optional<Mark> findMark(const Trace& trace, const std::string& entity) {
  const std::optional<MarkAddress> address = parseMarkEntity(entity);
  const auto set = address ? trace.marks.find(address->set) : trace.marks.end();
  if (set == trace.marks.end())
    return std::nullopt;
  const std::optional<int> index = set->second.find(address->place);
  return index ? std::optional(Mark{address->set, *index}) : std::nullopt;
}

std::string entityOf(const Trace& trace, const Mark& mark) {
  return markEntity(mark.set, trace.marks.at(mark.set).at(mark.index));
}

std::vector<Mark> sequenceOf(const Trace& trace, const Step& step) {
  std::vector<Mark> sequence;
  for (const std::string& id : step.sequence) {
    const std::vector<int>& ranks = trace.marks.at(id).ranks;
    for (int index = 0; index < ranks.size(); ++index) {
      sequence.resize(std::max<std::size_t>(sequence.size(), ranks[index] + 1));
      sequence[ranks[index]] = {id, index};
    }
  }
  std::erase(sequence, Mark{});
  return sequence;
}

} // namespace passwalk
