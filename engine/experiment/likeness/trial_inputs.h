#pragma once

// The numbers that one trial of the plan gives to a function's parameters, members and globals.

#include "engine/evaluate/edit.h"
#include "engine/experiment/likeness/plan.h"

#include <llvm/ADT/SetVector.h>

namespace passwalk::likeness {

class TrialInputs {
public:
  TrialInputs(llvm::Function& original, const llvm::Function& edited,
              const evaluate::Conditions& conditions);

  int sizeCount() const;
  evaluate::Inputs inputsFor(const Trial& trial, std::int64_t mostSteps) const;
  /// One for each integer parameter or global; see `settingText`.
  std::vector<std::string> settingsOf(const evaluate::Inputs& inputs) const;

  Roles roles;
  /// The constants that either version compares with.
  std::vector<double> thresholds;

private:
  void giveThresholds(evaluate::Inputs& inputs, std::size_t first) const;
  /// For a parameter of the original, or the load of a member.
  void give(const llvm::Value& input, std::int64_t number, evaluate::Inputs& inputs) const;
  /// `sizes` are in ascending order.
  void giveStridesAndCursors(const Trial& trial, const std::vector<std::int64_t>& sizes,
                             evaluate::Inputs& inputs) const;
  void giveSizes(const Trial& trial, evaluate::Inputs& inputs) const;
  /// In some trials, the parameters that are no sizes are negative or extreme.
  std::map<std::string, std::int64_t> dataFor(const Trial& trial) const;
  /// "n = 13". Empty for several members that arrive packed into one number.
  std::string settingText(const std::string& name, std::int64_t number) const;
  std::vector<std::string> integerInputs() const;
  const std::string& nameOf(const llvm::Argument& argument) const;

  const llvm::Function& original_;
  const evaluate::Conditions& conditions_;
  llvm::SetVector<llvm::Function*> reached_;
};

} // namespace passwalk::likeness
