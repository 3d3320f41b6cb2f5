#include "engine/labs/alias/facts/preparation.h"

#include "engine/compile/outlined.h"
#include "engine/compile/real_pipeline.h"
#include "engine/frontend/bindings.h"
#include "engine/frontend/lines.h"
#include "engine/frontend/work.h"
#include "engine/passes/keeping.h"
#include "engine/source/holders.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace passwalk::alias {
namespace {

std::vector<llvm::AllocaInst*> localsOf(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> locals;
  for (llvm::Instruction& instruction : function.getEntryBlock())
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      locals.push_back(local);
  return locals;
}

/// As with the names of `auto& [x, y]`, which are the members themselves.
bool onlyLeadsToVariable(llvm::AllocaInst& local) {
  return llvm::any_of(llvm::findDVRDeclares(&local), [](const llvm::DbgVariableRecord* record) {
    return record->getExpression()->startsWithDeref();
  });
}

/// One round only. The mem2reg pass would go on to promote `x` once `p = &x` had gone.
std::vector<std::string> promoteOnce(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> locals = localsOf(function);
  std::erase_if(locals, std::not_fn(llvm::isAllocaPromotable));
  std::vector<std::string> names;
  for (llvm::AllocaInst* local : locals)
    if (const llvm::DILocalVariable* variable = variableAt(*local);
        variable && !variable->isArtificial() && !source::isReference(variable->getType()) &&
        !onlyLeadsToVariable(*local) && !llvm::is_contained(names, variable->getName()))
      names.push_back(variable->getName().str());
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(locals, dominators);
  return names;
}

/// As with `x` in `std::min(x, y)`, whose address the user never asked for.
bool isOnlyLentToLibrary(const llvm::AllocaInst& local) {
  return !local.getAllocatedType()->isAggregateType() &&
         llvm::all_of(
             local.users(),
             [&](const llvm::User* user) {
               const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
               const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
               const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
               return llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user) ||
                      (store && store->getValueOperand() != &local) ||
                      (callee && callee->getSubprogram() && !callee->isDeclaration() &&
                       llvm::is_contained({"min", "max", "clamp", "swap"},
                                          callee->getSubprogram()->getName().split('<').first) &&
                       !isInUserFile(*callee->getSubprogram()));
             }) &&
         !llvm::isAllocaPromotable(&local) &&
         llvm::none_of(local.users(), [](const llvm::User* user) {
           return llvm::cast<llvm::Instruction>(user)->isVolatile();
         });
}

/// The user's own locals. Iterators, spans and closures are only ways to a pointer.
std::vector<llvm::AllocaInst*> usersLocals(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> locals = localsOf(function);
  std::erase_if(locals, [](llvm::AllocaInst* local) {
    const auto* type = llvm::dyn_cast<llvm::StructType>(local->getAllocatedType());
    const llvm::StringRef name = type && type->hasName() ? type->getName() : "";
    return !variableAt(*local) || name.starts_with("class.std::") ||
           name.starts_with("class.__gnu_cxx::") || name.starts_with("class.anon");
  });
  return locals;
}

/// Once their methods are inlined, the library's objects can move into registers too.
void promoteAllBut(llvm::Function& function, llvm::ArrayRef<llvm::WeakVH> kept) {
  llvm::IRBuilder builder(function.getEntryBlock().getTerminator());
  std::vector<llvm::Value*> pins;
  for (llvm::Value* local : kept)
    if (local)
      pins.push_back(builder.CreatePtrToInt(local, builder.getInt64Ty()));
  Pipeline(*function.getParent()).run(function, "sroa<preserve-cfg>");
  // A span comes back from a helper as a pair, which would hide where its pointer came from.
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function)))
    if (auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&each))
      if (llvm::Value* given =
              llvm::FindInsertedValue(part->getAggregateOperand(), part->getIndices())) {
        part->replaceAllUsesWith(given);
        part->eraseFromParent();
      }
  for (llvm::Value* pin : pins)
    llvm::cast<llvm::Instruction>(pin)->eraseFromParent();
}

void bypass(llvm::AddrSpaceCastInst& cast) {
  if (!llvm::isa<llvm::AllocaInst>(cast.getPointerOperand()))
    return;
  cast.replaceUsesWithIf(cast.getPointerOperand(), [](const llvm::Use& use) {
    return llvm::isa<llvm::LoadInst>(use.getUser()) ||
           (llvm::isa<llvm::StoreInst>(use.getUser()) &&
            use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex());
  });
  if (cast.use_empty())
    cast.eraseFromParent();
}

