#include "engine/labs/registers/registers_lab.h"

#include "engine/compile/own_compile.h"
#include "engine/labs/registers/telling/steps.h"
#include "engine/trace/words.h"

namespace passwalk::registers {
namespace {

constexpr int fewestRegisters = 2;
constexpr int mostRegisters = 512;
constexpr int fewestOnGpuSlider = 8;

std::vector<Option> declareOptions() {
  return {targetOption(),
          {.name = "registers",
           .label = "registers",
           .help = "How many registers of each kind the allocator may hand out; on a GPU, how many "
                   "vector registers",
           .type = Option::Type::Integer,
           .place = Option::Place::Step,
           .minimum = fewestRegisters,
           .maximum = mostRegisters,
           .discovered = true},
          {.name = "kind",
           .label = "kind",
           .help = "The kind of register that the pictures show",
           .place = Option::Place::Step,
           .choices = bankChoices(),
           .discovered = true},
          {.name = "spilled",
           .label = "spilled value",
           .help = "The spilled range to explain, by its label",
           .place = Option::Place::Step,
           .discovered = true}};
}

/// The number at which the slider takes nothing away.
int allRegisters(const Allocation& whole) {
  if (whole.architecture == Architecture::AmdGpu) {
    const int used = vectorRegistersOf(whole);
    return std::max(fewestOnGpuSlider, used > 0 ? used + used % 2 : 256);
  }
  int most = fewestRegisters;
  for (const auto& [bank, count] : whole.available)
    most = std::max(most, count);
  return most;
}

/// 0 if the allocator has all registers.
int settleLimit(Job& job, const Subject& subject, int all) {
  Option option = job.settings.declared("registers");
  option.value = asText(all);
  option.sliderMinimum = subject.isForGpu() ? fewestOnGpuSlider / 2 : fewestRegisters;
  option.sliderMaximum = all;
  const int asked = parseInteger(job.settings.settle(option)).value_or(all);
  return asked < all ? asked : 0;
}

void run(Job& job) {
  const std::optional<Subject> subject = loadSubject(job);
  if (!subject)
    return;
  job.report.phase("allocating registers");
  Allocation allocation = allocate(*subject, 0);
  const int all = allRegisters(allocation);
  const int limit = settleLimit(job, *subject, all);
  if (limit > 0) {
    job.report.phase("allocating with only " + counted(limit, "register"));
    allocation = allocate(*subject, limit);
  }
  makeFaithful(*subject, limit, allocation);
  const StockTool llc{llcCommand(*subject, limit), "input.ll"};
  const Teller teller(job, subject->program, job.settings.text(functionOption));
  Story story({teller, llc, subject->symbol, limit, all, subject->wasKept, subject->reshaped},
              allocation);
  if (job.report.failed())
    return;
  reportResult(story);
  tellRanges(story);
  job.report.file(llc.file, llcInput(*subject, limit));
  tellAllocation(story);
  if (allocation.ranges.empty())
    return;

  if (!allocation.ranOut && allocation.usage.contains("Occupancy")) {
    job.report.phase("asking for the occupancy of other kernels");
    story.occupancy = occupancyTable(*subject, allocation);
    tellOccupancy(story);
  }
  job.report.phase("allocating with fewer and fewer registers");
  story.costs = costsWithFewer(*subject, allocation, all);
  tellCosts(story);
  reportResult(story);
  if (story.explained >= 0 && limit == 0 && !subject->program.isPrepared) {
    job.report.phase("trying other flags");
    tellWhy(story, fixesFor(job, *subject, allocation, allocation.bankOf(story.explained)));
  }
}

} // namespace

Lab lab() {
  return {{.name = "registers",
           .title = "Registers",
           .summary = "How your values are fitted into registers, and what is spilled",
           .options = declareOptions()},
          run};
}

} // namespace passwalk::registers
