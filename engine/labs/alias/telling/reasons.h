#pragma once

// The reason for one answer, in words and as a picture.

#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

/// A query with its two accesses at hand.
struct QueryView {
  QueryView(const Story& story, const Query& query)
      : story(story), query(query), reason(query.reason), first(story.accesses[query.pair.first]),
        second(story.accesses[query.pair.second]), own(reason.aboutSecond ? second : first),
        other(reason.aboutSecond ? first : second) {}

  Tone toneOf(const Access& access) const { return &access == &first ? firstTone : secondTone; }
  std::string mention(const Access& access) const {
    return &access == &first ? story.mention(query.pair.first, query.pair.second)
                             : story.mention(query.pair.second, query.pair.first);
  }

  const Story& story;
  const Query& query;
  const Reason& reason;
  const Access& first;
  const Access& second;
  /// The access that the rule is about, and the one that it is not.
  const Access& own;
  const Access& other;
};

struct Explanation {
  /// A few words, which serve as a title.
  std::string gist;
  std::string text;
};

Explanation wordReason(const QueryView& view);
/// A pointer that moves has one start, of which LLVM knows nothing, and the other has another.
bool walksFromUnknownPlace(const QueryView& view);
Scene drawReason(const QueryView& view);

/// Pictures of bytes, for the rules about objects and offsets.
Scene drawBytes(const QueryView& view);
/// The same two accesses in consecutive iterations. Both must have a stride and a fixed distance.
Scene drawIterations(const QueryView& view, int iterations);

} // namespace passwalk::alias
