#include "engine/labs/vectorize/facts/prepared_function.h"

#include "engine/compile/real_pipeline.h"
#include "engine/frontend/lines.h"
#include "engine/frontend/unseen_work.h"
#include "engine/frontend/work.h"
#include "engine/labs/vectorize/facts/analysis.h"
#include "engine/labs/vectorize/facts/cost_survey.h"
#include "engine/labs/vectorize/facts/loop_copy.h"
#include "engine/labs/vectorize/facts/preparation.h"
#include "engine/passes/ir_text.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace passwalk::vectorize {
namespace {

/// An OpenMP loop is marked with the extent of its pragma, so the body counts too.
LineRange linesOf(const llvm::Loop& loop) {
  const int first = lineOfLoop(&loop);
  LineRange range{first, std::max(first, userLine(loop.getLocRange().getEnd().get()))};
  const llvm::DILocation* start = userLocation(loop.getStartLoc().get());
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& instruction : *block)
      for (const llvm::DILocation* at = instruction.getDebugLoc().get(); at && start;
           at = at->getInlinedAt())
        if (at->getScope()->getSubprogram() == start->getScope()->getSubprogram())
          range.last = std::max(range.last, static_cast<int>(at->getLine()));
  return range;
}

std::vector<LineRange> surroundingsOf(const llvm::Loop& loop) {
  std::vector<LineRange> ranges;
  for (const llvm::Loop* round = &loop; round; round = round->getParentLoop())
    ranges.push_back(linesOf(*round));
  for (const llvm::DILocation* at = userLocation(loop.getStartLoc().get());
       at && (at = userLocation(at->getInlinedAt()));)
    ranges.push_back({userLine(at), userLine(at)});
  return ranges;
}

/// Says what `#pragma clang loop` would say. A real pragma wins.
void addHints(llvm::Loop& loop, const Configuration& configuration) {
  const auto hint = [&](const char* name, int value) {
    if (value > 0 && !llvm::findOptionMDForLoop(&loop, name))
      llvm::addStringMetadataToLoop(&loop, name, value);
  };
  hint("llvm.loop.vectorize.width", configuration.width);
  hint("llvm.loop.vectorize.scalable.enable",
       configuration.width > 1 && configuration.target.isScalable);
  hint("llvm.loop.interleave.count", configuration.interleave);
  hint("llvm.loop.vectorize.predicate.enable", configuration.foldsTail);
}

/// A width that the user sets beats flags that switch the vectorizer off.
void followFlags(Configuration& configuration, const Pipeline::Hooks& hooks) {
  if (!hooks.tune)
    return;
  llvm::PipelineTuningOptions tuning;
  hooks.tune(tuning);
  configuration.vectorizes = tuning.LoopVectorization || configuration.width > 0;
  configuration.interleaves = tuning.LoopInterleaving;
}

Vectorizer vectorizerFor(const Configuration& configuration, Pipeline& pipeline) {
  Vectorizer vectorizer{pipeline};
  std::vector<std::string> parameters;
  if (!configuration.interleaves)
    parameters.emplace_back("interleave-forced-only");
  if (!configuration.vectorizes)
    parameters.emplace_back("vectorize-forced-only");
  if (!parameters.empty())
    vectorizer.pass += say("<{}>", join(parameters, ";"));
  // LLVM takes a forced width as leave to reorder floats, which only fast-math should give.
  if (configuration.width > 0)
    vectorizer.flags.push_back({"hints-allow-reordering", "false"});
  return vectorizer;
}

/// `-fveclib=libmvec`, as `opt` spells it.
std::string vectorLibraryFlag(const UserFlags& flags) {
  static const std::map<std::string, std::string> names{{"libmvec", "LIBMVEC"},
                                                        {"SLEEF", "sleefgnuabi"}};
  for (llvm::StringRef word : llvm::reverse(flags.words))
    if (word.consume_front("-fveclib="))
      return "-vector-library=" + (names.contains(word.str()) ? names.at(word.str()) : word.str());
  return "";
}

/// OpenMP's own loops before and after a reduction, which stand at the user's pragma.
bool mergesThreadsResults(const llvm::Loop& loop) {
  const llvm::StringRef name = loop.getHeader()->getName();
  return loop.isOutermost() && (name.starts_with("atomic_cont") || name.starts_with("omp.array"));
}

/// A pass may drop a loop's mark and keep the loop. An OpenMP loop's mark stands at the pragma.
bool isStill(const llvm::Loop& loop, const LostLoop& lost) {
  const int line = lineOfLoop(&loop);
  if (lost.line == line || loop.getLoopID())
    return lost.line == line;
  if (loop.getHeader()->getName().starts_with("omp.inner"))
    return loop.getLoopLatch() &&
           userLine(*loop.getLoopLatch()->getTerminator()) == lost.lastLine + 1;
  return (lost.fate == LostLoop::Fate::Merged || lost.fate == LostLoop::Fate::Deleted) &&
         lost.pass != "loop-deletion" && lost.line < line && line <= lost.lastLine;
}

bool hasRestrict(const llvm::Function& function) {
  return llvm::any_of(function.args(),
                      [](const llvm::Argument& each) {
                        return each.hasNoAliasAttr() && !each.hasStructRetAttr();
                      }) ||
         llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
           return instruction.hasMetadata(llvm::LLVMContext::MD_noalias);
         });
}

} // namespace

