// The functions of <string.h> and <ctype.h> that only read and write their arguments.

#include "engine/evaluate/machine.h"

#include <cctype>

namespace passwalk::evaluate {
namespace {

constexpr std::uint64_t noLimit = UINT64_MAX;

/// Ours run in the "C" locale, and give the bits that the same library gives a native run.
std::optional<int> classOf(llvm::StringRef name, int letter) {
  static const std::map<llvm::StringRef, int (*)(int)> tests{
      {"isalnum", ::isalnum}, {"isalpha", ::isalpha}, {"isblank", ::isblank},
      {"iscntrl", ::iscntrl}, {"isdigit", ::isdigit}, {"isgraph", ::isgraph},
      {"islower", ::islower}, {"isprint", ::isprint}, {"ispunct", ::ispunct},
      {"isspace", ::isspace}, {"isupper", ::isupper}, {"isxdigit", ::isxdigit}};
  const auto test = tests.find(name);
  if (test == tests.end())
    return std::nullopt;
  return letter >= 0 && letter <= SCHAR_MAX ? test->second(letter) : 0;
}

} // namespace

int Machine::letterAt(const Scalar& address, std::uint64_t index) {
  spend(1);
  return static_cast<int>(
      memory_.load({address.bits + index, address.defined}, 8).bits.getZExtValue());
}

int Machine::compareLetters(const Arguments& arguments, bool endsAtZero) {
  const std::uint64_t most =
      arguments.size() > 2 ? arguments[2].front().bits.getLimitedValue() : noLimit;
  for (std::uint64_t index = 0; index < most; ++index) {
    const int left = letterAt(arguments[0].front(), index);
    const int right = letterAt(arguments[1].front(), index);
    if (left != right || (endsAtZero && left == 0))
      return left - right;
  }
  return 0;
}

Scalar Machine::findLetter(const Arguments& arguments) {
  const Scalar& start = arguments[0].front();
  const bool isString = arguments.size() == 2;
  const std::uint64_t most = isString ? noLimit : arguments[2].front().bits.getLimitedValue();
  for (std::uint64_t index = 0; index < most; ++index) {
    const int letter = letterAt(start, index);
    if (letter == arguments[1].front().bits.getLoBits(8))
      return {start.bits + index};
    if (isString && letter == 0)
      break;
  }
  return {llvm::APInt::getZero(start.bits.getBitWidth())};
}

std::optional<Value> Machine::stringFunction(llvm::StringRef name, const llvm::CallBase& site,
                                             const Arguments& arguments) {
  const auto is = [&](llvm::StringRef known, std::size_t count) {
    return name == known && arguments.size() == count;
  };
  if (site.getType()->isPointerTy()) {
    if (is("strchr", 2) || is("memchr", 3))
      return Value{findLetter(arguments)};
    if (!is("strcpy", 2) && !is("strcat", 2))
      return std::nullopt;
    Scalar target = arguments[0].front();
    target.bits += name == "strcat" ? stringLength(target) : 0;
    memory_.copy(target, arguments[1].front(), stringLength(arguments[1].front()) + 1);
    return arguments[0];
  }
  if (!site.getType()->isIntegerTy() || arguments.empty())
    return std::nullopt;
  const auto number = [&](std::int64_t value) {
    return Value{integer(widthOf(*site.getType()), value)};
  };
  Scalar first = arguments[0].front();
  if (is("strlen", 1))
    return number(stringLength(first));
  if (is("strcmp", 2) || is("strncmp", 3) || is("memcmp", 3) || is("bcmp", 3))
    return number(compareLetters(arguments, name.starts_with("str")));
  if (is("toupper", 1) || is("tolower", 1)) {
    if ((first.bits - (name == "toupper" ? 'a' : 'A')).ult(26))
      first.bits ^= 'a' - 'A';
    return Value{first};
  }
  const std::optional<int> bits =
      classOf(name, static_cast<int>(first.bits.getLimitedValue(INT_MAX)));
  return bits && arguments.size() == 1 ? std::optional(number(*bits)) : std::nullopt;
}

} // namespace passwalk::evaluate
