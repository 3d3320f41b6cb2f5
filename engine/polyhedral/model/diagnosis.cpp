#include "engine/polyhedral/model/diagnosis.h"

#include "engine/frontend/lines.h"
#include "engine/frontend/program.h"
#include "engine/polyhedral/model/source_names.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::polyhedral {
namespace {

using Cause = Rejection::Cause;
using RejectKind = polly::RejectReasonKind;

Cause causeOf(RejectKind kind) {
  switch (kind) {
  case RejectKind::FuncCall:
    return Cause::Call;
  case RejectKind::NonAffineAccess:
    return Cause::Subscript;
  case RejectKind::LoopBound:
  case RejectKind::LoopHasNoExit:
  case RejectKind::NonAffBranch:
  case RejectKind::InvalidCond:
    return Cause::Bound;
  case RejectKind::LoopHasMultipleExits:
  case RejectKind::LoopOnlySomeLatches:
  case RejectKind::IrreducibleRegion:
  case RejectKind::UnreachableInExit:
    return Cause::Exits;
  case RejectKind::VariantBasePtr:
  case RejectKind::Alias:
    return Cause::MovingPointer;
  case RejectKind::NonSimpleMemoryAccess:
    return Cause::Volatile;
  case RejectKind::Unprofitable:
    return Cause::Unprofitable;
  default:
    return Cause::Other;
  }
}

/// Reasons keep their instruction to themselves, but give away its block and its place.
llvm::Instruction* instructionOf(const polly::RejectReason& reason) {
  llvm::Instruction* found = nullptr;
  for (const llvm::Instruction& instruction : *reason.getRemarkBB())
    if (instruction.getDebugLoc() == reason.getDebugLoc() &&
        llvm::isa<llvm::CallBase, llvm::LoadInst, llvm::StoreInst>(instruction))
      found = const_cast<llvm::Instruction*>(&instruction);
  return found;
}

/// The first value of this kind, made inside the loop, that `value` is computed from.
template <typename... Kinds>
const llvm::Instruction* sourceOf(const llvm::Value& value, const llvm::Loop& loop,
                                  llvm::ScalarEvolution& evolution) {
  llvm::SetVector<const llvm::Value*> reached;
  reached.insert(&value);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto* made = llvm::dyn_cast<llvm::Instruction>(reached[next]);
    if (!made || !loop.contains(made))
      continue;
    // Polly takes a load from a fixed place for a size.
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(made);
    if (load && evolution.isLoopInvariant(
                    evolution.getSCEV(const_cast<llvm::Value*>(load->getPointerOperand())), &loop))
      continue;
    if (llvm::isa<Kinds...>(made) && !llvm::isa<llvm::MinMaxIntrinsic>(made))
      return made;
    reached.insert_range(made->operand_values());
  }
  return nullptr;
}

/// The counter's first value, if that comes from what `outer` reads as it runs.
const llvm::Value* startFromData(const llvm::PHINode& counter, const llvm::Loop& own,
                                 const llvm::Loop& outer, llvm::ScalarEvolution& evolution) {
  const llvm::Value* start = own.getLoopPredecessor()
                                 ? counter.getIncomingValueForBlock(own.getLoopPredecessor())
                                 : nullptr;
  return start && sourceOf<llvm::LoadInst, llvm::CallInst>(*start, outer, evolution) ? start
                                                                                     : nullptr;
}

bool readsMemoryIn(const llvm::Value& value, const llvm::Loop& loop, int reach = 8) {
  const auto* made = llvm::dyn_cast<llvm::Instruction>(&value);
  if (!made || !loop.contains(made) || llvm::isa<llvm::PHINode>(made) || reach == 0)
    return false;
  return llvm::isa<llvm::LoadInst>(made) ||
         llvm::any_of(made->operand_values(), [&](const llvm::Value* operand) {
           return readsMemoryIn(*operand, loop, reach - 1);
         });
}

bool hasVaryingStep(const llvm::SCEV* expression) {
  return llvm::SCEVExprContains(expression, [](const llvm::SCEV* part) {
    const auto* steps = llvm::dyn_cast<llvm::SCEVAddRecExpr>(part);
    return steps && (!steps->isAffine() || !llvm::isa<llvm::SCEVConstant>(steps->getOperand(1)));
  });
}

/// As `i * i <= n` does, which is no more affine with `n` in a register.
bool testsProduct(const llvm::BasicBlock& exiting, llvm::ScalarEvolution& evolution) {
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(exiting.getTerminator()->getOperand(0));
  return test && llvm::any_of(test->operands(), [&](llvm::Value* side) {
           return hasVaryingStep(evolution.getSCEV(side));
         });
}

