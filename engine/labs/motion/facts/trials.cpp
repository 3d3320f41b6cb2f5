#include "engine/labs/motion/facts/trials.h"

#include "engine/compile/real_compile.h"
#include "engine/compile/real_pipeline.h"
#include "engine/frontend/lines.h"
#include "engine/gpu/gpu_source.h"
#include "engine/source/edits/hoisting.h"
#include "engine/source/edits/narrowing.h"
#include "engine/source/edits/restrict.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace passwalk::motion {
namespace {

using experiment::Caveat;
using experiment::Change;
using Changes = std::vector<Change>;

constexpr std::size_t mostFixes = 2;

void addRestricts(Changes& changes, const Program& program, int line, const Kept& kept) {
  const std::vector<std::string> parameters = edits::restrictableParameters(program, line);
  const auto add = [&](const std::vector<Work>& works) {
    std::vector<std::string> names;
    for (const Work& work : works)
      for (const std::string& name : parameters)
        if (!llvm::is_contained(names, name) &&
            (work.kind == Work::Kind::Call
                 ? &works != &kept.conditions.writers && work.text.ends_with("(" + name + ")")
                 : work.base == name || work.base.starts_with(name + "->") ||
                       work.base.starts_with(name + ".")))
          names.push_back(name);
    const std::string label = say("Make {} restrict", listed(names));
    if (auto edits = edits::addRestrict(program, line, names);
        !edits.empty() && std::ranges::count(changes, label, &Change::label) == 0)
      changes.push_back({label, {.edits = edits}, Caveat::Promise, /*onlyAnnotates=*/true});
  };
  // One array that is both read and written overlaps itself, whatever is promised.
  if (kept.isGivenWhatIsWritten() ||
      (kept.culprit()->base == kept.work.base && !kept.work.isBookkeeping))
    return;
  add(kept.work.kind == Work::Kind::Store ? std::vector{kept.work} : kept.conditions.writers);
  add({kept.work});
  if (auto edits = edits::addRestrict(program, line, {"this"}); !edits.empty())
    changes.push_back({"Make this restrict", {.edits = edits}, Caveat::Promise, true});
}

void addAttributes(Changes& changes, const Program& program, int loopLine, const Work& call,
                   std::initializer_list<const char*> names) {
  // Without arguments, `const` would say that the function always gives one value.
  for (const std::string name : names)
    if (auto edits = edits::addCalleeAttribute(program, loopLine, call.line, call.column, name);
        !edits.empty() && (name != "const" || !call.text.ends_with("()")))
      changes.push_back({say("Declare {} {}", call.base, name),
                         {.edits = edits},
                         Caveat::Promise,
                         /*onlyAnnotates=*/true});
}

void addRewrites(Changes& changes, const Program& program, int loopLine, const Work& work) {
  using Kind = edits::Rewrite::Kind;
  const auto add = [&](const edits::Rewrite& rewrite, const std::string& label) {
    const std::string text = fillIn(label, {shortened(listed(rewrite.subjects, 2), 28)});
    if (std::ranges::count(changes, text, &Change::label) == 0)
      changes.push_back({text, {.edits = rewrite.edits}, Caveat::Promise});
  };
  if (work.kind == Work::Kind::Store) {
    for (const edits::Rewrite& rewrite : edits::rewritesOf(program, loopLine, Kind::KeepInLocal))
      add(rewrite, "Keep {} in a local");
  } else if (const auto byHand = edits::hoistByHand(program, loopLine, work.line, work.column)) {
    add(*byHand, "Hoist {} by hand");
  } else {
    for (const Kind kind : {Kind::CopyBound, Kind::CopyInvariants})
      for (const edits::Rewrite& rewrite : edits::rewritesOf(program, loopLine, kind))
        add(rewrite, "Copy {} to a local");
  }
}

/// After `v.data()` is copied to a local, `v[0]` is `local_v[0]`.
bool isNamesake(const Work& edited, const Work& work) {
  const std::size_t subscript = work.text.find('[');
  return edited.text == work.text ||
         (edited.text.starts_with("local_") && subscript != std::string::npos &&
          edited.text.ends_with(work.text.substr(subscript)));
}

/// For each loop that starts at one of the lines, in any function, what it holds.
std::map<int, std::vector<Work>> workInLoops(const Program& program, const std::set<int>& lines) {
  const Describer describer(program);
  std::map<int, std::vector<Work>> found;
  for (llvm::Function& function : *program.module) {
    if (function.isDeclaration())
      continue;
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop* loop : loops.getLoopsInPreorder())
      if (const int line = describer.names.loop(*loop).line; lines.contains(line))
        for (llvm::BasicBlock* block : loop->blocks())
          for (llvm::Instruction& instruction : *block)
            if (llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::CallBase, llvm::BinaryOperator>(
                    instruction))
              found[line].push_back(describer.work(instruction));
  }
  return found;
}

} // namespace

