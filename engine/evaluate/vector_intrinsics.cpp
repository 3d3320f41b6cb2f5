// Intrinsics that reach across lanes: reductions, permutations, masks and masked accesses.

#include "engine/evaluate/arithmetic.h"
#include "engine/evaluate/machine.h"

#include <llvm/ADT/StringMap.h>

namespace passwalk::evaluate {
namespace {

using llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;

bool isOn(const Scalar& lane) {
  return !lane.bits.isZero();
}

/// From left to right. Fast-math would allow any order.
Scalar reduce(llvm::StringRef operation, llvm::ArrayRef<Scalar> lanes, const llvm::Type& type) {
  static const llvm::StringMap<unsigned> opcodes{
      {"add", Instruction::Add},  {"mul", Instruction::Mul}, {"and", Instruction::And},
      {"or", Instruction::Or},    {"xor", Instruction::Xor}, {"fadd", Instruction::FAdd},
      {"fmul", Instruction::FMul}};
  const unsigned opcode = opcodes.lookup(operation);
  if (operation.ends_with("imum"))
    operation = operation.drop_front();
  Scalar result = lanes.front();
  for (const Scalar& lane : lanes.drop_front()) {
    const std::optional<Scalar> next =
        opcode ? binary(opcode, result, lane, type)
               : laneFunction(operation, {result, lane}, type, lane.bits.getBitWidth());
    if (!next)
      unsupported("an unknown reduction");
    result = *next;
  }
  return result;
}

Value joined(llvm::ArrayRef<Value> values) {
  Value all;
  for (const Value& value : values)
    all.append(value);
  return all;
}

/// Reads a matrix of `rows` rows column by column.
Value transposed(const Value& lanes, std::size_t rows) {
  Value result;
  for (std::size_t index = 0; index < lanes.size(); ++index)
    result.push_back(lanes[index % rows * (lanes.size() / rows) + index / rows]);
  return result;
}

std::optional<Value> permute(llvm::StringRef name, llvm::ArrayRef<Value> arguments,
                             const Value& result) {
  const std::size_t count = arguments[0].size();
  const auto number = [&] { return arguments.back().front().bits.getSExtValue(); };
  if (name == "reverse")
    return Value(llvm::reverse(arguments[0]));
  if (name.starts_with("interleave"))
    return transposed(joined(arguments), arguments.size());
  if (name.consume_front("deinterleave"))
    return transposed(arguments[0], count / (name.front() - '0'));
  if (name.starts_with("splice")) {
    const std::int64_t shift = name == "splice.right" ? -number() : number();
    const std::size_t first = shift < 0 || name == "splice.right" ? count + shift : shift;
    const Value both = joined(arguments.take_front(2));
    return first > count ? result : Value(llvm::ArrayRef(both).slice(first, count));
  }
  return std::nullopt;
}

/// The index of a scalable part counts in multiples of vscale.
Value subvector(const llvm::CallBase& site, llvm::ArrayRef<Value> arguments, Value result,
                unsigned vscale) {
  const bool inserts = arguments.size() == 3;
  const llvm::Type& part = *(inserts ? site.getArgOperand(1) : &site)->getType();
  const std::size_t first =
      arguments.back().front().bits.getZExtValue() * (part.isScalableTy() ? vscale : 1);
  if (first + (inserts ? arguments[1] : result).size() > arguments[0].size())
    return result;
  if (!inserts)
    return Value(llvm::ArrayRef(arguments[0]).slice(first, result.size()));
  result = arguments[0];
  std::ranges::copy(arguments[1], result.begin() + first);
  return result;
}

} // namespace

Scalar Machine::laneAddress(const Value& pointers, unsigned lane, llvm::Type& type) {
  if (pointers.size() > 1)
    return pointers[lane];
  return {pointers[0].bits + lane * bytes(layout_.getTypeStoreSize(&type)), pointers[0].defined};
}

std::optional<Value> Machine::maskedAccess(const llvm::CallBase& site, const Arguments& arguments) {
  const Intrinsic::ID id = site.getIntrinsicID();
  const bool loads = llvm::is_contained(
      {Intrinsic::masked_load, Intrinsic::masked_gather, Intrinsic::vp_load, Intrinsic::vp_gather},
      id);
  if (!loads && !llvm::is_contained({Intrinsic::masked_store, Intrinsic::masked_scatter,
                                     Intrinsic::vp_store, Intrinsic::vp_scatter},
                                    id))
    return std::nullopt;
  const Value& pointers = arguments[loads ? 0 : 1];
  const Value& mask = arguments[loads ? 1 : 2];
  // After the mask comes a length, or for a masked load, what the idle lanes get.
  const bool hasLength = llvm::isa<llvm::VPIntrinsic>(site);
  const std::size_t length =
      hasLength ? arguments.back().front().bits.getLimitedValue(mask.size()) : mask.size();
  llvm::Type& type = *(loads ? &site : site.getArgOperand(0))->getType()->getScalarType();
  Value result = loads && !hasLength ? arguments.back() : undefinedValue(*site.getType());
  for (unsigned lane = 0; lane < length; ++lane) {
    if (!isOn(mask[lane]))
      continue;
    if (loads)
      result[lane] = load(laneAddress(pointers, lane, type), type).front();
    else
      store(laneAddress(pointers, lane, type), type, {arguments[0][lane]});
  }
  return result;
}

std::optional<Value> Machine::vectorIntrinsic(llvm::StringRef name, const llvm::CallBase& site,
                                              const Arguments& arguments) {
  if (site.getIntrinsicID() == Intrinsic::not_intrinsic)
    return std::nullopt;
  llvm::Type& type = *site.getType();
  const auto number = [&](unsigned index) { return arguments[index][0].bits.getLimitedValue(); };
  Value result = undefinedValue(type);
  switch (site.getIntrinsicID()) {
  case Intrinsic::vscale:
    return Value{integer(widthOf(type), vscale_)};
  case Intrinsic::stepvector:
    for (const auto [lane, scalar] : llvm::enumerate(result))
      scalar = integer(widthOf(type), static_cast<std::int64_t>(lane));
    return result;
  case Intrinsic::get_active_lane_mask:
    for (const auto [lane, scalar] : llvm::enumerate(result))
      scalar = integer(1, number(0) < number(1) && lane < number(1) - number(0));
    return result;
  case Intrinsic::experimental_get_vector_length:
    return Value{
        integer(widthOf(type), std::min(number(0), number(1) * (number(2) ? vscale_ : 1)))};
  case Intrinsic::experimental_cttz_elts:
    return Value{integer(widthOf(type), llvm::find_if(arguments[0], isOn) - arguments[0].begin())};
  case Intrinsic::vp_merge:
    for (const auto [lane, scalar] : llvm::enumerate(result))
      scalar = arguments[lane < number(3) && isOn(arguments[0][lane]) ? 1 : 2][lane];
    return result;
  case Intrinsic::vector_partial_reduce_add:
    result = arguments[0];
    for (const auto [lane, scalar] : llvm::enumerate(arguments[1]))
      result[lane % result.size()] =
          binary(Instruction::Add, result[lane % result.size()], scalar, type);
    return result;
  case Intrinsic::vector_extract:
  case Intrinsic::vector_insert:
    return subvector(site, arguments, result, vscale_);
  default:
    if (name.consume_front("vector.reduce."))
      return Value{reduce(name, joined(arguments), type)};
    return name.consume_front("vector.") ? permute(name, arguments, result)
                                         : maskedAccess(site, arguments);
  }
}

} // namespace passwalk::evaluate
