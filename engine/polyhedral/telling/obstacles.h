#pragma once

// Why Polly left a loop alone, and what it takes for granted where it did not.

#include "engine/frontend/program.h"
#include "engine/polyhedral/facts.h"
#include "engine/polyhedral/options.h"
#include "engine/trace/lab.h"
#include "engine/trace/source_lines.h"

namespace passwalk::polyhedral {

struct Explanation {
  /// A phrase: "a call to `printf`".
  std::string obstacle;
  std::string why;
  std::string fix;
};
Explanation explain(const Rejection& rejection);

/// Where a step is about: one function of the user's source.
struct Setting {
  Job& job;
  const SourceLines& source;
  std::string function;
  const PollyOptions& options;
  std::vector<SizeMacro> macros;

  Syntax syntax() const { return options.isIr ? Syntax::Ir : Syntax::C; }
};

/// Reports the step `id`, which shows lines `firstLine` to `lastLine` with the obstacle marked.
void tellRejection(const Setting& setting, const std::string& id, const Rejection& rejection,
                   int firstLine, int lastLine);

void tellAssumptions(const Setting& setting, const Region& region, const Assumptions& assumptions);

} // namespace passwalk::polyhedral
