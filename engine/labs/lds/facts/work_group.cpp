#include "engine/labs/lds/facts/work_group.h"

#include "engine/gpu/launches.h"
#include "engine/labs/lds/facts/subscript_axes.h"
#include "engine/trace/words.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/Regex.h>

namespace passwalk::lds {
namespace {

bool canRun(const std::array<int, 3>& size) {
  return std::ranges::all_of(size, [](int side) { return side > 0 && side <= largestWorkGroup; }) &&
         size[0] * size[1] * size[2] <= largestWorkGroup;
}

/// A thread's rank in its group is made of all three ids, however many the kernel has.
bool servesRank(const llvm::Instruction& id) {
  for (const llvm::DILocation* at = id.getDebugLoc().get(); at; at = at->getInlinedAt())
    if (at->getScope()->getSubprogram()->getName() == "thread_rank")
      return true;
  return false;
}

int dimensionsUsed(const llvm::Function& kernel) {
  int count = 1;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel))
    if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        call && !servesRank(*call)) {
      if (call->getIntrinsicID() == llvm::Intrinsic::amdgcn_workitem_id_z)
        return 3;
      if (call->getIntrinsicID() == llvm::Intrinsic::amdgcn_workitem_id_y)
        count = 2;
    }
  return count;
}

/// Takes x to run along the array's rows, and y and z to be no longer than x.
std::optional<WorkGroup> shapedLike(const SharedArray& array, int dimensions) {
  WorkGroup group{.size = {1, 1, 1}, .origin = WorkGroup::Origin::ArrayShape, .array = array.name};
  if (array.dimensions.size() < dimensions || std::ranges::count(array.dimensions, 0) > 0)
    return std::nullopt;
  if (dimensions == 1) {
    group.size[0] = sideFor(array.dimensions.front());
    return group.size[0] >= 64 && group.size[0] <= 256 ? std::optional(group) : std::nullopt;
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    const int side = sideFor(array.dimensions[array.dimensions.size() - 1 - axis]);
    group.size.at(axis) =
        axis == 0 ? side : std::min({side, group.size[0], largestWorkGroup / group.threads()});
    if (!canRun(group.size))
      return std::nullopt;
  }
  return group.threads() >= 32 ? std::optional(group) : std::nullopt;
}

using ValueOf = std::function<std::optional<std::int64_t>(const llvm::Argument&)>;

/// The integer arguments that are used, and that have a value.
std::vector<KnownArgument> knownArguments(const llvm::Function& kernel, const ValueOf& valueOf) {
  const llvm::DataLayout& layout = kernel.getDataLayout();
  std::vector<KnownArgument> known;
  std::int64_t offset = 0;
  for (const llvm::Argument& argument : kernel.args()) {
    const bool isInPlace = argument.hasByRefAttr();
    llvm::Type* type = isInPlace ? argument.getParamByRefType() : argument.getType();
    const auto bytes = static_cast<int>(layout.getTypeAllocSize(type));
    offset = static_cast<std::int64_t>(
        llvm::alignTo(offset, layout.getValueOrABITypeAlignment(
                                  isInPlace ? argument.getParamAlign() : std::nullopt, type)));
    if (type->isIntegerTy() && bytes >= 4 && !argument.use_empty())
      if (const std::optional<std::int64_t> value = valueOf(argument))
        known.push_back({argument.getName().str(), offset, bytes, *value});
    offset += bytes;
  }
  return known;
}

bool isAlikeInAllLanes(const llvm::Value* value, int depth = 4) {
  return llvm::isa<llvm::Constant, llvm::Argument>(value) ||
         (depth > 0 && llvm::isa<llvm::BinaryOperator, llvm::CastInst>(value) &&
          llvm::all_of(
              llvm::cast<llvm::User>(value)->operand_values(),
              [&](const llvm::Value* each) { return isAlikeInAllLanes(each, depth - 1); }));
}

/// An amount that is only added moves all lanes alike.
bool scalesLdsAddress(const llvm::Argument& argument) {
  llvm::SetVector<std::pair<const llvm::Value*, int>> reached;
  reached.insert({&argument, 0});
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto [value, isScaled] = reached[next];
    for (const llvm::User* user : value->users()) {
      const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
      if (step && isScaled && step->getAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS)
        return true;
      const bool scales = llvm::isa<llvm::BinaryOperator>(user) &&
                          !llvm::isa<llvm::AddOperator, llvm::SubOperator>(user) &&
                          llvm::none_of(user->operand_values(), llvm::IsaPred<llvm::Constant>) &&
                          !isAlikeInAllLanes(user);
      if (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::FreezeInst, llvm::PHINode>(user))
        reached.insert({user, isScaled || scales});
    }
  }
  return false;
}

