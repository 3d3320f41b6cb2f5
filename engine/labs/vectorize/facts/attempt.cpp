#include "engine/labs/vectorize/facts/attempt.h"

#include "engine/labs/vectorize/facts/analysis.h"
#include "engine/labs/vectorize/facts/skeleton.h"
#include "engine/labs/vectorize/facts/stage_recorder.h"
#include "engine/passes/ir_text.h"
#include "engine/passes/pipeline.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace passwalk::vectorize {
namespace {

constexpr std::size_t previewIterations = 32;
constexpr std::size_t previewCells = 12;
constexpr std::size_t vectorIterationsKept = 4;

ScalarLoop handlesTo(llvm::Loop& loop) {
  ScalarLoop scalar{
      loop.getLoopPreheader(), loop.getHeader(), {loop.block_begin(), loop.block_end()}};
  for (llvm::PHINode& phi : loop.getHeader()->phis())
    scalar.phis.emplace_back(&phi);
  for (llvm::BasicBlock& block : *loop.getHeader()->getParent())
    scalar.oldBlocks.emplace_back(&block);
  return scalar;
}

void readDecision(Outcome& outcome, const Remark& remark) {
  if (remark.name != "Vectorized" && remark.name != "Interleaved")
    return;
  outcome.transformed = true;
  for (const auto& [key, value] : remark.arguments) {
    llvm::StringRef number = value;
    if (key == "VectorizationFactor") {
      outcome.isScalable = number.consume_front("vscale x ");
      outcome.width = parseInteger(number).value_or(1);
    } else if (key == "InterleaveCount") {
      outcome.interleave = parseInteger(number).value_or(1);
    }
  }
}

template <typename Kind>
std::vector<const Kind*> survivors(const std::vector<llvm::WeakVH>& handles) {
  std::vector<const Kind*> values;
  values.reserve(handles.size());
  for (const llvm::WeakVH& handle : handles)
    values.push_back(llvm::cast_if_present<Kind>(handle));
  return values;
}

StagePlan planScalar(const ScalarLoop& scalar, const std::vector<Phi>& phis) {
  std::vector<const llvm::BasicBlock*> blocks = survivors<llvm::BasicBlock>(scalar.blocks);
  if (llvm::is_contained(blocks, nullptr))
    return {};
  return planScalarLoop(std::move(blocks), survivors<llvm::PHINode>(scalar.phis), phis);
}

/// Records one visit to the skeleton. A loop in a nest has many, and early ones may be bypassed.
class Visit {
public:
  Visit(const StagePlan& main, const StagePlan& epilogue, const StagePlan& remainder)
      : stages_{StageRecorder(main, vectorIterationsKept),
                StageRecorder(epilogue, vectorIterationsKept),
                StageRecorder(remainder, previewIterations)} {}

  void observe(Role role, const llvm::BasicBlock& block, evaluate::State& state) {
    if (isOver())
      return;
    if (path_.empty() || path_.back() != role)
      path_.push_back(role);
    for (StageRecorder& stage : stages_)
      stage.observe(block, state);
  }

  bool isOver() const { return !path_.empty() && path_.back() == Role::Exit; }
  bool reachedMainLoop() const { return stages_[0].stage().count > 0; }
  Execution execution() const {
    return {path_, stages_[0].stage(), stages_[1].stage(), stages_[2].stage()};
  }

private:
  std::vector<Role> path_;
  std::array<StageRecorder, 3> stages_;
};

} // namespace

struct Attempt::Parts {
  std::vector<const llvm::BasicBlock*> blocksWith(Role role) const {
    std::vector<const llvm::BasicBlock*> blocks;
    for (const llvm::BasicBlock& block : *copy)
      if (roles.lookup_or(&block, Role::Exit) == role)
        blocks.push_back(&block);
    return blocks;
  }

  StagePlan planVector(Role body, Role middle, int interleave) const {
    const std::vector<const llvm::BasicBlock*> middles = blocksWith(middle);
    return planVectorLoop(blocksWith(body), middles.empty() ? nullptr : middles.front(), facts.phis,
                          interleave);
  }

  Pipeline& pipeline;
  llvm::Function& original;
  LoopFacts facts;
  StagePlan originalPlan;
  llvm::Function* copy = nullptr;
  ScalarLoop scalar;
  Outcome outcome;
  Roles roles;
};