/// A kernel's parameter arrives as a global pointer, and is read back as a generic one.
void castStoredPointer(llvm::StoreInst& store) {
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(store.getPointerOperand());
  llvm::Value* value = store.getValueOperand();
  if (local && local->getAllocatedType()->isPointerTy() && llvm::isa<llvm::Argument>(value) &&
      value->getType()->isPointerTy())
    store.setOperand(0,
                     llvm::IRBuilder(&store).CreateAddrSpaceCast(value, local->getAllocatedType()));
}

void tidy(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    // BasicAA reads `i * 2` but not `2 * i`, since in a real pipeline InstCombine has swapped that.
    if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction);
        operation && operation->isCommutative() &&
        llvm::isa<llvm::Constant>(operation->getOperand(0)))
      operation->swapOperands();
    // The inliner adds these. They would crowd the mod/ref matrix.
    if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
  }
}

} // namespace

const llvm::DILocalVariable* variableAt(llvm::Value& address) {
  for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(&address))
    if (const llvm::StringRef name = record->getVariable()->getName();
        !name.empty() && !name.starts_with("__") && !name.starts_with("."))
      return record->getVariable();
  return nullptr;
}

Interest interestOf(llvm::Function& function, bool wantsLoop) {
  int accesses = 0;
  bool writes = false;
  std::map<const llvm::Value*, bool> promotes;
  for (const llvm::AllocaInst* local : localsOf(function))
    promotes[local] = llvm::isAllocaPromotable(local);
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
        pointer && !promotes[pointer]) {
      ++accesses;
      writes |= instruction.mayWriteToMemory();
    }
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  if (accesses > 1 && writes && (wantsLoop ? !backEdges.empty() : function.getName() != "main"))
    return Interest::Plenty;
  return accesses > 0 ? Interest::Something : Interest::Nothing;
}

void bypassLocalCasts(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction))
        bypass(*cast);
      else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
        castStoredPointer(*store);
    }
}

Preparation prepare(llvm::Function& function, bool inlineAll) {
  llvm::Module& module = *function.getParent();
  for (llvm::Function& other : module)
    if (&other != &function && !other.isDeclaration())
      promoteOnce(other);
  // The insides of `std::cout << x` would crowd out the user's own accesses.
  for (llvm::Function& other : module)
    if (isStreamCode(other) && !other.hasFnAttribute(llvm::Attribute::AlwaysInline))
      other.addFnAttr(llvm::Attribute::NoInline);
  Preparation preparation{.promoted = promoteOnce(function)};
  std::vector<llvm::WeakVH> kept;
  for (llvm::AllocaInst* local : usersLocals(function)) {
    if (inlineAll && isOnlyLentToLibrary(*local)) {
      preparation.promoted.push_back(variableAt(*local)->getName().str());
      continue;
    }
    kept.emplace_back(local);
    const std::string names = bindingsIn(*local);
    preparation.keptInMemory.push_back(names.empty() ? variableAt(*local)->getName().str() : names);
    preparation.keepsParts |= local->getAllocatedType()->isAggregateType();
  }
  whileKeeping(function, [&] {
    Pipeline(module).run(inlineAll ? "inferattrs,cgscc(inline,function-attrs)"
                                   : "inferattrs,always-inline,cgscc(function-attrs)");
  });
  if (inlineAll)
    promoteAllBut(function, kept);
  tidy(function);
  preparation.couldInline =
      !inlineAll && llvm::any_of(llvm::instructions(function), [](auto& each) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&each);
        return call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
      });
  return preparation;
}

llvm::Function* optimizeForReal(Program& program, llvm::Function& function, int line) {
  whileKeeping(function, [&] { optimizeUpTo(program, *program.module, "loop-vectorize"); });
  program.isPrepared = true;
  llvm::Function* body = std::ranges::max(withOutlinedBodies(function), {}, [&](auto* part) {
    return llvm::count_if(llvm::instructions(*part), [&](const llvm::Instruction& instruction) {
      return instruction.mayReadOrWriteMemory() && (line == 0 || userLine(instruction) == line);
    });
  });
  tidy(*body);
  return body;
}

} // namespace passwalk::alias
