#include "engine/evaluate/machine.h"

#include "engine/evaluate/variables.h"
#include "engine/frontend/lines.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

namespace passwalk::evaluate {
namespace {

constexpr std::size_t deepestCall = 200;

unsigned chooseVscale(const llvm::Function& function, unsigned wanted) {
  const llvm::Attribute range = function.getFnAttribute(llvm::Attribute::VScaleRange);
  if (!range.isValid())
    return wanted;
  return std::max(range.getVScaleRangeMin(),
                  std::min(wanted, range.getVScaleRangeMax().value_or(wanted)));
}

[[noreturn, gnu::noinline]] void stopAfter(std::int64_t steps) {
  throw Halt(Stop::Kind::TooLong, say("it is still running after {} steps", steps));
}

} // namespace

bool fusesMultiplyAdd(const llvm::Function& function) {
  llvm::SmallVector<llvm::StringRef> features;
  function.getFnAttribute("target-features").getValueAsString().split(features, ',');
  return function.getParent()->getTargetTriple().isAArch64() ||
         llvm::is_contained(features, "+fma");
}

Machine::Machine(const Version& version, Sample& sample, Side side)
    : version_(version), layout_(version.function.getDataLayout()), sample_(sample),
      memory_(sample), side_(side), vscale_(chooseVscale(version.function, sample.inputs().vscale)),
      fuses_(sample.inputs().fusesLikeTarget && fusesMultiplyAdd(version.function)),
      mostSteps_(sample.inputs().mostSteps * (version.part           ? aloneSlack
                                              : side == Side::Edited ? editSlack
                                                                     : 1)) {
  if (version.part)
    route_.emplace(version.function, *version.part);
}

void Machine::run(bool needsResults) {
  needsResults_ = needsResults;
  try {
    if (layout_.isBigEndian())
      unsupported("big-endian memory");
    if (sample_.conditions().group.count() > 1) {
      runWorkGroup(startingArguments());
      return;
    }
    if (const std::optional<OutsideCall> paused = std::exchange(outsideCall_, std::nullopt))
      complete(madeUp(*paused->site));
    else
      call(version_.function, startingArguments());
    resume();
  } catch (const Halt& halt) {
    stop_ = halt.stop;
    if (stop_->line == 0)
      stop_->line = currentLine();
  }
}

int Machine::currentLine() const {
  for (const Frame& frame : llvm::reverse(frames_))
    if (const int line = frame.located ? userLine(*frame.located) : 0)
      return line;
  return 0;
}

Memory::Fill Machine::freshFill() const {
  return isApproaching() || sample_.conditions().hasLeftovers ? Memory::Fill::Sampled
                                                              : Memory::Fill::Undefined;
}

void Machine::call(const llvm::Function& function, const Arguments& arguments) {
  if (frames_.size() == deepestCall)
    throw Halt(Stop::Kind::TooLong, say("its calls nest more than {} deep", deepestCall));
  Frame& frame = frames_.emplace_back();
  frame.routine = &routines_[&function];
  // The parameters get the first slots.
  for (const llvm::Argument& argument : function.args())
    frame.routine->slotOf(argument);
  frame.values.reserve(frame.routine->slotCount());
  frame.values.assign(arguments.begin(), arguments.begin() + function.arg_size());
  enter(function.getEntryBlock(), nullptr);
}

void Machine::resume() {
  for (isPaused_ = false; !frames_.empty() && !isPaused_;) {
    Frame& frame = frames_.back();
    const llvm::Instruction& instruction = *frame.next->instruction;
    spend(1);
    if (frame.next->hasLine)
      frame.located = &instruction;
    if (instruction.isTerminator() && !llvm::isa<llvm::InvokeInst>(instruction)) {
      leave(instruction);
      continue;
    }
    Value result = isApproaching() ? computeOnTheWay(instruction)
                                   : compute(llvm::cast<llvm::Operator>(instruction));
    // A call is complete only when its function returns.
    if (&frames_.back() == &frame && !outsideCall_)
      complete(std::move(result));
  }
}

void Machine::complete(Value&& result) {
  Frame& frame = frames_.back();
  const Step& step = *frame.next;
  if (Value& held = frame.values[step.slot]; held.size() == 1 && result.size() == 1)
    held.front() = std::move(result.front());
  else if (!result.empty())
    held = std::move(result);
  if (step.next)
    frame.next = step.next;
  else
    leave(*step.instruction);
}

void Machine::enter(const llvm::BasicBlock& block, const llvm::BasicBlock* from) {
  metWitness_ =
      metWitness_ || (version_.witnesses && llvm::is_contained(*version_.witnesses, &block));
  Frame& frame = frames_.back();
  Step& first = frame.routine->firstStepOf(block);
  if (frame.values.size() < frame.routine->slotCount())
    frame.values.resize(frame.routine->slotCount());
  // Phis all read before any of them writes.
  Arguments incoming;
  for (frame.next = &first;
       const auto* phi = llvm::dyn_cast<llvm::PHINode>(frame.next->instruction);
       frame.next = frame.next->next)
    incoming.push_back(operandOf(*phi, phi->getBasicBlockIndex(from)));
  frame.next = &first;
  for (Value& value : incoming) {
    spend(1);
    complete(std::move(value));
  }
  if (route_ && frames_.size() == 1)
    followRoute(block);
}

void Machine::notify(const llvm::BasicBlock& block) {
  if (frames_.size() == 1 && version_.observer && !isDismissed_)
    version_.observer(block, *this);
}

void Machine::leave(const llvm::Instruction& terminator) {
  const llvm::BasicBlock& block = *terminator.getParent();
  notify(block);
  if (side_ == Side::Original && frames_.size() == 1 && sample_.comparesEdit())
    blocksLeft_.insert(&block);
  if (isDismissed_ && !needsResults_)
    throw Halt(Stop::Kind::TooLong, "its observer ended it");
  const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&terminator);
  if (!exit) {
    const llvm::BasicBlock* next = successor(terminator);
    if (isApproaching())
      next = route_->steer(block, next);
    else if (!next)
      failRun("it branches on a value that was never set");
    else if (!cutLoops_.empty() && frames_.size() == 1)
      next = cutShort(terminator, next);
    if (next)
      enter(*next, &block);
    else
      frames_.clear();
    return;
  }
  Value result = exit->getReturnValue() ? valueOf(*exit->getReturnValue()) : Value();
  for (const int local : frames_.back().locals)
    memory_.destroy(local);
  frames_.pop_back();
  if (frames_.empty())
    returned_.append(result);
  else
    complete(std::move(result));
}

