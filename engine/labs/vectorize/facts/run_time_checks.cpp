#include "engine/labs/vectorize/facts/run_time_checks.h"

#include "engine/passes/pipeline.h"
#include "engine/source/names.h"

#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionDivision.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace passwalk::vectorize {
namespace {

/// Of those that clang does not turn into `noalias`, which it does only for parameters.
std::set<std::string> idleRestrictNames(const llvm::Function& function) {
  const auto isRestrict = [](const llvm::DIType* type) {
    for (const auto* layer = llvm::dyn_cast_if_present<llvm::DIDerivedType>(type);
         layer && layer->getTag() != llvm::dwarf::DW_TAG_pointer_type;
         layer = llvm::dyn_cast_if_present<llvm::DIDerivedType>(layer->getBaseType()))
      if (layer->getTag() == llvm::dwarf::DW_TAG_restrict_type)
        return true;
    return false;
  };
  llvm::DebugInfoFinder finder;
  std::set<std::string> names;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    finder.processInstruction(*function.getParent(), instruction);
    for (const llvm::DbgVariableRecord& record :
         llvm::filterDbgVars(instruction.getDbgRecordRange()))
      if (!record.getVariable()->isParameter() && isRestrict(record.getVariable()->getType()))
        names.insert(record.getVariable()->getName().str());
  }
  for (const llvm::DIType* type : finder.types())
    if (type->getTag() == llvm::dwarf::DW_TAG_member && isRestrict(type))
      names.insert(type->getName().str());
  for (const llvm::DIGlobalVariableExpression* global : finder.global_variables())
    if (isRestrict(global->getVariable()->getType()))
      names.insert(global->getVariable()->getName().str());
  return names;
}

/// How many values a counter takes before it wraps round.
std::optional<std::uint64_t> tripsBeforeWrapping(const llvm::SCEVWrapPredicate& predicate) {
  const llvm::SCEVAddRecExpr& counter = *predicate.getExpr();
  const auto* start = llvm::dyn_cast<llvm::SCEVConstant>(counter.getStart());
  const auto* step = llvm::dyn_cast<llvm::SCEVConstant>(counter.getOperand(1));
  if (!start || !step || step->isZero() || start->getAPInt().getBitWidth() > 32)
    return std::nullopt;
  llvm::APInt from = start->getAPInt();
  if ((predicate.getFlags() & llvm::SCEVWrapPredicate::IncrementNUSW) == 0)
    from.flipBit(from.getBitWidth() - 1);
  const llvm::APInt room = step->getAPInt().isNegative() ? from : ~from;
  return room.udiv(step->getAPInt().abs()).getZExtValue() + 1;
}

class CheckReader {
public:
  CheckReader(llvm::Loop& loop, Pipeline& pipeline, const source::Names& names)
      : loop_(loop), function_(*loop.getHeader()->getParent()), names_(names),
        evolution_(pipeline.get<llvm::ScalarEvolutionAnalysis>(function_)),
        dominators_(pipeline.get<llvm::DominatorTreeAnalysis>(function_)),
        memory_(pipeline.get<llvm::LoopAccessAnalysis>(function_).getInfo(loop)) {
    for (llvm::BasicBlock* block : loop.blocks())
      for (llvm::Instruction& instruction : *block)
        if (llvm::getLoadStorePointerOperand(&instruction))
          accesses_.push_back(&instruction);
  }

  /// Asks what the pass asks, of an analysis that notes what it had to assume.
  std::vector<Assumption> assumptions() const {
    llvm::PredicatedScalarEvolution assuming(evolution_, loop_);
    assuming.addPredicate(memory_.getPSE().getPredicate());
    assuming.getSymbolicMaxBackedgeTakenCount();
    for (llvm::PHINode& phi : loop_.getHeader()->phis()) {
      llvm::RecurrenceDescriptor reduction;
      llvm::InductionDescriptor induction;
      if (!llvm::RecurrenceDescriptor::isReductionPHI(&phi, &loop_, reduction) &&
          !llvm::RecurrenceDescriptor::isFixedOrderRecurrence(&phi, &loop_, &dominators_))
        llvm::InductionDescriptor::isInductionPHI(&phi, &loop_, assuming, induction, true);
    }
    for (llvm::Instruction* access : accesses_)
      llvm::getPtrStride(assuming, llvm::getLoadStoreType(access),
                         llvm::getLoadStorePointerOperand(access), &loop_, dominators_,
                         memory_.getSymbolicStrides(), true, false);
    std::vector<Assumption> found;
    for (const llvm::SCEVPredicate* predicate :
         llvm::cast<llvm::SCEVUnionPredicate>(assuming.getPredicate()).getPredicates())
      if (const Assumption each = describe(*predicate); !llvm::is_contained(found, each))
        found.push_back(each);
    return found;
  }

  std::vector<AddressCheck> addresses() {
    const llvm::RuntimePointerChecking& checking = *memory_.getRuntimePointerChecking();
    if (!checking.Need || checking.getChecks().empty())
      return {};
    idleRestricts_ = idleRestrictNames(function_);
    const auto gaps = checking.getDiffChecks();
    std::vector<AddressCheck> found;
    for (const auto [index, groups] : llvm::enumerate(checking.getChecks())) {
      const Pointer* first = &checking.getPointerInfo(groups.first->Members.front());
      const Pointer* second = &checking.getPointerInfo(groups.second->Members.front());
      AddressCheck check{.isOneArray = evolution_.getPointerBase(first->Expr) ==
                                       evolution_.getPointerBase(second->Expr),
                         .comparesStarts = gaps.has_value()};
      if (gaps && startsAt(*first, (*gaps)[index].SinkStart))
        std::swap(first, second);
      if (gaps && check.isOneArray)
        check.distance = elementsIn((*gaps)[index]);
      check.coversOuterLoop = !gaps && (isWidened(*groups.first) || isWidened(*groups.second));
      check.first = describe(*first);
      check.first.stepsBack = stepsBack(*first);
      check.second = describe(*second);
      check.second.stepsBack = stepsBack(*second);
      if (!llvm::is_contained(found, check))
        found.push_back(std::move(check));
    }
    return found;
  }

private:
  using Pointer = llvm::RuntimePointerChecking::PointerInfo;

