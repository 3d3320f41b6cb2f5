// The address and the bank that each lane of a wave touches.

#include "engine/labs/lds/telling/steps.h"

namespace passwalk::lds {
namespace {

constexpr int bankCount = 32;
constexpr int bankBytes = 4;
constexpr int lanesShown = 32;

/// One of the one or two elements that an instruction moves for each lane.
struct Part {
  std::string name;
  std::string expression;
  LaneAddresses lanes;
  int width = bankBytes;

  std::optional<int> address(int lane) const {
    return lane < lanes.byLane.size() ? lanes.byLane[lane] : std::nullopt;
  }
  /// An address before the start of its array is negative, so round down.
  std::vector<int> banks(int lane) const {
    std::vector<int> found;
    for (int byte = 0; address(lane) && byte < width; byte += bankBytes)
      found.push_back(static_cast<unsigned>(*address(lane) + byte) / bankBytes % bankCount);
    return found;
  }
};

std::vector<Part> partsOf(const Kernel& kernel, int id) {
  const auto part = [&](const char* name, int original) {
    return Part{name, kernel[original].expression, kernel.access(original).lanes,
                kernel.access(original).width};
  };
  if (id < 0 || id >= kernel.instructions.size() || !kernel[id].isLds())
    return {{.name = "offset"}};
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

std::string laneDetail(const std::vector<Part>& parts, int lane) {
  std::vector<std::string> touches;
  for (const Part& part : parts) {
    std::vector<std::string> banks;
    for (const int bank : part.banks(lane))
      banks.push_back(asText(bank));
    touches.push_back(banks.empty() ? "an unknown address"
                                    : say("byte {} (bank{} {})", *part.address(lane),
                                          banks.size() > 1 ? "s" : "", join(banks, ", ")));
  }
  touches.erase(std::ranges::unique(touches).begin(), touches.end());
  return say("Lane {} touches {}.", lane, listed(touches));
}

Fan fanOf(const std::vector<Part>& parts, int firstLane) {
  Fan fan{"lane", "address", "bank", bankCount};
  for (int lane = firstLane; lane < firstLane + lanesShown; ++lane)
    fan.sources.push_back({asText(lane), say("lane:{}", lane), laneDetail(parts, lane)});
  for (const Part& part : parts) {
    FanSide side{part.name + (part.expression.empty() ? "" : ": " + part.expression),
                 fan.sides.empty() ? lowTone : highTone};
    for (int lane = firstLane; lane < firstLane + lanesShown; ++lane)
      side.wires.push_back(
          {part.address(lane) ? asText(*part.address(lane)) : "?", part.banks(lane)});
    fan.sides.push_back(std::move(side));
  }
  return fan;
}

/// Only for 4-byte accesses is sharing a bank sure to be a conflict: narrower ones may share a
/// word, and 32 wider ones cannot help it.
std::string crowding(std::size_t most, int width) {
  if (most == 1)
    return "with one address in each";
  return say("with up to {} different addresses in one{}", most,
             width == bankBytes ? ": a bank conflict" : "");
}

std::string captionFor(const Part& part, int firstLane, int rowLength) {
  std::map<int, std::set<int>> addressesByBank;
  for (int lane = firstLane; lane < firstLane + lanesShown; ++lane)
    for (const int bank : part.banks(lane))
      addressesByBank[bank].insert(*part.address(lane));
  if (addressesByBank.empty())
    return "These addresses are unknown: they depend on something that exists only when the kernel "
           "runs, such as an argument or a loaded value. Each lane would touch bank "
           "(address / 4) mod 32.";
  std::size_t most = 0;
  for (const auto& [bank, addresses] : addressesByBank)
    most = std::max(most, addresses.size());
  return say("A lane is one thread, and its address lies in bank (address / 4) mod 32. For {} "
             "these lanes reach {}, {}. Pairing changes no address. This is the first wave{}{}{}.",
             code(part.expression.empty() ? part.name : part.expression),
             counted(addressesByBank.size(), "bank"), crowding(most, part.width),
             rowLength < 64 ? say(" of a work-group {} wide", rowLength) : "",
             part.lanes.inLoop ? ", in the first iteration" : "",
             part.lanes.isRelative ? ", taking the array to start at address 0" : "");
}

} // namespace

Step waveStep(const Story& story, const AssemblyLine& line, int rowLength) {
  const std::vector<Part> parts = partsOf(story.kernel, line.origin.instruction);
  const bool hasHalves = story.kernel.waveSize > lanesShown;
  const int firstLane = hasHalves ? std::stoi(story.settings.settle("lanes", "0")) : 0;
  Step step{.id = "wave",
            .title = "Where each lane of the wave goes",
            .text = captionFor(parts.front(), firstLane, rowLength),
            .evidence = Evidence::Derived,
            .columns = story.stack({{.content = fanOf(parts, firstLane)}}),
            .focus = {say("lane:{}", firstLane + 1)},
            .raw = {"MIR", line.origin.mir, story.command("-show-mc-encoding")}};
  if (hasHalves)
    step.controls.emplace_back("lanes");
  if (rowLength < 64 || story.settings.requested("row-length"))
    step.controls.emplace_back("row-length");
  return step;
}

} // namespace passwalk::lds
