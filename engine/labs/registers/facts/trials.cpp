#include "engine/labs/registers/facts/trials.h"

#include "engine/experiment/experiment.h"
#include "engine/gpu/launches.h"
#include "engine/passes/remarks.h"
#include "engine/trace/say.h"
#include "engine/trace/source_lines.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace passwalk::registers {
namespace {

/// In instructions, over all runs.
constexpr int sweepBudget = 3000;
constexpr int mostRuns = 12;
/// With fewer, single instructions no longer fit, and LLVM may abort.
constexpr int fewestOnCpu = 4;
constexpr int fewestOnGpu = 12;
constexpr int vectorFileSize = 256;

constexpr const char* groupSizes = "amdgpu-flat-work-group-size";
constexpr int largestGroup = 1024;

int allowedThreads(const llvm::Function& kernel) {
  const llvm::StringRef range = kernel.getFnAttribute(groupSizes).getValueAsString();
  return parseInteger(range.split(',').second).value_or(largestGroup);
}

int threadsOf(const Launch& launch) {
  return launch.workGroup[0] * launch.workGroup[1] * launch.workGroup[2];
}

llvm::Function& addKernel(llvm::Module& module, const llvm::Function& model,
                          const std::string& name, int registers, int ldsBytes) {
  llvm::LLVMContext& context = module.getContext();
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), false);
  auto* kernel = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, name, module);
  kernel->setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  for (const char* shared :
       {"target-cpu", "target-features", groupSizes, "amdgpu-waves-per-eu", "amdgpu-agpr-alloc"})
    if (model.hasFnAttribute(shared))
      kernel->addFnAttr(model.getFnAttribute(shared));
  kernel->addFnAttr("amdgpu-lds-size", asText(ldsBytes));
  // Beyond the vector registers come the accumulators.
  std::string claims = say("~{{v{}}}", std::min(registers, vectorFileSize) - 1);
  if (registers > vectorFileSize)
    claims += say(",~{{a{}}}", registers - vectorFileSize - 1);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(context, "", kernel));
  builder.CreateCall(llvm::InlineAsm::get(type, "", claims, /*hasSideEffects=*/true));
  builder.CreateRetVoid();
  return *kernel;
}

struct Candidate {
  std::string flags;
  std::string label;
};

std::vector<Candidate> candidatesFor(const Request& request, const Allocation& allocation,
                                     Bank bank) {
  const auto hasRow = [&](const auto& test) { return llvm::any_of(allocation.joined.rows, test); };
  const bool isX86 = allocation.architecture == Architecture::X86;
  std::vector<Candidate> all;
  if (hasRow([](const Row& row) { return row.text == "call sqrt" || row.text == "call sqrtf"; }))
    all.push_back({"-fno-math-errno", "Drop the call of sqrt"});
  if (bank == Bank::General &&
      llvm::is_contained(readFlags(request).words, "-fno-omit-frame-pointer"))
    all.push_back({"-fomit-frame-pointer", "Free the frame pointer"});
  if (hasRow([](const Row& row) { return row.loopDepth > 0; }))
    all.push_back({"-fno-unroll-loops", "Do not unroll"});
  if (isX86 && bank == Bank::Vector && allocation.available.at(bank) <= 16 &&
      !hasRow([](const Row& row) { return row.kind == Row::Kind::Call; }))
    all.push_back({"-mavx512vl", "Use AVX-512's 32 registers"});
  return all;
}

int scratchIn(const Allocation& allocation) {
  const auto found = allocation.usage.find("ScratchSize");
  return found == allocation.usage.end() ? 0 : found->second;
}

/// A work-group must fit on one compute unit, so room for 1,024 threads caps each one's registers.
std::optional<experiment::Change> launchBoundFor(const Request& request, const Subject& subject) {
  const llvm::Function& kernel = *subject.program.module->getFunction(subject.symbol);
  const std::optional<Launch> launch =
      subject.isForGpu() ? launchOf(subject.program, kernel) : std::nullopt;
  if (!launch || launch->hasOthers || threadsOf(*launch) >= allowedThreads(kernel) ||
      allowedThreads(kernel) < largestGroup || !kernel.getSubprogram())
    return std::nullopt;
  const SourceLines source(request.source);
  const std::string marker = "__global__";
  const auto named = static_cast<int>(kernel.getSubprogram()->getLine());
  for (const int line : {named, named - 1})
    if (std::string text = source.at(line); text.find(marker) != std::string::npos) {
      const std::string bound = say("__launch_bounds__({})", threadsOf(*launch));
      text.insert(text.find(marker) + marker.size(), ' ' + bound);
      return experiment::Change{.label = "Promise the launch's size: " + bound,
                                .action = {.edits = {{line, line, text}}},
                                .onlyAnnotates = true};
    }
  return std::nullopt;
}

} // namespace

