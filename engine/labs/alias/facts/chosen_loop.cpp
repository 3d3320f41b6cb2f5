#include "engine/labs/alias/facts/chosen_loop.h"

#include "engine/frontend/lines.h"
#include "engine/frontend/work.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::alias {
namespace {

/// Only a write can make an answer matter.
auto meritOf(const llvm::Loop& loop) {
  const bool writes = llvm::any_of(loop.blocks(), [](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, llvm::IsaPred<llvm::StoreInst>);
  });
  return std::pair(writes, workIn(loop));
}

} // namespace

LoopLines linesOf(const llvm::Loop& loop, const source::Names& names) {
  const source::Loop written = names.loop(loop);
  if (written.kind != source::Loop::Kind::Unknown)
    return {written.line, written.lastLine};
  std::set<int> lines;
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& instruction : *block)
      lines.insert(userLine(instruction));
  lines.erase(0);
  return lines.empty() ? LoopLines{} : LoopLines{*lines.begin(), *lines.rbegin()};
}

const llvm::Loop* chooseLoop(const llvm::LoopInfo& loops, const source::Names& names,
                             const Request& request) {
  auto candidates = loops.getLoopsInPreorder();
  llvm::erase_if(candidates, [&](const llvm::Loop* loop) {
    if (request.line == 0)
      return !request.startsOnMostTelling;
    const auto [first, last] = linesOf(*loop, names);
    return (request.line < first || request.line > last) &&
           names.loop(*loop).callLine != request.line;
  });
  if (candidates.empty())
    return nullptr;
  return std::ranges::max(candidates, {}, [&](const llvm::Loop* loop) {
    // The search inside `m.at(key)` is not the loop that someone means by its line.
    const bool isMeant =
        meritOf(*loop).first || names.loop(*loop).kind != source::Loop::Kind::Library;
    return std::pair(request.line > 0 && isMeant ? loop->getLoopDepth() : 0, meritOf(*loop));
  });
}

} // namespace passwalk::alias
