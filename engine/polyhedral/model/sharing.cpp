#include "engine/polyhedral/model/sharing.h"

#include "engine/polyhedral/model/dependences.h"
#include "engine/polyhedral/prepare/reductions.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>

namespace passwalk::polyhedral {
namespace {

using TieKind = Tie::Kind;

using Accesses = std::vector<polly::MemoryAccess*>;

/// The operation with which the accesses do nothing but gather values, or nothing.
std::string reductionBy(const Accesses& accesses, const ScopView& view, int loop) {
  std::vector<llvm::Instruction*> instructions;
  for (const polly::MemoryAccess* access : accesses)
    instructions.push_back(access->getAccessInstruction());
  return reductionOf(instructions, *view.loops[loop], *view.scop.getSE());
}

/// As the cells of a `std::array` are, or of what a reference refers to.
bool isInsideRecord(const llvm::Value& base) {
  if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(&base))
    return parameter->getDereferenceableBytes() > 0 || parameter->hasByValAttr();
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&base);
  return (local ? local->getAllocatedType() : llvm::cast<llvm::GlobalVariable>(base).getValueType())
      ->isStructTy();
}

class TieFinder {
public:
  TieFinder(ScopView& view, int loop, const LoopVariables& variables,
            std::map<std::string, int> resized)
      : view_(view), index_(loop), loop_(*view.loops[loop]), variables_(variables),
        resized_(std::move(resized)) {}

  Tie tieOn(const polly::ScopArrayInfo& array, int index, DependenceKind strongest) const {
    Accesses accesses = accessesIn(view_, index_, &array);
    if (view_.isSplit(array) && !view_.region.arrays[index].spansMembers)
      std::erase_if(accesses, [&](const auto* each) { return view_.arrayIndex(*each) != index; });
    Tie tie =
        array.isArrayKind() ? tieInMemory(array, index, accesses, strongest) : tieInRegister(array);
    tie.array = index;
    tie.dependence = strongest;
    if (tie.name.empty())
      tie.name = view_.region.arrays[index].name;
    // A real compile may keep a variable in a register, where Polly looks for no reduction.
    const Array& shown = view_.region.arrays[index];
    const bool isVariable =
        shown.dimensions == 0 && llvm::all_of(shown.name, isOfName) &&
        (!llvm::isa<llvm::Argument>(array.getBasePtr()) || array.getBasePtr()->getName() == "this");
    tie.isMarkedByPolly =
        tie.kind == TieKind::Reduction && !isVariable &&
        llvm::all_of(accesses, std::mem_fn(&polly::MemoryAccess::isReductionLike));
    return tie;
  }

private:
  static Tie reduction(std::string name, const std::string& operation, const llvm::Type& type) {
    return {.kind = TieKind::Reduction,
            .name = std::move(name),
            .operation = operation,
            .rounds = type.isFloatingPointTy() && (operation == "+" || operation == "*")};
  }

  /// Only a phi at the top of this very loop takes a value into its next iteration.
  Tie tieInRegister(const polly::ScopArrayInfo& array) const {
    auto* phi = llvm::dyn_cast<llvm::PHINode>(array.getBasePtr());
    if (!array.isPHIKind() || phi->getParent() != loop_.getHeader() ||
        (phi == view_.names.counter(loop_) &&
         llvm::isa<llvm::SCEVAddRecExpr>(view_.scop.getSE()->getSCEV(phi))))
      return {.kind = TieKind::Local};
    const std::string name = view_.names.value(*phi);
    const auto use = std::ranges::find(variables_.outer, name, &VariableUse::name);
    if (use != variables_.outer.end() && use->isScalar)
      return tieOf(*use);
    const std::string operation = reductionOf(*phi, loop_);
    return operation.empty() ? Tie{} : reduction(name, operation, *phi->getType());
  }

  Tie tieInMemory(const polly::ScopArrayInfo& array, int index, const Accesses& accesses,
                  DependenceKind strongest) const {
    const llvm::Value& base = *array.getBasePtr();
    if (variables_.declares(base))
      return {.kind = TieKind::Local};
    if (const VariableUse* use = variables_.find(base);
        use && (use->isScalar || use->isScratch) &&
        llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(base))
      return tieOf(*use);
    const bool isOutOfReach = llvm::any_of(accesses, [&](const auto* access) {
      return isMemberInCallee(*access->getAccessInstruction(), loop_);
    });
    if (const std::string operation = reductionBy(accesses, view_, index_); !operation.empty())
      return reduction((isOutOfReach           ? std::nullopt
                        : view_.isSplit(array) ? ownMember(index)
                                               : section(array))
                           .value_or(source::phrase("some cells")),
                       operation, *array.getElementType());
    // A scratch array that nothing else touches.
    const auto isInside = [&](const llvm::User* user) {
      return loop_.contains(llvm::cast<llvm::Instruction>(user));
    };
    const bool isScratch = strongest != DependenceKind::Raw && llvm::isa<llvm::AllocaInst>(base) &&
                           llvm::all_of(base.users(), isInside);
    return {.kind = isScratch ? TieKind::Private : TieKind::Carried};
  }

