#include "engine/labs/lds/lds_lab.h"

#include "engine/labs/lds/facts/back_end.h"
#include "engine/labs/lds/facts/gpu_program.h"
#include "engine/labs/lds/model/source_expression.h"
#include "engine/labs/lds/telling/explorer.h"
#include "engine/labs/lds/telling/steps.h"

namespace passwalk::lds {
namespace {

Option stepChoice(std::string name, std::string label, std::string help,
                  std::vector<Choice> choices) {
  return {.name = std::move(name),
          .label = std::move(label),
          .help = std::move(help),
          .place = Option::Place::Step,
          .choices = std::move(choices),
          .discovered = true};
}

Option vectorizer(std::string name, const std::string& label, const std::string& when) {
  return {.name = std::move(name),
          .label = label,
          .help = "Joins adjacent accesses into one wide access, " + when,
          .type = Option::Type::Switch,
          .value = "on"};
}

Option offset(std::string name, const std::string& label) {
  return {.name = std::move(name),
          .label = label,
          .help = say("The explorer's offset {}, in elements", label),
          .type = Option::Type::Integer,
          .place = Option::Place::Step,
          .maximum = 16383,
          .sliderMaximum = 2048,
          .discovered = true};
}

std::vector<Option> options() {
  return {
      {.name = "gpu",
       .label = "GPU",
       .help = "The AMD GPU to compile for",
       .place = Option::Place::Source,
       .value = "gfx942",
       .choices = {{"gfx600"},
                   {"gfx700"},
                   {"gfx803"},
                   {"gfx900"},
                   {"gfx906"},
                   {"gfx908"},
                   {"gfx90a"},
                   {"gfx942"},
                   {"gfx1010"},
                   {"gfx1030"},
                   {"gfx1100"},
                   {"gfx1201"}},
       .discovered = true},
      vectorizer("slp", "SLP vectorizer", "while C-family input is optimised"),
      vectorizer("load-store-vectorizer", "Load-store vectorizer", "early in the back end"),
      stepChoice("instruction", "Instruction", "The DS instruction whose bits and lanes are shown",
                 {}),
      stepChoice("lanes", "Lanes", "Which half of a 64-lane wave is shown",
                 {{"0", "0–31"}, {"32", "32–63"}}),
      stepChoice("row-length", "Group width",
                 "The work-group's size in x, which gives lanes their ids",
                 {{"4"}, {"8"}, {"16"}, {"32"}, {"64"}}),
      stepChoice("explore", "Two", "What the explorer compiles",
                 {{"read-b32", "4-byte reads"},
                  {"read-b64", "8-byte reads"},
                  {"write-b32", "4-byte writes"},
                  {"write-b64", "8-byte writes"}}),
      offset("offset-a", "A"),
      offset("offset-b", "B"),
  };
}

int settleRowLength(Settings& settings, int likely) {
  Option option = settings.declared("row-length");
  option.value = asText(likely);
  if (option.objection(option.value))
    option.choices.push_back({option.value});
  return std::stoi(settings.settle(std::move(option)));
}

void run(Job& job) {
  const std::optional<GpuProgram> loaded = loadGpuProgram(job);
  if (!loaded)
    return;
  job.report.file(inputFile, backEndInput(*loaded));
  const int rowLength = settleRowLength(job.settings, likelyRowLength(*loaded->function));
  job.report.phase("compiling for " + loaded->gpu);
  Compilation compilation = compile(
      *loaded->function, {loaded->gpu, job.settings.on("load-store-vectorizer"), rowLength});
  for (const Diagnostic& complaint : compilation.complaints)
    job.report.diagnostic(complaint);

  const Program& program = loaded->program;
  if (!program.isIr())
    nameAccesses(compilation.kernel, program.source);
  const Story story{job.report,     job.settings,  compilation.kernel, compilation.withoutPass,
                    program.source, program.isIr()};
  reportResult(story);
  linkToSource(story);
  tellPairing(story);
  tellEarlierWork(story);
  tellOtherMerges(story);
  tellAssembly(story);
  tellOneInstruction(story, rowLength);

  const Experiment tried = settleExperiment(story);
  job.report.phase("compiling the explorer's offsets");
  tellExplorer(story, tried,
               compileTwoAccesses(loaded->gpu, tried.writes, tried.width, tried.a, tried.b));
}

} // namespace

Lab lab() {
  return {{.name = "lds",
           .title = "GPU pairing",
           .summary = "How AMD's GPU back end makes one LDS instruction out of two",
           .options = options()},
          run};
}

} // namespace passwalk::lds
