#include "engine/labs/lds/facts/wave_values.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace passwalk::lds {
namespace {

namespace ids = llvm::Intrinsic;

Lanes forEachLane(llvm::function_ref<std::int64_t(int)> numberOf) {
  Lanes lanes{.known = allLanes};
  for (int lane = 0; lane < mostLanes; ++lane)
    lanes.numbers[lane] = numberOf(lane);
  return lanes;
}

Lanes everywhere(std::int64_t number) {
  Lanes lanes{.known = allLanes};
  lanes.numbers.fill(number);
  return lanes;
}

/// Stands for an LDS array that the launch places.
Lanes startOfArray() {
  return {.known = allLanes, .isRelative = true};
}

bool isLdsPointer(const llvm::Value& value) {
  return value.getType()->isPointerTy() &&
         value.getType()->getPointerAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS;
}

ids::ID intrinsicOf(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  return call ? call->getIntrinsicID() : ids::not_intrinsic;
}

/// The back end divides integers by way of floats, which are kept here as their bits.
bool isNumber(const llvm::Type& type) {
  return type.isFloatTy() || (type.isIntOrIntVectorTy() && type.getScalarSizeInBits() <= 64);
}

llvm::Constant* constantFor(llvm::Type* type, std::int64_t number) {
  return type->isFloatTy()
             ? llvm::ConstantFP::get(type, std::bit_cast<float>(static_cast<std::int32_t>(number)))
             : llvm::ConstantInt::get(type, number, true, true);
}

std::optional<std::int64_t> foldOnce(const llvm::Instruction& instruction,
                                     llvm::ArrayRef<llvm::Constant*> operands) {
  const auto real = [&](int index) {
    return llvm::cast<llvm::ConstantFP>(operands[index])->getValue().convertToFloat();
  };
  if (intrinsicOf(instruction) == ids::amdgcn_rcp)
    return std::bit_cast<std::int32_t>(1 / real(0));
  if (intrinsicOf(instruction) == ids::amdgcn_fmad_ftz)
    return std::bit_cast<std::int32_t>(real(0) * real(1) + real(2));
  const llvm::Constant* result =
      llvm::ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout());
  if (result && result->getType()->isVectorTy())
    result = result->getAggregateElement(0U);
  if (const auto* number = llvm::dyn_cast_or_null<llvm::ConstantFP>(result))
    return number->getValue().bitcastToAPInt().getSExtValue();
  const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(result);
  return integer ? std::optional(integer->getSExtValue()) : std::nullopt;
}

/// Equal operands give equal results in all lanes.
bool treatsLanesAlike(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return load->getPointerAddressSpace() != llvm::AMDGPUAS::PRIVATE_ADDRESS &&
           load->getPointerAddressSpace() != llvm::AMDGPUAS::FLAT_ADDRESS;
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return !instruction.mayReadOrWriteMemory() && !llvm::isa<llvm::AllocaInst>(instruction) &&
         (!call || (llvm::isa<llvm::IntrinsicInst>(call) && !call->isConvergent()));
}

} // namespace

LaneMask Lanes::where(bool isZero) const {
  LaneMask found = 0;
  for (int lane = 0; shift == 0 && lane < mostLanes; ++lane)
    found |= static_cast<LaneMask>((numbers[lane] == 0) == isZero) << lane;
  return found & known;
}

const Lanes& WaveValues::of(const llvm::Value& value) {
  if (value.getType()->isVectorTy()) {
    const std::pair key(&value, element_);
    if (!elements_.contains(key))
      elements_.emplace(key, element_ < 0 ? Lanes{} : elementOf(value, element_));
    return elements_.at(key);
  }
  if (const auto found = values_.find(&value); found != values_.end())
    return found->second;
  const Lanes lanes = given(value);
  return values_[&value] = lanes;
}

void WaveValues::run(const llvm::Instruction& instruction, LaneMask active) {
  active_ = active;
  elements_.clear();
  if (!instruction.getType()->isVectorTy())
    set(instruction, evaluate(instruction));
}

Lanes WaveValues::elementOf(const llvm::Value& vector, int index) {
  const auto part = [&](const llvm::Value& other, int place) {
    const llvm::SaveAndRestore within(element_, place);
    return of(other);
  };
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(&vector))
    return constant->getAggregateElement(index) ? of(*constant->getAggregateElement(index))
                                                : Lanes{};
  if (const auto* insertion = llvm::dyn_cast<llvm::InsertElementInst>(&vector)) {
    const auto* place = llvm::dyn_cast<llvm::ConstantInt>(insertion->getOperand(2));
    return place ? of(*insertion->getOperand(place->equalsInt(index) ? 1 : 0)) : Lanes{};
  }
  if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&vector)) {
    const auto length = static_cast<int>(
        llvm::cast<llvm::FixedVectorType>(shuffle->getOperand(0)->getType())->getNumElements());
    const int place = shuffle->getMaskValue(index);
    return place < 0 ? Lanes{} : part(*shuffle->getOperand(place / length), place % length);
  }
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&vector);
  if (!instruction)
    return given(vector);
  return llvm::isa<llvm::PHINode, llvm::BitCastInst>(vector) ? Lanes{} : evaluate(*instruction);
}

