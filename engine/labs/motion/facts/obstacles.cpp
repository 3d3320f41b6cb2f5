// LICM says little about what it leaves. These are its own tests, put to the same analyses.

#include "engine/frontend/lines.h"
#include "engine/labs/motion/facts/finders.h"
#include "engine/passes/loop_memory.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MustExecute.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace passwalk::motion {
namespace {

using llvm::Instruction;
using llvm::isa;
using Instructions = std::vector<Instruction*>;

/// LICM's `licm-mssa-optimization-cap`, the lower of its two limits.
constexpr int mostAccesses = 100;

Instructions instructionsIn(const llvm::Loop& loop) {
  Instructions all;
  for (llvm::BasicBlock* block : loop.blocks())
    for (Instruction& instruction : *block)
      all.push_back(&instruction);
  return all;
}

/// The loop's loads and stores of the cell that `access` names, itself among them.
Instructions cellOf(Loaded& loaded, const llvm::Loop& loop, const Instruction& access) {
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
  Instructions cell = instructionsIn(loop);
  std::erase_if(cell, [&](const Instruction* other) {
    const llvm::Value* others = llvm::getLoadStorePointerOperand(other);
    return !pointer || !others || !loop.isLoopInvariant(others) ||
           llvm::getLoadStoreType(other) != llvm::getLoadStoreType(&access) ||
           !loaded.get<llvm::AAManager>().isMustAlias(pointer, others);
  });
  return cell;
}

Instructions suspectsOf(Loaded& loaded, const llvm::Loop& loop, const Instruction& subject) {
  Instructions suspects = conflictsIn(loop, subject, loaded.get<llvm::AAManager>());
  const Instructions cell = cellOf(loaded, loop, subject);
  std::erase_if(suspects, [&](Instruction* each) { return llvm::is_contained(cell, each); });
  return suspects;
}

/// A `memcpy` writes, but may only read the subject's cell.
bool mayWriteTo(const Instruction& other, const Instruction& subject, Loaded& loaded) {
  return other.mayWriteToMemory() &&
         (!isa<llvm::CallBase>(other) || llvm::isModSet(loaded.get<llvm::AAManager>().getModRefInfo(
                                             &other, llvm::MemoryLocation::getOrNone(&subject))));
}

/// What clang adds for a `catch` is no call of the user's that might not return.
bool isCatchWork(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::StringRef name = call ? call->getCalledOperand()->getName() : "";
  return name.starts_with("llvm.eh.") || name.ends_with("_begin_catch") ||
         name.ends_with("_end_catch");
}

/// What the loop's other instructions mean for this one.
void addNeighbours(Conditions& found, Loaded& loaded, const llvm::Loop& loop,
                   Instruction& instruction, const Recall& recall) {
  const llvm::DominatorTree& dominators = loaded.get<llvm::DominatorTreeAnalysis>();
  const Instructions suspects = suspectsOf(loaded, loop, instruction);
  const Instructions cell = cellOf(loaded, loop, instruction);
  int accesses = 0;
  for (Instruction* other : instructionsIn(loop)) {
    accesses += other->mayReadOrWriteMemory();
    if (llvm::is_contained(suspects, other))
      (mayWriteTo(*other, instruction, loaded) ? found.writers : found.readers)
          .push_back(recall(*other));
    else if (other->mayWriteToMemory() && other != &instruction && !isMarker(*other) &&
             instruction.mayReadOrWriteMemory() && !llvm::is_contained(cell, other))
      found.harmless.push_back(recall(*other));
    if (!found.readingWriter && isa<llvm::CallBase>(other) && llvm::is_contained(suspects, other) &&
        !recall(*other).isMinor &&
        llvm::isRefSet(loaded.get<llvm::AAManager>().getModRefInfo(
            other, llvm::MemoryLocation::getOrNone(&instruction))))
      found.readingWriter = recall(*other);
    if (!found.barrier && other != &instruction && !other->isTerminator() && !isCatchWork(*other) &&
        !llvm::isGuaranteedToTransferExecutionToSuccessor(other) &&
        (isa<llvm::StoreInst>(instruction) || dominators.dominates(other, &instruction)))
      found.barrier = recall(*other);
    // LICM moves no write past a load, whatever the two touch.
    if (!found.otherRead && found.writes && isa<llvm::CallBase>(instruction) &&
        isa<llvm::LoadInst>(other) &&
        (!dominators.dominates(&instruction, other) ||
         !conflictsIn(loop, *other, loaded.get<llvm::AAManager>()).empty()))
      found.otherRead = recall(*other);
  }
  for (std::vector<Work>* works : {&found.writers, &found.readers, &found.harmless})
    std::ranges::stable_sort(*works, {}, [](const Work& work) {
      return std::tuple(work.isMinor, !work.meetsThreads, work.onlySetsErrno);
    });
  found.isCrowded = accesses > mostAccesses;
}

/// The values from which it is worked out, without looking into memory.
std::set<const llvm::Value*> inputsOf(const llvm::Value& value, int depth = 4) {
  if (isa<llvm::Constant>(value))
    return {};
  std::set<const llvm::Value*> inputs{&value};
  if (depth > 0 && isa<llvm::CastInst, llvm::BinaryOperator, llvm::CmpInst, llvm::SelectInst,
                       llvm::GetElementPtrInst, llvm::FreezeInst>(value))
    for (const llvm::Value* operand : llvm::cast<Instruction>(value).operand_values())
      inputs.merge(inputsOf(*operand, depth - 1));
  return inputs;
}

/// The loop's branches of which only one way leads to the instruction.
void addGuards(Conditions& found, Loaded& loaded, const llvm::Loop& loop,
               const Instruction& instruction, const Recall& recall) {
  const llvm::DominatorTree& dominators = loaded.get<llvm::DominatorTreeAnalysis>();
  const llvm::BasicBlock* home = instruction.getParent();
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
  const llvm::Value* divisor = found.isDivision ? instruction.getOperand(1) : nullptr;
  const auto risky = inputsOf(*(pointer ? pointer : divisor ? divisor : &instruction));
  for (const auto* node = dominators.getNode(home)->getIDom();
       node && loop.contains(node->getBlock()); node = node->getIDom()) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(node->getBlock()->getTerminator());
    if (!branch || !branch->isConditional() ||
        loaded.get<llvm::LoopAnalysis>().getLoopFor(node->getBlock()) != &loop ||
        llvm::none_of(branch->successors(), [&](const llvm::BasicBlock* next) {
          return dominators.dominates(llvm::BasicBlockEdge(node->getBlock(), next), home);
        }))
      continue;
    found.isTestedFirst |= llvm::any_of(inputsOf(*branch->getCondition()),
                                        [&](const auto* input) { return risky.contains(input); });
    if (found.guard || found.guardingLoopLine > 0)
      continue;
    // Clang gives the branch of a loop's test the place of the loop.
    if (!loaded.describer.usesIrNames() &&
        llvm::any_of(loop.getLoopsInPreorder(), [&](const llvm::Loop* each) {
          // Of a test with `&&`, rotation leaves the second half at the top.
          return (each != &loop || !loop.isRotatedForm()) &&
                 each->getStartLoc().isSameSourceLocation(branch->getDebugLoc());
        }))
      found.guardingLoopLine = userLine(*branch);
    else if (auto* test = llvm::dyn_cast<llvm::CmpInst>(branch->getCondition());
             test && !recall(*test).isMinor)
      found.guard = recall(*test);
  }
}

