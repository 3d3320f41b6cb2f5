#include "engine/polyhedral/prepare/variables.h"

#include "engine/frontend/lines.h"
#include "engine/polyhedral/prepare/reductions.h"
#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace passwalk::polyhedral {
namespace {

using Accesses = std::vector<llvm::Instruction*>;

/// Its depth, and its place in the source through every call that was inlined.
std::vector<unsigned> keyOf(const llvm::Loop& loop) {
  std::vector<unsigned> key{loop.getLoopDepth()};
  for (const llvm::DILocation* at = loop.getStartLoc().get(); at; at = at->getInlinedAt())
    key.insert(key.end(), {at->getLine(), at->getColumn()});
  return key;
}

bool isDeclaredIn(llvm::AllocaInst& variable, const llvm::Loop& loop) {
  if (const auto records = llvm::findDVRDeclares(&variable); !records.empty())
    return loop.contains(records.front()->getParent());
  return llvm::all_of(variable.users(), [&](const llvm::User* user) {
    return loop.contains(llvm::cast<llvm::Instruction>(user));
  });
}

std::set<std::string> namedIn(const llvm::Loop& loop) {
  std::set<std::string> names;
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& instruction : *block)
      for (const llvm::Value* operand : instruction.operand_values())
        if (llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(operand->stripPointerCasts()))
          names.insert(storageName(*operand->stripPointerCasts()));
  return names;
}

/// Empty for what is no variable of the user's.
std::string variableName(llvm::Value& storage) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&storage)) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> described;
    global->getDebugInfo(described);
    return (described.empty() ? global->getName() : described[0]->getVariable()->getName()).str();
  }
  if (llvm::isa<llvm::AllocaInst>(storage))
    for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(&storage))
      if (const llvm::DILocalVariable* variable = record->getVariable();
          !variable->isArtificial() && isInUserFile(*variable->getScope()))
        return variable->getName().str();
  return {};
}

/// Whether some way from the top of `start` reaches `isGoal` without a store to the variable.
bool reachesUnwritten(const llvm::Value& variable, llvm::ArrayRef<llvm::BasicBlock*> start,
                      llvm::function_ref<bool(const llvm::BasicBlock*)> mayEnter,
                      llvm::function_ref<bool(const llvm::Instruction&)> isGoal) {
  llvm::SetVector<llvm::BasicBlock*> reached(start.begin(), start.end());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::BasicBlock& block = *reached[next];
    const auto stop = llvm::find_if(block, [&](const llvm::Instruction& each) {
      return isGoal(each) || (llvm::isa<llvm::StoreInst>(each) && each.getOperand(1) == &variable);
    });
    if (stop == block.end())
      reached.insert_range(llvm::make_filter_range(llvm::successors(&block), mayEnter));
    else if (isGoal(*stop))
      return true;
  }
  return false;
}

/// What is computed from the loads among `accesses`, short of passing through memory.
llvm::SetVector<llvm::Instruction*> dependants(const Accesses& accesses) {
  llvm::SetVector<llvm::Instruction*> reached;
  reached.insert_range(llvm::make_filter_range(accesses, llvm::IsaPred<llvm::LoadInst>));
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (llvm::User* user : reached[next]->users())
      reached.insert(llvm::cast<llvm::Instruction>(user));
  return reached;
}

/// "||" for a local that is only ever 0 or 1, and that the loop only raises; "&&" if it only lowers
/// it.
std::string flagOperation(llvm::Value& variable, const Accesses& accesses) {
  using namespace llvm::PatternMatch;
  const auto keepsFlag = [&](llvm::User* user) {
    return llvm::isa<llvm::LoadInst>(user) ||
           match(user, m_Store(m_CombineOr(m_ZeroInt(), m_One()), m_Specific(&variable)));
  };
  const auto allStore = [&](auto number) {
    return llvm::all_of(
        accesses, [&](llvm::Instruction* each) { return match(each, m_Store(number, m_Value())); });
  };
  if (!llvm::isa<llvm::AllocaInst>(variable) || !llvm::all_of(variable.users(), keepsFlag))
    return {};
  return allStore(m_One()) ? "||" : allStore(m_ZeroInt()) ? "&&" : "";
}

