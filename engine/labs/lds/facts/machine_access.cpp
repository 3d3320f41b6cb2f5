#include "engine/labs/lds/facts/machine_access.h"

#include "engine/labs/lds/facts/makers.h"
#include "engine/labs/lds/facts/offset_rule.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/Regex.h>

namespace passwalk::lds {
namespace {

using Groups = llvm::SmallVector<llvm::StringRef>;

std::string operandName(const llvm::MachineOperand& operand) {
  if (!operand.isReg())
    return operand.isImm() ? asText(operand.getImm()) : "?";
  std::string name;
  const llvm::TargetRegisterInfo* registers =
      operand.getParent()->getMF()->getSubtarget().getRegisterInfo();
  llvm::raw_string_ostream(name) << llvm::printReg(operand.getReg(), registers,
                                                   operand.getSubReg());
  std::ranges::replace(name, ':', '.');
  return name;
}

bool isAgpr(const llvm::MachineOperand& operand) {
  if (!operand.isReg() || !operand.getReg().isVirtual())
    return false;
  const llvm::MachineRegisterInfo& registers = operand.getParent()->getMF()->getRegInfo();
  const llvm::StringRef kind =
      registers.getTargetRegisterInfo()->getRegClassName(registers.getRegClass(operand.getReg()));
  return kind.starts_with("AGPR") || kind.starts_with("AReg");
}

/// Finds the IR load or store that the instruction does all or part of.
void findMaker(const llvm::MachineInstr& instruction, Access& access) {
  access.maker = Maker::Selection;
  const llvm::MachineMemOperand& memory = *instruction.memoperands().front();
  const llvm::Function& function = instruction.getMF()->getFunction();
  if (!memory.getValue() || !memory.getValue()->hasUseList())
    return;
  const int bytes = access.width * (access.form == Access::Form::Pair ? 2 : 1);
  int bestFit = 0;
  for (const llvm::User* user : memory.getValue()->users()) {
    // A `float4` is a struct, and clang copies it as a block.
    if (const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(user);
        copy && copy->getFunction() == &function &&
        copy->getDebugLoc() == instruction.getDebugLoc() &&
        copy->getLengthInBytes().value_or(llvm::APInt()) == bytes)
      access.maker = Maker::Source;
    const auto* whole = llvm::dyn_cast<llvm::Instruction>(user);
    if (!whole || whole->getFunction() != &function ||
        llvm::getLoadStorePointerOperand(whole) != memory.getValue() ||
        llvm::isa<llvm::StoreInst>(whole) != access.writes)
      continue;
    llvm::Type* type = llvm::getLoadStoreType(whole);
    const std::uint64_t size = function.getDataLayout().getTypeStoreSize(type).getKnownMinValue();
    // Accesses that were hoisted have no place to tell them apart.
    const int fit = 2 * int{whole->getDebugLoc() == instruction.getDebugLoc()} + int{size == bytes};
    if (size < bytes || fit < bestFit)
      continue;
    bestFit = fit;
    access.maker = makerOf(*whole);
    access.isVector = type->isVectorTy();
  }
}

/// After any result come the address, any data, and `offset` or `offset0, offset1`.
std::optional<Access> decodeLds(const llvm::MachineInstr& instruction, const std::string& name) {
  static const llvm::Regex plain(
      "^DS_(READ|WRITE)(2|2ST64)?_[BUI]([0-9]+)(_D16|_HI|_gfx9|_agpr|_t16|_fake16)*$");
  std::vector<std::string> registers;
  std::vector<int> numbers;
  for (const llvm::MachineOperand& operand : instruction.explicit_uses()) {
    if (operand.isImm())
      numbers.push_back(operand.getImm() & 0xffff);
    else if (numbers.empty())
      registers.push_back(operandName(operand));
  }
  if (registers.empty() || numbers.size() < 2 || instruction.memoperands_empty())
    return std::nullopt;

  Access access{.writes = instruction.mayStore(), .base = registers.front(), .offset = numbers[0]};
  access.data = access.writes ? join({registers.begin() + 1, registers.end()}, ", ")
                              : operandName(instruction.getOperand(0));
  Groups groups;
  if (!plain.match(name, &groups)) {
    access.form = Access::Form::Atomic;
    access.kind = "atomic";
    access.width = name.find("64") == std::string::npos ? 4 : 8;
    return access.writes && instruction.mayLoad() ? std::optional(access) : std::nullopt;
  }
  access.kind = groups[1];
  access.fromAgpr = access.writes && isAgpr(instruction.getOperand(1));
  access.width = std::stoi(groups[3].str()) / 8;
  if (!groups[2].empty()) {
    access.form = Access::Form::Pair;
    access.stride64 = groups[2] == "2ST64";
    access.offset0 = numbers[0];
    access.offset1 = numbers[1];
    access.offset = access.offset0 * access.width * (access.stride64 ? longStride : 1);
  }
  findMaker(instruction, access);
  return access;
}

bool loadsArguments(const llvm::MachineInstr& instruction) {
  const llvm::Value* pointer =
      instruction.memoperands_empty() ? nullptr : instruction.memoperands().front()->getValue();
  return !pointer || llvm::isa<llvm::IntrinsicInst>(pointer->stripInBoundsConstantOffsets());
}

bool leadsOnlyToLds(const llvm::MachineInstr& instruction) {
  llvm::SmallVector<const llvm::Value*> objects;
  if (instruction.hasOneMemOperand() && instruction.memoperands().front()->getValue())
    llvm::getUnderlyingObjects(instruction.memoperands().front()->getValue(), objects);
  return !objects.empty() && llvm::all_of(objects, [](const llvm::Value* object) {
    // By now the cast of a pointer that cannot be null is a call.
    if (const auto* cast = llvm::dyn_cast<llvm::IntrinsicInst>(object);
        cast && cast->getIntrinsicID() == llvm::Intrinsic::amdgcn_addrspacecast_nonnull)
      object = cast->getArgOperand(0);
    return object->getType()->getPointerAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS;
  });
}

/// The operands end in `offset, cache policy`, and for a buffer a swizzle bit.
std::optional<Access> decodeOther(const llvm::MachineInstr& instruction, const std::string& name,
                                  const Gpu& gpu) {
  static const llvm::Regex words(
      "^((S|S_BUFFER|BUFFER|GLOBAL|FLAT)_(LOAD|STORE))_DWORD(X[0-9]+)?(_.*)?$");
  Groups groups;
  if (!words.match(name, &groups) || groups[5].contains("LDS") || groups[5].contains("ADDTID"))
    return std::nullopt;
  Access access{.memory = groups[2].starts_with("S") ? Memory::Scalar
                          : groups[2] == "BUFFER"    ? Memory::Buffer
                                                     : Memory::Global,
                .writes = groups[3] == "STORE",
                .width = groups[4].empty() ? 4 : 4 * std::stoi(groups[4].drop_front().str())};
  groups[5].consume_back("_ec");
  access.kind = (groups[1] + groups[5]).str();
  const bool isScalar = access.memory == Memory::Scalar;
  const int offset =
      instruction.getNumExplicitOperands() - (access.memory == Memory::Buffer ? 3 : 2);
  if ((isScalar && !groups[5].ends_with("IMM")) || !instruction.getOperand(offset).isImm())
    return std::nullopt;

  const int data = access.writes && access.memory == Memory::Global ? 1 : 0;
  std::vector<std::string> address;
  for (int index = 0; index < offset; ++index)
    if (index != data)
      address.push_back(operandName(instruction.getOperand(index)));
  access.base = join(address, ", ");
  access.data = operandName(instruction.getOperand(data));
  // Before gfx8, scalar offsets count words.
  access.offset =
      instruction.getOperand(offset).getImm() * (isScalar && gpu.generation < 8 ? 4 : 1);
  access.cachePolicy = instruction.getOperand(offset + 1).getImm();
  access.loadsArguments = isScalar && groups[2] == "S" && loadsArguments(instruction);
  access.isFlatToLds = groups[2] == "FLAT" && leadsOnlyToLds(instruction);
  return access;
}

} // namespace

std::string opcodeName(const llvm::MachineInstr& instruction) {
  return instruction.getMF()->getSubtarget().getInstrInfo()->getName(instruction.getOpcode()).str();
}

std::string mirText(const llvm::MachineInstr& instruction, llvm::ModuleSlotTracker& slots) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  instruction.print(stream, slots, /*IsStandalone=*/false, /*SkipOpers=*/false,
                    /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
  return text.substr(0, std::min(text.find(" :: "), text.find(", debug-instr-number")));
}

std::optional<Access> decodeAccess(const llvm::MachineInstr& instruction, const Gpu& gpu) {
  if (!instruction.mayLoadOrStore())
    return std::nullopt;
  const std::string name = opcodeName(instruction);
  return name.starts_with("DS_") ? decodeLds(instruction, name)
                                 : decodeOther(instruction, name, gpu);
}

} // namespace passwalk::lds
