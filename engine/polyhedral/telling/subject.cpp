#include "engine/polyhedral/telling/subject.h"

#include "engine/polyhedral/load.h"
#include "engine/trace/say.h"

namespace passwalk::polyhedral {

Subject::Subject(Job& job, const Program& program, std::string function,
                 const PollyOptions& options, const Region* shown)
    : Teller(job, program, std::move(function)), program(program), options(options),
      mainLine(shown ? shown->firstLine : 0), macros(keepSlidersOf(job, program, shown)) {}

void Subject::tell(Step step) const {
  if (step.focus.empty())
    step.focus = lineEntities({mainLine});
  told_.insert_or_assign(step.id, step);
  report.step(std::move(step));
}

const Step* Subject::told(const std::string& id) const {
  const auto found = told_.find(id);
  return found == told_.end() ? nullptr : &found->second;
}

std::string Subject::sizesNote() const {
  std::vector<std::string> changed;
  for (const SizeMacro& macro : macros)
    if (const int shown = settings.number("param." + macro.name); shown != macro.value)
      changed.push_back(
          say("{} (the file has {})", code(say("{} = {}", macro.name, shown)), macro.value));
  return changed.empty() ? "" : say(" This is with {}.", listed(changed, 3));
}

RawText Subject::raw(std::string name, Syntax language, std::string text, const std::string& phases,
                     const std::string& printers) const {
  return StockTool{"opt-22 " + spellFlags(options.flags), preparedFile}.raw(
      std::move(name), language, std::move(text),
      say("-passes='polly-custom<{}>' {} -disable-output", phases, printers));
}

} // namespace passwalk::polyhedral
