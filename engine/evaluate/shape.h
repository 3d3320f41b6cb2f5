#pragma once

// What the bytes of an object mean. That decides its sample data, and the names of its cells.

#include "engine/evaluate/inputs.h"

#include <llvm/ADT/StringRef.h>

#include <memory>

namespace llvm {
struct fltSemantics;
class DataLayout;
class DIType;
class GlobalVariable;
class Type;
} // namespace llvm

namespace passwalk::evaluate {

struct Shape;
using ShapePointer = std::shared_ptr<const Shape>;

struct Field {
  /// Empty for a base class.
  std::string name;
  std::int64_t offset = 0;
  ShapePointer shape;
};

struct Shape {
  enum class Kind { Signed, Unsigned, Boolean, Real, Pointer, Array, Record };
  Kind kind = Kind::Signed;
  std::int64_t bytes = 4;
  /// Of an array.
  ShapePointer element;
  std::vector<Field> fields;
  /// Of a pointer, if known. It is expanded on demand, since a record may point to its own kind.
  const llvm::DIType* pointee = nullptr;
  bool isReference = false;
  /// Of a real. Null for `long double`, which depends on the target.
  const llvm::fltSemantics* format = nullptr;
  /// An array of a real and an imaginary part.
  bool isComplex = false;
  /// An array of no length, or a record that ends in one and so is no element of a row.
  bool isOpenEnded = false;
  /// Of a record that the source declares.
  const llvm::DIType* type = nullptr;
  bool hasBitFields = false;
};

/// The number or pointer that holds some byte of an object.
struct Leaf {
  const Shape* shape = nullptr;
  std::int64_t offset = 0;
  /// Null outside a record.
  const Field* field = nullptr;
  /// For a byte of bit-fields or of padding, its place in its record. Otherwise -1.
  std::int64_t looseByte = -1;
  bool isPadding = false;
};

/// The object is a row of `shape`s, and `offset` is not negative. `path` names one of them, and
/// is extended to name the leaf, as by "[2].x", without the library's own members.
Leaf leafAt(const Shape& shape, std::int64_t offset, std::string* path = nullptr);

/// A record with a pointer to its own kind, as in a list or a tree.
bool isNode(const Shape& shape);
/// That of a `string_view`, a span or a `valarray`.
bool isLength(const Field& field);
/// Null for padding, and outside a record.
const Field* fieldHolding(const Shape& record, std::int64_t offset);

/// "&a[3]" for "a[3]".
std::string addressOfCell(const std::string& cell);

ShapePointer shapeOf(llvm::Type& type, const llvm::DataLayout& layout);
/// Null for `void`, and for a record that is only declared.
ShapePointer shapeOf(const llvm::DIType* type);
ShapePointer shapeOf(const llvm::GlobalVariable& global);
/// 2 for a parameter `A[l][m][n]`. Its shape leaves these dimensions out.
std::size_t variableLengthsBehind(const llvm::DIType* pointer);
ShapePointer arrayOf(const ShapePointer& element, std::int64_t count);

/// Such as `_M_start` and `__first`, which the user has not written.
inline bool isLibraryName(llvm::StringRef name) {
  return name.starts_with("_M_") || name.starts_with("__");
}

} // namespace passwalk::evaluate
