#pragma once

#include "engine/evaluate/edit.h"
#include "engine/evaluate/sample_numbers.h"
#include "engine/evaluate/shape.h"
#include "engine/evaluate/value.h"

#include <deque>

namespace llvm {
class Module;
} // namespace llvm

namespace passwalk::evaluate {

struct Container;

/// A global, a local variable, a heap block, or the array behind a pointer from outside.
struct Object {
  enum class Origin { Outside, Global, Stack, Heap, Code };
  /// As `Inputs` knows it.
  std::string name;
  Origin origin = Origin::Outside;
  /// The object is a row of these. If nothing declares it, the first access settles it.
  ShapePointer shape;
  /// A single variable, whose name takes no subscript.
  bool isSingle = false;
  /// As the user knows it, if that is not `name`.
  std::string label;
  /// A global that other files can name.
  bool isShared = false;
  /// A local variable or a block that code which is not run may read.
  bool isExposed = false;
  /// A pointer to it has been stored, where an outside call may find it.
  bool isPointedTo = false;
  /// One record rather than the first of several, as far as we can tell: `p->x`, not `p[0].x`.
  bool isLone = false;
  /// How many links of its own type lead to it, as in a list or a tree.
  int depth = 0;
  /// For the elements of a vector or a string from outside, the object that holds it. Otherwise -1.
  int owner = -1;
  /// Unless it is as long as `Inputs::arrayLength`.
  std::optional<std::int64_t> bytes;
  /// Of a container's elements, as far as its `size()` says.
  std::optional<std::int64_t> sizedBytes;

  struct Use {
    /// Above 0 for subscripts.
    std::int64_t limit = 0;
    bool isDistinct = false;
    /// The numbers never fall, as where the rows of a sparse matrix start.
    bool startsRows = false;
  };
  /// By field, or null. Settled before the first such number is drawn, so that both runs agree.
  std::map<const Field*, Use> uses;
  /// The integers of `Inputs::fetched`, by offset.
  std::map<std::int64_t, std::int64_t> fetched;
};

/// What the runs of one comparison share: the same objects at the same addresses, with the same
/// data in them. Objects lie so far apart that an address out of bounds still names its object.
class Sample {
public:
  Sample(const Inputs& inputs, const llvm::Module& module, Conditions conditions = {});

  const Inputs& inputs() const { return inputs_; }
  const Conditions& conditions() const { return conditions_; }
  /// And not a transform, which leaves even padding and a container's room as they were.
  bool comparesEdit() const { return conditions_.heapIsResult.has_value(); }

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
  std::optional<double> givenNumber(const std::string& name, std::int64_t index) const;
  SampleNumbers numbersFor(const std::string& name) const;
  /// From here on, cells that are drawn get other numbers.
  void startRound() { ++round_; }

  const llvm::fltSemantics& formatOf(const Shape& real) const;
  /// The bits of a leaf that hold its value.
  unsigned widthOf(const Shape& leaf) const;

  /// What the original was given for the calls that it left out, for the other run to take too.
  std::map<std::string, std::int64_t> madeUpNumbers;
  /// A map, a set or a list has grown that outlives the run.
  bool hasLastingNodes = false;
  /// The vectors and strings from outside that were looked at. Of rows, at most two.
  const std::vector<ContainerSize>& containers() const { return containers_; }

private:
  std::int64_t initialInteger(int id, const Leaf& leaf);
  std::uint64_t initialPointer(int id, const Leaf& leaf);
  /// `id` is the object that holds it.
  std::int64_t lengthOf(const Container& container, int id);
  std::uint64_t bitsPointer(const Container& bits, int id, std::int64_t offset);
  /// What `Inputs::sought` or `Inputs::outlier` make of an array's cell, if anything.
  std::optional<std::int64_t> plantedNumber(const Object& object, std::int64_t index);

  const Inputs& inputs_;
  Conditions conditions_;
  const llvm::fltSemantics& longDouble_;
  bool hasSource_;
  unsigned round_ = 0;
  unsigned addressBits_;
  unsigned spacing_;
  std::deque<Object> objects_;
  std::map<std::string, int> ids_;
  std::vector<ContainerSize> containers_;
  const Object* firstArray_ = nullptr;
};

} // namespace passwalk::evaluate
