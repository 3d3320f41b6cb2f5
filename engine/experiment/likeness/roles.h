#pragma once

// What a function's integer inputs are for, and so which numbers make sense for each.

#include <cstdint>
#include <functional>
#include <vector>

namespace llvm {
class Argument;
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace passwalk::likeness {

/// A parameter, by its place, with a constant that the code tests it for.
using Setting = std::pair<unsigned, std::int64_t>;

struct Roles {
  explicit Roles(const llvm::Function& function);
  /// Those of the original, with the switches of the edit too.
  Roles(const llvm::Function& original, const llvm::Function& edited);

  /// As `c->cols` is, where `b->cols` bounds a loop. Such a stride has no padding.
  bool isLikeSize(const llvm::Value& stride) const;

  /// The loads of members, such as `image->width`, that a loop's end or a modulus is made from.
  std::vector<const llvm::Value*> loadedSizes;
  /// The parameters and loads that are no such sizes, but multiply a counter in a subscript.
  std::vector<const llvm::Value*> strides;
  /// The loads of other members that serve as subscripts, such as `ring->head`, and whatever a
  /// ring's subscript starts from.
  std::vector<const llvm::Value*> cursors;
  /// The parameters that no loop's end, address or call depends on.
  std::vector<const llvm::Argument*> data;
  /// Each value for which a parameter picks other code, as an enum does.
  std::vector<Setting> switches;
  /// The edit tests two inputs for equality, as for rows with no gap: `stride == width`.
  bool equatesInputs = false;
};

/// Calls `visit` for each instruction of the function and of the code that it calls.
void forEachReached(const llvm::Function& function,
                    const std::function<void(const llvm::Instruction&)>& visit);

/// `n` for `(long)n - 1`.
const llvm::Value* withoutOffsets(const llvm::Value* value);

} // namespace passwalk::likeness
