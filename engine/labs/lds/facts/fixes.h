#pragma once

// Changes to the user's program that are compiled, and looked at again, before they are offered.

#include "engine/labs/lds/facts/kernel.h"
#include "engine/labs/lds/facts/surroundings.h"
#include "engine/labs/lds/facts/work_group.h"
#include "engine/trace/lab.h"

namespace passwalk::lds {

/// What came of making the rows of one array longer.
struct Padding {
  std::string array;
  /// The numbers of elements that were tried.
  std::vector<int> tried;
  /// The best of them, or 0 if none helped.
  int elements = 0;
  /// The array's worst conflict.
  int waysBefore = 0;
  int waysAfter = 0;
  /// False if each one that was tried takes more LDS than the GPU has.
  bool fits = true;
  bool compiles = true;
  /// With one of them, some addresses could no longer be worked out.
  bool losesAddresses = false;
  /// Why a padding that helps is not offered, as a clause in caption markup.
  std::string objection;
  std::optional<Offer> offer;
  /// In place of an offer: edits that work only if the launch gives the array more room.
  std::vector<Edit> withheld;
  /// The file that declares the array, if that is not the user's. Nothing is then tried.
  std::string header;
};

/// For those arrays with the worst conflicts that have rows, or that only the launch or a header
/// could pad.
std::vector<Padding> tryPaddings(const Job& job, const Kernel& kernel, const WorkGroup& group,
                                 const std::vector<SharedArray>& arrays);

/// Takes `noinline` off `callee`, if `kernel` then has the LDS accesses itself.
std::optional<Offer> tryInlining(const Job& job, const NamedFunction& callee,
                                 const NamedFunction& kernel);

/// Gives `__CUDA_ARCH__` a value with which the function uses LDS.
std::optional<Offer> tryOtherArch(const Job& job, const std::vector<int>& values);

} // namespace passwalk::lds
