#pragma once

#include "engine/trace/marks.h"
#include "engine/trace/option.h"
#include "engine/trace/scene.h"
#include "engine/trace/step.h"

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace passwalk {

struct Diagnostic {
  enum class Severity { Warning, Error };
  Severity severity = Severity::Error;
  /// In the user's file, from 1; 0 when there is no place.
  int line = 0;
  int column = 0;
  std::string message;
};

/// Why a trace stops short. LLVM refusing a transform is a result, never a failure.
struct Failure {
  enum class Kind { BadInput, BadUsage, Limit, Crash };
  Kind kind = Kind::BadInput;
  std::string message;
  int line = 0;
  std::vector<Offer> offers;
};

/// Whether the source gives the same output as the request's `reference`.
struct Likeness {
  enum class Verdict { NotAsked, Same, Different, NotRun };
  Verdict verdict = Verdict::NotAsked;
  /// The first difference, or why nothing can be said, as a clause in caption markup.
  std::string reason;
  /// With `Same`: the original's lines that touch memory, and that no sample reached.
  std::vector<int> unreachedLines;
};

/// A verdict that stands beside a line in the editor.
struct MarginMark {
  int line = 0;
  /// Two or three characters: "×4".
  std::string text;
  /// Shown on hover, in caption markup.
  std::string help;
  Tone tone = Tone::Plain;
  Action action;
};

/// What a lab found in one function. Plain data, and a pure function of the request.
struct Trace {
  std::string lab;
  std::string function;
  /// What the engine is doing, or was doing last: "compiling the source".
  std::string phase;
  /// The step to open on, when that is not the first.
  std::string opening;
  std::vector<Option> options;
  /// A deque, so that a view can hold on to a step while more arrive.
  std::deque<Step> steps;
  std::map<std::string, Scene> scenes;
  std::map<std::string, MarkSet> marks;
  std::map<std::string, MarkLinks> links;
  /// Entities that belong together. Selecting one highlights the rest of each group that it is in.
  std::vector<std::vector<std::string>> groups;
  /// What the steps' commands read, by file name.
  std::map<std::string, std::string> files;
  /// The user's own headers that the source read, by absolute path.
  std::map<std::string, std::string> headers;
  /// Bitcode input as text, which line numbers then refer to.
  std::string disassembly;
  std::vector<Diagnostic> diagnostics;
  std::optional<Failure> failure;
  /// The lab's findings for scripts, as JSON text.
  std::string result;
  Likeness likeness;
  bool complete = false;
  std::vector<MarginMark> margin;
  /// The one of `headers` in which the function lies, which line numbers in steps then refer to.
  std::string functionFile;

  const Step* findStep(const std::string& id) const;
  const Option* findOption(const std::string& name) const;
  /// Traces stream as a series of partial ones. This takes in the next, whose steps and scenes
  /// take the place of earlier ones with the same id.
  void append(Trace part);
};

/// The entity of a line in the user's file, which the editor shows.
std::string lineEntity(int line);
std::optional<int> parseLineEntity(const std::string& entity);

} // namespace passwalk
