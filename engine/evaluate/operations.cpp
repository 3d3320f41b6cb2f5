// The values of constants, and of instructions other than calls and branches.

#include "engine/evaluate/arithmetic.h"
#include "engine/evaluate/machine.h"
#include "engine/evaluate/subscripts.h"
#include "engine/trace/say.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace passwalk::evaluate {
namespace {

using llvm::Instruction;

constexpr std::size_t mostScalarsInValue = 1 << 16;

/// A scalar operand of a vector instruction stands for all lanes.
const Scalar& laneOf(const Value& value, std::size_t lane) {
  return value[value.size() == 1 ? 0 : lane];
}

bool isScalar(const llvm::Type& type) {
  return type.isIntOrPtrTy() || type.isFloatingPointTy();
}

Scalar offsetBy(const Scalar& address, std::int64_t offset) {
  return {address.bits + offset, address.defined};
}

/// Lane 0 holds the lowest bits.
Value bitcast(const Value& from, Value to) {
  const unsigned fromWidth = from.front().bits.getBitWidth();
  const unsigned toWidth = to.front().bits.getBitWidth();
  llvm::APInt bits(fromWidth * from.size(), 0);
  llvm::APInt defined = bits;
  for (unsigned lane = 0; lane < from.size(); ++lane) {
    bits.insertBits(from[lane].bits, lane * fromWidth);
    if (from[lane].defined)
      defined.setBits(lane * fromWidth, (lane + 1) * fromWidth);
    else if (fromWidth <= widestPartial)
      defined.insertBits(from[lane].known, lane * fromWidth, fromWidth);
  }
  for (unsigned lane = 0; lane < to.size(); ++lane) {
    const llvm::APInt known = defined.extractBits(toWidth, lane * toWidth);
    const llvm::APInt part = bits.extractBits(toWidth, lane * toWidth);
    to[lane] = toWidth <= widestPartial ? partly(part, known.getZExtValue())
                                        : Scalar{part, !known.isZero()};
  }
  return to;
}

Value select(const Value& conditions, Value chosen, const Value& otherwise) {
  for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
    const Scalar& condition = laneOf(conditions, lane);
    if (condition.bits.isZero())
      chosen[lane] = otherwise[lane];
    chosen[lane].defined &= condition.defined;
  }
  return chosen;
}

Value shuffle(Value both, const Value& second, llvm::ArrayRef<int> mask, Value result) {
  both.append(second);
  // The mask of a scalable vector is all zeros or all poison, and shorter than the vector.
  for (std::size_t lane = 0; lane < result.size(); ++lane)
    if (const int source = mask[lane % mask.size()]; source >= 0)
      result[lane] = both[source];
  return result;
}

/// Empty for a value that the run has not come to.
const Value& valueIn(const std::vector<Value>& values, int slot) {
  static const Value none;
  return slot < values.size() ? values[slot] : none;
}

} // namespace

std::int64_t Machine::bytes(llvm::TypeSize size) const {
  return static_cast<std::int64_t>(size.getKnownMinValue()) * (size.isScalable() ? vscale_ : 1);
}

unsigned Machine::laneCount(const llvm::Type& type) const {
  const auto* vector = llvm::dyn_cast<llvm::VectorType>(&type);
  if (!vector)
    return 1;
  const llvm::ElementCount count = vector->getElementCount();
  return count.getKnownMinValue() * (count.isScalable() ? vscale_ : 1);
}

unsigned Machine::widthOf(llvm::Type& type) const {
  llvm::Type* scalar = type.getScalarType();
  if (scalar->isIntegerTy())
    return scalar->getIntegerBitWidth();
  if (!scalar->isIntOrPtrTy() && !scalar->isFloatingPointTy())
    unsupported("a value that is neither a number nor a pointer");
  return layout_.getTypeSizeInBits(scalar);
}

Scalar Machine::pointer(std::uint64_t address, llvm::Type& type) const {
  return {llvm::APInt(64, address).zextOrTrunc(widthOf(type))};
}

