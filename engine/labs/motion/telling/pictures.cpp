#include "engine/labs/motion/telling/pictures.h"

#include "engine/source/phrase.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <set>

namespace passwalk::motion {
namespace {

using RowKind = NestingRow::Kind;

constexpr std::size_t widestLine = 42;
constexpr std::size_t widestPin = 34;
/// In more lines than these, those far from any pin are left out.
constexpr int mostUnfolded = 7;
/// Among more pins than these, what has moved is shown only where it went.
constexpr std::size_t mostWithArrows = 7;

class Drawing {
public:
  Drawing(const Story& story, int top, const std::vector<Pin>& pins)
      : story_(story), loops_(story.licm.loops), pins_(pins), rowOf_(pins.size(), -1) {
    for (const Pin& pin : pins)
      lines_.push_back(lineOf(pin));
    if (top >= 0) {
      folds_ = loops_[top].lastLine - loops_[top].line >= mostUnfolded;
      addLoop(top, 0);
    } else {
      const auto [first, last] = std::ranges::minmax(lines_);
      folds_ = last - first >= mostUnfolded;
      addLines(-1, first, last, 0);
    }
    for (const auto [pin, row] : copies_)
      if (rowOf_[pin] >= 0)
        nesting.arrows.push_back({rowOf_[pin], row, pins[pin].tone, dashOf(pins[pin])});
    for (std::size_t pin = 0; pin < pins.size(); ++pin)
      if (const int to = pins[pin].feeds; to >= 0 && rowOf_[pin] >= 0 && rowOf_[to] >= 0)
        nesting.arrows.push_back({rowOf_[pin], rowOf_[to], pins[to].tone, dashOf(pins[to])});
  }

  Nesting nesting;

private:
  static Dash dashOf(const Pin& pin) { return pin.tone == Tone::Red ? Dash::Dashed : Dash::Solid; }

  /// Inlined work stands at its call.
  int lineOf(const Pin& pin) const {
    if (pin.loop < 0 || holds(pin.loop, pin.work.line))
      return pin.work.line;
    const auto frame =
        std::ranges::find_if(pin.work.frames, [&](int line) { return holds(pin.loop, line); });
    return frame == pin.work.frames.end() ? loops_[pin.loop].line : *frame;
  }

  bool holds(int loop, int line) const {
    return loops_[loop].line <= line && line <= loops_[loop].lastLine;
  }

  void addLoop(int index, int depth) {
    const LoopFacts& loop = loops_[index];
    addCopies(&Pin::before, index, depth);
    nesting.rows.push_back({RowKind::Frame, depth, shortened(loop.header, widestLine), "",
                            Tone::Blue, lineEntity(loop.line)});
    if (!story_.usesIrNames) {
      const std::string& text = story_.source.at(loop.line);
      const std::size_t start = text.find(loop.header);
      const std::string rest =
          start == std::string::npos ? "" : trimmed(text.substr(start + loop.header.size()));
      const bool startsInner = std::ranges::any_of(loops_, [&](const LoopFacts& inner) {
        return inner.parent == index && inner.line == loop.line;
      });
      if (rest.size() > 2 && !rest.starts_with("//") && !rest.starts_with("{ /") && !startsInner)
        addText(rest, loop.line, depth + 1);
    }
    const std::string end = trimmed(story_.source.at(loop.lastLine));
    const bool isClosed = loop.lastLine > loop.line && (end == "}" || end.starts_with("} while"));
    addLines(index, loop.line, loop.lastLine - (isClosed ? 1 : 0), depth + 1);
    addCopies(&Pin::after, index, depth);
  }

  void addLines(int loop, int first, int last, int depth) {
    std::optional<std::size_t> margin;
    for (int line = first, taken = 0; line <= last; ++line) {
      std::vector<int> inner;
      for (int index = 0; loop >= 0 && index < std::ssize(loops_); ++index) {
        const LoopFacts& each = loops_[index];
        const int start = holds(loop, each.line) ? each.line : each.callLine;
        if (each.parent == loop && std::clamp(start, first, last) == line)
          inner.push_back(index);
        // The header of a library's loop is only a part of its line.
        if (each.parent == loop && each.line == line && !story_.usesIrNames && !each.isLibrarys)
          taken = std::max(taken, each.lastLine);
      }
      const bool isOwn =
          loop < 0 || (story_.usesIrNames ? std::ranges::count(loops_[loop].ownLines, line) > 0
                                          : line > std::max(first, taken));
      if (isOwn)
        addSourceLine(line, depth, margin);
      addPins(loop, line, depth + (isOwn && !story_.usesIrNames ? 1 : 0), isOwn);
      for (const int index : inner)
        addLoop(index, depth);
    }
  }

