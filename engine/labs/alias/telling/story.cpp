#include "engine/labs/alias/telling/story.h"

#include "engine/trace/say.h"

#include <array>

namespace passwalk::alias {

StockTool Story::opt(const std::string& file) const {
  if (enabled == defaultProviders(available))
    return {"opt-22", file};
  std::vector<std::string> names;
  for (const Provider provider : enabled)
    names.push_back(provider == Provider::Target ? "amdgpu-aa" : infoOf(provider).option);
  return {"opt-22 -aa-pipeline=" + join(names, ","), file};
}

std::string Story::mention(int access, int other) const {
  const Access& own = accesses[access];
  if (own.name != accesses[other].name)
    return snippet(own.name);
  if (own.line != accesses[other].line)
    return say("{} on line {}", snippet(own.name), own.line);
  return say("{} ({})", snippet(own.name), own.verb);
}

Tone toneOf(Answer answer) {
  return std::array{Tone::Green, Tone::Quiet, Tone::Purple, Tone::Blue}[static_cast<int>(answer)];
}

Tone toneOf(Effect effect) {
  return std::array{Tone::Quiet, Tone::Green, Tone::Orange, Tone::Purple}[static_cast<int>(effect)];
}

std::string accessEntity(int access) {
  return say("access:{}", access + 1);
}

std::string operationEntity(int operation) {
  return say("operation:{}", operation + 1);
}

std::string bytes(std::optional<Bytes> size) {
  return size ? counted(*size, "byte") : "size unknown";
}

std::string describe(const Object& object) {
  static constexpr std::array kinds{"a local variable",
                                    "a global",
                                    "a constant",
                                    "a fresh allocation",
                                    "a restrict parameter",
                                    "a pointer parameter",
                                    "a pointer read from memory",
                                    "a pointer that a call returned",
                                    "a pointer that varies",
                                    "no object at all",
                                    "a computed pointer"};
  static_assert(kinds.size() == static_cast<std::size_t>(ObjectKind::Other) + 1);
  if (object.kind == ObjectKind::Parameter && (object.isReference || object.name == "this"))
    return object.isReference ? "a reference parameter" : "the pointer to the object";
  if (object.isResult)
    return "the object that is returned";
  return object.isInLds ? "a variable in the work-group's memory"
                        : kinds[static_cast<int>(object.kind)];
}

std::string describe(Effect effect) {
  return std::array{"neither reads nor writes", "may read", "may write",
                    "may read and write"}[static_cast<int>(effect)];
}

std::string typeText(const std::string& type, std::size_t most) {
  if (type.find("$_") != std::string::npos || type.find("'lambda") != std::string::npos)
    return "a lambda";
  const bool isInner = type.find("::_") != std::string::npos || type.starts_with("__");
  return isInner ? "a library object" : snippet(type, most);
}

} // namespace passwalk::alias
