#pragma once

#include "engine/labs/vectorize/facts/attempt.h"
#include "engine/labs/vectorize/facts/configuration.h"
#include "engine/labs/vectorize/facts/costs.h"
#include "engine/labs/vectorize/facts/final_loop.h"
#include "engine/labs/vectorize/facts/loop_place.h"
#include "engine/labs/vectorize/facts/run_time_checks.h"
#include "engine/labs/vectorize/facts/vectorizer.h"

namespace passwalk::vectorize {

/// A function at the point in the pipeline where the vectorizer gets it.
class PreparedFunction {
public:
  /// `name` is the value of the option `function`.
  PreparedFunction(const Program& program, llvm::Function& function, const std::string& name,
                   Configuration configuration);
  ~PreparedFunction();

  /// With what the compiler makes of the flags filled in.
  const Configuration& configuration() const { return configuration_; }
  /// The innermost loops, which are the only ones that the pass takes, in source order.
  const std::vector<LoopPlace>& places() const { return places_; }
  const std::vector<LostLoop>& lostLoops() const { return lost_; }

  /// A parameter is `restrict`, or was one of a helper that has been inlined.
  bool usesRestrict() const { return usesRestrict_; }

  Attempt vectorize(std::size_t loop);
  /// Only what the pass decides, with no skeleton.
  Outcome decide(std::size_t loop);
  Costs costs(std::size_t loop, const Outcome& outcome);
  RunTimeChecks checks(std::size_t loop);
  /// At a forced width, or else as the pass decides. Only from source, and for a processor.
  std::optional<FinalLoop> finish(std::size_t loop, const WidthCost* forced);

  /// The function that holds a loop. Past the last loop, what is left of the user's function.
  std::string ir(std::size_t loop) const;
  /// The same as a module, with the options as loop metadata.
  std::string input(std::size_t loop) const;
  /// The arguments with which `opt` does to that module what the lab does.
  std::string optArguments() const;

private:
  void addLoops(llvm::Function& host, const std::function<bool(const llvm::Loop&)>& belongs);
  void placeLoops(const std::string& name, const std::vector<llvm::Function*>& callers);
  const llvm::Function* hostOf(std::size_t loop) const;

  const Program& program_;
  source::Names names_;
  Configuration configuration_;
  std::unique_ptr<Pipeline> pipeline_;
  std::optional<Vectorizer> vectorizer_;
  const llvm::Function* remains_ = nullptr;
  std::vector<llvm::Loop*> loops_;
  std::vector<LoopPlace> places_;
  std::vector<LostLoop> lost_;
  std::map<const llvm::Loop*, int> writtenLines_;
  bool usesRestrict_ = false;
};

} // namespace passwalk::vectorize
