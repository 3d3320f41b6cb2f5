#include "engine/polyhedral/model/parameters.h"

#include "engine/polyhedral/prepare/rows.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>

namespace passwalk::polyhedral {
namespace {

constexpr int widestShift = 62;

/// Polly reads unsigned comparisons as signed ones too, and checks that at run time.
isl::set compare(llvm::CmpInst::Predicate predicate, const isl::pw_aff& left,
                 const isl::pw_aff& right) {
  if (llvm::ICmpInst::isEquality(predicate))
    return predicate == llvm::CmpInst::ICMP_EQ ? left.eq_set(right) : left.ne_set(right);
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate))
    return compare(llvm::CmpInst::getSwappedPredicate(predicate), right, left);
  return llvm::ICmpInst::isLT(predicate) ? left.lt_set(right) : left.le_set(right);
}

/// After `int n = atoi(text)`, LLVM's value is a `long`, and only its narrow copy is `n`.
std::string sizeName(const source::Names& names, const llvm::Value& value) {
  if (llvm::isa<llvm::CallBase>(value) && names.variable(value).empty())
    for (const llvm::User* user : value.users())
      if (llvm::isa<llvm::CastInst>(user) && !names.variable(*user).empty())
        return names.variable(*user);
  return names.value(value);
}

/// Something may be written between this load and the region.
bool mayBeStale(const llvm::Instruction& load, polly::Scop& scop) {
  if (scop.contains(&load))
    return false;
  for (const llvm::BasicBlock* block = scop.getEnteringBlock(); block;
       block = block->getSinglePredecessor())
    for (const llvm::Instruction& later : llvm::reverse(*block)) {
      if (&later == &load)
        return false;
      if (later.mayWriteToMemory() && !later.isDroppable() && !later.isLifetimeStartOrEnd())
        return true;
    }
  return true;
}

} // namespace

/// One walk over an expression. Given `sizes`, variables are numbers, and so products are affine.
struct Parameters::Conversion {
  Parameters& owner;
  isl::space space;
  llvm::ArrayRef<const llvm::Loop*> loops;
  bool mayAddVariables = false;
  const Sizes* sizes = nullptr;

