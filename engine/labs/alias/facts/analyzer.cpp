#include "engine/labs/alias/facts/analyzer.h"

#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/GlobalsModRef.h>
#include <llvm/Analysis/ScalarEvolutionAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace passwalk::alias {
namespace {

using llvm::AAQueryInfo;
using llvm::CallBase;
using llvm::MemoryLocation;
using llvm::ModRefInfo;
using Analyses = llvm::FunctionAnalysisManager;

/// Looks the question up under the key that BasicAA caches it by.
bool isAssumed(const MemoryLocation& a, const MemoryLocation& b, const AAQueryInfo& info) {
  const bool isUnbounded = a.Size.mayBeBeforePointer() || b.Size.mayBeBeforePointer();
  const auto key = [&](const MemoryLocation& location) {
    return llvm::AACacheLoc(location.Ptr->stripPointerCastsForAliasAnalysis(),
                            isUnbounded ? llvm::LocationSize::afterPointer() : location.Size,
                            info.MayBeCrossIteration);
  };
  auto entry = info.AliasCache.find({key(a), key(b)});
  if (entry == info.AliasCache.end())
    entry = info.AliasCache.find({key(b), key(a)});
  return entry != info.AliasCache.end() && entry->second.isAssumption();
}

// LLVM finds the members of a provider by their names.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
/// Stands first in the chain and knows nothing, so it sees every question begin.
struct FirstInLine : llvm::AAResultBase {
  explicit FirstInLine(Recorder& recorder) : recorder(recorder) {}

  llvm::AliasResult alias(const MemoryLocation& a, const MemoryLocation& b, AAQueryInfo& info,
                          const llvm::Instruction* /*context*/) {
    recorder.open({.first = a, .second = b, .assumed = isAssumed(a, b, info)});
    return llvm::AliasResult::MayAlias;
  }
  ModRefInfo getModRefInfo(const CallBase* call, const MemoryLocation& location,
                           AAQueryInfo& /*info*/) {
    recorder.open({.second = location, .firstCall = call});
    return ModRefInfo::ModRef;
  }
  ModRefInfo getModRefInfo(const CallBase* a, const CallBase* b, AAQueryInfo& /*info*/) {
    recorder.open({.firstCall = a, .secondCall = b});
    return ModRefInfo::ModRef;
  }
  bool invalidate(llvm::Function& /*function*/, const llvm::PreservedAnalyses& /*preserved*/,
                  Analyses::Invalidator& /*invalidator*/) {
    return false;
  }

  Recorder& recorder;
};

/// Is reached only by a question that nobody could answer.
struct LastInLine : llvm::AAResultBase {
  explicit LastInLine(const Recorder& recorder) : recorder(recorder) {}

  llvm::AliasResult alias(auto&&... /*question*/) const {
    return recorder.grants() ? llvm::AliasResult::NoAlias : llvm::AliasResult::MayAlias;
  }
  ModRefInfo getModRefInfo(auto&&... /*question*/) const {
    return recorder.grantsNoModRef ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
  }
  bool invalidate(auto&&... /*changes*/) { return false; }

  const Recorder& recorder;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

/// The target's provider has no public name, so it sits alone in a manager of its own.
struct TargetAA : llvm::AnalysisInfoMixin<TargetAA> {
  using Result = llvm::AAResults;
  Result run(llvm::Function& function, Analyses& analyses) {
    return manager.run(function, analyses);
  }

  static inline llvm::AnalysisKey Key;
  llvm::AAManager manager;
};

/// Passes everything on to the result of `Analysis`, and tells the recorder.
template <typename Analysis>
struct Tap {
  static constexpr bool isModuleWide = std::is_same_v<Analysis, llvm::GlobalsAA>;

  llvm::AliasResult alias(const MemoryLocation& a, const MemoryLocation& b, AAQueryInfo& info,
                          const llvm::Instruction* context) {
    // SCEV-AA aborts on the size of a scalable vector.
    const bool isBeyondIt =
        provider == Provider::Evolution && (a.Size.isScalable() || b.Size.isScalable());
    return recorder.answer(provider, [&] {
      return isBeyondIt ? llvm::AliasResult(llvm::AliasResult::MayAlias)
                        : inner.alias(a, b, info, context);
    });
  }
  template <typename Other>
  ModRefInfo getModRefInfo(const CallBase* call, const Other& other, AAQueryInfo& info) {
    return recorder.effect(provider, [&] { return inner.getModRefInfo(call, other, info); });
  }
  auto aliasErrno(auto&&... arguments) { return inner.aliasErrno(arguments...); }
  auto getModRefInfoMask(auto&&... arguments) { return inner.getModRefInfoMask(arguments...); }
  auto getArgModRefInfo(auto&&... arguments) { return inner.getArgModRefInfo(arguments...); }
  auto getMemoryEffects(auto&&... arguments) { return inner.getMemoryEffects(arguments...); }

