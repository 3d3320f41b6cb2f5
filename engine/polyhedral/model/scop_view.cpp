#include "engine/polyhedral/model/scop_view.h"

#include "engine/frontend/lines.h"
#include "engine/frontend/program.h"
#include "engine/polyhedral/model/instances.h"
#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace passwalk::polyhedral {
namespace {

/// Where the statement's store is, or else its first access that has a place.
const llvm::DILocation* placeOf(const polly::ScopStmt& statement) {
  const llvm::DILocation* place = nullptr;
  for (const polly::MemoryAccess* access : statement) {
    const llvm::Instruction* instruction = access->getAccessInstruction();
    const llvm::DILocation* own = instruction ? userLocation(instruction->getDebugLoc()) : nullptr;
    if (own && (!place || (access->isWrite() && access->isOriginalArrayKind())))
      place = own;
  }
  return place ? place : userLocation(statement.getEntryBlock()->getTerminator()->getDebugLoc());
}

std::vector<std::string> nameStatements(polly::Scop& scop, const SourceLines& source,
                                        bool usesIrNames, NamePool& pool) {
  std::vector<std::string> names;
  for (const polly::ScopStmt& statement : scop) {
    const llvm::DILocation* place = placeOf(statement);
    const std::string label =
        usesIrNames ? statement.getBaseName()
        : place     ? labelBefore(scop.getFunction(), source, place->getLine(), place->getColumn())
                    : "";
    names.push_back(label.empty() ? "" : pool.take(label));
  }
  if (names.size() == 1 && names.front().empty() && !pool.has("S") && !pool.has("S1"))
    names.front() = pool.take("S");
  int number = 1 + pool.has("S");
  for (std::string& name : names) {
    while (pool.has(say("S{}", number)))
      ++number;
    if (name.empty())
      name = pool.take(say("S{}", number));
  }
  return names;
}

std::vector<const llvm::Loop*> loopsAround(const polly::ScopStmt& statement) {
  std::vector<const llvm::Loop*> loops;
  for (unsigned depth = 0; depth < statement.getNumIterators(); ++depth)
    loops.push_back(statement.getLoopForDimension(depth));
  return loops;
}

/// The constant factor between `written` and one coordinate of `modelled`, or 1 if there is none.
int ratio(const isl::pw_aff& written, const isl::map& modelled, int dimension) {
  const isl::set all =
      modelled.flat_range_product(written.as_map()).as_map().range().project_out_all_params();
  const int last = dimensions(all) - 1;
  const isl::set pairs = all.project_out(isl::dim::set, dimension + 1, last - dimension - 1)
                             .project_out(isl::dim::set, 0, dimension);
  const isl::point sample = pairs.subtract(pairs.fix_si(isl::dim::set, 0, 0)).sample_point();
  if (isl_point_is_void(sample.get()) != isl_bool_false)
    return 1;
  const int factor =
      toInt(sample.coordinate_val(isl::dim::set, 1).div(sample.coordinate_val(isl::dim::set, 0)))
          .value_or(1);
  return pairs.is_subset(isl::set(pairs.ctx(), say("{{ [x, {}*x] }}", factor))) ? factor : 1;
}

/// Whether an access runs past the first `1 / parts` of its row as soon as the loops are long.
bool fillsLongerRow(const polly::MemoryAccess& access, int dimension, int parts) {
  isl::set lateRuns = access.getStatement()->getDomain();
  for (int depth = 0; depth < dimensions(lateRuns); ++depth)
    lateRuns = lateRuns.lower_bound_si(isl::dim::set, depth, 2);
  const isl::set cells =
      access.getLatestAccessRelation().intersect_domain(access.getStatement()->getDomain()).range();
  const isl::pw_aff length = access.getLatestScopArrayInfo()->getDimensionSizePw(dimension);
  if (length.is_null() || lateRuns.is_empty())
    return false;
  const isl::pw_aff place =
      isl::pw_aff::var_on_domain(isl::local_space(cells.space()), isl::dim::set, dimension);
  const isl::pw_aff end = isl::manage(isl_pw_aff_insert_domain(
      isl_pw_aff_project_domain_on_params(length.copy()), cells.space().release()));
  return lateRuns.params().is_subset(cells.intersect(place.scale(parts).ge_set(end)).params());
}

/// From the last subscript, a place in one long row, to subscripts for rows of these lengths.
isl::map foldIntoRows(const isl::map& cells, const std::vector<int>& lengths) {
  std::string kept;
  for (int axis = 1; axis < dimensions(cells.range()); ++axis)
    kept += say("a{}, ", axis);
  std::string subscripts;
  std::string rest = "c";
  for (const int length : llvm::reverse(lengths)) {
    subscripts = say(", ({}) mod {}{}", rest, length, subscripts);
    rest = say("floor(({}) / {})", rest, length);
  }
  return isl::manage(isl_map_reset_tuple_id(cells.copy(), isl_dim_out))
      .apply_range(
          isl::map(cells.ctx(), say("{{ [{}c] -> [{}{}{}] }}", kept, kept, rest, subscripts)));
}

int findStuntedLoop(const ScopView& view) {
  if (isl_set_plain_is_universe(view.scop.getAssumedContext().get()) == isl_bool_true)
    return -1;
  std::map<int, bool> isStunted;
  for (const auto [statement, facts] : llvm::zip(view.statements, view.region.statements))
    for (const auto [depth, loop] : llvm::enumerate(facts.loops)) {
      const isl::set sizes = view.parameters.translate(
          statement.polly->getDomain().lower_bound_si(isl::dim::set, depth, 1).params());
      if (!sizes.is_empty())
        isStunted.emplace(loop, true).first->second &=
            sizes.intersect(view.validSizes).is_empty().is_true();
    }
  const auto found = llvm::find_if(isStunted, [](const auto& each) { return each.second; });
  return found == isStunted.end() ? -1 : found->first;
}

isl::id plainId(const isl::ctx& context, const std::string& name) {
  return isl::id::alloc(context, name, nullptr);
}

bool isPlainFor(const source::Loop& loop) {
  using Kind = source::Loop::Kind;
  return loop.kind != Kind::While && loop.kind != Kind::Do &&
         (loop.kind != Kind::For || !llvm::StringRef(loop.header).rsplit(';').second.contains(','));
}

} // namespace

