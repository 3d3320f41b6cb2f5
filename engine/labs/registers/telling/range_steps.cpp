// The problem that the allocator is given: what is live where, and how much at once.

#include "engine/compile/flags/user_flags.h"
#include "engine/labs/registers/telling/steps.h"
#include "engine/trace/say.h"

namespace passwalk::registers {
namespace {

const std::string problemGroup = "The problem";

/// A range to speak of: one of the picked line, or else a variable that is made and then read.
int exampleRange(const Story& story) {
  const std::vector<int> ranges = story.ranges();
  return *std::ranges::max_element(ranges, {}, [&](int index) {
    const Range& range = story.allocation.ranges[index];
    const Piece& piece = story.allocation.joined.pieces[index];
    return std::tuple(story.job.request.line > 0 && range.line == story.job.request.line,
                      range.holds.size() == 1, piece.spans.size() == 1,
                      piece.spans.back().to - piece.spans.front().from);
  });
}

std::string lifeOf(const Story& story, int range) {
  const Piece& piece = story.allocation.joined.pieces[range];
  const std::vector<Row>& rows = story.allocation.joined.rows;
  const auto bearsName = [&](const Range& each) {
    return std::ranges::count(each.holds, story.allocation.ranges[range].name) > 0;
  };
  if (piece.reads.empty() || std::ranges::count_if(story.allocation.ranges, bearsName) > 1)
    return "";
  const int last = static_cast<int>(piece.reads.back());
  if (piece.spans.back().to <= piece.reads.back())
    return say(" The lowest read of {} is {}; below it, its register is free.", story.spoken(range),
               story.whereIs(last));
  return rows[static_cast<int>(piece.spans.back().to - 0.25)].loopDepth > 0
             ? say(" {} stays live below its last read, for the loop's next trip.",
                   story.spoken(range))
             : "";
}

std::optional<int> firstSharedRange(const Story& story) {
  for (const int index : story.ranges())
    if (story.allocation.ranges[index].label.find("→") != std::string::npos)
      return index;
  return std::nullopt;
}

/// The arrow in a label could be taken for C's `->`.
std::string keyToLabels(const Story& story) {
  const std::optional<int> shared = firstSharedRange(story);
  return !shared ? ""
                 : say(" {} is one range that holds {} in turn.", story.spoken(*shared),
                       story.allocation.ranges[*shared].holds.size() == 2 ? "two values"
                                                                          : "several values");
}

/// Without this, a reader would look for each statement once.
std::string reshapingOf(const Story& story) {
  if (story.reshaped.empty())
    return "";
  const ReshapedLoop& loop = *std::ranges::max_element(
      story.reshaped, {}, [](const auto& each) { return std::pair(each.line > 0, each.how); });
  static constexpr std::array deeds{"done away with", "made a loop of", "unrolled", "vectorized"};
  const char* what = loop.how == ReshapedLoop::How::FromRecursion ? "recursive call" : "loop";
  return say(" LLVM has {} {}, so the rows differ from your source.",
             deeds.at(static_cast<int>(loop.how)),
             loop.line > 0 ? say("the {} on line {}", what, loop.line)
                           : say("a {} in a header's code", what));
}

std::vector<Offer> plainerCompile(const Story& story) {
  const bool isVectorized = std::ranges::any_of(story.reshaped, &ReshapedLoop::isVectorized);
  const std::string flags = isVectorized ? "-fno-unroll-loops -fno-vectorize" : "-fno-unroll-loops";
  const bool isRepeated =
      isVectorized ||
      std::ranges::count(story.reshaped, ReshapedLoop::How::Unrolled, &ReshapedLoop::how) > 0;
  if (!isRepeated || story.job.request.flags.find(flags) != std::string::npos)
    return {};
  return {{"Compile with " + flags, {.flags = flagsWith(story.job.request, flags)}}};
}

void tellLiveRanges(const Story& story) {
  const std::vector<int> ranges = story.ranges();
  const int example = story.job.request.line > 0
                          ? exampleRange(story)
                          : firstSharedRange(story).value_or(exampleRange(story));
  const Stripes picture = story.pressurePicture(ranges, -1);
  const bool forks =
      std::ranges::count(story.allocation.joined.rows, "call __kmpc_fork_call", &Row::text) > 0;
  const bool hasDots = !picture.columns.front().label.empty();
  story.report.step(
      {.id = "ranges",
       .title = "Live ranges",
       .text = say(
           "A value needs a register from where it is written{} to where it is last read{}. That "
           "is its live range. {} has {} in {}s.{}{}{}",
           hasDots ? " (a dot)" : "", hasDots ? " (a ring)" : "", snippet(story.function),
           counted(std::ssize(ranges), "range"), story.noun(story.bank),
           keyToLabels(story).empty() && story.reshaped.empty()
               ? lifeOf(story, example)
               : keyToLabels(story) + reshapingOf(story),
           story.wasKept ? " Your compile inlines or drops this function; here it is kept." : "",
           forks ? " Its OpenMP regions became functions of their own, and are not shown." : ""),
       .evidence = Evidence::Observed,
       .group = problemGroup,
       .columns = story.stack({{.content = picture}}),
       .focus = {story.entityOf(example)},
       .controls = story.controls(),
       .offers = plainerCompile(story),
       .raw = story.machineCode(story.allocation.joined, "before=greedy"),
       .invitation = "Point at a row for the machine's own instruction."});
}

void tellPressure(const Story& story) {
  const std::vector<int> pressure = story.allocation.joined.pressure(story.bank);
  const int row = story.allocation.joined.busiestRow(story.bank);
  const int excess = pressure[row] - story.available();
  const bool hasWide = std::ranges::any_of(story.allocation.joined.pieces, [&](const Piece& piece) {
    return piece.bank == story.bank && piece.parts.size() > 1;
  });
  const bool spills = !story.rangesThatAre(Range::Fate::Spilled).empty();
  story.report.step(
      {.id = "pressure",
       .title = "Register pressure",
       .text =
           say("Count the ranges that are live just after each row{}: that is the register "
               "pressure. It peaks "
               "at {}, {}. The allocator may hand out {}, {}",
               hasWide ? ", a wide value once for each register that it takes" : "", pressure[row],
               story.whereIs(row), counted(story.available(), story.noun(story.bank)),
               excess > 0 ? say("which is {} too few.", excess)
               : spills   ? "which would be enough if each could take any of them."
                          : "which is enough."),
       .evidence = Evidence::Derived,
       .group = problemGroup,
       .columns = story.stack({{.content = story.pressurePicture(story.ranges(), row)}}),
       .controls = story.controls(),
       .raw = story.machineCode(story.allocation.joined, "before=greedy"),
       .invitation = "Drag the slider to take registers away."});
}

struct CopyWords {
  std::string_view note;
  std::string_view help;
  std::string_view inCaption;
  Tone tone;
};

CopyWords wordsFor(Copy::Fate fate) {
  using enum Copy::Fate;
  static const std::map<Copy::Fate, CopyWords> words{
      {Joined,
       {"joined", "The coalescer removed it.",
        "joined: both ends became one range, here of one colour", Tone::Green}},
      {Recomputed,
       {"remade", "The value is made afresh in its place.", "remade, as cheap values are",
        Tone::Purple}},
      {SameRegister,
       {"free", "Both ends got the same register, so it is deleted.",
        "free: both ends got the same register", Tone::Sky}},
      {Stays, {"stays", "Its ends got different registers.", "left in the code", Tone::Orange}},
      {Replaced,
       {"other", "It outlasted the coalescer, and was then replaced.", "replaced later",
        Tone::Plain}}};
  return words.at(fate);
}

std::string_view wordsFor(Copy::Cause cause) {
  using enum Copy::Cause;
  return cause == Convention  ? "A call, a return or an instruction wants one particular register."
         : cause == Phi       ? "Where paths meet, each must leave the value in the same place."
         : cause == Overwrite ? "The next instruction overwrites one of its inputs."
                              : "It changes the value's width or kind of register.";
}

void tellCopies(const Story& story) {
  const Allocation& allocation = story.allocation;
  if (allocation.copies.empty() || allocation.ranOut)
    return;
  std::vector<const Piece*> pieces;
  for (const Piece& piece : allocation.loose.pieces)
    if (piece.bank == story.bank)
      pieces.push_back(&piece);
  const std::size_t before = pieces.size();
  std::ranges::stable_sort(pieces, {}, &Piece::range);
  Stripes picture = story.stripesOf(allocation.loose, pieces);
  std::map<Copy::Fate, int> counts;
  for (std::size_t row = 0; row < allocation.loose.rows.size(); ++row) {
    const auto copy = allocation.copies.find(allocation.loose.rows[row].tag);
    if (copy == allocation.copies.end())
      continue;
    const CopyWords words = wordsFor(copy->second.fate);
    ListingLine& line = picture.code.lines[row];
    line.note = words.note;
    line.tone = words.tone;
    line.help = say("{} {}", wordsFor(copy->second.cause), words.help);
    ++counts[copy->second.fate];
  }
  std::string fates;
  for (const auto& [fate, count] : counts)
    fates += say(" {} {}.", counted(count, "is", "are"), wordsFor(fate).inCaption);
  story.report.step(
      {.id = "copies",
       .title = "Copies are coalesced",
       .text = say("Coalescing left {} out of {}. Before it, the code had {}{}.{}",
                   counted(std::ssize(story.ranges()), "range"), before,
                   counted(std::ssize(allocation.copies), "copy", "copies"),
                   allocation.available.size() > 1 ? ", among all kinds of register" : "", fates),
       .evidence = Evidence::Observed,
       .group = problemGroup,
       .columns = story.stack({{.content = std::move(picture)}}),
       .controls = story.controls(),
       .raw = story.machineCode(allocation.loose, "before=register-coalescer"),
       .invitation = "Point at a copy to read why it is there."});
}

} // namespace

void tellRanges(const Story& story) {
  if (story.allocation.ranges.empty())
    return;
  tellLiveRanges(story);
  tellPressure(story);
  tellCopies(story);
}

} // namespace passwalk::registers
