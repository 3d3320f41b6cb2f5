#include "engine/evaluate/machine.h"

#include "engine/frontend/lines.h"
#include "engine/trace/words.h"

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

} // namespace

Machine::Machine(const Version& version, Sample& sample)
    : version_(version), layout_(version.function.getDataLayout()), sample_(sample),
      memory_(sample), vscale_(chooseVscale(version.function, sample.inputs().vscale)) {}

void Machine::run(bool needsResults) {
  needsResults_ = needsResults;
  try {
    if (layout_.isBigEndian())
      unsupported("big-endian memory");
    // The arrays come first, so that one parameter can point into another's.
    for (const llvm::Argument& argument : version_.function.args())
      if (argument.getType()->isPointerTy())
        sample_.add(inputName(argument), {.name = inputName(argument),
                                          .shape = pointeeShape(argument, sample_.inputs())});
    Arguments arguments;
    for (const llvm::Argument& argument : version_.function.args())
      arguments.push_back(argumentValue(argument));
    returned_ = call(version_.function, arguments);
  } catch (const Halt& halt) {
    stop_ = halt.stop;
    for (const Frame& frame : llvm::reverse(frames_))
      if (stop_->line == 0 && frame.located)
        stop_->line = userLine(*frame.located);
  }
}

Value Machine::argumentValue(const llvm::Argument& argument) {
  const Inputs& inputs = sample_.inputs();
  const std::string name = inputName(argument);
  if (argument.getType()->isPointerTy()) {
    const auto given = inputs.overlaps.find(name);
    const Overlap overlap = given == inputs.overlaps.end() ? Overlap{name} : given->second;
    const int id = sample_.add(overlap.array, {.name = overlap.array});
    const ShapePointer& shape = sample_.object(id).shape;
    return {pointer(sample_.addressOf(id) + overlap.offset * (shape ? *shape : Shape{}).bytes,
                    *argument.getType())};
  }
  const auto given = inputs.numbers.find(name);
  const std::int64_t number = given == inputs.numbers.end() ? inputs.defaultNumber : given->second;
  Value value;
  forEachScalar(*argument.getType(), 0, [&](llvm::Type& type, std::int64_t /*offset*/) {
    value.push_back(type.isFloatingPointTy()
                        ? real(type.getFltSemantics(),
                               sample_.number(name, value.size(), {.kind = Shape::Kind::Real}))
                        : integer(widthOf(type), number));
  });
  return value;
}

Value Machine::call(const llvm::Function& function, const Arguments& arguments) {
  if (frames_.size() == deepestCall)
    throw Halt(Stop::Kind::TooLong, say("its calls nest more than {} deep", deepestCall));
  Frame& frame = frames_.emplace_back();
  for (const llvm::Argument& argument : function.args())
    frame.values[&argument] = arguments[argument.getArgNo()];

  const llvm::BasicBlock* from = nullptr;
  for (const llvm::BasicBlock* block = &function.getEntryBlock(); block;
       from = std::exchange(block, successor(*block->getTerminator()))) {
    enter(*block, from);
    if (frames_.size() == 1 && version_.observer && !isDismissed_)
      version_.observer(*block, *this);
    if (isDismissed_ && !needsResults_)
      throw Halt(Stop::Kind::TooLong, "its observer ended it");
  }
  const llvm::Value* result = llvm::cast<llvm::ReturnInst>(from->back()).getReturnValue();
  const Value value = result ? valueOf(*result) : Value();
  for (const int local : frame.locals)
    memory_.destroy(local);
  frames_.pop_back();
  return value;
}

void Machine::enter(const llvm::BasicBlock& block, const llvm::BasicBlock* from) {
  metWitness_ = metWitness_ || llvm::is_contained(version_.witnesses, &block);
  Frame& frame = frames_.back();
  // Phis all read before any of them writes.
  Arguments incoming;
  for (const llvm::PHINode& phi : block.phis())
    incoming.push_back(valueOf(*phi.getIncomingValueForBlock(from)));
  std::size_t index = 0;
  for (const llvm::Instruction& instruction : block) {
    spend(1);
    if (index < incoming.size()) {
      frame.values[&instruction] = std::move(incoming[index++]);
      continue;
    }
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() > 0)
      frame.located = &instruction;
    if (!instruction.isTerminator() || llvm::isa<llvm::InvokeInst>(instruction)) {
      Value value = compute(llvm::cast<llvm::Operator>(instruction));
      frame.values[&instruction] = std::move(value);
    }
  }
}

const llvm::BasicBlock* Machine::successor(const llvm::Instruction& terminator) {
  if (llvm::isa<llvm::ReturnInst>(terminator))
    return nullptr;
  if (llvm::isa<llvm::UnreachableInst>(terminator))
    failRun("it reaches code that the compiler took to be unreachable");
  if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::InvokeInst>(terminator))
    unsupported(code(terminator.getOpcodeName()));
  if (terminator.getNumSuccessors() == 1 || llvm::isa<llvm::InvokeInst>(terminator))
    return terminator.getSuccessor(0);
  const Scalar condition = valueOf(*terminator.getOperand(0)).front();
  if (!condition.defined)
    failRun("it branches on a value that was never set");
  const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
  if (!choice)
    return terminator.getSuccessor(condition.bits.isOne() ? 0 : 1);
  for (const auto& option : choice->cases())
    if (option.getCaseValue()->getValue() == condition.bits)
      return option.getCaseSuccessor();
  return choice->getDefaultDest();
}

