#include "engine/labs/alias/facts/pass_runner.h"

#include "engine/labs/alias/facts/analyzer.h"
#include "engine/labs/alias/facts/outliner.h"
#include "engine/passes/ir_text.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace passwalk::alias {
namespace {

/// The search reruns the pass. Large modules get fewer runs, but enough to find one answer.
constexpr int mostRuns = 96;
constexpr int fewestRuns = 20;
constexpr int instructionBudget = 20'000;

/// Notes each question that a pass asks, and has those on the withheld topics overruled.
class Listener {
public:
  Listener(Outliner& outliner, const std::set<std::string>& withheld)
      : outliner_(outliner), withheld_(withheld) {}

  void hear(Exchange& exchange) {
    ++heard_;
    // What BasicAA asks itself on the way to an answer is not the pass's question. What it asks
    // about a call's arguments is.
    aboutCall_.resize(exchange.depth);
    const bool isPasses = aboutCall_.empty() || aboutCall_.back();
    aboutCall_.push_back(exchange.firstCall != nullptr);
    const auto* builtIn = llvm::dyn_cast_or_null<llvm::IntrinsicInst>(exchange.firstCall);
    if (!isPasses || (builtIn && builtIn->doesNotAccessMemory()))
      return;
    Asked asked{.first = nameOf(exchange.firstCall, exchange.first),
                .second = nameOf(exchange.secondCall, exchange.second),
                .firstLabel = labelOf(exchange.firstCall, exchange.first),
                .secondLabel = labelOf(exchange.secondCall, exchange.second),
                .isAboutCall = exchange.firstCall != nullptr};
    if (!asked.isAboutCall && asked.second < asked.first) {
      std::swap(asked.first, asked.second);
      std::swap(asked.firstLabel, asked.secondLabel);
    }
    exchange.overruled = withheld_.contains(asked.topic());
    questions_.emplace_back(heard_ - 1, std::move(asked));
  }

  /// Joins the questions with their answers, and merges repeats.
  std::vector<Asked> summarise(const std::vector<Exchange>& exchanges) {
    std::vector<Asked> distinct;
    std::map<std::string, std::size_t> places;
    for (auto& [index, asked] : questions_) {
      asked.answer = exchanges[index].answer();
      asked.effect = intersectionOf(exchanges[index].replies);
      asked.provider = deciderOf(exchanges[index].replies);
      const auto [place, isNew] =
          places.emplace(asked.topic() + asked.answerName(), distinct.size());
      if (isNew)
        distinct.push_back(asked);
      ++distinct[place->second].times;
    }
    return distinct;
  }

private:
  std::string nameOf(const llvm::CallBase* call, const llvm::MemoryLocation& location) {
    return call ? outliner_.call(*call) : outliner_.place(location);
  }

  std::string labelOf(const llvm::CallBase* call, const llvm::MemoryLocation& location) {
    return call ? outliner_.call(*call) : outliner_.label(location);
  }

  Outliner& outliner_;
  const std::set<std::string>& withheld_;
  std::size_t heard_ = 0;
  /// For each question that is open.
  std::vector<bool> aboutCall_;
  /// By the index of their exchanges.
  std::vector<std::pair<std::size_t, Asked>> questions_;
};

void addUsers(const llvm::Value& value, llvm::SetVector<const llvm::Function*>& functions) {
  for (const llvm::User* user : value.users())
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user))
      functions.insert(instruction->getFunction());
    else if (llvm::isa<llvm::ConstantExpr>(user))
      addUsers(*user, functions);
}

/// Each run works on a copy, which needs only the bodies that can sway GlobalsAA: those that use
/// a variable of the file's own, and whatever they or `function` call.
std::set<const llvm::GlobalValue*> neededBeside(const llvm::Function& function) {
  llvm::SetVector<const llvm::Function*> needed;
  needed.insert(&function);
  for (const llvm::GlobalVariable& global : function.getParent()->globals())
    if (global.hasLocalLinkage() && !global.isConstant())
      addUsers(global, needed);
  for (std::size_t next = 0; next < needed.size(); ++next)
    for (const llvm::Instruction& instruction : llvm::instructions(*needed[next]))
      for (const llvm::Value* operand : instruction.operand_values())
        if (const auto* callee = llvm::dyn_cast<llvm::Function>(operand))
          needed.insert(callee);
  return {needed.begin(), needed.end()};
}