/// The tests of `promoteLoopAccessesToScalars`.
void addCellTests(Conditions& found, Loaded& loaded, const llvm::Loop& loop, Instruction& store,
                  const llvm::ICFLoopSafetyInfo& safety) {
  const llvm::DominatorTree& dominators = loaded.get<llvm::DominatorTreeAnalysis>();
  llvm::SmallVector<llvm::BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (const Instruction* access : cellOf(loaded, loop, store)) {
    found.alwaysRuns |= safety.isGuaranteedToExecute(*access, &dominators, &loop);
    found.isVolatile |= access->isVolatile();
    found.mayStoreAfter |= isa<llvm::StoreInst>(access) && llvm::all_of(exits, [&](auto* exit) {
                             return dominators.dominates(access->getParent(), exit);
                           });
  }
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&store);
  const llvm::Value* object = llvm::getUnderlyingObject(pointer);
  found.cannotTrap = llvm::isDereferenceableAndAlignedPointer(
      pointer, llvm::getLoadStoreType(&store), llvm::getLoadStoreAlignment(&store),
      store.getDataLayout());
  bool unused = false;
  found.mayStoreAfter |=
      llvm::isWritableObject(object, unused) && llvm::isIdentifiedFunctionLocal(object) &&
      !llvm::PointerMayBeCapturedBefore(object, true, loop.getHeader()->getTerminator(),
                                        &dominators);
  if (safety.anyBlockMayThrow() && !llvm::isNotVisibleOnUnwind(object, unused))
    found.mayStoreAfter = false;
}

