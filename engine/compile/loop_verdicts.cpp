#include "engine/compile/loop_verdicts.h"

#include "engine/compile/real_pipeline.h"
#include "engine/frontend/lines.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace passwalk {
namespace {

using Fate = LoopVerdict::Fate;
using Functions = std::set<const llvm::Function*>;

void addWithCallees(const llvm::Function& function, Functions& functions) {
  if (!functions.insert(&function).second)
    return;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    for (const llvm::Value* operand : instruction.operands())
      if (const auto* callee = llvm::dyn_cast<llvm::Function>(operand))
        addWithCallees(*callee, functions);
}

LoopVerdict locate(const llvm::Loop& loop) {
  LoopVerdict verdict{.symbol = loop.getHeader()->getParent()->getName().str(),
                      .fate = loop.isInnermost() ? Fate::Scalar : Fate::HoldsLoops};
  const llvm::DILocation* place = userLocation(loop.getStartLoc().get());
  if (!place)
    return verdict;
  verdict.origin = place->getScope()->getSubprogram()->getLinkageName();
  verdict.buildsOrDestroys = buildsOrDestroys(loop.getStartLoc().get());
  verdict.isLibrarys = libraryCallee(loop.getStartLoc().get()) != nullptr;
  verdict.knowsItsStart = loop.getLoopID() != nullptr;
  verdict.line = static_cast<int>(place->getLine());
  verdict.column = static_cast<int>(place->getColumn());
  while ((place = userLocation(place->getInlinedAt())))
    verdict.callLines.push_back(static_cast<int>(place->getLine()));
  return verdict;
}

void readDecision(LoopVerdict& verdict, const Remark& remark) {
  if (remark.name == "Vectorized")
    verdict.fate = Fate::Vectorized;
  for (const auto& [key, value] : remark.arguments) {
    if (key == "VectorizationFactor") {
      verdict.isScalable = value.starts_with("vscale");
      verdict.width = parseInteger(split(value, ' ').back()).value_or(1);
    } else if (key == "InterleaveCount") {
      verdict.interleave = parseInteger(value).value_or(1);
    }
  }
}

class Judge {
public:
  explicit Judge(llvm::LLVMContext& context) : log_(context) {}

  void before(const PassRun& run) {
    log_.take();
    if (run.loop)
      current_ = locate(*run.loop);
    if (run.name != "loop-vectorize")
      return;
    owners_.clear();
    const llvm::LoopInfo loops{llvm::DominatorTree(*run.function)};
    // Inner loops come later, and so keep their own blocks.
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
      for (const llvm::BasicBlock* block : loop->blocks())
        owners_[block] = verdicts.size();
      verdicts.push_back(locate(*loop));
    }
  }

  void after(const PassRun& run) {
    for (Remark& remark : log_.take()) {
      if (run.name == "loop-vectorize")
        noteVectorizer(std::move(remark));
      else if (remark.kind == Remark::Kind::Passed)
        noteRemoval(remark);
    }
  }

  std::vector<LoopVerdict> verdicts;

private:
  void noteVectorizer(Remark remark) {
    const auto owner = owners_.find(remark.block);
    if (owner == owners_.end())
      return;
    LoopVerdict& verdict = verdicts[owner->second];
    if (remark.kind == Remark::Kind::Passed)
      readDecision(verdict, remark);
    verdict.remarks.push_back(std::move(remark));
  }

  /// A loop that became `memset` is deleted afterwards, and so has two entries, in that order.
  void noteRemoval(const Remark& remark) {
    if (remark.name == "FullyUnrolled")
      current_.fate = Fate::Unrolled;
    else if (remark.pass == "loop-idiom")
      current_.fate = Fate::LibraryCall;
    else if (remark.pass == "loop-delete")
      current_.fate = Fate::Deleted;
    else
      return;
    verdicts.push_back(current_);
    verdicts.back().remarks = {remark};
  }

  RemarkLog log_;
  LoopVerdict current_;
  std::map<const llvm::BasicBlock*, std::size_t> owners_;
};

} // namespace

std::vector<LoopVerdict> judgeLoops(Program& program, const llvm::Function* only) {
  Functions wanted;
  if (only)
    addWithCallees(*only, wanted);
  Functions finished;
  Judge judge(*program.context);
  const PassWatcher watcher{.allows =
                                [&](const PassRun& run) {
                                  return run.function ? !finished.contains(run.function) &&
                                                            (!only || wanted.contains(run.function))
                                                      : finished.empty();
                                },
                            .before = [&](const PassRun& run) { judge.before(run); },
                            .after =
                                [&](const PassRun& run, bool /*changed*/) {
                                  judge.after(run);
                                  if (run.name == "loop-vectorize")
                                    finished.insert(run.function);
                                }};
  if (program.isPrepared) {
    Pipeline pipeline(*program.module);
    watch(pipeline.callbacks(), watcher);
    pipeline.run("function(loop-vectorize)");
  } else {
    optimize(program, *program.module, watcher);
  }
  std::erase_if(judge.verdicts, [](const LoopVerdict& verdict) { return verdict.line == 0; });
  return std::move(judge.verdicts);
}

} // namespace passwalk