class Surveyor {
public:
  Surveyor(const llvm::Loop& loop, Pipeline& pipeline)
      : loop_(loop), evolution_(pipeline.get<llvm::ScalarEvolutionAnalysis>(function())),
        loops_(pipeline.get<llvm::LoopAnalysis>(function())),
        dominators_(pipeline.get<llvm::DominatorTreeAnalysis>(function())) {}

  void survey(LoopVariables& found) const {
    llvm::MapVector<llvm::Value*, Accesses> byVariable;
    for (llvm::BasicBlock* block : loop_.blocks())
      for (llvm::Instruction& instruction : *block) {
        const auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
        llvm::Value* pointer =
            copy ? copy->getRawDest() : llvm::getLoadStorePointerOperand(&instruction);
        if (pointer && !instruction.isAtomic())
          byVariable[pointer->stripInBoundsConstantOffsets()].push_back(&instruction);
      }
    for (const auto& [storage, accesses] : byVariable)
      if (!variableName(*storage).empty() && !found.declares(*storage)) {
        VariableUse& use = found.outer.emplace_back(describe(*storage, accesses));
        use.isNamedByCallee |= use.isScalar && !found.named.contains(use.storage);
      }
    for (const auto& [storage, accesses] : byVariable)
      if (const VariableUse* running = found.find(*storage);
          running && running->isScalar && running->isWritten() && running->readsOldValue &&
          !running->isCounter && !running->step)
        for (const llvm::Value* chosen : chosenBy(accesses))
          for (VariableUse& use : found.outer)
            use.goesByRunningValue |= use.storage == storageName(*chosen);
  }

private:
  llvm::Function& function() const { return *loop_.getHeader()->getParent(); }

  /// The variables whose stores stand under a test of what these accesses read.
  std::vector<const llvm::Value*> chosenBy(const Accesses& accesses) const {
    const llvm::PostDominatorTree joins(function());
    const auto isBeforeJoin = [&](const llvm::BasicBlock* fork, const llvm::BasicBlock* block) {
      const llvm::BasicBlock* join = joins.getNode(fork)->getIDom()->getBlock();
      return !join || !dominators_.properlyDominates(fork, join) ||
             !dominators_.dominates(join, block);
    };
    std::vector<const llvm::Value*> variables;
    for (const llvm::Instruction* test : dependants(accesses))
      for (const llvm::BasicBlock* block : loop_.blocks())
        if (test->isTerminator() && loop_.contains(test) &&
            dominators_.properlyDominates(test->getParent(), block) && loop_.getLoopLatch() &&
            !dominators_.dominates(block, loop_.getLoopLatch()) &&
            isBeforeJoin(test->getParent(), block))
          for (const llvm::Instruction& each : *block)
            if (llvm::isa<llvm::StoreInst>(each))
              variables.push_back(each.getOperand(1));
    return variables;
  }

