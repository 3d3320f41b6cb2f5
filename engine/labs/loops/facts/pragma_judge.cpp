// Whether a loop may run as its OpenMP pragma asks. Variables are judged by how the loop uses them,
// and arrays by Polly's model, or by their subscripts where it has none.

#include "engine/labs/loops/facts/pragma_judge.h"

#include "engine/frontend/lines.h"
#include "engine/labs/loops/facts/calls.h"
#include "engine/labs/loops/facts/cell_uses.h"
#include "engine/labs/loops/facts/clauses.h"
#include "engine/labs/loops/facts/races.h"
#include "engine/labs/loops/facts/shared_variable.h"
#include "engine/labs/loops/facts/thread_numbers.h"
#include "engine/polyhedral/model/assumptions.h"
#include "engine/polyhedral/model/modelled_copy.h"
#include "engine/polyhedral/model/sharing.h"
#include "engine/polyhedral/prepare/reductions.h"
#include "engine/polyhedral/prepare/rows.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/AliasAnalysis.h>

namespace passwalk::loops {
namespace {

using namespace polyhedral;
using Kind = SharingFinding::Kind;

/// What the loop writes under one name.
struct WrittenArray {
  std::string name;
  /// Null unless it is a variable of the user's, rather than what a pointer leads to.
  const llvm::Value* variable = nullptr;
  /// With the reads.
  std::vector<llvm::Instruction*> accesses;
};

class Judge {
public:
  Judge(const Directive& directive, const llvm::Loop& loop, const ModelledCopy& copy,
        const LoopVariables& variables)
      : directive_(directive), loop_(loop), detection_(*copy.detection), variables_(variables),
        cells_(loop, directive.collapse, detection_.evolution()) {}

  PragmaVerdict run(const Program& program) {
    verdict_ = {.line = directive_.line,
                .loopLine = lineOf(loop_),
                .lastLine = lastLineOf(loop_),
                .isInChunks = directive_.chunk > 1};
    std::optional<ScopView> view;
    NamePool statementNames;
    if (polly::Scop* scop = detection_.scopOf(loop_))
      view.emplace(*scop, program, detection_.names, statementNames);
    if (view && view->region.stuntedLoop < 0) {
      view->showsMembers = true;
      judgeArrays(*view, static_cast<int>(llvm::find(view->loops, &loop_) - view->loops.begin()));
    } else {
      judgeWithoutModel();
      judgeCalls();
    }
    for (const VariableUse& use : variables_.outer)
      if (!judged_.contains(&use))
        judgeVariable(use);
    judgeUnnamed();
    judgeUnsetArrays();
    if (!directive_.sharedCounter.empty())
      add({Kind::SharedCounter, directive_.sharedCounter, "", directive_.sharedCounterLine});
    if (!directive_.changedByAll.empty() && !directive_.takesLocks)
      add({Kind::ChangedByAll, directive_.changedByAll, "", directive_.changedByAllLine});
    for (SharingFinding& finding : verdict_.findings)
      if (finding.kind == Kind::Race && directive_.takesLocks)
        finding.kind = Kind::UnknownThreads;
      else if (finding.kind == Kind::Disjoint &&
               directive_.sharedByOuterTeam.contains(finding.name))
        finding.kind = directive_.takesLocks ? Kind::UnknownThreads : Kind::RunByAll;
      else if (finding.kind > Kind::Private && finding.kind <= Kind::Disjoint &&
               directive_.usedWithoutWaiting.contains(finding.name) && !isOfRegion(finding.name))
        finding.kind = Kind::UnknownWait;
    if (directive_.lacksFor)
      judgeBareRegion();
    std::ranges::stable_sort(verdict_.findings, std::greater(), &SharingFinding::kind);
    settleCure();
    return verdict_;
  }

private:
  /// A function that the loop calls may share out work of its own.
  void judgeBareRegion() {
    const auto shared = llvm::find_if(verdict_.findings, [](const SharingFinding& each) {
      return each.kind != Kind::Private && each.kind != Kind::UnknownCall;
    });
    if (shared != verdict_.findings.end() && cells_.calls.empty())
      add({Kind::NotSharedOut, shared->name, "", verdict_.loopLine});
  }

