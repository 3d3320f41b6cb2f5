// What registers cost: spills where there are few, and on a GPU waves where there are many.

#include "engine/labs/registers/telling/steps.h"
#include "engine/trace/say.h"

#include <ranges>

namespace passwalk::registers {
namespace {

const std::string costGroup = "The price";

ProfileStretch barAt(std::string title, int value, bool isOwn, const std::string& help,
                     const Action& action = {}) {
  return {.title = std::move(title),
          .help = help,
          .tone = isOwn ? Tone::Orange : Tone::Blue,
          .bars = {{.value = value,
                    .label = asText(value) + (isOwn ? " here" : ""),
                    .help = help,
                    .action = action}},
          .action = action};
}

std::string sizeText(int bytes) {
  return bytes > 0 && bytes % 1024 == 0 ? say("{} KB", bytes / 1024) : say("{} B", bytes);
}

/// Where the launch differs from what LLVM has to assume.
std::string launchSentence(const OccupancyTable& table, int bytes) {
  if (table.launchedThreads == 0 || table.wavesAsLaunched == table.byLdsBytes.at(bytes))
    return "";
  return say(" But as launched, with {} and {} of LDS in a work-group, the LDS leaves room for {}.",
             counted(table.launchedThreads, "thread"), sizeText(table.launchedBytes),
             table.wavesAsLaunched);
}

} // namespace

void tellOccupancy(const Story& story) {
  const int registers = std::max(1, vectorRegistersOf(story.allocation));
  const int bytes = story.allocation.usage.at("LDSByteSize");
  const int waves = story.allocation.usage.at("Occupancy");
  const OccupancyTable& table = story.occupancy;
  Profile byRegisters{.unit = "waves, by vector registers"};
  for (const auto& [count, allowed] : table.byRegisters)
    byRegisters.stretches.push_back(barAt(asText(count), allowed, count == registers,
                                          say("{} registers allow {} waves", count, allowed)));
  Profile byLds{.unit = "waves, by a work-group's LDS"};
  for (const auto& [size, allowed] : table.byLdsBytes)
    byLds.stretches.push_back(barAt(sizeText(size), allowed, size == bytes,
                                    say("{} of LDS allow {} waves", sizeText(size), allowed)));

  const int registersAllow = table.byRegisters.at(registers);
  const int ldsAllows = table.byLdsBytes.at(bytes);
  const int most = std::max(table.byRegisters.begin()->second, table.byLdsBytes.begin()->second);
  const int least = std::min(registersAllow, ldsAllows);
  const std::string verdict =
      waves != least
          ? say("LLVM's figure is {}, so something else decides, such as scalar registers.", waves)
      : waves == most ? say("So the occupancy is {}, and neither holds it back.", waves)
                      : say("The smaller decides: the occupancy is {}.", waves);
  story.report.file("occupancy.ll", table.input);
  story.report.step(
      {.id = "occupancy",
       .title = "Occupancy",
       .text =
           say("A GPU hides the wait for memory by switching between waves, which share its "
               "registers and its LDS. This kernel's {} leave room for {} on each SIMD unit, and "
               "its {} of fixed LDS for {}{}. {}{}",
               counted(registers, "vector register"), counted(registersAllow, "wave"),
               sizeText(bytes), ldsAllows,
               bytes > 0 ? say(", if a work-group has {}", counted(table.allowedThreads, "thread"))
                         : "",
               verdict, launchSentence(table, bytes)),
       .evidence = Evidence::Observed,
       .group = costGroup,
       .columns = story.stack({{.content = std::move(byRegisters)}, {.content = std::move(byLds)}}),
       .controls = {"registers"},
       .raw = StockTool{story.llc.command, "occupancy.ll"}.raw("kernels behind the bars",
                                                               Syntax::Ir, table.input, "-o -")});
}

void tellCosts(const Story& story) {
  if (story.costs.size() < 2)
    return;
  Profile traffic{.unit = "spills and reloads, by registers"};
  Profile waves{.unit = "waves, by registers"};
  for (const Cost& cost : std::views::reverse(story.costs)) {
    const bool isOwn = cost.registers == (story.limit > 0 ? story.limit : story.all);
    const Action action{"registers", asText(cost.registers)};
    const std::string help = say("Allocate with {} registers", cost.registers);
    traffic.stretches.push_back(barAt(asText(cost.registers), cost.traffic, isOwn, help, action));
    waves.stretches.push_back(barAt(asText(cost.registers), cost.occupancy, isOwn, help, action));
  }
  const Cost& most = story.costs.front();
  const Cost& fewest = story.costs.back();
  const bool isLevel =
      std::ranges::count(story.costs, most.traffic, &Cost::traffic) == std::ssize(story.costs);
  std::vector<Scene> scenes{{.content = std::move(traffic)}};
  std::string gain;
  if (most.occupancy > 0 && fewest.occupancy != most.occupancy) {
    scenes.push_back({.content = std::move(waves)});
    gain = say(" The occupancy goes from {} to {}.", most.occupancy, fewest.occupancy);
  }
  story.report.step(
      {.id = "fewer",
       .title = "With fewer registers",
       .text =
           say("Each bar is a run of the real allocator, and counts the instructions that spill or "
               "reload the function's values. The count {} as the limit on registers goes from {} "
               "down to {}.{} "
               "An instruction inside a loop counts once here, but costs on every trip.",
               isLevel ? say("stays at {}", most.traffic)
                       : say("goes from {} to {}", most.traffic, fewest.traffic),
               most.registers, fewest.registers, gain),
       .evidence = Evidence::Observed,
       .group = costGroup,
       .columns = story.stack(std::move(scenes)),
       .controls = story.controls(),
       .raw =
           story.llc.raw("figures", Syntax::Plain,
                         say("{} spills\n{} reloads\n", story.allocation.count(Line::Kind::Spill),
                             story.allocation.count(Line::Kind::Reload)),
                         "-o -"),
       .invitation = "Click a bar to allocate with that many."});
}

} // namespace passwalk::registers
