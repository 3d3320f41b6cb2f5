// What `printf` and `std::cout` write. An edit may print the same text in another way, so its
// numbers are written out. A transform's are compared one by one, and left out of the text.

#include "engine/evaluate/machine.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Format.h>

namespace passwalk::evaluate {
namespace {

constexpr std::size_t longestNumber = 400;

/// `style` is a conversion without its length and its letter: "%-8.3".
std::string converted(const std::string& style, char letter, const Scalar& number,
                      const llvm::Type& type) {
  const auto with = [&](const std::string& ending, auto value) {
    std::array<char, longestNumber> text{};
    llvm::format((style + ending).c_str(), value).snprint(text.data(), text.size());
    return std::string(text.data());
  };
  if (!number.defined)
    return "undefined";
  if (type.isFloatingPointTy())
    return with({llvm::StringRef("aAeEfFgG").contains(letter) ? letter : 'g'},
                toDouble(realOf(number, type)));
  if (letter == 'c')
    return with("c", static_cast<int>(number.bits.getLoBits(8).getZExtValue()));
  return llvm::StringRef("ouxX").contains(letter)
             ? with(std::string("ll") + letter, number.bits.zextOrTrunc(64).getZExtValue())
             : with("lld", number.bits.sextOrTrunc(64).getSExtValue());
}

std::string padded(const std::string& text, std::int64_t width, char filler = ' ') {
  const std::string room(
      std::clamp<std::int64_t>(std::abs(width) - std::ssize(text), 0, longestNumber), filler);
  return width < 0 ? text + room : room + text;
}

} // namespace

std::string Machine::formatted(const llvm::CallBase& site, const Arguments& arguments) {
  const std::string format = stringAt(arguments[0].front());
  std::string text;
  unsigned next = 1;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end = format.find_first_not_of("-+ #0123456789.*hlLzjt", at + 1);
    if (format[at] != '%' || end == std::string::npos || format[end] == '%') {
      text += format[at];
      at = format[at] == '%' ? std::min(end, format.size()) : at;
      continue;
    }
    std::string style;
    for (const char part : format.substr(at, end - at))
      if (part == '*' && next < arguments.size())
        style += asText(arguments[next++].front().bits.sextOrTrunc(16).getSExtValue());
      else if (!llvm::isAlpha(part))
        style += part;
    if (next == arguments.size())
      failRun("its `printf` has more conversions than values");
    const llvm::Type& type = *site.getArgOperand(next)->getType();
    const Scalar& value = arguments[next++].front();
    if (format[end] == 's' && type.isPointerTy()) {
      const auto [width, most] = llvm::StringRef(style).drop_front().split('.');
      text += padded(stringAt(value).substr(0, parseInteger(most).value_or(INT_MAX)),
                     parseInteger(width).value_or(0));
    } else if (sample_.comparesEdit() && !type.isPointerTy()) {
      text += converted(style, format[end], value, type);
    }
    at = end;
  }
  return text;
}

void Machine::print(llvm::StringRef name, const llvm::CallBase& site, const Arguments& arguments) {
  std::vector<std::string> numbers;
  for (const auto [operand, value] : llvm::zip(site.args(), arguments))
    if (operand->getType()->isIntegerTy() || operand->getType()->isFloatingPointTy())
      numbers.push_back(numberText(value.front(), *operand->getType()));
  if (!numbers.empty())
    printed_.push_back(join(numbers, ", "));
  if (arguments.empty())
    return;
  if (llvm::Type& type = *site.getArgOperand(0)->getType(); !type.isPointerTy())
    printedWords_ += sample_.comparesEdit() ? converted("%", 'c', arguments[0].front(), type) : "";
  else if (!arguments[0].front().bits.isZero())
    printedWords_ +=
        name == "puts" ? stringAt(arguments[0].front()) + '\n' : formatted(site, arguments);
}

void Machine::manipulate(llvm::StringRef manipulator) {
  if (manipulator.starts_with("_ZSt4endl"))
    printedWords_ += '\n';
  else if (manipulator.starts_with("_ZSt5fixed"))
    stream_.realLetter = 'f';
  else if (manipulator.starts_with("_ZSt10scientific"))
    stream_.realLetter = 'e';
  else if (!manipulator.starts_with("_ZSt5flush"))
    unsupported(code(llvm::StringRef(llvm::demangle(manipulator)).split('(').first));
}

std::optional<Value> Machine::streamFunction(const llvm::Function& callee,
                                             const llvm::CallBase& site,
                                             const Arguments& arguments) {
  llvm::StringRef symbol = callee.getName();
  const bool isMember = symbol.consume_front("_ZNSolsE");
  const bool isInsertion = symbol.starts_with("_ZSt16__ostream_insertIc");
  if (!sample_.comparesEdit() || arguments.size() < 2 ||
      !(isMember || isInsertion || symbol.starts_with("_ZStlsI")))
    return std::nullopt;
  const int stream = sample_.placeOf(arguments[0].front().bits.getLimitedValue()).object;
  if (stream < 0 || sample_.object(stream).name != "_ZSt4cout")
    return std::nullopt;
  const Scalar& value = arguments[1].front();
  const llvm::Type& type = *site.getArgOperand(1)->getType();
  const auto write = [&](const std::string& text) {
    printedWords_ += padded(text, std::exchange(stream_.width, 0), stream_.filler);
  };
  if (isInsertion) {
    std::string text;
    for (std::uint64_t index = 0; arguments[2].front().bits.ugt(index); ++index)
      text += static_cast<char>(letterAt(value, index));
    write(text);
  } else if (type.isPointerTy()) {
    // For a string, the library's own code goes on to an insertion.
    const auto manipulator = functions_.find(sample_.placeOf(value.bits.getLimitedValue()).object);
    if (manipulator == functions_.end() || !manipulator->second)
      return std::nullopt;
    manipulate(manipulator->second->getName());
  } else if (isMember) {
    // The letters that stand for `bool` and the unsigned types in a symbol.
    write(type.isFloatingPointTy()
              ? converted(say("%.{}", stream_.precision), stream_.realLetter, value, type)
              : converted("%", symbol.find_first_of("bjmty") == 0 ? 'u' : 'd', value, type));
  } else if (symbol.ends_with("St5_Setw")) {
    stream_.width = value.bits.getSExtValue();
  } else if (symbol.ends_with("St13_Setprecision")) {
    stream_.precision = value.bits.getSExtValue();
  } else if (symbol.contains("St8_Setfill")) {
    stream_.filler = static_cast<char>(value.bits.getSExtValue());
  } else if (type.isIntegerTy(8)) {
    write(converted("%", 'c', value, type));
  } else {
    return std::nullopt;
  }
  return arguments[0];
}

} // namespace passwalk::evaluate
