#pragma once

#include "engine/trace/scenes/listing.h"

#include <string>
#include <vector>

namespace passwalk {

/// The user's file by line number, from 1.
class SourceLines {
public:
  SourceLines() = default;
  explicit SourceLines(const std::string& source);

  int count() const { return static_cast<int>(lines_.size()); }
  /// Empty outside the file.
  const std::string& at(int line) const;
  /// Lines `first` to `last`, each linked to the editor, without their common indentation.
  Listing listing(int first, int last, Syntax syntax) const;

private:
  std::vector<std::string> lines_;
};

} // namespace passwalk