  void settleCure() {
    std::optional<std::vector<std::string>> clauses = Sharing{cures_}.clauses();
    if (!clauses || directive_.takesLocks)
      return;
    if (!onlyRead_.empty())
      clauses->push_back(say("firstprivate({})", join(onlyRead_, ", ")));
    verdict_.cure = join(*clauses, " ");
    verdict_.cured = onlyRead_;
    llvm::append_range(verdict_.cured, llvm::map_range(cures_, std::mem_fn(&Tie::name)));
    verdict_.cureRounds = llvm::any_of(cures_, std::mem_fn(&Tie::rounds));
  }

  const Clause* clauseFor(const std::string& name) const {
    const auto found = directive_.clauses.find(name);
    return found == directive_.clauses.end() ? nullptr : &found->second;
  }

  bool isOfRegion(const std::string& name) const {
    return clauseFor(name) && clauseFor(name)->isOfRegion;
  }

  void add(SharingFinding finding, const Tie& cure = {}) {
    if (finding.kind == Kind::Race)
      cures_.push_back(cure);
    verdict_.findings.push_back(std::move(finding));
  }

  void judgeArrays(ScopView& view, int loop) {
    llvm::SetVector<const polly::ScopArrayInfo*> all;
    llvm::SetVector<const polly::ScopArrayInfo*> written;
    for (const polly::MemoryAccess* access : accessesIn(view, loop)) {
      const polly::ScopArrayInfo* array = access->getLatestScopArrayInfo();
      if (!array->isArrayKind() || isMember(array->getBasePtr()) ||
          variables_.declares(*array->getBasePtr()))
        continue;
      if (!llvm::isa<llvm::AllocaInst>(array->getBasePtr()))
        all.insert(array);
      if (access->isWrite())
        written.insert(array);
    }
    for (const polly::ScopArrayInfo* array : written) {
      judgeInModel(view, loop, *array);
      verdict_.trustsPointers |=
          all.contains(array) && llvm::any_of(all, [&](const polly::ScopArrayInfo* other) {
            return other != array && !(llvm::isIdentifiedObject(array->getBasePtr()) &&
                                       llvm::isIdentifiedObject(other->getBasePtr()));
          });
    }
  }

  /// Clauses name the whole struct, so it is judged among the variables.
  static bool isMember(const llvm::Value* base) {
    return llvm::isa<llvm::AllocaInst>(base) && base->getName().contains(".sroa.") &&
           llvm::cast<llvm::AllocaInst>(base)->getAllocatedType()->isSingleValueType();
  }

  static const llvm::Value* asVariable(const llvm::Value* base) {
    return llvm::isa_and_present<llvm::AllocaInst, llvm::GlobalVariable>(base) ? base : nullptr;
  }

  void judgeInModel(ScopView& view, int loop, const polly::ScopArrayInfo& array) {
    WrittenArray written{view.wholeName(array), asVariable(array.getBasePtr())};
    for (const polly::MemoryAccess* access : accessesIn(view, loop, &array))
      written.accesses.push_back(access->getAccessInstruction());
    if (const Clause* clause = clauseFor(written.name); clause && clause->section)
      if (const std::optional<int> outside = subscriptOutside(view, loop, array, *clause->section))
        add({Kind::OutsideSection, written.name, spell(*clause, written.name), directive_.line,
             say("{}[{}]", written.name, *outside)});
    judgeArray(
        written,
        [&] {
          const SharingFinding found = findRace(view, loop, array, directive_);
          const bool isDoubtful = found.kind == Kind::UnknownCells ||
                                  (found.kind == Kind::Race && view.parameters.hasProducts() &&
                                   multipliesSizes(written)) ||
                                  (found.kind == Kind::Disjoint &&
                                   llvm::any_of(written.accesses, [&](llvm::Instruction* each) {
                                     return wrapsEarly(*each, detection_.evolution());
                                   }));
          return isDoubtful                                              ? judgeSubscripts(written)
                 : found.kind == Kind::Disjoint && hasGuessedRows(array) ? trustRows(written, found)
                                                                         : found;
        },
        [&] { return tieOn(view, loop, variables_, array); });
  }