ScopView::ScopView(polly::Scop& scop, const Program& program, const source::Names& names,
                   NamePool& statementNames)
    : scop(scop), names(names), parameters(scop, names, program.usesIrNames),
      usesIrNames_(program.usesIrNames), layouts_(program) {
  for (auto [statement, name] :
       llvm::zip(scop, nameStatements(scop, program.source, usesIrNames_, statementNames)))
    addStatement(statement, name);
  for (const std::string& variable : parameters.variables())
    if (const auto& spellings = parameters.vocabulary().parameters; spellings.contains(variable))
      region.spellings[variable] = spellings.at(variable);

  // A rotated loop's test for "no iterations" may lie in front of the region.
  guards =
      usesIrNames_ ? isl::set::universe(isl::space::unit(scop.getIslCtx())) : parameters.guards();
  for (auto [view, statement] : llvm::zip(statements, region.statements)) {
    view.domain = parameters.translate(view.polly->getDomain().apply(view.toUser))
                      .intersect_params(guards)
                      .coalesce();
    statement.domain = text(view.domain);
  }
  validSizes = parameters.translate(
      scop.getContext().intersect(scop.getAssumedContext()).subtract(scop.getInvalidContext()));
  region.stuntedLoop = findStuntedLoop(*this);
}

void ScopView::addStatement(polly::ScopStmt& statement, const std::string& name) {
  const llvm::DILocation* place = placeOf(statement);
  Statement facts{.name = name, .line = place ? static_cast<int>(place->getLine()) : 0};
  facts.lines = {facts.line};
  for (const polly::MemoryAccess* access : statement)
    if (access->isOriginalArrayKind())
      if (const int line = names.access(*access->getAccessInstruction()).line; line > 0)
        facts.lines.push_back(line);

  isl::map toUser = isl::map::from_domain(isl::set::universe(statement.getDomainSpace()));
  NamePool iterators = parameters.names();
  for (const auto [depth, loop] : llvm::enumerate(loopsAround(statement))) {
    facts.loops.push_back(loopIndex(*loop, iterators));
    toUser = toUser.flat_range_product(iteratorValue(statement, depth).as_map()).as_map();
  }
  for (const auto [depth, iterator] : llvm::enumerate(region.iterators(facts)))
    toUser =
        isl::manage(isl_map_set_dim_name(toUser.release(), isl_dim_out, depth, iterator.c_str()));
  statements.push_back({&statement, toUser.set_range_tuple(plainId(scop.getIslCtx(), name))});

  const int first = facts.loops.empty() ? facts.line : region.loops[facts.loops.front()].line;
  const int last = facts.loops.empty() ? facts.line : lastLineOf(*loops[facts.loops.front()]);
  if (first > 0 && (region.firstLine == 0 || first < region.firstLine))
    region.firstLine = first;
  region.lastLine = std::max(region.lastLine, last);
  region.statements.push_back(std::move(facts));
}

