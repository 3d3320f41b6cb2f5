#pragma once

// What all the steps of the lab share.

#include "engine/labs/alias/model/effects.h"
#include "engine/labs/alias/model/queries.h"
#include "engine/trace/lab.h"
#include "engine/trace/source_lines.h"

namespace passwalk::alias {

struct Story {
  Job& job;
  const SourceLines& source;
  Language language = Language::C;
  std::string function;
  const std::vector<Access>& accesses;
  const std::vector<Operation>& operations;
  const std::vector<Block>& blocks;
  /// All that the target has, and those that are switched on.
  Providers available;
  Providers enabled;
  /// The function's IR, and the `opt` command that asks the same questions.
  RawText raw;

  bool isIr() const { return language == Language::Ir || language == Language::Bitcode; }
  /// A column of scenes, from top to bottom.
  Column column(std::vector<Scene> scenes, double weight = 1) const;
  /// The access's name as caption markup, with its line if `other` has the same name.
  std::string mention(int access, int other) const;
  /// Selects a pair's accesses, and so their lines.
  static std::vector<std::string> focusOn(Pair pair);
};

/// The first access of a pair has one colour in every picture, and the second another.
inline constexpr Tone firstTone = Tone::Blue;
inline constexpr Tone secondTone = Tone::Orange;

Tone toneOf(Answer answer);
Tone toneOf(Effect effect);
std::string accessEntity(int access);
std::string operationEntity(int operation);

std::string bytes(std::optional<Bytes> size);
/// "a local variable".
std::string describe(const Object& object);
/// "may read", "may read and write".
std::string describe(Effect effect);
/// Program text, cut to a length that leaves room for the rest of a row or a caption.
std::string brief(const std::string& text, std::size_t most = 34);

} // namespace passwalk::alias
