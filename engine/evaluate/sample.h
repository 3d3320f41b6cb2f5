#pragma once

#include "engine/evaluate/edit.h"
#include "engine/evaluate/shape.h"
#include "engine/evaluate/value.h"

#include <deque>

namespace passwalk::evaluate {

/// A global, a local variable, a heap block, or the array behind a pointer from outside.
struct Object {
  enum class Origin { Outside, Global, Stack, Heap, Code };
  std::string name;
  Origin origin = Origin::Outside;
  /// The object is a row of these. If nothing declares it, the first access settles it.
  ShapePointer shape;
  /// A single variable, whose name takes no subscript.
  bool isSingle = false;
};

/// What the runs of one comparison share: the same objects at the same addresses, with the same
/// data in them. Objects lie so far apart that an address out of bounds still names its object.
class Sample {
public:
  Sample(const Inputs& inputs, const llvm::DataLayout& layout, Conditions conditions = {});

  const Inputs& inputs() const { return inputs_; }
  const Conditions& conditions() const { return conditions_; }

  /// The number of the object that has this key, which is added if it is new.
  int add(const std::string& key, Object object);
  Object& object(int id) { return objects_[id]; }
  int objectCount() const { return static_cast<int>(objects_.size()); }

  struct Place {
    /// -1 where there is no object.
    int object = -1;
    std::int64_t offset = 0;
  };
  Place placeOf(std::uint64_t address) const;
  std::uint64_t addressOf(int id) const { return static_cast<std::uint64_t>(id + 1) << spacing_; }
  std::int64_t largestObject() const { return std::int64_t{1} << (spacing_ - 1); }

  /// "A[2][3]"
  std::string cellName(Place place) const;
  /// What a cell holds before the function runs.
  llvm::APInt initial(int id, const Leaf& leaf);
  /// Whether `Inputs` gives the cell's value.
  bool isGiven(int id, const Leaf& leaf) const;
  /// For a cell, or for a floating-point parameter.
  double number(const std::string& name, std::int64_t index, const Shape& shape) const;

private:
  std::uint64_t initialPointer(int id, const Leaf& leaf);

  const Inputs& inputs_;
  Conditions conditions_;
  unsigned addressBits_;
  unsigned spacing_;
  std::deque<Object> objects_;
  std::map<std::string, int> ids_;
};

/// Null for a size that has no format common to all targets.
const llvm::fltSemantics* realFormat(std::int64_t bytes);

} // namespace passwalk::evaluate
