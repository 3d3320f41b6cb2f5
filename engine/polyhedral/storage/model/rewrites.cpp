#include "engine/polyhedral/storage/model/rewrites.h"

#include "engine/frontend/lines.h"
#include "engine/polyhedral/model/dependences.h"
#include "engine/polyhedral/model/instances.h"
#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/CFG.h>

namespace passwalk::storage {
namespace {

using namespace polyhedral;

Kind kindOf(const polly::ScopArrayInfo& array) {
  if (array.isArrayKind())
    return Kind::Array;
  if (array.isValueKind())
    return Kind::Value;
  return array.isPHIKind() ? Kind::Phi : Kind::ExitPhi;
}

/// Follows addresses that are computed from the value.
bool isUsedAfter(const polly::Scop& scop, const llvm::Value& value) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    const auto* instruction = llvm::cast<llvm::Instruction>(user);
    if (llvm::isa<llvm::GetElementPtrInst>(user))
      return isUsedAfter(scop, *user);
    return !scop.contains(instruction) &&
           llvm::isPotentiallyReachable(scop.getExit(), instruction->getParent());
  });
}

bool outlivesRegion(const polly::Scop& scop, const polly::ScopArrayInfo& array) {
  const llvm::Value* base = array.getBasePtr();
  if (!base || array.isPHIKind())
    return false;
  const bool isLocal =
      array.isArrayKind() ? llvm::isa<llvm::AllocaInst>(base) : llvm::isa<llvm::Instruction>(base);
  return !isLocal || isUsedAfter(scop, *base);
}

Storage describe(const ScopView& view, const polly::ScopArrayInfo& array) {
  Storage storage{.kind = kindOf(array),
                  .pollyName = array.getName(),
                  .outlivesRegion = outlivesRegion(view.scop, array),
                  .elementBytes = array.getElemSizeInBytes()};
  if (!array.isArrayKind())
    storage.variable = scalarName(view.names, *array.getBasePtr());
  for (unsigned axis = 0; !array.getBasePtr() && axis < array.getNumberOfDimensions(); ++axis)
    if (const auto* size = llvm::dyn_cast<llvm::SCEVConstant>(array.getDimensionSize(axis)))
      storage.sizes.push_back(size->getAPInt().getSExtValue());
  return storage;
}

/// A phi is written at the ends of several paths, so it is placed where they meet.
void placePhi(Storage& storage, const ScopView& view, const polly::ScopStmt& reader,
              int readerLine) {
  const auto loop = std::ranges::find(view.loops, reader.getEntryBlock(), &llvm::Loop::getHeader);
  if (loop != view.loops.end())
    storage.loop = static_cast<int>(loop - view.loops.begin());
  const int line = storage.loop < 0 ? readerLine : view.region.loops[storage.loop].line;
  if (line > 0)
    storage.line = line;
}

std::vector<int> pointsIn(const ScopView& view, int statement, const isl::set& runs) {
  std::vector<int> points;
  for (const Coordinates& point :
       enumerate(view.atSizes(runs).intersect(view.statements[statement].shown), mostPoints))
    if (const auto index = view.region.statements[statement].points.find(point))
      points.push_back(*index);
  return points;
}

Rewrite describe(ScopView& view, int statement, const polly::MemoryAccess& access,
                 const std::string& oldCell) {
  const isl::map relation = view.accessInUserTerms(access.getLatestAccessRelation());
  const isl::set domain = view.statements[statement].domain.intersect_params(view.validSizes);
  const isl::set runs = relation.domain().intersect_params(view.validSizes);
  return {.statement = statement,
          .writes = access.isWrite(),
          .oldArray = view.arrayIndex(access.getOriginalScopArrayInfo()),
          .newArray = view.arrayIndex(access.getLatestScopArrayInfo()),
          .before = access.getOriginalAccessRelationStr(),
          .after = access.getNewAccessRelationStr(),
          .oldCell = oldCell,
          .newCell = spellCell(view, access.getLatestAccessRelation()),
          .isPartial = !domain.is_subset(runs),
          .condition = formula(runs.gist(domain).coalesce(), view.vocabulary(statement)),
          .points = pointsIn(view, statement, relation.domain()),
          .isAmbiguous = !relation.is_single_valued()};
}

} // namespace

const Dependences& refreshDependences(ScopView& view) {
  view.latestDependences.emplace(polly::runDependenceAnalysis(view.scop));
  TaggedDependences tagged(view, *view.latestDependences);
  return view.region.dependences = listDependences(tagged);
}

Region snapshot(ScopView& view) {
  refreshAccesses(view);
  refreshDependences(view);
  return view.region;
}

const Region& refreshAccesses(ScopView& view) {
  listAccesses(view);
  for (const polly::ScopArrayInfo* array : view.scop.arrays())
    view.arrayIndex(array);
  return view.region;
}