void Machine::forEachScalar(llvm::Type& type, std::int64_t offset,
                            const std::function<void(llvm::Type&, std::int64_t)>& visit) const {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(&type)) {
    for (const auto [index, member] : llvm::enumerate(record->elements()))
      forEachScalar(
          *member, offset + bytes(layout_.getStructLayout(record)->getElementOffset(index)), visit);
  } else if (type.isArrayTy() || type.isVectorTy()) {
    llvm::Type& element = *type.getContainedType(0);
    const std::uint64_t count = type.isArrayTy() ? type.getArrayNumElements() : laneCount(type);
    if (count > mostScalarsInValue)
      unsupported(say("a single value of {} elements", count));
    const std::int64_t stride = bytes(type.isArrayTy() ? layout_.getTypeAllocSize(&element)
                                                       : layout_.getTypeStoreSize(&element));
    for (std::int64_t index = 0; index < count; ++index)
      forEachScalar(element, offset + index * stride, visit);
  } else if (!type.isVoidTy()) {
    visit(type, offset);
  }
}

Value Machine::undefinedValue(llvm::Type& type) const {
  Value value;
  forEachScalar(type, 0, [&](llvm::Type& scalar, std::int64_t /*offset*/) {
    value.push_back(undefined(widthOf(scalar)));
  });
  return value;
}

const Value& Machine::valueOf(const llvm::Value& value) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(&value);
  if (!constant) {
    const Frame& frame = frames_.back();
    return valueIn(frame.values, frame.routine->slotOf(value));
  }
  if (const auto known = constants_.find(constant); known != constants_.end())
    return *known->second;
  auto computed = std::make_unique<Value>(constantValue(*constant));
  return *(constants_[constant] = std::move(computed));
}

const Value& Machine::operandOf(const llvm::User& user, unsigned index) {
  // A constant expression is no step, and may be needed before the first call.
  if (!llvm::isa<Instruction>(user))
    return valueOf(*user.getOperand(index));
  const Frame& frame = frames_.back();
  Step::Operand& operand = frame.next->operands[index];
  if (operand.slot < 0 && !operand.constant) {
    if (const llvm::Value& value = *user.getOperand(index); llvm::isa<llvm::Constant>(value))
      operand.constant = &valueOf(value);
    else
      operand.slot = frame.routine->slotOf(value);
  }
  return operand.constant ? *operand.constant : valueIn(frame.values, operand.slot);
}

Value Machine::constantValue(const llvm::Constant& constant) {
  llvm::Type& type = *constant.getType();
  if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant))
    return {pointer(sample_.addressOf(globalObject(*global)), type)};
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return Value(laneCount(type), {number->getValue()});
  if (const auto* number = llvm::dyn_cast<llvm::ConstantFP>(&constant))
    return Value(laneCount(type), {number->getValue().bitcastToAPInt()});
  if (llvm::isa<llvm::ConstantExpr>(constant))
    return compute(llvm::cast<llvm::Operator>(constant));
  Value value;
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant)) {
    value = undefinedValue(type);
    for (Scalar& scalar : value)
      scalar.defined = constant.isNullValue();
    return value;
  }
  if (!llvm::isa<llvm::ConstantAggregate, llvm::ConstantDataSequential>(constant))
    unsupported("the address of a label");
  for (unsigned index = 0; const llvm::Constant* part = constant.getAggregateElement(index);
       ++index)
    value.append(valueOf(*part));
  return value;
}

void Machine::settleShape(const Scalar& address, llvm::Type& type) {
  if (type.isVectorTy() && widthOf(type) % 8 != 0)
    unsupported("a vector of bits in memory");
  const Sample::Place place = sample_.placeOf(address.bits.getLimitedValue());
  if (place.object >= 0 && !sample_.object(place.object).shape)
    sample_.object(place.object).shape = shapeOf(type, layout_);
}

Value Machine::load(const Scalar& address, llvm::Type& type) {
  settleShape(address, type);
  Value value;
  if (isScalar(type)) {
    value.emplace_back(memory_.load(address, widthOf(type)));
    return value;
  }
  forEachScalar(type, 0, [&](llvm::Type& scalar, std::int64_t offset) {
    value.push_back(memory_.load(offsetBy(address, offset), widthOf(scalar)));
  });
  return value;
}