  void addSourceLine(int line, int depth, std::optional<std::size_t>& margin) {
    const std::string& whole = story_.source.at(line);
    const std::string text = trimmed(whole.substr(0, whole.find(story_.usesIrNames ? ";" : "//")));
    if (text.empty() || (text == "{" && !margin))
      return;
    const std::size_t indent = whole.find_first_not_of(" \t");
    margin = std::min(margin.value_or(indent), indent);
    const int reach = pins_.size() > 3 ? 0 : 1;
    if (!folds_ ||
        std::ranges::any_of(lines_, [&](int at) { return std::abs(at - line) <= reach; }))
      addText(std::string(std::min<std::size_t>(indent - *margin, 4), ' ') + text, line, depth);
    else if (nesting.rows.empty() || nesting.rows.back().kind != RowKind::Remark)
      nesting.rows.push_back({RowKind::Remark, depth, "…"});
  }

  void addText(const std::string& text, int line, int depth) {
    nesting.rows.push_back({.depth = depth,
                            .text = shortCode(text, widestLine),
                            .entity = lineEntity(line),
                            .help = text.size() > widestLine ? code(trimmed(text)) : ""});
  }

  NestingRow rowFor(const Pin& pin, int depth) const {
    NestingRow row{.depth = depth,
                   .text = shortCode(labelOf(story_, pin.work), widestPin),
                   .tone = pin.tone,
                   .entity = say("work:{}:{}", pin.work.line, labelOf(story_, pin.work)),
                   .action = {.step = pin.step}};
    story_.link(row.entity, {pin.work.line});
    return row;
  }

  void addPins(int loop, int line, int depth, bool hasText) {
    for (std::size_t index = 0; index < pins_.size(); ++index) {
      const Pin& pin = pins_[index];
      if (lines_[index] != line || rowOf_[index] >= 0 ||
          (pin.isGone && pins_.size() > mostWithArrows) ||
          (pin.loop != loop && pin.loop >= 0 && (!hasText || isWithin(pin.loop, loop))))
        continue;
      // A line of IR is its instruction.
      if (story_.usesIrNames && hasText && !nesting.rows.empty() &&
          nesting.rows.back().entity == lineEntity(line) &&
          nesting.rows.back().kind == RowKind::Code)
        nesting.rows.pop_back();
      rowOf_[index] = static_cast<int>(nesting.rows.size());
      NestingRow& row = nesting.rows.emplace_back(rowFor(pin, depth));
      row.kind = pin.isGone ? RowKind::Gone : RowKind::Code;
      row.note = pin.note;
    }
  }

  bool isWithin(int inner, int outer) const {
    return inner >= 0 && (inner == outer || isWithin(loops_[inner].parent, outer));
  }

  void addCopies(int Pin::* side, int loop, int depth) {
    for (std::size_t index = 0; index < pins_.size(); ++index)
      if (const Pin& pin = pins_[index]; pin.*side == loop) {
        copies_.emplace_back(index, nesting.rows.size());
        NestingRow& row = nesting.rows.emplace_back(rowFor(pin, depth));
        row.note = side == &Pin::before ? "before the loop" : "after the loop";
        if (!pin.isGone)
          row = {RowKind::Gone, depth, row.text, "not allowed", Tone::Quiet};
      }
  }

