#pragma once

#include "engine/trace/request.h"

namespace passwalk {

/// What is left of `Request::flags` once everything that could load, run or write is taken out.
struct UserFlags {
  struct Folder {
    enum class Kind { Quoted, Angled, System, Last };
    Kind kind = Kind::Angled;
    std::string path;
  };
  struct Macro {
    /// `NAME` or `NAME=VALUE`.
    std::string text;
    bool isUndefined = false;
  };
  enum class OpenMp { Off, SimdOnly, On };

  /// Whether the last of these flags, or of their `no-` forms, is a positive one.
  bool has(std::initializer_list<std::string_view> names) const;
  /// Unless a later flag has taken it back, in whole or in part.
  bool hasFastMath() const;
  OpenMp openMp() const;
  bool namesProcessor() const { return !triple.empty() || !processor.empty(); }

  /// The flags that shape the code, in order, as clang spells them.
  std::vector<std::string> words;
  /// The `-O` flag in force, which is among `words` too. Empty if there is none.
  std::string level;
  /// From `--target`, the compiler's name or the processor's. Empty if nothing tells it.
  std::string triple;
  /// `-march`, `-mcpu`, `-mtune` and features.
  std::vector<std::string> processor;
  /// An AMD GPU, such as `gfx90a`.
  std::string gpu;
  /// `-mllvm -polly`.
  bool polly = false;
  /// By `-x c++`, or by a compiler such as `g++`, which reads a `.c` file as C++ too.
  bool asksForCxx = false;

  // These never pass through a command line, where a user's text could pose as a flag.
  std::vector<Folder> folders;
  std::vector<std::string> includes;
  std::vector<Macro> macros;

  /// One for each flag that was left out and that the user should hear of.
  std::vector<std::string> warnings;
};

UserFlags readFlags(const Request& request);

/// The whole new text for `Action::flags`: what the user has, and then `more`.
std::string flagsWith(const Request& request, const std::string& more);

/// The same, for flags that have no opposite.
std::string flagsWithout(const Request& request, const std::vector<std::string>& words);

/// Where the request's relative paths start.
std::string flagsFolderOf(const Request& request);

} // namespace passwalk
