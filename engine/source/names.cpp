#include "engine/source/names.h"

#include "engine/frontend/lines.h"
#include "engine/frontend/program.h"
#include "engine/source/speller.h"

#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::source {

using Style = Speller::Style;

Names::Names(const Program& program) : index_(Index::of(program)) {}

Access Names::access(const llvm::Instruction& instruction, Direction side) const {
  Access found = Speller(*index_, Style::Variables).access(instruction, side);
  found.array = Speller(*index_, Style::Arrays).access(instruction, side).array;
  return found;
}

std::optional<Access> Names::accessAt(const llvm::DILocation* location, Direction direction,
                                      const llvm::Value* pointer) const {
  auto written = Speller(*index_, Style::Variables).quote(location, direction, pointer, nullptr);
  if (!written)
    written = quoteAtomicCell(*index_, location);
  if (!pointer)
    return written ? std::optional(
                         Access{written->text, written->root, Owner::User, true, written->line})
                   : std::nullopt;
  const Array whole = array(*pointer);
  if (written)
    return Access{written->text, whole.name,    Owner::User,
                  true,          written->line, written->type.bytes()};
  return Access{place(*pointer, 1), whole.name, whole.owner, false, userLine(location)};
}

std::string Names::place(const llvm::Value& pointer, std::int64_t bytes) const {
  return cellOf(Speller(*index_, Style::Variables).target(pointer), bytes).text;
}

Array Names::array(const llvm::Value& pointer) const {
  return cellOf(Speller(*index_, Style::Arrays).target(pointer), 1).array;
}

std::string Names::value(const llvm::Value& value) const {
  return Speller(*index_, Style::Variables).value(value);
}

std::string Names::operand(const llvm::Use& use) const {
  return Speller(*index_, Style::Variables).operand(use);
}

std::string Names::formula(const llvm::Value& value) const {
  // Spelled out in full, a long one would be cut before it got to the operation.
  constexpr std::size_t longest = 40;
  std::string text = Speller(*index_, Style::Formula).value(value);
  const auto* operation = llvm::dyn_cast<llvm::Instruction>(&value);
  if (text.size() <= longest || !operation ||
      !llvm::isa<llvm::BinaryOperator, llvm::IntrinsicInst, llvm::SelectInst, llvm::CmpInst>(
          operation))
    return text;
  std::string brief = Speller(*index_, Style::Variables).computation(*operation);
  return brief.size() < text.size() ? brief : text;
}

std::string Names::value(const llvm::SCEV& evolution) const {
  return Speller(*index_, Style::Variables).value(evolution);
}

std::string Names::variable(const llvm::Value& value) const {
  return Speller(*index_, Style::Variables).variable(value);
}

bool Names::isUnsigned(const llvm::Value& value) const {
  const std::optional<Holder> holder = ownHolder(*index_, value);
  return holder && holder->type.isUnsigned();
}

std::string Names::call(const llvm::CallBase& call) const {
  return Speller(*index_, Style::Variables).call(call);
}

std::optional<std::string> Names::outermostCallee(const llvm::CallBase& call) const {
  const CallSite* outer = callInto(*index_, call.getDebugLoc().get());
  return outer && !outer->callee.empty() ? std::optional(outer->callee) : std::nullopt;
}

} // namespace passwalk::source
