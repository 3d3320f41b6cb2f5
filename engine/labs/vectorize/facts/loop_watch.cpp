#include "engine/labs/vectorize/facts/loop_watch.h"

#include "engine/frontend/lines.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::vectorize {
namespace {

bool isWatched(const llvm::Function* function) {
  return function && function->getSubprogram() && isInUserFile(*function->getSubprogram());
}

bool isUsedAfter(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [&](const llvm::Instruction& instruction) {
      return llvm::any_of(instruction.users(), [&](const llvm::User* user) {
        return !loop.contains(llvm::cast<llvm::Instruction>(user));
      });
    });
  });
}

bool readsCrcTable(const llvm::Loop& loop) {
  return llvm::any_of(*loop.getHeader(), [](const llvm::Instruction& instruction) {
    return llvm::isa<llvm::GetElementPtrInst>(instruction) &&
           instruction.getOperand(0)->getName().starts_with(".crctable");
  });
}

} // namespace

bool walksBracedList(const llvm::DILocation* start) {
  const llvm::DISubprogram* called = libraryCallee(start);
  return called &&
         llvm::is_contained({"min", "max", "minmax"}, called->getName().split('<').first) &&
         called->getScope() && called->getScope()->getName() == "std";
}

// Clang marks each back edge with the places where its loop starts and ends.
LoopLines loopLinesOf(const llvm::Function& function) {
  LoopLines lines;
  for (const llvm::BasicBlock& block : function) {
    const llvm::MDNode* id = block.back().getMetadata(llvm::LLVMContext::MD_loop);
    const auto placeAt = [&](unsigned operand) {
      return id && operand < id->getNumOperands()
                 ? llvm::dyn_cast_if_present<llvm::DILocation>(id->getOperand(operand))
                 : nullptr;
    };
    if (const int first = userLine(placeAt(1)); first > 0 && !walksBracedList(placeAt(1)))
      lines[first] = std::max(first, userLine(placeAt(2)));
  }
  return lines;
}

void LoopWatch::before(const PassRun& run) {
  roundLoop_ = nullptr;
  if (!isWatched(run.function))
    return;
  if (!alive_.contains(run.function->getSubprogram()))
    alive_[run.function->getSubprogram()] = loopLinesOf(*run.function);
  roundLoop_ = run.loop ? run.function : nullptr;
  wasUsedAfter_ = run.loop && run.name == "indvars" && isUsedAfter(*run.loop);
}

void LoopWatch::after(const PassRun& run, bool changed) {
  const llvm::Function* function = run.function ? run.function : roundLoop_;
  roundLoop_ = nullptr;
  // The pass does not count this among its changes.
  if (run.loop && run.name == "loop-idiom" && readsCrcTable(*run.loop)) {
    const int line = userLine(run.loop->getStartLoc().get());
    emptied_.insert({line, {line, LostLoop::Fate::Table, run.name}});
    return;
  }
  if (!changed || !isWatched(function))
    return;
  if (run.loop)
    noteEmptied(run);
  LoopLines& alive = alive_[function->getSubprogram()];
  for (const auto& [line, lastLine] : std::exchange(alive, loopLinesOf(*function))) {
    if (alive.contains(line))
      continue;
    LostLoop& lost = lost_[function->getSubprogram()][line];
    lost = run.name == "loop-unroll-full" ? LostLoop{line, LostLoop::Fate::Unrolled, run.name}
           : emptied_.contains(line)      ? emptied_[line]
                                          : LostLoop{line, LostLoop::Fate::Deleted, run.name};
    if (run.name == "loop-simplify")
      lost.fate = LostLoop::Fate::Merged;
    lost.lastLine = lastLine;
  }
}

void LoopWatch::noteEmptied(const PassRun& run) {
  const int line = userLine(run.loop->getStartLoc().get());
  if (run.name == "loop-idiom")
    emptied_[line] = {line, LostLoop::Fate::LibraryCall, run.name};
  else if (wasUsedAfter_ && run.name == "indvars" && !isUsedAfter(*run.loop))
    emptied_.insert({line, {line, LostLoop::Fate::Formula, run.name}});
}

} // namespace passwalk::vectorize
