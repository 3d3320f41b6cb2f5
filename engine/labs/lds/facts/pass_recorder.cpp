#include "engine/labs/lds/facts/pass_recorder.h"

#include "engine/frontend/lines.h"
#include "engine/labs/lds/facts/machine_access.h"
#include "engine/labs/lds/facts/wave_run.h"
#include "engine/trace/words.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Regex.h>

namespace passwalk::lds {
namespace {

constexpr std::size_t longestExpression = 44;

bool sharesRegister(const llvm::MachineInstr& moving, const llvm::MachineInstr& other) {
  return llvm::any_of(moving.operands(), [&](const llvm::MachineOperand& own) {
    return own.isReg() && llvm::any_of(other.operands(), [&](const llvm::MachineOperand& theirs) {
             return theirs.isReg() && theirs.getReg() == own.getReg() &&
                    (own.isDef() || theirs.isDef());
           });
  });
}

/// An access that was hoisted, or made of several, has no line. Its address, or the first use of
/// what it reads, tells where it belongs.
int nearbyLine(const llvm::MachineInstr& access) {
  const llvm::Value* pointer = access.memoperands().front()->getValue();
  if (const auto* address = llvm::dyn_cast_or_null<llvm::Instruction>(pointer);
      address && userLine(*address) > 0)
    return userLine(*address);
  const llvm::MachineRegisterInfo& registers = access.getMF()->getRegInfo();
  constexpr std::size_t mostFollowed = 16;
  std::vector<const llvm::MachineInstr*> users{&access};
  for (std::size_t next = 0; next < std::min(users.size(), mostFollowed); ++next) {
    if (const int line = userLine(users[next]->getDebugLoc().get()); line > 0)
      return line;
    for (const llvm::MachineOperand& result : users[next]->defs())
      if (result.isReg() && result.getReg().isVirtual())
        llvm::append_range(users,
                           llvm::make_pointer_range(registers.use_instructions(result.getReg())));
  }
  return 0;
}

/// LLVM has made one access of two at different addresses, so the name of neither fits.
bool isPickedByBranch(const llvm::Value* address, int reach = 4) {
  const auto* made = llvm::dyn_cast_if_present<llvm::Instruction>(address);
  if (!made || reach == 0 || llvm::isa<llvm::LoadInst>(made))
    return false;
  // A choice of the user's own goes by a variable, or by `cond`.
  static const llvm::Regex merged(R"(\.(sink|in|pn|v)([0-9.]|$))");
  if (llvm::isa<llvm::PHINode, llvm::SelectInst>(made))
    return merged.match(made->getName());
  return llvm::any_of(made->operand_values(),
                      [&](const llvm::Value* part) { return isPickedByBranch(part, reach - 1); });
}

/// What lies between two instructions of a block, and whether `one` is the earlier.
std::pair<std::vector<llvm::MachineInstr*>, bool> between(llvm::MachineInstr* one,
                                                          llvm::MachineInstr* other) {
  std::vector<llvm::MachineInstr*> passed;
  for (llvm::MachineInstr* next = one->getNextNode(); next; next = next->getNextNode()) {
    if (next == other)
      return {passed, true};
    passed.push_back(next);
  }
  return {between(other, one).first, false};
}

} // namespace

PassRecorder::PassRecorder(Kernel& kernel, const llvm::Function& function,
                           const source::Names* names, const WorkGroup* group)
    : kernel_(kernel), names_(names), group_(group), slots_(function.getParent(), false) {}

void PassRecorder::start(llvm::MachineFunction& function, llvm::AAResults& aliases) {
  aliases_ = &aliases;
  kernel_.hasPass = true;
  kernel_.waveSize = function.getSubtarget().checkFeatures("+wavefrontsize32") ? 32 : 64;
  kernel_.gpu.bankCount = function.getSubtarget().checkFeatures("+ldsbankcount16") ? 16 : 32;
  slots_.incorporateFunction(function.getFunction());
  int section = 0;
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      Instruction& met = kernel_.instructions[idOf(instruction)];
      met.block = kernel_.blockNames.size();
      met.section = section;
      section += met.cuts;
      if (names_ && met.access && !met.access->loadsArguments)
        name(instruction, met);
    }
    const llvm::StringRef name = block.getBasicBlock() ? block.getBasicBlock()->getName() : "";
    kernel_.blockNames.push_back(name.empty() ? "bb." + std::to_string(block.getNumber())
                                              : name.str());
    ++section;
  }
  kernel_.metCount = kernel_.instructions.size();
  if (group_)
    findAddresses(function.getFunction());
  findObstacles(ldsListsBefore(kernel_));
  function.setDelegate(this);
}