  const Story& story_;
  const std::vector<LoopFacts>& loops_;
  const std::vector<Pin>& pins_;
  std::vector<int> lines_;
  std::vector<int> rowOf_;
  /// Indices of a pin, and of the row outside the loop that repeats it.
  std::vector<std::pair<int, int>> copies_;
  bool folds_ = false;
};

std::string textsOf(const std::vector<Work>& works) {
  std::vector<std::string> texts;
  for (const Work& work : works)
    if (const std::string& text = work.place.empty() ? work.text : work.place;
        std::ranges::count(texts, text) == 0)
      texts.push_back(text);
  return snippets(texts, 2);
}

ChecklistItem test(bool holds, std::string text, std::string explanation = {}) {
  return {.verdict = holds ? Verdict::Holds : Verdict::Fails,
          .text = std::move(text),
          .explanation = std::move(explanation),
          .decisive = !holds};
}

ChecklistItem writersTest(const Conditions& found, const Kept* kept, const std::string& text) {
  if (kept && !found.writers.empty())
    return test(false, text, capitalized(say("{} may.", textsOf(found.writers))));
  return test(true, text,
              found.harmless.empty() || !found.writers.empty()
                  ? ""
                  : say("Alias analysis rules out {}.", textsOf(found.harmless)));
}

ChecklistItem safetyTest(const Conditions& found, const Kept* kept, const std::string& text) {
  if (kept && kept->has(Cause::Postponed))
    return test(false, "It is sure to run anyway");
  if (found.cannotTrap)
    return test(true, text, "It cannot crash.");
  if (!kept || found.alwaysRuns)
    return test(true, text, "The first iteration is sure to run it anyway.");
  return test(
      false, text,
      say("It may not be reached, and {}.", found.isDivision           ? "a division can crash"
                                            : kept->work.isAccess()    ? "the address may be bad"
                                            : kept->work.onlySetsErrno ? "the call may set `errno`"
                                                                       : "the call may crash"));
}

} // namespace

Nesting drawCode(const Story& story, int loop, const std::vector<Pin>& pins) {
  return Drawing(story, loop, pins).nesting;
}

Checklist hoistTests(const Work& work, const Conditions& found, const Kept* kept) {
  const bool isLoad = work.kind == Work::Kind::Load;
  Checklist tests{{test(true, isLoad ? "Its address never changes" : "Its operands never change",
                        isLoad || found.operands.empty()
                            ? ""
                            : say("Known before the loop: {}.", snippets(found.operands, 3)))}};
  if (work.isAccess())
    tests.items.push_back(
        test(!kept || !kept->has(Cause::Volatile), "It is not volatile or atomic"));
  else if (work.kind == Work::Kind::Call && (!found.writes || (kept && !kept->has(Cause::Errno))))
    tests.items.push_back(
        test(!kept || !(kept->has(Cause::Effects) || kept->has(Cause::Convergent) ||
                        kept->has(Cause::Volatile)),
             "It does nothing but give a value"));
  if (!tests.items.back().decisive) {
    if (kept && !kept->culprit() && found.otherRead)
      tests.items.push_back(test(false, "Its write passes no load",
                                 say("There is one of {}.", textsOf({*found.otherRead}))));
    if (found.writes && kept && !found.readers.empty())
      tests.items.push_back(test(false, "Nothing else reads what it writes",
                                 capitalized(textsOf(found.readers) + " may.")));
    if (found.reads || found.writes)
      tests.items.push_back(writersTest(found, kept,
                                        work.onlySetsErrno ? "Nothing else writes `errno`"
                                        : found.reads ? "Nothing in the loop writes what it reads"
                                                      : "Nothing else writes there"));
    else
      tests.items.push_back(test(true, "It touches no memory"));
    tests.items.push_back(safetyTest(found, kept, "It is safe to run early"));
  }
  return tests;
}

Checklist cellTests(const Conditions& found, const Kept* kept) {
  Checklist tests{{test(true, "Its address never changes"),
                   test(!kept || !kept->has(Cause::Volatile), "It is not volatile or atomic")}};
  if (tests.items.back().decisive)
    return tests;
  const std::vector<Work> readers = found.readers.empty() && found.readingWriter
                                        ? std::vector{*found.readingWriter}
                                        : found.readers;
  const bool isRead = kept && !readers.empty();
  const bool mayStore = !kept || found.mayStoreAfter;
  tests.items.insert(
      tests.items.end(),
      {writersTest(found, kept, "Nothing else in the loop writes it"),
       test(!isRead, "Nothing else in the loop reads it",
            isRead ? capitalized(textsOf(readers) + " may.") : ""),
       test(mayStore, "It is safe to store after the loop",
            mayStore        ? ""
            : found.barrier ? capitalized(say("{} may never come back.", textsOf({*found.barrier})))
                            : "The loop may end without having stored.")});
  return tests;
}

std::string labelOf(const Story& story, const Work& work) {
  if (story.usesIrNames || !work.isAccess() || work.isBookkeeping)
    return work.text;
  return (work.kind == Work::Kind::Load ? "load " : "store ") + work.text;
}

std::string mention(const Story& story, const Work& work) {
  if (source::isPhrase(work.text))
    return source::inSentence(work.text);
  if (work.isAccess() && (!work.isBookkeeping || work.kind == Work::Kind::Store))
    return say("the {} {}", work.kind == Work::Kind::Load ? "load of" : "store to",
               snippet(story.usesIrNames ? work.place : work.text, 26));
  return snippet(work.text, story.usesIrNames ? 40 : 30);
}

} // namespace passwalk::motion
