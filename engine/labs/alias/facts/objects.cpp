#include "engine/labs/alias/facts/objects.h"

#include "engine/frontend/lines.h"
#include "engine/source/holders.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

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

std::string restrictLocalOf(const llvm::Value& base) {
  for (const llvm::DbgVariableRecord* record : llvm::findDVRValues(const_cast<llvm::Value*>(&base)))
    if (const llvm::DILocalVariable* variable = record->getVariable();
        !variable->isParameter() && variable->getType() &&
        variable->getType()->getTag() == llvm::dwarf::DW_TAG_restrict_type)
      return variable->getName().str();
  return {};
}

} // namespace

Object describeObject(const llvm::Value& base, Analyzer& analyzer, Speller& speller) {
  Object object{.kind = kindOf(base), .name = speller.variable(base)};
  if (!object.isIdentified() && !isa<llvm::Constant>(base))
    object.restrictLocal = restrictLocalOf(base);
  object.isRestrictMember = speller.layouts.isRestrictMember(base);
  object.isInLds = isa<llvm::GlobalVariable>(base) &&
                   analyzer.function.getParent()->getTargetTriple().isAMDGPU() &&
                   base.getType()->getPointerAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS;
  object.isResult =
      isa<llvm::Argument>(base) && llvm::cast<llvm::Argument>(base).hasStructRetAttr();
  if (isa<llvm::Argument>(base))
    for (const llvm::DbgVariableRecord* record :
         llvm::findDVRValues(const_cast<llvm::Value*>(&base)))
      object.isReference |= !record->getDebugLoc().getInlinedAt() &&
                            record->getVariable()->isParameter() &&
                            source::isReference(record->getVariable()->getType());
  std::uint64_t size = 0;
  if (object.isIdentified() &&
      llvm::getObjectSize(&base, size, analyzer.function.getDataLayout(),
                          &analyzer.analysis<llvm::TargetLibraryAnalysis>()))
    object.size = size;
  if (llvm::isIdentifiedFunctionLocal(&base)) {
    FirstEscape escape;
    llvm::PointerMayBeCaptured(&base, &escape);
    object.escapeLine = escape.line;
  }
  return object;
}

} // namespace passwalk::alias