  /// Polly takes such a product for an unknown of its own, and may find a race at a value that it
  /// cannot have.
  bool multipliesSizes(const WrittenArray& array) const {
    return llvm::any_of(array.accesses, [&](llvm::Instruction* access) {
      llvm::Value* address = llvm::getLoadStorePointerOperand(access);
      return address && llvm::SCEVExprContains(
                            detection_.evolution().getSCEV(address), [](const llvm::SCEV* part) {
                              const auto* computed = llvm::dyn_cast<llvm::SCEVUnknown>(part);
                              return computed
                                         ? llvm::isa<llvm::BinaryOperator>(computed->getValue())
                                         : isProductOfVariables(part);
                            });
    });
  }

  /// Polly has read `a[y * w + x]` as rows, and assumes that `x` stays below `w`.
  bool hasGuessedRows(const polly::ScopArrayInfo& array) const {
    return array.getNumberOfDimensions() >
           std::max<std::size_t>(1, detection_.names.array(*array.getBasePtr()).dimensions.size());
  }

  SharingFinding trustRows(const WrittenArray& array, const SharingFinding& inModel) {
    verdict_.trustsRows = true;
    const SharingFinding found = judgeSubscripts(array);
    // With a stride that is a size of its own, rows overlap only at sizes that nobody passes.
    return found.kind == Kind::Race && found.sizes.size() <= 2 ? found : inModel;
  }

  void judgeWithoutModel() {
    std::map<std::string, WrittenArray> written;
    for (const CellUse& use : cells_.all) {
      const llvm::Value* variable = use.path.size() == 1 ? asVariable(use.root) : nullptr;
      if (!use.writes || (variable && (isMember(variable) || variables_.declares(*variable))))
        continue;
      const VariableUse* named = variable ? variables_.find(*variable) : nullptr;
      if (named && named->isScalar)
        continue;
      const source::Access access = detection_.names.access(*use.instruction);
      const std::string name = named                  ? named->name
                               : access.array.empty() ? access.text
                                                      : access.array;
      WrittenArray& array = written.try_emplace(name, name, variable).first->second;
      for (const CellUse& other : cells_.all)
        if (use.sharesArrayWith(other) && !llvm::is_contained(array.accesses, other.instruction) &&
            !llvm::any_of(llvm::zip(use.path, other.path), [](const auto& offsets) {
              return std::apply(areDifferentParts, offsets);
            }))
          array.accesses.push_back(other.instruction);
    }
    for (const WrittenArray& array : llvm::make_second_range(written))
      judgeArray(array, [&] { return judgeSubscripts(array); }, [&] { return tieOfMember(array); });
  }

  /// A clause takes a plain member of `this` as it does a variable.
  Tie tieOfMember(const WrittenArray& array) const {
    const auto isNamed = [&](const llvm::Instruction* access) {
      return detection_.names.access(*access).text == array.name &&
             !isMemberInCallee(*access, loop_);
    };
    const std::string operation = reductionOf(array.accesses, loop_, detection_.evolution());
    if (operation.empty() || !llvm::all_of(array.name, isOfName) ||
        !llvm::all_of(array.accesses, isNamed))
      return {};
    return tieOf({.name = array.name,
                  .reduction = operation,
                  .isFloat = llvm::getLoadStoreType(array.accesses.front())->isFloatingPointTy()});
  }

  void judgeCalls() {
    const auto isOwn = [&](const llvm::Value& storage) {
      return variables_.declares(storage) || clauseFor(detection_.names.place(storage));
    };
    std::set<std::string> callees;
    for (const llvm::CallBase* call : cells_.calls)
      if (std::optional<SharingFinding> finding = judgeCall(*call, isOwn)) {
        if (finding->kind == Kind::UnknownCall)
          finding->name = detection_.names.outermostCallee(*call).value_or(finding->name);
        if (callees.insert(finding->name).second)
          add(*finding);
      }
  }

