#include "engine/labs/pipeline/facts/recorder.h"

#include "engine/compile/real_pipeline.h"
#include "engine/frontend/lines.h"
#include "engine/labs/pipeline/facts/assembly.h"
#include "engine/labs/pipeline/facts/digest.h"
#include "engine/labs/pipeline/facts/ir_reader.h"
#include "engine/labs/pipeline/facts/machine_reader.h"
#include "engine/labs/pipeline/facts/subject.h"
#include "engine/trace/say.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace passwalk::pipeline {
namespace {

/// The phase that a pass begins, if it is the first of one.
Phase phaseBegunBy(const std::string& key) {
  static const std::map<std::string, Phase> firsts{{"inline", Phase::Simplify},
                                                   {"float2int", Phase::Widen},
                                                   {"detect-dead-lanes", Phase::Allocate},
                                                   {"phi-node-elimination", Phase::Allocate},
                                                   {"postra-machine-sink", Phase::Finish},
                                                   {"prologepilog", Phase::Finish}};
  const auto found = firsts.find(key);
  return found == firsts.end() ? Phase::Tidy : found->second;
}

bool isInliner(const std::string& key) {
  return key == "inline" || key == "always-inline";
}

class Recorder {
public:
  Recorder(Subject& subject, Journey& journey)
      : subject_(subject), journey_(journey),
        module_(std::exchange(subject.program.module, subject.copy())),
        log_(module_->getContext(), /*hearsRemarks=*/false), ir_(subject.program, journey.pool),
        machine_(journey.pool) {
    for (const llvm::Function& function : *module_)
      spellings_[function.getName().str()] = subject.nameOf(function);
    lookAtIr(true);
    journey.start = code_;
  }

  void runOptimiser() {
    follow(subject_, *module_,
           {.before =
                [&](const Pass&) {
                  // Work on other functions can renumber this one's attributes.
                  if (std::exchange(isOutdated_, false))
                    exactText_ = function() ? ir_.read(*function()).exactText : "";
                  log_.hearRemarks(true);
                },
            .after =
                [&](const Pass& pass, bool mayHaveChanged) {
                  // A back end that runs the same pass counts on from here.
                  ++counts_[pass.key];
                  if (!code_->lines.empty())
                    // InstCombine sorts the operands of phis without saying so.
                    add(pass, lookAtIr(mayHaveChanged || pass.key == "instcombine"));
                },
            .beforeOther = [&](const PassRun& run) { log_.hearRemarks(isInliner(run.name)); },
            .afterOther = [&](const PassRun& run, bool changed) { afterOther(run, changed); }});
  }

  void runBackEnd() {
    if (function())
      ir_.restoreLines(*function());
    phase_ = Phase::Lower;
    journey_.assembly = assemble(
        subject_, *module_,
        {.watches = [](const std::string&) { return true; },
         .before = [&](const BackEndRun& run) { beforeInBackEnd(run); },
         .after = [&](const BackEndRun& run) { afterInBackEnd(run); }},
        [&](const llvm::MachineInstr& instruction) { return machine_.lineOf(instruction); });
    takeRemarks("");
  }

private:
  llvm::Function* function() const {
    llvm::Function* found = module_->getFunction(subject_.symbol);
    return found && !found->isDeclaration() && !isInlinedAway_ ? found : nullptr;
  }

  /// A pass on a callee may rewrite the calls of it, or delete a function that it has inlined.
  void afterOther(const PassRun& run, bool changed) {
    // It only empties such a function, which then goes when all the functions have had their turn.
    if (const llvm::Function* ours = function(); ours && changed && isInliner(run.name))
      isInlinedAway_ = ours->use_empty() && ours->isDiscardableIfUnused() &&
                       llvm::isa<llvm::UnreachableInst>(ours->getEntryBlock().front()) &&
                       glanceAt(*ours) != glance_;
    isOutdated_ |= changed && (!run.function || run.function != function());
    if (changed && !run.group.empty() && !code_->lines.empty() &&
        (!function() || glanceAt(*function()) != glance_))
      add({.key = run.name,
           .id = passId(run.name + ".elsewhere", ++counts_[run.name + '*']),
           .name = run.className,
           .isElsewhere = true},
          lookAtIr(true));
    takeRemarks("");
  }

  bool isOurs(const BackEndRun& run) const {
    return run.function.getName() == subject_.symbol &&
           (run.machine ? !run.machine->empty() : !code_->isMachine);
  }

  void beforeInBackEnd(const BackEndRun& run) {
    log_.hearRemarks(run.function.getName() == subject_.symbol);
    if (!isOurs(run) || !look(run))
      return;
    const std::string key = run.machine ? "prepare-machine-code" : "prepare-loops";
    add({.key = key, .id = passId(key, ++counts_[key]), .name = "What " + run.name + " needs"},
        true);
  }