  /// A number or pointer that the loop reaches in no other way than by its name.
  bool isPlainScalar(llvm::Value& storage) const {
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&storage);
    const llvm::Type* type = local ? local->getAllocatedType()
                                   : llvm::cast<llvm::GlobalVariable>(storage).getValueType();
    return type->isSingleValueType() && !(local && local->isArrayAllocation()) &&
           llvm::all_of(storage.users(), [&](const llvm::User* user) {
             const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
             return !instruction || !loop_.contains(instruction) ||
                    llvm::getLoadStorePointerOperand(user) == &storage;
           });
  }

  bool isScratch(const llvm::Value& storage, const Accesses& accesses) const {
    const auto isAccess = [&](const llvm::User* user) {
      return llvm::isa<llvm::LoadInst, llvm::StoreInst>(user) && llvm::is_contained(accesses, user);
    };
    const auto isCovered = [&](const llvm::User* user) {
      return isAccess(user) ||
             (llvm::isa<llvm::GetElementPtrInst>(user) && llvm::all_of(user->users(), isAccess));
    };
    const auto partOf = [&](llvm::Instruction* access) {
      return std::pair(evolution_.getSCEV(llvm::getLoadStorePointerOperand(access)),
                       llvm::getLoadStoreType(access));
    };
    return llvm::isa<llvm::AllocaInst>(storage) && llvm::all_of(storage.users(), isCovered) &&
           llvm::all_of(accesses, [&](llvm::Instruction* read) {
             return llvm::isa<llvm::StoreInst>(read) ||
                    llvm::any_of(accesses, [&](llvm::Instruction* write) {
                      return llvm::isa<llvm::StoreInst>(write) && partOf(write) == partOf(read) &&
                             dominators_.dominates(write, read);
                    });
           });
  }

  bool isInCalleeThatNames(const llvm::Instruction& access, const llvm::Value& storage) const {
    const llvm::DILocation* at = access.getDebugLoc().get();
    return at && loop_.getStartLoc() && at->getInlinedAt() != loop_.getStartLoc().getInlinedAt() &&
           llvm::any_of(storage.users(), [&](const llvm::User* user) {
             const auto* other = llvm::dyn_cast<llvm::Instruction>(user);
             return other &&
                    other->getFunction()->getSubprogram() == at->getScope()->getSubprogram();
           });
  }

  bool isStaticOfBody(const llvm::Value& storage) const {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> described;
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&storage))
      global->getDebugInfo(described);
    const llvm::DIGlobalVariable* variable =
        described.empty() ? nullptr : described[0]->getVariable();
    return variable && llvm::isa_and_present<llvm::DILocalScope>(variable->getScope()) &&
           loop_.getStartLoc() && variable->getLine() >= loop_.getStartLoc().getLine();
  }

  VariableUse describe(llvm::Value& storage, const Accesses& accesses) const {
    VariableUse use{.name = variableName(storage),
                    .storage = storageName(storage),
                    .isScalar = isPlainScalar(storage),
                    .isGlobal = llvm::isa<llvm::GlobalVariable>(storage)};
    for (const llvm::Instruction* access : accesses)
      use.touches.push_back({userLine(*access), !llvm::isa<llvm::LoadInst>(access)});
    if (!use.isScalar) {
      use.isScratch = isScratch(storage, accesses);
      return use;
    }
    use.isNamedByCallee =
        isStaticOfBody(storage) || llvm::any_of(accesses, [&](const llvm::Instruction* access) {
          return isInCalleeThatNames(*access, storage);
        });
    followPaths(storage, use);
    for (const llvm::User* user : storage.users())
      if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
        const llvm::Loop* other = loops_.getLoopFor(store->getParent());
        use.isWrittenElsewhere |= other && !other->contains(&loop_) && !loop_.contains(other) &&
                                  userLine(*store) > use.touches.back().line;
      }
    for (const llvm::Instruction* dependant : dependants(accesses)) {
      // Code after the loop may share the last test's load.
      use.isReadAfter |= !loop_.contains(dependant) && llvm::any_of(accesses, [&](auto* access) {
        return llvm::is_contained(dependant->operand_values(), access);
      });
      use.isCounter |= use.isWritten() && dependant->isTerminator() &&
                       loops_.getLoopFor(dependant->getParent()) == &loop_ &&
                       loop_.isLoopExiting(dependant->getParent());
      use.showsValue |=
          llvm::isa<llvm::GetElementPtrInst>(dependant) ||
          (llvm::isa<llvm::StoreInst>(dependant) && dependant->getOperand(1) != &storage);
    }
    use.reduction = reductionOf(accesses, loop_, evolution_);
    if (use.isReadAfter && !use.isAlwaysWritten && use.reduction.empty())
      use.reduction = flagOperation(storage, accesses);
    use.isFloat = llvm::getLoadStoreType(accesses.front())->isFloatingPointTy();
    if (use.isAlwaysWritten)
      use.step = stepOf(accesses);
    return use;
  }

  void followPaths(const llvm::Value& variable, VariableUse& use) const {
    const auto isInBody = [&](const llvm::BasicBlock* block) {
      return loop_.contains(block) && block != loop_.getHeader();
    };
    const auto reads = [&](const llvm::Instruction& each) {
      return !llvm::isa<llvm::StoreInst>(each) && llvm::is_contained(each.operands(), &variable);
    };
    const auto endsIteration = [&](const llvm::Instruction& each) {
      return each.isTerminator() && loop_.isLoopLatch(each.getParent());
    };
    llvm::SmallVector<llvm::BasicBlock*> exits;
    loop_.getExitBlocks(exits);
    use.readsOldValue = reachesUnwritten(variable, loop_.getHeader(), isInBody, reads);
    use.isAlwaysWritten = !reachesUnwritten(variable, loop_.getHeader(), isInBody, endsIteration);
    use.isReadAfter = reachesUnwritten(
        variable, exits, [&](const llvm::BasicBlock* block) { return !loop_.contains(block); },
        reads);
  }

  /// For a pointer, in elements.
  std::optional<long> stepOf(const Accesses& accesses) const {
    using namespace llvm::PatternMatch;
    long total = 0;
    const llvm::Instruction* previous = nullptr;
    for (const llvm::Instruction* store :
         llvm::make_filter_range(accesses, llvm::IsaPred<llvm::StoreInst>)) {
      const llvm::Value* from = nullptr;
      const llvm::APInt* step = nullptr;
      const llvm::Value* stored = store->getOperand(0);
      const bool subtracts = match(stored, m_Sub(m_Value(from), m_APInt(step)));
      if (loops_.getLoopFor(store->getParent()) != &loop_ ||
          (previous && previous->getParent() != store->getParent()) ||
          !(subtracts || match(stored, m_CombineOr(m_Add(m_Value(from), m_APInt(step)),
                                                   m_GEP(m_Value(from), m_APInt(step))))) ||
          !step->isSignedIntN(32))
        return std::nullopt;
      const auto* load = llvm::dyn_cast<llvm::LoadInst>(from);
      const bool isFresh = load && load->getPointerOperand() == store->getOperand(1) &&
                           (!previous || dominators_.dominates(previous, load));
      if (!isFresh && (!previous || from != previous->getOperand(0)))
        return std::nullopt;
      total += subtracts ? -step->getSExtValue() : step->getSExtValue();
      previous = store;
    }
    return previous && total != 0 ? std::optional(total) : std::nullopt;
  }

  const llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  const llvm::LoopInfo& loops_;
  const llvm::DominatorTree& dominators_;
};

} // namespace

