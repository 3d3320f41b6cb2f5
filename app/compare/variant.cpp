#include "app/compare/variant.h"

#include "app/client/known_labs.h"
#include "app/client/moved_lines.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace passwalk {
namespace {

constexpr std::size_t longestLabelPart = 36;

std::string quotedBriefly(const std::string& text) {
  return code(shortened(text, longestLabelPart));
}

/// A path says more about the author's machine than an export should.
std::string flagsLabel(const std::string& own, const std::string& other) {
  const std::vector<std::string> shared = split(other, ' ');
  std::vector<std::string> words = split(own, ' ');
  std::erase(words, "");
  if (words.empty())
    return "no flags";
  const auto hasPath = [](const std::string& word) { return word.find('/') != std::string::npos; };
  if (own.size() > longestLabelPart)
    std::erase_if(words, [&](const auto& word) { return std::ranges::count(shared, word) > 0; });
  std::erase_if(words, hasPath);
  return words.empty() ? "its own flags" : quotedBriefly(join(words, " "));
}

/// In the numbers of the edited text.
std::string editLabel(const std::string& before, const std::string& after) {
  const std::vector<std::string> old = split(before, '\n');
  const std::vector<std::string> fresh = split(after, '\n');
  const MovedLines origin(after, before);
  std::vector<std::string> lines;
  int added = 0;
  for (int line = 1; line <= fresh.size(); ++line)
    if (origin(line) == 0 || old[origin(line) - 1] != fresh[line - 1]) {
      lines.push_back(asText(line));
      added += origin(line) == 0 ? 1 : 0;
    }
  const bool areAllNew = added == std::ssize(lines);
  const char* verb = areAllNew ? "added" : "edited";
  // A line that is called edited stands for an old one.
  const std::ptrdiff_t removed = std::ssize(old) - std::ssize(fresh) + (areAllNew ? added : 0);
  if (lines.empty())
    return counted(removed, "line") + " removed";
  const std::string gone = removed > 0 ? say(", {} removed", counted(removed, "line")) : "";
  if (lines.size() > 3)
    return say("{} lines {}{}", lines.size(), verb, gone);
  return say("{} {} {}{}", lines.size() == 1 ? "line" : "lines", listed(lines), verb, gone);
}

std::string valueOn(const Side& side, const std::string& name) {
  if (side.request.options.contains(name))
    return side.request.options.at(name);
  const Option* option = side.trace ? side.trace->findOption(name) : nullptr;
  return option ? option->value : "";
}

std::string labelOf(const Side& own, const Side& other, bool isB) {
  const auto fileOf = [](const Side& side) {
    return std::filesystem::path(side.request.path).filename().string();
  };
  std::vector<std::string> parts;
  if (fileOf(own) != fileOf(other))
    parts.push_back(quotedBriefly(fileOf(own)));
  else if (own.request.source != other.request.source)
    parts.push_back(isB ? editLabel(other.request.source, own.request.source) : "as it was");
  if (!own.function().empty() && !other.function().empty() && own.function() != other.function())
    parts.push_back(quotedBriefly(own.trace->function));
  if (own.request.flags != other.request.flags)
    parts.push_back(flagsLabel(own.request.flags, other.request.flags));
  std::set<std::string> names;
  for (const Side* side : {&own, &other})
    for (const auto& [name, value] : side->request.options)
      names.insert(name);
  names.erase(functionOption);
  for (const std::string& name : names)
    if (const std::string value = valueOn(own, name);
        !value.empty() && value != valueOn(other, name))
      parts.push_back(quotedBriefly(name + '=' + value));
  return join(parts, ", ");
}

} // namespace

Variant Variant::of(const Request& a, const Action& action) {
  Variant variant{.flags = action.flags, .options = action.options};
  if (!action.edits.empty())
    variant.source = applyEdits(a.source, action.edits);
  if (!action.option.empty())
    variant.options[action.option] = action.value;
  return variant;
}

std::string Side::function() const {
  const Option* option = trace ? trace->findOption(functionOption) : nullptr;
  return option && trace->lab != overviewLab ? option->value : "";
}

Request requestOfB(Request a, const Variant& variant) {
  if (variant.source && a.line > 0)
    a.line = MovedLines(a.source, *variant.source)(a.line);
  a.source = variant.source.value_or(a.source);
  a.flags = variant.flags.value_or(a.flags);
  if (variant.options.contains(functionOption)) {
    a.line = 0;
    a.options.erase("loop");
    a.options.erase("region");
  }
  for (const auto& [name, value] : variant.options)
    a.options[name] = value;
  return a;
}

Side sideB(const Side& a, Request b, const Tracer& trace) {
  Side first{b, trace(b)};
  if (b.options.contains(functionOption) || first.function().empty() ||
      first.function() == a.function() ||
      std::ranges::count(first.trace->findOption(functionOption)->choices, a.function(),
                         &Choice::value) == 0)
    return first;
  b.options[functionOption] = a.function();
  return {b, trace(b)};
}

std::pair<std::string, std::string> labelsOf(const Side& a, const Side& b) {
  const std::string label = labelOf(b, a, true);
  return {labelOf(a, b, false), label.empty() ? "the same as A" : label};
}

} // namespace passwalk