  /// As `expandBounds` in LLVM's LoopUtils.cpp decides.
  bool isWidened(const llvm::RuntimeCheckingPtrGroup& group) const {
    const auto* low = llvm::dyn_cast<llvm::SCEVAddRecExpr>(group.Low);
    const auto* high = llvm::dyn_cast<llvm::SCEVAddRecExpr>(group.High);
    const llvm::Loop* outer = loop_.getParentLoop();
    return low && high && low->getLoop() == outer && high->getLoop() == outer &&
           low->getStepRecurrence(evolution_) == high->getStepRecurrence(evolution_) &&
           !llvm::isa<llvm::SCEVCouldNotCompute>(
               evolution_.getExitCount(outer, outer->getLoopLatch()));
  }

  bool stepsBack(const Pointer& pointer) const {
    const auto* start = llvm::dyn_cast<llvm::SCEVAddRecExpr>(pointer.Start);
    return start && evolution_.isKnownNegative(start->getStepRecurrence(evolution_));
  }

  bool involves(llvm::Value& value, const llvm::SCEVAddRecExpr& counter) const {
    return evolution_.isSCEVable(value.getType()) &&
           llvm::SCEVExprContains(evolution_.getSCEV(&value),
                                  [&](const llvm::SCEV* part) { return part == &counter; });
  }

  Assumption describe(const llvm::SCEVPredicate& predicate) const {
    using Kind = Assumption::Kind;
    if (const auto* compare = llvm::dyn_cast<llvm::SCEVComparePredicate>(&predicate)) {
      const std::string subject = names_.value(*compare->getLHS());
      const std::string value = names_.value(*compare->getRHS());
      // Names leave out conversions, and a value that equals its narrowed self only has to fit.
      return subject == value || compare->getPredicate() != llvm::CmpInst::ICMP_EQ
                 ? Assumption{Kind::ValueStaysInRange, subject}
                 : Assumption{Kind::Equality, subject, value};
    }
    const auto& wrap = llvm::cast<llvm::SCEVWrapPredicate>(predicate);
    const llvm::SCEVAddRecExpr& counter = *wrap.getExpr();
    Assumption assumption{
        .kind = Kind::ValueStaysInRange,
        .bits = static_cast<unsigned>(evolution_.getTypeSizeInBits(counter.getType())),
        .mostTrips = tripsBeforeWrapping(wrap)};
    for (llvm::Instruction* access : accesses_)
      if (involves(*llvm::getLoadStorePointerOperand(access), counter)) {
        assumption.kind = Kind::SubscriptStaysInRange;
        assumption.subject = names_.access(*access).text;
        return assumption;
      }
    for (llvm::BasicBlock* block : loop_.blocks())
      for (llvm::Instruction& instruction : *block)
        if (assumption.subject.empty() && involves(instruction, counter))
          assumption.subject = names_.value(instruction);
    return assumption;
  }

  bool startsAt(const Pointer& pointer, const llvm::SCEV* start) const {
    const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(pointer.Expr);
    return walk && evolution_.getPtrToIntExpr(walk->getStart(), start->getType()) == start;
  }

  std::string elementsIn(const llvm::PointerDiffInfo& gap) const {
    const llvm::SCEV* bytes = evolution_.getMinusSCEV(gap.SinkStart, gap.SrcStart);
    const llvm::SCEV* elements = nullptr;
    const llvm::SCEV* rest = nullptr;
    llvm::SCEVDivision::divide(evolution_, bytes,
                               evolution_.getConstant(bytes->getType(), gap.AccessSize), &elements,
                               &rest);
    return rest->isZero() ? names_.value(*elements) : "";
  }

  CheckedAccess describe(const Pointer& pointer) const {
    const auto user = llvm::find_if(accesses_, [&](const llvm::Instruction* access) {
      return llvm::getLoadStorePointerOperand(access) == pointer.PointerValue;
    });
    const source::Access access = user != accesses_.end()
                                      ? names_.access(**user)
                                      : source::Access{names_.place(*pointer.PointerValue),
                                                       names_.array(*pointer.PointerValue).name};
    const std::string member = access.array.substr(access.array.find_last_of(".>") + 1);
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(
        llvm::getUnderlyingObject(static_cast<llvm::Value*>(pointer.PointerValue)));
    return {access.text, access.array, access.line,
            idleRestricts_.contains(member) &&
                !(parameter && parameter->getName() == access.array)};
  }

  llvm::Loop& loop_;
  llvm::Function& function_;
  const source::Names& names_;
  llvm::ScalarEvolution& evolution_;
  llvm::DominatorTree& dominators_;
  const llvm::LoopAccessInfo& memory_;
  std::vector<llvm::Instruction*> accesses_;
  std::set<std::string> idleRestricts_;
};

} // namespace

RunTimeChecks findRunTimeChecks(llvm::Loop& loop, Pipeline& pipeline, const source::Names& names) {
  CheckReader reader(loop, pipeline, names);
  return {reader.assumptions(), reader.addresses()};
}

} // namespace passwalk::vectorize