std::vector<Cost> costsWithFewer(const Subject& subject, const Allocation& allocation, int most) {
  const int fewest = subject.isForGpu() ? fewestOnGpu : fewestOnCpu;
  const int size = std::max<int>(subject.size, static_cast<int>(allocation.joined.rows.size()));
  const int runs = std::min(mostRuns, sweepBudget / (subject.isForGpu() ? 2 * size : size));
  if (runs < 3 || most <= fewest)
    return {};
  const int grain = subject.isForGpu() ? 4 : 1;
  const int stride = grain * static_cast<int>(llvm::divideCeil(most - fewest, grain * (runs - 1)));
  std::vector<Cost> costs;
  for (int count = most; count >= fewest; count = fewest + (count - fewest - 1) / stride * stride) {
    Allocation tried = assemble(subject, count == most ? 0 : count);
    if (!tried.errors.empty())
      break;
    costs.push_back({count, tried.traffic(), tried.usage["Occupancy"]});
    if (count == fewest)
      break;
  }
  return costs;
}

OccupancyTable occupancyTable(const Subject& subject, const Allocation& allocation) {
  const llvm::Function& model = *subject.bare->getFunction(subject.symbol);
  llvm::Module module("occupancy", model.getContext());
  module.setTargetTriple(subject.bare->getTargetTriple());
  OccupancyTable table;
  for (const int registers : {32, 64, 96, 128, 168, 256})
    table.byRegisters[registers] = 0;
  for (const int kilobytes : {4, 8, 16, 32, 64})
    table.byLdsBytes[kilobytes * 1024] = 0;
  table.byRegisters[std::max(1, vectorRegistersOf(allocation))] = 0;
  table.byLdsBytes[allocation.usage.at("LDSByteSize")] = 0;
  for (const auto& [registers, waves] : table.byRegisters)
    addKernel(module, model, say("registers{}", registers), registers, 0);
  for (const auto& [bytes, waves] : table.byLdsBytes)
    addKernel(module, model, say("lds{}", bytes), 1, bytes);
  table.allowedThreads = allowedThreads(model);
  if (const std::optional<Launch> launch = launchOf(subject.program, model);
      launch && !launch->isGuess && threadsOf(*launch) <= table.allowedThreads &&
      launch->sharedBytes <=
          table.byLdsBytes.rbegin()->first - allocation.usage.at("LDSByteSize")) {
    table.launchedThreads = threadsOf(*launch);
    table.launchedBytes =
        allocation.usage.at("LDSByteSize") + static_cast<int>(launch->sharedBytes);
    addKernel(module, model, "launched", 1, table.launchedBytes)
        .addFnAttr(groupSizes, say("{},{}", table.launchedThreads, table.launchedThreads));
  }
  llvm::raw_string_ostream(table.input) << module;

  const RemarkLog quiet(module.getContext(), /*hearsRemarks=*/false);
  const std::string text = emitAssembly(*subject.machine, module);
  const auto wavesOf = [&](const std::string& name) {
    return usageIn(llvm::StringRef(text).split('\n' + name + ':').second)["Occupancy"];
  };
  for (auto& [registers, waves] : table.byRegisters)
    waves = wavesOf(say("registers{}", registers));
  for (auto& [bytes, waves] : table.byLdsBytes)
    waves = wavesOf(say("lds{}", bytes));
  table.wavesAsLaunched = wavesOf("launched");
  return table;
}

std::vector<Offer> fixesFor(const Job& job, const Subject& subject, const Allocation& allocation,
                            Bank bank) {
  const auto judge = [&](Job& trial, const Action& /*action*/) -> std::optional<experiment::Gain> {
    const std::optional<Subject> changed = loadSubject(trial);
    const Allocation tried = changed ? assemble(*changed, 0) : Allocation{};
    // An array that is not unrolled away lives in scratch memory, where no spill is counted.
    if (tried.assembly.empty() || !tried.errors.empty() ||
        tried.traffic() >= allocation.traffic() || scratchIn(tried) > scratchIn(allocation))
      return std::nullopt;
    return experiment::Gain{
        say("{} spills and reloads in place of {}", tried.traffic(), allocation.traffic())};
  };
  experiment::Experiment trials(job, judge, {.trials = 4, .megabytes = 80, .runsBriefly = true});
  std::vector<Offer> fixes;
  if (const std::optional<experiment::Change> bound = launchBoundFor(job.request, subject))
    if (const std::optional<Offer> offer = trials.offer(*bound))
      fixes.push_back(*offer);
  for (const auto& [flags, label] : candidatesFor(job.request, allocation, bank))
    if (const std::optional<Offer> offer =
            trials.offer({.label = say("{}: {}", label, flags),
                          .action = {.flags = flagsWith(job.request, flags)},
                          .onlyAnnotates = true}))
      fixes.push_back(*offer);
  return fixes;
}

} // namespace passwalk::registers
