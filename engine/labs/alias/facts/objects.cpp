#include "engine/labs/alias/facts/objects.h"

#include "engine/frontend/lines.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::alias {
namespace {

using llvm::isa;

struct FirstEscape : llvm::CaptureTracker {
  /// LLVM gives up here too, and assumes the worst.
  void tooManyUses() override { line = line.value_or(0); }

  Action captured(const llvm::Use* use, llvm::UseCaptureInfo info) override {
    const auto& user = *llvm::cast<llvm::Instruction>(use->getUser());
    if (!isa<llvm::ReturnInst>(user) && llvm::capturesAnyProvenance(info.UseCC))
      line = std::min(userLine(user), line.value_or(std::numeric_limits<int>::max()));
    return Continue;
  }

  std::optional<int> line;
};

ObjectKind kindOf(const llvm::Value& base) {
  if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(&base)) {
    if (parameter->hasByValAttr())
      return ObjectKind::Local;
    return parameter->hasNoAliasAttr() ? ObjectKind::RestrictParameter : ObjectKind::Parameter;
  }
  if (isa<llvm::AllocaInst>(base))
    return ObjectKind::Local;
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&base);
      global && global->isConstant())
    return ObjectKind::Constant;
  if (isa<llvm::GlobalObject>(base))
    return ObjectKind::Global;
  if (isa<llvm::CallBase>(base))
    return llvm::isNoAliasCall(&base) ? ObjectKind::Allocation : ObjectKind::Returned;
  if (isa<llvm::LoadInst>(base))
    return ObjectKind::Loaded;
  if (isa<llvm::PHINode, llvm::SelectInst>(base))
    return ObjectKind::Merged;
  return isa<llvm::ConstantPointerNull, llvm::UndefValue>(base) ? ObjectKind::Invalid
                                                                : ObjectKind::Other;
}

} // namespace

Object describeObject(const llvm::Value& base, Oracle& oracle, Names& names) {
  Object object{.kind = kindOf(base), .name = names.variable(base)};
  std::uint64_t size = 0;
  if (object.isIdentified() && llvm::getObjectSize(&base, size, oracle.function.getDataLayout(),
                                                   &oracle.analysis<llvm::TargetLibraryAnalysis>()))
    object.size = size;
  if (llvm::isIdentifiedFunctionLocal(&base)) {
    FirstEscape escape;
    llvm::PointerMayBeCaptured(&base, &escape);
    object.escapeLine = escape.line;
  }
  return object;
}

} // namespace passwalk::alias
