#pragma once

// A remark says which test failed, but not at which expression. This finds the expressions.

#include "engine/labs/vectorize/facts/loop_facts.h"
#include "engine/source/names.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace passwalk {
class Pipeline;
} // namespace passwalk

namespace passwalk::vectorize {

std::vector<Obstacle> findObstacles(llvm::Loop& loop, Pipeline& pipeline,
                                    const source::Names& names, const std::vector<LostLoop>& lost);

/// A loop, with the questions that several kinds of obstacle ask of it.
struct LoopScan {
  LoopScan(llvm::Loop& loop, Pipeline& pipeline, const source::Names& names);

  /// The loads and calls in the loop that a value is computed from, over any number of iterations.
  std::vector<llvm::Instruction*> sourcesOf(llvm::Value& value) const;
  /// It would give the same in every iteration, if memory stayed as it is.
  bool isSteady(llvm::Instruction& source) const;
  /// The store or call that alias analysis cannot keep apart from what `source` reads. May be null.
  llvm::Instruction* writerOf(llvm::Instruction& source) const;
  /// Nothing if no writer is to blame.
  std::optional<Obstacle> reload(Obstacle::Kind kind, llvm::Instruction& source) const;
  /// Of an access or a call.
  std::string text(const llvm::Instruction& instruction) const;
  Obstacle at(Obstacle::Kind kind, const llvm::Instruction& subject,
              const llvm::Instruction* other = nullptr) const;

  llvm::Loop& loop;
  Pipeline& pipeline;
  const source::Names& names;
  llvm::ScalarEvolution& evolution;
  llvm::AAResults& aliases;
  std::vector<llvm::Instruction*> instructions;
};

void addMemoryObstacles(const LoopScan& scan, std::vector<Obstacle>& found);

} // namespace passwalk::vectorize
