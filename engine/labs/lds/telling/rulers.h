#pragma once

#include "engine/labs/lds/telling/story.h"

#include <set>

namespace passwalk::lds {

/// The source line of the nearest instruction that cuts the access's block, looking back (-1) or
/// ahead (1). Zero if there is none, or it has no line.
int lineOfCut(const Kernel& kernel, int access, int direction);

/// The LDS accesses on offset rulers, one for each base. Steps share the scenes.
class Rulers {
public:
  /// `stepOf` gives, for each access, the step that a click on it leads to.
  Rulers(const Story& story, const std::map<int, std::string>& stepOf);

  const Ruler& whole() const { return whole_; }
  /// The id of a scene with just the tracks that hold these accesses.
  std::string sceneAround(int one, int other = -1);

private:
  void addTrack(const AccessList& list, bool continues, const std::map<int, std::string>& stepOf);

  const Story& story_;
  bool spansBlocks_;
  Ruler whole_;
  std::map<int, int> trackOf_;
  std::map<std::set<int>, std::string> scenes_;
};

} // namespace passwalk::lds
