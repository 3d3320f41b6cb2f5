#pragma once

#include <string>
#include <vector>

namespace passwalk {

/// One row of two texts set side by side. -1 stands for a line that one side lacks.
struct AlignedLines {
  int before = -1;
  int after = -1;
};

/// Pairs up a longest common subsequence of the lines. Removals come before additions.
std::vector<AlignedLines> alignLines(const std::vector<std::string>& before,
                                     const std::vector<std::string>& after);

} // namespace passwalk
