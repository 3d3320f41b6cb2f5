#include "engine/labs/alias/facts/tags.h"

#include "engine/trace/say.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Metadata.h>

namespace passwalk::alias {
namespace {

constexpr std::size_t longestTypePath = 32;

Bytes numberAt(const llvm::MDNode& node, unsigned index) {
  const auto* number =
      index < node.getNumOperands()
          ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node.getOperand(index))
          : nullptr;
  return number ? number->getSExtValue() : 0;
}

const llvm::MDNode* nodeAt(const llvm::MDNode& node, unsigned index) {
  return index < node.getNumOperands()
             ? llvm::dyn_cast_or_null<llvm::MDNode>(node.getOperand(index))
             : nullptr;
}

/// An old type node is {name, (type, offset)…}; a new one {parent, size, name, (type, offset,
/// size)…}.
bool isNewFormat(const llvm::MDNode& type) {
  return type.getNumOperands() >= 3 && nodeAt(type, 0);
}

/// Clang's `p2 int` is `int **`, and C++ types go by their mangled names.
std::string readable(llvm::StringRef name) {
  auto [prefix, pointee] = name.split(' ');
  unsigned stars = 0;
  if (prefix.consume_front("p") && !prefix.getAsInteger(10, stars) && stars < 10)
    return readable(pointee) + " " + std::string(stars, '*');
  if (name == "omnipotent char")
    return "char";
  const std::string demangled = llvm::demangle(name);
  llvm::StringRef shown = demangled;
  shown.consume_front("typeinfo name for ");
  return shown.str();
}

/// Through typedefs and qualifiers.
bool isPointerType(const llvm::DIType* type) {
  const auto* layer = llvm::dyn_cast_if_present<llvm::DIDerivedType>(type);
  return layer && (layer->getTag() == llvm::dwarf::DW_TAG_pointer_type ||
                   isPointerType(layer->getBaseType()));
}

/// In C, the tag of a `typedef struct {…} Grid` has no name. Its members' offsets may tell.
std::string typedefFor(const llvm::MDNode& type, const llvm::Module& module) {
  // Each member's offset, and whether it is a pointer.
  std::vector<std::pair<Bytes, bool>> offsets;
  for (unsigned index = 2; index < type.getNumOperands(); index += 2) {
    const auto* member = llvm::dyn_cast<llvm::MDNode>(type.getOperand(index - 1));
    const auto* name = member ? llvm::dyn_cast<llvm::MDString>(member->getOperand(0)) : nullptr;
    offsets.emplace_back(numberAt(type, index),
                         name && (name->getString().contains("pointer") ||
                                  readable(name->getString()).ends_with('*')));
  }
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  std::vector<std::string> names;
  for (const llvm::DIType* candidate : finder.types()) {
    const auto* record = candidate->getTag() == llvm::dwarf::DW_TAG_typedef
                             ? llvm::dyn_cast_if_present<llvm::DICompositeType>(
                                   llvm::cast<llvm::DIDerivedType>(candidate)->getBaseType())
                             : nullptr;
    if (!record || !record->getName().empty())
      continue;
    std::vector<std::pair<Bytes, bool>> own;
    for (const llvm::DINode* element : record->getElements())
      if (const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element))
        own.emplace_back(member->getOffsetInBits() / 8, isPointerType(member->getBaseType()));
    if (own == offsets)
      names.push_back(candidate->getName().str());
  }
  return names.size() == 1 ? names.front() : "(unnamed)";
}

std::string nameOfType(const llvm::MDNode& type, const llvm::Module& module) {
  const unsigned index = isNewFormat(type) ? 2 : 0;
  const auto* name = index < type.getNumOperands()
                         ? llvm::dyn_cast_or_null<llvm::MDString>(type.getOperand(index))
                         : nullptr;
  return name && name->getLength() > 0 ? readable(name->getString()) : typedefFor(type, module);
}

/// The type of the field at `offset`, which becomes relative to that field.
const llvm::MDNode* enterField(const llvm::MDNode& type, Bytes& offset) {
  const unsigned first = isNewFormat(type) ? 3 : 1;
  const unsigned step = isNewFormat(type) ? 3 : 2;
  unsigned field = first;
  while (field + step < type.getNumOperands() && numberAt(type, field + step + 1) <= offset)
    field += step;
  offset -= numberAt(type, field + 1);
  return nodeAt(type, field);
}

} // namespace

std::vector<TypeStop> typePathOf(const llvm::MDNode* tag, const llvm::Module& module) {
  std::vector<TypeStop> path;
  if (!tag)
    return path;
  const llvm::MDNode* accessed = nodeAt(*tag, 1);
  Bytes offset = numberAt(*tag, 2);
  bool isStruct = true;
  for (const llvm::MDNode* type = nodeAt(*tag, 0); type && path.size() < longestTypePath;) {
    isStruct &= type != accessed;
    path.push_back({nameOfType(*type, module), offset, isStruct});
    type = isStruct ? enterField(*type, offset) : nodeAt(*type, isNewFormat(*type) ? 0 : 1);
  }
  return path;
}

std::vector<std::string> ScopeNames::of(const llvm::MDNode* list) {
  std::vector<std::string> names;
  for (unsigned index = 0; list && index < list->getNumOperands(); ++index) {
    const llvm::MDNode* scope = nodeAt(*list, index);
    if (!scope)
      continue;
    auto known = std::ranges::find(known_, scope, &decltype(known_)::value_type::first);
    if (known == known_.end()) {
      std::string name = llvm::AliasScopeNode(scope).getName().str();
      std::erase(name, '%');
      if (const std::size_t colon = name.find(':'); name.starts_with("_Z"))
        name = split(llvm::demangle(name.substr(0, colon)), '(').front() +
               name.substr(std::min(colon, name.size()));
      if (name.empty() || llvm::is_contained(llvm::make_second_range(known_), name))
        name = say("{} {}", name.empty() ? "scope" : name, known_.size() + 1);
      known = known_.emplace(known, scope, name);
    }
    names.push_back(known->second);
  }
  return names;
}

} // namespace passwalk::alias
