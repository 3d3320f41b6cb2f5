// The loop of the source that a loop of the IR came from.

#include "engine/frontend/lines.h"
#include "engine/source/holders.h"
#include "engine/source/names.h"
#include "engine/source/quotes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::source {
namespace {

/// A loop that has lost its metadata still has the branch that closes it.
const llvm::DILocation* locationOf(const llvm::Loop& loop) {
  if (loop.getLoopID() && userLine(loop.getStartLoc().get()) > 0)
    return loop.getStartLoc().get();
  for (const llvm::BasicBlock* block : {loop.getLoopLatch(), loop.getHeader()})
    if (block && userLine(*block->getTerminator()) > 0)
      return block->getTerminator()->getDebugLoc().get();
  for (const llvm::Instruction& instruction : *loop.getHeader())
    if (userLine(instruction) > 0)
      return instruction.getDebugLoc().get();
  return loop.getStartLoc().get();
}

int outermostLine(const llvm::DILocation* location) {
  int line = 0;
  for (; location; location = location->getInlinedAt())
    if (userLocation(location) == location)
      line = static_cast<int>(location->getLine());
  return line;
}

} // namespace

Loop Names::loop(const llvm::Loop& loop) const {
  const llvm::DILocation* location = locationOf(loop);
  const llvm::DILocation* frame = usersFrame(*index_, location);
  Loop found;
  int first = 0;
  int last = 0;
  if (frame && frame != location) {
    found = {.kind = Loop::Kind::Library, .header = phrase("a loop of the library's")};
    if (const CallSite* call = callInto(*index_, location)) {
      found.header = call->text.joined();
      found.algorithm = call->writtenCallee;
      last = call->lastLine;
    }
  } else if (const LoopSite* site = !frame             ? nullptr
                                    : loop.getLoopID() ? index_->loopAt(*frame)
                                                       : index_->loopAround(*frame)) {
    found = site->loop;
    first = site->first.line;
    last = site->last.line;
  }
  // The lines of a header that the function only calls into are not the editor's.
  const bool isShown = frame && userLocation(frame) == frame;
  found.line = isShown && first > 0 ? first : userLine(location);
  found.lastLine = std::max(found.line, isShown ? last : 0);
  if (found.kind == Loop::Kind::Unknown)
    for (const llvm::BasicBlock* block : loop.blocks())
      if (const llvm::DebugLoc& end = block->getTerminator()->getDebugLoc();
          end && location && end.getInlinedAt() == location->getInlinedAt())
        found.lastLine = std::max(found.lastLine, userLine(end.get()));
  // An outlined body is inlined into a wrapper that stands at the pragma.
  const int callLine = outermostLine(location);
  found.callLine = loop.getHeader()->getParent()->getName().contains(".omp_outlined") ||
                           callLine == userLine(location)
                       ? found.line
                       : callLine;
  return found;
}

std::optional<Call> Names::callHolding(const llvm::Loop& inner, const llvm::Loop& outer) const {
  const llvm::DILocation* around = locationOf(outer);
  for (const auto* at = locationOf(inner); around && at && at->getInlinedAt();
       at = at->getInlinedAt())
    if (const llvm::DILocation* place = at->getInlinedAt();
        place->getInlinedAt() == around->getInlinedAt() && userLocation(place) == place)
      if (const CallSite* call = callerOf(*index_, *at))
        return Call{call->text.joined(), userLine(place), static_cast<int>(place->getColumn())};
  return std::nullopt;
}

llvm::PHINode* Names::counter(const llvm::Loop& loop) const {
  const std::string name = this->loop(loop).counter;
  for (llvm::PHINode& phi : loop.getHeader()->phis())
    if (const std::optional<Holder> holder = ownHolder(*index_, phi);
        holder && holder->variable->name == name)
      return &phi;
  // Two variables that count alike have one phi.
  for (llvm::PHINode& phi : loop.getHeader()->phis())
    for (const Holder& holder : holdersOf(*index_, phi))
      if (holder.indirections == 0 && holder.variable->name == name && holder.startsBlock)
        return &phi;
  return nullptr;
}

} // namespace passwalk::source