std::vector<Asked*> definiteAnswers(ClientRun& run) {
  std::vector<Asked*> answers;
  for (Asked& asked : run.asked)
    if (asked.isDefinite())
      answers.push_back(&asked);
  return answers;
}

} // namespace

PassRunner::PassRunner(const Program& program, const llvm::Function& function, Providers providers)
    : program_(program), providers_(std::move(providers)) {
  llvm::ValueToValueMapTy copies;
  const std::set<const llvm::GlobalValue*> needed = neededBeside(function);
  module_ = llvm::CloneModule(*function.getParent(), copies, [&](const llvm::GlobalValue* value) {
    return !llvm::isa<llvm::Function>(value) || needed.contains(value);
  });
  auto* copy = llvm::cast<llvm::Function>(copies[&function]);

  // LICM hoists a load only from a body that is sure to run, which rotation makes it.
  if (!program.isPrepared)
    Pipeline(*module_).run(*copy, "loop(loop-rotate)");
  outliner_ = std::make_unique<Outliner>(program, *copy);
}

PassRunner::~PassRunner() = default;

std::string PassRunner::input() const {
  return moduleText(*module_);
}

ClientRun PassRunner::attempt(const Client& client, const std::set<std::string>& withheld,
                              Grant grant) const {
  llvm::ValueToValueMapTy copies;
  const std::unique_ptr<llvm::Module> module = llvm::CloneModule(*module_, copies);
  Outliner outliner(program_, *outliner_, copies);
  llvm::Function& function = outliner.function();
  Analyzer analyzer(function, providers_);
  // Loop passes bring loops into this form first, which is not their own doing.
  if (client.passes.starts_with("loop"))
    analyzer.pipeline.run(function, "loop-simplify,lcssa");

  ClientRun run{.client = &client, .before = outliner.snapshot()};

  Listener listener(outliner, withheld);
  analyzer.recorder.take();
  analyzer.recorder.grantsNoAlias = grant != Grant::Nothing;
  analyzer.recorder.grantsNoModRef = grant == Grant::NoAliasOrModRef;
  analyzer.recorder.onQuestion = [&](Exchange& exchange) { listener.hear(exchange); };
  analyzer.pipeline.run(function, client.passes);
  run.asked = listener.summarise(analyzer.recorder.take());
  run.after = outliner.snapshot();
  return run;
}

ClientRun PassRunner::run(const Client& client) const {
  ClientRun run = attempt(client, {});
  run.needsAnswers = run.changes() && dependsOn(run, definiteAnswers(run));
  run.isHeldBack = !run.changes() && !std::ranges::all_of(run.asked, &Asked::isDefinite) &&
                   attempt(client, {}, Grant::NoAliasOrModRef).changes();
  return run;
}

Snapshot PassRunner::runWithout(const Client& client, const std::set<std::string>& topics) const {
  return attempt(client, topics).after;
}

std::vector<OutlineLine> PassRunner::heldInLoops() const {
  std::vector<OutlineLine> held = attempt(clients.front(), {}).after.outline;
  const Snapshot freed = attempt(clients.front(), {}, Grant::NoAlias).after;
  std::erase_if(held, [&](const OutlineLine& own) {
    return own.loopDepth == 0 || llvm::any_of(freed.outline, [&](const OutlineLine& other) {
             return other.text == own.text && other.line == own.line &&
                    other.loopDepth >= own.loopDepth;
           });
  });
  return held;
}

bool PassRunner::dependsOn(const ClientRun& run, std::span<Asked* const> answers) const {
  std::set<std::string> topics;
  for (const Asked* asked : answers)
    topics.insert(asked->topic());
  return !topics.empty() && runWithout(*run.client, topics).ir != run.after.ir;
}

/// The result is known to depend on the suspects as a whole.
void PassRunner::bisect(ClientRun& run, std::span<Asked* const> suspects, int& runsLeft) const {
  if (suspects.size() == 1) {
    suspects.front()->decisive = true;
    return;
  }
  for (const auto half :
       {suspects.first(suspects.size() / 2), suspects.subspan(suspects.size() / 2)}) {
    if (runsLeft-- <= 0)
      run.searchCutShort = true;
    else if (dependsOn(run, half))
      bisect(run, half, runsLeft);
  }
}

void PassRunner::findDecisive(ClientRun& run) const {
  const int size = static_cast<int>(module_->getInstructionCount());
  int runsLeft = std::clamp(instructionBudget / size, fewestRuns, mostRuns);
  if (run.needsAnswers)
    bisect(run, definiteAnswers(run), runsLeft);
}

} // namespace passwalk::alias