void PassRecorder::name(const llvm::MachineInstr& instruction, Instruction& met) const {
  const std::optional<source::Access> written = names_->accessAt(
      instruction.getDebugLoc().get(),
      met.access->writes ? source::Direction::Write : source::Direction::Read,
      instruction.memoperands_empty() ? nullptr : instruction.memoperands().front()->getValue());
  if (met.line == 0 && met.isLds())
    met.line = nearbyLine(instruction);
  if (!instruction.memoperands_empty() &&
      isPickedByBranch(instruction.memoperands().front()->getValue())) {
    met.line = 0;
    return;
  }
  if (!written || !written->isQuoted)
    return;
  // A long one is cut down to its subscripted part.
  static const llvm::Regex subscripted(R"(([A-Za-z_][A-Za-z0-9_]*) *(\[([^][]|\[[^][]*\])*\] *)+)");
  llvm::SmallVector<llvm::StringRef> parts;
  met.expression = written->text;
  if (subscripted.match(written->text, &parts)) {
    met.array = parts[1];
    // The optimiser's merger of several members keeps the location of just one.
    if (0 < written->bytes && written->bytes < met.access->width &&
        met.expression.starts_with(parts[0].str() + '.'))
      met.expression = parts[0].str() + ".…";
    // In `reinterpret_cast<float4 *>(&tile[r][0])[c]`, the last subscript counts too.
    const std::size_t last = written->text.rfind(")[");
    if (met.expression.size() > longestExpression && last != std::string::npos)
      met.expression = "(…" + parts[0].str() + written->text.substr(last);
    if (met.expression.size() > longestExpression)
      met.expression = parts[0].size() > longestExpression ? met.array + "[…]" : parts[0].str();
  }
  met.expression = shortened(met.expression, longestExpression);
}

void PassRecorder::findAddresses(llvm::Function& function) {
  std::vector<int> ids;
  std::vector<AccessSite> sites;
  for (const int id : bankedAccesses(kernel_)) {
    const llvm::MachineMemOperand& memory = *live_[id]->memoperands().front();
    const llvm::BasicBlock* block = live_[id]->getParent()->getBasicBlock();
    if (!memory.getValue() || !block)
      continue;
    ids.push_back(id);
    sites.push_back({block,
                     memory.getValue(),
                     static_cast<int>(memory.getOffset()),
                     {kernel_.gpu, kernel_.access(id).width, kernel_.access(id).writes}});
  }
  std::vector<LaneAddresses> found = runWaves(function, *group_, kernel_.waveSize, sites);
  for (std::size_t index = 0; index < ids.size(); ++index)
    kernel_.instructions[ids[index]].access->lanes = std::move(found[index]);
}

void PassRecorder::stop(llvm::MachineFunction& function, llvm::AAResults& aliases) {
  function.resetDelegate(this);
  aliases_ = &aliases;
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      const int id = ids_.lookup_or(&instruction, -1);
      if (id < 0 || !kernel_[id].access)
        continue;
      kernel_.survivors.push_back(id);
      // The pass also rewrites global addresses in place, to bring them onto one base.
      if (!kernel_[id].isLds() && !kernel_.access(id).isFlatToLds)
        kernel_.instructions[id].access = decodeAccess(instruction, kernel_.gpu);
    }
  }
  // A merge may have moved an access into the way of another.
  findObstacles(ldsListsBefore(kernel_));
  findObstacles(otherListsAfter(kernel_));
}

Origin PassRecorder::originOf(const llvm::MachineInstr& instruction) {
  return {.instruction = tags_.lookup_or(instruction.peekDebugInstrNum(), -1),
          .line = userLine(instruction.getDebugLoc().get()),
          .mir = mirText(instruction, slots_)};
}