  void afterInBackEnd(const BackEndRun& run) {
    if (!isOurs(run))
      return;
    std::string key = llvm::StringRef(run.name).lower();
    std::ranges::replace(key, ' ', '-');
    phase_ = std::max(phase_, run.machine ? Phase::Select : Phase::Lower);
    add({.key = key,
         .id = passId(key, ++counts_[key]),
         .name = run.title == run.name ? run.name : say("{} ({})", run.title, run.name)},
        look(run));
  }

  /// These three say whether anything has changed since the last look.
  bool look(const BackEndRun& run) { return run.machine ? lookAt(*run.machine) : lookAtIr(false); }

  bool lookAtIr(bool isCloseLook) {
    if (!function()) {
      Code gone;
      sumUp(gone);
      keep(std::move(gone));
      return true;
    }
    const std::size_t glance = glanceAt(*function());
    if (std::exchange(glance_, glance) == glance && !isCloseLook)
      return false;
    IrReader::Reading reading = ir_.read(*function());
    if (std::exchange(exactText_, reading.exactText) == reading.exactText)
      return false;
    keep(std::move(reading.code));
    return true;
  }

  bool lookAt(llvm::MachineFunction& function) {
    const std::size_t glance = glanceAt(function);
    if (std::exchange(glance_, glance) == glance)
      return false;
    keep(machine_.read(function));
    return true;
  }

  void keep(Code code) {
    if (!code_ ||
        !std::ranges::equal(code.lines, code_->lines, {}, &CodeLine::text, &CodeLine::text))
      code_ = std::make_shared<const Code>(std::move(code));
  }

  void add(Pass pass, bool changed) {
    pass.phase = phase_ = std::max(phase_, phaseBegunBy(pass.key));
    pass.changed = changed;
    pass.before = journey_.passes.empty() ? journey_.start : journey_.passes.back().after;
    pass.after = code_;
    pass.remarks = takeRemarks(pass.id);
    journey_.passes.push_back(std::move(pass));
  }

  /// Gives those about the subject, and files away errors and the inliner's verdicts.
  std::vector<Remark> takeRemarks(const std::string& pass) {
    std::vector<Remark> ours;
    for (Remark& remark : log_.take()) {
      const bool isOurs = remark.function == subject_.symbol;
      if (remark.kind == Remark::Kind::Error && (isOurs || remark.function.empty()))
        journey_.errors.push_back(remark);
      if (remark.pass == "inline")
        noteCall(remark, isOurs ? pass : "");
      if (isOurs)
        ours.push_back(std::move(remark));
    }
    return ours;
  }

  void noteCall(const Remark& remark, const std::string& pass) {
    std::map<std::string, std::string> said(remark.arguments.begin(), remark.arguments.end());
    if (remark.name == "NoDefinition" || !said.contains("Callee"))
      return;
    journey_.calls.push_back({spellings_[remark.function], spellings_[said["Callee"]], remark.line,
                              remark.kind == Remark::Kind::Passed, said["Cost"], said["Threshold"],
                              pass});
  }

  const Subject& subject_;
  Journey& journey_;
  std::unique_ptr<llvm::Module> module_;
  RemarkLog log_;
  IrReader ir_;
  MachineReader machine_;
  /// Of every function, by its symbol. The inliner's remarks name functions that are gone by then.
  std::map<std::string, std::string> spellings_;
  std::map<std::string, int> counts_;
  Phase phase_ = Phase::Tidy;
  std::shared_ptr<const Code> code_;
  std::string exactText_;
  std::size_t glance_ = 0;
  bool isOutdated_ = false;
  bool isInlinedAway_ = false;
};

} // namespace

void record(Subject& subject, Journey& journey, const std::function<void()>& betweenHalves) {
  journey.command = subject.command;
  journey.symbol = subject.symbol;
  journey.bodies = subject.bodies;
  journey.architecture = architectureOf(subject.program.module->getTargetTriple());
  Recorder recorder(subject, journey);
  recorder.runOptimiser();
  betweenHalves();
  recorder.runBackEnd();
  journey.isComplete = true;
}

std::vector<AssemblyLine> assemblyWithout(const Subject& subject, const std::string& skipped) {
  const std::unique_ptr<llvm::Module> copy = subject.copy();
  const RemarkLog quiet(copy->getContext(), /*hearsRemarks=*/false);
  follow(subject, *copy,
         {.allows = [&](const Pass& pass) { return pass.id != skipped && pass.key != skipped; }});
  return assemble(subject, *copy,
                  {.allows = [&](const std::string& key) { return key != skipped; }},
                  [](const llvm::MachineInstr& instruction) {
                    return userLine(instruction.getDebugLoc().get());
                  });
}

} // namespace passwalk::pipeline
