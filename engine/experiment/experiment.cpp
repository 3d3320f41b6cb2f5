#include "engine/experiment/experiment.h"

#include "engine/experiment/likeness/likeness.h"
#include "engine/passes/crashes.h"
#include "engine/passes/llvm_flags.h"
#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk::experiment {
namespace {

using Result = Trial::Result;
using Verdict = Likeness::Verdict;

/// Running both versions takes about as long as building this much syntax tree.
constexpr int megabytesForRun = 10;

/// A file with a few of C++'s standard headers is above this.
constexpr std::size_t cheapTreeBytes = 8 << 20;

/// One edit, from the first line that differs to the last.
Edit editBetween(const std::string& original, const std::string& edited) {
  const std::vector<std::string> before = split(original, '\n');
  const std::vector<std::string> after = split(edited, '\n');
  // Each side keeps a line, since an edit can neither replace nothing nor leave nothing.
  const std::size_t room = std::min(before.size(), after.size()) - 1;
  std::size_t head = 0;
  while (head < room && before[head] == after[head])
    ++head;
  std::size_t tail = 0;
  while (head + tail < room && before.rbegin()[tail] == after.rbegin()[tail])
    ++tail;
  return {static_cast<int>(head + 1), static_cast<int>(before.size() - tail),
          join({after.begin() + head, after.end() - tail}, "\n")};
}

int linesAdded(const Edit& edit) {
  return static_cast<int>(std::ranges::count(edit.text, '\n')) - (edit.lastLine - edit.firstLine);
}

/// Of the lab's run and of the run of both sources, either of which may not have been asked for.
Likeness together(const Likeness& transformed, const Likeness& edited) {
  return transformed.verdict == Verdict::Different || edited.verdict == Verdict::NotAsked
             ? transformed
             : edited;
}

} // namespace

std::string Trial::finding() const {
  switch (result) {
  case Result::Works:
    return tested.outcome;
  case Result::DoesNotCompile:
    return "it does not compile";
  case Result::Crashes:
    return "LLVM crashes on it";
  case Result::ChangesOutput:
    return detail.empty() ? "it changes the output" : "it changes the output: " + detail;
  case Result::CannotRun:
    return "it helps, but its output could not be checked";
  case Result::OverBudget:
    return "not tried, since the search had reached its limit";
  case Result::NoGain:
    break;
  }
  return "the verdict stays";
}

Experiment::Experiment(const Job& job, Judge judge, Budget budget)
    : request_(job.request), load_(LoadLog::latestLoad()), judge_(std::move(judge)), left_(budget) {
  request_.reference.clear();
  request_.forgiving = true;
  if (!load_.symbol.empty())
    request_.options[functionOption] = job.settings.text(functionOption);
}

void Experiment::narrow(const std::vector<Edit>& edits) {
  request_.source = applyEdits(request_.source, edits);
}

std::optional<Gain> Experiment::probe(const Action& action) {
  if (isSpent())
    return std::nullopt;
  --left_.trials;
  std::optional<Gain> gain;
  Load load = load_;
  const Trace heard =
      aside(requestAfter(action), [&](Job& trial) { gain = judge_(trial, action); }, load);
  return heard.failure ? std::nullopt : gain;
}

Trial Experiment::attempt(Change change) {
  return trials_.emplace_back(judged(std::move(change)));
}

std::optional<Offer> Experiment::offer(Change change) {
  const Trial trial = attempt(std::move(change));
  return trial.works() ? std::optional(trial.offer()) : std::nullopt;
}

bool Experiment::isCheap() const {
  return load_.treeBytes < cheapTreeBytes;
}

Request Experiment::requestAfter(const Action& action) const {
  Request request = request_;
  request.line = lineAfter(action.edits, request.line);
  return applyAction(std::move(request), action);
}

/// Updates `load` to how `work` read the file.
Trace Experiment::aside(const Request& request, const std::function<void(Job&)>& work, Load& load) {
  Trace heard;
  Report report([&](Trace part) { heard.append(std::move(part)); });
  const KeptFlags flags;
  const LoadLog log(report);
  LoadLog::noteLab(*load_.lab);
  Settings settings(*load_.lab, request, report);
  Job trial{request, settings, report};
  const bool isWhole = survives([&] { work(trial); });
  report.finish();
  if (!isWhole)
    heard.failure = Failure{Failure::Kind::Crash};
  left_.megabytes -= static_cast<int>(log.latest().treeBytes >> 20);
  if (!log.latest().symbol.empty())
    load = log.latest();
  return heard;
}

Trial Experiment::judged(Change change) {
  if (isSpent())
    return {std::move(change), Result::OverBudget};
  --left_.trials;
  const Request request = requestAfter(change.action);
  std::optional<Gain> gain;
  Load load = load_;
  const Trace heard =
      aside(request, [&](Job& trial) { gain = judge_(trial, change.action); }, load);
  if (heard.failure && heard.failure->kind == Failure::Kind::Crash)
    return {std::move(change), Result::Crashes};
  if (heard.failure)
    return {std::move(change), Result::DoesNotCompile, {}, heard.failure->message};
  if (!gain)
    return {std::move(change), Result::NoGain};

  Likeness run = gain->run;
  const bool isSettled =
      run.verdict == Verdict::Different || (run.verdict == Verdict::Same && change.onlyAnnotates);
  if (!isSettled && !change.action.edits.empty()) {
    Request original = request;
    original.source = request_.source;
    left_.megabytes -= megabytesForRun;
    load.workGroup = load_.workGroup;
    const auto compare = [&](Job& trial) {
      run = together(run, compareOutputs(trial, original, request, load, left_.runsBriefly));
    };
    aside(request, compare, load);
  }
  if (run.verdict == Verdict::Same) {
    const char* reserve = change.caveat == Caveat::Rounding ? "; rounding aside" : "";
    return {std::move(change),
            Result::Works,
            {gain->outcome + reserve, "same"},
            run.reason,
            run.unreachedLines};
  }
  if (run.verdict == Verdict::Different)
    return {std::move(change), Result::ChangesOutput, {gain->outcome, "different"}, run.reason};
  const bool needsNoRun = change.onlyAnnotates || change.action.edits.empty();
  return {std::move(change),
          needsNoRun ? Result::Works : Result::CannotRun,
          {gain->outcome, "not-run"},
          run.reason};
}

Action followedBy(const std::string& source, const Action& first, const Action& second) {
  Action both = first;
  if (both.option.empty()) {
    both.option = second.option;
    both.value = second.value;
  } else if (!second.option.empty()) {
    both.options[second.option] = second.value;
  }
  for (const auto& [name, value] : second.options)
    both.options[name] = value;
  if (second.flags)
    both.flags = second.flags;
  if (first.edits.empty())
    both.edits = second.edits;
  else if (!second.edits.empty())
    both.edits = {editBetween(source, applyEdits(applyEdits(source, first.edits), second.edits))};
  return both;
}

int lineAfter(const std::vector<Edit>& edits, int line) {
  for (const Edit& edit : edits)
    if (edit.firstLine <= line && line <= edit.lastLine)
      line = edit.firstLine;
  int moved = line;
  for (const Edit& edit : edits)
    if (edit.lastLine < line)
      moved += linesAdded(edit);
  return moved;
}

int lastLineAfter(const std::vector<Edit>& edits, int line) {
  for (const Edit& edit : edits)
    if (edit.firstLine <= line && line <= edit.lastLine)
      return lineAfter(edits, line) + static_cast<int>(std::ranges::count(edit.text, '\n'));
  return lineAfter(edits, line);
}

} // namespace passwalk::experiment
