#include "engine/labs/registers/facts/subject.h"

#include "engine/compile/own_compile.h"
#include "engine/compile/real_pipeline.h"
#include "engine/frontend/lines.h"
#include "engine/frontend/unseen_work.h"
#include "engine/gpu/gpu_source.h"
#include "engine/labs/registers/facts/recorder.h"
#include "engine/passes/exact_copy.h"
#include "engine/passes/llvm_flags.h"
#include "engine/passes/remarks.h"
#include "engine/passes/target.h"
#include "engine/trace/midway.h"
#include "engine/trace/say.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace passwalk::registers {
namespace {

bool isDefined(const llvm::Module& module, const std::string& symbol) {
  const llvm::Function* function = module.getFunction(symbol);
  return function && !function->isDeclarationForLinker();
}

void optimizeAndListen(Subject& subject, bool isHip) {
  using How = ReshapedLoop::How;
  Program& program = subject.program;
  RemarkLog log(*program.context, /*hearsRemarks=*/false);
  const auto listen = [&](const PassRun& run) {
    log.hearRemarks(run.function && run.function->getName() == subject.symbol &&
                    (run.name.starts_with("loop-unroll") || run.name == "loop-vectorize" ||
                     run.name == "loop-deletion" || run.name == "tailcallelim"));
  };
  optimizeLikeUser(program, isHip, *program.module, {.before = listen});
  subject.reshaped.clear();
  for (const Remark& remark : log.take())
    if (remark.name == "tailcall-recursion")
      subject.reshaped.push_back({remark.line, How::FromRecursion});
    else if (remark.kind == Remark::Kind::Passed && remark.pass.starts_with("loop-") &&
             remark.name != "Peeled")
      subject.reshaped.push_back({remark.line, remark.name == "Vectorized"    ? How::Vectorized
                                               : remark.pass == "loop-delete" ? How::Deleted
                                                                              : How::Unrolled});
}

void optimizeSubject(const Request& request, Subject& subject) {
  Program& program = subject.program;
  const bool isHip = isHipSource(request, program);
  const llvm::Function& function = *program.module->getFunction(subject.symbol);
  const bool mayVanish = function.isDiscardableIfUnused() || (isHip && !isKernel(function));
  std::unique_ptr<llvm::Module> spare = mayVanish ? exactCopy(*program.module) : nullptr;
  optimizeAndListen(subject, isHip);
  if (!spare || isDefined(*program.module, subject.symbol))
    return;
  llvm::Function* kept = spare->getFunction(subject.symbol);
  if (kept->hasAvailableExternallyLinkage())
    kept->setLinkage(llvm::GlobalValue::ExternalLinkage);
  llvm::appendToUsed(*spare, {kept});
  program.module = std::move(spare);
  optimizeAndListen(subject, isHip);
  subject.wasKept = true;
}

/// As `llc` makes it, with the level and the processor that the user's flags name.
std::unique_ptr<llvm::TargetMachine> machineForIr(const Program& program) {
  const std::string triple = program.module->getTargetTriple().str();
  std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(triple);
  std::vector<std::string> processors = program.flags.processor;
  processors.push_back('=' + program.flags.gpu);
  for (const std::string& word : processors)
    if (const std::string name = word.substr(word.find('=') + 1);
        !word.starts_with("-mtune") && machine->getMCSubtargetInfo()->isCPUStringValid(name))
      machine = createTargetMachine(triple, name);
  const std::string& level = program.flags.level;
  machine->setOptLevel(llvm::CodeGenOpt::parseLevel(level.empty() ? '2' : level.back())
                           .value_or(llvm::CodeGenOptLevel::Default));
  return machine;
}

std::vector<LlvmFlag> flagsFor(const Subject& subject, int limit) {
  if (limit == 0 || subject.isForGpu())
    return {};
  return {{"stress-regalloc", asText(limit)}};
}

std::unique_ptr<llvm::Module> limited(const Subject& subject, const llvm::Module& module,
                                      int limit) {
  std::unique_ptr<llvm::Module> copy = exactCopy(module);
  if (limit == 0 || !subject.isForGpu())
    return copy;
  llvm::Function& function = *copy->getFunction(subject.symbol);
  // Where accumulators share the file of vector registers, LLVM doubles the number.
  const bool doubles = subject.machine->getSubtargetImpl(function)->checkFeatures("+gfx90a-insts");
  function.addFnAttr("amdgpu-num-vgpr", asText(doubles ? std::max(1, limit / 2) : limit));
  return copy;
}

/// One for each instruction that is printed for this one, which may be a bundle.
std::vector<Line> linesFor(const llvm::MachineInstr& instruction, const Recorder* recorder) {
  std::vector<const llvm::MachineInstr*> printed;
  for (const llvm::MachineInstr* inner = instruction.getNextNode();
       inner && inner->isInsideBundle(); inner = inner->getNextNode())
    if (!inner->isMetaInstruction())
      printed.push_back(inner);
  if (!instruction.isBundle() || printed.empty())
    printed.insert(printed.begin(), &instruction);
  std::vector<Line> lines;
  for (const llvm::MachineInstr* each : printed) {
    Line& line = lines.emplace_back(Line{.line = userLine(each->getDebugLoc().get())});
    line.isInFrameCode = each->getFlag(llvm::MachineInstr::FrameSetup) ||
                         each->getFlag(llvm::MachineInstr::FrameDestroy);
    if (recorder && !line.isInFrameCode)
      line.ranges = recorder->rangesIn(*each);
  }
  return lines;
}

Line::Kind kindIn(llvm::StringRef comment) {
  return comment.ends_with(" Spill")    ? Line::Kind::Spill
         : comment.ends_with(" Reload") ? Line::Kind::Reload
                                        : Line::Kind::Other;
}

void runBackEnd(const Subject& subject, const llvm::Module& original, int limit, Recorder* recorder,
                Allocation& allocation) {
  const std::unique_ptr<llvm::Module> module = limited(subject, original, limit);
  // Instructions keep their locations, but no debug sections are written.
  if (llvm::NamedMDNode* units = module->getNamedMetadata("llvm.dbg.cu"))
    units->eraseFromParent();
  const ScopedFlags limits(flagsFor(subject, limit));
  const ScopedFlags byRegister({{"experimental-debug-variable-locations", "false"}});
  RemarkLog log(module->getContext(), /*hearsRemarks=*/false);
  std::vector<std::vector<Line>> printed(1, {Line{}});
  const MarkedAssembly assembly = assembleFunction(
      *subject.machine, *module, subject.symbol, recorder ? recorder->watcher() : BackEndWatcher{},
      [&](const llvm::MachineInstr& instruction) {
        printed.push_back(linesFor(instruction, recorder));
        return static_cast<int>(printed.size() - 1);
      });

  allocation.architecture = subject.architecture;
  for (const MarkedLine& marked : assembly.lines) {
    std::vector<Line>& pending = printed.at(marked.mark);
    Line& line = allocation.assembly.emplace_back(pending.front());
    if (pending.size() > 1)
      pending.erase(pending.begin());
    line.text = marked.text;
    line.kind = kindIn(marked.comment);
  }
  if (subject.isForGpu())
    allocation.usage = usageIn(assembly.rest);
  for (const Remark& remark : log.take()) {
    const llvm::StringRef message = remark.message;
    if (remark.kind != Remark::Kind::Error ||
        (!remark.function.empty() && remark.function != subject.symbol) ||
        (message.contains("in function '") && !message.contains('\'' + subject.symbol + '\'')))
      continue;
    allocation.ranOut |= message.contains("ran out of registers") ||
                         message.contains("no registers from class") ||
                         message.contains("more registers than available") ||
                         message.contains("register allocation failed");
    allocation.errors.push_back(remark.message);
  }
}

} // namespace

