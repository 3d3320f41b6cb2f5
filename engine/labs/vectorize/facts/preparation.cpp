#include "engine/labs/vectorize/facts/preparation.h"

#include "engine/frontend/lines.h"
#include "engine/passes/llvm_flags.h"
#include "engine/passes/pipeline.h"
#include "engine/passes/target.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace passwalk::vectorize {
namespace {

using Functions = llvm::SmallPtrSet<const llvm::Function*, 8>;

void addWithCallees(const llvm::Function& function, Functions& functions) {
  if (!functions.insert(&function).second)
    return;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    for (const llvm::Value* operand : instruction.operands())
      if (const auto* callee = llvm::dyn_cast<llvm::Function>(operand))
        addWithCallees(*callee, functions);
}

const llvm::Loop* loopIn(const llvm::Any& unit) {
  const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit);
  return loop ? *loop : nullptr;
}

/// Null for a pass on the whole module, or on a group of functions.
const llvm::Function* functionIn(const llvm::Any& unit) {
  if (const llvm::Loop* loop = loopIn(unit))
    return loop->getHeader()->getParent();
  if (const auto* group = llvm::any_cast<const llvm::LazyCallGraph::SCC*>(&unit))
    return (*group)->size() == 1 ? &(*group)->begin()->getFunction() : nullptr;
  const auto* function = llvm::any_cast<const llvm::Function*>(&unit);
  return function ? *function : nullptr;
}

/// Clang marks each back edge with the place where its loop starts.
std::set<int> loopLines(const llvm::Function& function) {
  std::set<int> lines;
  for (const llvm::BasicBlock& block : function)
    if (const llvm::MDNode* id = block.back().getMetadata(llvm::LLVMContext::MD_loop);
        id && id->getNumOperands() > 1)
      if (const auto* start = llvm::dyn_cast<llvm::DILocation>(id->getOperand(1)))
        lines.insert(userLine(start));
  lines.erase(0);
  return lines;
}

bool isUsedAfter(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [&](const llvm::Instruction& instruction) {
      return llvm::any_of(instruction.users(), [&](const llvm::User* user) {
        return !loop.contains(llvm::cast<llvm::Instruction>(user));
      });
    });
  });
}

/// Notes which pass removes each loop. The pass to blame is often an earlier one, which did the
/// loop's work some other way and left it empty.
class LoopWatch {
public:
  explicit LoopWatch(const llvm::Function& function)
      : function_(function), alive_(loopLines(function)) {}

  void before(const llvm::Loop* loop) {
    wasUsedAfter_ = loop && loop->getHeader()->getParent() == &function_ && isUsedAfter(*loop);
  }

  void after(llvm::StringRef pass, const llvm::Loop* loop, bool changed) {
    if (!changed)
      return;
    if (loop && loop->getHeader()->getParent() == &function_) {
      const int line = userLine(loop->getStartLoc().get());
      if (pass == "loop-idiom")
        emptied_[line] = {line, LostLoop::Fate::LibraryCall, pass.str()};
      else if (pass == "indvars" && wasUsedAfter_ && !isUsedAfter(*loop))
        emptied_.insert({line, {line, LostLoop::Fate::Formula, pass.str()}});
    }
    const std::set<int> before = std::exchange(alive_, loopLines(function_));
    for (const int line : before)
      if (!alive_.contains(line))
        lost_[line] =
            pass == "loop-unroll-full" ? LostLoop{line, LostLoop::Fate::Unrolled, pass.str()}
            : emptied_.contains(line)  ? emptied_[line]
                                       : LostLoop{line, LostLoop::Fate::Deleted, pass.str()};
  }

  std::vector<LostLoop> lost() const {
    const auto loops = llvm::make_second_range(lost_);
    return {loops.begin(), loops.end()};
  }

private:
  const llvm::Function& function_;
  std::set<int> alive_;
  bool wasUsedAfter_ = false;
  std::map<int, LostLoop> emptied_;
  std::map<int, LostLoop> lost_;
};

} // namespace

std::vector<LostLoop> optimizeUpToVectorizer(llvm::Function& function,
                                             const Configuration& configuration) {
  if (configuration.keepsLoops)
    applyFlags({{"replexitval", "never"}, {"disable-loop-idiom-all", "true"}});
  Functions wanted;
  addWithCallees(function, wanted);
  LoopWatch watch(function);
  Functions arrived;

  Pipeline pipeline(*function.getParent(), {.tune = [&](llvm::PipelineTuningOptions& tuning) {
    tuning.LoopUnrolling = configuration.unrollsEarly;
  }});
  llvm::PassInstrumentationCallbacks& callbacks = pipeline.callbacks();
  callbacks.registerShouldRunOptionalPassCallback([&](llvm::StringRef pass, const llvm::Any& unit) {
    const llvm::Function* subject = functionIn(unit);
    if (pass == "LoopVectorizePass")
      arrived.insert(subject);
    return !arrived.contains(&function) &&
           (!subject || (wanted.contains(subject) && !arrived.contains(subject)));
  });
  callbacks.registerBeforeNonSkippedPassCallback(
      [&](llvm::StringRef /*pass*/, const llvm::Any& unit) { watch.before(loopIn(unit)); });
  callbacks.registerAfterPassCallback(
      [&](llvm::StringRef pass, const llvm::Any& unit, const llvm::PreservedAnalyses& kept) {
        watch.after(callbacks.getPassNameForClassName(pass), loopIn(unit), !kept.areAllPreserved());
      });
  callbacks.registerAfterPassInvalidatedCallback(
      [&](llvm::StringRef pass, const llvm::PreservedAnalyses& /*kept*/) {
        watch.after(callbacks.getPassNameForClassName(pass), nullptr, true);
      });
  // No pass may drop the function, or change its parameters, because all its callers are known.
  function.setLinkage(llvm::GlobalValue::ExternalLinkage);
  pipeline.run("default<O2>");
  return watch.lost();
}

void applyToIr(llvm::Function& function, const Configuration& configuration) {
  if (const Target& target = configuration.target; !target.triple.empty()) {
    const auto machine = createTargetMachine(target.triple);
    function.getParent()->setTargetTriple(machine->getTargetTriple());
    function.getParent()->setDataLayout(machine->createDataLayout());
    function.addFnAttr("target-cpu", target.cpu);
    function.addFnAttr("target-features", target.features);
    if (target.isScalable && !function.hasFnAttribute(llvm::Attribute::VScaleRange))
      function.addFnAttr(llvm::Attribute::getWithVScaleRangeArgs(function.getContext(), 1, 16));
  }
  if (!configuration.fastMath)
    return;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::isa<llvm::FPMathOperator>(instruction))
      instruction.setFast(true);
}

} // namespace passwalk::vectorize
