#pragma once

// Watches one function through the coalescer, the greedy allocator and the printer.

#include "engine/labs/registers/facts/value_names.h"
#include "engine/labs/registers/facts/view_reader.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace llvm {
class VirtRegMap;
}

namespace passwalk::registers {

class Recorder : private llvm::MachineRegisterInfo::Delegate {
public:
  enum class Naming { ByValue, ByLine };

  Recorder(const Program& program, std::string symbol, Allocation& allocation, Naming naming)
      : symbol_(std::move(symbol)), allocation_(allocation), naming_(naming), names_(program) {}

  BackEndWatcher watcher();
  /// The ranges that an instruction of the final code reads or writes, one on the stack first.
  std::vector<int> rangesIn(const llvm::MachineInstr& instruction) const;

private:
  /// An instruction as it stood before coalescing. Its index is its tag.
  struct Tagged {
    llvm::SlotIndex index;
    /// Empty where the names of ranges say more.
    std::string text;
    std::vector<llvm::Register> results;
    llvm::Register copied;
    /// For each virtual register that it reads: what that holds, if it is known to be no variable.
    std::vector<std::string> inputs;
  };
  /// A range's register in one instruction. No register stands for its stack slot.
  struct Mention {
    int range = 0;
    llvm::MCRegister physical;
  };

  void readLoose(ViewReader reader);
  void noteCoalescing(const ViewReader& reader);
  void readJoined(ViewReader reader, const llvm::Pass& analyses);
  std::map<llvm::Register, int> homesOfLoose(const ViewReader& reader);
  void readPlaced(ViewReader reader, const llvm::Pass& analyses);
  void readSlotRow(View& view, llvm::MachineInstr& instruction, int index, int piece);
  void readPlacedRows(ViewReader& reader, const llvm::VirtRegMap& map,
                      const std::map<int, int>& slots);
  bool isCrowdedOut(int range, const ViewReader& reader, const llvm::VirtRegMap& map) const;

  std::string textOf(const ViewReader& reader, const llvm::MachineInstr& instruction) const;
  /// -1 for a register that the back end added for its own needs.
  int rangeOf(llvm::Register held) const;
  void mention(llvm::MachineInstr& instruction, Mention mention);

  void MRI_NoteNewVirtualRegister(llvm::Register /*made*/) override {}
  void MRI_NoteCloneVirtualRegister(llvm::Register made, llvm::Register from) override {
    ranges_[made] = rangeOf(from);
  }

  std::string symbol_;
  Allocation& allocation_;
  Naming naming_;
  ValueNames names_;
  std::vector<Tagged> tagged_{1};
  /// For each piece of the loose view.
  std::vector<llvm::Register> looseRegisters_;
  std::map<llvm::Register, int> ranges_;
  /// For each range, as it was before the allocator cut it up.
  struct Whole {
    const llvm::TargetRegisterClass* kind = nullptr;
    std::vector<std::pair<llvm::SlotIndex, llvm::SlotIndex>> segments;
    /// The registers that outlast its calls. Empty if it is live across none.
    llvm::BitVector survivors;
  };
  std::vector<Whole> wholes_;
  /// Later passes replace instructions, but hand on their locations.
  std::map<const llvm::DILocation*, std::vector<Mention>> mentions_;
  std::map<const llvm::DILocation*, const llvm::MachineInstr*> owners_;
};

} // namespace passwalk::registers