bool isMemberInCallee(const llvm::Instruction& access, const llvm::Loop& loop) {
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
  // `std::max(peak, x)` reads the member, but the loop itself names it.
  const llvm::DILocation* at = userLocation(access.getDebugLoc().get());
  return pointer && llvm::getUnderlyingObject(pointer)->getName() == "this" && at &&
         loop.getStartLoc() && at->getInlinedAt() != loop.getStartLoc().getInlinedAt();
}

std::string storageName(const llvm::Value& storage) {
  return (llvm::isa<llvm::GlobalValue>(storage) ? "@" : "") +
         storage.getName().split(".sroa").first.str();
}

bool VariableUse::isWritten() const {
  return llvm::any_of(touches, std::mem_fn(&Touch::writes));
}

bool LoopVariables::declares(const llvm::Value& storage) const {
  return llvm::isa<llvm::AllocaInst>(storage) && inner.contains(storageName(storage));
}

const VariableUse* LoopVariables::find(const llvm::Value& storage) const {
  const auto found = std::ranges::find(outer, storageName(storage), &VariableUse::storage);
  return found == outer.end() ? nullptr : &*found;
}

Variables::Variables(llvm::Function& function, Pipeline& pipeline) {
  llvm::ValueToValueMapTy values;
  llvm::Function& copy = *llvm::CloneFunction(&function, values);
  const auto everyLoop = [&] {
    return pipeline.get<llvm::LoopAnalysis>(copy).getLoopsInPreorder();
  };
  for (const llvm::Loop* loop : everyLoop())
    for (llvm::Instruction& instruction : llvm::instructions(copy))
      if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
          local && isDeclaredIn(*local, *loop))
        loops_[keyOf(*loop)].inner.insert(storageName(*local));
  for (const llvm::Loop* loop : everyLoop())
    loops_[keyOf(*loop)].named = namedIn(*loop);

  tidyStatements(copy, pipeline, pinUserVariables(copy, pipeline));
  for (const llvm::Loop* loop : everyLoop())
    Surveyor(*loop, pipeline).survey(loops_[keyOf(*loop)]);
  pipeline.forget(copy);
  copy.eraseFromParent();
}

const LoopVariables* Variables::of(const llvm::Loop& loop) const {
  const auto found = loops_.find(keyOf(loop));
  return found == loops_.end() ? nullptr : &found->second;
}

} // namespace passwalk::polyhedral
