#include "engine/labs/alias/alias_lab.h"

#include "engine/compile/real_compile.h"
#include "engine/labs/alias/facts/alias_queries.h"
#include "engine/labs/alias/facts/effect_queries.h"
#include "engine/labs/alias/facts/loading.h"
#include "engine/labs/alias/facts/pass_runner.h"
#include "engine/labs/alias/facts/trials.h"
#include "engine/labs/alias/options.h"
#include "engine/labs/alias/telling/result.h"
#include "engine/labs/alias/telling/steps.h"
#include "engine/passes/ir_text.h"
#include "engine/trace/say.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace passwalk::alias {
namespace {

/// Finds the facts and has them told, in the order of the steps.
class Walk {
public:
  Walk(Job& job, LoadedFunction& loaded)
      : job_(job), loaded_(loaded), function_(*loaded.function),
        analyzer_(function_, loaded.providers), speller_(loaded.program, function_),
        inventory_(takeInventory(analyzer_, speller_, loaded.ask, job.request)),
        story_{Teller(job, loaded.program, loaded.name), inventory_,
               availableProviders(*function_.getParent()), loaded.providers},
        result_(story_) {}

  void run() {
    applySwitches();
    if (!inventory_.unknownSide.empty() && !job_.request.forgiving)
      job_.report.fail(
          {Failure::Kind::BadUsage, say("ask names '{}', but {} has no such pointer or access",
                                        shortened(inventory_.unknownSide, 60), story_.function)});
    result_.publish();
    tellAccesses(story_, loaded_.preparation, loaded_.program.ignoredPragmas,
                 static_cast<int>(function_.getSubprogram()->getLine()));
    for (const auto part : {&Walk::walkPairs, &Walk::walkHeldCall, &Walk::walkEffects,
                            &Walk::walkPasses, &Walk::walkTrials})
      if (!job_.report.failed()) {
        (this->*part)();
        result_.publish();
      }
  }

private:
  /// First notes the answers that the default switches give, to flag the cells that change.
  void applySwitches() {
    const Providers defaults = defaultProviders(story_.available);
    if (!loaded_.isStrict || loaded_.providers != defaults) {
      Analyzer usual(function_, defaults);
      usualPairs_ = askAllPairs(usual, inventory_);
      usualEffects_ = askAllEffects(usual, inventory_);
    }
    if (!loaded_.isStrict)
      dropTypeTags(*function_.getParent(), inventory_);
    job_.report.file("alias.ll", moduleText(*function_.getParent()));
    story_.raw = story_.opt("alias.ll")
                     .raw("IR", Syntax::Ir, functionText(function_),
                          "-passes='require<globals-aa>,function(aa-eval)' -evaluate-aa-metadata "
                          "-print-all-alias-modref-info -disable-output");
  }

  const PassRunner& passes() {
    return passes_ ? *passes_ : passes_.emplace(loaded_.program, function_, loaded_.providers);
  }

  void walkPairs() {
    const int count = static_cast<int>(inventory_.accesses.size());
    if (count < 2)
      return;
    job_.report.phase("asking about each pair of accesses");
    const AliasMatrix matrix = askAllPairs(analyzer_, inventory_);
    const AliasMatrix& usual = usualPairs_ ? *usualPairs_ : matrix;
    result_.add(matrix);

    std::vector<LoopCost> costs;
    if (inventory_.loop)
      costs = costsOf(story_, matrix, passes().heldInLoops());
    // Going by the usual answers keeps a query on screen while its providers are switched.
    std::vector<Pair> tour = chooseTour(story_, usual, costs);
    const auto startWith = [&](Pair pair) {
      std::erase(tour, pair);
      tour.insert(tour.begin(), pair);
    };
    if (inventory_.asked)
      startWith(*inventory_.asked);
    const Cell cell = chooseCell(job_, "pair", {tour[0].first, tour[0].second}, {count, count},
                                 /*allowsDiagonal=*/false);
    startWith(Pair::of(cell.row, cell.column));
    hasOpened_ = inventory_.asked || !costs.empty();
    if (hasOpened_)
      job_.report.openOn(inventory_.asked ? "why" : "loop");

    tellMatrix(story_, matrix, usual, tour.front());
    if (inventory_.loop)
      tellLoop(story_, costs);
    for (const Pair pair : tour) {
      queries_.push_back(followQuery(analyzer_, inventory_, speller_, pair));
      tellQuery(story_, queries_.back(), static_cast<int>(queries_.size()));
    }
  }