  SharingFinding judgeSubscripts(const WrittenArray& array) {
    std::vector<const CellUse*> writes;
    for (const CellUse& use : cells_.all)
      if (use.writes && llvm::is_contained(array.accesses, use.instruction))
        writes.push_back(&use);
    if (std::optional<SharingFinding> race =
            findMeeting(cells_, writes, directive_, detection_.names)) {
      race->name = array.name;
      return *race;
    }
    SharingFinding found{Kind::Disjoint, array.name};
    for (const CellUse* write : writes)
      for (const CellUse& other : cells_.all) {
        if (keepApart(cells_, *write, other))
          continue;
        const std::string lock = lockOf(*write, directive_);
        if (!lock.empty() && lock == lockOf(other, directive_)) {
          found = {Kind::Guarded, array.name, lock, userLine(*write->instruction)};
          continue;
        }
        const CellUse& vague = keepApart(cells_, *write, *write) ? other : *write;
        return {.kind = Kind::UnknownCells,
                .name = array.name,
                .line = userLine(*vague.instruction),
                .cell = detection_.names.access(*vague.instruction).text,
                .isOfRead = !vague.writes};
      }
    verdict_.trustsRows |= found.kind == Kind::Disjoint;
    return found;
  }

  Kind judgeCopies(const WrittenArray& array, const Clause& clause) const {
    const std::string operation = reductionOf(array.accesses, loop_, detection_.evolution());
    if (clause.kind == Clause::Kind::Reduction)
      return judgeReduction(clause, operation, false);
    if ((clause.kind != Clause::Kind::Private && clause.kind != Clause::Kind::FirstPrivate) ||
        clause.isOfRegion || !cells_.calls.empty())
      return Kind::Private;
    if (!operation.empty() && clause.kind == Clause::Kind::Private)
      return Kind::PrivateButUnset;
    const auto isOutside = [&](const llvm::User* user) {
      const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
      return instruction && !loop_.contains(instruction);
    };
    const bool isScratch =
        operation.empty() &&
        llvm::any_of(array.accesses, std::mem_fn(&llvm::Instruction::mayReadFromMemory));
    const bool isSeen = llvm::isa<llvm::GlobalVariable>(array.variable) ||
                        llvm::any_of(array.variable->users(), isOutside);
    return isSeen && !isScratch ? Kind::PrivateButLost : Kind::Private;
  }

  void judgeUnsetArrays() {
    std::set<std::string> seen;
    for (const CellUse& use : cells_.all) {
      const std::string name = detection_.names.access(*use.instruction).array;
      const Clause* clause = clauseFor(name);
      const VariableUse* variable = asVariable(use.root) ? variables_.find(*use.root) : nullptr;
      if (clause && clause->kind == Clause::Kind::Private && asVariable(use.root) &&
          llvm::isa<llvm::LoadInst>(use.instruction) && use.path.size() == 1 &&
          !(variable && variable->isScalar) && cells_.calls.empty() &&
          llvm::none_of(
              cells_.all,
              [&](const CellUse& other) { return other.writes && other.root == use.root; }) &&
          seen.insert(name).second)
        add({Kind::PrivateButUnset, name, spell(*clause, name), userLine(*use.instruction)});
    }
  }

