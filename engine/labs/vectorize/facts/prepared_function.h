#pragma once

#include "engine/labs/vectorize/facts/attempt.h"
#include "engine/labs/vectorize/facts/configuration.h"

namespace passwalk::vectorize {

Interest interestIn(llvm::Function& function);

/// A function at the point in `-O2` where the vectorizer gets it.
class PreparedFunction {
public:
  PreparedFunction(const Program& program, llvm::Function& function,
                   const Configuration& configuration);
  ~PreparedFunction();

  /// Of the innermost loops, which are the only ones that the pass takes, in source order.
  std::vector<int> loopLines() const;
  const std::vector<LostLoop>& lostLoops() const { return lost_; }
  Attempt vectorize(std::size_t loop);

  std::string ir() const;
  /// A module, with the options as loop metadata, and the flags with which `opt` does the same to
  /// it.
  std::string input() const;
  const std::string& flags() const { return flags_; }

private:
  llvm::Function& function_;
  std::vector<LostLoop> lost_;
  std::unique_ptr<Pipeline> pipeline_;
  std::vector<llvm::Loop*> loops_;
  std::string flags_;
};

} // namespace passwalk::vectorize