Trials::Trials(const Job& job, const Loaded& loaded, const LicmFacts& licm, const GvnFacts& gvn)
    : job_(job), program_(loaded.program), licm_(licm), gvn_(gvn),
      functionLine_(static_cast<int>(loaded.function.getSubprogram()->getLine())),
      experiment_(job, [this](Job& trial, const Action& action) { return judge(trial, action); },
                  {.trials = 10}) {
  experiment_.narrow(edits::withoutUnrelatedBodies(program_, functionLine_));
}

std::optional<experiment::Gain> Trials::judge(Job& trial, const Action& action) const {
  const std::unique_ptr<Loaded> loaded = loadFunction(trial);
  if (!loaded)
    return std::nullopt;
  const Work& work = kept_->work;
  const auto countIn = [&](const std::vector<Kept>& all, const LicmFacts& licm) {
    return llvm::count_if(all, [&](const Kept& each) {
      const bool isAtPlace =
          action.edits.empty() && each.work.line == work.line && each.work.column == work.column;
      return (isAtPlace || (each.work.kind == work.kind && isNamesake(each.work, work))) &&
             (each.loop < 0 || licm.loops[each.loop].depth >= licm_.loops[kept_->loop].depth);
    });
  };
  if (kept_->loop < 0)
    return countIn(runGvn(*loaded).kept, {}) < countIn(gvn_.kept, {})
               ? std::optional(experiment::Gain{"the value is reused"})
               : std::nullopt;
  prepareForLicm(*loaded);
  const LicmFacts after = runLicm(*loaded, /*confirms=*/false);
  return countIn(after.kept, after) < countIn(licm_.kept, licm_)
             ? std::optional(experiment::Gain{"out of the loop"})
             : std::nullopt;
}

Changes Trials::changesFor(const Kept& kept) const {
  Changes changes;
  const auto addFlag = [&](const std::string& flag, Caveat caveat) {
    changes.push_back(
        {"Compile with " + flag, {.flags = flagsWith(job_.request, flag)}, caveat, true});
  };
  if (kept.has(Cause::Volatile) || kept.has(Cause::Convergent) || kept.conditions.meetsIn ||
      kept.conditions.isRegrown || (kept.waitsForThreads() && kept.culprit()->meetsThreads))
    return {};
  const Work* culprit = kept.has(Cause::Effects) ? nullptr : kept.culprit();
  if (kept.work.onlySetsErrno || (culprit && culprit->onlySetsErrno))
    addFlag("-fno-math-errno", Caveat::None);
  if (kept.has(Cause::Fused))
    addFlag("-ffp-contract=off", Caveat::Rounding);
  else if (culprit && !kept.work.onlySetsErrno)
    addRestricts(changes, program_, functionLine_, kept);
  // One thread's run would not show the race that a move by hand may bring.
  if (kept.loop < 0 || kept.waitsForThreads())
    return changes;
  const int loopLine = licm_.loops[kept.loop].line;
  if (kept.has(Cause::Effects))
    addAttributes(changes, program_, loopLine, kept.work, {"pure", "const"});
  else if (culprit && culprit->kind == Work::Kind::Call)
    addAttributes(changes, program_, loopLine, *culprit, {"pure"});
  // Sample data has no null pointer, so a run would not show that the user's test was needed.
  if (!kept.has(Cause::Fused) && !kept.has(Cause::Effects) && !kept.conditions.isTestedFirst)
    addRewrites(changes, program_, loopLine, kept.work);
  // C++ has no standard `restrict`, and often time for only one fix.
  if (kept.work.isBookkeeping)
    std::ranges::stable_sort(changes, {}, &Change::onlyAnnotates);
  return changes;
}

