#include "engine/labs/pipeline/telling/effects.h"

#include "engine/telling/teller.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::pipeline {
namespace {

using Kind = CodeLine::Kind;

constexpr std::size_t longestQuote = 28;

bool isQuotable(const CodeLine* line) {
  return !line->quote.empty() && line->quote.size() <= longestQuote;
}

void addOnce(std::vector<std::string>& items, std::string item) {
  if (std::ranges::count(items, item) == 0)
    items.push_back(std::move(item));
}

Lines sideOf(const std::vector<LinePair>& pairs, const CodeLine* LinePair::* side) {
  Lines lines;
  for (const LinePair& pair : pairs)
    lines.push_back(pair.*side);
  return lines;
}

/// "1 `phi` instruction", "5 instructions".
std::string countOf(const Lines& lines) {
  const bool areAlike =
      std::ranges::count(lines, lines.front()->operation, &CodeLine::operation) == lines.size();
  return counted(std::ssize(lines),
                 areAlike ? code(lines.front()->operation) + " instruction" : "instruction");
}

std::string argumentOf(const Remark& remark, std::string_view name) {
  const auto found =
      std::ranges::find_if(remark.arguments, [&](const auto& each) { return each.first == name; });
  return found == remark.arguments.end() ? "" : found->second;
}

/// The keywords, such as `nsw` or `tail`, that an instruction gained. None if more changed.
std::vector<std::string> marksGained(const LinePair& pair) {
  const std::vector<std::string> before = split(pair.before->text, ' ');
  auto kept = before.begin();
  std::vector<std::string> marks;
  for (const std::string& word : split(pair.after->text, ' ')) {
    if (kept != before.end() && *kept == word)
      ++kept;
    else if (word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos)
      marks.push_back(word);
    else
      return {};
  }
  return kept == before.end() ? marks : std::vector<std::string>();
}

/// Each of the clauses is empty unless it is true.
class Effect {
public:
  Effect(const Pass& pass, const Delta& delta, const std::vector<CallVerdict>& calls, int onlyLine)
      : pass_(pass), delta_(onlyLine > 0 ? delta.on(onlyLine) : delta), calls_(calls),
        onlyLine_(onlyLine) {}

  std::string text() const {
    if (!pass_.rewrites())
      return pass_.changed ? "left the instructions as they were, and changed only notes on them, "
                             "such as an alignment, a flag or a number"
                           : "changed nothing";
    if (pass_.after->lines.empty())
      return "deleted the function, which nothing calls any more";
    // One of these says it all.
    for (const auto clause : {&Effect::selection, &Effect::allocation, &Effect::coalescing,
                              &Effect::inlining, &Effect::loopWork, &Effect::promotion})
      if (std::string said = (this->*clause)(); !said.empty())
        return said;
    std::vector<std::string> clauses;
    for (const auto clause : {&Effect::lostLoops, &Effect::hoisting, &Effect::substitution,
                              &Effect::replacement, &Effect::removal, &Effect::addition,
                              &Effect::blocks, &Effect::motion, &Effect::rewriting})
      if (std::string said = (this->*clause)(); !said.empty() && clauses.size() < 2)
        clauses.push_back(std::move(said));
    if (!clauses.empty())
      return join(clauses, ", and ");
    return delta_.moved.empty() ? heading() : "changed the order of the instructions";
  }

private:
  std::string onLine(int line) const {
    return line > 0 && onlyLine_ == 0 ? say(" on line {}", line) : "";
  }

  /// " on line 4", if that goes for all.
  std::string placeOf(const Lines& lines) const {
    const int first = lines.front()->line;
    return std::ranges::count(lines, first, &CodeLine::line) == lines.size() ? onLine(first) : "";
  }

