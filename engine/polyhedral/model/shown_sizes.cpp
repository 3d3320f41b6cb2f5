#include "engine/polyhedral/model/shown_sizes.h"

#include "engine/polyhedral/loop_summary.h"
#include "engine/polyhedral/model/modelled_copy.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace passwalk::polyhedral {
namespace {

constexpr int filesOwnSize = std::numeric_limits<int>::max();

struct Resized {
  Program program;
  /// Null if the source does not compile at this size.
  llvm::Function* function = nullptr;
};

class Grower {
public:
  Grower(Job& job, Program& program, llvm::Function& function)
      : job_(job), program_(program), function_(&function) {}

  /// At a small N, `for (i = 16; i < N; i++)` never runs, and `A[i][500]` is out of bounds.
  void untilModelled(const PollyOptions& options) {
    const auto countModelled = [&](const Program& program, llvm::Function& function) {
      return ModelledCopy(function, source::Names(program), options).countModelled();
    };
    long modelled = countModelled(program_, *function_);
    for (const int size : {32, filesOwnSize}) {
      if (modelled >=
          std::ssize(llvm::LoopInfo(llvm::DominatorTree(*function_)).getLoopsInPreorder()))
        return;
      Resized larger = at(size);
      if (const long count = larger.function ? countModelled(larger.program, *larger.function) : 0;
          count > modelled) {
        modelled = count;
        adopt(std::move(larger), size);
      }
    }
  }

  /// At a small N, `a[i] = a[i - 8]` and `h[i % 16]++` never meet a cell twice.
  void untilJudgedAlike() {
    if (size_ == filesOwnSize || !hasLongReach())
      return;
    const std::vector<LoopSummary> shown = summarise(program_, *function_);
    if (std::ranges::none_of(shown, isFree))
      return;
    Resized own = at(filesOwnSize);
    if (!own.function)
      return;
    const std::vector<LoopSummary> truth = summarise(own.program, *own.function);
    if (!flatters(shown, truth))
      return;
    for (const int size : {16, 24, 32, 48, 64})
      if (Resized larger = size > size_ ? at(size) : Resized{};
          larger.function && !flatters(summarise(larger.program, *larger.function), truth)) {
        adopt(std::move(larger), size);
        return;
      }
    adopt(std::move(own), filesOwnSize);
  }

  llvm::Function* function() const { return function_; }

private:
  static std::vector<LoopSummary> summarise(const Program& program, llvm::Function& function) {
    return summariseLoops(program, source::Names(program), function);
  }

  /// Parallel, with or without a clause.
  static bool isFree(const LoopSummary& loop) { return loop.reason.starts_with("parallel"); }

  static bool flatters(const std::vector<LoopSummary>& shown,
                       const std::vector<LoopSummary>& truth) {
    return llvm::any_of(llvm::zip(shown, truth), [](const auto& both) {
      const auto& [small, own] = both;
      return small.line == own.line && small.isParallel && own.isParallel &&
             (*small.isParallel > *own.isParallel || isFree(small) > isFree(own));
    });
  }

  /// Spares most functions the comparison. A number that is neither tiny nor a size must serve as
  /// an offset, a factor, a limit or a mask.
  bool hasLongReach() const {
    const auto isSize = [&](std::int64_t number) {
      return llvm::any_of(program_.sizeMacros, [&](const SizeMacro& macro) {
        const int shown = job_.settings.number("param." + macro.name);
        return shown != macro.value && std::abs(number - shown) <= 2;
      });
    };
    return llvm::any_of(llvm::instructions(*function_), [&](const llvm::Instruction& each) {
      const bool isTest = llvm::isa<llvm::ICmpInst>(each);
      return (isTest || llvm::isa<llvm::BinaryOperator, llvm::StoreInst>(each)) &&
             llvm::any_of(each.operand_values(), [&](const llvm::Value* operand) {
               const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand);
               const std::int64_t value =
                   number ? number->getValue().abs().getLimitedValue(INT_MAX) : 0;
               return value > 2 && !(isTest && isSize(value));
             });
    });
  }

  Resized at(int size) const {
    Report unheard([](const Trace&) {});
    Settings unseen = job_.settings.reportingTo(unheard);
    Job trial{job_.request, unseen, unheard};
    std::optional<Program> program = loadAtSmallSizes(trial, size);
    llvm::Function* same = program ? program->module->getFunction(function_->getName()) : nullptr;
    return same ? Resized{std::move(*program), same} : Resized{};
  }

  void adopt(Resized larger, int size) {
    program_ = std::move(larger.program);
    function_ = larger.function;
    size_ = size;
    settleSizeMacros(job_.settings, program_.sizeMacros, size);
  }

  Job& job_;
  Program& program_;
  llvm::Function* function_;
  int size_ = usualShownSize;
};

} // namespace

llvm::Function* growUntilFaithful(Job& job, Program& program, llvm::Function& function,
                                  const PollyOptions& options) {
  const auto isLargeBound = [](const SizeMacro& macro) {
    return macro.boundsLoop && macro.value > usualShownSize;
  };
  if (llvm::none_of(program.sizeMacros, isLargeBound))
    return &function;
  Grower grower(job, program, function);
  grower.untilModelled(options);
  grower.untilJudgedAlike();
  return grower.function();
}

} // namespace passwalk::polyhedral