int ScopView::loopIndex(const llvm::Loop& loop, NamePool& iterators) {
  const int depth = scop.getRelativeLoopDepth(&loop);
  const Counter counter =
      usesIrNames_ ? Counter{say("i{}", depth)} : counterOf(names, loop, *scop.getSE());
  const std::string name = iterators.take(counter.name);
  if (const auto known = llvm::find(loops, &loop); known != loops.end())
    return static_cast<int>(known - loops.begin());
  loops.push_back(&loop);
  region.loops.push_back(
      {.iterator = name,
       .line = lineOf(loop),
       .lastLine = lastLineOf(loop),
       .depth = depth,
       .renamedFrom = counter.phi && name != counter.name && parameters.names().has(counter.name)
                          ? counter.name
                          : "",
       .isPlainFor = isPlainFor(names.loop(loop))});
  return static_cast<int>(loops.size()) - 1;
}

isl::pw_aff ScopView::iteratorValue(polly::ScopStmt& statement, int depth) {
  const isl::space space = statement.getDomainSpace();
  const std::vector<const llvm::Loop*> around = loopsAround(statement);
  llvm::ScalarEvolution& evolution = *scop.getSE();
  if (const llvm::SCEVAddRecExpr* steps =
          usesIrNames_ ? nullptr : counterOf(names, *around[depth], evolution).steps) {
    Loop& loop = region.loops[llvm::find(loops, around[depth]) - loops.begin()];
    const isl::pw_aff value = parameters.convert(steps, space, around, true);
    if (!value.is_null()) {
      loop.countsDown = evolution.isKnownNegative(steps->getOperand(1));
      return value;
    }
    if (!loop.iterator.ends_with("_trip"))
      loop.iterator += "_trip";
  }
  return isl::pw_aff::var_on_domain(isl::local_space(space), isl::dim::set, depth);
}

int ScopView::statementIndex(const isl::id& pollyId) const {
  return static_cast<int>(std::ranges::find(statements, pollyId.get_user(), &StatementView::polly) -
                          statements.begin());
}

const Members& ScopView::membersOf(const polly::ScopArrayInfo& array) {
  if (!members_.contains(&array))
    members_[&array] = usesIrNames_ ? Members() : findMembers(names, layouts_, scop, array);
  return members_.at(&array);
}

bool ScopView::isSplit(const polly::ScopArrayInfo& array) {
  return showsMembers && membersOf(array).all.size() > 1;
}

std::string ScopView::wholeName(const polly::ScopArrayInfo& array) {
  if (isSplit(array))
    return membersOf(array).whole;
  const int index = arrayIndex(&array);
  return region.arrays[index].name;
}