  /// "`a[0]` and 2 more instructions", or else how many they are.
  static std::string naming(const Lines& lines) {
    std::vector<std::string> names;
    std::int64_t others = 0;
    for (const CodeLine* line : lines) {
      const std::size_t known = names.size();
      if (isQuotable(line) && known < 2)
        addOnce(names, code(line->quote));
      others += names.size() == known;
    }
    if (names.empty())
      return countOf(lines);
    if (others > 0)
      names.push_back(counted(others, "more instruction"));
    return listed(names);
  }

  std::int64_t sizeOf(const Code& code) const {
    return onlyLine_ > 0 ? sizeOfLine(code, onlyLine_) : code.size;
  }

  std::string selection() const {
    if (pass_.before->isMachine == pass_.after->isMachine)
      return "";
    return say("turned {} into {}", counted(sizeOf(*pass_.before), "IR instruction"),
               counted(sizeOf(*pass_.after), "machine instruction"));
  }

  std::string allocation() const {
    if (pass_.key != "virtregrewriter" || delta_.rewritten.empty())
      return "";
    const auto copies = std::ranges::count(delta_.removed, "COPY", &CodeLine::operation);
    return say("put real registers into {}{}", counted(std::ssize(delta_.rewritten), "instruction"),
               copies > 0 ? say(", and dropped {}", counted(copies, "copy", "copies")) : "");
  }

  /// Merged registers share a name, so which instruction became which cannot be told.
  std::string coalescing() const {
    if (pass_.key != "register-coalescer")
      return "";
    const auto copiesIn = [&](const Code& code) {
      return std::ranges::count_if(code.lines, [&](const CodeLine* each) {
        return each->operation == "COPY" && (onlyLine_ == 0 || each->line == onlyLine_);
      });
    };
    const std::int64_t gone = copiesIn(*pass_.before) - copiesIn(*pass_.after);
    return gone > 0 ? say("merged registers, and did away with {}", counted(gone, "copy", "copies"))
                    : "";
  }

  std::string inlining() const {
    std::vector<std::string> callees;
    for (const CallVerdict& call : calls_)
      if (call.pass == pass_.id && call.isInlined && (onlyLine_ == 0 || call.line == onlyLine_))
        addOnce(callees, snippet(call.callee) + onLine(call.line));
    return callees.empty()
               ? ""
               : say("replaced the {} of {} by {}", callees.size() > 1 ? "calls" : "call",
                     listed(callees, 3), callees.size() > 1 ? "their bodies" : "its body");
  }

  /// The line's loop has a vector copy, and the pass adds nothing to it.
  bool sparesVectorLoop(int line) const {
    const auto isInVectorLoop = [&](const CodeLine* each) {
      return each->loopLine == line && each->block.starts_with("vector.body");
    };
    const auto before = std::ranges::count_if(pass_.before->lines, isInVectorLoop);
    return before > 0 && before == std::ranges::count_if(pass_.after->lines, isInVectorLoop);
  }

  std::string loopWork() const {
    std::vector<std::string> clauses;
    for (const Remark& remark : pass_.remarks) {
      const std::string loop = remark.line > 0 ? say("the loop on line {}", remark.line) : "a loop";
      if (remark.pass == "loop-vectorize" && remark.name == "Vectorized")
        addOnce(clauses, say("vectorized {} with {} lanes", loop,
                             argumentOf(remark, "VectorizationFactor")));
      else if (remark.name == "FullyUnrolled")
        addOnce(clauses, say("replaced {} by {} copies of its body", loop,
                             argumentOf(remark, "UnrollCount")));
      else if (const std::string callee = idiomCallee(remark); !callee.empty())
        addOnce(clauses,
                say("gave work of a loop to a call of `{}`{}", callee, onLine(remark.line)));
      else if (remark.name == "PartialUnrolled")
        addOnce(clauses, say("unrolled {}{} by {}",
                             sparesVectorLoop(remark.line) ? "the scalar remainder of " : "", loop,
                             argumentOf(remark, "UnrollCount")));
    }
    // Of several loops, only some are around a line.
    return onlyLine_ > 0 && clauses.size() > 1 ? "" : listed(clauses, 2);
  }

