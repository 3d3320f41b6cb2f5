#include "engine/polyhedral/model/array_names.h"

#include "engine/polyhedral/model/source_names.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::polyhedral {
namespace {

/// Polly sees a variable in memory as an array of one cell.
bool isScalar(const polly::ScopArrayInfo& array) {
  const llvm::Value* base = array.getBasePtr();
  if (const auto* local = llvm::dyn_cast_or_null<llvm::AllocaInst>(base))
    return !local->isArrayAllocation() && local->getAllocatedType() == array.getElementType();
  const auto* global = llvm::dyn_cast_or_null<llvm::GlobalVariable>(base);
  return global && global->getValueType() == array.getElementType();
}

void visitAccesses(polly::Scop& scop,
                   llvm::function_ref<void(const polly::MemoryAccess*, bool isHoisted)> visit) {
  for (const polly::ScopStmt& statement : scop)
    for (const polly::MemoryAccess* access : statement)
      visit(access, false);
  for (const polly::InvariantEquivClassTy& hoisted : scop.getInvariantAccesses())
    for (const polly::MemoryAccess* load : hoisted.InvariantAccesses)
      visit(load, true);
}

struct Uses {
  /// The texts of the accesses that name a member, by their offset.
  std::map<std::int64_t, std::string> members;
  bool hasSubscript = false;
  bool isInStatement = false;
};

Uses usesOf(const source::Names& names, polly::Scop& scop, const polly::ScopArrayInfo& array) {
  Uses uses;
  const auto note = [&](const polly::MemoryAccess* access, bool isHoisted) {
    if (access->getOriginalScopArrayInfo() != &array)
      return;
    uses.isInStatement |= !isHoisted;
    const llvm::Instruction& instruction = *access->getAccessInstruction();
    const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
    std::int64_t offset = 0;
    const bool isFixed =
        pointer && llvm::GetPointerBaseWithConstantOffset(
                       pointer, offset, instruction.getDataLayout()) == array.getBasePtr();
    const std::string text = isFixed ? names.access(instruction).text : "";
    if (text.empty() || text.starts_with('*') || text.ends_with(']'))
      uses.hasSubscript = true;
    else
      uses.members.emplace(offset, text);
  };
  visitAccesses(scop, note);
  return uses;
}

/// Of no bytes, if that is no constant.
source::Span spanOf(const source::Names& names, const polly::MemoryAccess& access) {
  const llvm::Instruction* instruction = access.getAccessInstruction();
  const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(instruction);
  const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(instruction);
  const std::optional<llvm::MemoryLocation> location =
      copy && access.isRead() ? llvm::MemoryLocation::getForSource(copy)
      : block                 ? llvm::MemoryLocation::getForDest(block)
                              : llvm::MemoryLocation::getOrNone(instruction);
  if (!location || !location->Size.isPrecise())
    return {};
  source::Access written = block ? source::Access() : names.access(*instruction);
  // A store to a bit-field first loads its neighbours, at the same place in the source.
  if (!block && !written.isQuoted)
    written =
        names.accessAt(instruction->getDebugLoc().get(), source::Direction::Write, location->Ptr)
            .value_or(written);
  return {location->Ptr, static_cast<std::int64_t>(location->Size.getValue().getKnownMinValue()),
          written.isQuoted ? written.text : ""};
}

/// Where the cell `[c0, c1, …]` lies in one long row. Empty if a row's length is no constant.
std::string flatIndex(const polly::ScopArrayInfo& array) {
  std::string index = array.getNumberOfDimensions() > 0 ? "c0" : "";
  for (unsigned axis = 1; axis < array.getNumberOfDimensions(); ++axis) {
    const auto* length =
        llvm::dyn_cast_if_present<llvm::SCEVConstant>(array.getDimensionSize(axis));
    if (!length)
      return {};
    index = say("({} * {} + c{})", length->getAPInt().getSExtValue(), index, axis);
  }
  return index;
}

/// Where Polly's rows are `k * m` cells long, how many rows of `m` elements of the member each is.
/// 0 if that is no whole number.
std::int64_t rowsInRow(const source::Member& member, const polly::ScopArrayInfo& array) {
  if (array.getNumberOfDimensions() != 2 || member.strides.empty())
    return 0;
  std::int64_t bytes = array.getElemSizeInBytes();
  if (const auto* product = llvm::dyn_cast_if_present<llvm::SCEVMulExpr>(array.getDimensionSize(1)))
    if (const auto* factor = llvm::dyn_cast<llvm::SCEVConstant>(product->getOperand(0)))
      bytes *= factor->getAPInt().getSExtValue();
  return bytes > 0 && bytes % member.strides.front() == 0 ? bytes / member.strides.front() : 0;
}

/// Gives each member a subscript for the row. False if one has none.
bool addRows(std::vector<source::Member>& members, const polly::ScopArrayInfo& array) {
  for (source::Member& member : members) {
    if (rowsInRow(member, array) == 0)
      return false;
    if (const std::size_t place = member.name.find("[]"); place != std::string::npos)
      member.name.insert(place, "[]");
  }
  return true;
}

void addCells(Members& members, polly::Scop& scop, const polly::ScopArrayInfo& array) {
  members.cells.assign(members.all.size(), isl::set::empty(array.getSpace()));
  for (const polly::ScopStmt& statement : scop)
    for (const polly::MemoryAccess* access : statement)
      if (const auto member = members.touchedBy.find(access); member != members.touchedBy.end())
        members.cells[member->second] = members.cells[member->second].unite(
            access->getLatestAccessRelation().intersect_domain(statement.getDomain()).range());
}

} // namespace