const source::Member* ScopView::memberWithin(const isl::map& access) {
  const Members& members = membersOf(*polly::ScopArrayInfo::getFromId(access.range_tuple_id()));
  if (showsMembers || members.cells.empty())
    return nullptr;
  const polly::ScopStmt& statement = *statements[statementIndex(access.domain_tuple_id())].polly;
  const isl::set touched = access.intersect_domain(statement.getDomain()).range();
  const source::Member* found = nullptr;
  for (std::size_t index = 0; index < members.all.size(); ++index)
    if (touched.is_subset(members.cells[index]) && std::exchange(found, &members.all[index]))
      return nullptr;
  return found;
}

Coordinates ScopView::cellInUserTerms(const polly::ScopArrayInfo& array, const Coordinates& cell) {
  if (cell.size() != array.getNumberOfDimensions())
    return cell;
  isl::set point = isl::set::universe(array.getSpace());
  for (const auto [axis, value] : llvm::enumerate(cell))
    point = point.fix_si(isl::dim::set, axis, value);
  const int index = arrayIndex(&array);
  return enumerate(point.apply(cellsToUser_[index]), 1).front();
}

void ScopView::nameMemberCells(const polly::MemoryAccess& access, const isl::set& cells) {
  const polly::ScopArrayInfo& array = *access.getLatestScopArrayInfo();
  const Members& members = membersOf(array);
  const auto own = members.touchedBy.find(&access);
  const int index = arrayIndex(access);
  Array& whole = region.arrays[index];
  if (showsMembers || members.all.size() < 2 || own == members.touchedBy.end() ||
      whole.dimensions == 0)
    return;
  const source::Member& member = members.all[own->second];
  const isl::map toMember = cellsToUser_[index].reverse().apply_range(subscriptsOf(member, array));
  for (const Coordinates& pair : enumerate(toMember.intersect_domain(cells).wrap(), mostPoints)) {
    const auto middle = pair.begin() + whole.dimensions;
    whole.memberCells.emplace(Coordinates(pair.begin(), middle),
                              cellName({member.name}, Coordinates(middle, pair.end())));
  }
}

int ScopView::arrayIndex(const polly::ScopArrayInfo* array) {
  return arrayIndex(*array, membersOf(*array).all.size() == 1 ? 0 : -1);
}

int ScopView::arrayIndex(const polly::MemoryAccess& access) {
  const polly::ScopArrayInfo& array = *access.getLatestScopArrayInfo();
  const auto& touchedBy = membersOf(array).touchedBy;
  const auto member = touchedBy.find(&access);
  return isSplit(array) && member != touchedBy.end() ? arrayIndex(array, member->second)
                                                     : arrayIndex(&array);
}

int ScopView::arrayIndex(const polly::ScopArrayInfo& array, int member) {
  if (const auto known = llvm::find(arrays_, std::pair(&array, member)); known != arrays_.end())
    return static_cast<int>(known - arrays_.begin());
  arrays_.emplace_back(&array, member);
  Array added = usesIrNames_ ? pollysArray(array) : nameArray(names, scop, array);
  isl::map cells = unfoldStrides(array).project_out(
      isl::dim::out, 0, array.getNumberOfDimensions() - added.dimensions);
  const Members& members = membersOf(array);
  if (added.dimensions > 0 && member >= 0) {
    const source::Member& own = members.all[member];
    added.name = own.name;
    cells = subscriptsOf(own, array);
    added.dimensions = dimensions(cells.range());
    const auto first = llvm::find(llvm::make_first_range(arrays_), &array).getCurrent();
    if (!own.strides.empty() && own.strides.back() > own.bytes)
      added.interleaving = {static_cast<int>(first - arrays_.begin()),
                            static_cast<int>(own.strides.back() / array.getElemSizeInBytes()),
                            static_cast<int>(own.start / array.getElemSizeInBytes())};
  } else if (added.dimensions > 0 && !members.whole.empty()) {
    added.name = members.whole;
    added.spansMembers = isSplit(array);
  } else if (added.dimensions == 1 && rowLengths.contains(array.getBasePtr())) {
    cells = foldIntoRows(cells, rowLengths.at(array.getBasePtr()));
    added.dimensions = dimensions(cells.range());
  } else if (added.dimensions > 1 && array.getBasePtr() && !usesIrNames_) {
    // In `image[h][w][3]`, Polly takes the last two subscripts for one.
    const std::vector<std::int64_t> declared = names.array(*array.getBasePtr()).dimensions;
    if (std::ssize(declared) == added.dimensions + 1 && declared.back() > 0 &&
        declared.rbegin()[1] <= 0) {
      cells = foldIntoRows(cells, {static_cast<int>(declared.back())});
      ++added.dimensions;
    }
  }
  added.tuple = arrayNames_.take(added.name);
  // The storage labs keep `s_phi` as a key, and put it into words themselves.
  if (showsMembers && !usesIrNames_ && !array.isArrayKind() && added.name.ends_with("_phi"))
    added.name = source::phrase("phi of " + scalarName(names, *array.getBasePtr()));
  const std::string wish = added.name;
  for (int number = 2; std::ranges::count(region.arrays, added.name, &Array::name) > 0; ++number)
    added.name = keyword(wish) == wish
                     ? say("{}{}{}", wish, llvm::isDigit(wish.back()) ? "_" : "", number)
                     : withEnding(wish, say(" #{}", number));
  region.arrays.push_back(added);
  cellsToUser_.push_back(cells.set_range_tuple(plainId(scop.getIslCtx(), added.tuple)));
  return static_cast<int>(arrays_.size()) - 1;
}

