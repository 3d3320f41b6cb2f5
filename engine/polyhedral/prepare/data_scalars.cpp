#include "engine/frontend/lines.h"
#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace passwalk::polyhedral {
namespace {

/// Where a variable's value ends up, through arithmetic and other local variables.
struct Destinations {
  bool address = false;
  bool loopExit = false;
  bool branch = false;
};

Destinations destinationsOf(llvm::AllocaInst& variable, const llvm::LoopInfo& loops) {
  Destinations found;
  llvm::SetVector<llvm::Value*> reached;
  reached.insert(&variable);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::Value* value = reached[next];
    for (llvm::User* user : value->users()) {
      auto* instruction = llvm::cast<llvm::Instruction>(user);
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
        if (store->getValueOperand() == value &&
            llvm::isa<llvm::AllocaInst>(store->getPointerOperand()))
          reached.insert(store->getPointerOperand());
      } else if (llvm::isa<llvm::GetElementPtrInst>(user)) {
        found.address = true;
      } else if (llvm::isa<llvm::BranchInst, llvm::SwitchInst>(user)) {
        const llvm::Loop* loop = loops.getLoopFor(instruction->getParent());
        found.loopExit |= loop && loop->isLoopExiting(instruction->getParent());
        // A test of floats is never affine, whatever went into it.
        found.branch |= !llvm::isa<llvm::FCmpInst>(value);
      } else if (!llvm::isa<llvm::CallBase>(user)) {
        reached.insert(user);
      }
    }
  }
  return found;
}

/// Whether the variable is ever computed from an array, a call or a floating-point number.
bool comesFromData(llvm::AllocaInst& variable) {
  llvm::SetVector<llvm::Value*> sources;
  sources.insert(&variable);
  for (std::size_t next = 0; next < sources.size(); ++next) {
    auto* source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
    if (!source)
      continue;
    // The inliner drops the step from an iterator to its only member.
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(source);
    if (llvm::isa<llvm::GetElementPtrInst, llvm::CallBase>(source) ||
        (local && local->getAllocatedType()->isStructTy()) ||
        source->getType()->isFloatingPointTy())
      return true;
    sources.insert(source->op_begin(), source->op_end());
    for (llvm::User* user : source->users())
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
          store && store->getOperand(1) == source)
        sources.insert(store->getValueOperand());
  }
  return false;
}

/// An inlined helper's variable counts only in the helper's own loops, not in the caller's.
bool isAssignedInLoop(llvm::AllocaInst& variable, const llvm::DILocation* inlinedAt,
                      const llvm::LoopInfo& loops) {
  return llvm::any_of(variable.users(), [&](llvm::User* user) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    const llvm::Loop* loop = store ? loops.getLoopFor(store->getParent()) : nullptr;
    return loop && store->getPointerOperand() == &variable &&
           (!inlinedAt || (loop->getStartLoc() && loop->getStartLoc().getInlinedAt() == inlinedAt));
  });
}

bool holdsData(llvm::AllocaInst& variable, const llvm::LoopInfo& loops) {
  if (!variable.getAllocatedType()->isIntegerTy())
    return variable.getAllocatedType()->isFloatingPointTy();
  const Destinations destinations = destinationsOf(variable, loops);
  return !destinations.address && !destinations.loopExit &&
         (!destinations.branch || comesFromData(variable));
}

/// A reference or a lambda, which only stands for other variables.
bool isShorthand(const llvm::DILocalVariable& variable) {
  const llvm::DIType* type = variable.getType();
  while (llvm::isa_and_nonnull<llvm::DIDerivedType>(type) &&
         type->getTag() == llvm::dwarf::DW_TAG_const_type)
    type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
  return type && (type->getTag() == llvm::dwarf::DW_TAG_reference_type ||
                  (type->getTag() == llvm::dwarf::DW_TAG_class_type && type->getName().empty()));
}

std::vector<std::pair<llvm::AllocaInst*, const llvm::DbgVariableRecord*>>
declaredVariables(llvm::Function& function) {
  std::vector<std::pair<llvm::AllocaInst*, const llvm::DbgVariableRecord*>> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (!variable || llvm::findDVRDeclares(variable).empty())
      continue;
    const llvm::DbgVariableRecord* record = llvm::findDVRDeclares(variable).front();
    if (!record->getVariable()->isArtificial())
      found.emplace_back(variable, record);
  }
  return found;
}

std::vector<llvm::Instruction*> pin(llvm::Function& function,
                                    const std::vector<llvm::AllocaInst*>& kept) {
  // A variable whose address escapes to an unknown function cannot be promoted.
  llvm::IRBuilder<> builder(function.getContext());
  const llvm::FunctionCallee unknown = function.getParent()->getOrInsertFunction(
      "pin.in.memory", builder.getVoidTy(), builder.getPtrTy());
  std::vector<llvm::Instruction*> pins;
  for (llvm::AllocaInst* variable : kept) {
    builder.SetInsertPoint(variable->getNextNode());
    pins.push_back(builder.CreateCall(unknown, {variable}));
  }
  return pins;
}

