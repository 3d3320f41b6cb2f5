#pragma once

// From a named object and a number of bytes to the element or member that lies there.

#include "engine/source/ast/type.h"
#include "engine/source/layouts.h"
#include "engine/source/linear.h"
#include "engine/source/written.h"

namespace passwalk::source {

/// Where a pointer leads: so many bytes from something that has a name.
struct Target {
  enum class Form {
    /// The name is that of an object: `x`, `A.cells`.
    Object,
    /// The name is that of a pointer to the first element.
    Pointer,
    /// The name is that of a container, and its elements are meant.
    Elements,
    /// Somewhere in memory that the named thing manages, such as a node of a `std::map`.
    Inside
  };
  std::string name;
  Form form = Form::Pointer;
  /// Of the object, or of an element.
  Type type;
  Owner owner = Owner::User;
  Linear offset;
};

struct Cell {
  /// What a cell of a library class is to the user.
  /// `Bits` leads to the words into which a `std::vector<bool>` packs its elements.
  enum class Role { Plain, Data, End, Size, Pointer, Bits, VirtualTable, Hidden };
  std::string text;
  Type type;
  Owner owner = Owner::User;
  Role role = Role::Plain;
  /// For a role other than `Plain`, the library object.
  std::string container;
  Array array;
  /// The way to it leads through a struct or class, other than a wrapper of one array.
  bool isInRecord = false;
  bool isRestrictMember = false;
};

/// With no `bytes`, the largest thing that starts there.
Cell cellOf(const Target& target, std::int64_t bytes);
/// The same cell in all elements. Nothing unless it is one thing of that size, which has a name.
/// Bit-fields get the name of their record.
std::optional<Member> memberOf(const Target& target, std::int64_t bytes);
/// `flags[].low`, or `‹low and high of flags[]›`. An empty name stands for one that cannot be told.
std::string bitFieldsOf(const std::string& record, const std::vector<std::string>& names);
/// Where the pointer in a cell leads.
Target targetIn(const Cell& cell);
/// `d`, for a text with `‹a part of d›` in it. Otherwise empty.
std::string wholeIn(const std::string& text);
/// `&x`, `p`, `v.data()`.
std::string addressText(const Target& target);
/// Of a `std::complex`.
bool isHalf(const Cell& cell);

} // namespace passwalk::source