/// A load in the loop that a counter is multiplied by. Null if there is none.
const llvm::LoadInst* strideLoadedIn(const llvm::Loop& loop, const llvm::SCEV* offset,
                                     llvm::ScalarEvolution& evolution) {
  const llvm::LoadInst* stride = nullptr;
  const auto isLoaded = [&](const llvm::SCEV* factor) {
    const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(
        llvm::isa<llvm::SCEVCastExpr>(factor) ? factor->operands().front() : factor);
    const auto* load = unknown ? llvm::dyn_cast<llvm::LoadInst>(unknown->getValue()) : nullptr;
    stride = load && loop.getOutermostLoop()->contains(load) ? load : nullptr;
    return stride != nullptr;
  };
  llvm::SCEVExprContains(offset, [&](const llvm::SCEV* part) {
    return !stride && llvm::isa<llvm::SCEVMulExpr>(part) && evolution.containsAddRecurrence(part) &&
           llvm::any_of(part->operands(), isLoaded);
  });
  return stride;
}

/// As `p < end` does. Polly takes that only from pointers that are known not to alias.
bool ordersTwoPointers(const llvm::BasicBlock* exiting) {
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(exiting->getTerminator()->getOperand(0));
  if (!test || !test->isRelational() || !test->getOperand(0)->getType()->isPointerTy())
    return false;
  const llvm::Value* first = llvm::getUnderlyingObjectAggressive(test->getOperand(0));
  const llvm::Value* second = llvm::getUnderlyingObjectAggressive(test->getOperand(1));
  return first != second && !llvm::isIdentifiedObject(first) && !llvm::isIdentifiedObject(second);
}

bool mayWrapAround(const llvm::SCEV* part) {
  const auto* cast = llvm::dyn_cast<llvm::SCEVZeroExtendExpr>(part);
  const auto* steps = cast ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(cast->getOperand()) : nullptr;
  return steps && steps->isAffine() && steps->getType()->isIntegerTy(32) && hasVaryingStep(steps);
}

/// Of the cells that go into a variable a subscript may use only some, so the variable is named.
const llvm::Instruction* dataBehind(const llvm::Value& value, const llvm::Loop& loop,
                                    const source::Names& names, llvm::ScalarEvolution& evolution) {
  const auto* data = sourceOf<llvm::LoadInst, llvm::CallInst>(value, loop, evolution);
  const auto* made = llvm::dyn_cast<llvm::BinaryOperator>(&value);
  return data && made && !names.variable(*made).empty() ? made : data;
}

/// The load of a fixed cell that the loop also writes, as in `buffer[position++]`. May be null.
const llvm::LoadInst* cursorIn(const llvm::Value& value, const llvm::Loop& loop,
                               llvm::ScalarEvolution& evolution) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (!load || !loop.contains(load))
    return nullptr;
  const llvm::SCEV* cell = evolution.getSCEV(load->getOperand(0));
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& each : *block)
      if (llvm::isa<llvm::StoreInst>(each) && evolution.getSCEV(each.getOperand(1)) == cell)
        return evolution.isLoopInvariant(cell, &loop) ? load : nullptr;
  return nullptr;
}

void lookAtSubscript(llvm::Value& pointer, const llvm::Loop& loop, const source::Names& names,
                     llvm::ScalarEvolution& evolution, Rejection& rejection) {
  const llvm::SCEV* offset = evolution.removePointerBase(evolution.getSCEV(&pointer));
  const auto blame = [&](Cause cause, const llvm::Instruction* culprit) {
    if (culprit && rejection.cause == Cause::Subscript) {
      rejection.cause = cause;
      rejection.culprit = names.value(*culprit);
    }
  };
  std::vector<const llvm::Value*> opaque;
  llvm::SCEVExprContains(offset, [&](const llvm::SCEV* part) {
    if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part))
      opaque.push_back(unknown->getValue());
    return false;
  });
  for (const llvm::Value* value : opaque)
    blame(Cause::DataSubscript, dataBehind(*value, loop, names, evolution));
  for (const llvm::Value* value : opaque)
    blame(Cause::SecondCounter, cursorIn(*value, loop, evolution));
  rejection.isInMemory = rejection.cause == Cause::SecondCounter;
  bool hasOtherOperation = false;
  for (const llvm::Value* value : opaque)
    if (const auto* made = llvm::dyn_cast<llvm::Instruction>(value); made && loop.contains(made)) {
      const bool isPhi = llvm::isa<llvm::PHINode>(made);
      blame(Cause::SecondCounter, isPhi ? made : nullptr);
      if (!isPhi && sourceOf<llvm::PHINode>(*made, loop, evolution)) {
        hasOtherOperation = true;
        rejection.culprit = rejection.culprit.empty() ? names.formula(*made) : rejection.culprit;
      }
    }
  if (rejection.cause != Cause::Subscript || hasOtherOperation)
    return;
  blame(Cause::ProductSubscript, strideLoadedIn(loop, offset, evolution));
  if (rejection.cause != Cause::Subscript)
    return;
  if (llvm::SCEVExprContains(offset, mayWrapAround))
    rejection.cause = Cause::WrappingSubscript;
  else if (hasVaryingStep(offset))
    rejection.cause = Cause::ProductSubscript;
}

