#pragma once

// The function's reads and writes, with all that a provider could know about each.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace passwalk::alias {

using Bytes = std::int64_t;

enum class ObjectKind {
  Local,
  Global,
  Constant,
  Allocation,
  RestrictParameter,
  // From here on, the pointer could point into anything.
  Parameter,
  Loaded,
  Returned,
  /// A phi or a select.
  Merged,
  /// Null or undefined.
  Invalid,
  Other
};

/// What a pointer comes from, once its offsets are stripped: LLVM's "underlying object".
struct Object {
  ObjectKind kind = ObjectKind::Other;
  std::string name;
  std::optional<Bytes> size;
  /// The first line that lets a local object's address out.
  std::optional<int> escapeLine;
  /// A local pointer to it is declared `restrict`, which clang does not pass on to LLVM.
  std::string restrictLocal;
  /// So is the member that it was read from, with as little effect.
  bool isRestrictMember = false;
  bool isReference = false;
  /// The caller's room for the result, which clang marks as `restrict` would.
  bool isResult = false;
  /// `__shared__` or `__local`, which the IR declares as a global.
  bool isInLds = false;

  bool isGlobal() const { return kind == ObjectKind::Global || kind == ObjectKind::Constant; }
  bool isIdentified() const { return kind < ObjectKind::Parameter; }
};

/// One stop on the way from a type tag's outermost struct to the root of the type tree.
struct TypeStop {
  std::string type;
  /// Of the access, within this type.
  Bytes offset = 0;
  /// This is a struct, and the next stop is the type of one of its fields.
  bool isStruct = false;
};

struct Access {
  enum class Kind { Load, Store, Other };
  Kind kind = Kind::Other;
  /// "load", "store", "copy from", or "pointer" for one that is only asked about.
  std::string verb;
  /// What is accessed, as the source says it: `a[i]`.
  std::string name;
  int line = 0;
  bool writes = false;
  std::optional<Bytes> size;
  unsigned addressSpace = 0;

  Object object;
  /// Where a merged pointer can come from.
  std::vector<Object> candidates;
  /// From the start of the object: as a formula, and as a number if it is constant.
  std::string offsetText;
  std::optional<Bytes> offset;
  /// The innermost loop around the access, numbered from 1, and how far each iteration moves it.
  int loop = 0;
  std::optional<Bytes> stride;
  /// The most iterations that this loop makes, or 0 if that is not known.
  unsigned mostTrips = 0;
  bool isInChosenLoop = false;

  /// Empty without a type tag.
  std::vector<TypeStop> typePath;
  std::vector<std::string> scopes;
  std::vector<std::string> noaliasScopes;

  bool isOnlyAsked() const { return verb == "pointer"; }
  /// The type that is read or written, or nothing.
  std::string typeName() const {
    for (const TypeStop& stop : typePath)
      if (!stop.isStruct)
        return stop.type;
    return {};
  }
};

/// Two accesses by index, the earlier one first.
struct Pair {
  int first = 0;
  int second = 0;

  static Pair of(int one, int other) { return {std::min(one, other), std::max(one, other)}; }
  bool operator==(const Pair&) const = default;
};

/// What was done to C-family input before any question was asked.
struct Preparation {
  std::vector<std::string> promoted;
  std::vector<std::string> keptInMemory;
  /// One of those is a struct or an array, whose address the user need not have taken.
  bool keepsParts = false;
  /// It still calls a function whose body is at hand, since inlining was off.
  bool couldInline = false;
};

} // namespace passwalk::alias
