#pragma once

#include "engine/frontend/program.h"
#include "engine/labs/alias/facts/pass_runs.h"

#include <memory>
#include <set>
#include <span>

namespace passwalk::alias {

class Outliner;

/// Runs passes on copies of a function, with some of alias analysis's answers withheld.
class PassRunner {
public:
  PassRunner(const Program& program, const llvm::Function& function, Providers providers);
  ~PassRunner();

  /// What the pass asks, and what it does with the answers.
  ClientRun run(const Client& client) const;
  /// Marks the answers that the pass cannot do without.
  void findDecisive(ClientRun& run) const;
  /// The result when every provider says "maybe" on these topics.
  Snapshot runWithout(const Client& client, const std::set<std::string>& topics) const;

  /// The accesses that LICM leaves in a loop, and takes out once each MayAlias is a NoAlias.
  std::vector<OutlineLine> heldInLoops() const;

  /// The module that the passes start from.
  std::string input() const;

private:
  /// What a pass is told in place of a vague answer.
  enum class Grant { Nothing, NoAlias, NoAliasOrModRef };

  ClientRun attempt(const Client& client, const std::set<std::string>& withheld,
                    Grant grant = Grant::Nothing) const;
  bool dependsOn(const ClientRun& run, std::span<Asked* const> answers) const;
  void bisect(ClientRun& run, std::span<Asked* const> suspects, int& runsLeft) const;

  const Program& program_;
  std::unique_ptr<llvm::Module> module_;
  std::unique_ptr<Outliner> outliner_;
  Providers providers_;
};

} // namespace passwalk::alias
