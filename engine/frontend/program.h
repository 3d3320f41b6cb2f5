#pragma once

#include "engine/trace/lab.h"
#include "engine/trace/source_lines.h"

#include <functional>
#include <memory>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace passwalk {

/// A macro such as `#define N 1024` that sizes an array or bounds a loop.
struct SizeMacro {
  std::string name;
  int value = 0;
  bool boundsLoop = false;
};

struct CompileOptions {
  /// The target of C-family input, by default the host, and of IR that names none.
  std::string triple;
  /// For clang. These come from labs, never from users.
  std::vector<std::string> flags;
  /// Headers that the lab supplies, by absolute path.
  std::map<std::string, std::string> headers;
  /// New values for size macros. Unlike `-D`, these beat the file's own `#define`.
  std::map<std::string, int> sizes;
  /// For a second compile of the same source, whose warnings have been reported already.
  bool quiet = false;
};

/// The user's file as unoptimised IR, in which every instruction knows its line (see `userLine`).
struct Program {
  Program();
  Program(Program&& other) noexcept;
  Program& operator=(Program&& other) noexcept;
  ~Program();

  /// IR is taken as it stands; other input goes through a lab's preparing passes.
  bool isIr() const { return language == Language::Ir || language == Language::Bitcode; }

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  Language language = Language::C;
  SourceLines source;
  std::vector<SizeMacro> sizeMacros;
};

/// Compiles or parses the request's source. On bad input, fails the report and gives nothing.
std::optional<Program> loadProgram(Job& job, const CompileOptions& options);

/// How much a lab would have to show for a function.
enum class Interest { Nothing, Something, Plenty };

/// Settles the `function` option among the file's own definitions: the requested one, or else the
/// first of the highest interest. `admits` can rule functions out. Null once the report has failed.
llvm::Function* chooseFunction(Job& job, Program& program,
                               const std::function<Interest(llvm::Function&)>& interest,
                               const std::function<bool(const llvm::Function&)>& admits = {});

/// As the source spells it.
std::string functionName(const llvm::Function& function);

} // namespace passwalk