std::vector<Storage> describeStorage(ScopView& view) {
  std::vector<Storage> all;
  for (const polly::ScopArrayInfo* array : view.scop.arrays()) {
    const int index = view.arrayIndex(array);
    all.resize(view.region.arrays.size());
    all[index] = describe(view, *array);
    all[index].key = view.region.arrays[index].name;
    all[index].family = index;
  }
  for (auto [own, statement] : llvm::zip(view.statements, view.region.statements))
    for (const polly::MemoryAccess* access : *own.polly) {
      Storage& storage = all[view.arrayIndex(access->getOriginalScopArrayInfo())];
      const llvm::Instruction* instruction = access->getAccessInstruction();
      const int line = instruction ? userLine(*instruction) : 0;
      if (storage.line == 0 || access->isWrite())
        storage.line = line > 0 ? line : statement.line;
      storage.isWritten |= access->isWrite();
    }
  for (auto [own, statement] : llvm::zip(view.statements, view.region.statements))
    for (const polly::MemoryAccess* access : *own.polly)
      if (access->isOriginalPHIKind() && access->isRead())
        placePhi(all[view.arrayIndex(access->getOriginalScopArrayInfo())], view, *own.polly,
                 statement.line);
  return all;
}

void nameScalars(ScopView& view, std::vector<Storage>& storage, const Copies& copies) {
  std::map<std::string, int> families;
  std::set<std::string> taken;
  for (const auto [array, facts] : llvm::zip(view.region.arrays, storage))
    if (facts.kind == Kind::Array)
      taken.insert(array.name);
  for (const polly::ScopArrayInfo* array : view.scop.arrays()) {
    const int index = view.arrayIndex(array);
    Storage& facts = storage[index];
    if (facts.kind == Kind::Array || source::hasPhrase(facts.variable))
      continue;
    const auto copy = copies.find(array->getBasePtr()->getName().str());
    const bool isCopy = copy != copies.end() && facts.variable.ends_with("_reg");
    const std::string subject = isCopy ? copy->second : facts.variable;
    const std::string value = isCopy ? "copy of " + subject : subject;
    if (isCopy)
      facts.variable = source::phrase(value);
    facts.family = families.emplace(facts.variable, index).first->second;
    const std::string words = facts.kind == Kind::Value ? value : "phi of " + subject;
    std::string name = facts.kind == Kind::Value ? facts.variable : source::phrase(words);
    for (int number = 1; !taken.insert(name).second; ++number)
      name = source::phrase(
          say("{}, line {}{}", words, facts.line, number > 1 ? say(" #{}", number) : ""));
    view.region.arrays[index].name = name;
  }
}

std::vector<Rewrite> rewriteWith(ScopView& view, const std::function<void()>& pass) {
  std::map<const polly::MemoryAccess*, std::string> oldCells;
  for (const StatementView& statement : view.statements)
    for (const polly::MemoryAccess* access : *statement.polly)
      oldCells[access] = spellCell(view, access->getLatestAccessRelation());
  pass();
  std::vector<Rewrite> rewrites;
  for (int statement = 0; statement < view.statements.size(); ++statement)
    for (const polly::MemoryAccess* access : *view.statements[statement].polly)
      if (access->hasNewAccessRelation())
        rewrites.push_back(describe(view, statement, *access, oldCells.at(access)));
  return rewrites;
}

std::string spellCell(ScopView& view, const isl::map& access) {
  const polly::ScopArrayInfo* array = polly::ScopArrayInfo::getFromId(access.range_tuple_id());
  const source::Member* member = view.memberWithin(access);
  const isl::map relation =
      (member ? view.withUserDomain(access.apply_range(subscriptsOf(*member, *array)))
              : view.accessInUserTerms(access))
          .coalesce();
  const int index = view.arrayIndex(array);
  const std::string name = member ? member->name : view.region.arrays[index].name;
  const Vocabulary words = view.vocabulary(view.statementIndex(access.domain_tuple_id()));
  std::vector<std::string> cells;
  const auto add = [&](const isl::set&, const isl::multi_aff& subscripts) {
    std::vector<std::string> formulas;
    for (int axis = 0; axis < relation.range_tuple_dim().release(); ++axis)
      formulas.push_back(formula(subscripts.at(axis), words));
    if (const std::string cell = subscripted(name, formulas); !llvm::is_contained(cells, cell))
      cells.push_back(cell);
    return isl::stat::ok();
  };
  // A subscript that is not affine may be any cell, so there is no first or last.
  if (!isBounded(view.atSizes(relation).wrap()))
    return subscripted(name, {"…"});
  // A relation with two cells for one run shows both ends.
  for (const isl::map& end : {relation.lexmin(), relation.lexmax()})
    if (end.as_pw_multi_aff().foreach_piece(add).is_error())
      return subscripted(name, {"…"});
  return cells.empty() ? subscripted(name, {"…"}) : join(cells, " or ");
}

} // namespace passwalk::storage
