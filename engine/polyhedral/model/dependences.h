#pragma once

#include "engine/polyhedral/model/scop_view.h"

#include <polly/DependenceInfo.h>

namespace passwalk::polyhedral {

/// Polly's dependences as isl text, and its verdict on each loop. `all` stays empty.
Dependences summariseDependences(const ScopView& view, polly::DependenceAnalysis::Result& analysis);

/// Dependences between two statements, on one of Polly's arrays.
struct OnArray {
  /// Among the region's arrays.
  int index(ScopView& view) const;

  const polly::ScopArrayInfo* array = nullptr;
  /// An access to the one member that they are on. May be null.
  const polly::MemoryAccess* member = nullptr;
  isl::map pairs;
};

/// Asks Polly just once. Each answer coalesces Polly's own maps again, on which isl may abort.
class TaggedDependences {
public:
  TaggedDependences(ScopView& view, polly::DependenceAnalysis::Result& analysis)
      : view(view), analysis(analysis) {}

  /// Empty if Polly gives up.
  const std::map<DependenceKind, std::vector<OnArray>>& byKind();

  ScopView& view;
  polly::DependenceAnalysis::Result& analysis;

private:
  std::map<DependenceKind, std::vector<OnArray>> known_;
};

/// As `summariseDependences`, with `all` filled in. Needs `showAt` and `listAccesses` first.
Dependences listDependences(TaggedDependences& all, bool withAllPairs = true);

/// An array on which a loop carries dependences.
struct Carried {
  const polly::ScopArrayInfo* array = nullptr;
  /// Among the region's arrays: the same, or the member of it that the strongest is on.
  int index = 0;
  /// The first of RAW, WAR and WAW.
  DependenceKind strongest = DependenceKind::Raw;
};
std::vector<Carried> carriedBy(TaggedDependences& all, int loop);

} // namespace passwalk::polyhedral
