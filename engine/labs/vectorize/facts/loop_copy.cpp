#include "engine/labs/vectorize/facts/loop_copy.h"

#include "engine/passes/pipeline.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace passwalk::vectorize {
namespace {

/// What LLVM's cost tables charge for an operation that the target leaves to the C library.
constexpr int libraryCallCost = 10;

/// A maths intrinsic looks like one vector operation, but where the target has no instruction for
/// it and no vector library is named, the back end makes a call for each lane.
std::string libraryFunctionBehind(const llvm::IntrinsicInst& call, Pipeline& pipeline,
                                  llvm::Function& function) {
  const llvm::Intrinsic::ID id = call.getIntrinsicID();
  llvm::Type* element = call.getType()->getScalarType();
  if (!llvm::isTriviallyVectorizable(id) || id == llvm::Intrinsic::sqrt ||
      (!element->isFloatTy() && !element->isDoubleTy()))
    return "";
  const llvm::SmallVector<llvm::Type*> operands(call.arg_size(), element);
  if (pipeline.get<llvm::TargetIRAnalysis>(function).getIntrinsicInstrCost(
          {id, element, operands}, llvm::TargetTransformInfo::TCK_RecipThroughput) <
      libraryCallCost)
    return "";
  const llvm::StringRef base = llvm::Intrinsic::getBaseName(id);
  const auto* vector = llvm::dyn_cast<llvm::VectorType>(call.getType());
  if (vector &&
      pipeline.get<llvm::TargetLibraryAnalysis>(function).isFunctionVectorizable(
          base.str() + (element->isFloatTy() ? ".f32" : ".f64"), vector->getElementCount()))
    return "";
  return base.rsplit('.').second.str() + (element->isFloatTy() ? "f" : "");
}

} // namespace

std::string laneCallee(const llvm::Instruction& instruction, Pipeline& pipeline,
                       llvm::Function& function) {
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return libraryFunctionBehind(*intrinsic, pipeline, function);
  if (const auto* lanes = llvm::dyn_cast<llvm::VectorType>(instruction.getType());
      lanes && instruction.getOpcode() == llvm::Instruction::FRem) {
    const char* name = lanes->getElementType()->isFloatTy() ? "fmodf" : "fmod";
    return pipeline.get<llvm::TargetLibraryAnalysis>(function).isFunctionVectorizable(
               name, lanes->getElementCount())
               ? ""
               : name;
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (!call || !call->getCalledFunction() || call->getType()->isVectorTy() ||
      llvm::any_of(call->args(), [](const llvm::Value* in) { return in->getType()->isVectorTy(); }))
    return "";
  const std::string name = llvm::demangle(call->getCalledFunction()->getName());
  return name.substr(0, name.find('('));
}

bool addsInOrder(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == llvm::Intrinsic::vector_reduce_fadd &&
         !call->hasAllowReassoc();
}

LoopCopy::LoopCopy(const llvm::Loop& loop, const Vectorizer& vectorizer,
                   llvm::function_ref<void(llvm::Loop&)> before)
    : pipeline_(vectorizer.pipeline) {
  llvm::Function* original = loop.getHeader()->getParent();
  llvm::ValueToValueMapTy copies;
  function = llvm::CloneFunction(original, copies);
  function->setName(original->getName() + ".vectorized");
  const auto& loops = pipeline_.get<llvm::LoopAnalysis>(*function);
  llvm::Loop* chosen = loops.getLoopFor(llvm::cast<llvm::BasicBlock>(copies[loop.getHeader()]));
  for (llvm::Loop* other : loops.getLoopsInPreorder())
    if (other != chosen)
      llvm::addStringMetadataToLoop(other, "llvm.loop.isvectorized", 1);
  if (before)
    before(*chosen);
  scalar = handlesTo(*chosen);
  outcome = vectorizer.run(*function, {chosen}).front();
  if (outcome.transformed)
    roles = assignRoles(*function, scalar);
  if (outcome.isVectorized())
    readBody();
}

LoopCopy::~LoopCopy() {
  pipeline_.forget(*function);
  function->eraseFromParent();
}

std::vector<const llvm::BasicBlock*> LoopCopy::blocksWith(Role role) const {
  std::vector<const llvm::BasicBlock*> blocks;
  for (const llvm::BasicBlock& block : *function)
    if (roles.lookup_or(&block, Role::Exit) == role)
      blocks.push_back(&block);
  return blocks;
}

int LoopCopy::lanes() const {
  const auto vscale = pipeline_.get<llvm::TargetIRAnalysis>(*function).getVScaleForTuning();
  return outcome.width * static_cast<int>(outcome.isScalable ? vscale.value_or(1) : 1);
}

void LoopCopy::readBody() {
  for (const llvm::BasicBlock* block : blocksWith(Role::Body))
    for (const llvm::Instruction& instruction : *block) {
      outcome.addsInOrder |= addsInOrder(instruction);
      const std::string callee = laneCallee(instruction, pipeline_, *function);
      if (!callee.empty() && !llvm::is_contained(outcome.laneCalls, callee))
        outcome.laneCalls.push_back(callee);
    }
}

} // namespace passwalk::vectorize
