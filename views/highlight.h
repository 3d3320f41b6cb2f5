#pragma once

#include "engine/trace/trace.h"

#include <set>

namespace passwalk {

struct Mark {
  std::string set;
  int index = 0;

  bool operator==(const Mark&) const = default;
};

/// One link that has the selected mark at one of its ends.
struct Touch {
  const MarkLinks* links = nullptr;
  int pair = 0;
  bool outgoing = false;
  Mark other;

  const LinkEnd& ownEnd() const { return outgoing ? links->fromEnd : links->toEnd; }
};

/// What lights up on a step, in every pane: the user's selection and whatever belongs with it, or
/// with no selection, what the step is about.
class Highlight {
public:
  Highlight() = default;
  Highlight(const Trace& trace, const Step& step, const std::string& selection);

  bool lights(const std::string& entity) const { return lit_.contains(entity); }
  /// The user picked something other than a single mark.
  bool isBroadSelection() const { return broad_; }
  const std::optional<Mark>& mark() const { return mark_; }
  const std::vector<Touch>& touches() const { return touches_; }
  std::set<int> sourceLines() const;

private:
  void light(const Trace& trace, const std::string& entity);
  void followLinks(const Trace& trace, const Step& step);

  std::set<std::string> lit_;
  bool broad_ = false;
  std::optional<Mark> mark_;
  std::vector<Touch> touches_;
};

std::optional<Mark> findMark(const Trace& trace, const std::string& entity);
std::string entityOf(const Trace& trace, const Mark& mark);
/// The marks of the step's sequence, in the order in which they happen.
std::vector<Mark> sequenceOf(const Trace& trace, const Step& step);

} // namespace passwalk