Lanes WaveValues::evaluate(const llvm::Instruction& instruction) {
  Lanes lanes = compute(instruction);
  const auto isSameInAll = [&](const llvm::Value* operand) {
    return llvm::isa<llvm::Function>(operand) || isAlike(of(*operand));
  };
  if ((lanes.known & active_) == 0 && treatsLanesAlike(instruction) &&
      llvm::all_of(instruction.operand_values(), isSameInAll))
    lanes = isLdsPointer(instruction) ? startOfArray() : unknownAmount();
  const unsigned bits =
      isLdsPointer(instruction) ? 32 : instruction.getType()->getScalarSizeInBits();
  if (bits > 0 && bits < 64)
    for (std::int64_t& number : lanes.numbers)
      number = llvm::SignExtend64(number, bits);
  return lanes;
}

Lanes WaveValues::unknownAmount() {
  return {.known = allLanes, .shift = ++shifts_};
}

bool WaveValues::isAlike(const Lanes& lanes) const {
  for (LaneMask left = active_; left != 0; left &= left - 1)
    if (lanes.numbers[std::countr_zero(left)] != lanes.numbers[std::countr_zero(active_)])
      return false;
  return (lanes.known & active_) == active_;
}

Lanes WaveValues::given(const llvm::Value& value) {
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value);
      integer && integer->getType()->isIntegerTy() && integer->getBitWidth() <= 64)
    return everywhere(integer->getSExtValue());
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value);
      real && isNumber(*real->getType()))
    return everywhere(real->getValue().bitcastToAPInt().getSExtValue());
  if (llvm::isa<llvm::Instruction, llvm::UndefValue>(value))
    return {};
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&value);
      argument && !argument->getParent()->hasKernelCallingConv())
    return {};
  if (llvm::isa<llvm::ConstantPointerNull>(value))
    return everywhere(0);
  if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&value))
    return address(*step);
  if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(&value))
    return of(*cast->getPointerOperand());
  const auto* array = llvm::dyn_cast<llvm::GlobalVariable>(&value);
  if (const auto range = array ? array->getAbsoluteSymbolRange() : std::nullopt)
    return everywhere(range->getLower().getSExtValue());
  return isLdsPointer(value) ? startOfArray() : unknownAmount();
}

Lanes WaveValues::compute(const llvm::Instruction& instruction) {
  if (const auto* taken = llvm::dyn_cast<llvm::ExtractElementInst>(&instruction)) {
    const auto* place = llvm::dyn_cast<llvm::ConstantInt>(taken->getIndexOperand());
    if (!place || place->uge(taken->getVectorOperandType()->getElementCount().getKnownMinValue()))
      return {};
    const llvm::SaveAndRestore within(element_, static_cast<int>(place->getZExtValue()));
    return of(*taken->getVectorOperand());
  }
  if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&instruction))
    return address(*step);
  const auto operand = [&](int index) -> const Lanes& {
    return of(*instruction.getOperand(index));
  };
  if (intrinsicOf(instruction) == ids::amdgcn_addrspacecast_nonnull)
    return operand(0);
  if (llvm::isa<llvm::SelectInst>(instruction))
    return guess_ && operand(0).shift != 0 && isAlike(operand(0))
               ? operand(*guess_ ? 1 : 2)
               : select(operand(0), operand(1), operand(2));
  // One side may settle a test whose other side is unknown.
  if (instruction.getType()->isIntegerTy(1) && instruction.isBitwiseLogicOp() &&
      instruction.getOpcode() != llvm::Instruction::Xor) {
    const bool isAnd = instruction.getOpcode() == llvm::Instruction::And;
    const LaneMask settled = operand(0).where(isAnd) | operand(1).where(isAnd);
    Lanes lanes = forEachLane([&](int lane) { return ((settled >> lane & 1) != 0) != isAnd; });
    lanes.known = settled | (operand(0).where(!isAnd) & operand(1).where(!isAnd));
    return lanes;
  }
  // By now a branch that splits the wave is a call, which gives who goes and who waits.
  if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    const llvm::Value& whole = *part->getAggregateOperand();
    if (intrinsicOf(whole) != ids::amdgcn_if && intrinsicOf(whole) != ids::amdgcn_else)
      return {};
    const bool goes = part->getIndices()[0] == 0;
    return select(of(*llvm::cast<llvm::User>(whole).getOperand(0)), everywhere(goes),
                  everywhere(!goes));
  }
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  std::optional<Lanes> lanes = call ? fromHardware(*call) : fromLaunch(instruction);
  if (!lanes)
    lanes = linear(instruction);
  return lanes ? *lanes : fold(instruction);
}

