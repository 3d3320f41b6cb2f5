#pragma once

#include "engine/labs/pipeline/facts/facts.h"
#include "engine/source/names.h"

#include <llvm/IR/ValueMap.h>

namespace passwalk::pipeline {

/// A cast that a pass makes for `i < n` stands at its place, but is not that comparison.
enum class Family { Comparison, Arithmetic, Other };

/// Reads one function again and again while passes change it, and remembers its values.
class IrReader {
public:
  IrReader(const Program& program, LinePool& pool) : names_(program), pool_(pool) {}

  struct Reading {
    Code code;
    /// Two of these differ just when the function prints differently in a compile without `-g`.
    std::string exactText;
  };
  Reading read(const llvm::Function& function);

  /// Gives back their lines to the instructions that lost them, so that the assembly has them too.
  void restoreLines(llvm::Function& function) const;

private:
  struct Origin {
    const llvm::DILocation* location = nullptr;
    std::string quote;
    Family family = Family::Other;
  };
  struct Known {
    /// Stands in for the name, if it has none.
    int number = -1;
    std::optional<Origin> origin;
  };
  /// What replaces a value is another value.
  struct ByIdentity : llvm::ValueMapConfig<const llvm::Value*> {
    enum : bool { FollowRAUW = false }; // NOLINT(readability-identifier-naming)
  };

  std::vector<std::string> lastingNames(const llvm::Function& function);
  std::string nameOf(const llvm::BasicBlock& block);
  Origin originOf(const llvm::Instruction& instruction);
  CodeLine describe(const llvm::Instruction& instruction);

  source::Names names_;
  LinePool& pool_;
  llvm::ValueMap<const llvm::Value*, Known, ByIdentity> known_;
  /// An entry moves on to the value that replaces its own.
  llvm::ValueMap<const llvm::Value*, Origin> heirs_;
  std::map<std::pair<const llvm::DILocation*, std::string>, std::string> quotes_;
  int numbersGiven_ = 0;
  int readings_ = 0;
};

/// Far quicker than a reading. It covers what passes are known to change without saying so.
std::size_t glanceAt(const llvm::Function& function);

} // namespace passwalk::pipeline