  /// A clause takes a plain member of `this`, but no `p->count`.
  std::optional<std::string> ownMember(int index) const {
    const Array& member = view_.region.arrays[index];
    return member.dimensions == 0 && llvm::all_of(member.name, isOfName)
               ? std::optional(member.name)
               : std::nullopt;
  }

  /// As C, for the file's own sizes. Nothing for a number that may stem from any of several macros.
  std::optional<std::string> inSource(const isl::aff& value, const Vocabulary& words) const {
    std::string text = formula(value, words);
    for (const auto& [sign, plain] : {std::pair{"−", "-"}, {"·", " * "}})
      for (std::size_t at = 0; (at = text.find(sign)) != std::string::npos;)
        text.replace(at, std::strlen(sign), plain);
    const long number = value.constant_val().num_si();
    if (resized_.empty() || std::abs(number) <= 1)
      return text;
    const auto& [macro, shown] = *resized_.begin();
    if (resized_.size() > 1 || !value.is_cst() || std::abs(number - shown) > 2)
      return std::nullopt;
    return number == shown
               ? macro
               : say("{} {} {}", macro, number < shown ? "-" : "+", std::abs(number - shown));
  }

  /// `c[i * n + j:1]`, if the loop keeps to that one cell and names it by what is known outside.
  std::optional<std::string> flatCell(const polly::ScopArrayInfo& array,
                                      const std::string& name) const {
    std::set<std::string> texts;
    llvm::ScalarEvolution& evolution = *view_.scop.getSE();
    for (const polly::MemoryAccess* access : accessesIn(view_, index_, &array)) {
      llvm::Value* address = llvm::getLoadStorePointerOperand(access->getAccessInstruction());
      if (!address || !evolution.isLoopInvariant(evolution.getSCEV(address), &loop_))
        return std::nullopt;
      texts.insert(view_.names.access(*access->getAccessInstruction()).text);
    }
    llvm::StringRef subscript = *texts.begin();
    if (texts.size() > 1 || !subscript.consume_front(name + '[') || !subscript.consume_back("]"))
      return std::nullopt;
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(subscript, words, " +-*()");
    const auto isKnown = [&](llvm::StringRef word) {
      return parseInteger(word) || llvm::is_contained(view_.parameters.variables(), word) ||
             llvm::any_of(llvm::ArrayRef(view_.region.loops).take_front(index_),
                          [&](const Loop& outer) { return outer.iterator == word; });
    };
    return llvm::all_of(words, isKnown) ? std::optional(say("{}[{}:1]", name, subscript.str()))
                                        : std::nullopt;
  }

  /// The cells that one run of the whole loop touches, as OpenMP writes them: `x[i][0:n]`. Nothing
  /// unless they make a box that a few words describe.
  std::optional<std::string> section(const polly::ScopArrayInfo& array) const {
    const int depth = view_.region.loops[index_].depth;
    isl::map cells;
    Vocabulary words;
    for (const polly::MemoryAccess* access : accessesIn(view_, index_, &array)) {
      if (!access->isAffine())
        return std::nullopt;
      const isl::map own = view_.accessInUserTerms(access->getLatestAccessRelation());
      words = view_.vocabulary(view_.statementIndex(access->getStatement()->getDomainId()));
      const isl::map outer = isl::manage(isl_map_reset_tuple_id(
          own.project_out(isl::dim::in, depth, own.domain_tuple_dim().release() - depth).release(),
          isl_dim_in));
      cells = cells.is_null() ? outer : cells.unite(outer);
    }
    cells = cells.intersect_params(view_.validSizes).coalesce();
    std::string text = view_.region.arrays[view_.arrayIndex(&array)].name;
    const int count = static_cast<int>(cells.range_tuple_dim().release());
    if (array.getBasePtr()->getName().contains(".sroa."))
      return std::nullopt;
    if (count > 1 && llvm::isa<llvm::Argument>(array.getBasePtr()) &&
        !isInsideRecord(*array.getBasePtr()))
      if (std::optional<std::string> cell = flatCell(array, text))
        return cell;
    // A clause takes no std::vector, and no rows that only Polly sees in a flat array.
    if (count > 0 &&
        (!llvm::isa<llvm::Argument, llvm::GlobalVariable, llvm::AllocaInst>(array.getBasePtr()) ||
         array.getBasePtr()->getName().contains(".coerce") || isInsideRecord(*array.getBasePtr()) ||
         (count > 1 && view_.names.array(*array.getBasePtr()).dimensions.size() != count)))
      return std::nullopt;
    for (int axis = 0; axis < count; ++axis) {
      const isl::map along = cells.project_out(isl::dim::out, axis + 1, count - axis - 1)
                                 .project_out(isl::dim::out, 0, axis);
      const isl::pw_aff first = along.lexmin_pw_multi_aff().at(0).gist(along.domain()).coalesce();
      const isl::pw_aff last = along.lexmax_pw_multi_aff().at(0).gist(along.domain()).coalesce();
      if (isl_pw_aff_n_piece(first.get()) != 1 || isl_pw_aff_n_piece(last.get()) != 1)
        return std::nullopt;
      const auto start = inSource(firstPiece(first), words);
      const auto length = inSource(firstPiece(last).sub(firstPiece(first)).add_constant(1), words);
      // A clause takes a whole array by its name alone.
      if (!start || !length)
        return llvm::isa<llvm::Argument>(array.getBasePtr())
                   ? std::nullopt
                   : std::optional(view_.region.arrays[view_.arrayIndex(&array)].name);
      // Only the last subscript of a list item must be a range.
      text +=
          length == "1" && axis + 1 < count ? say("[{}]", *start) : say("[{}:{}]", *start, *length);
    }
    return text;
  }