Lanes WaveValues::sum(const Lanes& left, const Lanes& right, std::int64_t scale) {
  Lanes lanes = forEachLane([&](int lane) {
    return left.numbers[lane] + static_cast<std::uint64_t>(scale) * right.numbers[lane];
  });
  lanes.known = left.known & right.known;
  lanes.shift = right.shift == 0 ? left.shift : ++shifts_;
  lanes.isRelative = left.isRelative || right.isRelative;
  return lanes;
}

Lanes WaveValues::address(const llvm::GEPOperator& step) {
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scales;
  llvm::APInt fixed(layout_.getIndexSizeInBits(step.getPointerAddressSpace()), 0);
  if (!step.collectOffset(layout_, fixed.getBitWidth(), scales, fixed))
    return {};
  Lanes lanes = sum(of(*step.getPointerOperand()), everywhere(fixed.getSExtValue()), 1);
  for (const auto& [index, scale] : scales)
    lanes = sum(lanes, of(*index), scale.getSExtValue());
  return lanes;
}

/// These keep the distances between lanes known even where an unknown amount is added to all.
std::optional<Lanes> WaveValues::linear(const llvm::Instruction& instruction) {
  const auto operand = [&](int index) -> const Lanes& {
    return of(*instruction.getOperand(index));
  };
  const auto factor = [&](int index) -> std::optional<std::int64_t> {
    if (operand(index).shift != 0 || !isAlike(operand(index)))
      return std::nullopt;
    return operand(index).numbers[std::countr_zero(active_)];
  };
  const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction);
  const bool isShort = intrinsicOf(instruction) == ids::amdgcn_mul_i24 ||
                       intrinsicOf(instruction) == ids::amdgcn_mul_u24;
  switch (disjoint && disjoint->isDisjoint() ? llvm::Instruction::Add
          : isShort                          ? llvm::Instruction::Mul
                                             : instruction.getOpcode()) {
  case llvm::Instruction::Add:
    return sum(operand(0), operand(1), 1);
  case llvm::Instruction::Sub:
    return sum(operand(0), operand(1), -1);
  case llvm::Instruction::Shl:
    return factor(1) ? std::optional(sum(everywhere(0), operand(0), 1ULL << (*factor(1) & 63)))
                     : std::nullopt;
  case llvm::Instruction::Mul: {
    const int scaled = factor(1) ? 0 : 1;
    if (const std::optional<std::int64_t> scale = factor(1 - scaled))
      return sum(everywhere(0), operand(scaled), *scale);
    Lanes lanes = forEachLane([&](int lane) {
      return static_cast<std::uint64_t>(operand(0).numbers[lane]) * operand(1).numbers[lane];
    });
    lanes.known =
        operand(0).shift + operand(1).shift == 0 ? operand(0).known & operand(1).known : 0;
    return lanes;
  }
  case llvm::Instruction::ZExt:
    return operand(0).shift != 0 ? std::optional(operand(0)) : std::nullopt;
  case llvm::Instruction::IntToPtr:
    return operand(0).shift != 0 && isAlike(operand(0)) ? Lanes{} : operand(0);
  case llvm::Instruction::SExt:
  case llvm::Instruction::Trunc:
  case llvm::Instruction::PtrToInt:
  case llvm::Instruction::AddrSpaceCast:
  case llvm::Instruction::Freeze:
    return operand(0);
  default:
    return std::nullopt;
  }
}

