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
    static const Value none;
    const auto& values = frames_.back().values;
    const auto known = values.find(&value);
    return known == values.end() ? none : known->second;
  }
  if (const auto known = constants_.find(constant); known != constants_.end())
    return *known->second;
  auto computed = std::make_unique<Value>(constantValue(*constant));
  return *(constants_[constant] = std::move(computed));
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
    value.push_back(memory_.load(address, widthOf(type)));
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

Value Machine::address(const llvm::GEPOperator& element) {
  // Sample data that runs from one member into the next would tell against a sound edit.
  if (const std::optional<std::uint64_t> length =
          sample_.conditions().guardsMembers && side_ == Side::Original ? memberLength(element)
                                                                        : std::nullopt;
      length && valueOf(*element.getOperand(2)).front().bits.uge(*length))
    failRun("it goes past the end of an array inside a struct");
  Value result = valueOf(*element.getPointerOperand());
  if (element.getType()->isVectorTy())
    result.resize(laneCount(*element.getType()), Scalar(result.front()));
  for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element); ++step) {
    const Value& indices = valueOf(*step.getOperand());
    std::int64_t& stride =
        strides_[step.isSequential() && !step.isVector() ? step.getIndexedType() : nullptr];
    if (step.isVector() || (stride == 0 && step.isSequential()))
      stride = bytes(step.getSequentialElementStride(layout_));
    for (std::size_t lane = 0; lane < result.size(); ++lane) {
      const auto& [index, defined, known] = laneOf(indices, lane);
      llvm::APInt& bits = result[lane].bits;
      if (llvm::StructType* record = step.getStructTypeOrNull())
        bits += bytes(layout_.getStructLayout(record)->getElementOffset(index.getZExtValue()));
      else
        bits += index.getBitWidth() <= 64
                    ? static_cast<std::uint64_t>(index.getSExtValue()) * stride
                    : index.getRawData()[0] * stride;
      result[lane].defined &= defined;
    }
  }
  return result;
}

Value Machine::computeLanes(const llvm::Operator& operation) {
  const unsigned opcode = operation.getOpcode();
  llvm::Type& type = *operation.getOperand(0)->getType();
  Value result = valueOf(*operation.getOperand(0));
  const Value& right = valueOf(*operation.getOperand(operation.getNumOperands() - 1));
  const auto* checked = side_ == Side::Original && sample_.conditions().excusesOverflow
                            ? llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&operation)
                            : nullptr;
  for (std::size_t index = 0; index < result.size(); ++index) {
    Scalar& lane = result[index];
    if (checked && checked->hasNoSignedWrap() &&
        overflowsSigned(opcode, lane.bits, right[index].bits)) {
      if (!overflowLine_ && lane.defined && right[index].defined)
        overflowLine_ = currentLine();
      lane = undefined(lane.bits.getBitWidth());
      continue;
    }
    if (Instruction::isBinaryOp(opcode))
      lane = binary(opcode, lane, right[index], type);
    else if (Instruction::isCast(opcode))
      lane = convert(opcode, lane, type, *operation.getType(), widthOf(*operation.getType()));
    else if (const auto* test = llvm::dyn_cast<llvm::CmpInst>(&operation))
      lane = comparison(test->getPredicate(), lane, right[index], type);
    else if (opcode == Instruction::FNeg)
      lane.bits.flipBit(lane.bits.getBitWidth() - 1);
    else
      lane = {lane.bits}; // freeze
  }
  return result;
}

Value Machine::multiplyAdd(const llvm::CallBase& site) {
  const llvm::Type& type = *site.getType();
  Value result = valueOf(*site.getArgOperand(0));
  for (auto [lane, factor, term] :
       llvm::zip(result, valueOf(*site.getArgOperand(1)), valueOf(*site.getArgOperand(2))))
    lane = fuses_ ? *laneFunction("fma", {lane, factor, term}, type, lane.bits.getBitWidth())
                  : binary(Instruction::FAdd, binary(Instruction::FMul, lane, factor, type), term,
                           type);
  return result;
}

Value Machine::rearrange(const llvm::Operator& operation) {
  const auto operand = [&](unsigned index) -> const Value& {
    return valueOf(*operation.getOperand(index));
  };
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
  const auto operand = [&](unsigned index) -> const Value& {
    return valueOf(*operation.getOperand(index));
  };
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
