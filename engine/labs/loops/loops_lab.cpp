#include "engine/labs/loops/loops_lab.h"

#include "engine/frontend/program.h"

namespace passwalk::loops {
namespace {

void run(Job& job) {
  std::optional<Program> program = loadProgram(job, {.flags = {"-O1"}});
  if (!program || !chooseFunction(job, *program, [](auto&) { return Interest::Plenty; }))
    return;
  const std::string source =
      job.report.scene({.title = "Source",
                        .content = program->source.listing(1, program->source.count(), Syntax::C)});
  job.report.step({.id = "source",
                   .title = "The source",
                   .text = "The file, as clang read it.",
                   .columns = {{{source}}}});
}

} // namespace

Lab lab() {
  return {{.name = "loops", .title = "Loops", .summary = "Iteration domains and dependences"}, run};
}

} // namespace passwalk::loops