std::vector<Cause> causesOf(const Instruction& instruction, const Kept& kept, bool speculates) {
  const Conditions& found = kept.conditions;
  const bool isCall = !isa<llvm::LoadInst, llvm::StoreInst>(instruction);
  if (found.isVolatile || found.isAtomic)
    return {Cause::Volatile};
  if (isCall && (found.mayThrow || (found.reads && found.writes) || instruction.isTerminator()))
    return {Cause::Effects};
  std::vector<Cause> causes;
  if (found.isConvergent)
    causes.push_back(Cause::Convergent);
  if (!found.writers.empty() || !found.readers.empty())
    causes.push_back(kept.work.onlySetsErrno  ? Cause::Errno
                     : !found.writers.empty() ? Cause::Overwritten
                                              : Cause::Read);
  else if (found.otherRead)
    causes.push_back(kept.work.onlySetsErrno ? Cause::Errno : Cause::Effects);
  if (isa<llvm::StoreInst>(instruction) && !found.mayStoreAfter)
    causes.push_back(Cause::NewStore);
  else if (!found.alwaysRuns && !found.cannotTrap)
    causes.push_back(Cause::MayTrap);
  else if (!found.alwaysRuns && !speculates)
    causes.push_back(Cause::Postponed);
  if (causes.empty())
    causes.push_back(found.isCrowded ? Cause::Crowded : Cause::Unknown);
  return causes;
}

void addCauses(Kept& kept, Loaded& loaded, const llvm::Loop& loop, Instruction& instruction,
               const Recall& recall) {
  kept.conditions = conditionsOf(loaded, loop, instruction, recall);
  kept.conditions.hasLostTypeTag =
      kept.work.hasTypeTag && !instruction.hasMetadata(llvm::LLVMContext::MD_tbaa);
  addMeeting(kept.conditions, loaded, loop, instruction, suspectsOf(loaded, loop, instruction),
             recall);
  kept.causes = causesOf(instruction, kept, loaded.speculates());
  // Rotation has put it behind the body. But for its other cause, it would have left before that.
  if (kept.causes.size() > 1 && kept.work.leadsDepth == loop.getLoopDepth() &&
      std::erase(kept.causes, Cause::MayTrap) > 0) {
    kept.conditions.alwaysRuns = true;
    kept.conditions.isTestedFirst = false;
  }
}

