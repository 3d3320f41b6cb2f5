#include "engine/labs/lds/facts/pass_recorder.h"

#include "engine/frontend/lines.h"
#include "engine/labs/lds/facts/lane_addresses.h"
#include "engine/labs/lds/facts/machine_access.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace passwalk::lds {
namespace {

bool sharesRegister(const llvm::MachineInstr& moving, const llvm::MachineInstr& other) {
  return llvm::any_of(moving.operands(), [&](const llvm::MachineOperand& own) {
    return own.isReg() && llvm::any_of(other.operands(), [&](const llvm::MachineOperand& theirs) {
             return theirs.isReg() && theirs.getReg() == own.getReg() &&
                    (own.isDef() || theirs.isDef());
           });
  });
}

/// What lies between two instructions of a block, and whether `one` is the earlier.
std::pair<std::vector<llvm::MachineInstr*>, bool> between(llvm::MachineInstr* one,
                                                          llvm::MachineInstr* other) {
  std::vector<llvm::MachineInstr*> passed;
  for (llvm::MachineInstr* next = one->getNextNode(); next; next = next->getNextNode()) {
    if (next == other)
      return {passed, true};
    passed.push_back(next);
  }
  return {between(other, one).first, false};
}

} // namespace

PassRecorder::PassRecorder(Kernel& kernel, const llvm::Function& function, int rowLength)
    : kernel_(kernel), rowLength_(rowLength), slots_(function.getParent(), false) {}

void PassRecorder::start(llvm::MachineFunction& function, llvm::AAResults& aliases) {
  kernel_.waveSize = function.getSubtarget().checkFeatures("+wavefrontsize32") ? 32 : 64;
  slots_.incorporateFunction(function.getFunction());
  const LaneEvaluator lanes(function.getFunction(), kernel_.waveSize, rowLength_);
  int section = 0;
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      Instruction& met = kernel_.instructions[idOf(instruction)];
      met.block = kernel_.blockNames.size();
      met.section = section;
      section += met.cuts;
      if (!met.isLds())
        continue;
      const llvm::MachineMemOperand& memory = *instruction.memoperands().front();
      if (memory.getValue())
        met.access->lanes =
            lanes.addressesOf(*memory.getValue(), memory.getOffset(), block.getBasicBlock());
    }
    const llvm::StringRef name = block.getBasicBlock() ? block.getBasicBlock()->getName() : "";
    kernel_.blockNames.push_back(name.empty() ? "bb." + std::to_string(block.getNumber())
                                              : name.str());
    ++section;
  }
  kernel_.metCount = kernel_.instructions.size();
  findObstacles(ldsListsBefore(kernel_), aliases);
  function.setDelegate(this);
}

void PassRecorder::stop(llvm::MachineFunction& function, llvm::AAResults& aliases) {
  function.resetDelegate(this);
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      const int id = ids_.lookup_or(&instruction, -1);
      if (id < 0 || !kernel_[id].access)
        continue;
      kernel_.survivors.push_back(id);
      // The pass also rewrites global addresses in place, to bring them onto one base.
      if (!kernel_[id].isLds())
        kernel_.instructions[id].access = decodeAccess(instruction, kernel_.gpu);
    }
  }
  // A merge may have moved an access into the way of another.
  findObstacles(ldsListsBefore(kernel_), aliases);
  findObstacles(otherListsAfter(kernel_), aliases);
}

Origin PassRecorder::originOf(const llvm::MachineInstr& instruction) {
  return {.instruction = tags_.lookup_or(instruction.peekDebugInstrNum(), -1),
          .line = userLine(instruction.getDebugLoc().get()),
          .mir = mirText(instruction, slots_)};
}

int PassRecorder::idOf(llvm::MachineInstr& instruction) {
  const auto [entry, isNew] = ids_.try_emplace(&instruction, live_.size());
  if (!isNew)
    return entry->second;
  const llvm::DILocation* place = userLocation(instruction.getDebugLoc().get());
  kernel_.instructions.push_back(
      {.opcode = opcodeName(instruction),
       .mir = mirText(instruction, slots_),
       .cuts = instruction.hasOrderedMemoryRef() || instruction.hasUnmodeledSideEffects(),
       .line = userLine(place),
       .column = place ? static_cast<int>(place->getColumn()) : 0,
       .access = decodeAccess(instruction, kernel_.gpu)});
  live_.push_back(&instruction);
  if (instruction.mayLoadOrStore())
    tags_[instruction.getDebugInstrNum()] = entry->second;
  return entry->second;
}

void PassRecorder::MF_HandleInsertion(llvm::MachineInstr& instruction) {
  // Its operands are not there yet.
  if (instruction.getDesc().mayLoad() || instruction.getDesc().mayStore())
    inserted_ = &instruction;
}

void PassRecorder::MF_HandleRemoval(llvm::MachineInstr& instruction) {
  const int id = idOf(instruction);
  ids_.erase(&instruction);
  live_[id] = nullptr;
  if (!inserted_ || !instruction.mayLoadOrStore())
    return;
  if (!kernel_[id].isLds())
    kernel_.instructions[id].access = decodeAccess(instruction, kernel_.gpu);
  if (!removed_) {
    removed_ = id;
    return;
  }
  recordMerge(*std::exchange(removed_, std::nullopt), id);
  inserted_ = nullptr;
}

void PassRecorder::recordMerge(int first, int second) {
  Merge merge{.low = first, .high = second, .merged = idOf(*inserted_)};
  if (kernel_[first].access && kernel_[second].access &&
      kernel_.access(second).offset < kernel_.access(first).offset)
    std::swap(merge.low, merge.high);
  Instruction& merged = kernel_.instructions[merge.merged];
  merged.block = kernel_[first].block;
  merged.section = kernel_[first].section;
  merged.line = kernel_[merge.low].line;
  merged.column = 0;
  if (merged.isLds() && merged.access->base != kernel_.access(first).base)
    recordNewBase(merge);
  kernel_.merges.push_back(merge);
}

/// The pair's address is the sum of the old base and a constant that was moved into a register.
void PassRecorder::recordNewBase(Merge& merge) {
  const llvm::MachineRegisterInfo& registers = inserted_->getMF()->getRegInfo();
  llvm::MachineInstr& addition =
      *registers.getVRegDef(inserted_->explicit_uses().begin()->getReg());
  const llvm::MachineInstr& constant =
      *registers.getVRegDef(addition.explicit_uses().begin()->getReg());
  merge.addition = idOf(addition);
  merge.baseBytes = constant.getOperand(1).getImm();
}

/// The pass moves the later of two loads up, and the earlier of two stores down.
void PassRecorder::findObstacles(const std::vector<AccessList>& lists, llvm::AAResults& aliases) {
  for (const AccessList& list : lists) {
    for (std::size_t place = 1; place < list.size(); ++place) {
      llvm::MachineInstr* low = live_[list[place - 1]];
      llvm::MachineInstr* high = live_[list[place]];
      if (!low || !high)
        continue;
      auto [passed, lowIsEarlier] = between(low, high);
      const llvm::MachineInstr& moving = lowIsEarlier == low->mayLoad() ? *high : *low;
      if (moving.mayLoad())
        std::ranges::reverse(passed);
      for (llvm::MachineInstr* other : passed) {
        const bool mayAlias = other->mayLoadOrStore() && moving.mayAlias(&aliases, *other, true);
        if (mayAlias || sharesRegister(moving, *other)) {
          kernel_.obstacles.insert({{list[place - 1], list[place]}, {idOf(*other), mayAlias}});
          break;
        }
      }
    }
  }
}

} // namespace passwalk::lds