PreparedFunction::PreparedFunction(const Program& program, llvm::Function& function,
                                   const std::string& name, Configuration configuration)
    : program_(program), names_(program), configuration_(std::move(configuration)) {
  const RemarkLog silence(*program.context);
  Arrival arrival{.bodies = {&function}};
  if (program.isPrepared)
    applyToIr(function, configuration_);
  else
    arrival = optimizeUpToVectorizer(program, function, configuration_);
  lost_ = std::move(arrival.lost);
  for (const auto* hosts : {&arrival.callers, &arrival.bodies})
    remains_ = hosts->empty() ? remains_ : hosts->front();
  for (llvm::Function* body : arrival.bodies.empty() ? arrival.callers : arrival.bodies) {
    UnseenWork::noteIn(*body);
    usesRestrict_ |= hasRestrict(*body);
  }
  if (!lost_.empty() && lost_.front().fate == LostLoop::Fate::NotOptimized)
    return;

  const Pipeline::Hooks hooks = hooksLikeClang(program);
  followFlags(configuration_, hooks);
  pipeline_ = std::make_unique<Pipeline>(*program.module, hooks);
  vectorizer_.emplace(vectorizerFor(configuration_, *pipeline_));
  if (!program.isPrepared)
    pipeline_->run("require<globals-aa>");
  for (llvm::Function* body : arrival.bodies)
    addLoops(*body, std::not_fn(mergesThreadsResults));
  for (llvm::Function* caller : arrival.callers)
    addLoops(*caller, [&](const llvm::Loop& loop) {
      return comesFrom(loop.getStartLoc().get(), arrival.origin);
    });
  placeLoops(name, arrival.callers);
}

PreparedFunction::~PreparedFunction() = default;

void PreparedFunction::addLoops(llvm::Function& host,
                                const std::function<bool(const llvm::Loop&)>& belongs) {
  pipeline_->run(host, "loop-simplify,lcssa");
  for (llvm::Loop* loop : pipeline_->get<llvm::LoopAnalysis>(host).getLoopsInPreorder()) {
    if (!belongs(*loop))
      continue;
    for (const LostLoop& lost : lost_)
      if (isStill(*loop, lost) && !loop->getHeader()->getName().starts_with("omp.inner"))
        writtenLines_[loop] = lost.line;
    std::erase_if(lost_, [&](const LostLoop& lost) { return isStill(*loop, lost); });
    if (loop->isInnermost()) {
      addHints(*loop, configuration_);
      loops_.push_back(loop);
    }
  }
}

void PreparedFunction::placeLoops(const std::string& name,
                                  const std::vector<llvm::Function*>& callers) {
  std::ranges::stable_sort(loops_, {}, lineOfLoop);
  std::map<int, int> copies;
  for (const llvm::Loop* loop : loops_) {
    const llvm::Function* host = loop->getHeader()->getParent();
    const LineRange lines = linesOf(*loop);
    places_.push_back(
        {.function = name,
         .line = lines.first,
         .writtenLine = writtenLines_.contains(loop) ? writtenLines_[loop] : lines.first,
         .lastLine = lines.last,
         .copy = copies[lines.first]++,
         .caller = llvm::is_contained(callers, host) ? functionName(*host) : "",
         .surroundings = surroundingsOf(*loop),
         .work = workIn(*loop),
         .isLibrarys = names_.loop(*loop).kind == source::Loop::Kind::Library});
  }
  for (LoopPlace& place : places_)
    place.copies = copies[place.line];
}

Attempt PreparedFunction::vectorize(std::size_t loop) {
  return {*loops_.at(loop), *vectorizer_, names_, lost_};
}

Outcome PreparedFunction::decide(std::size_t loop) {
  return LoopCopy(*loops_.at(loop), *vectorizer_).outcome;
}

Costs PreparedFunction::costs(std::size_t loop, const Outcome& outcome) {
  if (outcome.neverRuns)
    return {};
  return surveyCosts(*loops_.at(loop), *vectorizer_, outcome, names_);
}

RunTimeChecks PreparedFunction::checks(std::size_t loop) {
  return findRunTimeChecks(*loops_.at(loop), *pipeline_, names_);
}

std::optional<FinalLoop> PreparedFunction::finish(std::size_t loop, const WidthCost* forced) {
  if (program_.isPrepared || program_.module->getTargetTriple().isGPU())
    return std::nullopt;
  if (forced)
    return finishLoop(program_, *copyAtWidth(*loops_.at(loop), *vectorizer_, *forced));
  return finishLoop(program_, LoopCopy(*loops_.at(loop), *vectorizer_));
}

const llvm::Function* PreparedFunction::hostOf(std::size_t loop) const {
  return loop < loops_.size() ? loops_[loop]->getHeader()->getParent() : remains_;
}

std::string PreparedFunction::ir(std::size_t loop) const {
  return hostOf(loop) ? functionText(*hostOf(loop)) : "";
}

std::string PreparedFunction::input(std::size_t loop) const {
  return moduleText(*program_.module, hostOf(loop));
}

std::string PreparedFunction::optArguments() const {
  const std::string& pass = vectorizer_->pass;
  std::vector<std::string> words{
      pass.ends_with('>') ? say("-passes='{}'", pass) : "-passes=" + pass,
      "-pass-remarks=loop-vectorize -pass-remarks-analysis=loop-vectorize",
      spellFlags(vectorizer_->flags), vectorLibraryFlag(program_.flags)};
  std::erase(words, "");
  return join(words, " ");
}

} // namespace passwalk::vectorize
