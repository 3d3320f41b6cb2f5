// What a function starts from: its arguments, and the sample data that its loads find.

#include "engine/evaluate/machine.h"
#include "engine/evaluate/subscripts.h"
#include "engine/evaluate/variables.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace passwalk::evaluate {
namespace {

/// A walk along a list meets a new object at every turn, and each takes some kilobytes.
constexpr int fewObjects = 1000;
constexpr std::int64_t stepsForObject = 100;

/// Whether the function itself never steps the pointer past its first element.
bool staysWithin(const llvm::Argument& pointer, std::int64_t bytes) {
  return llvm::all_of(pointer.users(), [&](const llvm::User* user) {
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(user))
      return llvm::none_of(phi->incoming_values(), llvm::IsaPred<llvm::GetElementPtrInst>);
    const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    const auto* first = element && element->getNumIndices() > 0
                            ? llvm::dyn_cast<llvm::ConstantInt>(element->getOperand(1))
                            : nullptr;
    if (!element)
      return !llvm::isa<llvm::StoreInst>(user) || user->getOperand(0) != &pointer;
    return first && (first->isZero() || (element->getSourceElementType()->isIntegerTy(8) &&
                                         first->getValue().ult(bytes)));
  });
}

/// A small struct arrives as one integer, of which a plain number would fill only the first member.
std::int64_t inEachMember(const llvm::Argument& argument, std::int64_t number) {
  const auto* store =
      argument.hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(argument.user_back()) : nullptr;
  const auto* slot = store ? llvm::dyn_cast<llvm::AllocaInst>(
                                 store->getPointerOperand()->stripInBoundsConstantOffsets())
                           : nullptr;
  if (!slot || !slot->getAllocatedType()->isStructTy() || !argument.getType()->isIntegerTy())
    return number;
  const llvm::Type* member = slot->getAllocatedType();
  while (member->isAggregateType() && member->getNumContainedTypes() > 0)
    member = member->getContainedType(0);
  const unsigned width = member->isIntegerTy() ? member->getIntegerBitWidth() : 64;
  const unsigned whole = std::min(argument.getType()->getIntegerBitWidth(), 64U);
  if (width >= whole)
    return number;
  std::uint64_t packed = 0;
  for (unsigned place = 0; place * width < whole; ++place)
    packed |= ((static_cast<std::uint64_t>(number) + place) & llvm::maxUIntN(width))
              << place * width;
  return llvm::SignExtend64(packed, whole);
}

} // namespace

Machine::Arguments Machine::startingArguments() {
  const llvm::Function& function = version_.function;
  // The arrays come first, so that one parameter can point into another's.
  for (const llvm::Argument& argument : function.args())
    if (argument.getType()->isPointerTy()) {
      const Pointee pointee = pointeeOf(argument, sample_.inputs());
      const bool isRenamed = nameOf(argument) != inputName(argument);
      sample_.add(nameOf(argument),
                  {.name = nameOf(argument),
                   .shape = pointee.shape,
                   .isSingle = pointee.isSingle,
                   .label = isRenamed ? "" : pointee.label,
                   .isLone = pointee.shape && (isNode(*pointee.shape) ||
                                               staysWithin(argument, pointee.shape->bytes))});
    }
  Arguments arguments;
  for (const llvm::Argument& argument : function.args())
    arguments.push_back(argumentValue(argument));
  noteLengths(arguments);
  // An observer may look at an array before the first load does.
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (!load || side_ != Side::Original || !subscriptLimit(*load))
      continue;
    const llvm::Value* array = llvm::getUnderlyingObject(load->getPointerOperand());
    const auto* argument = llvm::dyn_cast<llvm::Argument>(array);
    if (!argument && !llvm::isa<llvm::GlobalVariable>(array))
      continue;
    const Value& start = argument ? arguments[argument->getArgNo()] : valueOf(*array);
    const int id = sample_.placeOf(start.front().bits.getLimitedValue()).object;
    if (id >= 0 && sample_.object(id).shape && !leafAt(*sample_.object(id).shape, 0).field)
      markSubscripts(*load, {id, 0});
  }
  return arguments;
}

/// A `std::span` arrives as two parameters.
void Machine::noteLengths(const Arguments& arguments) {
  for (const llvm::Argument& length :
       llvm::drop_begin(version_.function.args(), !arguments.empty())) {
    const llvm::Argument& start = *version_.function.getArg(length.getArgNo() - 1);
    if (!start.getType()->isPointerTy() || !length.getType()->isIntegerTy(64) ||
        !memberIn(length).value_or("").ends_with(".size()"))
      continue;
    const int id =
        sample_.placeOf(arguments[start.getArgNo()].front().bits.getLimitedValue()).object;
    if (Object& cells = sample_.object(id); cells.shape)
      cells.sizedBytes =
          arguments[length.getArgNo()].front().bits.getSExtValue() * cells.shape->bytes;
  }
}