  std::string promotion() const {
    std::vector<std::string> variables;
    for (const CodeLine* line : delta_.removed)
      if (line->kind == Kind::Variable && isQuotable(line))
        addOnce(variables, code(line->quote));
    if (variables.empty() || (pass_.key != "sroa" && pass_.key != "mem2reg") ||
        std::ranges::count(delta_.added, Kind::Variable, &CodeLine::kind) > 0)
      return "";
    const auto gone = [&](Kind kind) {
      return std::ranges::count(delta_.removed, kind, &CodeLine::kind);
    };
    return say("took {} out of memory, so that {} and {} went", listed(variables, 4),
               counted(gone(Kind::Load), "load"), counted(gone(Kind::Store), "store"));
  }

  std::string lostLoops() const {
    if (onlyLine_ > 0 || pass_.after->loops.size() >= pass_.before->loops.size())
      return "";
    for (const int line : pass_.before->loops)
      if (line > 0 && !pass_.after->loops.contains(line))
        return say("did away with the loop on line {}", line);
    return "";
  }

  bool leavesLoop(const LinePair& pair) const {
    return pair.after->depth < pair.before->depth && pair.before->kind != Kind::Branch &&
           pair.before->kind != Kind::Phi &&
           pass_.after->loops.size() >= pass_.before->loops.size();
  }

  std::string hoisting() const {
    Lines hoisted;
    for (const LinePair& pair : delta_.moved)
      if (leavesLoop(pair) &&
          (hoisted.empty() || hoisted.front()->loopLine == pair.before->loopLine))
        hoisted.push_back(pair.before);
    if (hoisted.empty())
      return "";
    const int loop = hoisted.front()->loopLine;
    return say("moved {} out of {}", naming(hoisted),
               loop > 0 ? say("the loop on line {}", loop) : "a loop");
  }

  /// `printf("\n")` becomes `putchar`.
  std::string substitution() const {
    for (const CodeLine* call : delta_.removed)
      for (const CodeLine* other : delta_.added)
        if (call->kind == Kind::Call && other->kind == Kind::Call && call->line == other->line &&
            call->operation != other->operation && isQuotable(call) && isQuotable(other))
          return say("called {} in place of {}{}", code(other->quote), code(call->quote),
                     onLine(call->line));
    return "";
  }

  std::string replacement() const {
    const LinePair* best = nullptr;
    for (const LinePair& pair : delta_.rewritten)
      if (pair.before->operation != pair.after->operation &&
          (!best || (!isQuotable(best->before) && isQuotable(pair.before))))
        best = &pair;
    if (!best)
      return "";
    const auto& [before, after] = *best;
    const auto others = std::ranges::count_if(delta_.rewritten, [&](const LinePair& pair) {
      return &pair != best && pair.before->operation != pair.after->operation;
    });
    return (isQuotable(before)
                ? say("computed {}{} with {} in place of {}", code(before->quote),
                      onLine(before->line), code(after->operation), code(before->operation))
                : say("turned {}{} into {}", code(before->operation), onLine(before->line),
                      code(after->operation))) +
           (others > 0 ? say(", and replaced {}", counted(others, "more instruction")) : "");
  }

  /// The user's expression is not gone while another instruction stands for it.
  bool survives(const CodeLine& line) const {
    return std::ranges::any_of(pass_.after->lines, [&](const CodeLine* each) {
      return each->quote == line.quote && each->kind == line.kind;
    });
  }