  isl::pw_aff operator()(const llvm::SCEV* expression) const {
    if (const auto* number = llvm::dyn_cast<llvm::SCEVConstant>(expression))
      return constant(space, number->getAPInt().trySExtValue().value_or(0));
    if (const auto* cast = llvm::dyn_cast<llvm::SCEVCastExpr>(expression))
      return convertCast(*cast);
    if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(expression))
      return convertValue(*unknown);
    if (const auto* steps = llvm::dyn_cast<llvm::SCEVAddRecExpr>(expression))
      return !steps->isAffine() ? isl::pw_aff()
                                : combine(llvm::scAddExpr, (*this)(steps->getStart()),
                                          combine(llvm::scMulExpr, (*this)(steps->getOperand(1)),
                                                  tripNumber(*steps->getLoop())));
    if (llvm::isa<llvm::SCEVCouldNotCompute>(expression))
      return {};
    isl::pw_aff result = (*this)(expression->operands().front());
    for (const llvm::SCEV* operand : expression->operands().drop_front())
      result = combine(expression->getSCEVType(), result, (*this)(operand));
    return result;
  }

  /// LLVM writes `i & 3` as a cut to two bits that is widened again.
  isl::pw_aff convertCast(const llvm::SCEVCastExpr& cast) const {
    const isl::pw_aff value = (*this)(cast.getOperand());
    const unsigned bits = cast.getOperand()->getType()->getScalarSizeInBits();
    const bool isMask = llvm::isa<llvm::SCEVZeroExtendExpr>(cast) && bits <= 16 &&
                        !llvm::isa<llvm::SCEVUnknown>(cast.getOperand());
    return isMask && !value.is_null() ? value.mod(isl::val(value.ctx(), 1L << bits)) : value;
  }

  static isl::pw_aff combine(llvm::SCEVTypes operation, const isl::pw_aff& left,
                             const isl::pw_aff& right) {
    if (left.is_null() || right.is_null())
      return {};
    switch (operation) {
    case llvm::scAddExpr:
      return left.add(right);
    case llvm::scMulExpr:
      return left.is_cst() || right.is_cst() ? left.mul(right) : isl::pw_aff();
    case llvm::scUDivExpr:
      return right.is_cst() && isl::manage(isl_pw_aff_min_val(right.copy())).is_pos()
                 ? left.tdiv_q(right)
                 : isl::pw_aff();
    case llvm::scSMaxExpr:
    case llvm::scUMaxExpr:
      return left.max(right);
    default:
      return left.min(right);
    }
  }

  isl::pw_aff variable(const void* key, const std::string& wish) const {
    const std::optional<std::string> name = owner.variableFor(key, wish, mayAddVariables);
    if (!name)
      return {};
    return sizes && sizes->contains(*name) ? constant(space, sizes->at(*name))
                                           : owner.variable(*name, space);
  }

  isl::pw_aff convertValue(const llvm::SCEVUnknown& unknown) const {
    llvm::ScalarEvolution& evolution = *owner.scop_.getSE();
    if (llvm::Value* number = behindRowPart(&unknown))
      return (*this)(evolution.getSCEV(number));
    const auto* division = llvm::dyn_cast<llvm::BinaryOperator>(unknown.getValue());
    if (division && division->getOpcode() == llvm::Instruction::SDiv &&
        llvm::isa<llvm::ConstantInt>(division->getOperand(1)))
      return combine(llvm::scUDivExpr, (*this)(evolution.getSCEV(division->getOperand(0))),
                     (*this)(evolution.getSCEV(division->getOperand(1))));
    // Polly looks into these two, so they are no sizes of their own.
    if (division && division->getOpcode() == llvm::Instruction::SRem &&
        llvm::isa<llvm::ConstantInt>(division->getOperand(1))) {
      const isl::pw_aff dividend = (*this)(evolution.getSCEV(division->getOperand(0)));
      return dividend.is_null()
                 ? dividend
                 : dividend.tdiv_r((*this)(evolution.getSCEV(division->getOperand(1))));
    }
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(unknown.getValue());
    if (instruction && owner.scop_.contains(instruction) && !loops.empty() &&
        !owner.scop_.lookupInvariantEquivClass(unknown.getValue()) &&
        !evolution.isLoopInvariant(&unknown, loops.front()))
      return {};
    if (division && isComputedSize(*division))
      return compute(*division);
    owner.hasPointer_ |= mayAddVariables && unknown.getType()->isPointerTy();
    const std::string name = sizeName(owner.source_, *unknown.getValue());
    return variable(keyOf(unknown, name), name);
  }

  /// As `1 << n` is, unless the user has a variable for it.
  bool isComputedSize(const llvm::BinaryOperator& operation) const {
    return (operation.isShift() || operation.isIntDivRem()) &&
           owner.source_.variable(operation).empty();
  }

  /// Null while that is not affine.
  isl::pw_aff compute(const llvm::BinaryOperator& operation) const {
    const isl::pw_aff left = (*this)(owner.scop_.getSE()->getSCEV(operation.getOperand(0)));
    const isl::pw_aff right = (*this)(owner.scop_.getSE()->getSCEV(operation.getOperand(1)));
    const std::optional<int> number = !right.is_null() && right.is_cst()
                                          ? toInt(isl::manage(isl_pw_aff_min_val(right.copy())))
                                          : std::nullopt;
    if (left.is_null() || !number || (!operation.isShift() && *number <= 0))
      return {};
    // A shift that C forbids gives a number that no model admits.
    const long power = 1L << (*number < 0 || *number > widestShift ? widestShift : *number);
    if (operation.isShift())
      return operation.getOpcode() == llvm::Instruction::Shl ? left.scale(power)
                                                             : left.scale_down(power).floor();
    return operation.getOpcode() == llvm::Instruction::SRem ? left.tdiv_r(right)
                                                            : left.tdiv_q(right);
  }

  /// Two reads of `w[i]`, or of `s.size()`, are one size to the user.
  const void* keyOf(const llvm::SCEVUnknown& unknown, const std::string& name) const {
    const void* own = owner.scop_.getRepresentingInvariantLoadSCEV(&unknown);
    llvm::Value* address = llvm::getLoadStorePointerOperand(unknown.getValue());
    const bool isLength = name.ends_with(".size()") || name.ends_with(".length()");
    if (address ? mayBeStale(*llvm::cast<llvm::Instruction>(unknown.getValue()), owner.scop_)
                : !isLength)
      return own;
    const llvm::SCEV* place = isLength ? nullptr : owner.scop_.getSE()->getSCEV(address);
    return owner.firstReads_.try_emplace({name, place}, own).first->second;
  }

  /// For a loop around the region, the slider holds its counter rather than its trip number.
  isl::pw_aff tripNumber(const llvm::Loop& loop) const {
    if (const auto* own = llvm::find(loops, &loop); own != loops.end())
      return isl::pw_aff::var_on_domain(isl::local_space(space), isl::dim::set,
                                        own - loops.begin());
    if (owner.scop_.contains(&loop))
      return {};
    llvm::ScalarEvolution& evolution = *owner.scop_.getSE();
    const Counter counter = counterOf(owner.source_, loop, evolution);
    const isl::pw_aff value = variable(&loop, counter.name);
    if (!value.is_null())
      owner.outerCounters_.insert(owner.variableByKey_.at(&loop));
    if (!counter.phi || value.is_null())
      return value;
    const llvm::SCEVAddRecExpr* steps = counter.steps;
    const isl::pw_aff start = (*this)(steps->getStart());
    return start.is_null() ? start : value.sub(start).div((*this)(steps->getOperand(1))).floor();
  }
};

