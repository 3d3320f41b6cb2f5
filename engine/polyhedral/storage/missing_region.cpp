#include "engine/polyhedral/storage/missing_region.h"

#include "engine/polyhedral/storage/telling/story.h"
#include "engine/trace/say.h"

namespace passwalk::storage {

using namespace polyhedral;

bool explainMissingRegion(const Subject& subject, const FunctionModel& model,
                          const ScopView* view) {
  if (const std::optional<LeftOutLoop> loop = model.loopToExplain()) {
    tellRejection(subject, "no-region", *loop);
    std::vector<Remedy> remedies =
        tryRemedies(subject.job, subject.program, {*loop}, subject.options.scalarsInMemory).front();
    // These passes need the exact cell of each access, and expansion crashes without it.
    std::erase_if(remedies, [](const Remedy& each) {
      return each.offer && each.offer->action.option == "nonaffine";
    });
    tellRejection(subject, "no-region", *loop, remedies);
    return true;
  }
  if (view && !view->statements.empty())
    return false;
  const llvm::DISubprogram* source = model.detection->function.getSubprogram();
  tellNoLoop(subject, source ? static_cast<int>(source->getLine()) : 1);
  return true;
}

void noteLoopAround(const Subject& subject, const std::string& id,
                    const std::optional<LeftOutLoop>& loop) {
  if (!loop || !subject.told(id))
    return;
  Step step = *subject.told(id);
  step.text +=
      say(" The pass does not see the loop on line {} around this code: there Polly stops at {}.",
          loop->line, explain(loop->rejection).obstacle);
  step.offers.push_back(
      {"Why not that loop?", {.step = "regions", .lab = "loops", .line = loop->line}});
  subject.tell(std::move(step));
}

} // namespace passwalk::storage