std::optional<Lanes> WaveValues::fromHardware(const llvm::IntrinsicInst& call) {
  const auto id = [&](int axis) {
    return forEachLane([&](int lane) { return group_.idOf(firstThread_ + lane).at(axis); });
  };
  const auto operand = [&](int index) -> const Lanes& { return of(*call.getArgOperand(index)); };
  switch (call.getIntrinsicID()) {
  case ids::amdgcn_workitem_id_x:
    return id(0);
  case ids::amdgcn_workitem_id_y:
    return id(1);
  case ids::amdgcn_workitem_id_z:
    return id(2);
  case ids::amdgcn_workgroup_id_x:
  case ids::amdgcn_workgroup_id_y:
  case ids::amdgcn_workgroup_id_z:
    return everywhere(0);
  case ids::amdgcn_if_break:
  case ids::amdgcn_loop:
    return operand(0);
  case ids::amdgcn_readfirstlane:
    return isAlike(operand(0)) || operand(0).isKnown(std::countr_zero(active_))
               ? sum(Lanes{.known = allLanes, .shift = operand(0).shift},
                     everywhere(operand(0).numbers[std::countr_zero(active_)]), 1)
               : unknownAmount();
  case ids::amdgcn_mbcnt_lo:
  case ids::amdgcn_mbcnt_hi: {
    const int first = call.getIntrinsicID() == ids::amdgcn_mbcnt_hi ? 32 : 0;
    const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
    Lanes lanes = forEachLane([&](int lane) { return std::clamp(lane - first, 0, 32); });
    // A count under any other mask differs from lane to lane, in a way that we cannot tell.
    lanes.known = mask && mask->isMinusOne() ? allLanes : 1;
    return sum(operand(1), lanes, 1);
  }
  default:
    return std::nullopt;
  }
}

/// The work-group's size is read from one of two tables, as three 16-bit numbers, and the arguments
/// from a third.
std::optional<Lanes> WaveValues::fromLaunch(const llvm::Instruction& instruction) const {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (!load || !load->getType()->isIntOrIntVectorTy())
    return std::nullopt;
  const int bytes = static_cast<int>(load->getType()->getScalarSizeInBits() / 8);
  llvm::APInt offset(layout_.getIndexTypeSizeInBits(load->getPointerOperandType()), 0);
  const ids::ID table = intrinsicOf(
      *load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout_, offset, true));
  const std::int64_t place =
      offset.getSExtValue() + (load->getType()->isVectorTy() ? element_ * bytes : 0);
  for (const KnownArgument& argument : group_.arguments)
    if (table == ids::amdgcn_kernarg_segment_ptr && argument.offset == place &&
        argument.bytes == bytes)
      return everywhere(argument.value);
  if (table != ids::amdgcn_dispatch_ptr && table != ids::amdgcn_implicitarg_ptr)
    return std::nullopt;
  const std::int64_t start = place - (table == ids::amdgcn_dispatch_ptr ? 4 : 12);
  if (start < 0 || start >= 6)
    return std::nullopt;
  const auto [x, y, z] = group_.size;
  return everywhere((x | y << 16 | static_cast<std::int64_t>(z) << 32) >> 8 * start);
}

Lanes WaveValues::select(const Lanes& condition, const Lanes& yes, const Lanes& no) const {
  const LaneMask saysYes = condition.where(false);
  const LaneMask saysNo = condition.where(true);
  if ((saysYes & active_) == active_ || (saysNo & active_) == active_)
    return (saysYes & active_) == active_ ? yes : no;
  Lanes lanes{.shift = yes.shift, .isRelative = yes.isRelative || no.isRelative};
  for (int lane = 0; yes.shift == no.shift && lane < mostLanes; ++lane) {
    const Lanes& chosen = (saysYes >> lane & 1) != 0 ? yes : no;
    const bool isSettled = ((saysYes | saysNo) >> lane & 1) != 0 ||
                           (yes.isKnown(lane) && yes.numbers[lane] == no.numbers[lane]);
    if (isSettled && chosen.isKnown(lane))
      lanes.set(lane, chosen.numbers[lane]);
  }
  return lanes;
}

/// LLVM's own arithmetic, for whatever takes numbers and gives one.
Lanes WaveValues::fold(const llvm::Instruction& instruction) {
  if (!isNumber(*instruction.getType()) || instruction.mayReadOrWriteMemory())
    return {};
  std::vector<const Lanes*> inputs;
  llvm::SmallVector<llvm::Constant*> operands(instruction.getNumOperands());
  LaneMask left = active_;
  for (const llvm::Use& operand : instruction.operands()) {
    if (auto* callee = llvm::dyn_cast<llvm::Function>(operand); callee && callee->isIntrinsic()) {
      operands.back() = callee;
      continue;
    }
    if (!isNumber(*operand->getType()) || of(*operand).shift != 0)
      return {};
    left &= inputs.emplace_back(&of(*operand))->known;
  }
  Lanes lanes;
  for (int last = -1; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    const auto repeats = [&](const Lanes* in) { return in->numbers[lane] == in->numbers[last]; };
    if (last >= 0 && std::ranges::all_of(inputs, repeats)) {
      lanes.set(lane, lanes.numbers[last]);
      continue;
    }
    for (std::size_t index = 0; index < inputs.size(); ++index)
      operands[index] =
          constantFor(instruction.getOperand(index)->getType(), inputs[index]->numbers[lane]);
    if (const std::optional<std::int64_t> result = foldOnce(instruction, operands))
      lanes.set(last = lane, *result);
  }
  return lanes;
}

} // namespace passwalk::lds
