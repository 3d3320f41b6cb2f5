// Calls as the user wrote them, and intrinsics as the operators that they stand for.

#include "engine/frontend/lines.h"
#include "engine/source/bare_name.h"
#include "engine/source/built_ins.h"
#include "engine/source/names.h"
#include "engine/source/speller.h"
#include "engine/trace/say.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::source {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

std::string bareName(const llvm::Function& function) {
  // The demangler keeps pointers into the text that it is given.
  std::string symbol = function.getName().str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()))
    return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return name ? name.get() : symbol;
}

std::string operationName(const Instruction& instruction) {
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  if (!call || !call->getCalledFunction())
    return instruction.getOpcodeName();
  if (call->getIntrinsicID() == llvm::Intrinsic::not_intrinsic)
    return bareName(*call->getCalledFunction());
  return llvm::Intrinsic::getBaseName(call->getIntrinsicID()).split('.').second.str();
}

namespace {

/// The user's call of an inline function of the C library that only hands on to `call`, as `atoi`
/// does to `strtol`.
const CallSite* wrapperOf(const Index& index, const llvm::CallBase& call) {
  const llvm::DILocation* location = call.getDebugLoc().get();
  if (!location || isa<llvm::IntrinsicInst>(call) ||
      location->getInlinedAt() != usersFrame(index, location) ||
      !location->getScope()->getSubprogram()->getLinkageName().empty())
    return nullptr;
  return callInto(index, location);
}

/// A GPU's back end reads its special registers, divides and takes roots with calls of its own.
bool isBackEnds(const Index& index, const llvm::CallBase& call) {
  if (!isa<llvm::IntrinsicInst>(call))
    return false;
  const std::string name = operationName(call);
  return (call.getCalledFunction()->isTargetIntrinsic() && call.arg_empty()) ||
         ((name == "frexp" || name == "ldexp" || name == "amdgcn.rcp") && !quoteCall(index, call) &&
          !callInto(index, call.getDebugLoc().get()));
}

/// A function of the library's own, an operator or a destructor: no call of it is spelled out.
bool isUnwritten(const Index& index, const llvm::Function* callee, const std::string& name) {
  const llvm::DISubprogram* body = callee ? callee->getSubprogram() : nullptr;
  const bool isLibrarys = callee && !callee->isIntrinsic() && callee->getName().starts_with('_') &&
                          (!body || !index.isUsers(*body));
  return isLibrarys || name.starts_with("operator") || name.starts_with('~');
}

std::string unwrittenCall(const Index& index, const llvm::CallBase& call, const std::string& name) {
  if (const CallSite* outer = callInto(index, call.getDebugLoc().get()))
    return phrase("a call inside " + outer->text.joined());
  if (name.starts_with('~'))
    return phrase("the destructor of " + name.substr(1));
  const int line = userLine(call);
  return phrase(line > 0 ? say("a call made for line {}", line) : "a call of the compiler's");
}

} // namespace

std::optional<std::string> Speller::asArithmetic(const llvm::CallBase& call, int depth) {
  const auto part = [&](unsigned index) {
    return bracketed(value(*call.getArgOperand(index), depth));
  };
  if (call.getIntrinsicID() == llvm::Intrinsic::fmuladd) {
    // Clang makes `c - a * b` into `-a * b + c`, and passes may move the sign to `b`.
    for (const unsigned index : {0, 1})
      if (const auto* negation = dyn_cast<llvm::UnaryOperator>(call.getArgOperand(index))) {
        const std::string plain = bracketed(value(*negation->getOperand(0), depth));
        return say("{} - {} * {}", part(2), index == 0 ? plain : part(0),
                   index == 0 ? part(1) : plain);
      }
    return plus(say("{} * {}", part(0), part(1)), part(2));
  }
  // Clang assigns a struct with a `memcpy`, which alone has this tag.
  if (isa<llvm::MemCpyInst>(call) && call.hasMetadata(llvm::LLVMContext::MD_tbaa_struct))
    if (const Access target = access(call, Direction::Write); target.isQuoted)
      return say("{} = {}", target.text, access(call, Direction::Read).text);
  if (const std::string name = operationName(call);
      name == "amdgcn.mul.u24" || name == "amdgcn.mul.i24")
    return say("{} * {}", part(0), part(1));
  if (call.getIntrinsicID() == llvm::Intrinsic::fshl && index_.hasSource() &&
      call.getArgOperand(0) == call.getArgOperand(1))
    return say("rotl({}, {})", value(*call.getArgOperand(0), depth),
               value(*call.getArgOperand(2), depth));
  return std::nullopt;
}

std::string Speller::call(const llvm::CallBase& call, int depth) {
  if (std::optional<std::string> formula = asArithmetic(call, depth))
    return *formula;
  if (std::optional<std::string> builtIn = builtInText(index_, call))
    return *builtIn;
  const llvm::Function* callee = call.getCalledFunction();
  if (callee && callee->getName().starts_with("__ctype_") && index_.hasSource())
    return phrase("place of the ctype.h table");
  // An intrinsic's operands may have been changed under its location.
  if (!callee || !callee->isIntrinsic() || callee->isTargetIntrinsic() ||
      isa<llvm::MemIntrinsic>(call))
    if (const std::optional<Quote> written = quoteCall(index_, call))
      return written->text;
  if (const CallSite* wrapper = wrapperOf(index_, call))
    return wrapper->text.joined();
  if (index_.hasSource() && isBackEnds(index_, call))
    return madeFrom(call);
  std::string name = call.isInlineAsm() ? "asm"
                     : callee           ? operationName(call)
                                        : bracketed(value(*call.getCalledOperand(), depth));
  if (isa<llvm::IntrinsicInst>(call) && index_.hasSource())
    name = writtenCallee(index_, call);
  if (index_.hasSource() && isUnwritten(index_, callee, name))
    return unwrittenCall(index_, call, name);
  std::vector<std::string> arguments;
  for (const llvm::Value* each : call.args())
    if (!isa<llvm::MetadataAsValue>(each) &&
        (!isa<llvm::ConstantInt>(each) || !each->getType()->isIntegerTy(1)))
      arguments.push_back(value(*each, depth));
  // `std::abs(z)` makes `cabsf` of a value that has no name.
  if (const CallSite* outer = callInto(index_, call.getDebugLoc().get());
      outer && !isa<llvm::IntrinsicInst>(call) && llvm::any_of(arguments, hasPhrase))
    return outer->text.joined();
  return say("{}({})", name, join(arguments, ", "));
}

} // namespace passwalk::source