  void judgeArray(const WrittenArray& array, llvm::function_ref<SharingFinding()> judgeCells,
                  llvm::function_ref<Tie()> findCure) {
    const VariableUse* use = array.variable ? variables_.find(*array.variable) : nullptr;
    const bool isScalar = use && use->isScalar;
    // A clause names the whole struct, where the model may name a member.
    const std::string name = use && clauseFor(use->name) ? use->name : array.name;
    const Clause* clause = clauseFor(name);
    if (clause && isScalar)
      return;
    judged_.insert(use);
    if (clause && llvm::any_of(array.accesses, [&](const llvm::Instruction* access) {
          return isMemberInCallee(*access, loop_);
        })) {
      add({Kind::PrivateButBypassed, array.name, spell(*clause, array.name), directive_.line});
      return;
    }
    if (clause && clause->isVector) {
      add({clause->startsEmpty && cells_.calls.empty() ? Kind::PrivateButUnset : Kind::Private,
           array.name, say("private({})", name), directive_.line});
      return;
    }
    // A private pointer still leads to shared cells.
    if (clause && (array.variable || clause->kind == Clause::Kind::Reduction)) {
      add({judgeCopies(array, *clause), array.name, spell(*clause, name), directive_.line});
      return;
    }
    if (isPickedByThread(array.accesses, loop_, cells_)) {
      add({Kind::Private, detection_.names.access(*array.accesses.front()).text, "",
           userLine(*array.accesses.front())});
      return;
    }
    SharingFinding finding = judgeCells();
    if (isScalar)
      doubtOrder(finding, *use);
    const bool mayBeOwn = clause && clause->kind == Clause::Kind::PerThread;
    if (finding.kind >= Kind::UnknownCells && !isScalar &&
        ((directive_.asksForThread && goesByThread(detection_.function)) || mayBeOwn))
      finding.kind = Kind::UnknownThreads;
    add(finding, finding.kind != Kind::Race ? Tie{} : isScalar ? tieOf(*use) : findCure());
  }

  void judgeVariable(const VariableUse& use) {
    const int line = use.touches.front().line;
    const Clause* clause = clauseFor(use.name);
    if (clause && use.isNamedByCallee && use.isWritten() && !spell(*clause, use.name).empty()) {
      add({Kind::PrivateButBypassed, use.name, spell(*clause, use.name), line});
    } else if (clause) {
      // In `reduction(+: p[0:n])` the clause is about the cells, and not about `p`.
      if (clause->kind == Clause::Kind::Reduction && !use.isWritten())
        return;
      const Kind kind = judgeCopy(use, *clause);
      if (kind != Kind::Private || (use.isWritten() && clause->kind > Clause::Kind::LostCounter))
        add({kind, use.name, spell(*clause, use.name), line});
      if (kind == Kind::PrivateButUnset && !use.isWritten())
        onlyRead_.push_back(use.name);
      else if (llvm::is_contained({Kind::PrivateButCarried, Kind::PrivateButNeeded,
                                   Kind::LastMayNotSet, Kind::WrongReduction, Kind::WrongStep},
                                  kind))
        cures_.push_back(tieOf(use));
    } else if (use.isWritten()) {
      add(judgeShared(use, directive_, loop_, detection_),
          use.isScalar || use.isScratch ? tieOf(use) : Tie{});
    }
  }

  /// A variable that the loop changes only through a pointer is in a register by now.
  void judgeUnnamed() {
    for (const llvm::PHINode& phi : loop_.getHeader()->phis()) {
      const std::string name = detection_.names.variable(phi);
      if (name.empty() || name.find_first_of(".[‹") != std::string::npos ||
          llvm::is_contained(llvm::map_range(variables_.outer, std::mem_fn(&VariableUse::name)),
                             name))
        continue;
      const Clause* clause = clauseFor(name);
      if (!clause)
        add(judgeShared({.name = name, .touches = {{lineOf(loop_), true}}, .isAlwaysWritten = true},
                        directive_, loop_, detection_));
      else if (!spell(*clause, name).empty())
        add({Kind::PrivateButBypassed, name, spell(*clause, name), directive_.line});
    }
  }

  const Directive& directive_;
  const llvm::Loop& loop_;
  const Detection& detection_;
  const LoopVariables& variables_;
  CellUses cells_;
  std::set<const VariableUse*> judged_;
  /// One for each race, and for each variable in a wrong clause.
  std::vector<Tie> cures_;
  std::vector<std::string> onlyRead_;
  PragmaVerdict verdict_;
};

} // namespace

PragmaVerdict judgePragma(const Directive& directive, const llvm::Loop& loop,
                          const ModelledCopy& copy, const Program& program) {
  return Judge(directive, loop, copy, *copy.variables.of(loop)).run(program);
}

} // namespace passwalk::loops
