#include "engine/labs/expand/facts/finders.h"
#include "engine/polyhedral/model/slider_values.h"
#include "engine/polyhedral/storage/model/rewrites.h"
#include "engine/trace/words.h"

#include <polly/MaximalStaticExpansion.h>
#include <polly/Support/ScopHelper.h>

namespace passwalk::expand {
namespace {

using namespace polyhedral;
using namespace storage;

/// Each slider's value, for every instruction or argument that stands for it.
std::vector<std::pair<llvm::Value*, int>> replacements(const ScopView& view) {
  std::vector<std::pair<llvm::Value*, int>> all;
  for (const auto& [source, value] : sliderValues(view)) {
    all.emplace_back(source, value);
    if (const polly::InvariantEquivClassTy* hoisted = view.scop.lookupInvariantEquivClass(source))
      for (const polly::MemoryAccess* load : hoisted->InvariantAccesses)
        all.emplace_back(load->getAccessInstruction(), value);
  }
  return all;
}

/// The remarks name their array only in their text.
std::optional<Remark> refusalOf(const Storage& array, const std::vector<Remark>& remarks) {
  for (const Remark& remark : remarks)
    if (remark.name == "ExpansionRejection" &&
        llvm::is_contained(split(remark.message, ' '), array.pollyName))
      return remark;
  return std::nullopt;
}

} // namespace

Constants makeSizesConstant(FunctionModel& model, const ScopView& view) {
  Constants constants;
  for (const auto& [source, value] : sliderValues(view))
    constants.emplace_back(view.names.value(*source), value);
  const auto rowLengths = rowLengthsOf(view);
  if (!constants.empty())
    model.remodel([&, numbers = replacements(view)](llvm::Function& function) {
      for (const auto& [source, value] : numbers)
        source->replaceAllUsesWith(llvm::ConstantInt::getSigned(source->getType(), value, true));
      model.pipeline.forget(function);
      // Polly can crash where an inner loop leaves straight for the top of the outer one.
      model.pipeline.run(function, "instsimplify,simplifycfg,loop-simplify");
    });
  for (ScopView& each : model.views)
    each.rowLengths = rowLengths;
  return constants;
}

bool sinkEscapingLoads(FunctionModel& model, const ScopView& view) {
  std::vector<llvm::Use*> uses;
  for (const polly::ScopArrayInfo* array : view.scop.arrays())
    if (auto* load = llvm::dyn_cast_if_present<llvm::LoadInst>(array->getBasePtr());
        load && array->isValueKind() && view.scop.contains(load) && !view.scop.getValueDef(array))
      for (llvm::Use& use : load->uses())
        if (const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
            !view.scop.contains(user) && !llvm::isa<llvm::PHINode>(user))
          uses.push_back(&use);
  if (uses.empty())
    return false;
  const auto rowLengths = view.rowLengths;
  model.remodel([&](llvm::Function& function) {
    for (llvm::Use* use : uses) {
      llvm::Instruction* copy = llvm::cast<llvm::Instruction>(use->get())->clone();
      copy->insertBefore(llvm::cast<llvm::Instruction>(use->getUser())->getIterator());
      use->set(copy);
    }
    model.pipeline.forget(function);
    model.pipeline.run(function, "dce");
  });
  for (ScopView& each : model.views)
    each.rowLengths = rowLengths;
  return true;
}

bool hasOpenBounds(const ScopView& view) {
  return llvm::any_of(view.statements, [](const StatementView& statement) {
    const isl::set domain = statement.polly->getDomain();
    for (int depth = 0; depth < dimensions(domain); ++depth)
      if (!domain.dim_max(depth).is_cst())
        return true;
    return false;
  });
}

Expansion runPass(FunctionModel& model, ScopView& view) {
  Expansion expansion{.hasOpenBounds = hasOpenBounds(view)};
  const int arrayCount = static_cast<int>(view.region.arrays.size());
  std::map<int, int> successors;
  // The pass puts some of its remarks in the one block in front of the region.
  if (!view.scop.getEnteringBlock())
    polly::simplifyRegion(&view.scop.getRegion(), view.scop.getDT(), view.scop.getLI(),
                          &model.detection->regions);
  model.log.take();
  expansion.rewrites = rewriteWith(view, [&] {
    polly::runMaximalStaticExpansion(view.scop, *view.latestDependences);
    for (const polly::ScopStmt& statement : view.scop)
      for (const polly::MemoryAccess* access : statement)
        if (access->hasNewAccessRelation())
          successors[view.arrayIndex(access->getOriginalScopArrayInfo())] =
              view.arrayIndex(access->getLatestScopArrayInfo());
    for (const auto& [old, expanded] : successors)
      view.region.arrays[expanded].name = expandedName(view.region.arrays[old]);
  });
  const std::vector<Remark> remarks = model.log.take();
  expansion.storage = describeStorage(view);
  for (int array = 0; array < arrayCount; ++array)
    expansion.decisions.push_back({array, successors.contains(array) ? successors.at(array) : -1,
                                   refusalOf(expansion.storage[array], remarks)});
  return expansion;
}

} // namespace passwalk::expand
