#pragma once

#include "engine/compile/flags/user_flags.h"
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
  /// A `for` moves on by it, as from tile to tile.
  bool isStep = false;
};

/// An OpenMP pragma that the flags leave without effect.
struct IgnoredPragma {
  int line = 0;
  /// Without its clauses: `#pragma omp parallel for`.
  std::string text;
  /// The flag that puts it in force.
  std::string flag;
};

/// What a lab asks of a compile. The user's own flags come with the request.
struct CompileOptions {
  /// The target of C-family input, by default the host, and of IR that names none.
  std::string triple;
  /// The lab's defaults, which the user's flags beat.
  std::vector<std::string> flags;
  /// Headers that the lab supplies, by absolute path.
  std::map<std::string, std::string> headers;
  /// New values for size macros. Unlike `-D`, these beat the file's own `#define`.
  std::map<std::string, int> sizes;
  /// For a second compile of the same source, whose warnings have been reported already.
  bool quiet = false;
  /// These beat the user's flags.
  std::vector<std::string> forcedFlags;
  /// `triple` and `flags` name the processor, whatever the user's flags say.
  bool forcesTarget = false;
  /// Under `-fopenmp`, a parallel region stays in its function, as one thread would run it.
  bool keepsOpenMpInline = false;
  /// A `static` or `inline` function that is called may vanish into its callers, as with clang
  /// itself. Otherwise every function of the file is kept, which can sway the inliner.
  bool isExact = false;
};

struct ClangRun;

/// The user's file as unoptimised IR, in which every instruction knows its line (see `userLine`).
struct Program {
  Program();
  Program(Program&& other) noexcept;
  Program& operator=(Program&& other) noexcept;
  ~Program();

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  Language language = Language::C;
  /// The code is taken as it stands, without a lab's preparing passes.
  bool isPrepared = false;
  /// There is no source to quote, so values go by their names in the IR.
  bool usesIrNames = false;
  SourceLines source;
  std::vector<SizeMacro> sizeMacros;
  UserFlags flags;
  std::vector<IgnoredPragma> ignoredPragmas;
  /// Null for IR input.
  std::shared_ptr<ClangRun> clang;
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