void Machine::notePointer(const Scalar& holder, const Scalar& pointer) {
  const Sample::Place target = sample_.placeOf(pointer.bits.getLimitedValue());
  if (target.object < 0)
    return;
  Object& object = sample_.object(target.object);
  // Whoever can read this pointer can read what it points to.
  object.isPointedTo |= sample_.conditions().comparesOutsideCalls;
  // Fresh memory goes by the vector, or the member, that it is first put in.
  if (target.offset == 0 && object.origin == Object::Origin::Heap && object.label.starts_with('('))
    if (std::string name = cellAt(holder); name.find("‹") == std::string::npos)
      object.label = std::move(name);
}

void Machine::store(const Scalar& address, llvm::Type& type, const Value& value) {
  settleShape(address, type);
  if (type.isPointerTy())
    notePointer(address, value.front());
  if (isScalar(type)) {
    memory_.store(address, value.front());
    return;
  }
  const Scalar* next = value.begin();
  forEachScalar(type, 0, [&](llvm::Type& /*scalar*/, std::int64_t offset) {
    memory_.store(offsetBy(address, offset), *next++);
  });
}

Step::Address Machine::partsOf(const llvm::GEPOperator& element) const {
  Step::Address parts;
  // Sample data that runs from one member into the next would tell against a sound edit.
  if (sample_.conditions().guardsMembers && side_ == Side::Original)
    parts.length = memberLength(element);
  unsigned operand = 1;
  for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element);
       ++step, ++operand)
    if (llvm::StructType* record = step.getStructTypeOrNull())
      parts.offset += bytes(layout_.getStructLayout(record)->getElementOffset(
          llvm::cast<llvm::Constant>(step.getOperand())->getUniqueInteger().getZExtValue()));
    else
      parts.strides.emplace_back(operand, bytes(step.getSequentialElementStride(layout_)));
  return parts;
}

Value Machine::address(const llvm::GEPOperator& element) {
  std::optional<Step::Address> ofConstant;
  std::optional<Step::Address>& parts =
      llvm::isa<Instruction>(element) ? frames_.back().next->address : ofConstant;
  if (!parts)
    parts = partsOf(element);
  if (parts->length && operandOf(element, 2).front().bits.uge(*parts->length))
    failRun("it goes past the end of an array inside a struct");
  const Value& base = operandOf(element, 0);
  Value result;
  for (unsigned lane = 0, count = laneCount(*element.getType()); lane < count; ++lane) {
    Scalar& place = result.emplace_back(laneOf(base, lane));
    std::uint64_t offset = parts->offset;
    for (const auto& [operand, stride] : parts->strides) {
      const auto& [index, defined, known] = laneOf(operandOf(element, operand), lane);
      offset += (index.getBitWidth() <= 64 ? index.getSExtValue() : index.getRawData()[0]) * stride;
      place.defined &= defined;
    }
    place.bits += offset;
  }
  return result;
}

Value Machine::computeLanes(const llvm::Operator& operation) {
  const unsigned opcode = operation.getOpcode();
  llvm::Type& type = *operation.getOperand(0)->getType();
  const Value& left = operandOf(operation, 0);
  const Value& right = operandOf(operation, operation.getNumOperands() - 1);
  const auto* checked = side_ == Side::Original && sample_.conditions().excusesOverflow
                            ? llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&operation)
                            : nullptr;
  const auto computeLane = [&](const Scalar& lane, const Scalar& other) -> Scalar {
    if (checked && checked->hasNoSignedWrap() && overflowsSigned(opcode, lane.bits, other.bits)) {
      if (!overflowLine_ && lane.defined && other.defined)
        overflowLine_ = currentLine();
      return undefined(lane.bits.getBitWidth());
    }
    if (Instruction::isBinaryOp(opcode))
      return binary(opcode, lane, other, type);
    if (Instruction::isCast(opcode))
      return convert(opcode, lane, type, *operation.getType(), widthOf(*operation.getType()));
    if (const auto* test = llvm::dyn_cast<llvm::CmpInst>(&operation))
      return comparison(test->getPredicate(), lane, other, type);
    if (opcode == Instruction::Freeze)
      return {lane.bits};
    return {lane.bits ^ llvm::APInt::getSignMask(lane.bits.getBitWidth()), lane.defined,
            lane.known};
  };
  Value result;
  for (std::size_t lane = 0; lane < left.size(); ++lane)
    result.emplace_back(computeLane(left[lane], right[lane]));
  return result;
}