  ScopView& view_;
  int index_;
  const llvm::Loop& loop_;
  const LoopVariables& variables_;
  std::map<std::string, int> resized_;
};

} // namespace

Tie tieOf(const VariableUse& use) {
  Tie tie{.name = use.name};
  if (use.isNamedByCallee)
    return tie;
  if (!use.reduction.empty()) {
    tie.kind = TieKind::Reduction;
    tie.operation = use.reduction;
    tie.rounds = use.isFloat && (use.reduction == "+" || use.reduction == "*");
  } else if (use.step) {
    tie.kind = TieKind::Linear;
    tie.operation = asText(*use.step);
  } else if (!use.readsOldValue && !use.isReadAfter && !use.isGlobal) {
    tie.kind = TieKind::Private;
  } else if (!use.readsOldValue && !use.goesByRunningValue) {
    tie.kind = TieKind::LastPrivate;
    tie.operation = use.isAlwaysWritten ? "" : "conditional: ";
  }
  return tie;
}

std::vector<polly::MemoryAccess*> accessesIn(const ScopView& view, int loop,
                                             const polly::ScopArrayInfo* array) {
  std::vector<polly::MemoryAccess*> accesses;
  for (const auto [own, statement] : llvm::zip(view.statements, view.region.statements))
    for (polly::MemoryAccess* access : *own.polly)
      if (llvm::is_contained(statement.loops, loop) &&
          (!array || access->getLatestScopArrayInfo() == array))
        accesses.push_back(access);
  return accesses;
}

Tie tieOn(ScopView& view, int loop, const LoopVariables& variables,
          const polly::ScopArrayInfo& array) {
  polly::DependenceAnalysis::Result analysis = polly::runDependenceAnalysis(view.scop);
  TaggedDependences tagged(view, analysis);
  for (const auto& [carrier, index, strongest] : carriedBy(tagged, loop))
    if (carrier == &array)
      return TieFinder(view, loop, variables, {}).tieOn(array, index, strongest);
  return {};
}

std::vector<Sharing> findSharing(TaggedDependences& tagged, const Variables& variables,
                                 const std::map<std::string, int>& resized) {
  ScopView& view = tagged.view;
  std::vector<Sharing> all;
  for (int loop = 0; loop < view.loops.size() && view.region.dependences.known; ++loop) {
    const LoopVariables* own = variables.of(*view.loops[loop]);
    if (!own)
      return {};
    std::vector<Tie>& ties = all.emplace_back().ties;
    if (!view.region.dependences.parallel[loop]) {
      for (const auto& [array, index, strongest] : carriedBy(tagged, loop))
        ties.push_back(TieFinder(view, loop, *own, resized).tieOn(*array, index, strongest));
      if (ties.empty())
        return {};
    }
    // Polly has seen through the counters and subscripts, but threads would share them.
    const auto isInModel = [&](const VariableUse& use) {
      return llvm::any_of(accessesIn(view, loop), [&](const polly::MemoryAccess* access) {
        return access->isOriginalArrayKind() && own->find(*access->getOriginalBaseAddr()) == &use;
      });
    };
    for (const VariableUse& use : own->outer)
      if (use.isScalar && use.isWritten() && !use.isCounter && !isInModel(use) &&
          std::ranges::count(ties, use.name, &Tie::name) == 0)
        ties.push_back(tieOf(use));
  }
  return all;
}

} // namespace passwalk::polyhedral