const llvm::BasicBlock* Machine::successor(const llvm::Instruction& terminator) {
  if (llvm::isa<llvm::UnreachableInst>(terminator))
    failRun("it reaches code that the compiler took to be unreachable");
  if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::InvokeInst>(terminator))
    unsupported(code(terminator.getOpcodeName()));
  if (terminator.getNumSuccessors() == 1 || llvm::isa<llvm::InvokeInst>(terminator))
    return terminator.getSuccessor(0);
  const Scalar& condition = operandOf(terminator, 0).front();
  if (!condition.defined)
    return nullptr;
  const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
  if (!choice)
    return terminator.getSuccessor(condition.bits.isOne() ? 0 : 1);
  for (const auto& option : choice->cases())
    if (option.getCaseValue()->getValue() == condition.bits)
      return option.getCaseSuccessor();
  return choice->getDefaultDest();
}

void Machine::spend(std::int64_t steps) {
  if (steps < 0 || steps > mostSteps_ - steps_)
    stopAfter(mostSteps_);
  steps_ += steps;
}

Value Machine::allocateLocal(const llvm::AllocaInst& local) {
  Frame& frame = frames_.back();
  const std::string name = local.hasName() ? local.getName().str() : "a local variable";
  // The versions' variables correspond by name, since either may have more of them.
  const int id =
      sample_.add(say("local {} {} {}", frames_.size(), name,
                      local.hasName() && local.isStaticAlloca() ? 0 : frame.locals.size() + 1),
                  {name, Object::Origin::Stack});
  Object& object = sample_.object(id);
  // A namesake in an edit or in another function may have another type.
  if (!object.isExposed) {
    const auto [described, isNew] = describedLocals_.try_emplace(&local);
    if (isNew)
      described->second = describeLocal(local);
    object.label = described->second.label;
    object.shape = described->second.shape;
    object.isSingle = described->second.isSingle;
  }
  object.isExposed |= route_ && llvm::is_contained(version_.part->liveLocals, &local);
  const std::uint64_t count = valueOf(*local.getArraySize()).front().bits.getLimitedValue();
  const std::uint64_t each = bytes(layout_.getTypeAllocSize(local.getAllocatedType()));
  memory_.create(id, static_cast<std::int64_t>(llvm::SaturatingMultiply(count, each)), freshFill());
  frame.locals.push_back(id);
  return {pointer(sample_.addressOf(id), *local.getType())};
}