int PassRecorder::idOf(llvm::MachineInstr& instruction) {
  const auto [entry, isNew] = ids_.try_emplace(&instruction, live_.size());
  if (!isNew)
    return entry->second;
  kernel_.instructions.push_back(
      {.opcode = opcodeName(instruction),
       .mir = mirText(instruction, slots_),
       .cuts = instruction.hasOrderedMemoryRef() || instruction.hasUnmodeledSideEffects(),
       .line = userLine(instruction.getDebugLoc().get()),
       .access = decodeAccess(instruction, kernel_.gpu)});
  live_.push_back(&instruction);
  if (instruction.mayLoadOrStore())
    tags_[instruction.getDebugInstrNum()] = entry->second;
  return entry->second;
}

void PassRecorder::MF_HandleInsertion(llvm::MachineInstr& instruction) {
  // Its operands are not there yet.
  if (instruction.getDesc().mayLoad() || instruction.getDesc().mayStore())
    inserted_ = &instruction;
}

void PassRecorder::MF_HandleRemoval(llvm::MachineInstr& instruction) {
  const int id = idOf(instruction);
  // The pass has just tried it with the access below, and an earlier merge may be in their way.
  if (const auto below = below_.find(id); below != below_.end())
    findObstacle(below->second, id);
  ids_.erase(&instruction);
  live_[id] = nullptr;
  if (!inserted_ || !instruction.mayLoadOrStore())
    return;
  if (!kernel_[id].access || (!kernel_[id].isLds() && !kernel_.access(id).isFlatToLds))
    kernel_.instructions[id].access = decodeAccess(instruction, kernel_.gpu);
  if (!removed_) {
    removed_ = id;
    return;
  }
  recordMerge(*std::exchange(removed_, std::nullopt), id);
  inserted_ = nullptr;
}

void PassRecorder::recordMerge(int first, int second) {
  Merge merge{.low = first, .high = second, .merged = idOf(*inserted_)};
  if (kernel_[first].access && kernel_[second].access &&
      kernel_.access(second).offset < kernel_.access(first).offset)
    std::swap(merge.low, merge.high);
  Instruction& merged = kernel_.instructions[merge.merged];
  merged.block = kernel_[first].block;
  merged.section = kernel_[first].section;
  merged.line = kernel_[merge.low].line;
  if (merged.isLds() && merged.access->base != kernel_.access(first).base)
    recordNewBase(merge);
  kernel_.merges.push_back(merge);
}

/// The pair's address is the sum of the old base and a constant that was moved into a register.
void PassRecorder::recordNewBase(Merge& merge) {
  const llvm::MachineRegisterInfo& registers = inserted_->getMF()->getRegInfo();
  llvm::MachineInstr& addition =
      *registers.getVRegDef(inserted_->explicit_uses().begin()->getReg());
  const llvm::MachineInstr& constant =
      *registers.getVRegDef(addition.explicit_uses().begin()->getReg());
  merge.addition = idOf(addition);
  merge.baseBytes = constant.getOperand(1).getImm();
}

void PassRecorder::findObstacles(const std::vector<AccessList>& lists) {
  for (const AccessList& list : lists)
    for (std::size_t place = 1; place < list.size(); ++place) {
      below_[list[place]] = list[place - 1];
      findObstacle(list[place - 1], list[place]);
    }
}

/// The pass moves the later of two loads up, and the earlier of two stores down.
void PassRecorder::findObstacle(int lowId, int highId) {
  llvm::MachineInstr* low = live_[lowId];
  llvm::MachineInstr* high = live_[highId];
  if (!low || !high)
    return;
  auto [passed, lowIsEarlier] = between(low, high);
  std::erase(passed, inserted_);
  const llvm::MachineInstr& moving = lowIsEarlier == low->mayLoad() ? *high : *low;
  if (moving.mayLoad())
    std::ranges::reverse(passed);
  for (llvm::MachineInstr* other : passed) {
    const bool mayAlias = other->mayLoadOrStore() && moving.mayAlias(aliases_, *other, true);
    if (mayAlias || sharesRegister(moving, *other)) {
      kernel_.obstacles.insert({{lowId, highId}, {idOf(*other), mayAlias}});
      return;
    }
  }
}

} // namespace passwalk::lds