std::optional<Subject> loadSubject(Job& job) {
  std::optional<Program> program = loadForTarget(job, settleTarget(job));
  const llvm::Function* function = program ? chooseEmittedFunction(job, *program) : nullptr;
  if (!function)
    return std::nullopt;
  const llvm::Triple triple = program->module->getTargetTriple();
  Subject subject{std::move(*program), function->getName().str(), architectureOf(triple)};
  if (subject.architecture == Architecture::Other) {
    job.report.fail({.message = say("this lab knows the registers of x86, AArch64 and AMDGPU, and "
                                    "the code is for {}",
                                    triple.str())});
    return std::nullopt;
  }
  Program& loaded = subject.program;
  loaded.flags = readFlags(job.request);
  job.report.phase("running the optimiser");
  // The timeline optimises IR input, so coming from there this lab does too.
  if (loaded.clang || !startOf(job.request).empty())
    optimizeSubject(job.request, subject);
  if (!isDefined(*loaded.module, subject.symbol)) {
    job.report.fail({.message = "this function gets no machine code of its own; pick a caller"});
    return std::nullopt;
  }
  UnseenWork::noteIn(*loaded.module->getFunction(subject.symbol));
  subject.machine = loaded.clang ? machineLikeClang(loaded) : machineForIr(loaded);
  subject.machine->Options.MCOptions.AsmVerbose = true;
  emptyOtherFunctions(*subject.machine, *loaded.module, subject.symbol);
  subject.bare = exactCopy(*loaded.module);
  llvm::StripDebugInfo(*subject.bare);
  subject.size = static_cast<int>(subject.bare->getInstructionCount());
  return subject;
}

