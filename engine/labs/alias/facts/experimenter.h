#pragma once

#include "engine/labs/alias/model/experiments.h"

#include <memory>
#include <set>
#include <span>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace passwalk::alias {

/// Runs passes on copies of a function, with some of alias analysis's answers withheld.
class Experimenter {
public:
  Experimenter(const llvm::Function& function, Providers providers, bool isIr);
  ~Experimenter();

  /// What the pass asks, and what it does with the answers.
  ClientRun run(const Client& client) const;
  /// Marks the answers that the pass cannot do without.
  void findDecisive(ClientRun& run) const;
  /// The result when every provider says "maybe" on these topics.
  Snapshot runWithout(const Client& client, const std::set<std::string>& topics) const;

  /// The module that the passes start from.
  std::string input() const;

private:
  ClientRun attempt(const Client& client, const std::set<std::string>& withheld) const;
  bool dependsOn(const ClientRun& run, std::span<Asked* const> answers) const;
  void bisect(ClientRun& run, std::span<Asked* const> suspects, int& runsLeft) const;

  std::unique_ptr<llvm::Module> module_;
  const llvm::Function* function_;
  Providers providers_;
  bool isIr_;
};

} // namespace passwalk::alias