  std::string removal() const {
    const Lines& removed = delta_.removed;
    if (removed.empty())
      return "";
    const auto first = std::ranges::find_if(removed, [&](const CodeLine* each) {
      return isQuotable(each) && (each->kind != Kind::Call || substitution().empty());
    });
    if (first == removed.end())
      return say("removed {}{}", countOf(removed), placeOf(removed));
    const CodeLine& line = **first;
    const bool isRepeat = survives(line);
    const std::string what = line.kind == Kind::Load    ? isRepeat ? "a load of " : "the load of "
                             : line.kind == Kind::Store ? isRepeat ? "a store to " : "the store to "
                             : isRepeat                 ? "one copy of "
                                                        : "";
    const std::string named = what + code(line.quote) + onLine(line.line);
    const auto isPromoted = [&](const CodeLine* added) {
      return added->kind == Kind::Load && added->depth < line.depth &&
             added->text.find(".promoted") != std::string::npos;
    };
    if (line.kind == Kind::Load && std::ranges::any_of(delta_.added, isPromoted))
      return say("replaced {} with one before the loop", named);
    return removed.size() == 1 ? "removed " + named
                               : say("removed {}, among them {}",
                                     counted(std::ssize(removed), "instruction"), named);
  }

  std::string addition() const {
    return delta_.added.empty() ? ""
                                : say("added {}{}", countOf(delta_.added), placeOf(delta_.added));
  }

  std::string blocks() const {
    const std::size_t before = pass_.before->successors.size();
    const std::size_t after = pass_.after->successors.size();
    return before == after || onlyLine_ > 0
               ? ""
               : say("left {} where there {} {}",
                     counted(static_cast<std::int64_t>(after), "block"),
                     before == 1 ? "was" : "were", before);
  }

  std::string motion() const {
    std::vector<LinePair> moved = delta_.moved;
    std::erase_if(moved, [&](const LinePair& pair) {
      return leavesLoop(pair) || pair.before->block == pair.after->block;
    });
    if (moved.empty())
      return "";
    return say("moved {} to another block", naming(sideOf(moved, &LinePair::before)));
  }

  std::string rewriting() const {
    Lines lines;
    std::vector<std::string> marks;
    bool isOnlyMarking = !pass_.after->isMachine;
    std::set<std::vector<std::string>> gains;
    for (const LinePair& pair : delta_.rewritten) {
      if (pair.before->operation != pair.after->operation)
        continue;
      lines.push_back(pair.before);
      const std::vector<std::string> gained = marksGained(pair);
      isOnlyMarking = isOnlyMarking && !gained.empty();
      gains.insert(gained);
      for (const std::string& mark : gained)
        addOnce(marks, code(mark));
    }
    if (lines.empty())
      return "";
    if (isOnlyMarking && gains.size() > 1)
      return say("added marks to {}{}, such as {}", naming(lines), placeOf(lines), marks.front());
    return isOnlyMarking
               ? say("added the {} {} to {}{}", marks.size() > 1 ? "marks" : "mark",
                     listed(marks, 3), naming(lines), placeOf(lines))
               : say("changed the operands or flags of {}{}", naming(lines), placeOf(lines));
  }

  /// With no instruction changed, what is left is the function's first lines, or its labels.
  std::string heading() const {
    const auto wordsOf = [](const Code& code) {
      std::vector<std::string> words;
      for (const CodeLine* line : code.lines)
        if (line->text.starts_with("; Function Attrs:"))
          std::ranges::copy(split(line->text.substr(line->text.find(':') + 2), ' '),
                            std::back_inserter(words));
      return words;
    };
    const std::vector<std::string> known = wordsOf(*pass_.before);
    std::vector<std::string> learnt;
    for (const std::string& word : wordsOf(*pass_.after))
      if (std::ranges::count(known, word) == 0 && word.find_first_of("():,") == std::string::npos)
        learnt.push_back(code(word));
    if (!learnt.empty())
      return "marked the function " + listed(learnt, 3);
    return pass_.before->digest == pass_.after->digest
               ? "changed what is noted of the function and its parameters"
               : "rearranged the blocks";
  }

  const Pass& pass_;
  Delta delta_;
  const std::vector<CallVerdict>& calls_;
  int onlyLine_;
};

} // namespace

std::string effectOf(const Pass& pass, const Delta& delta, const std::vector<CallVerdict>& calls,
                     int onlyLine) {
  return Effect(pass, delta, calls, onlyLine).text();
}

} // namespace passwalk::pipeline
