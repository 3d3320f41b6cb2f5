#include "engine/labs/loops/pragma_fix.h"

#include "engine/experiment/experiment.h"
#include "engine/labs/loops/facts/finders.h"
#include "engine/trace/say.h"

#include <llvm/Support/Regex.h>

namespace passwalk::loops {
namespace {

using Kind = SharingFinding::Kind;

/// The lines of one pragma, apart from a comment at its end.
class PragmaText {
public:
  PragmaText(const SourceLines& source, int line)
      : first_(line), last_(line), text_(source.at(line)) {
    while (trimmed(source.at(last_)).ends_with('\\'))
      text_ += "\n" + source.at(++last_);
    const std::size_t comment = std::min({text_.find("//"), text_.find("/*"), text_.size()});
    const std::size_t end = text_.find_last_not_of(" \t\r", comment - 1) + 1;
    tail_ = text_.substr(end);
    text_.resize(end);
  }

  bool replace(const std::string& pattern, const std::string& with) {
    const std::string before = std::exchange(text_, llvm::Regex(pattern).sub(with, text_));
    return text_ != before;
  }

  /// Takes a variable out of the clause that lists it, and drops a clause that is left empty.
  bool unlist(const std::string& variable) {
    const std::string opening = "([a-z]*private|shared|reduction|linear) *\\(([^():]*:)?";
    const std::string name = llvm::Regex::escape(variable);
    return replace(say(" *{} *{} *\\)", opening, name), "") ||
           replace(say("({}) *{} *, *", opening, name), "\\1") ||
           replace(say("({}[^()]*), *{} *([,)])", opening, name), "\\1\\4");
  }

  void append(const std::string& clauses) { text_ += clauses.empty() ? "" : " " + clauses; }

  experiment::Change change(std::string label) const {
    return {.label = std::move(label),
            .action = {.edits = {{first_, last_, text_ + tail_}}},
            .onlyAnnotates = true};
  }

private:
  int first_;
  int last_;
  std::string text_;
  std::string tail_;
};

experiment::Change withClauses(PragmaText pragma, const PragmaVerdict& verdict) {
  bool replaces = false;
  for (const std::string& name : verdict.cured)
    replaces |= pragma.unlist(name);
  if (verdict.lacksFor())
    pragma.replace("omp +parallel", "omp parallel for");
  pragma.append(verdict.cure);
  return pragma.change(verdict.lacksFor() ? trimmed("Make it omp parallel for " + verdict.cure)
                       : replaces         ? say("Use {} instead", verdict.cure)
                                          : "Add " + verdict.cure);
}

/// For an update such as `bins[k]++` that ends its line, and names its array nowhere else.
std::optional<experiment::Change> withAtomic(const SourceLines& source,
                                             const SharingFinding& race) {
  const std::string& line = source.at(race.line);
  const std::string cell = llvm::Regex::escape(race.cell);
  const llvm::Regex update(
      "^([ \t]*)(.*[);{] *)?(" +
      say(R"((\+\+|--){}|{} *(\+\+|--)|{} *[-+*&|^]=([^;]*))", cell, cell, cell) +
      ") *;[ \t\r}]*$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!race.needsEqualData || race.first.line != race.second.line ||
      race.first.text != race.second.text || !update.match(line, &parts) ||
      parts[6].contains(race.name + '['))
    return std::nullopt;
  const std::string indent = parts[1].str() + (parts[2].empty() ? "" : "  ");
  const std::string before = parts[2].empty() ? "" : parts[1].str() + parts[2].rtrim().str() + "\n";
  const std::string text = say("{}{}#pragma omp atomic\n{}{}", before, indent, indent,
                               line.substr(parts[1].size() + parts[2].size()));
  return experiment::Change{.label = "Make the update atomic",
                            .action = {.edits = {{race.line, race.line, text}}},
                            .onlyAnnotates = true};
}

/// The best first.
std::vector<experiment::Change> curesFor(const Job& job, const PragmaVerdict& verdict) {
  const SourceLines source(job.request.source);
  std::vector<experiment::Change> cures;
  if (verdict.isSafe() == true || verdict.findings.front().hasShortStride ||
      !trimmed(source.at(verdict.line)).starts_with('#'))
    return cures;
  const PragmaText pragma(source, verdict.line);
  const SharingFinding& gravest = verdict.findings.front();
  if (PragmaText flat = pragma;
      gravest.kind == Kind::Race && flat.replace(" *collapse *\\([^()]*\\)", ""))
    cures.push_back(flat.change("Share out only the outer loop"));
  if (PragmaText waiting = pragma;
      gravest.kind == Kind::UnknownWait && !gravest.isOfRead && waiting.replace(" +nowait", ""))
    cures.push_back(waiting.change("Take out nowait"));
  if (!verdict.cure.empty() || verdict.lacksFor())
    cures.push_back(withClauses(pragma, verdict));
  else if (std::optional<experiment::Change> atomic = withAtomic(source, gravest))
    cures.push_back(*std::move(atomic));
  return cures;
}

} // namespace

bool hasCureToTry(const Job& job, const PragmaVerdict& verdict) {
  return !curesFor(job, verdict).empty();
}

std::optional<Offer> tryCure(const Job& job, const llvm::Function& function,
                             const PragmaVerdict& verdict) {
  job.report.phase("trying changes to the pragma");
  const auto judge = [&](Job& trial, const Action&) -> std::optional<experiment::Gain> {
    for (const PragmaVerdict& after : judgeParallelLoops(trial, function))
      if (after.line == verdict.line && after.isSafe() == true)
        return experiment::Gain{"the pragma is safe"};
    return std::nullopt;
  };
  experiment::Experiment trials(job, judge, {.runsBriefly = true});
  for (experiment::Change& cure : curesFor(job, verdict))
    if (std::optional<Offer> offer = trials.offer(std::move(cure)))
      return offer;
  return std::nullopt;
}

} // namespace passwalk::loops
