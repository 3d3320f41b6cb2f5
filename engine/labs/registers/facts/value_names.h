#pragma once

// Which of the user's values a virtual register holds. LLVM tracks that for variables, so every
// value is made a variable of ours just for the time of instruction selection.

#include "engine/source/names.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/CodeGen/Register.h>

#include <map>

namespace llvm {
class DILocalVariable;
class Function;
class MachineFunction;
class MachineInstr;
class MachineOperand;
} // namespace llvm

namespace passwalk::registers {

/// In characters.
inline constexpr int longestLabel = 15;

struct ValueName {
  /// A variable, an expression or a phrase.
  std::string name;
  bool isVariable = false;
  /// The one operation that makes it: `x - c`. Empty for a phi, a conversion or an argument.
  std::string operation;
  /// For a name that is too long for a label, or a phrase: `scanf(…)`, `&a[…]`. May be empty.
  std::string brief;
  /// The user's array or variable that it points into. May be empty.
  std::string array;
  /// Where a GPU fetches a kernel's arguments: whose each word is, or empty for padding.
  std::vector<std::string> words;
  /// Of an integer to a float.
  bool isConversion = false;
};

class ValueNames {
public:
  explicit ValueNames(const Program& program) : names_(program) {}

  /// Just before instruction selection, and just after it.
  void mark(llvm::Function& function);
  void collect(llvm::MachineFunction& function);
  /// Names the registers that were added since, by what they load, or by copies to or from them.
  void spreadAlongCopies(const llvm::MachineFunction& function);

  std::string nameOf(const llvm::Value& value) const;
  /// May be null.
  const ValueName* find(llvm::Register held) const;
  /// The kernel's arguments in the part of a fetch that an operand names. May be empty.
  std::string argumentsIn(const llvm::MachineOperand& operand) const;
  /// What an instruction reads from memory, if that is all of one of the user's loads. May be null.
  const ValueName* readBy(const llvm::MachineInstr& instruction) const;
  /// What a store writes to. May be empty.
  std::string cellOf(const llvm::MachineInstr& store) const;
  /// The array or variable that an instruction reads or writes. May be empty.
  std::string arrayOf(const llvm::MachineInstr& access) const;

private:
  ValueName describe(llvm::Value& value) const;
  std::string operationOf(const llvm::Instruction& instruction) const;
  /// With each operand that a variable was given under that name, and not spelled out.
  std::string withVariables(std::string text, const llvm::Instruction& instruction) const;
  void settleConversion(const llvm::Instruction& cast, ValueName& made) const;
  void settleOperation(const llvm::Instruction& instruction);
  std::string arrayOf(const llvm::Value& pointer) const;

  /// Empty unless the source has a read there.
  std::string readAt(const llvm::DILocation* place, const llvm::Value& pointer,
                     std::uint64_t bytes) const;
  void readMark(const llvm::MachineInstr& mark);
  /// For a load whose value was cut up or widened, and so lost its mark.
  void nameLoaded(const llvm::MachineInstr& load);

  source::Names names_;
  llvm::DenseMap<const llvm::Value*, ValueName> values_;
  std::map<const llvm::DILocalVariable*, ValueName> marks_;
  std::map<llvm::Register, ValueName> registers_;
  /// By their slots.
  std::map<int, ValueName> stackArguments_;
};

/// A GPU's back end adds these itself, at the source location of whatever follows.
bool isFromLaunch(const llvm::Value& value);

/// What a `COPY`, or an instruction like it, reads.
const llvm::MachineOperand& sourceOf(const llvm::MachineInstr& copy);

} // namespace passwalk::registers
