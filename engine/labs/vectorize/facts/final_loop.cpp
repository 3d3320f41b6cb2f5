#include "engine/labs/vectorize/facts/final_loop.h"

#include "engine/compile/back_end.h"
#include "engine/compile/real_pipeline.h"
#include "engine/frontend/lines.h"
#include "engine/labs/vectorize/facts/loop_copy.h"
#include "engine/passes/partial_copy.h"
#include "engine/trace/say.h"

#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace passwalk::vectorize {
namespace {

/// Loop metadata, and in the end the name of the loop's blocks.
constexpr llvm::StringRef loopMark = "passwalk.shown";
constexpr llvm::StringRef lineMark = "shown at ";

llvm::LoopInfo loopsOf(llvm::Function& function) {
  return llvm::LoopInfo(llvm::DominatorTree(function));
}

/// Unrolling leaves a short loop for the remainder, which has the mark too.
const llvm::Loop* markedLoop(const llvm::LoopInfo& loops) {
  const llvm::Loop* longest = nullptr;
  std::size_t most = 0;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    std::size_t length = 0;
    for (const llvm::BasicBlock* block : loop->blocks())
      length += block->size();
    if (length > most && llvm::findOptionMDForLoop(loop, loopMark))
      std::tie(longest, most) = std::pair(loop, length);
  }
  return longest;
}

/// Runs the passes that follow the vectorizer. Gives the factor by which they unroll the loop.
int runLatePasses(const Program& program, llvm::Module& module) {
  RemarkLog log(module.getContext());
  bool isPast = false;
  const llvm::BasicBlock* header = nullptr;
  const auto allows = [&](const PassRun& run) {
    return std::exchange(isPast, isPast || run.name == "loop-vectorize") && run.function;
  };
  const auto before = [&](const PassRun& run) {
    if (run.name != "loop-unroll")
      return;
    const llvm::LoopInfo loops = loopsOf(*run.function);
    if (const llvm::Loop* loop = markedLoop(loops))
      header = loop->getHeader();
  };
  optimize(program, module, {.allows = allows, .before = before});
  for (const Remark& remark : log.take())
    for (const auto& [key, value] : remark.arguments)
      if (remark.block == header && remark.name == "PartialUnrolled" && key == "UnrollCount")
        return parseInteger(value).value_or(1);
  return 1;
}

/// Marks the loop's instructions in the assembly.
class LoopMarker {
public:
  explicit LoopMarker(FinalLoop& loop) : loop_(loop) {}

  std::string commentBefore(const llvm::MachineInstr& instruction) {
    if (!blocks_)
      findBlocks(const_cast<llvm::MachineFunction&>(*instruction.getMF()));
    if (!blocks_->contains(instruction.getParent()) || instruction.isMetaInstruction())
      return "";
    loop_.hasCalls |= instruction.isCall();
    return say("{}{}", lineMark, userLine(instruction.getDebugLoc().get()));
  }

private:
  void findBlocks(llvm::MachineFunction& function) {
    blocks_.emplace();
    llvm::MachineDominatorTree dominators(function);
    const llvm::MachineLoopInfo loops(dominators);
    for (const llvm::MachineLoop* loop : loops.getLoopsInPreorder())
      if (loop->isInnermost() && llvm::any_of(loop->blocks(), [](const auto* block) {
            return block->getName().starts_with(loopMark);
          }))
        blocks_->insert(loop->block_begin(), loop->block_end());
    loop_.hasBranches = blocks_->size() > 1;
  }

  FinalLoop& loop_;
  std::optional<std::set<const llvm::MachineBasicBlock*>> blocks_;
};

/// The marked instructions, and the labels before them that some jump among them names.
std::vector<AssemblyLine> markedLines(const std::string& assembly, llvm::StringRef commentStart) {
  std::vector<AssemblyLine> lines;
  std::string label;
  std::optional<int> marked;
  for (const llvm::StringRef whole : llvm::split(assembly, '\n')) {
    auto [code, comment] = whole.split(commentStart);
    code = code.trim();
    if (comment.consume_front(lineMark)) {
      marked = parseInteger(comment.trim());
    } else if (code.starts_with(".LBB")) {
      label = code;
    } else if (!code.empty() && !code.starts_with(".")) {
      if (marked && !label.empty())
        lines.push_back({label});
      const auto [mnemonic, operands] = code.split('\t');
      if (marked)
        lines.push_back({llvm::formatv("  {0,-7} {1}", mnemonic, operands), *marked});
      label.clear();
      marked.reset();
    }
  }
  return lines;
}

} // namespace

std::string FinalLoop::text() const {
  std::string text;
  for (const AssemblyLine& line : lines)
    text += line.text + '\n';
  return text;
}

std::optional<FinalLoop> finishLoop(const Program& program, const LoopCopy& copy) {
  const std::vector<const llvm::BasicBlock*> body =
      copy.outcome.transformed ? copy.blocksWith(Role::Body)
                               : std::vector{llvm::cast<const llvm::BasicBlock>(
                                     static_cast<const llvm::Value*>(copy.scalar.header))};
  if (body.empty())
    return std::nullopt;
  llvm::ValueToValueMapTy copies;
  const auto module = partialCopy(*program.module, copy.function, copies);
  for (llvm::Function& function : *module) {
    function.setComdat(nullptr);
    function.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  auto* header = llvm::cast<llvm::BasicBlock>(copies[body.front()]);
  llvm::Function& function = *header->getParent();
  const llvm::LoopInfo early = loopsOf(function);
  if (!early.isLoopHeader(header))
    return std::nullopt;
  llvm::addStringMetadataToLoop(early.getLoopFor(header), std::string(loopMark).c_str(), 1);
  FinalLoop loop{.triple = module->getTargetTriple().str(),
                 .cpu = function.getFnAttribute("target-cpu").getValueAsString().str(),
                 .features = function.getFnAttribute("target-features").getValueAsString().str()};
  loop.elements = copy.lanes() * copy.outcome.interleave * runLatePasses(program, *module);
  const llvm::LoopInfo late = loopsOf(function);
  const llvm::Loop* survivor = markedLoop(late);
  const auto usesVectors = [](const llvm::Instruction& instruction) {
    return llvm::any_of(instruction.operand_values(),
                        [](const llvm::Value* each) { return each->getType()->isVectorTy(); });
  };
  if (!survivor && copy.outcome.isVectorized() && !late.empty() &&
      llvm::none_of(llvm::instructions(function), usesVectors))
    return FinalLoop{.losesItsVectors = true};
  if (!survivor)
    return std::nullopt;
  for (llvm::BasicBlock* block : survivor->blocks())
    block->setName(loopMark);

  const RemarkLog silence(module->getContext());
  const std::unique_ptr<llvm::TargetMachine> machine = machineLikeClang(program);
  LoopMarker marker(loop);
  const std::string assembly =
      emitAssembly(*machine, *module, {.commentBefore = [&](const llvm::MachineInstr& instruction) {
        return marker.commentBefore(instruction);
      }});
  loop.lines = markedLines(assembly, machine->getMCAsmInfo()->getCommentString());
  if (loop.lines.empty())
    return std::nullopt;
  if (!loop.hasCalls)
    loop.cycles = estimateCycles(loop);
  return loop;
}

} // namespace passwalk::vectorize
