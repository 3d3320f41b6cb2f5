#include "engine/labs/pipeline/telling/delta.h"

#include "engine/trace/diff.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <deque>
#include <span>
#include <utility>

namespace passwalk::pipeline {
namespace {

/// Takes out of `removed` and `added` the lines whose keys are equal and not empty.
std::vector<LinePair> pairUp(Delta& delta, std::string (*keyOf)(const CodeLine&)) {
  std::map<std::string, std::deque<const CodeLine**>> waiting;
  for (const CodeLine*& line : delta.added)
    waiting[keyOf(*line)].push_back(&line);
  waiting.erase("");
  std::vector<LinePair> pairs;
  for (const CodeLine*& line : delta.removed) {
    if (std::deque<const CodeLine**>& alike = waiting[keyOf(*line)]; !alike.empty()) {
      pairs.push_back({std::exchange(line, nullptr), std::exchange(*alike.front(), nullptr)});
      alike.pop_front();
    }
  }
  std::erase(delta.removed, nullptr);
  std::erase(delta.added, nullptr);
  return pairs;
}

/// A real register holds one value after another, so it tells less than a name does.
std::string sameResult(const CodeLine& line) {
  const std::size_t sign = line.text.find(" = ");
  if (sign == std::string::npos)
    return "";
  const std::string result = line.text.substr(0, sign);
  return result.starts_with('%') ? result : say("{} {} {}", result, line.block, line.line);
}

std::string sameResultAndOperation(const CodeLine& line) {
  const std::string result = sameResult(line);
  return result.empty() ? "" : result + ' ' + line.operation;
}

std::string sameQuote(const CodeLine& line) {
  return line.quote.empty() ? ""
                            : say("{} {} {}", line.quote, line.line, static_cast<int>(line.kind));
}

/// A copy into a virtual register only prepares for the instruction that does the work. And passes
/// hand the name of one expression on to another.
std::string sameResultOfWork(const CodeLine& line) {
  const std::string result = sameResult(line);
  return result.empty() || (line.operation == "COPY" && line.text.starts_with('%'))
             ? ""
             : result + line.quote;
}

std::string sameResultAndOperands(const CodeLine& line) {
  const std::string middle = " = " + line.operation;
  const std::size_t at = line.text.find(middle);
  return at == std::string::npos ? ""
                                 : say("{} {} {}", line.text.substr(0, at),
                                       line.text.substr(at + middle.size()), line.block);
}

std::string sameOperation(const CodeLine& line) {
  return say("{} {}", line.operation, line.line);
}

/// For a store or a jump, which has no result to go by.
std::string sameOperands(const CodeLine& line) {
  return line.text.starts_with(line.operation)
             ? say("{} {}", line.text.substr(line.operation.size()), line.line)
             : "";
}

std::vector<std::string> diffKeys(std::span<const CodeLine* const> lines) {
  std::vector<std::string> keys;
  for (const CodeLine* line : lines)
    keys.push_back(diffKey(*line));
  return keys;
}

} // namespace

std::string diffKey(const CodeLine& line) {
  return line.text + static_cast<char>('0' + line.depth);
}

int sizeOfLine(const Code& code, int line) {
  return static_cast<int>(std::ranges::count(code.lines, line, &CodeLine::line));
}

Delta deltaOf(const Pass& pass) {
  Delta delta;
  std::span<const CodeLine* const> before = pass.before->lines;
  std::span<const CodeLine* const> after = pass.after->lines;
  const auto isSame = [](const CodeLine* first, const CodeLine* second) {
    return first == second || diffKey(*first) == diffKey(*second);
  };
  delta.sameAtStart = std::ranges::mismatch(before, after, isSame).in1 - before.begin();
  before = before.subspan(delta.sameAtStart);
  after = after.subspan(delta.sameAtStart);
  while (delta.sameAtEnd < std::min(before.size(), after.size()) &&
         isSame(before.last(delta.sameAtEnd + 1).front(), after.last(delta.sameAtEnd + 1).front()))
    ++delta.sameAtEnd;
  before = before.first(before.size() - delta.sameAtEnd);
  after = after.first(after.size() - delta.sameAtEnd);

  for (const AlignedLines& row : alignLines(diffKeys(before), diffKeys(after))) {
    if (row.after < 0 && before[row.before]->isInstruction())
      delta.removed.push_back(before[row.before]);
    if (row.before < 0 && after[row.after]->isInstruction())
      delta.added.push_back(after[row.after]);
  }
  if (pass.before->isMachine != pass.after->isMachine)
    return delta;
  delta.moved = pairUp(delta, [](const CodeLine& line) { return line.text; });
  for (const auto keyOf : {sameResultAndOperation, sameResultAndOperands, sameResultOfWork,
                           sameQuote, sameOperation, sameOperands})
    std::ranges::copy(pairUp(delta, keyOf), std::back_inserter(delta.rewritten));
  return delta;
}

std::vector<int> Delta::lines() const {
  std::set<int> lines;
  for (const Lines* list : {&removed, &added})
    for (const CodeLine* each : *list)
      lines.insert(each->line);
  for (const std::vector<LinePair>* list : {&moved, &rewritten})
    for (const auto& [before, after] : *list)
      lines.insert({before->line, after->line});
  lines.erase(0);
  return {lines.begin(), lines.end()};
}

Delta Delta::on(int line) const {
  Delta part = *this;
  for (Lines* list : {&part.removed, &part.added})
    std::erase_if(*list, [&](const CodeLine* each) { return each->line != line; });
  for (std::vector<LinePair>* list : {&part.moved, &part.rewritten})
    std::erase_if(*list, [&](const LinePair& pair) {
      return pair.before->line != line && pair.after->line != line;
    });
  return part;
}

} // namespace passwalk::pipeline