bool holdsOnlyNumbers(const llvm::Type* type) {
  return type->isStructTy() ? llvm::all_of(type->subtypes(), holdsOnlyNumbers)
                            : type->isIntegerTy() || type->isFloatingPointTy();
}

/// A lambda that captures only numbers, which it may change if it is `mutable`.
bool keepsOwnNumbers(const llvm::AllocaInst& variable) {
  return variable.getAllocatedType()->isStructTy() && holdsOnlyNumbers(variable.getAllocatedType());
}

/// After `int *p = &k`, and no other store, `p` serves as a reference.
bool pointsToOneScalar(const llvm::AllocaInst& variable) {
  llvm::SmallVector<const llvm::User*> others;
  for (const llvm::User* user : variable.users())
    if (!llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user))
      others.push_back(user);
  const auto* store =
      others.size() == 1 ? llvm::dyn_cast<llvm::StoreInst>(others.front()) : nullptr;
  const auto* target = store ? llvm::dyn_cast<llvm::AllocaInst>(store->getValueOperand()) : nullptr;
  return target && target != &variable && target->getAllocatedType()->isSingleValueType() &&
         !target->isArrayAllocation();
}

/// Gives each member of a local struct that a later loop assigns a variable of its own, as if the
/// user had declared it alone. Call with the other variables pinned.
std::vector<llvm::AllocaInst*> splitOffMembers(llvm::Function& function, Pipeline& pipeline) {
  std::vector<llvm::AllocaInst*> structs;
  for (const auto& [variable, record] : declaredVariables(function))
    if (variable->getAllocatedType()->isStructTy() &&
        holdsOnlyNumbers(variable->getAllocatedType()) && !record->getDebugLoc().getInlinedAt())
      structs.push_back(variable);
  if (structs.empty() || llvm::any_of(llvm::instructions(function),
                                      [](const auto& each) { return each.isVolatile(); }))
    return {};
  // Inlined methods reach the members through variables of their own, which must go first.
  const std::vector<llvm::Instruction*> pins = pin(function, structs);
  pipeline.run(function, "sroa<preserve-cfg>");
  for (llvm::Instruction* call : pins)
    call->eraseFromParent();
  pipeline.forget(function);

  // SROA splits a struct at a volatile store too, but leaves that part in memory.
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    const llvm::Loop* loop = loops.getLoopFor(instruction.getParent());
    llvm::Value* whole = store ? store->getOperand(1)->stripInBoundsConstantOffsets() : nullptr;
    if (loop && llvm::is_contained(structs, whole) &&
        !loop->contains(llvm::findDVRDeclares(whole).front()->getParent()))
      store->setVolatile(true);
  }
  pipeline.run(function, "sroa<preserve-cfg>");
  llvm::SetVector<llvm::AllocaInst*> members;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction); store && store->isVolatile()) {
      store->setVolatile(false);
      if (auto* member = llvm::dyn_cast<llvm::AllocaInst>(store->getPointerOperand()))
        members.insert(member);
    }
  members.remove_if([&](llvm::AllocaInst* member) {
    return !holdsData(*member, pipeline.get<llvm::LoopAnalysis>(function));
  });
  return {members.begin(), members.end()};
}

} // namespace

std::vector<llvm::Instruction*> pinDataScalars(llvm::Function& function, Pipeline& pipeline,
                                               Preparation& preparation) {
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  std::vector<llvm::AllocaInst*> kept;
  for (const auto& [variable, record] : declaredVariables(function)) {
    const llvm::DILocalVariable& source = *record->getVariable();
    if (!variable->getAllocatedType()->isSingleValueType() ||
        !isAssignedInLoop(*variable, record->getDebugLoc().getInlinedAt(), loops))
      continue;
    const bool keep = holdsData(*variable, loops);
    if (keep)
      kept.push_back(variable);
    std::vector<std::string>& names = keep ? preparation.keptInMemory : preparation.promoted;
    if (isInUserFile(*source.getScope()) && !llvm::is_contained(names, source.getName()))
      names.push_back(source.getName().str());
  }
  std::vector<llvm::Instruction*> pins = pin(function, kept);
  llvm::append_range(pins, pin(function, splitOffMembers(function, pipeline)));
  return pins;
}

std::vector<llvm::Instruction*> pinUserVariables(llvm::Function& function, Pipeline& pipeline) {
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  std::vector<llvm::AllocaInst*> kept;
  for (const auto& [variable, record] : declaredVariables(function))
    if (const llvm::DILocation* call = record->getDebugLoc().getInlinedAt();
        call                                  ? isInUserFile(*record->getVariable()->getScope()) &&
                                                    isAssignedInLoop(*variable, call, loops)
        : isShorthand(*record->getVariable()) ? keepsOwnNumbers(*variable)
                                              : !pointsToOneScalar(*variable))
      kept.push_back(variable);
  return pin(function, kept);
}

} // namespace passwalk::polyhedral
