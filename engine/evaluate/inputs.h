#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Value;
} // namespace llvm

namespace passwalk::evaluate {

/// Makes a pointer parameter point into another one's array.
struct Overlap {
  std::string array;
  /// In elements of that array.
  int offset = 0;
};

/// What sample data is like.
enum class Spread {
  /// Integers from 1 to 9, from -9 to 9, or from -999 to 999. Floats reach a step further, in
  /// tenths.
  Positive,
  Signed,
  Wide,
  /// Positive, and so large that a few hundred just fit in a sum of their own type.
  Large,
  /// The ends of each type's range, the ends of the narrower types, and any size in between.
  Extreme,
  /// Hundreds of equal numbers in a row.
  Runs,
  /// Every integer is 1, which suits strides and offsets.
  Ones,
  /// As `Positive`, but floats are below 0.01, so that a long chain of products stays finite.
  Tiny,
  /// Integers are 1 or 2, so that a short pattern occurs often.
  Binary,
  /// From -9 to -1, which a maximum that starts at 0 gets wrong.
  Negative
};

/// What an array holds whose numbers serve as subscripts.
enum class Subscripts {
  LikeOtherData,
  InBounds,
  /// In bounds, and no two alike as far as the bounds allow.
  Distinct
};

/// What a function is run on. Parameters and globals go by their names in the IR. Whatever is not
/// given here gets sample data, and a pointer gets an array of its own. A global keeps its initial
/// value, unless that is all zeros.
struct Inputs {
  /// Integer parameters and integer globals.
  std::map<std::string, std::int64_t> numbers;
  /// For the integer parameters that `numbers` leaves out, and the length of a `std::vector`.
  std::int64_t defaultNumber = 8;
  /// Integers that the original gets from a load of sample data, or from a call that is left out.
  std::map<const llvm::Value*, std::int64_t> fetched;
  /// For the calls of `malloc` that a transform has added.
  std::map<const llvm::Value*, std::string> blockNames;
  /// The first cells of an array, in memory order, or the value of a floating-point parameter.
  std::map<std::string, std::vector<double>> data;
  std::map<std::string, Overlap> overlaps;
  /// For a parameter such as `A[n][m]`, the sizes after the first. Without them, they are read
  /// off the code, and failing that, cells are named by one flat subscript.
  std::map<std::string, std::vector<std::int64_t>> rowLengths;
  /// Integers that some cells of each array hold, since drawn ones would hardly ever match.
  std::vector<std::int64_t> sought;
  /// All cells hold those, in turn.
  bool isAllSought = false;
  /// If set, all arrays hold one number throughout, but for this cell of the first that is read.
  /// So they are equal, sorted or symmetric except in one place.
  std::optional<std::int64_t> outlier;
  /// A list is exactly `defaultNumber` long, and a tree lacks some of its children.
  bool variesLinks = false;
  /// If set, each further vector or string is this much longer, and each ends at its size. Rows,
  /// and strings in a vector, vary by it too.
  std::optional<int> lengthStride;
  /// If set, each vector in a vector ends after this many elements, as in a sparse graph.
  std::optional<int> rowLength;
  unsigned seed = 1;
  Spread spread = Spread::Positive;
  Subscripts subscripts = Subscripts::InBounds;
  /// Otherwise every global starts as it does in a real program.
  bool samplesGlobals = true;
  /// `fmuladd` rounds once where the target has an instruction for it, and otherwise twice.
  bool fusesLikeTarget = false;
  /// How often a part that runs alone is entered, if the loops around it go on that long.
  int visits = 1;
  /// How many elements lie behind a pointer that comes from outside.
  std::int64_t arrayLength = 1 << 17;
  /// A scalable vector has this many times its least number of lanes, if the function allows.
  unsigned vscale = 2;
  /// Instructions, for each run. A part that runs alone may take `aloneSlack` times as many.
  std::int64_t mostSteps = 1'000'000;
};

inline constexpr int aloneSlack = 4;

} // namespace passwalk::evaluate