/// The most threads that `__launch_bounds__` allows.
int launchBound(const llvm::Function& kernel) {
  const llvm::StringRef range =
      kernel.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
  return std::max(1, parseInteger(range.split(',').second).value_or(largestWorkGroup));
}

WorkGroup shrunkTo(int threads, WorkGroup group) {
  for (int& side : llvm::reverse(group.size))
    side = std::clamp(threads / (group.threads() / side), 1, side);
  return group;
}

} // namespace

std::string WorkGroup::text(const std::string& times) const {
  return asText(size[0]) + (size[1] * size[2] > 1 ? times + asText(size[1]) : "") +
         (size[2] > 1 ? times + asText(size[2]) : "");
}

std::optional<WorkGroup> parseWorkGroup(const std::string& text) {
  static const llvm::Regex form("^ *([0-9]{1,4})( *(x|X|,|\\*|×| ) *([0-9]{1,4}))?"
                                "( *(x|X|,|\\*|×| ) *([0-9]{1,4}))? *$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!form.match(text, &parts))
    return std::nullopt;
  WorkGroup group{.origin = WorkGroup::Origin::Set};
  for (int axis = 0; axis < 3; ++axis)
    group.size.at(axis) = parseInteger(parts[1 + 3 * axis]).value_or(1);
  return canRun(group.size) ? std::optional(group) : std::nullopt;
}

std::vector<KnownArgument> scalingArguments(const llvm::Function& kernel) {
  return knownArguments(kernel, [&](const llvm::Argument& argument) {
    return kernel.hasKernelCallingConv() && argument.hasName() && scalesLdsAddress(argument)
               ? std::optional<std::int64_t>(0)
               : std::nullopt;
  });
}

WorkGroup likelyWorkGroup(const Program& program, const llvm::Function& kernel,
                          const std::vector<SharedArray>& arrays) {
  for (const char* attribute : {"reqd_work_group_size", "work_group_size_hint"}) {
    const llvm::MDNode* sizes = kernel.getMetadata(attribute);
    WorkGroup group{.size = {}, .origin = WorkGroup::Origin::Attribute};
    for (int axis = 0; sizes && sizes->getNumOperands() == 3 && axis < 3; ++axis)
      if (const auto* side =
              llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(sizes->getOperand(axis)))
        group.size.at(axis) = static_cast<int>(side->getLimitedValue(largestWorkGroup + 1));
    if (canRun(group.size))
      return group;
  }
  if (const std::optional<Launch> launch = launchOf(program, kernel);
      launch && canRun(launch->workGroup))
    return {.size = launch->workGroup,
            .origin =
                launch->isGuess ? WorkGroup::Origin::LaunchDefault : WorkGroup::Origin::Launch,
            .line = launch->line,
            .hasOtherLaunches = launch->hasOthers,
            .arguments = knownArguments(kernel, [&](const llvm::Argument& argument) {
              const auto given = launch->arguments.find(static_cast<int>(argument.getArgNo()));
              return given == launch->arguments.end() ? std::nullopt
                                                      : std::optional<std::int64_t>(given->second);
            })};
  const int dimensions = dimensionsUsed(kernel);
  // For OpenCL, clang writes a bound that the user did not ask for.
  const bool isBounded = program.clang && program.language != Language::OpenCl;
  const int most = isBounded ? launchBound(kernel) : largestWorkGroup;
  for (const SharedArray& array : arrays)
    if (const auto size = sizeThatFills(kernel, array, dimensions); size && canRun(*size))
      return shrunkTo(
          most, {.size = *size, .origin = WorkGroup::Origin::ArrayShape, .array = array.name});
  if (dimensions == 1 && most < largestWorkGroup)
    return {.size = {most, 1, 1}, .origin = WorkGroup::Origin::LaunchBound};
  for (const SharedArray& array : arrays)
    if (const std::optional<WorkGroup> group = shapedLike(array, dimensions))
      return shrunkTo(most, *group);
  constexpr std::array<std::array<int, 3>, 3> usual{{{64, 1, 1}, {16, 16, 1}, {8, 8, 4}}};
  return shrunkTo(most, {usual.at(dimensions - 1)});
}

} // namespace passwalk::lds
