#include "engine/polyhedral/storage/model/trial.h"

#include "engine/evaluate/evaluator.h"
#include "engine/passes/ir_text.h"
#include "engine/polyhedral/model/generated_run.h"
#include "engine/polyhedral/model/slider_values.h"
#include "engine/polyhedral/storage/model/rewrites.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

namespace passwalk::storage {
namespace {

using namespace polyhedral;

/// Puts a slider's value in the cell that a hoisted load reads.
void supplyLoad(evaluate::Inputs& inputs, const llvm::LoadInst& load, int value) {
  constexpr std::int64_t furthestCell = 1024;
  const llvm::DataLayout& layout = load.getDataLayout();
  std::int64_t offset = 0;
  const llvm::Value* base =
      llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, layout);
  const auto* argument = llvm::dyn_cast<llvm::Argument>(base);
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(base);
  const std::int64_t cell =
      offset / static_cast<std::int64_t>(layout.getTypeAllocSize(load.getType()));
  if (global && global->getValueType()->isIntegerTy()) {
    inputs.numbers[global->getName().str()] = value;
  } else if ((argument || global) && cell >= 0 && cell < furthestCell) {
    std::vector<double>& cells =
        inputs.data[argument ? evaluate::inputName(*argument) : global->getName().str()];
    cells.resize(std::max<std::size_t>(cells.size(), cell + 1), 1);
    cells[cell] = value;
  }
}

evaluate::Inputs inputsAtShownSizes(const ScopView& view) {
  evaluate::Inputs inputs;
  for (const auto& [source, value] : sliderValues(view))
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(source))
      inputs.numbers[evaluate::inputName(*argument)] = value;
    else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(source))
      supplyLoad(inputs, *load, value);
  return inputs;
}

/// A number handed to a function such as `void sink(double)` is a result too. The evaluator cannot
/// run a function without a body, but it does compare what is printed.
void printOutgoingNumbers(llvm::Function& function) {
  const auto isNumber = [](const llvm::Use& argument) {
    return argument->getType()->isIntegerTy() || argument->getType()->isFloatingPointTy();
  };
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    if (callee && callee->isDeclaration() && !callee->isIntrinsic() && !callee->doesNotReturn() &&
        call->getType()->isVoidTy() && llvm::all_of(call->args(), isNumber)) {
      llvm::Function* stand = llvm::Function::Create(
          call->getFunctionType(), llvm::Function::InternalLinkage, "print", function.getParent());
      llvm::IRBuilder<> body(llvm::BasicBlock::Create(function.getContext(), "", stand));
      llvm::SmallVector<llvm::Value*> arguments{llvm::ConstantPointerNull::get(body.getPtrTy())};
      llvm::append_range(arguments, llvm::make_pointer_range(stand->args()));
      body.CreateCall(
          function.getParent()->getOrInsertFunction(
              "printf", llvm::FunctionType::get(body.getInt32Ty(), body.getPtrTy(), true)),
          arguments);
      body.CreateRetVoid();
      call->setCalledFunction(stand);
    }
  }
}

} // namespace

void preferSizesInBounds(FunctionModel& model) {
  for (ScopView& view : model.views)
    for (const polly::ScopStmt& statement : view.scop)
      for (const polly::MemoryAccess* access : statement) {
        const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(access->getOriginalBaseAddr());
        const auto* type =
            global ? llvm::dyn_cast<llvm::ArrayType>(global->getValueType()) : nullptr;
        if (!type || !access->isAffine() || type->getElementType() != access->getElementType())
          continue;
        const isl::set beyond =
            access->getLatestAccessRelation()
                .intersect_domain(statement.getDomain())
                .range()
                .lower_bound_si(isl::dim::set, 0, static_cast<int>(type->getNumElements()));
        const isl::set safe = view.validSizes.subtract(view.parameters.translate(beyond.params()));
        if (!safe.is_empty())
          view.validSizes = safe;
      }
}

evaluate::Agreement generateAndCompare(Report& report, FunctionModel& model, ScopView& view) {
  report.phase("generating code");
  // The expansion of a write outside all loops has no dimensions, and Polly cannot allocate that.
  for (const polly::ScopArrayInfo* array : view.scop.arrays())
    if (!array->getBasePtr() && array->getNumberOfDimensions() == 0)
      return {.reason = "Polly's code generator would crash on a new array without dimensions"};
  llvm::Function& function = view.scop.getFunction();
  evaluate::Inputs inputs = inputsAtShownSizes(view);
  GeneratedRun run(view);
  if (!run.generate(model, *view.latestDependences))
    return {.reason = "Polly generates no code for this region"};
  report.file(generatedFile, moduleText(*function.getParent(), &function));

  report.phase("running both versions");
  for (const polly::ScopArrayInfo* array : view.scop.arrays())
    if (array->isOnHeap())
      inputs.blockNames[array->getBasePtr()] = view.region.arrays[view.arrayIndex(array)].name;
  printOutgoingNumbers(run.original());
  printOutgoingNumbers(function);
  return run.compare(inputs);
}

} // namespace passwalk::storage