Allocation allocate(const Subject& subject, int limit) {
  Allocation allocation;
  Recorder recorder(subject.program, subject.symbol, allocation, Recorder::Naming::ByValue);
  runBackEnd(subject, *subject.program.module, limit, &recorder, allocation);
  return allocation;
}

Allocation assemble(const Subject& subject, int limit) {
  Allocation allocation;
  runBackEnd(subject, *subject.bare, limit, nullptr, allocation);
  return allocation;
}

void makeFaithful(const Subject& subject, int limit, Allocation& allocation) {
  if (allocation.ranOut ||
      std::ranges::equal(allocation.assembly, assemble(subject, limit).assembly, {}, &Line::text,
                         &Line::text))
    return;
  const std::unique_ptr<llvm::Module> plain = exactCopy(*subject.program.module);
  for (llvm::Function& function : *plain)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      instruction.dropDbgRecords();
  allocation = {};
  Recorder recorder(subject.program, subject.symbol, allocation, Recorder::Naming::ByLine);
  runBackEnd(subject, *plain, limit, &recorder, allocation);
}

std::string llcInput(const Subject& subject, int limit) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  // The order of a value's uses sways the back end.
  limited(subject, *subject.bare, limit)
      ->print(stream, nullptr, /*ShouldPreserveUseListOrder=*/true);
  return text;
}

std::string llcCommand(const Subject& subject, int limit) {
  const llvm::TargetMachine& machine = *subject.machine;
  std::vector<LlvmFlag> flags;
  if (!machine.getTargetCPU().empty() && (subject.isForGpu() || !subject.program.clang))
    flags.push_back({"mcpu", machine.getTargetCPU().str()});
  if (subject.program.clang && machine.isPositionIndependent() && !subject.isForGpu())
    flags.push_back({"relocation-model", "pic"});
  if (machine.Options.AllowFPOpFusion == llvm::FPOpFusion::Fast)
    flags.push_back({"fp-contract", "fast"});
  llvm::append_range(flags, flagsFor(subject, limit));
  return trimmed(say("llc-22 -O{} {}", static_cast<int>(machine.getOptLevel()), spellFlags(flags)));
}

std::map<std::string, int> usageIn(std::string_view comments) {
  std::map<std::string, int> usage;
  const llvm::StringRef own = llvm::StringRef(comments).split("-- Begin function").first;
  for (llvm::StringRef line : llvm::split(own, '\n')) {
    if (!line.consume_front("; "))
      continue;
    const auto [name, value] = line.split(": ");
    // Where a callee is unknown, the figure is a formula for the linker.
    if (const std::optional<int> number = parseInteger(value.split(" bytes").first))
      usage.try_emplace(name.str(), *number);
  }
  return usage;
}

} // namespace passwalk::registers
