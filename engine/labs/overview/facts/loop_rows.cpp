#include "engine/compile/outlined.h"
#include "engine/frontend/lines.h"
#include "engine/frontend/work.h"
#include "engine/labs/overview/facts/whole_file.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

namespace passwalk::overview {
namespace {

using Fate = LoopVerdict::Fate;

int lineBelowPragmas(const SourceLines& source, int line) {
  const auto isPassedOver = [&](int at) {
    const std::string text = trimmed(source.at(at));
    return text.empty() || text.starts_with('#') || text.starts_with("//") ||
           trimmed(source.at(at - 1)).ends_with('\\');
  };
  if (!trimmed(source.at(line)).starts_with('#'))
    return line;
  while (line < source.count() && isPassedOver(line))
    ++line;
  return line;
}

LoopRow* findRow(std::vector<LoopRow>& rows, int line, int column) {
  const auto found = std::ranges::find_if(
      rows, [&](const LoopRow& row) { return row.line == line && row.column == column; });
  return found == rows.end() ? nullptr : &*found;
}

/// A template's instances, and the loops that OpenMP makes of one, share a place and so a row.
void addLoop(std::vector<LoopRow>& rows, const llvm::Loop& loop, const UserFunction& owner,
             const SourceLines& source) {
  const llvm::DILocation* start = userLocation(loop.getStartLoc().get());
  if (!start)
    return;
  const int line = static_cast<int>(start->getLine());
  const int column = static_cast<int>(start->getColumn());
  LoopRow* row = findRow(rows, line, column);
  if (!row)
    row = &rows.emplace_back(LoopRow{.function = owner.name,
                                     .line = line,
                                     .column = column,
                                     .textLine = lineBelowPragmas(source, line)});
  row->holdsLoops = !loop.isInnermost();
  // A loop made with `goto` has no note of where it ends.
  for (const llvm::BasicBlock* block : loop.blocks())
    row->lastLine = std::max(row->lastLine, userLine(block->back()));
  row->lastLine = std::max(row->lastLine, userLine(loop.getLocRange().getEnd().get()));
  if (const int first = userLine(*loop.getHeader()->getTerminator());
      !loop.getLoopID() && first > line)
    row->textLine = first;
  row->work = std::max(row->work, workIn(loop) * weightOf(*owner.function));
}

/// A pass that merges a loop's back edges may drop its note of where it starts. Remarks then name a
/// line of its body.
LoopRow* unjudgedRowAround(std::vector<LoopRow>& rows, int line) {
  LoopRow* found = nullptr;
  for (LoopRow& row : rows)
    if (row.line <= line && line <= row.lastLine && (!found || row.line > found->line))
      found = &row;
  return found && found->copies->empty() ? found : nullptr;
}

const UserFunction* innermostAt(const std::vector<UserFunction>& functions, int line) {
  const UserFunction* found = nullptr;
  for (const UserFunction& each : functions)
    if (each.header.empty() && each.firstLine <= line && line <= each.lastLine &&
        (!found || each.firstLine > found->firstLine) &&
        each.clangsName.find("operator()") == std::string::npos)
      found = &each;
  return found;
}

} // namespace

const LoopVerdict* LoopRow::tellingCopy() const {
  if (!copies || copies->empty())
    return nullptr;
  // The fates are declared in the order of how much they say.
  return &*std::ranges::min_element(
      *copies, {}, [](const LoopVerdict& copy) { return std::pair(copy.fate, -copy.width); });
}

bool LoopRow::isVectorized() const {
  return tellingCopy() && tellingCopy()->fate == Fate::Vectorized;
}

bool LoopRow::hasInstances() const {
  return copies && std::ranges::any_of(*copies, [&](const LoopVerdict& copy) {
           return copy.origin != copies->front().origin;
         });
}

std::vector<LoopRow> findLoops(const WholeFile& file) {
  std::vector<LoopRow> rows;
  // An OpenCL kernel's loops are in a body of the same name, which `file.functions` leaves out.
  for (UserFunction& owner : userFunctions(file.program)) {
    const UserFunction* entry = innermostAt(file.functions, owner.firstLine);
    if (entry && owner.header.empty() && file.program.language == Language::OpenCl)
      owner.name = entry->name;
    for (llvm::Function* part : withOutlinedBodies(*owner.function)) {
      const llvm::LoopInfo loops{llvm::DominatorTree(*part)};
      for (const llvm::Loop* loop : loops.getLoopsInPreorder())
        addLoop(rows, *loop, owner, file.program.source);
    }
  }
  std::ranges::stable_sort(rows, {},
                           [](const LoopRow& row) { return std::pair(-row.work, row.line); });
  return rows;
}

void addVectorizerVerdicts(WholeFile& file) {
  Program& program = file.program;
  std::vector<LoopRow>& rows = file.rows.loops;
  for (LoopRow& row : rows)
    row.copies.emplace();
  std::map<std::string, std::string> names;
  for (const UserFunction& each : file.functions)
    names[each.function->getName().str()] = each.name;
  std::vector<LoopVerdict> verdicts = judgeLoops(program);
  std::ranges::stable_partition(verdicts, [&](const LoopVerdict& verdict) {
    return findRow(rows, verdict.line, verdict.column) != nullptr;
  });
  for (LoopVerdict& verdict : verdicts) {
    LoopRow* row = findRow(rows, verdict.line, verdict.column);
    if (!row && !verdict.knowsItsStart)
      row = unjudgedRowAround(rows, verdict.line);
    if (row) {
      row->line = verdict.line;
      row->column = verdict.column;
    }
    const UserFunction* owner = innermostAt(file.functions, verdict.line);
    const bool wasJudged = verdict.fate == Fate::Vectorized || verdict.fate == Fate::Scalar;
    if (!row && owner && wasJudged && !verdict.buildsOrDestroys)
      row = &rows.emplace_back(LoopRow{.function = owner->name,
                                       .line = verdict.line,
                                       .column = verdict.column,
                                       .textLine = lineBelowPragmas(program.source, verdict.line),
                                       .copies = std::vector<LoopVerdict>()});
    if (row)
      row->copies->push_back(std::move(verdict));
  }
  // Of a template's instances, the row names the one whose verdict it shows.
  for (LoopRow& row : rows)
    if (const LoopVerdict* copy = row.tellingCopy();
        copy && row.hasInstances() && names.contains(copy->origin))
      row.function = names.at(copy->origin);
}

} // namespace passwalk::overview
