#include "engine/labs/lds/facts/lane_addresses.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>

namespace passwalk::lds {
namespace {

constexpr int deepestExpression = 200;

/// Whether the value is, or is cut out of, something that the launch passed in.
bool isFromLaunch(const llvm::Value& value) {
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&value))
    return argument->getParent()->getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL;
  if (llvm::isa<llvm::CastInst, llvm::ExtractElementInst>(value))
    return isFromLaunch(*llvm::cast<llvm::Instruction>(value).getOperand(0));
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  const auto* source = load ? llvm::dyn_cast<llvm::IntrinsicInst>(
                                  load->getPointerOperand()->stripInBoundsConstantOffsets())
                            : nullptr;
  return source && source->getIntrinsicID() == llvm::Intrinsic::amdgcn_kernarg_segment_ptr;
}

/// One lane's values. Null and nullopt stand for what cannot be known before the kernel runs.
class Lane {
public:
  std::optional<std::int64_t> address(const llvm::Value& pointer, int depth = 0) {
    if (depth > deepestExpression)
      return std::nullopt;
    if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&pointer))
      return indexedAddress(*step, depth + 1);
    if (const llvm::Value* chosen = choice(pointer, depth + 1))
      return address(*chosen, depth + 1);
    if (llvm::isa<llvm::ConstantPointerNull>(pointer))
      return 0;
    const auto* array = llvm::dyn_cast<llvm::GlobalVariable>(&pointer);
    if (const auto range = array ? array->getAbsoluteSymbolRange() : std::nullopt)
      return range->getLower().getZExtValue();
    if (array || isFromLaunch(pointer)) {
      found.isRelative = true;
      return 0;
    }
    if (llvm::Operator::getOpcode(&pointer) == llvm::Instruction::IntToPtr)
      return number(*llvm::cast<llvm::User>(pointer).getOperand(0), depth + 1);
    return std::nullopt;
  }

  const llvm::DataLayout& layout;
  const llvm::LoopInfo& loops;
  const llvm::BasicBlock* block;
  int lane;
  int rowLength;
  LaneAddresses& found;
  std::map<const llvm::Value*, llvm::Constant*> known;

private:
  std::optional<std::int64_t> indexedAddress(const llvm::GEPOperator& step, int depth) {
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scales;
    llvm::APInt fixed(layout.getIndexSizeInBits(step.getPointerAddressSpace()), 0);
    std::optional<std::int64_t> sum = address(*step.getPointerOperand(), depth);
    if (!sum || !step.collectOffset(layout, fixed.getBitWidth(), scales, fixed))
      return std::nullopt;
    for (const auto& [index, scale] : scales) {
      const std::optional<std::int64_t> value = number(*index, depth);
      if (!value)
        return std::nullopt;
      fixed += scale * static_cast<std::uint64_t>(*value);
    }
    return *sum + fixed.getSExtValue();
  }

  /// The operand that a select picks, or that a loop around the access starts with.
  const llvm::Value* choice(const llvm::Value& value, int depth) {
    if (const auto* select = llvm::dyn_cast<llvm::SelectInst>(&value)) {
      const std::optional<std::int64_t> condition = number(*select->getCondition(), depth);
      return condition ? select->getOperand(*condition ? 1 : 2) : nullptr;
    }
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(&value);
    const llvm::Loop* loop = phi ? loops.getLoopFor(phi->getParent()) : nullptr;
    if (!loop || loop->getHeader() != phi->getParent() || !block || !loop->contains(block) ||
        !loop->getLoopPredecessor())
      return nullptr;
    found.inLoop = true;
    return phi->getIncomingValueForBlock(loop->getLoopPredecessor());
  }

  std::optional<std::int64_t> number(const llvm::Value& value, int depth) {
    const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant(value, depth));
    return integer ? integer->getValue().trySExtValue() : std::nullopt;
  }

  llvm::Constant* constant(const llvm::Value& value, int depth) {
    if (const auto* given = llvm::dyn_cast<llvm::Constant>(&value))
      return const_cast<llvm::Constant*>(given);
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (!instruction || depth > deepestExpression)
      return nullptr;
    if (known.try_emplace(&value, nullptr).second) {
      llvm::Constant* result = compute(*instruction, depth + 1);
      known[&value] = result;
    }
    return known[&value];
  }

  llvm::Constant* compute(const llvm::Instruction& instruction, int depth) {
    if (const llvm::Value* chosen = choice(instruction, depth))
      return constant(*chosen, depth);
    if (const std::optional<std::int64_t> value = gpuValue(instruction, depth))
      return llvm::ConstantInt::get(instruction.getType(), *value, false, /*ImplicitTrunc=*/true);
    if (llvm::isa<llvm::PHINode>(instruction) || instruction.mayReadFromMemory())
      return nullptr;
    llvm::SmallVector<llvm::Constant*> operands;
    for (const llvm::Use& operand : instruction.operands())
      if (!operands.emplace_back(constant(*operand, depth)))
        return nullptr;
    return llvm::ConstantFoldInstOperands(&instruction, operands, layout);
  }

  std::optional<std::int64_t> gpuValue(const llvm::Instruction& instruction, int depth) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    switch (call ? call->getIntrinsicID() : llvm::Intrinsic::not_intrinsic) {
    case llvm::Intrinsic::amdgcn_workitem_id_x:
      return lane % rowLength;
    case llvm::Intrinsic::amdgcn_workitem_id_y:
      return lane / rowLength;
    case llvm::Intrinsic::amdgcn_workitem_id_z:
    case llvm::Intrinsic::amdgcn_workgroup_id_x:
    case llvm::Intrinsic::amdgcn_workgroup_id_y:
    case llvm::Intrinsic::amdgcn_workgroup_id_z:
      return 0;
    case llvm::Intrinsic::amdgcn_mul_i24:
    case llvm::Intrinsic::amdgcn_mul_u24: {
      const std::optional<std::int64_t> left = number(*call->getArgOperand(0), depth);
      const std::optional<std::int64_t> right = number(*call->getArgOperand(1), depth);
      return left && right ? std::optional(*left * *right) : std::nullopt;
    }
    default:
      return std::nullopt;
    }
  }
};

} // namespace

LaneEvaluator::LaneEvaluator(llvm::Function& function, int waveSize, int rowLength)
    : function_(function), dominators_(function), loops_(dominators_), waveSize_(waveSize),
      rowLength_(rowLength) {}

LaneAddresses LaneEvaluator::addressesOf(const llvm::Value& pointer, int offset,
                                         const llvm::BasicBlock* block) const {
  LaneAddresses found;
  for (int index = 0; index < waveSize_; ++index) {
    Lane lane{function_.getDataLayout(), loops_, block, index, rowLength_, found};
    const std::optional<std::int64_t> address = lane.address(pointer);
    found.byLane.push_back(address ? std::optional<int>(*address + offset) : std::nullopt);
  }
  return found;
}

} // namespace passwalk::lds
