#include "engine/polyhedral/model/shown_sizes.h"

#include "engine/polyhedral/loop_summary.h"
#include "engine/polyhedral/model/modelled_copy.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace passwalk::polyhedral {
namespace {

constexpr int filesOwnSizes = std::numeric_limits<int>::max();
/// The first two are for code that depends on whether a size, or its half, is odd.
constexpr std::array largerSizes{9, 10, 16, 32, 48, 64};

/// What Polly makes of a function at some sizes.
struct Portrait {
  long loops = 0;
  long modelled = 0;
  /// The loops that are known to run at most once.
  long singleTrips = 0;
  long stores = 0;
  /// Empty unless they were asked for.
  std::vector<LoopSummary> verdicts;
};

Portrait portraitOf(const Program& program, llvm::Function& function, const PollyOptions& options) {
  const ModelledCopy copy(function, source::Names(program), options);
  return {
      std::ssize(copy.loops()), copy.countModelled(),
      llvm::count_if(copy.loops(),
                     [&](const llvm::Loop* loop) {
                       const unsigned tests =
                           copy.detection->evolution().getSmallConstantMaxTripCount(loop);
                       return tests > 0 && tests <= (loop->isRotatedForm() ? 1 : 2);
                     }),
      llvm::count_if(llvm::instructions(copy.detection->function), llvm::IsaPred<llvm::StoreInst>)};
}

/// At a small N, `for (i = 16; i < N; i++)` and the `else` of `if (i < 10)` never run, and
/// `A[i][500]` is out of bounds.
bool losesCode(const Portrait& shown, const Portrait& own) {
  return shown.loops < own.loops || shown.modelled < own.modelled || shown.stores < own.stores;
}

/// At a small N, `a[i] = a[i - 8]` and `h[i % 16]++` never meet a cell twice, and one tile is all.
bool judgesOtherwise(const Portrait& shown, const Portrait& own) {
  // The length of a section goes with the sizes.
  const auto gist = [](const LoopSummary& loop) {
    return llvm::StringRef(loop.reason).take_until([](char each) {
      return each == '[' || each == ')';
    });
  };
  return shown.singleTrips > own.singleTrips ||
         llvm::any_of(llvm::zip(shown.verdicts, own.verdicts), [&](const auto& both) {
           const auto& [small, large] = both;
           return small.line == large.line && small.isParallel && large.isParallel &&
                  gist(small) != gist(large);
         });
}

/// Spares most functions the comparison of verdicts. It takes a number that is neither tiny nor a
/// loop's bound: an offset, a factor, a step, a limit, a mask or a fixed subscript.
bool hasLongReach(const Job& job, const Program& program, const llvm::Function& function) {
  const auto isSize = [&](std::int64_t number) {
    return llvm::any_of(program.sizeMacros, [&](const SizeMacro& macro) {
      const int shown = job.settings.number("param." + macro.name);
      return shown != macro.value && shown - 2 <= number && number <= shown;
    });
  };
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& each) {
    const auto* cell =
        llvm::dyn_cast_if_present<llvm::GEPOperator>(llvm::getLoadStorePointerOperand(&each));
    if (cell && cell->hasAllConstantIndices() && !cell->hasAllZeroIndices() &&
        !cell->getSourceElementType()->isStructTy())
      return true;
    const bool isTest = llvm::isa<llvm::ICmpInst>(each);
    const bool isBound = isTest && each.getParent()->getName().contains(".cond");
    return (isTest || llvm::isa<llvm::BinaryOperator, llvm::StoreInst>(each)) &&
           llvm::any_of(each.operand_values(), [&](const llvm::Value* operand) {
             const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand);
             const std::int64_t value =
                 number ? number->getValue().abs().getLimitedValue(INT_MAX) : 0;
             return value > 2 && !(isBound && isSize(value));
           });
  });
}

struct Resized {
  Program program;
  /// Null if the source does not compile at these sizes.
  llvm::Function* function = nullptr;
  Portrait portrait;
};

Resized resized(const Job& job, const llvm::Function& function, int shownSize,
                const PollyOptions& options) {
  Report unheard([](const Trace&) {});
  Settings unseen = job.settings.reportingTo(unheard);
  Job trial{job.request, unseen, unheard};
  std::optional<Program> program = loadAtSmallSizes(trial, shownSize);
  llvm::Function* same = program ? program->module->getFunction(function.getName()) : nullptr;
  if (!same)
    return {};
  Portrait portrait = portraitOf(*program, *same, options);
  return {std::move(*program), same, std::move(portrait)};
}

std::vector<LoopSummary> verdictsOn(const Program& program, llvm::Function& function) {
  return summariseLoops(program, source::Names(program), function);
}

} // namespace

llvm::Function* growUntilFaithful(Job& job, Program& program, llvm::Function& function,
                                  const PollyOptions& options) {
  const auto isLargeBound = [](const SizeMacro& macro) {
    return macro.boundsLoop && macro.value > usualShownSize;
  };
  if (llvm::none_of(program.sizeMacros, isLargeBound))
    return &function;
  Portrait shown = portraitOf(program, function, options);
  const bool comparesVerdicts = hasLongReach(job, program, function);
  if (!comparesVerdicts &&
      shown.modelled >=
          std::ssize(llvm::LoopInfo(llvm::DominatorTree(function)).getLoopsInPreorder()))
    return &function;
  Resized own = resized(job, function, filesOwnSizes, options);
  const auto isFaithful = [&](const Program& at, llvm::Function& version, Portrait& portrait) {
    if (losesCode(portrait, own.portrait))
      return false;
    if (!comparesVerdicts)
      return true;
    portrait.verdicts = verdictsOn(at, version);
    if (own.portrait.verdicts.empty())
      own.portrait.verdicts = verdictsOn(own.program, *own.function);
    return !judgesOtherwise(portrait, own.portrait);
  };
  if (!own.function || isFaithful(program, function, shown))
    return &function;
  const auto adopt = [&](Resized& larger, int shownSize) {
    program = std::move(larger.program);
    settleSizeMacros(job.settings, program.sizeMacros, shownSize);
    return larger.function;
  };
  for (const int shownSize : largerSizes)
    if (Resized larger = resized(job, function, shownSize, options);
        larger.function && isFaithful(larger.program, *larger.function, larger.portrait))
      return adopt(larger, shownSize);
  return adopt(own, filesOwnSizes);
}

} // namespace passwalk::polyhedral
