#pragma once

// The integers and addresses of one wave, as far as they can be known before the kernel runs.

#include "engine/labs/lds/facts/work_group.h"

#include <cstdint>
#include <map>
#include <unordered_map>

namespace llvm {
class DataLayout;
class GEPOperator;
class Instruction;
class IntrinsicInst;
class Value;
} // namespace llvm

namespace passwalk::lds {

/// A bit for each lane.
using LaneMask = std::uint64_t;

inline constexpr int mostLanes = 64;
inline constexpr LaneMask allLanes = ~LaneMask{0};

/// One value in each lane.
struct Lanes {
  bool isKnown(int lane) const { return (known >> lane & 1) != 0; }
  void set(int lane, std::int64_t number) {
    numbers.at(lane) = number;
    known |= LaneMask{1} << lane;
  }
  /// The lanes in which it is sure to be, or not to be, zero.
  LaneMask where(bool isZero) const;

  /// Sign-extended.
  std::array<std::int64_t, mostLanes> numbers{};
  LaneMask known = 0;
  /// Not 0 if each lane adds the same unknown amount, such as an argument. Tells amounts apart.
  int shift = 0;
  /// Counts from an array that is placed only at launch.
  bool isRelative = false;
};

class WaveValues {
public:
  /// Lane 0 is thread `firstThread` of the first work-group.
  /// With a `guess`, each `select` on an unknown condition that all lanes share goes that way.
  WaveValues(const llvm::DataLayout& layout, const WorkGroup& group, int firstThread,
             std::optional<bool> guess)
      : layout_(layout), group_(group), firstThread_(firstThread), guess_(guess) {}

  const Lanes& of(const llvm::Value& value);
  void set(const llvm::Value& value, const Lanes& lanes) { values_[&value] = lanes; }
  /// Anything but a phi.
  void run(const llvm::Instruction& instruction, LaneMask active);

private:
  Lanes unknownAmount();
  Lanes evaluate(const llvm::Instruction& instruction);
  Lanes elementOf(const llvm::Value& vector, int index);
  Lanes given(const llvm::Value& value);
  Lanes compute(const llvm::Instruction& instruction);
  Lanes address(const llvm::GEPOperator& step);
  std::optional<Lanes> linear(const llvm::Instruction& instruction);
  std::optional<Lanes> fromHardware(const llvm::IntrinsicInst& call);
  std::optional<Lanes> fromLaunch(const llvm::Instruction& instruction) const;
  Lanes select(const Lanes& condition, const Lanes& yes, const Lanes& no) const;
  Lanes fold(const llvm::Instruction& instruction);
  Lanes sum(const Lanes& left, const Lanes& right, std::int64_t scale);
  bool isAlike(const Lanes& lanes) const;

  const llvm::DataLayout& layout_;
  const WorkGroup& group_;
  int firstThread_;
  std::optional<bool> guess_;
  LaneMask active_ = allLanes;
  int shifts_ = 0;
  std::unordered_map<const llvm::Value*, Lanes> values_;
  /// Vectors are not run. An element is worked out when it is taken out, and while that lasts,
  /// each vector stands for its element of this index.
  int element_ = -1;
  std::map<std::pair<const llvm::Value*, int>, Lanes> elements_;
};

} // namespace passwalk::lds