Value Machine::peek(const llvm::Value& value) {
  return valueOf(value);
}

void Machine::unpackReturned(const ShapePointer& record) {
  const int id =
      sample_.add("returned record", {.name = "result", .shape = record, .isSingle = true});
  store({llvm::APInt(layout_.getPointerSizeInBits(), sample_.addressOf(id))},
        *version_.function.getReturnType(), std::exchange(returned_, {}));
}

std::string Machine::cellAt(const Scalar& address) {
  return sample_.cellName(sample_.placeOf(address.bits.getLimitedValue()));
}

std::string Machine::pointerText(const Scalar& address) {
  const Sample::Place place = sample_.placeOf(address.bits.getLimitedValue());
  if (place.object >= 0 && place.offset == 0)
    if (const Object& object = sample_.object(place.object);
        !object.isSingle && object.shape && object.shape->kind == Shape::Kind::Record)
      return object.label;
  return cellText(address, {.kind = Shape::Kind::Pointer});
}

void Machine::nameArray(const Scalar& address, const std::string& name) {
  const int id = sample_.placeOf(address.bits.getLimitedValue()).object;
  if (id >= 0 && !name.empty() && sample_.object(id).label.starts_with('('))
    sample_.object(id).label = name;
}

std::string Machine::cellText(const Scalar& value, const Shape& shape) {
  if (!value.defined)
    return "undefined";
  if (shape.kind == Shape::Kind::Pointer) {
    const auto [id, offset] = sample_.placeOf(value.bits.getLimitedValue());
    if (id >= 0 && offset == 0 && sample_.object(id).shape && !sample_.object(id).isSingle &&
        isNode(*sample_.object(id).shape))
      return sample_.object(id).label;
    return value.bits.isZero() ? "null" : addressOfCell(cellAt(value));
  }
  if (shape.kind == Shape::Kind::Real)
    return realText({sample_.formatOf(shape), value.bits});
  return llvm::toString(value.bits, 10, shape.kind == Shape::Kind::Signed);
}

std::vector<std::string> Machine::numbersAt(const Scalar& address, std::size_t most) {
  std::vector<std::string> numbers;
  const int id = sample_.placeOf(address.bits.getLimitedValue()).object;
  if (id < 0 || !sample_.object(id).shape)
    return numbers;
  const Object& object = sample_.object(id);
  std::int64_t offset = 0;
  while (numbers.size() < most && (!object.isSingle || offset < object.shape->bytes)) {
    const Shape& shape = *leafAt(*object.shape, offset).shape;
    if (shape.kind == Shape::Kind::Pointer)
      break;
    numbers.push_back(cellText(memory_.read({id, offset}, sample_.widthOf(shape)), shape));
    offset += shape.bytes;
  }
  return numbers;
}

} // namespace passwalk::evaluate
