#include "engine/labs/vectorize/facts/loop_runner.h"

#include "engine/compile/outlined.h"
#include "engine/labs/vectorize/facts/run_recorder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>

namespace passwalk::vectorize {
namespace {

constexpr std::size_t previewIterations = 32;
constexpr std::size_t previewCells = 12;
constexpr std::size_t vectorIterationsKept = 4;

template <typename Kind>
std::vector<const Kind*> survivors(const std::vector<llvm::WeakVH>& handles) {
  std::vector<const Kind*> values;
  values.reserve(handles.size());
  for (const llvm::WeakVH& handle : handles)
    values.push_back(llvm::cast_if_present<Kind>(handle));
  return values;
}

RunPlan planScalar(const ScalarLoop& scalar, const std::vector<Phi>& phis) {
  std::vector<const llvm::BasicBlock*> blocks = survivors<llvm::BasicBlock>(scalar.blocks);
  if (llvm::is_contained(blocks, nullptr))
    return {};
  return planScalarLoop(std::move(blocks), survivors<llvm::PHINode>(scalar.phis), phis);
}

void nameArrays(RunPlan& plan, const source::Names& names) {
  for (const auto& copies : plan.accesses) {
    const llvm::Instruction& first = *copies.front();
    const MemoryOperands operands = *memoryOperands(first);
    const std::optional<source::Access> access =
        names.accessAt(first.getDebugLoc().get(),
                       operands.writes ? source::Direction::Write : source::Direction::Read);
    const bool isName = access && std::ranges::all_of(access->array, llvm::isPrint);
    plan.arrays.push_back(isName ? access->array : "");
  }
}

/// Of the functions whose names start that way.
std::int64_t countCalls(const RunPlan& plan, llvm::StringRef prefix) {
  std::int64_t count = 0;
  for (const llvm::BasicBlock* block : plan.blocks)
    count += llvm::count_if(*block, [&](const llvm::Instruction& instruction) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      return call && call->getCalledOperand()->getName().starts_with(prefix);
    });
  return count;
}

/// Records one visit to the skeleton. A loop in a nest has many, and early ones may be bypassed.
class Visit {
public:
  Visit(const RunPlan& main, const RunPlan& epilogue, const RunPlan& remainder)
      : recorders_{RunRecorder(main, vectorIterationsKept),
                   RunRecorder(epilogue, vectorIterationsKept),
                   RunRecorder(remainder, previewIterations)} {}

  void observe(Role role, const llvm::BasicBlock& block, evaluate::State& state) {
    if (isOver())
      return;
    if (path_.empty() || path_.back() != role)
      path_.push_back(role);
    for (RunRecorder& run : recorders_)
      run.observe(block, state);
  }

  bool isOver() const { return !path_.empty() && path_.back() == Role::Exit; }
  bool reachedMainLoop() const { return recorders_[0].run().count > 0; }
  std::int64_t scalarTrips() const { return recorders_[2].run().count; }
  Execution execution() const {
    return {path_, recorders_[0].run(), recorders_[1].run(), recorders_[2].run()};
  }

private:
  std::vector<Role> path_;
  std::array<RunRecorder, 3> recorders_;
};

} // namespace

LoopRunner::LoopRunner(llvm::Loop& original, llvm::Loop& copy, const LoopFacts& facts,
                       const source::Names& names)
    : facts_(facts), names_(names), original_(*original.getHeader()->getParent()),
      copy_(*copy.getHeader()->getParent()), preheader_(copy.getLoopPreheader()),
      sizeInputs_(sizeInputsOf(original, facts, names)),
      originalPart_(evaluate::partOf(original.getBlocks())),
      copyPart_(evaluate::partOf(copy.getBlocks())),
      scalar_(planScalar(handlesTo(original), facts.phis)) {
  nameArrays(scalar_, names_);
}