Array pollysArray(const polly::ScopArrayInfo& array) {
  const std::string name = array.getName();
  return {name.starts_with("MemRef_") ? name.substr(name.find('_') + 1) : name,
          isScalar(array) ? 0 : static_cast<int>(array.getNumberOfDimensions())};
}

Array nameArray(const source::Names& names, polly::Scop& scop, const polly::ScopArrayInfo& array) {
  Array named = pollysArray(array);
  const llvm::Value* base = array.getBasePtr();
  if (!base)
    return named;
  if (!array.isArrayKind())
    return {withEnding(scalarName(names, *base), array.isValueKind() ? "" : "_phi")};
  const source::Array written = names.array(*base);
  named.name = written.name;
  if (named.dimensions == 0 && written.owner == source::Owner::Temporary)
    named.name = source::phrase("the running value");
  // The halves of a `std::complex`, which has no members that the user could name.
  if (named.dimensions == 0 && base->getName().contains(".sroa.") &&
      keyword(named.name) == named.name)
    named.name = source::phrase("part of " + named.name);
  if (named.dimensions == 0)
    return named;

  // Where a block is copied or filled, Polly counts all of the array in bytes.
  if (array.getElemSizeInBytes() == 1 && written.elementBytes > 1 && !written.dimensions.empty() &&
      !source::hasPhrase(named.name))
    named.name = source::phrase("bytes of " + named.name);
  const Uses uses = usesOf(names, scop, array);
  if (!uses.hasSubscript && !uses.members.empty()) {
    named.isBookkeeping = !uses.isInStatement;
    if (uses.members.size() == 1)
      return {uses.members.begin()->second, 0, {}, named.isBookkeeping};
  }
  return named;
}

Members findMembers(const source::Names& names, const source::Layouts& layouts, polly::Scop& scop,
                    const polly::ScopArrayInfo& array) {
  if (!array.isArrayKind() || !array.getBasePtr())
    return {};
  Members found{.whole = layouts.wholeAt(*array.getBasePtr())};
  std::vector<const polly::MemoryAccess*> accesses;
  std::vector<source::Span> spans;
  bool isAffine = true;
  visitAccesses(scop, [&](const polly::MemoryAccess* access, bool isHoisted) {
    if (access->isOriginalArrayKind() && access->getLatestScopArrayInfo() == &array &&
        !(isHoisted && access->getElementType()->isPointerTy())) {
      accesses.push_back(access);
      spans.push_back(spanOf(names, *access));
      isAffine &= access->isAffine();
    }
  });
  if (found.whole.empty() && array.getNumberOfDimensions() != 1)
    return found;
  std::vector<source::Member> members =
      layouts.membersOf(*array.getBasePtr(), spans, scop.getFunction().getDataLayout());
  if (flatIndex(array).empty() && !addRows(members, array))
    return found;
  // To Polly, a subscript that is not affine may reach any member.
  bool areApart = isAffine && !found.whole.empty();
  for (const auto [access, member] : llvm::zip(accesses, members)) {
    found.touchedBy[access] = static_cast<int>(llvm::find(found.all, member) - found.all.begin());
    if (llvm::is_contained(found.all, member))
      continue;
    for (const source::Member& other : found.all)
      areApart &=
          member.start >= other.start + other.bytes || other.start >= member.start + member.bytes;
    found.all.push_back(member);
  }
  const bool isPlainRow =
      found.whole.empty() && found.all.size() == 1 && found.all[0].strides.size() < 2;
  if (isPlainRow || (found.all.size() > 1 && !areApart))
    return {.whole = found.whole};
  if (found.all.size() > 1)
    addCells(found, scop, array);
  return found;
}

isl::map subscriptsOf(const source::Member& member, const polly::ScopArrayInfo& array) {
  const std::string flat = flatIndex(array);
  std::string rest =
      say("({} * {} - {})", array.getElemSizeInBytes(), flat.empty() ? "c1" : flat, member.start);
  std::vector<std::string> axes;
  for (unsigned axis = 0; axis < array.getNumberOfDimensions(); ++axis)
    axes.push_back(say("c{}", axis));
  std::vector<std::string> subscripts;
  if (flat.empty())
    subscripts.push_back(say("{} * c0", rowsInRow(member, array)));
  for (const std::int64_t stride : member.strides) {
    subscripts.push_back(say("floor({} / {})", rest, stride));
    rest = say("({} mod {})", rest, stride);
  }
  return isl::map(array.getSpace().ctx(),
                  say("{{ [{}] -> [{}] }}", join(axes, ", "), join(subscripts, ", ")))
      .set_domain_tuple(array.getBasePtrId());
}

} // namespace passwalk::polyhedral
