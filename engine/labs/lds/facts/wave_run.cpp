#include "engine/labs/lds/facts/wave_run.h"

#include "engine/labs/lds/facts/wave_values.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::lds {
namespace {

constexpr int mostIterations = 32;
/// Instructions, over all waves. Past this, each loop gets one iteration, and no wave starts.
constexpr int mostSteps = 20'000;

/// What all waves share.
struct Route {
  Route(llvm::Function& function, const std::vector<AccessSite>& sites, std::optional<bool> guess)
      : function(function), dominators(function), loops(dominators), sites(sites), guess(guess),
        found(sites.size()), isReached(sites.size()) {
    for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
      const llvm::Loop* loop = loops.getLoopFor(block);
      blocksOf[loop].push_back(block);
      if (loops.isLoopHeader(block))
        blocksOf[loop->getParentLoop()].push_back(block);
      if (llvm::isa<llvm::BranchInst, llvm::SwitchInst>(block->getTerminator()))
        need(block->getTerminator()->getOperand(0));
    }
    for (std::size_t index = 0; index < sites.size(); ++index) {
      sitesIn[sites[index].block].push_back(index);
      need(sites[index].pointer);
    }
  }

  void need(const llvm::Value* root) {
    for (std::vector<const llvm::Value*> open{root}; !open.empty();) {
      const auto* instruction = llvm::dyn_cast<llvm::Instruction>(open.back());
      open.pop_back();
      if (instruction && needed.insert(instruction).second)
        llvm::append_range(open, instruction->operand_values());
    }
  }

  const llvm::Function& function;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  const std::vector<AccessSite>& sites;
  std::optional<bool> guess;
  std::vector<LaneAddresses> found;
  std::vector<bool> isReached;
  /// In order: a loop's own blocks, and the headers of the loops just inside it.
  std::map<const llvm::Loop*, std::vector<const llvm::BasicBlock*>> blocksOf;
  std::map<const llvm::BasicBlock*, std::vector<std::size_t>> sitesIn;
  llvm::DenseSet<const llvm::Instruction*> needed;
  int steps = 0;
};

/// A phi's value, as lanes come in by one edge after another.
struct Gathered {
  void add(const Lanes& incoming, LaneMask lanes) {
    const bool differs = assigned != 0 && incoming.shift != value.shift;
    for (int lane = 0; lane < mostLanes; ++lane) {
      const LaneMask bit = LaneMask{1} << lane & lanes;
      if ((bit & ~assigned) != 0 && incoming.isKnown(lane))
        value.set(lane, incoming.numbers[lane]);
      else if (!incoming.isKnown(lane) || incoming.numbers[lane] != value.numbers[lane])
        value.known &= ~bit;
    }
    assigned |= differs ? allLanes : lanes;
    value.known = differs ? 0 : value.known;
    value.shift = incoming.shift;
    value.isRelative |= incoming.isRelative;
  }

  Lanes value;
  LaneMask assigned = 0;
};

class Wave {
public:
  /// Without `heedsBranches`, it only looks at the sites that no wave has reached.
  Wave(Route& route, const WorkGroup& group, int waveSize, int number, bool heedsBranches)
      : route_(route),
        values_(route.function.getDataLayout(), group, number * waveSize, route.guess),
        waveSize_(waveSize), number_(number), heedsBranches_(heedsBranches) {
    const int count = std::min(waveSize, group.threads() - number * waveSize);
    arrivals_[&route.function.getEntryBlock()].lanes = allLanes >> (mostLanes - count);
  }

  void runBody(const llvm::Loop* loop) {
    for (const llvm::BasicBlock* block : route_.blocksOf[loop]) {
      if (!arrivals_.contains(block))
        continue;
      if (const llvm::Loop* inner = route_.loops.getLoopFor(block); inner != loop)
        runLoop(*inner);
      else
        runBlock(*block);
    }
  }

private:
  struct Arrival {
    LaneMask lanes = 0;
    std::map<const llvm::PHINode*, Gathered> phis;
  };

  /// Goes on for as long as it is sure which lanes do. One last round, in which the loop's
  /// variables are unknown and nothing is recorded, then takes the rest of them out.
  void runLoop(const llvm::Loop& loop) {
    const llvm::BasicBlock* header = loop.getHeader();
    const int outer = iteration_;
    leavers_[&loop] = 0;
    for (int count = 1; records_ && arrivals_.contains(header); ++count) {
      if ((leavers_[&loop] & arrivals_[header].lanes) != 0 || count > mostIterations ||
          (count > 1 && route_.steps > mostSteps))
        break;
      iteration_ = count;
      runBody(&loop);
    }
    if (arrivals_.contains(header)) {
      const bool recorded = std::exchange(records_, false);
      arrivals_[header].phis.clear();
      runBody(&loop);
      arrivals_.erase(header);
      records_ = recorded;
    }
    iteration_ = outer;
  }

