#include "engine/polyhedral/model/modelled_copy.h"

#include "engine/polyhedral/prepare/prepare.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace passwalk::polyhedral {
namespace {

llvm::Function* copyOf(llvm::Function& function) {
  llvm::ValueToValueMapTy values;
  return llvm::CloneFunction(&function, values);
}

} // namespace

ModelledCopy::ModelledCopy(llvm::Function& function, const source::Names& names,
                           const PollyOptions& options)
    : copy_(copyOf(function), [](llvm::Function* copy) { copy->eraseFromParent(); }),
      pipeline_(*function.getParent()), log_(function.getContext()) {
  if (!options.isPrepared)
    prepare(*copy_, pipeline_, options, variables);
  detection.emplace(*copy_, names, pipeline_, log_, options.isPrepared);
}

long ModelledCopy::countModelled() const {
  return llvm::count_if(loops(), [&](const llvm::Loop* loop) { return detection->models(*loop); });
}

} // namespace passwalk::polyhedral
