// Calls: to the module's own functions, to the C library, and to intrinsics.

#include "engine/evaluate/arithmetic.h"
#include "engine/evaluate/machine.h"
#include "engine/evaluate/variables.h"
#include "engine/frontend/lines.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>

#include <cctype>

namespace passwalk::evaluate {
namespace {

/// Filling or copying this many bytes counts as one step.
constexpr std::int64_t bytesPerStep = 16;

bool isOneOf(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

std::int64_t sizeIn(const Value& value) {
  return static_cast<std::int64_t>(value.front().bits.getLimitedValue(INT64_MAX));
}

/// The results of all lanes, then their overflow bits.
Value withOverflow(const llvm::WithOverflowInst& site, const Value& left, const Value& right) {
  Value results;
  Value overflows;
  for (const auto [x, y] : llvm::zip(left, right)) {
    const unsigned width = x.bits.getBitWidth();
    const auto widen = [&](const Scalar& narrow) -> Scalar {
      return {site.isSigned() ? narrow.bits.sext(2 * width) : narrow.bits.zext(2 * width),
              narrow.defined};
    };
    const Scalar exact = binary(site.getBinaryOp(), widen(x), widen(y), *site.getLHS()->getType());
    results.push_back({exact.bits.trunc(width), exact.defined});
    overflows.push_back({llvm::APInt(1, widen(results.back()).bits != exact.bits), exact.defined});
  }
  results.append(overflows);
  return results;
}

/// The function of one lane, for an intrinsic or a vector library's `_ZGVdN8v_expf`.
llvm::StringRef plainName(const llvm::Function& callee) {
  if (callee.getIntrinsicID() != llvm::Intrinsic::not_intrinsic)
    return llvm::Intrinsic::getBaseName(callee.getIntrinsicID()).drop_front(strlen("llvm."));
  llvm::StringRef name = callee.getName();
  return name.consume_front("_ZGV") ? name.split('_').second : name;
}

/// Hints to the optimiser, which do nothing.
bool isHint(const llvm::CallBase& site) {
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&site);
  return intrinsic && intrinsic->getIntrinsicID() != llvm::Intrinsic::objectsize &&
         (intrinsic->isAssumeLikeIntrinsic() ||
          llvm::is_contained({llvm::Intrinsic::stacksave, llvm::Intrinsic::stackrestore,
                              llvm::Intrinsic::prefetch, llvm::Intrinsic::donothing},
                             intrinsic->getIntrinsicID()));
}

/// When optimising, glibc's <ctype.h> reads tables that run from -128 to 255, through a pointer
/// whose address a call gives. This copies ours, which is that of the "C" locale.
template <typename Entry>
Value letterTable(const llvm::CallBase& site, const Entry* entries, Sample& sample,
                  Memory& memory) {
  constexpr std::int64_t size = sizeof(Entry);
  constexpr std::int64_t middle = 8 + (128 * size);
  const std::string name = site.getCalledOperand()->getName().str() + "()";
  const int id = sample.add(name, {.name = name, .origin = Object::Origin::Global});
  const llvm::APInt address(site.getDataLayout().getPointerSizeInBits(), sample.addressOf(id));
  if (!memory.isCreated(id)) {
    memory.create(id, middle + (256 * size), Memory::Fill::Zeros);
    memory.preset({id, 0}, address + middle);
    for (int letter = -128; letter < 256; ++letter)
      memory.preset({id, middle + (letter * size)},
                    llvm::APInt(8 * size, entries[letter], std::is_signed_v<Entry>));
  }
  return {Scalar{address}};
}

} // namespace

Value Machine::allocateBlock(const llvm::CallBase& site, std::int64_t size, Memory::Fill fill) {
  // Named by line, so that a transform's own allocations do not shift the user's. An edit moves
  // the lines instead.
  const bool isByOrder = sample_.conditions().heapIsResult.has_value();
  const int line = isByOrder ? 0 : userLine(site);
  const int count = ++blocksByLine_[line];
  const std::string name = say("({}block{})", count > 1 || line == 0 ? ordinal(count) + " " : "",
                               line == 0 ? "" : say(" of line {}", line));
  Pointee pointee = frames_.size() == 1 ? pointeeOf(site) : Pointee();
  if (count > 1)
    pointee.label.clear();
  const auto& names = sample_.inputs().blockNames;
  if (const auto given = names.find(&site); given != names.end())
    pointee.label = given->second;
  const int id = sample_.add(name, {.name = name,
                                    .origin = Object::Origin::Heap,
                                    .shape = pointee.shape,
                                    .label = pointee.label});
  memory_.create(id, size, isApproaching() ? Memory::Fill::Sampled : fill);
  return {pointer(sample_.addressOf(id), *site.getType())};
}

std::int64_t Machine::stringLength(const Scalar& address) {
  std::int64_t length = 0;
  for (; !memory_.load({address.bits + length, address.defined}, 8).bits.isZero(); ++length)
    spend(1);
  return length;
}

std::string Machine::stringAt(const Scalar& address) {
  std::string text;
  for (std::int64_t index = 0, length = stringLength(address); index < length; ++index)
    text += static_cast<char>(memory_.load({address.bits + index}, 8).bits.getZExtValue());
  return text;
}

void Machine::freeBlock(const Scalar& address) {
  if (address.defined && address.bits.isZero())
    return;
  const auto [id, offset] = sample_.placeOf(address.bits.getLimitedValue());
  if (id < 0 || offset != 0 ||
      !llvm::is_contained({Object::Origin::Heap, Object::Origin::Outside},
                          sample_.object(id).origin))
    failRun("it frees memory that did not come from `malloc`");
  if (!memory_.isAlive(id))
    failRun("it frees the same memory twice");
  memory_.destroy(id);
}

std::optional<Value> Machine::memoryFunction(llvm::StringRef name, const llvm::CallBase& site,
                                             const Arguments& arguments) {
  const std::size_t count = arguments.size();
  if (isOneOf(name, {"malloc", "_Znwm", "_Znam"}) && count == 1)
    return allocateBlock(site, sizeIn(arguments[0]), freshFill());
  if (name == "__ctype_b_loc" && site.getType()->isPointerTy())
    return letterTable(site, *__ctype_b_loc(), sample_, memory_);
  if (isOneOf(name, {"__ctype_toupper_loc", "__ctype_tolower_loc"}) &&
      site.getType()->isPointerTy())
    return letterTable(site,
                       name.contains("upper") ? *__ctype_toupper_loc() : *__ctype_tolower_loc(),
                       sample_, memory_);
  if (name == "aligned_alloc" && count == 2)
    return allocateBlock(site, sizeIn(arguments[1]), freshFill());
  if (name == "realloc" && count == 2) {
    const auto [id, offset] = sample_.placeOf(arguments[0].front().bits.getLimitedValue());
    if (arguments[0].front().bits.isZero())
      return allocateBlock(site, sizeIn(arguments[1]), freshFill());
    if (id < 0 || offset != 0 || !memory_.isAlive(id))
      failRun("it resizes memory that did not come from `malloc`");
    memory_.resize(id, sizeIn(arguments[1]));
    return arguments[0];
  }
  if (name == "calloc" && count == 2)
    return allocateBlock(site,
                         static_cast<std::int64_t>(llvm::SaturatingMultiply<std::uint64_t>(
                             sizeIn(arguments[0]), sizeIn(arguments[1]))),
                         Memory::Fill::Zeros);
  if (isOneOf(name, {"free", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm"}) && count >= 1) {
    freeBlock(arguments[0].front());
    return undefinedValue(*site.getType());
  }
  if (!isOneOf(name, {"memcpy", "memcpy.inline", "memmove", "memset", "memset.inline"}) ||
      count < 3)
    return std::nullopt;
  const Scalar& target = arguments[0].front();
  const Scalar& source = arguments[1].front();
  const std::int64_t size = sizeIn(arguments[2]);
  spend(size / bytesPerStep);
  if (name.starts_with("memset"))
    for (std::int64_t offset = 0; offset < size; ++offset)
      memory_.store({target.bits + offset, target.defined},
                    {source.bits.zextOrTrunc(8), source.defined});
  else
    memory_.copy(target, source, size);
  return site.getType()->isPointerTy() ? arguments[0] : undefinedValue(*site.getType());
}

std::optional<Value> Machine::lanewise(llvm::StringRef name, const llvm::CallBase& site,
                                       const Arguments& arguments) {
  llvm::Type& type = *site.getType();
  if (arguments.empty() || (!type.isIntOrIntVectorTy() && !type.isFPOrFPVectorTy()))
    return std::nullopt;
  Value result;
  for (unsigned lane = 0; lane < laneCount(type); ++lane) {
    llvm::SmallVector<Scalar, 3> scalars;
    for (const Value& argument : arguments)
      scalars.push_back(argument[lane % argument.size()]);
    const std::optional<Scalar> scalar =
        laneFunction(name, scalars, *site.getArgOperand(0)->getType(), widthOf(type));
    if (!scalar)
      return std::nullopt;
    result.push_back(*scalar);
  }
  return result;
}

Value Machine::callSite(const llvm::CallBase& site) {
  if (site.isInlineAsm())
    unsupported("inline assembly");
  if (site.getIntrinsicID() == llvm::Intrinsic::fmuladd)
    return multiplyAdd(site);
  if (isHint(site))
    return undefinedValue(*site.getType());
  const llvm::Function* callee = site.getCalledFunction();
  bool isCallback = false;
  if (!callee) {
    const int id =
        sample_.placeOf(valueOf(*site.getCalledOperand()).front().bits.getLimitedValue()).object;
    callee = functions_[id];
    isCallback = id >= 0 && sample_.object(id).origin == Object::Origin::Outside &&
                 sample_.conditions().comparesOutsideCalls;
  }
  if (!isCallback && (!callee || callee->getFunctionType() != site.getFunctionType()))
    unsupported("a call through a pointer to an unknown function");
  Arguments arguments;
  for (const llvm::Use& operand : site.args())
    if (arguments.emplace_back(valueOf(*operand)).empty())
      unsupported(code(site.getCalledOperand()->getName()));
  if (isCallback) {
    callOutside(site, nullptr, arguments);
    return {};
  }
  if (std::optional<Value> stream = streamFunction(*callee, site, arguments))
    return *std::move(stream);
  // The header's own `putchar` only hands on to `putc`.
  if (!callee->isDeclaration() &&
      !(callee->hasAvailableExternallyLinkage() && callee->getName() == "putchar")) {
    if (isApproaching())
      return madeUp(site);
    callOwn(*callee, std::move(arguments));
    return {};
  }

  const llvm::StringRef name = plainName(*callee);
  // A masked variant of a vector library's function takes its mask last.
  if (callee->getName().starts_with("_ZGVsM") && !arguments.empty())
    arguments.pop_back();
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&site))
    return withOverflow(*checked, arguments[0], arguments[1]);
  if (isOneOf(name, {"printf", "puts", "putchar"}) && site.use_empty()) {
    print(name, site, arguments);
    return {};
  }
  for (const auto family : {&Machine::gpuIntrinsic, &Machine::vectorIntrinsic,
                            &Machine::memoryFunction, &Machine::stringFunction,
                            &Machine::nodeFunction, &Machine::lanewise, &Machine::openMpFunction})
    if (std::optional<Value> result = (this->*family)(name, site, arguments))
      return *std::move(result);
  if (callee->isIntrinsic())
    unsupported(code(callee->getName()));
  callOutside(site, callee, arguments);
  return {};
}

void Machine::callOwn(const llvm::Function& callee, Arguments arguments) {
  // A record that is passed by value is the callee's own copy.
  for (const llvm::Argument& parameter : callee.args())
    if (llvm::Type* record = parameter.getParamByValType()) {
      const int id = sample_.add(say("copy {} {}", frames_.size(), parameter.getArgNo()),
                                 {inputName(parameter), Object::Origin::Stack});
      const std::int64_t size = bytes(layout_.getTypeAllocSize(record));
      spend(size / bytesPerStep);
      memory_.create(id, size, Memory::Fill::Undefined);
      Scalar& address = arguments[parameter.getArgNo()].front();
      const Scalar copy = pointer(sample_.addressOf(id), *parameter.getType());
      memory_.copy(copy, std::exchange(address, copy), size);
    }
  call(callee, arguments);
}

} // namespace passwalk::evaluate