/// Whether the line has no loop, but a test that stays inside the loops around it.
bool isGuardAt(const llvm::Loop& loop, int line) {
  const auto loops = loop.getLoopsInPreorder();
  const auto tests = [&](const llvm::BasicBlock* block) {
    return block->getTerminator()->getNumSuccessors() > 1 &&
           userLine(*block->getTerminator()) == line &&
           llvm::none_of(loops, [&](const llvm::Loop* each) {
             return each->contains(block) && each->isLoopExiting(block);
           });
  };
  return !loop.isInnermost() && llvm::any_of(loop.blocks(), tests) &&
         llvm::none_of(loops, [&](const llvm::Loop* each) { return lineOf(*each) == line; });
}

/// The call that throws or ends the program, if that is the only way to take this exit or to go on.
const llvm::CallBase* callThatLeavesBy(const llvm::BasicBlock& exit, const llvm::Loop& loop) {
  if (exit.isEHPad())
    for (const llvm::BasicBlock* from : llvm::predecessors(&exit))
      if (loop.contains(from))
        return llvm::dyn_cast<llvm::CallBase>(from->getTerminator());
  const llvm::CallBase* last = nullptr;
  llvm::SetVector<const llvm::BasicBlock*> reached;
  reached.insert(&exit);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto ending = llvm::find_if(*reached[next], [](const llvm::Instruction& each) {
      return llvm::isa<llvm::CallBase>(each) && llvm::cast<llvm::CallBase>(each).doesNotReturn();
    });
    if (ending != reached[next]->end())
      last = llvm::cast<llvm::CallBase>(&*ending);
    else if (llvm::isa<llvm::ReturnInst>(reached[next]->getTerminator()))
      return nullptr;
    else
      reached.insert_range(llvm::successors(reached[next]));
  }
  return last;
}

} // namespace

void lookAtPointers(std::vector<const llvm::Value*> pointers, const llvm::Loop& loop,
                    const source::Names& names, llvm::ScalarEvolution& evolution,
                    Rejection& rejection) {
  std::ranges::transform(pointers, pointers.begin(),
                         [](const llvm::Value* each) { return llvm::getUnderlyingObject(each); });
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& made : *block) {
      if (!llvm::is_contained(pointers, &made))
        continue;
      const auto* load = llvm::dyn_cast<llvm::LoadInst>(&made);
      const bool isRow = load && sourceOf<llvm::LoadInst>(made, loop, evolution);
      rejection.name = isRow ? names.array(*load->getPointerOperand()).name : names.value(made);
      if (!isRow && source::hasPhrase(rejection.name))
        rejection.name.clear();
      rejection.access = load ? names.access(made).text : "";
      if (userLine(made) > 0)
        rejection.line = userLine(made);
      if (isRow) {
        rejection.cause = Cause::RowPointers;
        return;
      }
    }
}

void lookAtBound(const llvm::Loop& loop, const source::Names& names,
                 llvm::ScalarEvolution& evolution, Rejection& rejection) {
  rejection.isGuard = isGuardAt(loop, rejection.line);
  const auto isAtColumn = [&](const llvm::Loop* each) {
    return lineOf(*each) == rejection.line && each->getStartLoc() &&
           each->getStartLoc().getCol() == rejection.column;
  };
  const bool knowsColumn = llvm::any_of(loop.getLoopsInPreorder(), isAtColumn);
  for (const llvm::Loop* inner : loop.getLoopsInPreorder()) {
    if (lineOf(*inner) != rejection.line || (knowsColumn && !isAtColumn(inner)))
      continue;
    const source::Loop written = names.loop(*inner);
    llvm::SmallVector<llvm::BasicBlock*> exits;
    inner->getExitingBlocks(exits);
    for (const llvm::BasicBlock* exiting : exits)
      if (const auto* test = llvm::dyn_cast<llvm::BranchInst>(exiting->getTerminator());
          test && userLine(*test) == rejection.line &&
          sourceOf<llvm::LoadInst, llvm::CallInst, llvm::FCmpInst>(*test->getCondition(), loop,
                                                                   evolution))
        rejection.access = written.condition;
    if (rejection.access.empty() && !written.condition.empty() &&
        llvm::any_of(exits, [&](const llvm::BasicBlock* exiting) {
          return readsMemoryIn(*exiting->getTerminator(), *inner) &&
                 !testsProduct(*exiting, evolution);
        }))
      rejection.reread = code(written.condition);
    rejection.comparesFloats =
        exits.size() == 1 &&
        llvm::isa<llvm::FCmpInst>(exits.front()->getTerminator()->getOperand(0));
    if (llvm::any_of(exits, ordersTwoPointers))
      rejection.culprit = written.condition;
    llvm::PHINode* counter = names.counter(*inner);
    if (!counter || !counter->getType()->isIntegerTy())
      continue;
    if (const llvm::Value* start = startFromData(*counter, *inner, loop, evolution);
        start && !rejection.access.empty() && !written.counter.empty() &&
        written.condition.find(names.value(*start)) == std::string::npos)
      rejection.access = written.counter + " = " + names.value(*start);
    const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(counter));
    if (!walk || !llvm::isa<llvm::SCEVConstant>(walk->getStepRecurrence(evolution)))
      rejection.name = written.counter;
  }
}

