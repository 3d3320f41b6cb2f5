#pragma once

// The work-group's size gives lanes their ids, and so their addresses.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace passwalk {
struct Program;
} // namespace passwalk

namespace passwalk::lds {

inline constexpr int largestWorkGroup = 1024;

/// An array in LDS, as the source declares it.
struct SharedArray {
  /// As with `extern __shared__`, and OpenCL's `local` parameters.
  bool isSizedAtLaunch() const { return dimensions.front() == 0; }

  std::string name;
  int line = 0;
  /// Outermost first.
  std::vector<int> dimensions;
  int elementBytes = 0;
  /// The name of its file, if that is not the one in the editor.
  std::string header;
  bool isParameter = false;
  /// Of the global that is the whole array. Empty for a member or a parameter.
  std::string symbol;
};

/// An integer argument that the launch, or the user, makes a constant.
struct KnownArgument {
  std::string name;
  /// In bytes, within the block of memory from which the kernel loads its arguments.
  std::int64_t offset = 0;
  int bytes = 0;
  std::int64_t value = 0;
};

struct WorkGroup {
  enum class Origin { Set, Attribute, Launch, LaunchDefault, LaunchBound, ArrayShape, Habit };

  int threads() const { return size[0] * size[1] * size[2]; }
  bool isGuess() const { return origin > Origin::Launch; }
  /// Threads are numbered along x, then y, then z.
  std::array<int, 3> idOf(int thread) const {
    return {thread % size[0], thread / size[0] % size[1], thread / (size[0] * size[1])};
  }
  /// "32×8", without the ones at its end.
  std::string text(const std::string& times = "×") const;

  std::array<int, 3> size{64, 1, 1};
  Origin origin = Origin::Habit;
  /// Of the launch.
  int line = 0;
  /// A later launch has another size, or other constant arguments.
  bool hasOtherLaunches = false;
  /// The array whose shape it was guessed from.
  std::string array;
  std::vector<KnownArgument> arguments;
  /// Those that scale an LDS address, with a value or without.
  std::vector<std::string> scales;
  /// Some value is the user's, and not the launch's.
  bool isGivenArguments = false;
};

/// "256", "32x8", "8,8,4". Nothing if that is no work-group that a GPU can run.
std::optional<WorkGroup> parseWorkGroup(const std::string& text);

/// From the attribute, the launch or the arrays' shape, in that order.
WorkGroup likelyWorkGroup(const Program& program, const llvm::Function& kernel,
                          const std::vector<SharedArray>& arrays);

/// The arguments by which an LDS address is multiplied, divided or shifted, as `stride` is in
/// `s[t * stride]`. They have no values yet.
std::vector<KnownArgument> scalingArguments(const llvm::Function& kernel);

} // namespace passwalk::lds