  void walkHeldCall() {
    if (const std::optional<HeldCall> held = findHeldCall(analyzer_, inventory_)) {
      if (inventory_.loop && !hasOpened_)
        job_.report.openOn("held-call");
      tellHeldCall(story_, *held);
    }
  }

  void walkEffects() {
    job_.report.phase("asking what each instruction reads and writes");
    const EffectMatrix matrix = askAllEffects(analyzer_, inventory_);
    const EffectMatrix& usual = usualEffects_ ? *usualEffects_ : matrix;
    result_.add(matrix);
    const Cell size{static_cast<int>(matrix.effects.size()),
                    static_cast<int>(matrix.locations.size())};
    const bool hasCells = size.row > 0 && size.column > 0;
    const std::optional<AskedCall> asked = inventory_.askedCall;
    if (asked)
      job_.report.openOn(asked->isWithCall ? "call" : "effect");
    if (hasCells) {
      const bool isAsked = asked && !asked->isWithCall;
      const Cell cell =
          chooseCell(job_, "effect",
                     isAsked ? Cell{asked->call, asked->other} : chooseEffect(story_, usual), size);
      tellEffects(story_, matrix, usual,
                  followEffect(analyzer_, inventory_, speller_, cell.row, cell.column));
    }
    if (const int calls = static_cast<int>(matrix.calls.size()); calls > 1) {
      const auto placeOf = [&](int operation) {
        return static_cast<int>(llvm::find(matrix.calls, operation) - matrix.calls.begin());
      };
      const Cell cell =
          chooseCell(job_, "calls",
                     asked && asked->isWithCall ? Cell{placeOf(asked->call), placeOf(asked->other)}
                                                : chooseCalls(usual),
                     {calls, calls});
      tellCalls(story_, matrix, usual, cell,
                followCalls(analyzer_, inventory_, speller_, matrix.calls[cell.row],
                            matrix.calls[cell.column]));
    }
    if (hasCells) {
      const Scan scan = scanRange(analyzer_, inventory_, chooseRange(story_, usual));
      result_.add(scan);
      tellRange(story_, matrix, scan);
    }
  }

  void walkPasses() {
    if (std::ranges::all_of(inventory_.accesses, &Access::isOnlyAsked))
      return;
    std::vector<ClientRun> runs;
    for (const Client& client : clients) {
      job_.report.phase(say("running {}", client.name));
      runs.push_back(passes().run(client));
    }
    ClientRun& run = chooseClient(story_, runs);
    job_.report.phase(say("running {} without some of its answers", run.client->name));
    passes().findDecisive(run);
    result_.add(runs);
    result_.add(run);
    job_.report.file("before.ll", passes().input());
    tellClient(story_, runs, run,
               story_.opt("before.ll")
                   .raw("IR after the pass", Syntax::Ir, run.after.ir,
                        say("-passes='require<globals-aa>,function({})' -S", run.client->passes)));
    if (const Asked* forced = chooseForced(story_, run)) {
      const Snapshot without = passes().runWithout(*run.client, {forced->topic()});
      result_.add(*forced, without.ir != run.after.ir);
      tellLoss(story_, run, *forced, without);
    }
  }

  /// These compile the source again, so they come last, and add to steps that are already shown.
  void walkTrials() {
    job_.report.phase("trying what would change the answers");
    Trials trials(job_, loaded_, inventory_);
    const std::vector<RealCompile> real = trials.compareWithRealCompile(queries_);
    if (loaded_.program.clang)
      result_.add(real);
    for (int index = 0; index < queries_.size(); ++index) {
      const Query& query = queries_[index];
      const bool isVague = query.answer() == Answer::May;
      if (isVague || !real[index].agrees)
        tellTrials(story_, query, index + 1, isVague ? trials.findRemedies(query.pair) : Remedies{},
                   real[index]);
    }
  }

  Job& job_;
  LoadedFunction& loaded_;
  llvm::Function& function_;
  Analyzer analyzer_;
  Speller speller_;
  Inventory inventory_;
  Story story_;
  Result result_;
  std::optional<AliasMatrix> usualPairs_;
  std::optional<EffectMatrix> usualEffects_;
  std::optional<PassRunner> passes_;
  std::vector<Query> queries_;
  bool hasOpened_ = false;
};

void run(Job& job) {
  if (std::optional<LoadedFunction> loaded = loadFunction(job)) {
    job.report.phase("finding the memory accesses");
    Walk(job, *loaded).run();
  }
}

} // namespace

Lab lab() {
  return {{.name = "alias",
           .title = "Alias",
           .summary = "Which accesses can overlap, who says so, and what the answer buys",
           .options = declareOptions()},
          run};
}

} // namespace passwalk::alias