/// Runs LICM on a copy, in which scopes swear that the suspects never touch the subject's memory.
bool movesWithoutSuspects(Loaded& loaded, const llvm::Loop& loop, Instruction& subject) {
  llvm::ValueToValueMapTy copies;
  llvm::Function* copy = llvm::CloneFunction(&loaded.function, copies);
  llvm::MDBuilder builder(subject.getContext());
  llvm::MDNode* scope = llvm::MDNode::get(
      subject.getContext(),
      builder.createAnonymousAliasScope(builder.createAnonymousAliasScopeDomain()));
  const auto mark = [&](const Instructions& originals, unsigned kind) {
    for (Instruction* original : originals) {
      auto& twin = *llvm::cast<Instruction>(copies[original]);
      twin.setMetadata(kind, llvm::MDNode::concatenate(twin.getMetadata(kind), scope));
    }
  };
  mark({&subject}, llvm::LLVMContext::MD_alias_scope);
  mark(cellOf(loaded, loop, subject), llvm::LLVMContext::MD_alias_scope);
  mark(suspectsOf(loaded, loop, subject), llvm::LLVMContext::MD_noalias);
  const llvm::WeakVH twin(copies[&subject]);
  loaded.pipeline.run(*copy, "loop-mssa(licm)");
  const bool moves = !twin || loaded.pipeline.get<llvm::LoopAnalysis>(*copy).getLoopDepth(
                                  llvm::cast<Instruction>(twin)->getParent()) < loop.getLoopDepth();
  loaded.pipeline.forget(*copy);
  copy->eraseFromParent();
  return moves;
}

bool isCandidate(const llvm::Loop& loop, const Instruction& instruction) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return loop.isLoopInvariant(store->getPointerOperand());
  // A virtual call first loads its function, which the call itself keeps in the loop.
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const bool isSameCall =
      call && call->isIndirectCall() && isSteady(*call->getCalledOperand(), loop) &&
      llvm::all_of(call->args(),
                   [&](const llvm::Value* argument) { return loop.isLoopInvariant(argument); });
  return isa<llvm::LoadInst, llvm::CallBase, llvm::BinaryOperator>(instruction) &&
         !instruction.use_empty() && !isMarker(instruction) &&
         (isSameCall || loop.hasLoopInvariantOperands(&instruction));
}

/// Clang makes one instruction of `a * b + c`, so a product that never changes is not there to
/// move.
std::optional<Kept> fusedProduct(Loaded& loaded, const llvm::Loop& loop, Instruction& instruction,
                                 const Recall& recall) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (!call || call->getIntrinsicID() != llvm::Intrinsic::fmuladd ||
      loaded.describer.usesIrNames() || !loop.isLoopInvariant(call->getArgOperand(0)) ||
      !loop.isLoopInvariant(call->getArgOperand(1)))
    return std::nullopt;
  Instruction* product = llvm::BinaryOperator::CreateFMul(
      call->getArgOperand(0), call->getArgOperand(1), "", instruction.getIterator());
  Kept kept{.work = recall(instruction), .causes = {Cause::Fused}};
  kept.parts = {kept.work};
  kept.work.text = loaded.describer.value(*product);
  product->eraseFromParent();
  return kept;
}

/// What would be the same in every iteration, if `roots` were.
void addWaiting(std::vector<Kept>& kept, std::map<const llvm::Value*, std::size_t> roots,
                const llvm::Loop& loop, const Recall& recall) {
  for (Instruction* instruction : instructionsIn(loop)) {
    std::optional<std::size_t> root;
    const bool waits = llvm::all_of(instruction->operand_values(), [&](const llvm::Value* operand) {
      if (roots.contains(operand))
        root = roots[operand];
      return roots.contains(operand) || loop.isLoopInvariant(operand);
    });
    if (!waits || !root || isa<llvm::PHINode>(instruction) || instruction->isTerminator() ||
        instruction->getType()->isVoidTy() || instruction->use_empty())
      continue;
    roots[instruction] = *root;
    if (const Work work = recall(*instruction); !work.isMinor && work.text != kept[*root].work.text)
      kept[*root].waiting.push_back(work);
  }
}

} // namespace

