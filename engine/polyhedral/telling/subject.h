#pragma once

#include "engine/frontend/program.h"
#include "engine/polyhedral/facts.h"
#include "engine/polyhedral/options.h"
#include "engine/telling/teller.h"

namespace passwalk::polyhedral {

/// What a Polly lab's steps are about: one function, and the options that Polly ran with.
class Subject : public Teller {
public:
  /// `shown` is null if there is no region. Only the sizes that shape it keep their sliders.
  Subject(Job& job, const Program& program, std::string function, const PollyOptions& options,
          const Region* shown);

  /// Reports a step. One that names no lines of its own is about `mainLine`.
  void tell(Step step) const;
  /// A step that was told, to be told again with what has been found since. Null if there is none.
  const Step* told(const std::string& id) const;

  /// " This is with `N = 8` (the file has 1000)." Empty if the sizes are the file's own.
  std::string sizesNote() const;

  /// With the command that prints the same: `phases` as in `polly-custom<…>`, and `printers` such
  /// as "-polly-print-scops".
  RawText raw(std::string name, Syntax language, std::string text, const std::string& phases,
              const std::string& printers) const;

  const Program& program;
  const PollyOptions& options;
  /// Where the region shown starts.
  int mainLine = 0;
  /// The file's sizes that shape that region.
  std::vector<SizeMacro> macros;

private:
  mutable std::map<std::string, Step> told_;
};

} // namespace passwalk::polyhedral