  bool invalidate(llvm::Function& function, const llvm::PreservedAnalyses& preserved,
                  Analyses::Invalidator& invalidator) {
    if constexpr (isModuleWide)
      return false;
    else
      return invalidator.invalidate<Analysis>(function, preserved);
  }

  Analysis::Result& inner;
  Provider provider;
  Recorder& recorder;
};

/// An analysis whose result is whatever `make` returns.
template <typename Made>
struct Factory : llvm::AnalysisInfoMixin<Factory<Made>> {
  using Result = Made;
  Made run(llvm::Function& function, Analyses& analyses) { return make(function, analyses); }

  static inline llvm::AnalysisKey Key;
  std::function<Made(llvm::Function&, Analyses&)> make;
};

class ChainBuilder {
public:
  ChainBuilder(Analyzer& analyzer, Analyses& analyses) : analyzer_(analyzer), analyses_(analyses) {
    append<FirstInLine>([&analyzer](auto&, auto&) { return FirstInLine(analyzer.recorder); });
  }

  void add(Provider provider) {
    switch (provider) {
    case Provider::Basic:
      tap<llvm::BasicAA>(provider);
      break;
    case Provider::Scoped:
      tap<llvm::ScopedNoAliasAA>(provider);
      break;
    case Provider::Types:
      tap<llvm::TypeBasedAA>(provider);
      break;
    case Provider::Globals:
      tap<llvm::GlobalsAA>(provider);
      break;
    case Provider::Target:
      tap<TargetAA>(provider);
      break;
    case Provider::Evolution:
      tap<llvm::SCEVAA>(provider);
      break;
    }
  }

  void install() {
    append<LastInLine>(
        [&analyzer = analyzer_](auto&, auto&) { return LastInLine(analyzer.recorder); });
    analyses_.registerPass([&] { return chain_; });
  }

private:
  template <typename Made>
  void append(auto make) {
    analyses_.registerPass([&] { return Factory<Made>{.make = make}; });
    chain_.registerFunctionAnalysis<Factory<Made>>();
  }

  template <typename Analysis>
  void tap(Provider provider) {
    append<Tap<Analysis>>([&analyzer = analyzer_, provider](llvm::Function& function,
                                                            Analyses& analyses) {
      if constexpr (Tap<Analysis>::isModuleWide)
        return Tap<Analysis>{
            analyzer.pipeline.moduleAnalyses().getResult<Analysis>(*function.getParent()), provider,
            analyzer.recorder};
      else
        return Tap<Analysis>{analyses.getResult<Analysis>(function), provider, analyzer.recorder};
    });
  }

  Analyzer& analyzer_;
  Analyses& analyses_;
  llvm::AAManager chain_;
};

void registerChain(Analyzer& analyzer, Analyses& analyses, llvm::TargetMachine* machine) {
  TargetAA target;
  if (machine) {
    machine->registerEarlyDefaultAliasAnalyses(target.manager);
    machine->registerDefaultAliasAnalyses(target.manager);
  }
  analyses.registerPass([&] { return target; });
  ChainBuilder builder(analyzer, analyses);
  for (const Provider provider : analyzer.providers)
    builder.add(provider);
  builder.install();
}

} // namespace

Providers availableProviders(const llvm::Module& module) {
  Providers providers{Provider::Basic, Provider::Scoped, Provider::Types, Provider::Globals};
  if (module.getTargetTriple().isNVPTX())
    providers.insert(providers.begin(), Provider::Target);
  if (module.getTargetTriple().isAMDGPU())
    providers.push_back(Provider::Target);
  providers.push_back(Provider::Evolution);
  return providers;
}

Analyzer::Analyzer(llvm::Function& function, Providers providers)
    : function(function), providers(std::move(providers)),
      pipeline(*function.getParent(), {.registerFirst = [this](Analyses& analyses, auto* machine) {
        registerChain(*this, analyses, machine);
      }}) {
  pipeline.run("require<globals-aa>");
}

} // namespace passwalk::alias
