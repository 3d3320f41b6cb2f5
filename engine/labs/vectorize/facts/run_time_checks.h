#pragma once

// What the blocks before a vector loop test, in the user's terms.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Loop;
} // namespace llvm

namespace passwalk {
class Pipeline;
namespace source {
class Names;
} // namespace source
} // namespace passwalk

namespace passwalk::vectorize {

/// Something that LLVM took for granted in order to understand the loop.
struct Assumption {
  enum class Kind { Equality, SubscriptStaysInRange, ValueStaysInRange };
  bool operator==(const Assumption&) const = default;

  Kind kind = Kind::Equality;
  /// A value, or the access whose subscript is meant. Empty if the source has no name for it.
  std::string subject;
  /// For an equality, what the subject must be.
  std::string value;
  /// Otherwise, the size of the number that must not wrap round, and the trip count up to which it
  /// does not, where that is a constant.
  unsigned bits = 0;
  std::optional<std::uint64_t> mostTrips;
};

struct CheckedAccess {
  bool operator==(const CheckedAccess&) const = default;

  std::string text;
  std::string array;
  int line = 0;
  /// The array is a member, a local or a global that is declared `restrict`.
  bool hasIdleRestrict = false;
  /// The outer loop moves it towards the start of its array.
  bool stepsBack = false;
};

/// Two accesses that must not come too close.
struct AddressCheck {
  bool operator==(const AddressCheck&) const = default;

  CheckedAccess first;
  CheckedAccess second;
  bool isOneArray = false;
  /// Only the gap matters: `second` must not start less than one vector iteration past `first`.
  /// Otherwise, all that the two reach must lie apart.
  bool comparesStarts = false;
  /// That gap in elements, within one array. May be empty.
  std::string distance;
  /// So that one check serves all iterations of the loop around this one.
  bool coversOuterLoop = false;
};

struct RunTimeChecks {
  std::vector<Assumption> assumptions;
  std::vector<AddressCheck> addresses;

  /// An assumption that fails for every trip count of at least `trips`. May be null.
  const Assumption* shutsOut(std::uint64_t trips) const {
    for (const Assumption& each : assumptions)
      if (each.mostTrips && *each.mostTrips < trips)
        return &each;
    return nullptr;
  }
};

/// What the pass would test. Whether it does is for the skeleton to say.
RunTimeChecks findRunTimeChecks(llvm::Loop& loop, Pipeline& pipeline, const source::Names& names);

} // namespace passwalk::vectorize