Conditions conditionsOf(Loaded& loaded, const llvm::Loop& loop, Instruction& instruction,
                        const Recall& recall) {
  auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::DominatorTree& dominators = loaded.get<llvm::DominatorTreeAnalysis>();
  Conditions found{.isVolatile = instruction.isVolatile(),
                   .isAtomic = instruction.isAtomic(),
                   .reads = instruction.mayReadFromMemory(),
                   .writes = instruction.mayWriteToMemory(),
                   .mayThrow = instruction.mayThrow(),
                   .isConvergent = call && call->isConvergent(),
                   .isDivision = instruction.isIntDivRem()};
  if (call) {
    const llvm::MemoryEffects effects = loaded.get<llvm::AAManager>().getMemoryEffects(call);
    found.reads = llvm::isRefSet(effects.getModRef());
    found.writes = llvm::isModSet(effects.getModRef());
  }
  for (const llvm::Use& operand : call ? call->args() : instruction.operands())
    if (const std::string name =
            isa<llvm::Constant>(operand) ? "" : loaded.describer.value(*operand);
        !name.empty() && !llvm::is_contained(found.operands, name))
      found.operands.push_back(name);

  addNeighbours(found, loaded, loop, instruction, recall);

  const llvm::BasicBlock* preheader = loop.getLoopPreheader();
  found.cannotTrap = preheader && llvm::isSafeToSpeculativelyExecute(
                                      &instruction, preheader->getTerminator(),
                                      &loaded.get<llvm::AssumptionAnalysis>(), &dominators);
  if (!loop.contains(&instruction))
    return found;
  llvm::ICFLoopSafetyInfo safety;
  safety.computeLoopSafetyInfo(&loop);
  found.alwaysRuns = safety.isGuaranteedToExecute(instruction, &dominators, &loop);
  addGuards(found, loaded, loop, instruction, recall);
  if (isa<llvm::StoreInst>(instruction))
    addCellTests(found, loaded, loop, instruction, safety);
  return found;
}

std::vector<Kept> findKept(Loaded& loaded, const llvm::Loop& loop, const Recall& recall,
                           int& experimentsLeft) {
  std::vector<Kept> all;
  std::map<const llvm::Value*, std::size_t> roots;
  for (Instruction* instruction : instructionsIn(loop)) {
    if (loaded.get<llvm::LoopAnalysis>().getLoopFor(instruction->getParent()) != &loop)
      continue;
    if (!isCandidate(loop, *instruction)) {
      if (auto fused = fusedProduct(loaded, loop, *instruction, recall);
          fused && !fused->work.isMinor)
        all.push_back(*std::move(fused));
      continue;
    }
    // A cell that the loop writes is one case, which its first store stands for.
    const Instructions cell = cellOf(loaded, loop, *instruction);
    const auto store = llvm::find_if(cell, llvm::IsaPred<llvm::StoreInst>);
    Kept kept{.work = recall(*instruction)};
    if (kept.work.isMinor || (store != cell.end() && *store != instruction))
      continue;
    const auto same = llvm::find_if(all, [&](const Kept& each) {
      return each.work.text == kept.work.text && each.work.line == kept.work.line;
    });
    if (!instruction->mayWriteToMemory())
      roots[instruction] = same - all.begin();
    if (same != all.end())
      continue;
    addCauses(kept, loaded, loop, *instruction, recall);
    for (Instruction* part : cell)
      if (store != cell.end() && part != instruction)
        kept.parts.push_back(recall(*part));
    const bool isInMemory =
        kept.has(Cause::Overwritten) || kept.has(Cause::Read) || kept.has(Cause::Errno);
    if (isInMemory && kept.culprit() && kept.causes.size() == 1 && !kept.isGivenWhatIsWritten() &&
        !kept.conditions.meetsIn && !kept.conditions.isRegrown && !kept.waitsForThreads() &&
        experimentsLeft-- > 0)
      kept.isConfirmed = movesWithoutSuspects(loaded, loop, *instruction);
    all.push_back(std::move(kept));
  }
  addWaiting(all, std::move(roots), loop, recall);
  llvm::append_range(all, findSteadyLoops(loaded, loop));
  const std::string test = loaded.describer.names.loop(loop).condition;
  for (Kept& kept : all)
    kept.isInTest = test.find(kept.work.text) != std::string::npos;
  return all;
}

} // namespace passwalk::motion