void Machine::spend(std::int64_t steps) {
  if (steps < 0 || steps > sample_.inputs().mostSteps - steps_)
    throw Halt(Stop::Kind::TooLong,
               say("it is still running after {} steps", sample_.inputs().mostSteps));
  steps_ += steps;
}

Value Machine::allocateLocal(const llvm::AllocaInst& local) {
  Frame& frame = frames_.back();
  const std::string name = local.hasName() ? local.getName().str() : "a local variable";
  const int id = sample_.add(say("local {} {} {}", frames_.size(), frame.locals.size(), name),
                             {name, Object::Origin::Stack});
  sample_.object(id).shape = shapeOf(*local.getAllocatedType(), layout_);
  sample_.object(id).isSingle = !local.isArrayAllocation();
  const std::uint64_t count = valueOf(*local.getArraySize()).front().bits.getLimitedValue();
  const std::uint64_t each = bytes(layout_.getTypeAllocSize(local.getAllocatedType()));
  memory_.create(id, static_cast<std::int64_t>(llvm::SaturatingMultiply(count, each)),
                 Memory::Fill::Undefined);
  frame.locals.push_back(id);
  return {pointer(sample_.addressOf(id), *local.getType())};
}

int Machine::globalObject(const llvm::GlobalValue& global) {
  if (const auto known = globals_.find(&global); known != globals_.end())
    return known->second;
  const std::string name = global.hasName() ? global.getName().str() : asText(globals_.size());
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  const int id = globals_[&global] = sample_.add(
      "@" + name, variable ? Object{name, Object::Origin::Global, shapeOf(*variable), true}
                           : Object{name, Object::Origin::Code});
  if (!variable) {
    functions_[id] = llvm::dyn_cast_if_present<llvm::Function>(global.getAliaseeObject());
    return id;
  }
  const llvm::Constant* initial = variable->hasInitializer() ? variable->getInitializer() : nullptr;
  const bool keepsValue = initial && (variable->isConstant() || !initial->isNullValue());
  const std::int64_t size = variable->getValueType()->isSized()
                                ? bytes(layout_.getTypeAllocSize(global.getValueType()))
                                : 0;
  // `extern int a[];` has no size, and so counts as an array from outside.
  if (size > 0 || initial)
    memory_.create(id, size, keepsValue ? Memory::Fill::Zeros : Memory::Fill::Sampled);
  if (!keepsValue)
    return id;
  const Shape& shape = *sample_.object(id).shape;
  for (std::int64_t offset = 0; offset < size && !variable->isConstant();) {
    const Leaf leaf = leafAt(shape, offset);
    if (!sample_.isGiven(id, leaf))
      break;
    memory_.preset({id, leaf.offset}, sample_.initial(id, leaf));
    offset = leaf.offset + leaf.shape->bytes;
  }
  initialize({id, 0}, *initial);
  return id;
}

void Machine::touchGlobal(const std::string& name) {
  if (const llvm::GlobalValue* global = version_.function.getParent()->getNamedValue(name))
    globalObject(*global);
}

void Machine::initialize(Sample::Place place, const llvm::Constant& constant) {
  llvm::Type* type = constant.getType();
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
    return;
  if (!type->isAggregateType() && !type->isVectorTy()) {
    memory_.preset(place, valueOf(constant).front().bits);
    return;
  }
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  for (unsigned index = 0; const llvm::Constant* part = constant.getAggregateElement(index);
       ++index) {
    const std::int64_t offset =
        record ? bytes(layout_.getStructLayout(record)->getElementOffset(index))
               : index * bytes(layout_.getTypeAllocSize(part->getType()));
    initialize({place.object, place.offset + offset}, *part);
  }
}

Value Machine::peek(const llvm::Value& value) {
  return llvm::isa<llvm::Constant>(value) ? valueOf(value) : frames_.back().values.lookup(&value);
}

std::string Machine::cellAt(const Scalar& address) {
  return sample_.cellName(sample_.placeOf(address.bits.getLimitedValue()));
}

std::string Machine::cellText(const Scalar& value, const Shape& shape) {
  if (!value.defined)
    return "undefined";
  if (shape.kind == Shape::Kind::Pointer)
    return value.bits.isZero() ? "null" : "&" + cellAt(value);
  if (shape.kind == Shape::Kind::Real && realFormat(shape.bytes))
    return realText({*realFormat(shape.bytes), value.bits});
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
    numbers.push_back(cellText(memory_.read({id, offset}, shape.bytes), shape));
    offset += shape.bytes;
  }
  return numbers;
}

} // namespace passwalk::evaluate
