// The address and the bank that each lane of a wave touches.

#include "engine/labs/lds/facts/banks.h"
#include "engine/labs/lds/telling/instruction_help.h"
#include "engine/labs/lds/telling/steps.h"

namespace passwalk::lds {
namespace {

constexpr int lanesShown = 32;

/// One of the one or two elements that an instruction moves for each lane.
struct Part {
  std::string name;
  std::string expression;
  LaneAddresses lanes;
  BankRule rule;

  std::optional<int> address(int lane) const {
    return lane < lanes.byLane.size() ? lanes.byLane[lane] : std::nullopt;
  }
  std::vector<int> banks(int lane) const {
    return address(lane) ? rule.banksAt(*address(lane)) : std::vector<int>{};
  }
  std::string label(int lane) const {
    if (!address(lane))
      return lanes.byLane.empty() ? "?" : "–";
    return lanes.isShifted ? say("?{}{}", *address(lane) < 0 ? "" : "+", *address(lane))
                           : asText(*address(lane));
  }
};

std::vector<Part> partsOf(const Kernel& kernel, int id) {
  const auto part = [&](const char* name, int original) {
    const Access& access = kernel.access(original);
    return Part{
        name, kernel[original].expression, access.lanes, {kernel.gpu, access.width, access.writes}};
  };
  if (id < 0 || id >= kernel.instructions.size() || !kernel[id].isLds())
    return {{.name = "offset", .rule = {kernel.gpu, bankBytes, false}}};
  if (const Merge* merge = mergeThatMade(kernel, id))
    return {part("offset0", merge->low), part("offset1", merge->high)};
  if (kernel.access(id).form != Access::Form::Pair)
    return {part("offset", id)};
  Part second = part("offset1", id);
  second.expression.clear();
  for (std::optional<int>& address : second.lanes.byLane)
    if (address)
      *address += kernel.access(id).pairDistance();
  return {part("offset0", id), second};
}

std::string laneDetail(const Story& story, const std::vector<Part>& parts, int lane) {
  const LaneAddresses& lanes = parts.front().lanes;
  if (!lanes.byLane.empty() && !parts.front().address(lane))
    return say("Lane {} takes no part.", lane);
  std::vector<std::string> touches;
  for (const Part& part : parts) {
    std::vector<std::string> banks;
    for (const int bank : part.banks(lane))
      banks.push_back(asText(bank));
    touches.push_back(banks.empty() ? "an unknown address"
                                    : say("byte {} (bank{} {})", part.label(lane),
                                          banks.size() > 1 ? "s" : "", join(banks, ", ")));
  }
  touches.erase(std::ranges::unique(touches).begin(), touches.end());
  const auto [x, y, z] = story.group.idOf(lanes.wave * story.kernel.waveSize + lane);
  const std::string thread = story.group.size[2] > 1   ? say(", thread ({}, {}, {}),", x, y, z)
                             : story.group.size[1] > 1 ? say(", thread ({}, {}),", x, y)
                             : x != lane               ? say(", thread {},", x)
                                                       : "";
  return say("Lane {}{} touches {}.", lane, thread, listed(touches));
}

Fan fanOf(const Story& story, const std::vector<Part>& parts, int firstLane) {
  Fan fan{"lane", "address", "bank", parts.front().rule.banks};
  for (int lane = firstLane; lane < firstLane + lanesShown; ++lane)
    fan.sources.push_back({asText(lane), say("lane:{}", lane), laneDetail(story, parts, lane)});
  for (const Part& part : parts) {
    FanSide side{part.name + (part.expression.empty() ? "" : ": " + part.expression),
                 fan.sides.empty() ? lowTone : highTone};
    for (int lane = firstLane; lane < firstLane + lanesShown; ++lane)
      side.wires.push_back({part.label(lane), part.banks(lane)});
    fan.sides.push_back(std::move(side));
  }
  return fan;
}

/// A group of 64 lanes spans both halves of the wave.
std::vector<int> crowdedAmong(const Part& part, int firstLane) {
  std::vector<std::optional<int>> shown = part.lanes.byLane;
  for (int lane = 0; lane < shown.size() && part.rule.groupSize <= lanesShown; ++lane)
    if (lane / lanesShown != firstLane / lanesShown)
      shown[lane].reset();
  return crowdedLanes(part.rule, shown);
}

std::string momentOf(const Story& story, const LaneAddresses& lanes) {
  return say("This is the {} wave{} of {}{}.", lanes.wave == 0 ? "first" : ordinal(lanes.wave + 1),
             lanes.iteration == 0 ? ""
                                  : say(", in the {} iteration,",
                                        lanes.iteration == 1 ? "first" : ordinal(lanes.iteration)),
             workGroupPhrase(story.group) +
                 (story.group.isGivenArguments ? ", with your arguments" : ""),
             lanes.isShifted    ? "; ? is an unknown amount that all lanes share, drawn as 0"
             : lanes.isRelative ? ", taking the array to start at address 0"
                                : "");
}

std::string captionFor(const Story& story, const Part& part, int firstLane, std::size_t ways) {
  const BankRule& rule = part.rule;
  if (part.lanes.byLane.empty())
    return say("These addresses are unknown: they depend on something that exists only when the "
               "kernel runs, such as an argument or a loaded value. Each lane would touch bank "
               "(address / 4) mod {}.{}",
               rule.banks, openArgumentsSentence(story.group));
  if (ways == 0)
    return "None of these lanes takes part. " + momentOf(story, part.lanes);
  std::set<int> banks;
  for (int lane = firstLane; lane < firstLane + lanesShown; ++lane)
    std::ranges::copy(part.banks(lane), std::inserter(banks, banks.end()));
  return say("An address lies in bank (address / 4) mod {}. For {} these lanes reach {}. They are "
             "{}served {} at a time, and {}. {}",
             rule.banks, part.expression.empty() ? "this access" : snippet(part.expression),
             counted(banks.size(), "bank"),
             rule.basis == BankRule::Basis::Assumed ? "assumed to be " : "", rule.groupSize,
             ways == 1
                 ? "no two of those want different words of one bank"
                 : say("{} of those want different words of one bank: {} {}-way bank conflict",
                       ways, ways == 8 || ways == 11 || ways == 18 ? "an" : "a", ways),
             momentOf(story, part.lanes));
}

Step stepWithoutBanks(const Story& story, const AssemblyLine& line) {
  const Checklist facts{{{.verdict = Verdict::Holds, .text = "It is a DS instruction"},
                         {.verdict = Verdict::Fails,
                          .text = "It reads or writes LDS",
                          .explanation = "Values go from one lane's register to another's.",
                          .decisive = true}}};
  return {.id = "wave",
          .title = "No memory is touched",
          .text = say("{} passes values between the lanes of a wave. It borrows the wiring of LDS, "
                      "but touches no memory, so there are no addresses to show.",
                      code(line.mnemonic())),
          .evidence = Evidence::Derived,
          .columns = story.stack({{line.text, "", facts}})};
}

} // namespace

Step waveStep(const Story& story, const AssemblyLine& line) {
  if (passesBetweenLanes(line.mnemonic()))
    return stepWithoutBanks(story, line);
  const std::vector<Part> parts = partsOf(story.kernel, line.origin.instruction);
  const Part& part =
      *std::ranges::max_element(parts, {}, [](const Part& each) { return each.lanes.ways(); });
  const bool hasHalves = story.kernel.waveSize > lanesShown;
  const bool isUpper = part.lanes.ways() > 0 && part.lanes.crowded.front() >= lanesShown;
  const int firstLane =
      hasHalves ? std::stoi(story.settings.settle("lanes", isUpper ? "32" : "0")) : 0;
  const std::vector<int> crowded = crowdedAmong(part, firstLane);
  Step step{.id = "wave",
            .title = "Where each lane of the wave goes",
            .text = captionFor(story, part, firstLane, crowded.size()),
            .evidence = Evidence::Derived,
            .columns = story.stack({{.content = fanOf(story, parts, firstLane)}}),
            .controls = launchControls(story.group),
            .raw =
                story.llc().raw("MIR", Syntax::Plain, line.origin.mir, "-show-mc-encoding -o -")};
  for (const int lane : crowded.size() > 1 ? crowded : std::vector{firstLane + 1})
    step.focus.push_back(say("lane:{}", lane));
  if (hasHalves)
    step.controls.insert(step.controls.begin(), "lanes");
  return step;
}

} // namespace passwalk::lds