/// If only A[2i][j] occurs, Polly makes the rows twice as long, and speaks of A[i][j].
isl::map ScopView::unfoldStrides(const polly::ScopArrayInfo& array) {
  const int count = static_cast<int>(array.getNumberOfDimensions());
  isl::multi_aff cells = isl::multi_aff::identity_on_domain(array.getSpace());
  for (polly::ScopStmt& statement : scop)
    for (const polly::MemoryAccess* access : statement) {
      if (usesIrNames_ || access->getOriginalScopArrayInfo() != &array || !access->isAffine() ||
          access->hasNewAccessRelation() || access->getNumSubscripts() != count)
        continue;
      for (int dimension = 0; dimension + 1 < count; ++dimension) {
        const isl::pw_aff written =
            parameters.convert(access->getSubscript(dimension), statement.getDomainSpace(),
                               loopsAround(statement), false);
        const isl::map modelled = parameters.translate(
            access->getLatestAccessRelation().intersect_domain(statement.getDomain()));
        if (const int stride = written.is_null() ? 1 : ratio(written, modelled, dimension);
            stride > 1 && !fillsLongerRow(*access, dimension + 1, stride))
          cells = cells.set_at(
              dimension,
              isl::multi_aff::identity_on_domain(array.getSpace()).at(dimension).scale(stride));
      }
    }
  return cells.as_map();
}

Vocabulary ScopView::vocabulary(int statement) const {
  return {region.iterators(region.statements[statement]), parameters.vocabulary().parameters};
}

isl::map ScopView::withUserDomain(const isl::map& map) const {
  const StatementView& view = statements[statementIndex(map.domain_tuple_id())];
  return parameters.translate(map.apply_domain(view.toUser)).intersect_domain(view.domain);
}

isl::map ScopView::accessInUserTerms(const isl::map& access) {
  const int array = arrayIndex(polly::ScopArrayInfo::getFromId(access.range_tuple_id()));
  return withUserDomain(access.apply_range(cellsToUser_[array]));
}

isl::map ScopView::accessInUserTerms(const polly::MemoryAccess& access) {
  const int array = arrayIndex(access);
  return withUserDomain(access.getLatestAccessRelation().apply_range(cellsToUser_[array]));
}

isl::map ScopView::pairsInUserTerms(const isl::map& pairs) const {
  const StatementView& target = statements[statementIndex(pairs.range_tuple_id())];
  return withUserDomain(pairs.apply_range(target.toUser)).coalesce();
}

isl::map ScopView::atSizes(const isl::map& map) const {
  return map.intersect_params(shownSizes).project_out_all_params();
}

isl::set ScopView::atSizes(const isl::set& set) const {
  return set.intersect_params(shownSizes).project_out_all_params();
}

} // namespace passwalk::polyhedral
