// Calls of functions whose bodies are in other files, while an edit is compared. The run pauses at
// each, so that all that the function could see is compared. Then, as it could also change all
// that, such memory gets fresh sample data.

#include "engine/evaluate/machine.h"
#include "engine/frontend/lines.h"
#include "engine/trace/say.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

namespace passwalk::evaluate {
namespace {

/// Comparing memory and filling it anew costs about this many steps, and one for each object.
constexpr std::int64_t stepsForCall = 50;

/// The C library sends `sscanf` and its kin to a version for the standard in force.
std::string writtenName(const llvm::Function& callee) {
  const std::string signature = llvm::demangle(callee.getName());
  llvm::StringRef name = llvm::StringRef(signature).split('(').first;
  for (const char* standard : {"__isoc99_", "__isoc23_"})
    name.consume_front(standard);
  return name.str();
}

} // namespace

/// A header may hand the user's call on, as `atoi` does to `strtol`, inlined or not.
std::string Machine::nameOfCall(const llvm::Function& callee) const {
  std::string name = writtenName(callee);
  for (const Frame& frame : llvm::reverse(frames_))
    for (const llvm::DILocation* place = frame.next->instruction->getDebugLoc().get(); place;
         place = place->getInlinedAt()) {
      if (!isInSystemHeader(*place->getScope()))
        return name;
      const llvm::StringRef wrapper = place->getScope()->getSubprogram()->getName();
      name = wrapper.starts_with("operator") ? wrapper : wrapper.split('<').first;
    }
  return name;
}

void Machine::callOutside(const llvm::CallBase& site, const llvm::Function* callee,
                          const Arguments& arguments) {
  const std::string target =
      callee ? callee->getName().str() : cellAt(valueOf(*site.getCalledOperand()).front());
  const std::string pointer = target.substr(0, target.rfind('['));
  const std::string name = callee ? shortened(nameOfCall(*callee), 60)
                           : pointer.find('$') == std::string::npos ? pointer
                                                                    : "‹a virtual function›";
  if (!sample_.conditions().comparesOutsideCalls || sample_.conditions().group.count() > 1)
    throw Halt(Stop::Kind::Unsupported,
               say("it calls {}, whose body is not in this file", code(name)));
  spend(stepsForCall + sample_.objectCount());
  OutsideCall call{&site, name, target, !site.doesNotReturn()};
  for (const auto [operand, value] : llvm::zip(site.args(), arguments))
    for (const Scalar& scalar : value)
      call.arguments.push_back(operand->getType()->isPointerTy()
                                   ? passPointer(scalar, call)
                                   : numberText(scalar, *operand->getType()));
  outsideCall_ = std::move(call);
  isPaused_ = true;
}

std::string Machine::passPointer(const Scalar& pointer, OutsideCall& call) {
  const int id = sample_.placeOf(pointer.bits.getLimitedValue()).object;
  if (id >= 0 && pointer.defined) {
    Object& object = sample_.object(id);
    // The two versions may number their string literals differently.
    if (const auto* global = version_.function.getParent()->getNamedGlobal(object.name);
        global && object.origin == Object::Origin::Global && global->isConstant() &&
        global->hasPrivateLinkage())
      return literalText(stringAt(pointer));
    if (object.origin == Object::Origin::Stack || object.origin == Object::Origin::Heap) {
      object.isExposed = true;
      call.locals.push_back(id);
      lent_.insert(id);
    }
  }
  return cellText(pointer, {.kind = Shape::Kind::Pointer});
}

bool Machine::isWithinReach(int id) {
  const Object& object = sample_.object(id);
  if (object.origin == Object::Origin::Global)
    return object.isShared && memory_.isSampled(id);
  return object.origin == Object::Origin::Outside || lent_.contains(id);
}

void Machine::returnFromOutside(bool cutsLoops) {
  for (int id = 0; id < sample_.objectCount(); ++id)
    if (memory_.isAlive(id) && isWithinReach(id))
      memory_.refill(id);
  if (cutsLoops)
    for (const llvm::Loop* loop = currentLoop(); loop; loop = loop->getParentLoop())
      cutLoops_.insert(loop);
}

const llvm::Loop* Machine::currentLoop() {
  if (!loops_)
    loops_ = loopsOf(version_.function);
  return loops_->getLoopFor(frames_.front().next->instruction->getParent());
}

const llvm::BasicBlock* Machine::cutShort(const llvm::Instruction& terminator,
                                          const llvm::BasicBlock* natural) {
  const llvm::BasicBlock* block = terminator.getParent();
  const llvm::Loop* loop = loops_->getLoopFor(block);
  const auto* test = terminator.getNumSuccessors() == 2
                         ? llvm::dyn_cast<llvm::ICmpInst>(terminator.getOperand(0))
                         : nullptr;
  if (!test || !cutLoops_.contains(loop) || !loop->isLoopExiting(block) ||
      (block != loop->getHeader() && !loop->isLoopLatch(block)))
    return natural;
  cutLoops_.erase(loop);
  if (!loop->contains(natural))
    return natural;
  // The counter and its bound tell whether both versions would have gone on equally long.
  const auto side = [&](unsigned index) {
    return numberText(valueOf(*test->getOperand(index)).front(), *test->getOperand(0)->getType());
  };
  cutTests_.push_back(
      say("{} {} {}", side(0), static_cast<int>(test->getUnsignedPredicate()), side(1)));
  cutLines_.insert(userLine(loop->getStartLoc().get()));
  return terminator.getSuccessor(terminator.getSuccessor(0) == natural ? 1 : 0);
}

} // namespace passwalk::evaluate
