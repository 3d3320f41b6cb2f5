#include "engine/labs/registers/facts/kernel_arguments.h"

#include "engine/trace/words.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace passwalk::registers {

bool isArgumentBlock(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  return call && call->getIntrinsicID() == llvm::Intrinsic::amdgcn_kernarg_segment_ptr;
}

std::vector<std::string> argumentWordsOf(const llvm::MachineInstr& load) {
  if (!load.mayLoad() || !load.hasOneMemOperand() || load.getNumExplicitDefs() != 1 ||
      !load.getOperand(0).getReg().isVirtual())
    return {};
  const llvm::MachineMemOperand& access = *load.memoperands().front();
  const llvm::Function& kernel = load.getMF()->getFunction();
  const llvm::DataLayout& layout = kernel.getDataLayout();
  std::int64_t start = 0;
  if (!access.getValue() || !access.getSize().hasValue() ||
      !isArgumentBlock(*llvm::GetPointerBaseWithConstantOffset(access.getValue(), start, layout)))
    return {};
  start += access.getOffset();

  std::vector<std::string> words(access.getSize().getValue() / 4);
  std::int64_t end = 0;
  for (const llvm::Argument& argument : kernel.args()) {
    llvm::Type* type = argument.hasByRefAttr() ? argument.getParamByRefType() : argument.getType();
    const llvm::MaybeAlign asked =
        argument.hasByRefAttr() ? argument.getParamAlign() : std::nullopt;
    const auto from = static_cast<std::int64_t>(
        llvm::alignTo(end, layout.getValueOrABITypeAlignment(asked, type)));
    end = from + static_cast<std::int64_t>(layout.getTypeAllocSize(type));
    // Clang adds `.coerce` to the name of a HIP kernel's pointer.
    const std::string name = argument.getName().split('.').first.str();
    for (const auto& [index, word] : llvm::enumerate(words))
      if (const auto at = start + 4 * static_cast<std::int64_t>(index); from < at + 4 && at < end)
        word += word.empty() || name.empty() ? name : ',' + name;
  }
  return distinctNames(words).empty() ? std::vector<std::string>{} : words;
}

std::vector<std::string> distinctNames(std::span<const std::string> words) {
  std::vector<std::string> names;
  for (const std::string& word : words)
    if (!word.empty() && !llvm::is_contained(names, word))
      names.push_back(word);
  return names;
}

std::string joinedNames(std::vector<std::string> names, const std::string& link) {
  if (names.size() > 3)
    names = {names.front(), "…", names.back()};
  return join(names, link);
}

} // namespace passwalk::registers