std::string Machine::nameOf(const llvm::Argument& argument) const {
  const std::vector<std::string>& names = sample_.conditions().parameterNames;
  return names.empty() ? inputName(argument) : names[argument.getArgNo()];
}

Value Machine::argumentValue(const llvm::Argument& argument) {
  const Inputs& inputs = sample_.inputs();
  const std::string name = nameOf(argument);
  if (argument.getType()->isPointerTy()) {
    const auto given = inputs.overlaps.find(name);
    const Overlap overlap = given == inputs.overlaps.end() ? Overlap{name} : given->second;
    const int id = sample_.add(overlap.array, {.name = overlap.array});
    const ShapePointer& shape = sample_.object(id).shape;
    if (inputs.variesLinks && inputs.defaultNumber == 0 && shape && isNode(*shape) &&
        !sample_.object(id).isSingle)
      return {pointer(0, *argument.getType())};
    return {pointer(sample_.addressOf(id) + overlap.offset * (shape ? *shape : Shape{}).bytes,
                    *argument.getType())};
  }
  const auto given = inputs.numbers.find(name);
  const std::int64_t number = given == inputs.numbers.end() ? inputs.defaultNumber : given->second;
  Value value;
  forEachScalar(*argument.getType(), 0, [&](llvm::Type& type, std::int64_t /*offset*/) {
    value.push_back(type.isFloatingPointTy()
                        ? real(type.getFltSemantics(),
                               sample_.givenNumber(name, value.size())
                                   .value_or(sample_.numbersFor(name).real(value.size())))
                        : integer(widthOf(type), inEachMember(argument, number)));
  });
  return value;
}

void Machine::markSubscripts(const llvm::LoadInst& load, Sample::Place place) {
  const auto [known, isNew] = subscriptLimits_.try_emplace(&load);
  if (isNew && sample_.inputs().subscripts != Subscripts::LikeOtherData)
    known->second = subscriptLimit(load);
  Object& object = sample_.object(place.object);
  if (isNew && sample_.comparesEdit() && delimitsRow(load))
    object.uses[leafAt(*object.shape, place.offset).field].startsRows = true;
  if (!known->second)
    return;
  // A single number, such as a stride, has no others to differ from.
  const llvm::Value* base = load.getPointerOperand()->stripInBoundsConstantOffsets();
  const bool isDistinct = sample_.inputs().subscripts == Subscripts::Distinct &&
                          llvm::isa<llvm::GEPOperator, llvm::PHINode>(base);
  object.uses.try_emplace(leafAt(*object.shape, place.offset).field,
                          Object::Use{*known->second, isDistinct});
}

/// Bit-fields and records are often loaded before all of them is set, and that is no fault.
void Machine::noteUnset(const llvm::LoadInst& load, const Scalar& address) {
  const Sample::Place place = sample_.placeOf(address.bits.getLimitedValue());
  const Object& object = sample_.object(place.object);
  if ((object.origin != Object::Origin::Stack && object.origin != Object::Origin::Heap) ||
      !load.getType()->isSingleValueType() || memory_.isWritten(place))
    return;
  if (const Leaf leaf = leafAt(*object.shape, place.offset);
      leaf.looseByte < 0 && sample_.widthOf(*leaf.shape) == widthOf(*load.getType()))
    unsetRead_ = {sample_.cellName(place), currentLine()};
}

Value Machine::loadBy(const llvm::LoadInst& instruction) {
  const Scalar& address = operandOf(instruction, 0).front();
  llvm::Type& type = *instruction.getType();
  if (const Sample::Place place = sample_.placeOf(address.bits.getLimitedValue());
      side_ == Side::Original && type.isIntegerTy() && place.object >= 0 && place.offset >= 0 &&
      !memory_.isTouched(place)) {
    settleShape(address, type);
    markSubscripts(instruction, place);
    const auto& fetched = sample_.inputs().fetched;
    if (const auto given = fetched.find(&instruction); given != fetched.end())
      sample_.object(place.object).fetched.emplace(place.offset, given->second);
  }
  const int objects = sample_.objectCount();
  Value value = load(address, type);
  if (objects > fewObjects)
    spend(stepsForObject * (sample_.objectCount() - objects));
  if (side_ == Side::Original && !unsetRead_ && !value.empty() && knownBits(value.front()) == 0)
    noteUnset(instruction, address);
  if (!type.isPointerTy())
    return value;
  // What lies behind a `void *` takes the name and the type of the variable that it is copied to.
  if (const auto [id, offset] = sample_.placeOf(value.front().bits.getLimitedValue());
      id >= 0 && offset == 0 && !sample_.object(id).shape)
    if (Pointee pointee = pointeeOf(instruction); pointee.shape) {
      sample_.object(id).shape = std::move(pointee.shape);
      sample_.object(id).label = std::move(pointee.label);
    }
  return value;
}

} // namespace passwalk::evaluate