Attempt::Attempt(llvm::Loop& loop, Pipeline& pipeline)
    : parts_(std::make_unique<Parts>(pipeline, *loop.getHeader()->getParent(),
                                     describeLoop(loop, pipeline))) {
  Parts& parts = *parts_;
  parts.originalPlan = planScalar(handlesTo(loop), parts.facts.phis);
  llvm::ValueToValueMapTy copies;
  llvm::Function& copy = *(parts.copy = llvm::CloneFunction(&parts.original, copies));
  copy.setName(parts.original.getName() + ".vectorized");
  const auto& loops = pipeline.get<llvm::LoopAnalysis>(copy);
  llvm::Loop* chosen = loops.getLoopFor(llvm::cast<llvm::BasicBlock>(copies[loop.getHeader()]));
  std::set<const llvm::BasicBlock*> others;
  for (llvm::Loop* other : loops.getLoopsInPreorder())
    if (other != chosen) {
      llvm::addStringMetadataToLoop(other, "llvm.loop.isvectorized", 1);
      others.insert(other->getHeader());
    }
  parts.scalar = handlesTo(*chosen);

  RemarkLog log(copy.getContext());
  pipeline.run(copy, "loop-vectorize");
  for (Remark& remark : log.take()) {
    readDecision(parts.outcome, remark);
    if (!others.contains(remark.block))
      parts.outcome.remarks.push_back(std::move(remark));
  }
  if (!parts.outcome.transformed)
    return;
  parts.roles = assignRoles(copy, parts.scalar);
  describeSkeleton(parts.outcome, copy, parts.roles, parts.scalar, parts.facts.phis);
}

Attempt::~Attempt() {
  parts_->pipeline.forget(*parts_->copy);
  parts_->copy->eraseFromParent();
}

const LoopFacts& Attempt::loop() const {
  return parts_->facts;
}

const Outcome& Attempt::outcome() const {
  return parts_->outcome;
}

std::string Attempt::vectorizedIr() const {
  return functionText(*parts_->copy);
}

Preview Attempt::preview(const evaluate::Inputs& inputs) const {
  const llvm::Function& function = parts_->original;
  Preview preview;
  const auto noteArray = [&](const llvm::Value& array, const std::string& name,
                             evaluate::State& state) {
    if (std::ranges::count(loop().parameters, name, &Parameter::name) == 0)
      return;
    if (array.getType()->isPointerTy())
      preview.data[name] = state.numbersAt(state.peek(array).front(), previewCells);
    else if (array.getType()->isFloatingPointTy())
      preview.data[name] = {evaluate::numberText(state.peek(array).front(), *array.getType())};
  };
  StageRecorder recorder(parts_->originalPlan, previewIterations);
  const auto observe = [&](const llvm::BasicBlock& block, evaluate::State& state) {
    recorder.observe(block, state);
    if (recorder.stage().iterations.size() == previewIterations)
      state.dismiss();
    if (!block.isEntryBlock())
      return;
    for (const llvm::Argument& argument : function.args())
      noteArray(argument, evaluate::inputName(argument), state);
    for (const llvm::GlobalVariable& global : function.getParent()->globals())
      noteArray(global, global.getName().str(), state);
  };
  evaluate::run({.function = function, .observer = observe}, inputs);
  preview.loop = recorder.stage();
  return preview;
}

Execution Attempt::execute(const evaluate::Inputs& inputs) const {
  const Parts& parts = *parts_;
  const StagePlan main = parts.planVector(Role::Body, Role::Middle, parts.outcome.interleave);
  const StagePlan epilogue = parts.planVector(Role::EpilogueBody, Role::EpilogueMiddle, 1);
  const StagePlan remainder = planScalar(parts.scalar, parts.facts.phis);
  std::optional<Visit> visit;
  const auto observe = [&](const llvm::BasicBlock& block, evaluate::State& state) {
    if (&block == parts.scalar.preheader && (!visit || !visit->reachedMainLoop()))
      visit.emplace(main, epilogue, remainder);
    if (!visit)
      return;
    visit->observe(parts.roles.lookup_or(&block, Role::Exit), block, state);
    if (visit->isOver() && visit->reachedMainLoop())
      state.dismiss();
  };
  std::vector<const llvm::BasicBlock*> bodies = main.blocks;
  llvm::append_range(bodies, epilogue.blocks);
  evaluate::Comparison comparison =
      evaluate::compare({parts.original}, {*parts.copy, bodies, observe}, inputs);
  Execution execution = visit ? visit->execution() : Execution{};
  execution.comparison = std::move(comparison);
  return execution;
}

} // namespace passwalk::vectorize
