#pragma once

// Machine code and its live intervals, as rows and spans.

#include "engine/labs/registers/facts/register_file.h"
#include "engine/labs/registers/facts/value_names.h"

#include <llvm/CodeGen/LiveIntervals.h>

namespace passwalk::registers {

class ViewReader {
public:
  using Namer = std::function<std::string(const llvm::MachineOperand&)>;

  ViewReader(llvm::MachineFunction& function, const llvm::Pass& analyses);

  /// Every virtual register that is live somewhere, in the order in which they start.
  std::vector<llvm::Register> liveRegisters() const;
  /// Without a range, a label and a register.
  Piece pieceOf(llvm::Register held) const;
  Spans spansOf(const llvm::LiveRange& live) const;

  /// Each instruction that has a row, with that row. Rows start without text, but for labels.
  const std::vector<std::pair<llvm::MachineInstr*, int>>& instructions() const { return rowOf_; }
  /// `cmp i, n`, `copy s to eax`, `go to B2`. `name` is asked for virtual registers. With
  /// `namesValues` it reads `s = add s, x`. A range holds several values, so else `s ← add`.
  std::string plainText(const llvm::MachineInstr& instruction, const Namer& name,
                        const ValueNames& names, bool namesValues) const;

  llvm::MachineFunction& function;
  llvm::LiveIntervals& intervals;
  const RegisterFile file;
  View view;

private:
  double placeOf(llvm::SlotIndex index) const;

  struct Block {
    llvm::SlotIndex start;
    llvm::SlotIndex end;
    Span rows;
  };
  /// Rows follow the flow of control, and these two the order of LLVM's indices.
  std::vector<Block> blocks_;
  std::map<llvm::SlotIndex, int> starts_;
  std::vector<std::pair<llvm::MachineInstr*, int>> rowOf_;
};

/// LLVM numbers instructions too, when it replaces one that has a number. It starts from here.
inline constexpr unsigned firstForeignTag = 1U << 24;
/// 0 for an instruction that has none of ours.
int tagOf(const llvm::MachineInstr& instruction);

/// `IMUL32rr` is `imul`, `SUBWri` is `sub`, and `V_ADD_F32_e64` is `v_add_f32`.
std::string mnemonicOf(const llvm::MachineInstr& instruction);
/// On x86, where an instruction that computes may take an input from memory.
bool isPartOfAddress(const llvm::MachineOperand& operand);
/// The number or address that an instruction makes from nothing. Empty if it is none, or cannot be
/// told.
std::string constantIn(const llvm::MachineInstr& instruction, const ValueNames& names);

/// The virtual registers that an instruction writes, each once.
std::vector<llvm::Register> resultsOf(const llvm::MachineInstr& instruction);

} // namespace passwalk::registers
