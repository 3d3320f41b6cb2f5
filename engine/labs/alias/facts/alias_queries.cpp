#include "engine/labs/alias/facts/alias_queries.h"

#include "engine/labs/alias/facts/debug_names.h"
#include "engine/labs/alias/facts/rules.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace passwalk::alias {
namespace {

/// In `aa-eval`'s order, which puts a load before a store and a later store before an earlier.
std::vector<Exchange> ask(Oracle& oracle, const Inventory& inventory, Pair pair) {
  const bool keepsOrder = !inventory.accesses[pair.first].writes;
  llvm::AAResults& results = oracle.results();
  oracle.recorder.take();
  results.alias(inventory.sites[keepsOrder ? pair.first : pair.second].location,
                inventory.sites[keepsOrder ? pair.second : pair.first].location);
  return oracle.recorder.take();
}

std::optional<Offset> distanceOf(const Inventory& inventory, Pair pair) {
  const Address& first = inventory.sites[pair.first].address;
  const Address& second = inventory.sites[pair.second].address;
  return first.base == second.base ? difference(first, second) : std::nullopt;
}

Reason reasonFor(Oracle& oracle, const Inventory& inventory, Pair pair,
                 const std::vector<Exchange>& exchanges) {
  const Side first{inventory.sites[pair.first], inventory.accesses[pair.first]};
  const Side second{inventory.sites[pair.second], inventory.accesses[pair.second]};
  return explain({oracle, first, second, exchanges, distanceOf(inventory, pair)});
}

std::array<const llvm::Value*, 2> pointersOf(const Exchange& exchange) {
  return {exchange.first.Ptr->stripPointerCastsForAliasAnalysis(),
          exchange.second.Ptr->stripPointerCastsForAliasAnalysis()};
}

Question::Origin originOf(const llvm::Use& incoming, const llvm::LoopInfo& loops) {
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(incoming.getUser());
  if (!phi)
    return Question::Origin::Select;
  if (!loops.isLoopHeader(phi->getParent()))
    return Question::Origin::Phi;
  return loops.getLoopFor(phi->getParent())->contains(phi->getIncomingBlock(incoming))
             ? Question::Origin::LoopBack
             : Question::Origin::LoopEntry;
}

/// What BasicAA looked through to get from one question to the next.
Question::Origin originOf(const Exchange& parent, const Exchange& child,
                          const llvm::LoopInfo& loops) {
  for (const llvm::Value* pointer : pointersOf(parent)) {
    if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(pointer) ||
        llvm::is_contained(pointersOf(child), pointer))
      continue;
    for (const llvm::Use& incoming : llvm::cast<llvm::User>(pointer)->operands())
      if (incoming == child.first.Ptr || incoming == child.second.Ptr)
        return originOf(incoming, loops);
  }
  return Question::Origin::Gep;
}

bool isDisproved(const Exchange& assumption, const std::vector<const Exchange*>& ancestors) {
  const auto open = llvm::find_if(llvm::reverse(ancestors), [&](const Exchange* ancestor) {
    return std::ranges::is_permutation(pointersOf(*ancestor), pointersOf(assumption));
  });
  return open != ancestors.rend() && (*open)->answer() != Answer::No;
}

/// Makes a change, asks again, and undoes the change.
class Trials {
public:
  Trials(const Oracle& oracle, const Inventory& inventory, Pair pair)
      : function_(oracle.function), providers_(oracle.providers), inventory_(inventory),
        pair_(pair) {}

  void tryRestrict(llvm::Argument& parameter) {
    if (parameter.hasNoAliasAttr() || parameter.hasByValAttr())
      return;
    parameter.addAttr(llvm::Attribute::NoAlias);
    keepIfDefinite({.kind = Remedy::Kind::Restrict,
                    .name = parameter.getName().str(),
                    .line = static_cast<int>(function_.getSubprogram()->getLine())},
                   providers_);
    parameter.removeAttr(llvm::Attribute::NoAlias);
  }