Rejection describe(const polly::RejectReason& reason, const llvm::Loop& loop,
                   const source::Names& names, llvm::ScalarEvolution& evolution) {
  const llvm::DILocation* place = userLocation(reason.getDebugLoc());
  const std::string friendly = reason.getEndUserMessage();
  Rejection rejection{.cause = causeOf(reason.getKind()),
                      .line = place ? static_cast<int>(place->getLine()) : 0,
                      .column = place ? static_cast<int>(place->getColumn()) : 0,
                      .message =
                          friendly.starts_with("Unspecified") ? reason.getMessage() : friendly};
  llvm::Instruction* instruction = instructionOf(reason);
  llvm::Value* pointer = instruction ? llvm::getLoadStorePointerOperand(instruction) : nullptr;
  if (const auto* call = llvm::dyn_cast_or_null<llvm::CallBase>(instruction)) {
    rejection.name = call->getCalledFunction() ? source::operationName(*call) : "";
    rejection.access = names.call(*call);
    // The user never wrote the name of a loop inside the library.
    if (const llvm::Function* callee = call->getCalledFunction();
        callee && !callee->isDeclaration() && callee->getSubprogram() &&
        isInSystemHeader(*callee->getSubprogram()))
      rejection.name = rejection.access;
    if (llvm::isa<llvm::MemIntrinsic>(call))
      rejection.cause = Cause::BlockAccess;
    else if (call->getType()->isFloatingPointTy() && call->onlyWritesMemory() &&
             llvm::all_of(call->args(),
                          [](const llvm::Use& each) { return !each->getType()->isPointerTy(); }))
      rejection.culprit = "errno";
  } else if (pointer) {
    rejection.name = names.array(*pointer).name;
    rejection.access = names.access(*instruction).text;
  }
  if (rejection.cause == Cause::Subscript && pointer)
    lookAtSubscript(*pointer, loop, names, evolution, rejection);
  if (reason.getKind() == RejectKind::Alias)
    lookAtPointers(static_cast<const polly::ReportAlias&>(reason).getPointers(), loop, names,
                   evolution, rejection);
  else if (reason.getKind() == RejectKind::VariantBasePtr && pointer)
    lookAtPointers({pointer}, loop, names, evolution, rejection);
  return rejection;
}

void lookAtExits(const llvm::Loop& loop, const source::Names& names, Rejection& rejection) {
  if (rejection.cause != Cause::Assumption)
    rejection.cause =
        loop.hasNoExitBlocks() || (loop.getExitingBlock() && rejection.cause == Cause::Bound)
            ? Cause::Bound
            : Cause::Exits;
  llvm::SmallVector<llvm::BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  if (rejection.cause == Cause::Exits) {
    std::vector<const llvm::CallBase*> leaving;
    for (const llvm::BasicBlock* exit : exits)
      if (const llvm::CallBase* call = callThatLeavesBy(*exit, loop))
        leaving.push_back(call);
    const bool isByCalls = !leaving.empty() && leaving.size() + 1 == exits.size();
    rejection.culprit = isByCalls ? names.call(*leaving.front()) : "";
  }
  const llvm::ICmpInst* test = nullptr;
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator()))
    test =
        branch->isConditional() ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
  const auto* counter = test ? llvm::dyn_cast<llvm::LoadInst>(test->getOperand(0)) : nullptr;
  if (!counter || !counter->getType()->isIntegerTy() ||
      !llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(counter->getPointerOperand()))
    return;
  for (const llvm::User* user : counter->getPointerOperand()->users())
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user); store && loop.contains(store)) {
      rejection.cause = Cause::CounterInMemory;
      rejection.name = names.place(*counter->getPointerOperand());
      rejection.line = lineOf(loop);
    }
}

} // namespace passwalk::polyhedral
