// The allocator's answer: who may share, who got which register, who was spilled and why.

#include "engine/compile/flags/user_flags.h"
#include "engine/labs/registers/telling/steps.h"
#include "engine/telling/instruction_help.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

namespace passwalk::registers {
namespace {

/// LLVM may give a call, such as the slow way of `sqrt`, the line of what follows it.
std::string whichCall(const Story& story, int row) {
  const Row& call = story.allocation.joined.rows[row];
  const std::string callee = split(call.text, ' ').back();
  const auto isCalledOn = [&](int line) {
    return story.source.at(line).find(callee + '(') != std::string::npos;
  };
  return call.line > 0 && !isCalledOn(call.line) && isCalledOn(call.line - 1) ? "of " + code(callee)
                                                                              : story.whereIs(row);
}

const std::string answerGroup = "The allocation";
constexpr std::size_t mostNodes = 30;

Offer giveBack(const Story& story) {
  return {"Give the registers back", {"registers", asText(story.all)}};
}

std::string placesOf(const Range& range) {
  std::vector<std::string> places = range.registers;
  if (places.size() > 2)
    places = {places.front(), "…"};
  if (range.fate == Range::Fate::Spilled)
    return "spilled";
  return places.empty() ? "none" : join(places, ",");
}

/// All ranges, or if they are many, those nearest to the picked line or to the busiest row.
std::vector<int> rangesForGraph(const Story& story, int row) {
  std::vector<int> ranges = story.ranges();
  if (ranges.size() <= mostNodes)
    return ranges;
  std::ranges::stable_sort(ranges, {}, [&](int range) {
    double nearest = 1e9;
    for (const Span& span : story.allocation.joined.pieces[range].spans)
      nearest = std::min(nearest, std::max({0.0, span.from - row - 0.5, row + 0.5 - span.to}));
    return nearest;
  });
  ranges.resize(mostNodes);
  std::ranges::sort(ranges);
  return ranges;
}

int rowOfInterest(const Story& story) {
  const std::vector<Row>& rows = story.allocation.joined.rows;
  const auto picked = std::ranges::find(rows, story.job.request.line, &Row::line);
  if (story.job.request.line > 0 && picked != rows.end())
    return static_cast<int>(picked - rows.begin());
  return story.allocation.joined.busiestRow(story.bank);
}

void tellInterference(const Story& story) {
  const Allocation& allocation = story.allocation;
  const int row = rowOfInterest(story);
  const std::vector<int> shown = rangesForGraph(story, row);
  Web web;
  for (const int range : shown) {
    const bool isSpilled = allocation.ranges[range].fate == Range::Fate::Spilled;
    WebNode& node = web.nodes.emplace_back(
        WebNode{.label = allocation.ranges[range].label,
                .badge = allocation.ranOut ? "" : placesOf(allocation.ranges[range]),
                .help = story.helpFor(range),
                .entity = story.entityOf(range),
                .tone = story.toneOf(range),
                .glyph = isSpilled ? Glyph::Square : Glyph::Circle});
    for (int other = 0; other < shown.size(); ++other)
      if (allocation.interfere(range, shown[other]))
        node.neighbours.push_back(other);
  }
  const auto busiest = std::ranges::max_element(
      web.nodes, {}, [](const WebNode& node) { return node.neighbours.size(); });
  const int example = shown[busiest - web.nodes.begin()];
  const std::size_t all = story.ranges().size();
  const auto others = std::ranges::count_if(
      story.ranges(), [&](int other) { return allocation.interfere(example, other); });
  story.report.step(
      {.id = "interference",
       .title = "The interference graph",
       .text = say(
           "A line joins two ranges that are live at the same time, and so cannot share a "
           "register there. {}{} interferes with {}. LLVM draws no such graph: it tests for "
           "overlap as it places each range.",
           all > shown.size() ? say("These are the {} of {} that are nearest to the code {}. ",
                                    shown.size(), all, story.whereIs(row))
                              : "",
           story.spoken(example),
           others == 0 ? "none" : counted(others, "other") + (all > shown.size() ? " in all" : "")),
       .evidence = Evidence::Derived,
       .group = answerGroup,
       .columns = story.stack({{.content = web}}),
       .focus = {story.entityOf(example)},
       .controls = story.controls(),
       .raw = story.machineCode(allocation.joined, "before=greedy"),
       .invitation = "Click a range for its neighbours."});
}

/// A column for each register, and then the stack's. Gives the number of the former too.
std::pair<Stripes, std::size_t> registerColumns(const Story& story, const View& view) {
  std::map<std::pair<std::size_t, std::string>, StripeColumn> columns;
  std::vector<StripeColumn> slots;
  for (const Piece& piece : view.pieces) {
    if (piece.bank != story.bank)
      continue;
    if (piece.cells.empty()) {
      std::vector<Stripe> stripes = story.stripesOf(piece, piece.spans);
      for (Stripe& stripe : stripes)
        stripe.dash = Dash::Dashed;
      pack(slots, std::move(stripes));
    }
    for (std::size_t part = 0; part < piece.cells.size(); ++part) {
      const std::string& cell = piece.cells[part];
      StripeColumn& column = columns[{cell.size(), cell}];
      // A register that is only ever used at one width goes by that width's name.
      const std::string name = piece.cells.size() == 1 ? piece.physical : cell;
      column.label = column.label.empty() || column.label == name ? name : cell;
      std::ranges::move(story.stripesOf(piece, piece.parts[part]),
                        std::back_inserter(column.stripes));
    }
  }
  Stripes sheet = story.sheetOf(view);
  for (auto& [key, column] : columns)
    sheet.columns.push_back(std::move(column));
  for (StripeColumn& slot : slots) {
    slot.label = story.isOnGpu() ? "spill" : "stack";
    sheet.columns.push_back(std::move(slot));
  }
  return {std::move(sheet), columns.size()};
}

void tellAssignment(const Story& story) {
  const auto view = story.allocation.placed.find(story.bank);
  if (view == story.allocation.placed.end())
    return;
  auto [picture, used] = registerColumns(story, view->second);
  const auto countOf = [&](Range::Fate fate) { return std::ssize(story.rangesThatAre(fate)); };
  std::vector<std::string> losses;
  if (const auto count = countOf(Range::Fate::Spilled))
    losses.push_back(
        say("{} spilled to {} (dashed)", counted(count, "is", "are"), story.refuge(story.bank)));
  if (const auto count = countOf(Range::Fate::Split))
    losses.push_back(counted(count, "is", "are") + " split between registers");
  if (const auto count = countOf(Range::Fate::Recomputed))
    losses.push_back(counted(count, "is", "are") + " made again where needed");
  const bool isOver = story.limit > 0 && !story.isOnGpu() && std::cmp_greater(used, story.limit);
  story.report.step(
      {.id = "assignment",
       .title = "Who gets which register",
       .text =
           say("Each column is now a real register, and shows what it holds from row to row. "
               "The greedy allocator fits {} into {}{}. {}",
               counted(std::ssize(story.ranges()), "range"),
               counted(static_cast<int>(used), "register"),
               isOver ? say(", since the limit of {} holds for each width apart", story.limit) : "",
               losses.empty() ? "Each keeps one register from its start to its end."
                              : say("Of the ranges, {}.", listed(losses))),
       .evidence = Evidence::Observed,
       .group = answerGroup,
       .columns = story.stack({{.content = std::move(picture)}}),
       .controls = story.controls(),
       .raw = story.machineCode(view->second, "before=virtregrewriter"),
       .invitation = "Drag the slider, and the real allocator runs again."});
}

std::string causeWords(const Story& story, const Shortage& shortage) {
  using enum Shortage::Cause;
  return shortage.cause == Call ? "live across the call " + whichCall(story, shortage.callRow)
         : shortage.cause == Pressure
             ? say("{} live {}", shortage.peak, story.whereIs(shortage.peakRow))
         : shortage.cause == NoWholeRegister ? "no one register is free all along"
                                             : "not known";
}

void tellLosses(const Story& story) {
  using enum Range::Fate;
  Table table{.headings = {"Range", "What became of it", "Why"}};
  for (const Range::Fate fate : {Spilled, Split, Recomputed})
    for (const int index : story.rangesThatAre(fate)) {
      const Range& range = story.allocation.ranges[index];
      const Shortage shortage = shortageOf(story.allocation, index);
      const bool isKnown = fate == Spilled || shortage.cause != Shortage::Cause::Unknown;
      table.rows.push_back(
          {.cells = {code(range.label),
                     fate == Spilled           ? "spilled"
                     : fate == Split           ? "split: " + snippets(range.registers, 3)
                     : range.registers.empty() ? "needs no register"
                                               : "made again",
                     isKnown ? causeWords(story, shortage) : ""},
           .entity = story.entityOf(index),
           .action = fate == Spilled ? Action{"spilled", range.label, {}, "why"} : Action{}});
    }
  if (table.rows.empty())
    return;
  story.report.step(
      {.id = "spills",
       .title = "Splits and spills",
       .text = say("{} could not keep one register. A split range moves from one to another. A "
                   "spilled one goes to {}, and is reloaded for its uses. One that is cheap to "
                   "make, such as a constant, is made again.",
                   counted(std::ssize(table.rows), "range"), story.refuge(story.bank)),
       .evidence = Evidence::Derived,
       .group = answerGroup,
       .columns = story.stack({{.content = std::move(table)}}),
       .controls = story.controls(),
       .raw = story.machineCode(story.allocation.placed.at(story.bank), "before=virtregrewriter"),
       .invitation = story.explained >= 0 ? "Click a spilled one for its story." : ""});
}

std::string shortageText(const Story& story, const Shortage& shortage) {
  const Range& range = story.allocation.ranges[story.explained];
  const std::string noun = story.noun(story.bank);
  switch (shortage.cause) {
  case Shortage::Cause::Call:
    return say("is still needed after the call {}. A call may overwrite {} that the allocator has "
               "for it{}.",
               whichCall(story, shortage.callRow),
               *range.survivors == 0 ? "every " + noun
                                     : say("all but {} of the {}s", *range.survivors, noun),
               *range.survivors == 0 ? "" : say(", and {} are needed", shortage.acrossCall));
  case Shortage::Cause::Pressure:
    return say("is live {}, where {} {}s are needed and there are {}.",
               story.whereIs(shortage.peakRow), shortage.peak, noun, story.available());
  case Shortage::Cause::NoWholeRegister:
    return say("finds enough registers in each row. But each of the {} that it may take ends up in "
               "other use somewhere along it: by another range, a call or an instruction that "
               "needs it.",
               range.choices);
  default:
    return "was spilled although a register stays free all along it. We do not know why.";
  }
}

Checklist conditionsFor(const Story& story, const Shortage& shortage) {
  const Range& range = story.allocation.ranges[story.explained];
  Checklist list;
  const auto add = [&](bool holds, std::string text, std::string detail, Shortage::Cause cause) {
    list.items.push_back({.verdict = holds ? Verdict::Holds : Verdict::Fails,
                          .text = std::move(text),
                          .detail = std::move(detail),
                          .decisive = cause == shortage.cause});
  };
  add(shortage.peak <= story.available(), "Enough registers in its busiest row",
      say("{} needed, {} there", shortage.peak, story.available()), Shortage::Cause::Pressure);
  if (shortage.callRow >= 0)
    add(shortage.acrossCall <= *range.survivors, "Enough that outlast its calls",
        say("{} needed, {} there", shortage.acrossCall, *range.survivors), Shortage::Cause::Call);
  if (shortage.cause == Shortage::Cause::NoWholeRegister ||
      shortage.cause == Shortage::Cause::Unknown)
    add(!range.isCrowdedOut, "One register is free all along it", say("of {}", range.choices),
        Shortage::Cause::NoWholeRegister);
  return list;
}

void tellTooFew(const Story& story) {
  const int row = story.allocation.joined.busiestRow(story.bank);
  const std::string error = split(story.allocation.errors.front(), '\n').front();
  const std::size_t place = error.find(": ");
  Step step{.id = "assignment",
            .title = "Too few registers",
            .text =
                say("With {}, the allocator gives up, and there is no valid assembly. Spilling "
                    "cannot help an instruction that needs more registers at once than are left. "
                    "LLVM says: {}.",
                    counted(story.available(), story.noun(story.bank)),
                    code(shortened(error.substr(place == std::string::npos ? 0 : place + 2), 90))),
            .evidence = Evidence::Observed,
            .group = answerGroup,
            .columns = story.stack({{.content = story.pressurePicture(story.ranges(), row)}}),
            .controls = story.controls(),
            .raw = story.llc.raw("errors", Syntax::Plain, join(story.allocation.errors, "\n"),
                                 "-o /dev/null")};
  if (story.limit > 0)
    step.offers = {giveBack(story)};
  story.report.step(std::move(step));
}

Listing linkedAssembly(const Story& story) {
  const Allocation& allocation = story.allocation;
  Listing listing{Syntax::Assembly};
  std::vector<std::vector<std::string>> groups(allocation.ranges.size());
  for (const Line& line : allocation.assembly) {
    const bool isTraffic = line.kind != Line::Kind::Other;
    const bool isSpill = line.kind == Line::Kind::Spill;
    ListingLine& shown = listing.lines.emplace_back(
        linkedLine((line.text.ends_with(':') ? "" : "  ") + shortened(line.text, 52), line.line,
                   !isTraffic || line.isInFrameCode ? Tone::Plain
                   : isSpill                        ? Tone::Orange
                                                    : Tone::Green));
    shown.help = helpFor(allocation.architecture, split(line.text, ' ').front());
    shown.entity = say("instruction:{}", listing.lines.size());
    if (line.line > 0)
      story.link(shown.entity, {line.line});
    std::vector<std::string> labels;
    for (const int range : line.ranges) {
      groups[range].push_back(shown.entity);
      labels.push_back(allocation.ranges[range].label);
    }
    shown.note = shortCode(join(labels, ", "), 28);
    if (isTraffic && line.isInFrameCode)
      shown.note = isSpill ? "save" : "restore";
    else if (isTraffic)
      shown.note = (isSpill ? "spill " : "reload ") + (labels.empty() ? "" : labels.front());
  }
  for (int range = 0; range < groups.size(); ++range)
    for (const std::string& instruction : groups[range])
      story.report.group({story.entityOf(range), instruction});
  return listing;
}

std::string trafficText(const Story& story) {
  const Allocation& allocation = story.allocation;
  const int spills = allocation.count(Line::Kind::Spill);
  const int reloads = allocation.count(Line::Kind::Reload);
  const bool isAnySpilled =
      std::ranges::count(allocation.ranges, Range::Fate::Spilled, &Range::fate);
  if (spills + reloads == 0)
    return isAnySpilled && story.isOnGpu()
               ? "What is spilled stays in other registers, so no instruction spills to memory."
               : "No instruction spills or reloads.";
  const int saves = spills + reloads - allocation.traffic();
  return say("LLVM marks {} and {}{}.",
             counted(spills, "instruction as a spill", "instructions as spills"),
             counted(reloads, "as a reload", "as reloads"),
             saves > 0 ? say("; {} of them only save and restore the caller's registers", saves)
                       : "");
}

Table rangeKey(const Story& story) {
  Table table{.headings = {"Range", "Register"}};
  for (const int range : story.ranges())
    table.rows.push_back({.cells = {code(shortCode(story.allocation.ranges[range].label, 16)),
                                    placesOf(story.allocation.ranges[range])},
                          .entity = story.entityOf(range)});
  return table;
}

void tellFinalCode(const Story& story) {
  const Allocation& allocation = story.allocation;
  std::string text;
  for (const Line& line : allocation.assembly)
    text += (line.text.ends_with(':') ? "" : "\t") + line.text + '\n';
  const bool isFast = allocation.loose.rows.empty();
  Step step{
      .id = "assembly",
      .title = "The assembly",
      .text = say("{} {}",
                  isFast ? "At `-O0`, LLVM's fast allocator runs in place of the greedy one, "
                           "and works out no live ranges."
                  : allocation.ranges.empty()
                      ? "This function has no value that needs a register of its own."
                      : "Beside an instruction stand the ranges that it is known to read or write.",
                  trafficText(story)),
      .evidence = Evidence::Observed,
      .group = answerGroup,
      .columns = story.stack({{.content = linkedAssembly(story)}}),
      .controls = {"target", "registers"},
      .raw = story.llc.raw("assembly", Syntax::Assembly, std::move(text), "-o -")};
  if (isFast)
    step.offers = {{"Compile with -O2", {.flags = flagsWith(story.job.request, "-O2")}}};
  if (!allocation.ranges.empty()) {
    step.columns.push_back(story.column({{.content = rangeKey(story)}}, 0.36));
    step.controls = story.controls();
    step.invitation = "Click a range to light up its instructions.";
  }
  story.report.step(std::move(step));
}

} // namespace

void tellWhy(const Story& story, std::vector<Offer> fixes) {
  const Shortage shortage = shortageOf(story.allocation, story.explained);
  const auto rank = std::ranges::find(shortage.rivals, story.explained) - shortage.rivals.begin();
  const bool isKnown = shortage.cause != Shortage::Cause::Unknown;
  const bool hadChoice = shortage.cause != Shortage::Cause::Call ||
                         story.allocation.ranges[story.explained].survivors > 0;
  const bool isLight =
      isKnown && hadChoice && shortage.rivals.size() > 1 && 2 * rank < shortage.rivals.size();
  std::vector<int> shown = shortage.rivals;
  std::ranges::sort(shown);
  if (shown.empty())
    shown = {story.explained};
  Stripes picture = story.pressurePicture(shown, shortage.row());
  if (shortage.cause == Shortage::Cause::Call) {
    picture = {std::move(picture.code), std::move(picture.columns)};
    picture.code.lines[shortage.callRow].tone = Tone::Red;
  }
  if (story.limit > 0)
    fixes.push_back(giveBack(story));
  story.report.step(
      {.id = "why",
       .title = "Why it was spilled",
       .text = say(
           "{} {}{}", story.spoken(story.explained), shortageText(story, shortage),
           isLight
               ? say(" The allocator prefers to spill what is used least for its length, and of "
                     "the {} ranges here this is the {}least used.",
                     shortage.rivals.size(), rank == 0 ? "" : ordinal(rank + 1) + ' ')
               : ""),
       .evidence = isKnown ? Evidence::Derived : Evidence::Unexplained,
       .group = answerGroup,
       .columns = story.stack(
           {{.content = conditionsFor(story, shortage)}, {.content = std::move(picture)}}),
       .focus = {story.entityOf(story.explained)},
       .controls = {"spilled", "registers"},
       .offers = std::move(fixes),
       .raw = story.machineCode(story.allocation.placed.at(story.bank), "before=virtregrewriter")});
}

void tellAllocation(const Story& story) {
  const Allocation& allocation = story.allocation;
  if (!allocation.ranges.empty())
    tellInterference(story);
  if (allocation.ranOut && !allocation.ranges.empty()) {
    tellTooFew(story);
    return;
  }
  for (const std::string& error : allocation.errors)
    story.report.diagnostic({.severity = Diagnostic::Severity::Warning,
                             .message = "the back end cannot compile this: " + error});
  if (allocation.placed.contains(story.bank)) {
    tellAssignment(story);
    tellLosses(story);
  }
  if (story.explained >= 0)
    tellWhy(story, {});
  tellFinalCode(story);
}

} // namespace passwalk::registers
