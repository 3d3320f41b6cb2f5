#pragma once

// What the user wrote, as plain data. Lines are those of `userLine`.

#include <cstdint>
#include <string>
#include <vector>

namespace passwalk::source {

enum class Direction { Read, Write };

/// Whose memory it is.
enum class Owner {
  User,
  /// The bookkeeping inside a library object of the user's: `v.data()`, `v.size()`.
  Container,
  /// A temporary of the library's or the compiler's, which labs leave out.
  Temporary
};

struct Access {
  /// `aa[i][j]`, `A.at(i, k)`, `*p`, `count`. Inside `std::accumulate`, `prices[…]`.
  std::string text;
  /// What is subscripted, or else the variable: `aa`, `A.cells`, `p`. May be empty.
  std::string array;
  Owner owner = Owner::User;
  /// False if the text was rebuilt from the address.
  bool isQuoted = false;
  int line = 0;
  /// The size of what a machine instruction's quote names. Otherwise 0.
  std::int64_t bytes = 0;
};

/// The variable or array that a pointer points into.
struct Array {
  /// `aa`, `y` for the elements of a `std::vector`, `A.cells`, `rows[i]`.
  std::string name;
  /// Outermost first, with 0 for a length that the type does not give. Empty for no array.
  std::vector<std::int64_t> dimensions;
  /// 0 if unknown.
  std::int64_t elementBytes = 0;
  Owner owner = Owner::User;
};

struct Call {
  std::string text;
  int line = 0;
  int column = 0;
};

struct Loop {
  /// `Library` is a loop inside a call such as `std::accumulate`. `Unknown` is one of `goto`s or
  /// of recursion, or one of IR input.
  enum class Kind { For, RangeFor, While, Do, Library, Unknown };
  Kind kind = Kind::Unknown;
  /// `for (int i = 0; i < n; ++i)`, or the whole call with any lambda's body cut to `{…}`.
  std::string header;
  /// `i`, or the variable of a range-for. Empty if there is none.
  std::string counter;
  /// `i < v.size()`.
  std::string condition;
  /// What the counter is compared with: `v.size()`. For a range-for, the range.
  std::string bound;
  /// For a library loop: `std::accumulate`.
  std::string algorithm;
  /// For an OpenMP loop this is the line of its `for`, not of its pragma.
  int line = 0;
  int lastLine = 0;
  /// For a loop inlined from a helper or template, the line of the outermost call. Else `line`.
  int callLine = 0;
};

} // namespace passwalk::source