Parameters::Parameters(polly::Scop& scop, source::Names source, bool asTheyStand)
    : scop_(scop), source_(std::move(source)),
      relation_(isl::set::universe(isl::space::unit(scop.getIslCtx()))) {
  const isl::space space = relation_.space();
  for (const llvm::SCEV* parameter : scop.parameters()) {
    const isl::id id = scop.getIdForParam(parameter);
    isl::pw_aff meaning = asTheyStand ? variable(*variableFor(parameter, id.name(), true), space)
                                      : convert(parameter, space, {}, true);
    if (meaning.is_null()) {
      const std::string name = names_.take(id.name());
      products_.emplace_back(name, parameter);
      vocabulary_.parameters[name] = spell(parameter);
      meaning = variable(name, space);
    }
    if (!asTheyStand)
      vocabulary_.parameters.emplace(id.name(), spell(parameter));
    relation_ = relation_.intersect(
        isl::pw_aff::param_on_domain(isl::set::universe(space), id).eq_set(meaning));
  }
}

std::optional<std::string> Parameters::variableFor(const void* key, const std::string& wish,
                                                   bool mayAdd) {
  if (!variableByKey_.contains(key)) {
    if (!mayAdd)
      return std::nullopt;
    variableByKey_[key] = variables_.emplace_back(names_.take(keyword(wish)));
    // Where `other.cols` has taken the key `cols`, a plain `cols` is still shown as written.
    if (keyword(wish) != wish || vocabulary_.parameters.contains(wish))
      vocabulary_.parameters[variables_.back()] = wish;
  }
  return variableByKey_.at(key);
}

