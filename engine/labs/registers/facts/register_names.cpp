// The half of `ValueNames` that follows the names into the machine code.

#include "engine/labs/registers/facts/kernel_arguments.h"
#include "engine/labs/registers/facts/value_names.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace passwalk::registers {
namespace {

/// One zero may start several variables, and belongs to none of them.
bool isSharedConstant(const llvm::MachineRegisterInfo& info, llvm::Register held) {
  const llvm::MachineInstr* maker = info.getUniqueVRegDef(held);
  bool isShared = !info.hasOneNonDBGUse(held);
  for (int hops = 0;
       hops < 4 && maker && maker->isCopyLike() && sourceOf(*maker).getReg().isVirtual(); ++hops) {
    isShared |= !info.hasOneNonDBGUse(sourceOf(*maker).getReg());
    maker = info.getUniqueVRegDef(sourceOf(*maker).getReg());
  }
  if (!maker || !isShared)
    return false;
  // AArch64 copies its zero from a register that always holds it.
  return maker->isCopyLike() ? sourceOf(*maker).getReg().isPhysical() &&
                                   info.isConstantPhysReg(sourceOf(*maker).getReg().asMCReg())
                             : maker->isAsCheapAsAMove();
}

bool isOnlyCopiedInto(const llvm::MachineRegisterInfo& info, llvm::Register held) {
  return llvm::all_of(info.def_instructions(held), [](const llvm::MachineInstr& each) {
    return each.isCopyLike() || each.isImplicitDef();
  });
}

} // namespace

const llvm::MachineOperand& sourceOf(const llvm::MachineInstr& copy) {
  return copy.getOperand(copy.isCopy() ? 1 : 2);
}

void ValueNames::readMark(const llvm::MachineInstr& mark) {
  const ValueName& value = marks_.at(mark.getDebugVariable());
  const llvm::MachineOperand& place = mark.getDebugOperand(0);
  if (place.isFI() && place.getIndex() < 0 && mark.isDebugOffsetImm())
    stackArguments_[place.getIndex()] = value;
  if (!place.isReg() || mark.isIndirectDebugValue() || mark.getDebugExpression()->isComplex())
    return;
  llvm::Register held = place.getReg();
  if (held.isPhysical())
    held = mark.getMF()->getRegInfo().getLiveInVirtReg(held.asMCReg());
  if (!held.isVirtual())
    return;
  ValueName& known = registers_.try_emplace(held, value).first->second;
  if (value.isVariable && !known.isVariable)
    std::tie(known.name, known.isVariable) = std::pair(value.name, true);
}

void ValueNames::collect(llvm::MachineFunction& function) {
  for (llvm::MachineBasicBlock& block : function)
    for (llvm::MachineInstr& instruction : llvm::make_early_inc_range(block)) {
      if (!instruction.isDebugInstr())
        continue;
      if (instruction.isNonListDebugValue() && marks_.contains(instruction.getDebugVariable()))
        readMark(instruction);
      // From here on the code is that of a compile without debug information.
      instruction.eraseFromParent();
    }
  for (const llvm::MachineBasicBlock& block : function)
    for (const llvm::MachineInstr& instruction : block)
      nameLoaded(instruction);
}

void ValueNames::nameLoaded(const llvm::MachineInstr& load) {
  if (std::vector<std::string> words = argumentWordsOf(load); !words.empty()) {
    registers_[load.getOperand(0).getReg()] = {
        .name = joinedNames(distinctNames(words), ","), .isVariable = true, .words = words};
    return;
  }
  // On x86, an instruction may read memory and go on to compute.
  const bool mayCompute = load.getMF()->getFunction().getParent()->getTargetTriple().isX86();
  if (!load.mayLoad() || load.mayStore() || load.memoperands_empty() ||
      load.getNumExplicitDefs() != 1 || (mayCompute && !load.canFoldAsLoad()) ||
      !load.getOperand(0).getReg().isVirtual() ||
      !load.getMF()->getRegInfo().hasOneDef(load.getOperand(0).getReg()) ||
      find(load.getOperand(0).getReg()))
    return;
  if (const auto* slot = llvm::dyn_cast_if_present<llvm::FixedStackPseudoSourceValue>(
          load.memoperands().front()->getPseudoValue());
      slot && stackArguments_.contains(slot->getFrameIndex()))
    registers_[load.getOperand(0).getReg()] = stackArguments_.at(slot->getFrameIndex());
  const llvm::Value* pointer = load.memoperands().front()->getValue();
  if (!pointer || isFromLaunch(*pointer))
    return;
  const llvm::LocationSize size = load.memoperands().front()->getSize();
  if (const std::string text = readAt(load.getDebugLoc().get(), *pointer,
                                      size.hasValue() ? size.getValue().getKnownMinValue() : 0);
      !text.empty())
    registers_[load.getOperand(0).getReg()] = {text, false, text};
  // A load that was part of another instruction for a while has that one's location.
  else if (const ValueName* read = readBy(load))
    registers_[load.getOperand(0).getReg()] = *read;
}