  void runBlock(const llvm::BasicBlock& block) {
    Arrival arrival = std::move(arrivals_.extract(&block).mapped());
    for (const llvm::Instruction& instruction : block) {
      if (!route_.needed.contains(&instruction))
        continue;
      ++route_.steps;
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
        values_.set(*phi, arrival.phis[phi].value);
      else
        values_.run(instruction, arrival.lanes);
    }
    for (const std::size_t index : route_.sitesIn[&block])
      record(index, arrival.lanes);
    for (const llvm::BasicBlock* next : llvm::successors(&block))
      go(block, *next, arrival.lanes & lanesFor(*block.getTerminator(), *next));
  }

  /// The lanes that may take this way.
  LaneMask lanesFor(const llvm::Instruction& end, const llvm::BasicBlock& next) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&end);
    if (!heedsBranches_ || !branch || branch->isUnconditional() ||
        branch->getSuccessor(0) == branch->getSuccessor(1))
      return allLanes;
    return ~values_.of(*branch->getCondition()).where(&next == branch->getSuccessor(0));
  }

  void go(const llvm::BasicBlock& from, const llvm::BasicBlock& to, LaneMask lanes) {
    if (lanes == 0)
      return;
    for (const llvm::Loop* loop = route_.loops.getLoopFor(&from); loop && !loop->contains(&to);
         loop = loop->getParentLoop())
      leavers_[loop] |= lanes;
    Arrival& arrival = arrivals_[&to];
    arrival.lanes |= lanes;
    for (const llvm::PHINode& phi : to.phis())
      if (const llvm::Value& incoming = *phi.getIncomingValueForBlock(&from);
          route_.needed.contains(&phi) && !llvm::isa<llvm::UndefValue>(incoming))
        arrival.phis[&phi].add(values_.of(incoming), lanes);
  }

  void record(std::size_t index, LaneMask active) {
    if (!heedsBranches_ && route_.isReached[index])
      return;
    const AccessSite& site = route_.sites[index];
    const Lanes& pointer = values_.of(*site.pointer);
    const bool isKnown = (pointer.known & active) == active;
    route_.isReached[index] = route_.isReached[index] || records_;
    route_.found[index].isPartial |= !isKnown;
    if (!isKnown || !records_)
      return;
    route_.steps += 2;
    LaneAddresses now{.isRelative = pointer.isRelative,
                      .isShifted = pointer.shift != 0,
                      .isPartial = route_.found[index].isPartial,
                      .wave = number_,
                      .iteration = iteration_};
    now.byLane.resize(waveSize_);
    for (int lane = 0; lane < waveSize_; ++lane)
      if ((active >> lane & 1) != 0)
        now.byLane[lane] = llvm::SignExtend64<24>(pointer.numbers[lane] + site.offset);
    now.crowded = crowdedLanes(site.rule, now.byLane);
    if (now.ways() > route_.found[index].ways())
      route_.found[index] = std::move(now);
  }

  Route& route_;
  WaveValues values_;
  int waveSize_;
  int number_;
  bool heedsBranches_;
  bool records_ = true;
  int iteration_ = 0;
  std::map<const llvm::BasicBlock*, Arrival> arrivals_;
  std::map<const llvm::Loop*, LaneMask> leavers_;
};

void runRoute(Route& route, const WorkGroup& group, int waveSize) {
  for (int wave = 0; wave * waveSize < group.threads() && route.steps <= mostSteps; ++wave)
    Wave(route, group, waveSize, wave, true).runBody(nullptr);
  const std::vector<bool> isReached = route.isReached;
  const bool sawAll = route.steps <= mostSteps;
  // What is left belongs to other work-groups, or to later iterations.
  if (llvm::is_contained(route.isReached, false))
    Wave(route, group, waveSize, 0, false).runBody(nullptr);
  for (std::size_t index = 0; index < route.sites.size(); ++index)
    route.found[index].isReached = isReached[index] || !sawAll;
}

} // namespace

std::vector<LaneAddresses> runWaves(llvm::Function& function, const WorkGroup& group, int waveSize,
                                    const std::vector<AccessSite>& sites) {
  if (sites.empty())
    return {};
  Route route(function, sites, std::nullopt);
  runRoute(route, group, waveSize);
  const auto choices = llvm::count_if(route.needed, llvm::IsaPred<llvm::SelectInst>);
  if (choices == 0 || llvm::all_of(route.found, std::mem_fn(&LaneAddresses::ways)))
    return std::move(route.found);
  // LLVM makes one access of those in an `if` and its `else`. Either side may be the one that runs.
  // Several choices could also go different ways, so then only a conflict is certain.
  Route yes(function, sites, true);
  Route no(function, sites, false);
  runRoute(yes, group, waveSize);
  runRoute(no, group, waveSize);
  for (const auto [found, one, other] : llvm::zip(route.found, yes.found, no.found))
    if (found.ways() == 0 && one.ways() > 0 && other.ways() > 0 &&
        (choices == 1 || one.ways() + other.ways() > 2))
      found = one.ways() > other.ways() ? one : other;
  return std::move(route.found);
}

} // namespace passwalk::lds
