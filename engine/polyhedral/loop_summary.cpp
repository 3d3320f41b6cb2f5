#include "engine/polyhedral/loop_summary.h"

#include "engine/polyhedral/model/dependences.h"
#include "engine/polyhedral/model/modelled_copy.h"
#include "engine/polyhedral/model/sharing.h"
#include "engine/polyhedral/telling/obstacles.h"
#include "engine/polyhedral/telling/sharing_words.h"

namespace passwalk::polyhedral {
namespace {

LoopSummary summaryOf(const Region& region, int loop) {
  const int line = region.loops[loop].line;
  if (!region.dependences.known)
    return {line, true, {}, "too many dependences for a quick look"};
  if (region.stuntedLoop >= 0 && region.isParallel(loop))
    return {line, true, {}, "the model holds only at the smallest sizes"};
  return {line, true, region.isParallel(loop), parallelWords(region, loop)};
}

} // namespace

std::vector<LoopSummary> summariseLoops(const Program& program, const source::Names& names,
                                        llvm::Function& function) {
  const KeptFlags kept;
  const PollyOptions options = applyDefaultOptions(program);
  applyFlags({{"polly-dependences-computeout", "1000000"}});
  const ModelledCopy copy(function, names, options);

  std::map<const llvm::Loop*, LoopSummary> modelled;
  NamePool statementNames;
  for (const DetectedRegion* found : copy.detection->modelled()) {
    ScopView view(*found->scop, program, names, statementNames);
    view.showsMembers = true;
    polly::DependenceAnalysis::Result analysis = polly::runDependenceAnalysis(view.scop);
    Region& region = view.region;
    region.dependences = summariseDependences(view, analysis);
    TaggedDependences tagged(view, analysis);
    region.sharing = findSharing(tagged, copy.variables);
    for (int index = 0; index < view.loops.size(); ++index)
      modelled[view.loops[index]] = summaryOf(region, index);
  }

  std::vector<LoopSummary> all;
  for (const llvm::Loop* loop : copy.loops()) {
    if (lineOf(*loop) == 0)
      continue;
    if (modelled.contains(loop))
      all.push_back(modelled.at(loop));
    else if (copy.detection->models(*loop))
      all.push_back({lineOf(*loop), true, true, "touches no memory"});
    else
      all.push_back({lineOf(*loop), false, {}, explain(copy.detection->rejection(*loop)).obstacle});
  }
  return all;
}

} // namespace passwalk::polyhedral