  void tryStatic(llvm::GlobalVariable& global) {
    const llvm::DIVariable* variable = sourceVariable(global);
    if (!variable || !global.hasExternalLinkage() || global.isDeclaration())
      return;
    const bool wasLocalToImage = global.isDSOLocal();
    global.setLinkage(llvm::GlobalValue::InternalLinkage);
    keepIfDefinite({.kind = Remedy::Kind::Static,
                    .name = variable->getName().str(),
                    .line = static_cast<int>(variable->getLine())},
                   providers_);
    global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    global.setDSOLocal(wasLocalToImage);
  }

  void trySwitchingOn(Provider provider) {
    Providers more = providers_;
    more.push_back(provider);
    keepIfDefinite({.kind = Remedy::Kind::SwitchOn, .provider = provider}, more);
  }

  std::vector<Remedy> remedies;

private:
  void keepIfDefinite(Remedy remedy, const Providers& providers) {
    Oracle fresh(function_, providers);
    remedy.answer = ask(fresh, inventory_, pair_).front().answer();
    if (remedy.answer != Answer::May)
      remedies.push_back(remedy);
  }

  llvm::Function& function_;
  const Providers& providers_;
  const Inventory& inventory_;
  Pair pair_;
};

} // namespace

AliasMatrix askAllPairs(Oracle& oracle, const Inventory& inventory) {
  AliasMatrix matrix;
  for (int second = 0; second < inventory.sites.size(); ++second) {
    for (int first = 0; first < second; ++first) {
      const Pair pair{first, second};
      const std::vector<Exchange> exchanges = ask(oracle, inventory, pair);
      matrix.pairs.push_back({.pair = pair,
                              .answer = exchanges.front().answer(),
                              .provider = deciderOf(exchanges.front().replies),
                              .rule = reasonFor(oracle, inventory, pair, exchanges).rule});
    }
  }
  return matrix;
}

Query followQuery(Oracle& oracle, const Inventory& inventory, Names& names, Pair pair) {
  const std::vector<Exchange> exchanges = ask(oracle, inventory, pair);
  Query query{.pair = pair, .reason = reasonFor(oracle, inventory, pair, exchanges)};
  if (const std::optional<Offset> distance = distanceOf(inventory, pair))
    query.distanceText = distance->text(names);
  std::vector<const Exchange*> ancestors;
  for (const Exchange& exchange : exchanges) {
    ancestors.resize(exchange.depth);
    query.questions.push_back({.depth = exchange.depth,
                               .origin = ancestors.empty()
                                             ? Question::Origin::Asked
                                             : originOf(*ancestors.back(), exchange,
                                                        oracle.analysis<llvm::LoopAnalysis>()),
                               .first = names.value(*exchange.first.Ptr),
                               .second = names.value(*exchange.second.Ptr),
                               .answer = exchange.answer(),
                               .replies = exchange.replies,
                               .assumed = exchange.assumed,
                               .disproved = exchange.assumed && isDisproved(exchange, ancestors)});
    ancestors.push_back(&exchange);
  }
  return query;
}

std::vector<Remedy> findRemedies(const Oracle& oracle, const Inventory& inventory, Pair pair) {
  Trials trials(oracle, inventory, pair);
  for (const Provider provider : availableProviders(*oracle.function.getParent()))
    if (!llvm::is_contained(oracle.providers, provider))
      trials.trySwitchingOn(provider);
  llvm::SmallVector<const llvm::Value*> objects;
  for (const int access : {pair.first, pair.second})
    llvm::getUnderlyingObjects(inventory.sites[access].location.Ptr, objects);
  for (llvm::Argument& parameter : oracle.function.args())
    if (parameter.getType()->isPointerTy() && llvm::is_contained(objects, &parameter))
      trials.tryRestrict(parameter);
  for (llvm::GlobalVariable& global : oracle.function.getParent()->globals())
    if (llvm::is_contained(objects, &global))
      trials.tryStatic(global);
  return trials.remedies;
}

} // namespace passwalk::alias