void LoopRunner::followSkeleton(const ScalarLoop& scalar, const Roles& roles, int interleave) {
  roles_ = roles;
  copyPart_.entries.assign(llvm::succ_begin(preheader_), llvm::succ_end(preheader_));
  const auto blocksWith = [&](Role role) {
    std::vector<const llvm::BasicBlock*> blocks;
    for (const llvm::BasicBlock& block : copy_)
      if (roles.lookup_or(&block, Role::Exit) == role)
        blocks.push_back(&block);
    return blocks;
  };
  const auto plan = [&](Role body, Role middle, int parts) {
    const std::vector<const llvm::BasicBlock*> middles = blocksWith(middle);
    return planVectorLoop(blocksWith(body), middles.empty() ? nullptr : middles.front(),
                          facts_.phis, parts);
  };
  main_ = plan(Role::Body, Role::Middle, interleave);
  epilogue_ = plan(Role::EpilogueBody, Role::EpilogueMiddle, 1);
  remainder_ = planScalar(scalar, facts_.phis);
  for (RunPlan* each : {&main_, &epilogue_, &remainder_})
    nameArrays(*each, names_);
}

Preview LoopRunner::preview(const evaluate::Inputs& inputs, bool isAlone) const {
  Preview preview;
  const auto noteArray = [&](const llvm::Value& array, const std::string& name,
                             evaluate::State& state) {
    if (std::ranges::count(facts_.parameters, name, &Parameter::name) == 0)
      return;
    if (array.getType()->isPointerTy())
      preview.data[name] = state.numbersAt(state.peek(array).front(), previewCells);
    else if (array.getType()->isFloatingPointTy())
      preview.data[name] = {evaluate::numberText(state.peek(array).front(), *array.getType())};
  };
  RunRecorder recorder(scalar_, previewIterations);
  const auto observe = [&](const llvm::BasicBlock& block, evaluate::State& state) {
    recorder.observe(block, state);
    if (recorder.run().iterations.size() == previewIterations)
      state.dismiss();
    if (!block.isEntryBlock())
      return;
    for (const llvm::Argument& argument : original_.args())
      noteArray(argument, evaluate::inputName(argument), state);
    for (const llvm::GlobalVariable& global : original_.getParent()->globals())
      noteArray(global, global.getName().str(), state);
  };
  preview.stop =
      evaluate::run({original_, {}, observe, isAlone ? &originalPart_ : nullptr}, inputs).stop;
  preview.loop = recorder.run();
  return preview;
}

Execution LoopRunner::execute(const evaluate::Inputs& inputs, bool isAlone) const {
  if (!isAlone && isOutlinedBody(original_))
    return {.comparison = {.stop = {{evaluate::Stop::Kind::Unsupported,
                                     "it hands the loop to OpenMP's threads"}}}};
  std::optional<Visit> visit;
  Execution longest;
  const auto observe = [&](const llvm::BasicBlock& block, evaluate::State& state) {
    if (&block == preheader_ && (!visit || !visit->reachedMainLoop())) {
      if (visit && visit->scalarTrips() > longest.remainder.count)
        longest = visit->execution();
      visit.emplace(main_, epilogue_, remainder_);
    }
    if (!visit)
      return;
    visit->observe(roles_.lookup_or(&block, Role::Exit), block, state);
    if (visit->isOver() && visit->reachedMainLoop())
      state.dismiss();
  };
  std::vector<const llvm::BasicBlock*> bodies = main_.blocks;
  llvm::append_range(bodies, epilogue_.blocks);
  evaluate::Agreement comparison =
      evaluate::compare({.function = original_, .part = isAlone ? &originalPart_ : nullptr},
                        {copy_, bodies, observe, isAlone ? &copyPart_ : nullptr}, inputs);
  const bool isLastBest =
      visit && (visit->reachedMainLoop() || visit->scalarTrips() >= longest.remainder.count);
  Execution execution = isLastBest ? visit->execution() : std::move(longest);
  execution.comparison = std::move(comparison);
  execution.unfuses =
      evaluate::fusesMultiplyAdd(original_) &&
      std::ranges::any_of(facts_.phis, [](const Phi& phi) { return phi.recurKind == "FMulAdd"; }) &&
      countCalls(main_, "llvm.fmuladd") < countCalls(scalar_, "llvm.fmuladd");
  if (execution.comparison.verdict == evaluate::Agreement::Verdict::Same &&
      countCalls(main_, "_ZGV") > 0)
    execution.comparison.reason = "the vector library's functions were computed like the scalar "
                                  "ones; the real ones may differ in the last digits";
  return execution;
}

} // namespace passwalk::vectorize
