#include "engine/labs/registers/facts/view_reader.h"

#include "engine/frontend/lines.h"
#include "engine/source/bare_name.h"
#include "engine/trace/say.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>

namespace passwalk::registers {
namespace {

std::string blockName(const llvm::MachineBasicBlock& block) {
  return say("B{}", block.getNumber());
}

std::string calleeOf(const llvm::MachineInstr& call) {
  for (const llvm::MachineOperand& operand : call.operands()) {
    if (operand.isSymbol())
      return operand.getSymbolName();
    if (operand.isGlobal())
      if (const auto* callee = llvm::dyn_cast<llvm::Function>(operand.getGlobal()))
        return source::bareName(*callee);
  }
  return "a function";
}

/// Only a loop's way back leads upwards, and a loop's blocks stand together. LLVM itself puts its
/// blocks in order only after allocation.
std::vector<llvm::MachineBasicBlock*> inFlowOrder(llvm::MachineFunction& function,
                                                  const llvm::MachineLoopInfo& loops) {
  const llvm::ReversePostOrderTraversal<llvm::MachineFunction*> flow(&function);
  std::vector<llvm::MachineBasicBlock*> order;
  llvm::SmallPtrSet<const llvm::MachineBasicBlock*, 32> done;
  const std::function<void(const llvm::MachineLoop*)> add = [&](const llvm::MachineLoop* loop) {
    for (llvm::MachineBasicBlock* block : flow) {
      if (loop && !loop->contains(block))
        continue;
      if (done.insert(block).second) {
        order.push_back(block);
        if (loops.isLoopHeader(block))
          add(loops.getLoopFor(block));
      }
    }
  };
  add(nullptr);
  for (llvm::MachineBasicBlock& block : function)
    if (!done.contains(&block))
      order.push_back(&block);
  return order;
}

/// It neither touches a virtual register nor tells the reader anything.
bool isClutter(const llvm::MachineInstr& instruction, const llvm::MachineBasicBlock* next) {
  const auto isVirtual = [](const auto& each) { return each.isReg() && each.getReg().isVirtual(); };
  const auto isNext = [&](const auto& each) { return each.isMBB() && each.getMBB() == next; };
  return llvm::none_of(instruction.operands(), isVirtual) &&
         (instruction.isMetaInstruction() ||
          instruction.getMF()->getSubtarget().getInstrInfo()->isFrameInstr(instruction) ||
          (instruction.isUnconditionalBranch() && llvm::any_of(instruction.operands(), isNext)));
}

/// Sorts them, and makes one of those that touch.
Spans fused(Spans spans) {
  std::ranges::sort(spans, {}, &Span::from);
  Spans whole;
  for (const Span& span : spans)
    if (!whole.empty() && span.from <= whole.back().to)
      whole.back().to = std::max(whole.back().to, span.to);
    else
      whole.push_back(span);
  return whole;
}

bool copiesArgument(const llvm::MachineInstr& copy) {
  const llvm::Register given = sourceOf(copy).getReg();
  return given.isPhysical() && copy.getMF()->getRegInfo().isLiveIn(given) &&
         copy.getParent()->isEntryBlock() &&
         std::none_of(copy.getParent()->begin(), llvm::MachineBasicBlock::const_iterator(copy),
                      [&](const llvm::MachineInstr& earlier) {
                        return earlier.isCall() ||
                               earlier.modifiesRegister(
                                   given, copy.getMF()->getSubtarget().getRegisterInfo());
                      });
}

std::string copyRow(const llvm::MachineInstr& copy, const std::string& from,
                    const std::string& to) {
  return copiesArgument(copy) ? say("{} arrives in {}", to, from) : say("copy {} to {}", from, to);
}

/// `&total`, or a string as it is written.
std::string addressText(const llvm::Value& object, const ValueNames& names) {
  llvm::StringRef letters;
  if ((object.getName().starts_with(".str") || object.getName().starts_with("__func__")) &&
      llvm::getConstantStringInfo(&object, letters))
    return fmt::format("{:?}", letters.str());
  const std::string text = names.nameOf(object);
  return source::hasPhrase(text) ? "" : text;
}

/// The global or local variable whose address an instruction makes from nothing. May be null.
const llvm::Value* objectIn(const llvm::MachineInstr& instruction) {
  const llvm::Value* object = nullptr;
  // A load from the global offset table gives an address too; any other load gives contents.
  const auto givesContents = [](const auto* access) { return !access->getPseudoValue(); };
  if (llvm::any_of(instruction.memoperands(), givesContents) || mnemonicOf(instruction) == "adrp" ||
      instruction.getMF()->getSubtarget().getTargetTriple().isAMDGCN())
    return nullptr;
  const bool isX86 = instruction.getMF()->getSubtarget().getTargetTriple().isX86();
  for (const llvm::MachineOperand& operand : instruction.explicit_uses()) {
    const bool isScale = isX86 && operand.getOperandNo() == 2;
    if (operand.isGlobal() && operand.getOffset() == 0)
      object = operand.getGlobal();
    else if (operand.isFI() && !instruction.mayLoad())
      object = instruction.getMF()->getFrameInfo().getObjectAllocation(operand.getIndex());
    else if (operand.isImm() ? operand.getImm() != 0 && !isScale
                             : !operand.isReg() || operand.getReg().isVirtual())
      return nullptr;
  }
  return object;
}

/// Other instructions' numbers may be shifts, scales or encoded masks.
bool comparesWithNumber(const llvm::MachineInstr& instruction,
                        const std::vector<std::int64_t>& numbers) {
  const std::string test = mnemonicOf(instruction);
  return (test == "cmp" || test == "subs" || test == "test") && !numbers.empty() &&
         (numbers.size() == 1 || numbers.back() == 0);
}

/// A GPU makes a wide value word by word. On a CPU, writing the low half clears the rest.
bool writesOneWord(const llvm::MachineInstr& instruction) {
  return instruction.getMF()->getSubtarget().getTargetTriple().isAMDGCN() &&
         instruction.getOperand(0).getSubReg() != 0;
}

std::string constantRow(const llvm::MachineInstr& instruction, const std::string& made,
                        const std::string& constant) {
  if (writesOneWord(instruction))
    return say("part of {} ← {}", made, constant);
  return made == constant || made.starts_with(constant + '#')
             ? "make " + made
             : say("{} {} {}", made, made.find(' ') == std::string::npos ? "=" : "←", constant);
}

std::string deedOf(const llvm::MachineInstr& instruction) {
  if (instruction.isKill())
    return "keep";
  return instruction.mayStore() && !instruction.mayLoad() ? "store" : mnemonicOf(instruction);
}

std::string workRow(const std::string& made, const std::string& deed,
                    const std::vector<std::string>& inputs, bool namesValues) {
  if (!namesValues && !made.empty())
    return say("{} ← {}", made, deed);
  const std::string work = trimmed(deed + ' ' + join(inputs, ", "));
  return made.empty() ? work : say("{} = {}", made, work);
}

/// `read` may be null.
std::string memoryText(const ValueName* read, const std::vector<std::string>& address) {
  return read ? read->operation : say("[{}]", join(address, ", "));
}

bool readsVirtual(const llvm::MachineOperand& operand) {
  return operand.isReg() && operand.getReg().isVirtual() && operand.readsReg() && operand.isUse();
}

} // namespace

int tagOf(const llvm::MachineInstr& instruction) {
  const unsigned number = instruction.peekDebugInstrNum();
  return number < firstForeignTag ? static_cast<int>(number) : 0;
}

std::vector<llvm::Register> resultsOf(const llvm::MachineInstr& instruction) {
  std::vector<llvm::Register> results;
  for (const llvm::MachineOperand& operand : instruction.all_defs())
    if (operand.getReg().isVirtual() && !llvm::is_contained(results, operand.getReg()))
      results.push_back(operand.getReg());
  return results;
}

bool isPartOfAddress(const llvm::MachineOperand& operand) {
  const auto kinds = operand.getParent()->getDesc().operands();
  return operand.getParent()->mayLoadOrStore() && operand.getOperandNo() < kinds.size() &&
         kinds[operand.getOperandNo()].OperandType == llvm::MCOI::OPERAND_MEMORY;
}

std::string mnemonicOf(const llvm::MachineInstr& instruction) {
  const llvm::TargetSubtargetInfo& target = instruction.getMF()->getSubtarget();
  const llvm::StringRef opcode = target.getInstrInfo()->getName(instruction.getOpcode());
  const bool hasWords = opcode.starts_with("V_") || opcode.starts_with("S_");
  llvm::StringRef stem = opcode.take_while([&](char letter) {
    return llvm::isUpper(letter) || letter == '_' || (hasWords && llvm::isDigit(letter));
  });
  const llvm::StringRef rest = opcode.substr(stem.size());
  if (target.getTargetTriple().isAArch64() && (rest.starts_with('r') || rest.starts_with('i')) &&
      llvm::StringRef("WXSD").contains(stem.back()))
    stem = stem.drop_back();
  stem.consume_back("_IMM");
  return stem.rtrim('_').lower();
}

std::string constantIn(const llvm::MachineInstr& instruction, const ValueNames& names) {
  const llvm::MachineFunction& function = *instruction.getMF();
  const llvm::TargetInstrInfo& target = *function.getSubtarget().getInstrInfo();
  // LLVM's test turns down whatever writes a fixed register, such as a call's argument.
  const bool isArgument = instruction.isRematerializable() && !instruction.mayLoad() &&
                          instruction.getNumExplicitDefs() == 1 &&
                          llvm::none_of(instruction.operands(), [](const auto& each) {
                            return each.isReg() && each.getReg().isVirtual();
                          });
  if (instruction.isImplicitDef() ||
      (!isArgument && !target.isTriviallyReMaterializable(instruction)))
    return "";
  if (const llvm::Value* object = objectIn(instruction))
    return addressText(*object, names);
  std::vector<std::int64_t> numbers;
  for (const llvm::MachineOperand& operand : instruction.explicit_uses())
    if (operand.isCPI() && instruction.mayLoad() &&
        !function.getConstantPool()
             ->getConstants()[operand.getIndex()]
             .isMachineConstantPoolEntry())
      return names.nameOf(
          *function.getConstantPool()->getConstants()[operand.getIndex()].Val.ConstVal);
    else if (operand.isImm())
      numbers.push_back(operand.getImm());
    else if (!operand.isReg())
      return "";
  const llvm::StringRef opcode = target.getName(instruction.getOpcode());
  if (numbers.empty() && (opcode.ends_with("0") || opcode.starts_with("FsFLD0")))
    return "0";
  // A vector's number may be a code for its lanes.
  if (numbers.size() != 1 || !(opcode.starts_with("MOVi") || opcode.starts_with("MOV32ri") ||
                               opcode.starts_with("MOV64ri") || opcode.contains("_MOV_B")))
    return "";
  // A large one may be the bits of a float.
  const std::int64_t number = numbers.front();
  return std::abs(number / (1 << 23)) == 0 ? asText(number)
         : opcode.contains("32") ? fmt::format("{:#x}", static_cast<std::uint32_t>(number))
                                 : fmt::format("{:#x}", static_cast<std::uint64_t>(number));
}

ViewReader::ViewReader(llvm::MachineFunction& function, const llvm::Pass& analyses)
    : function(function),
      intervals(analyses.getAnalysisIfAvailable<llvm::LiveIntervalsWrapperPass>()->getLIS()),
      file(function) {
  llvm::MachineDominatorTree dominators(function);
  const llvm::MachineLoopInfo loops(dominators);
  const std::vector<llvm::MachineBasicBlock*> order = inFlowOrder(function, loops);
  for (std::size_t index = 0; index < order.size(); ++index) {
    llvm::MachineBasicBlock& block = *order[index];
    const llvm::MachineBasicBlock* next = index + 1 < order.size() ? order[index + 1] : nullptr;
    const int depth = static_cast<int>(loops.getLoopDepth(&block));
    const int first = starts_[intervals.getMBBStartIdx(&block)] =
        static_cast<int>(view.rows.size());
    view.rows.push_back({.kind = Row::Kind::Label,
                         .text = blockName(block) + (loops.isLoopHeader(&block) ? ": loop" : ":"),
                         .machineText = blockName(block) + ':',
                         .loopDepth = depth});
    for (llvm::MachineInstr& each : block) {
      if (intervals.isNotInMIMap(each) || isClutter(each, next))
        continue;
      starts_[intervals.getInstructionIndex(each)] = static_cast<int>(view.rows.size());
      rowOf_.emplace_back(&each, view.rows.size());
      view.rows.push_back({.kind = each.isCopyLike() ? Row::Kind::Copy
                                   : each.isCall()   ? Row::Kind::Call
                                                     : Row::Kind::Work,
                           .machineText = instructionText(each, blockName),
                           .line = userLine(each.getDebugLoc().get()),
                           .loopDepth = depth,
                           .tag = tagOf(each)});
    }
    if (const llvm::MachineBasicBlock* following = block.getLogicalFallThrough();
        following && following != next) {
      const std::string jump = "go to " + blockName(*following);
      view.rows.push_back({.text = jump, .machineText = jump, .loopDepth = depth});
    }
    blocks_.push_back({intervals.getMBBStartIdx(&block),
                       intervals.getMBBEndIdx(&block),
                       {static_cast<double>(first), static_cast<double>(view.rows.size())}});
  }
  std::ranges::sort(blocks_, std::less{}, &Block::start);
}

double ViewReader::placeOf(llvm::SlotIndex index) const {
  return std::prev(starts_.upper_bound(index))->second + (index.isDead() ? 0.75 : 0.5);
}

Spans ViewReader::spansOf(const llvm::LiveRange& live) const {
  Spans spans;
  for (const llvm::LiveRange::Segment& segment : live)
    for (auto block = std::ranges::upper_bound(blocks_, segment.start, std::less{}, &Block::end);
         block != blocks_.end() && block->start < segment.end; ++block)
      spans.push_back({segment.start <= block->start ? block->rows.from : placeOf(segment.start),
                       segment.end >= block->end ? block->rows.to : placeOf(segment.end)});
  return fused(std::move(spans));
}

std::vector<llvm::Register> ViewReader::liveRegisters() const {
  const llvm::MachineRegisterInfo& info = function.getRegInfo();
  std::multimap<double, llvm::Register> byStart;
  for (unsigned index = 0; index < info.getNumVirtRegs(); ++index) {
    const llvm::Register each = llvm::Register::index2VirtReg(index);
    if (!info.reg_nodbg_empty(each) && intervals.hasInterval(each))
      if (const Spans spans = spansOf(intervals.getInterval(each)); !spans.empty())
        byStart.emplace(spans.front().from, each);
  }
  const auto live = llvm::make_second_range(byStart);
  return {live.begin(), live.end()};
}

Piece ViewReader::pieceOf(llvm::Register held) const {
  const llvm::MachineRegisterInfo& info = function.getRegInfo();
  const llvm::TargetRegisterClass& kind = *info.getRegClass(held);
  const llvm::LiveInterval& interval = intervals.getInterval(held);
  Piece piece{.bank = file.bankOf(kind), .spans = spansOf(interval)};
  piece.parts.assign(file.cellsOf(kind.getRegister(0)).size(), piece.spans);
  if (interval.hasSubRanges() && function.getFunction().getParent()->getTargetTriple().isAMDGCN())
    for (std::size_t part = 0; part < piece.parts.size(); ++part) {
      Spans spans;
      // A lane mask has a bit for each 16-bit half.
      for (const llvm::LiveInterval::SubRange& lanes : interval.subranges())
        if (lanes.LaneMask.getAsInteger() >> (2 * part) & 3)
          llvm::append_range(spans, spansOf(lanes));
      piece.parts[part] = fused(std::move(spans));
    }
  for (const llvm::MachineOperand& operand : info.reg_nodbg_operands(held))
    if (operand.isDef() || operand.readsReg())
      (operand.isDef() ? piece.writes : piece.reads)
          .push_back(placeOf(intervals.getInstructionIndex(*operand.getParent()).getRegSlot()));
  std::ranges::sort(piece.writes);
  std::ranges::sort(piece.reads);
  return piece;
}

std::string ViewReader::plainText(const llvm::MachineInstr& instruction, const Namer& name,
                                  const ValueNames& names, bool namesValues) const {
  const std::string constant = constantIn(instruction, names);
  const auto spell = [&](const llvm::MachineOperand& operand) {
    const llvm::Register held = operand.getReg();
    return held.isPhysical() ? file.nameOf(held.asMCReg()) : name(operand);
  };
  if (instruction.isCopyLike()) {
    const std::string from = spell(sourceOf(instruction));
    return copyRow(instruction, from, spell(instruction.getOperand(0)));
  }
  if (instruction.isCall())
    return "call " + calleeOf(instruction);
  if (instruction.isReturn())
    return "return";
  std::vector<std::string> results;
  std::vector<std::string> inputs;
  std::vector<std::int64_t> numbers;
  std::vector<std::string> address;
  for (const llvm::MachineOperand& operand : instruction.explicit_operands()) {
    if (operand.isMBB())
      return (instruction.isUnconditionalBranch() ? "go to " : "maybe go to ") +
             blockName(*operand.getMBB());
    if (operand.isReg() && operand.isDef() && (!operand.isDead() || !constant.empty()))
      results.push_back(spell(operand));
    else if (readsVirtual(operand))
      (isPartOfAddress(operand) ? address : inputs).push_back(spell(operand));
    else if (operand.isImm() && !isPartOfAddress(operand))
      numbers.push_back(operand.getImm());
  }
  if (!address.empty())
    inputs.insert(inputs.begin(), memoryText(names.readBy(instruction), address));
  if (inputs.size() == 1 && comparesWithNumber(instruction, numbers))
    inputs.push_back(asText(numbers.front()));
  const std::string made = join(results, ", ");
  if (instruction.isImplicitDef())
    return say("leave {} unset", made);
  if (!constant.empty())
    return constantRow(instruction, made, constant);
  if (inputs == std::vector{made} && !address.empty())
    return "load " + made;
  return workRow(made, deedOf(instruction), inputs, namesValues);
}

} // namespace passwalk::registers