std::string Parameters::spell(const llvm::SCEV* expression) {
  const isl::pw_aff affine = convert(expression, relation_.space().params(), {}, true);
  if (!affine.is_null() && affine.isa_aff()) {
    const std::string text = formula(affine.as_aff(), vocabulary_);
    return text.find(' ') == std::string::npos ? text : say("({})", text);
  }
  if (const auto* computed = llvm::dyn_cast<llvm::SCEVUnknown>(expression))
    return say("({})", source_.value(*computed->getValue()));
  std::vector<std::string> operands;
  for (const llvm::SCEV* operand : expression->operands())
    operands.push_back(spell(operand));
  switch (expression->getSCEVType()) {
  case llvm::scMulExpr:
    return join(operands, "·");
  case llvm::scAddExpr:
    return say("({})", join(operands, " + "));
  case llvm::scUDivExpr:
    return join(operands, "/");
  case llvm::scSMaxExpr:
  case llvm::scUMaxExpr:
    return say("max({})", join(operands, ", "));
  case llvm::scSMinExpr:
  case llvm::scUMinExpr:
  case llvm::scSequentialUMinExpr:
    return say("min({})", join(operands, ", "));
  default:
    return operands.size() == 1 ? operands.front() : source::phrase("a computed number");
  }
}

isl::pw_aff Parameters::variable(const std::string& name, const isl::space& space) const {
  return isl::pw_aff::param_on_domain(isl::set::universe(space),
                                      isl::id::alloc(space.ctx(), name, nullptr));
}

isl::pw_aff Parameters::convert(const llvm::SCEV* expression, const isl::space& space,
                                llvm::ArrayRef<const llvm::Loop*> loops, bool mayAddVariables) {
  return Conversion{*this, space, loops, mayAddVariables}(expression);
}

bool Parameters::areRelated() const {
  return llvm::count_if(scop_.parameters(), std::not_fn(behindRowPart)) > std::ssize(variables_);
}

isl::set Parameters::guards() {
  isl::set known = isl::set::universe(isl::space::unit(scop_.getIslCtx()));
  const isl::space space = known.space();
  const llvm::DominatorTree& dominators = *scop_.getDT();
  for (auto* node = dominators.getNode(scop_.getEntry())->getIDom(); node; node = node->getIDom()) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(node->getBlock()->getTerminator());
    const auto* test = branch && branch->isConditional()
                           ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition())
                           : nullptr;
    if (!test)
      continue;
    const auto side = [&](int operand) {
      const llvm::SCEV* value = scop_.getSE()->getSCEV(test->getOperand(operand));
      return convert(value, space, {}, false);
    };
    for (const int taken : {0, 1})
      if (dominators.dominates({node->getBlock(), branch->getSuccessor(taken)}, scop_.getEntry()) &&
          !side(0).is_null() && !side(1).is_null())
        known = known.intersect(compare(
            taken == 0 ? test->getPredicate() : test->getInversePredicate(), side(0), side(1)));
  }
  return known;
}

isl::set Parameters::translate(isl::set set) const {
  set = set.intersect_params(relation_);
  for (const llvm::SCEV* parameter : scop_.parameters())
    set = set.project_out_param(scop_.getIdForParam(parameter));
  return set.coalesce();
}

isl::map Parameters::translate(const isl::map& map) const {
  return translate(map.wrap()).unwrap();
}

isl::set Parameters::productsGiven(const Sizes& some) {
  isl::set tied = isl::set::universe(isl::space::unit(scop_.getIslCtx()));
  const isl::space space = tied.space();
  for (const auto& [name, expression] : products_)
    if (const isl::pw_aff value = Conversion{*this, space, {}, false, &some}(expression);
        !value.is_null())
      tied = tied.intersect(variable(name, space).eq_set(value));
  return tied;
}

isl::set Parameters::at(const Sizes& sizes) {
  isl::set point = isl::set::universe(isl::space::unit(scop_.getIslCtx()));
  const isl::space space = point.space();
  for (const std::string& name : variables_)
    point = point.intersect(variable(name, space).eq_set(constant(space, sizes.at(name))));
  for (const auto& [name, expression] : products_) {
    const isl::pw_aff value = Conversion{*this, space, {}, false, &sizes}(expression);
    // What cannot be worked out, such as a division by zero, is taken as zero.
    point =
        point.intersect(variable(name, space).eq_set(value.is_null() ? constant(space, 0) : value));
  }
  return point;
}

} // namespace passwalk::polyhedral
