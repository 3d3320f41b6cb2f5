#include "engine/experiment/likeness/coverage.h"

#include "engine/evaluate/route.h"
#include "engine/frontend/lines.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::likeness {
namespace {

bool touchesData(const llvm::Instruction& instruction) {
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
  return pointer && !llvm::isa<llvm::AllocaInst>(pointer->stripPointerCasts()) &&
         userLine(instruction) > 0;
}

} // namespace

Coverage::Coverage(const llvm::Function& function) : function_(function) {
  for (const llvm::BasicBlock& block : function)
    if (!llvm::isa<llvm::UnreachableInst>(block.getTerminator()) && !block.isEHPad() &&
        llvm::any_of(block, touchesData))
      all_.insert(&block);
  unreached_ = all_;
}

void Coverage::add(const std::set<const llvm::BasicBlock*>& blocks) {
  std::erase_if(unreached_, [&](const llvm::BasicBlock* each) { return blocks.contains(each); });
}

std::vector<int> Coverage::unreachedLines() const {
  std::set<int> lines;
  for (const llvm::BasicBlock* block : unreached_)
    for (const llvm::Instruction& instruction : *block)
      if (touchesData(instruction))
        lines.insert(userLine(instruction));
  return {lines.begin(), lines.end()};
}

bool Coverage::missesLoop() const {
  if (isWhole())
    return false;
  const llvm::LoopInfo loops = evaluate::loopsOf(function_);
  return llvm::any_of(loops.getLoopsInPreorder(), [&](const llvm::Loop* loop) {
    const auto countIn = [&](const std::set<const llvm::BasicBlock*>& blocks) {
      return llvm::count_if(blocks,
                            [&](const llvm::BasicBlock* each) { return loop->contains(each); });
    };
    return countIn(all_) > 0 && countIn(all_) == countIn(unreached_);
  });
}

} // namespace passwalk::likeness
