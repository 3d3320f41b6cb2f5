#include "engine/polyhedral/model/generated_run.h"

#include "engine/evaluate/evaluator.h"
#include "engine/polyhedral/model/slider_values.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <polly/CodeGen/CodeGeneration.h>
#include <polly/CodeGen/IslAst.h>

#include <cmath>

namespace passwalk::polyhedral {
namespace {

/// Once a cell is infinite, it no longer tells one order from another.
bool agreesByOverflow(const evaluate::Agreement& agreement) {
  return agreement.verdict == evaluate::Agreement::Verdict::Same &&
         llvm::any_of(agreement.written, [](const evaluate::Written& array) {
           return llvm::any_of(array.cells, [](const evaluate::Cell& cell) {
             return !std::isfinite(std::strtod(cell.original.c_str(), nullptr));
           });
         });
}

} // namespace

GeneratedRun::GeneratedRun(const ScopView& view)
    : scop_(view.scop), generated_(view.scop.getFunction()) {
  llvm::ValueToValueMapTy copies;
  original_ = llvm::CloneFunction(&generated_, copies);
  std::vector<llvm::BasicBlock*> blocks(scop_.getRegion().block_begin(),
                                        scop_.getRegion().block_end());
  generatedPart_ = evaluate::partOf(blocks);
  for (llvm::BasicBlock*& block : blocks)
    block = llvm::cast<llvm::BasicBlock>(copies[block]);
  originalPart_ = evaluate::partOf(blocks);
  for (const auto& [source, value] : sliderValues(view))
    if (llvm::isa<llvm::Instruction>(source))
      fetched_[copies[source]] = value;
}

bool GeneratedRun::generate(FunctionModel& model, polly::DependenceAnalysis::Result& dependences) {
  const std::unique_ptr<polly::IslAstInfo> tree = polly::runIslAstGen(scop_, dependences);
  if (!tree || !polly::runCodeGeneration(scop_, model.detection->regions, *tree))
    return false;
  for (const llvm::BasicBlock& block : generated_)
    if (block.getName() == "polly.start")
      starts_ = {&block};
    else if (block.getName() == "polly.split_new_and_old")
      generatedPart_.entries = {&block};
  return true;
}

evaluate::Agreement GeneratedRun::compare(evaluate::Inputs inputs) const {
  for (const llvm::BasicBlock& block : generated_)
    if (block.getName() == "polly.preload.begin" &&
        llvm::isa<llvm::ConstantInt>(block.getTerminator()->getOperand(0)) &&
        llvm::cast<llvm::ConstantInt>(block.getTerminator()->getOperand(0))->isZero())
      return {.reason = "Polly fails to move the loads of sizes and pointers in front of its new "
                        "loops, and so never enters them",
              .bypassed = true};
  inputs.fetched = fetched_;
  const auto run = [&](bool isAlone) {
    return evaluate::compare(
        {.function = *original_, .part = isAlone ? &originalPart_ : nullptr},
        {.function = generated_, .witnesses = starts_, .part = isAlone ? &generatedPart_ : nullptr},
        inputs);
  };
  evaluate::Agreement agreement = evaluate::wholeOrAlone(run);
  if (!agreesByOverflow(agreement))
    return agreement;
  inputs.spread = evaluate::Spread::Tiny;
  evaluate::Agreement again = evaluate::wholeOrAlone(run);
  return again.verdict == evaluate::Agreement::Verdict::NotRun ? agreement : again;
}

} // namespace passwalk::polyhedral