Value Machine::multiplyAdd(const llvm::CallBase& site) {
  const llvm::Type& type = *site.getType();
  Value result;
  for (const auto [lane, factor, term] :
       llvm::zip(operandOf(site, 0), operandOf(site, 1), operandOf(site, 2)))
    result.emplace_back(
        fuses_
            ? *laneFunction("fma", {lane, factor, term}, type, lane.bits.getBitWidth())
            : binary(Instruction::FAdd, binary(Instruction::FMul, lane, factor, type), term, type));
  return result;
}

Value Machine::rearrange(const llvm::Operator& operation) {
  const auto operand = [&](unsigned index) -> const Value& { return operandOf(operation, index); };
  Value whole = operand(0);
  const unsigned opcode = operation.getOpcode();
  std::size_t first = 0;
  if (opcode == Instruction::ExtractElement || opcode == Instruction::InsertElement) {
    const Scalar lane = operand(operation.getNumOperands() - 1).front();
    if (!lane.defined || lane.bits.uge(whole.size()))
      return undefinedValue(*operation.getType());
    first = lane.bits.getZExtValue();
  } else {
    const auto* insertion = llvm::dyn_cast<llvm::InsertValueInst>(&operation);
    llvm::Type* type = operation.getOperand(0)->getType();
    for (const unsigned index : insertion
                                    ? insertion->getIndices()
                                    : llvm::cast<llvm::ExtractValueInst>(operation).getIndices()) {
      for (unsigned before = 0; before < index; ++before)
        first += undefinedValue(*llvm::ExtractValueInst::getIndexedType(type, before)).size();
      type = llvm::ExtractValueInst::getIndexedType(type, index);
    }
  }
  if (opcode == Instruction::ExtractElement || opcode == Instruction::ExtractValue)
    return Value(llvm::ArrayRef(whole).slice(first, undefinedValue(*operation.getType()).size()));
  std::ranges::copy(operand(1), whole.begin() + first);
  return whole;
}

Value Machine::compute(const llvm::Operator& operation) {
  const auto operand = [&](unsigned index) -> const Value& { return operandOf(operation, index); };
  llvm::Type& type = *operation.getType();
  switch (const unsigned opcode = operation.getOpcode()) {
  case Instruction::Alloca:
    return allocateLocal(llvm::cast<llvm::AllocaInst>(operation));
  case Instruction::Load:
    return loadBy(llvm::cast<llvm::LoadInst>(operation));
  case Instruction::Store:
    store(operand(1).front(), *operation.getOperand(0)->getType(), operand(0));
    return {};
  case Instruction::GetElementPtr:
    return address(llvm::cast<llvm::GEPOperator>(operation));
  case Instruction::Call:
  case Instruction::Invoke:
    return callSite(llvm::cast<llvm::CallBase>(operation));
  case Instruction::Fence:
    return {};
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return atomic(operation);
  case Instruction::BitCast:
    return bitcast(operand(0), undefinedValue(type));
  case Instruction::Select:
    return select(operand(0), operand(1), operand(2));
  case Instruction::ShuffleVector: {
    const auto* instruction = llvm::dyn_cast<llvm::ShuffleVectorInst>(&operation);
    return shuffle(operand(0), operand(1),
                   instruction ? instruction->getShuffleMask()
                               : llvm::cast<llvm::ConstantExpr>(operation).getShuffleMask(),
                   undefinedValue(type));
  }
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return rearrange(operation);
  default:
    if (!Instruction::isBinaryOp(opcode) && !Instruction::isCast(opcode) &&
        !llvm::isa<llvm::CmpInst, llvm::UnaryOperator, llvm::FreezeInst>(operation))
      unsupported(code(Instruction::getOpcodeName(opcode)));
    return computeLanes(operation);
  }
}

} // namespace passwalk::evaluate
