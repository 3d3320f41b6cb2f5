#include "engine/trace/source_lines.h"

#include "engine/trace/trace.h"
#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk {

SourceLines::SourceLines(const std::string& source) : lines_(split(source, '\n')) {}

const std::string& SourceLines::at(int line) const {
  static const std::string none;
  return line >= 1 && line <= count() ? lines_[line - 1] : none;
}

Listing SourceLines::listing(int first, int last, Syntax syntax) const {
  std::size_t indentation = std::string::npos;
  for (int line = first; line <= last; ++line)
    indentation = std::min(indentation, at(line).find_first_not_of(" \t"));
  Listing listing{.syntax = syntax};
  for (int line = first; line <= last; ++line)
    listing.lines.push_back({.text = at(line).substr(std::min(indentation, at(line).size())),
                             .margin = asText(line),
                             .entity = lineEntity(line)});
  return listing;
}

} // namespace passwalk
