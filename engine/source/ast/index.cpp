#include "engine/source/ast/index.h"

#include "engine/frontend/clang_run.h"
#include "engine/frontend/program.h"

#include <clang/AST/ASTContext.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

namespace passwalk::source {
namespace {

std::string fileOf(const llvm::DIScope& scope) {
  return llvm::sys::path::filename(scope.getFilename()).str();
}

Place placeOf(const llvm::DILocation& location) {
  return {fileOf(*location.getScope()), static_cast<int>(location.getLine()),
          static_cast<int>(location.getColumn())};
}

template <typename Site>
std::span<const Site> lookUp(const std::map<Place, std::vector<Site>>& sites, const Place& place) {
  const auto found = sites.find(place);
  return found == sites.end() ? std::span<const Site>() : found->second;
}

} // namespace

Index::Index(std::shared_ptr<ClangRun> run) : run_(std::move(run)) {}

std::shared_ptr<const Index> Index::of(const Program& program) {
  static thread_local std::map<const ClangRun*, std::weak_ptr<const Index>> inUse;
  const std::shared_ptr<ClangRun> run = program.usesIrNames ? nullptr : program.clang;
  std::shared_ptr<const Index> index = inUse[run.get()].lock();
  if (!index)
    inUse[run.get()] = index = std::make_shared<Index>(run);
  return index;
}

const Sites& Index::sites(const Place& around) const {
  static const Sites none;
  if (run_ && !finder_)
    finder_ = findSites(*run_->ast);
  return finder_ ? finder_->around(around) : none;
}

bool Index::isUsers(const llvm::DIScope& scope) const {
  return sites().files.contains(fileOf(scope));
}

std::span<const CellSite> Index::cellsAt(const llvm::DILocation& location) const {
  const Place place = placeOf(location);
  return lookUp(sites(place).cells, place);
}

std::span<const Literal> Index::literalsOnLineOf(const llvm::DILocation& location) const {
  Place place = placeOf(location);
  place.column = 0;
  return lookUp(sites(place).literals, place);
}

std::span<const CallSite> Index::callsAt(const llvm::DILocation& location) const {
  const Place place = placeOf(location);
  return lookUp(sites(place).calls, place);
}

const LoopSite* Index::loopAt(const llvm::DILocation& location) const {
  const auto& loops = sites(placeOf(location)).loops;
  const auto found = loops.find(placeOf(location));
  return found == loops.end() ? nullptr : &found->second;
}

const LoopSite* Index::loopAround(const llvm::DILocation& location) const {
  const Place place = placeOf(location);
  const LoopSite* innermost = nullptr;
  for (const auto& [first, site] : sites(place).loops)
    if (first <= place && place <= site.last)
      innermost = &site;
  return innermost;
}

const Variable* Index::variable(const llvm::DIVariable& variable) const {
  const auto* scope = llvm::dyn_cast_if_present<llvm::DILocalScope>(variable.getScope());
  if (!scope || !isUsers(*scope))
    return nullptr;
  // `this`, and OpenMP's copies of variables, have no line of their own.
  const llvm::DISubprogram& function = *scope->getSubprogram();
  const int line = variable.getLine() > 0 ? variable.getLine() : function.getLine();
  const auto distance = [&](const Variable& candidate) {
    return std::tuple(candidate.line > line + 1, std::abs(candidate.line - line),
                      candidate.instance != function.getLinkageName(), !candidate.instance.empty());
  };
  const auto& variables = sites({fileOf(function), line}).variables;
  const Variable* nearest = nullptr;
  for (const auto& [name, candidate] :
       llvm::make_range(variables.equal_range(variable.getName().str())))
    if (!nearest || distance(candidate) < distance(*nearest))
      nearest = &candidate;
  return nearest;
}

const Cast* Index::castOf(const llvm::DISubprogram& function, const std::string& pointer) const {
  const Cast* found = nullptr;
  const Place place{fileOf(function), static_cast<int>(function.getLine())};
  for (const Cast& cast : lookUp(sites(place).casts, place)) {
    if (cast.operand != pointer)
      continue;
    if (found && found->pointee != cast.pointee)
      return nullptr;
    found = found ? found : &cast;
  }
  return found;
}

const Variable* Index::global(const std::string& irName) const {
  // The name does not tell in which function a static variable is declared.
  const auto& globals =
      sites().globals.contains(irName) || !finder_ ? sites().globals : finder_->all().globals;
  const auto found = globals.find(irName);
  return found == globals.end() ? nullptr : &found->second;
}

} // namespace passwalk::source
