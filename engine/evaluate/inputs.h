#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace passwalk::evaluate {

/// Makes a pointer parameter point into another one's array.
struct Overlap {
  std::string array;
  /// In elements of that array.
  int offset = 0;
};

/// What a function is run on. Parameters and globals go by their names in the IR. Whatever is not
/// given here gets sample data: digits for integers, tenths for floats, and for a pointer an array
/// of its own. A global keeps its initial value, unless that is all zeros.
struct Inputs {
  /// Integer parameters and integer globals.
  std::map<std::string, std::int64_t> numbers;
  /// For the integer parameters that `numbers` leaves out, and the length of a `std::vector`.
  std::int64_t defaultNumber = 8;
  /// The first cells of an array, in memory order, or the value of a floating-point parameter.
  std::map<std::string, std::vector<double>> data;
  std::map<std::string, Overlap> overlaps;
  /// For a parameter such as `A[n][m]`, the sizes after the first. IR does not record them, and
  /// without them cells are named by one flat subscript.
  std::map<std::string, std::vector<std::int64_t>> rowLengths;
  unsigned seed = 1;
  /// How many elements lie behind a pointer that comes from outside.
  std::int64_t arrayLength = 8192;
  /// A scalable vector has this many times its least number of lanes, if the function allows.
  unsigned vscale = 2;
  /// Instructions, for each run.
  std::int64_t mostSteps = 1'000'000;
};

} // namespace passwalk::evaluate