Fixes Trials::findFixes(const Kept& kept) {
  kept_ = &kept;
  Fixes fixes;
  std::string lastVerb;
  for (const Change& change : changesFor(kept)) {
    // Of two changes of one kind, the first that works is enough.
    const std::string verb = split(change.label, ' ').front();
    if (verb == lastVerb || fixes.offers.size() == mostFixes || experiment_.isSpent() ||
        (!fixes.offers.empty() && !experiment_.isCheap()))
      continue;
    experiment::Trial trial = experiment_.attempt(change);
    if (!trial.works()) {
      fixes.inVain.push_back(say("{}: {}", code(change.label), trial.finding()));
      continue;
    }
    lastVerb = verb;
    // No run puts a declaration to the test.
    if (verb == "Declare")
      trial.tested.run = "not-run";
    fixes.offers.push_back(trial.offer());
    const bool declaresCulprit = verb == "Declare" && !kept.has(Cause::Effects);
    fixes.promises |= change.caveat == Caveat::Promise && !declaresCulprit;
    fixes.declaresCulprit |= declaresCulprit;
    fixes.runsEarly |= !change.onlyAnnotates;
  }
  return fixes;
}

std::optional<RealVerdicts> judgeForReal(const Job& job, const LicmFacts& licm) {
  // The command for a GPU needs a toolkit that may not be here.
  if (isGpuSource(job.request))
    return std::nullopt;
  RealVerdicts real{.command = realCommand(job.request, {}), .level = readFlags(job.request).level};
  std::set<int> lines;
  for (const Move& move : licm.moves)
    lines.insert(licm.loops[move.loop].line);
  for (const Kept& kept : licm.kept)
    lines.insert(licm.loops[kept.loop].line);
  if (lines.empty())
    return real;
  const RealBuild build = buildForReal(job);
  if (!build.program)
    return std::nullopt;
  real.command = build.command;
  optimizeUpTo(*build.program, *build.program->module, "loop-vectorize");
  const auto held = workInLoops(*build.program, lines);
  // A loop that the real compile has unrolled or replaced gives no verdict.
  const auto holds = [&](int loop, const auto& matches) -> std::optional<bool> {
    const auto found = held.find(licm.loops[loop].line);
    return found == held.end() ? std::nullopt : std::optional(llvm::any_of(found->second, matches));
  };
  const auto isAt = [](const Work& one, const Work& other) {
    return one.isAccess() == other.isAccess() && (!one.isAccess() || one.kind == other.kind) &&
           !one.frames.empty() && !other.frames.empty() && one.frames[0] == other.frames[0] &&
           one.column == other.column;
  };
  for (const auto [index, move] : llvm::enumerate(licm.moves))
    if (!move.work.isMinor && holds(move.loop, [&](const Work& each) {
                                return isAt(each, move.work) && each.text == move.work.text;
                              }) == true)
      real.unmoved.push_back(static_cast<int>(index));
  for (const auto [index, kept] : llvm::enumerate(licm.kept))
    if (holds(kept.loop, [&](const Work& each) {
          if (kept.has(Cause::Loop))
            return each.isInlined && llvm::is_contained(each.frames, kept.work.line);
          return isAt(each, kept.work) || (each.kind == kept.work.kind && !each.place.empty() &&
                                           each.place == kept.work.place);
        }) == false)
      real.freed.push_back(static_cast<int>(index));
  return real;
}

} // namespace passwalk::motion
