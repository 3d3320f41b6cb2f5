#include "engine/evaluate/arithmetic.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::evaluate {
namespace {

using llvm::APFloat;
using llvm::APInt;
using llvm::Instruction;
constexpr auto nearest = APFloat::rmNearestTiesToEven;

APFloat realBinary(unsigned opcode, APFloat left, const APFloat& right) {
  switch (opcode) {
  case Instruction::FAdd:
    return left + right;
  case Instruction::FSub:
    return left - right;
  case Instruction::FMul:
    return left * right;
  case Instruction::FDiv:
    return left / right;
  default:
    left.mod(right);
    return left;
  }
}

APInt divide(unsigned opcode, const APInt& left, const APInt& right) {
  if (right.isZero())
    failRun("it divides by zero");
  if (opcode == Instruction::UDiv || opcode == Instruction::URem)
    return opcode == Instruction::UDiv ? left.udiv(right) : left.urem(right);
  if (left.isMinSignedValue() && right.isAllOnes())
    failRun("it divides the most negative integer by -1, which overflows");
  return opcode == Instruction::SDiv ? left.sdiv(right) : left.srem(right);
}

APInt integerBinary(unsigned opcode, const APInt& left, const APInt& right) {
  switch (opcode) {
  case Instruction::Add:
    return left + right;
  case Instruction::Sub:
    return left - right;
  case Instruction::Mul:
    return left * right;
  case Instruction::And:
    return left & right;
  case Instruction::Or:
    return left | right;
  case Instruction::Xor:
    return left ^ right;
  case Instruction::Shl:
    return left.shl(right);
  case Instruction::LShr:
    return left.lshr(right);
  case Instruction::AShr:
    return left.ashr(right);
  default:
    return divide(opcode, left, right);
  }
}

Scalar realToInteger(const APFloat& number, unsigned width, bool isSigned) {
  llvm::APSInt result(width, !isSigned);
  bool exact = false;
  const auto status = number.convertToInteger(result, APFloat::rmTowardZero, &exact);
  return {std::move(result), status != APFloat::opInvalidOp};
}

} // namespace

Scalar binary(unsigned opcode, const Scalar& left, const Scalar& right, const llvm::Type& type) {
  const unsigned width = left.bits.getBitWidth();
  if (Instruction::isIntDivRem(opcode) && !right.defined)
    failRun("it divides by a value that was never set");
  if (!left.defined || !right.defined || (Instruction::isShift(opcode) && right.bits.uge(width)))
    return undefined(width);
  if (type.isFPOrFPVectorTy())
    return {realBinary(opcode, realOf(left, type), realOf(right, type)).bitcastToAPInt()};
  return {integerBinary(opcode, left.bits, right.bits)};
}

Scalar comparison(llvm::CmpInst::Predicate predicate, const Scalar& left, const Scalar& right,
                  const llvm::Type& type) {
  const bool holds =
      type.isFPOrFPVectorTy()
          ? llvm::FCmpInst::compare(realOf(left, type), realOf(right, type), predicate)
          : llvm::ICmpInst::compare(left.bits, right.bits, predicate);
  return {APInt(1, holds), left.defined && right.defined};
}

Scalar convert(unsigned opcode, const Scalar& value, const llvm::Type& from, const llvm::Type& to,
               unsigned width) {
  if (!value.defined)
    return undefined(width);
  switch (opcode) {
  case Instruction::SExt:
    return {value.bits.sext(width)};
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return realToInteger(realOf(value, from), width, opcode == Instruction::FPToSI);
  case Instruction::SIToFP:
  case Instruction::UIToFP: {
    APFloat number(to.getScalarType()->getFltSemantics());
    number.convertFromAPInt(value.bits, opcode == Instruction::SIToFP, nearest);
    return {number.bitcastToAPInt()};
  }
  case Instruction::FPExt:
  case Instruction::FPTrunc: {
    APFloat number = realOf(value, from);
    bool inexact = false;
    number.convert(to.getScalarType()->getFltSemantics(), nearest, &inexact);
    return {number.bitcastToAPInt()};
  }
  default:
    return {value.bits.zextOrTrunc(width)};
  }
}

} // namespace passwalk::evaluate