std::string ValueNames::readAt(const llvm::DILocation* place, const llvm::Value& pointer,
                               std::uint64_t bytes) const {
  const auto access = names_.accessAt(place, source::Direction::Read, &pointer);
  if (!access || !access->isQuoted)
    return "";
  // One wide load may serve several reads, and bears the place of any one of them.
  return access->text + (access->bytes > 0 && bytes > access->bytes ? ",…" : "");
}

void ValueNames::spreadAlongCopies(const llvm::MachineFunction& function) {
  const llvm::MachineRegisterInfo& info = function.getRegInfo();
  std::vector<const llvm::MachineInstr*> copies;
  for (const llvm::MachineBasicBlock& block : function)
    for (const llvm::MachineInstr& each : block)
      if (!each.isCopyLike())
        nameLoaded(each);
      else if (each.getOperand(0).getReg().isVirtual() && sourceOf(each).getReg().isVirtual() &&
               isOnlyCopiedInto(info, each.getOperand(0).getReg()))
        copies.push_back(&each);
  const auto hand = [&](llvm::Register from, llvm::Register to) {
    return find(from) && registers_.try_emplace(to, *find(from)).second;
  };
  const auto handForward = [&] {
    for (const llvm::MachineInstr* copy : copies)
      if (const llvm::Register made = copy->getOperand(0).getReg(); info.hasOneDef(made)) {
        if (const std::string part = argumentsIn(sourceOf(*copy)); !part.empty())
          registers_.try_emplace(made, ValueName{.name = part, .isVariable = true});
        else
          hand(sourceOf(*copy).getReg(), made);
      }
  };
  // First, or a value on its way to a phi would take the phi's name back into its own range.
  handForward();
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (const llvm::MachineInstr* copy : llvm::reverse(copies))
      if (!sourceOf(*copy).getSubReg() && !isSharedConstant(info, sourceOf(*copy).getReg()))
        hasGrown |= hand(copy->getOperand(0).getReg(), sourceOf(*copy).getReg());
  }
  handForward();
}

const ValueName* ValueNames::find(llvm::Register held) const {
  const auto found = registers_.find(held);
  return found == registers_.end() ? nullptr : &found->second;
}

std::string ValueNames::argumentsIn(const llvm::MachineOperand& operand) const {
  const ValueName* fetch = find(operand.getReg());
  const llvm::MachineRegisterInfo& info = operand.getParent()->getMF()->getRegInfo();
  if (!fetch || fetch->words.empty() || !operand.getSubReg() || !info.hasOneDef(operand.getReg()))
    return "";
  const llvm::TargetRegisterInfo& file = *info.getTargetRegisterInfo();
  const unsigned first = file.getSubRegIdxOffset(operand.getSubReg()) / 32;
  const unsigned count = llvm::divideCeil(file.getSubRegIdxSize(operand.getSubReg()), 32);
  return first + count > fetch->words.size()
             ? ""
             : joinedNames(distinctNames(std::span(fetch->words).subspan(first, count)), ",");
}

const ValueName* ValueNames::readBy(const llvm::MachineInstr& instruction) const {
  const llvm::MachineMemOperand* access =
      instruction.hasOneMemOperand() ? instruction.memoperands().front() : nullptr;
  if (!access || access->isStore() || !access->getValue() || access->getOffset() != 0 ||
      !access->getValue()->hasUseList())
    return nullptr;
  const ValueName* found = nullptr;
  for (const llvm::User* user : access->getValue()->users()) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
    if (!load || load->getParent() != instruction.getParent()->getBasicBlock() ||
        !values_.contains(load))
      continue;
    if (found || access->getSize() != llvm::LocationSize::precise(
                                          load->getDataLayout().getTypeStoreSize(load->getType())))
      return nullptr;
    found = &values_.at(load);
  }
  return found && !found->operation.empty() ? found : nullptr;
}

std::string ValueNames::cellOf(const llvm::MachineInstr& store) const {
  const std::optional<source::Access> access =
      names_.accessAt(store.getDebugLoc().get(), source::Direction::Write);
  return access ? access->text : "";
}

std::string ValueNames::arrayOf(const llvm::MachineInstr& access) const {
  const llvm::Value* pointer =
      access.memoperands_empty() ? nullptr : access.memoperands().front()->getValue();
  return pointer ? arrayOf(*pointer) : "";
}

} // namespace passwalk::registers
