#include "engine/labs/registers/facts/recorder.h"

#include "engine/labs/registers/facts/range_names.h"
#include "engine/source/linear.h"
#include "engine/trace/say.h"

#include <llvm/CodeGen/CalcSpillWeights.h>
#include <llvm/CodeGen/LiveStacks.h>
#include <llvm/CodeGen/MachineBlockFrequencyInfo.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/VirtRegMap.h>

namespace passwalk::registers {
namespace {

constexpr std::size_t longestPlainRow = 25;

bool isSelector(const std::string& pass) {
  return pass.ends_with("-isel") && pass != "finalize-isel";
}

std::string rowFor(const ValueName& made, const llvm::MachineInstr& instruction) {
  if (made.isVariable && made.name != made.operation)
    return say("{} = {}", made.name, made.operation);
  const bool isCell = source::bracketed(made.operation) == made.operation;
  const bool isLoad =
      instruction.mayLoad() && isCell && !made.operation.starts_with('&') && !made.isConversion;
  return (isLoad ? "load " : "") + made.operation;
}

/// Empty unless the value is known to be no variable's, but that of an operation.
std::string resultText(const ValueName* value) {
  if (!value || value->isVariable || value->operation.empty())
    return "";
  return fitsLabel(value)                ? value->name
         : value->brief.starts_with("…") ? value->brief
                                         : source::phrase("that");
}

std::vector<llvm::Register> inputsOf(const llvm::MachineInstr& instruction) {
  std::vector<llvm::Register> inputs;
  for (const llvm::MachineOperand& operand : instruction.all_uses())
    if (operand.getReg().isVirtual())
      inputs.push_back(operand.getReg());
  return inputs;
}

bool isSetOnSeveralWays(const llvm::MachineRegisterInfo& info, llvm::Register held) {
  std::set<const llvm::MachineBasicBlock*> blocks;
  for (const llvm::MachineInstr& each : info.def_instructions(held))
    blocks.insert(each.getParent());
  return blocks.size() > 1;
}

/// It is a phi's: set on several ways, or a copy of such a register.
bool isMerge(const llvm::MachineRegisterInfo& info, llvm::Register held) {
  const llvm::MachineInstr* maker = info.getUniqueVRegDef(held);
  return maker && maker->isCopy() && sourceOf(*maker).getReg().isVirtual()
             ? isSetOnSeveralWays(info, sourceOf(*maker).getReg())
             : isSetOnSeveralWays(info, held);
}

Copy::Cause causeOf(const llvm::MachineInstr& copy) {
  const llvm::MachineOperand& result = copy.getOperand(0);
  if (!result.getReg().isVirtual() || !sourceOf(copy).getReg().isVirtual())
    return Copy::Cause::Convention;
  const llvm::MachineRegisterInfo& info = copy.getMF()->getRegInfo();
  if (llvm::any_of(info.def_operands(result.getReg()), std::mem_fn(&llvm::MachineOperand::isTied)))
    return Copy::Cause::Overwrite;
  return isSetOnSeveralWays(info, result.getReg()) ||
                 isSetOnSeveralWays(info, sourceOf(copy).getReg())
             ? Copy::Cause::Phi
             : Copy::Cause::Other;
}

/// The heart of LLVM's spill weight. The allocator's own is gone with the range that it spills.
double weightOf(const ViewReader& reader, llvm::Register held, const llvm::Pass& analyses) {
  const auto& frequencies =
      analyses.getAnalysisIfAvailable<llvm::MachineBlockFrequencyInfoWrapperPass>()->getMBFI();
  float uses = 0;
  for (const llvm::MachineOperand& operand : reader.function.getRegInfo().reg_nodbg_operands(held))
    uses += llvm::LiveIntervals::getSpillWeight(operand.isDef(), operand.isUse(), &frequencies,
                                                *operand.getParent());
  return llvm::normalizeSpillWeight(uses, reader.intervals.getInterval(held).getSize(), 0);
}

/// Nothing for a virtual register that has not had its turn.
llvm::MCRegister placeOf(const llvm::MachineOperand& operand, const llvm::VirtRegMap& map) {
  const llvm::Register held = operand.getReg();
  const llvm::MCRegister whole = held.isVirtual() ? map.getPhys(held) : held.asMCReg();
  return whole && operand.getSubReg() ? map.getTargetRegInfo().getSubReg(whole, operand.getSubReg())
                                      : whole;
}

void settleCopy(Copy& copy, const llvm::MachineInstr& instruction, const llvm::VirtRegMap& map) {
  const llvm::MCRegister to = placeOf(instruction.getOperand(0), map);
  const llvm::MCRegister from = placeOf(sourceOf(instruction), map);
  if (to && from)
    copy.fate =
        to == from || (!instruction.isCopy() && map.getTargetRegInfo().regsOverlap(to, from))
            ? Copy::Fate::SameRegister
            : Copy::Fate::Stays;
}

/// LLVM sets a slot aside for the whole range, but it holds nothing before the first spill.
void startAtFirstWrite(Piece& slot) {
  const double first = slot.writes.empty() ? 0 : slot.writes.front();
  std::erase_if(slot.spans, [&](const Span& span) { return span.to <= first; });
  for (Span& span : slot.spans)
    span.from = std::max(span.from, first);
}

} // namespace

BackEndWatcher Recorder::watcher() {
  const auto before = [this](const BackEndRun& run) {
    if (run.function.getName() != symbol_ || !run.machine)
      return;
    // At -O0, a GPU has a greedy pass and a rewriter for its own needs, but no coalescer.
    const bool wasCoalesced = !allocation_.loose.rows.empty();
    if (isSelector(run.name) && naming_ == Naming::ByValue)
      names_.mark(run.function);
    else if (run.name == "register-coalescer")
      readLoose({*run.machine, *run.analyses});
    else if (run.name == "greedy" && wasCoalesced && allocation_.joined.rows.empty())
      readJoined({*run.machine, *run.analyses}, *run.analyses);
    else if (run.name == "virtregrewriter" && wasCoalesced)
      readPlaced({*run.machine, *run.analyses}, *run.analyses);
  };
  const auto after = [this](const BackEndRun& run) {
    if (run.function.getName() != symbol_ || !run.machine)
      return;
    // At once, since a GPU's very next pass counts a debug instruction as a use.
    if (isSelector(run.name))
      names_.collect(*run.machine);
    else if (run.name == "register-coalescer")
      noteCoalescing(ViewReader(*run.machine, *run.analyses));
  };
  const auto watches = [](const std::string& pass) {
    return isSelector(pass) || pass == "register-coalescer" || pass == "greedy" ||
           pass == "virtregrewriter";
  };
  return {.watches = watches, .before = before, .after = after};
}

void Recorder::readLoose(ViewReader reader) {
  names_.spreadAlongCopies(reader.function);
  reader.function.setDebugInstrNumberingCount(firstForeignTag);
  for (const auto& [instruction, index] : reader.instructions()) {
    Row& row = reader.view.rows[index];
    row.tag = static_cast<int>(tagged_.size());
    instruction->setDebugInstrNum(row.tag);
    Tagged& tagged = tagged_.emplace_back(
        Tagged{reader.intervals.getInstructionIndex(*instruction), "", resultsOf(*instruction)});
    // Values' names serve only where each has one of its own.
    bool isAllNamed = true;
    std::map<std::string, llvm::Register> bearers;
    const auto nameOf = [&](const llvm::MachineOperand& operand) {
      const llvm::Register held = operand.getReg();
      const ValueName* value = names_.find(held);
      if (std::string argument = names_.argumentsIn(operand); !argument.empty())
        return argument;
      std::string label = labelFor(value, held);
      isAllNamed &= fitsLabel(value) && bearers.try_emplace(label, held).first->second == held;
      return label;
    };
    row.text = reader.plainText(*instruction, nameOf, names_, true);
    const ValueName* made = tagged.results.empty() ? nullptr : names_.find(tagged.results.front());
    const bool isWork = row.kind == Row::Kind::Work && !instruction->isImplicitDef();
    const std::string cell = isWork && instruction->mayStore() ? names_.cellOf(*instruction) : "";
    if (!cell.empty())
      tagged.text = row.text = "store to " + cell;
    else if (isWork && made && !made->words.empty())
      tagged.text = row.text = "fetch " + made->name;
    else if (isWork && made && !made->operation.empty())
      tagged.text = row.text = rowFor(*made, *instruction);
    else if (isAllNamed && row.text.size() <= longestPlainRow &&
             (!made || made->isVariable || row.kind == Row::Kind::Copy))
      tagged.text = row.text;
    for (const llvm::Register held : inputsOf(*instruction))
      tagged.inputs.push_back(resultText(names_.find(held)));
    if (row.kind == Row::Kind::Copy) {
      tagged.copied = sourceOf(*instruction).getReg();
      allocation_.copies[row.tag] = {causeOf(*instruction)};
    }
  }
  looseRegisters_ = reader.liveRegisters();
  for (const llvm::Register held : looseRegisters_) {
    Piece& piece = reader.view.pieces.emplace_back(reader.pieceOf(held));
    piece.label = labelFor(names_.find(held), held);
    piece.isMerged = isMerge(reader.function.getRegInfo(), held);
  }
  allocation_.loose = std::move(reader.view);
}

void Recorder::noteCoalescing(const ViewReader& reader) {
  for (int tag = 1; tag < tagged_.size(); ++tag) {
    llvm::MachineInstr* now = reader.intervals.getInstructionFromIndex(tagged_[tag].index);
    if (!now)
      continue;
    now->setDebugInstrNum(tag);
    if (const auto copy = allocation_.copies.find(tag); copy != allocation_.copies.end()) {
      copy->second.fate = now->isCopyLike() ? Copy::Fate::Replaced : Copy::Fate::Recomputed;
      if (!now->isCopyLike())
        tagged_[tag].text.clear();
    }
  }
}

void Recorder::readJoined(ViewReader reader, const llvm::Pass& analyses) {
  llvm::MachineRegisterInfo& info = reader.function.getRegInfo();
  info.addDelegate(this);
  for (const llvm::Register held : reader.liveRegisters()) {
    const llvm::LiveInterval& interval = reader.intervals.getInterval(held);
    Piece& piece = reader.view.pieces.emplace_back(reader.pieceOf(held));
    piece.range = ranges_[held] = static_cast<int>(wholes_.size());
    Whole& whole = wholes_.emplace_back(Whole{info.getRegClass(held)});
    for (const llvm::LiveRange::Segment& segment : interval)
      whole.segments.emplace_back(segment.start, segment.end);
    Range& range = allocation_.ranges.emplace_back(
        Range{.virtualRegister = static_cast<int>(held.virtRegIndex()),
              .choices = reader.file.count(*whole.kind),
              .weight = weightOf(reader, held, analyses)});
    if (reader.intervals.checkRegMaskInterference(interval, whole.survivors))
      range.survivors = reader.file.count(*whole.kind, &whole.survivors);
    const llvm::TargetRegisterClass* widest =
        info.getTargetRegisterInfo()->getLargestLegalSuperClass(whole.kind, reader.function);
    int& available = allocation_.available[piece.bank];
    available = std::max({available, range.choices, reader.file.count(*widest)});
  }
  const std::map<llvm::Register, int> homes = homesOfLoose(reader);
  for (const auto& [held, piece] : llvm::zip(looseRegisters_, allocation_.loose.pieces))
    piece.range = homes.contains(held) ? homes.at(held) : -1;
  nameRanges(allocation_, looseRegisters_, reader, names_);
  for (Piece& piece : reader.view.pieces)
    piece.label = allocation_.ranges[piece.range].label;
  for (const auto& [instruction, index] : reader.instructions()) {
    // Whatever has no tag from here on is the allocator's own.
    if (tagOf(*instruction) == 0) {
      instruction->setDebugInstrNum(tagged_.size());
      tagged_.emplace_back();
    }
    reader.view.rows[index].text = textOf(reader, *instruction);
  }
  allocation_.joined = std::move(reader.view);
}

/// A register went into the range that its instruction now writes, or else with what it copied.
std::map<llvm::Register, int> Recorder::homesOfLoose(const ViewReader& reader) {
  std::map<llvm::Register, int> homes;
  for (const auto& [instruction, index] : reader.instructions())
    for (const auto& [then, now] :
         llvm::zip(tagged_[reader.view.rows[index].tag].results, resultsOf(*instruction)))
      homes.try_emplace(then, rangeOf(now));
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (const auto& [tag, copy] : allocation_.copies)
      if (const Tagged& each = tagged_[tag];
          copy.fate == Copy::Fate::Joined && !each.results.empty() && homes.contains(each.copied))
        hasGrown |= homes.try_emplace(each.results.front(), homes.at(each.copied)).second;
  return homes;
}

void Recorder::readPlaced(ViewReader reader, const llvm::Pass& analyses) {
  llvm::VirtRegMap& map =
      analyses.getAnalysisIfAvailable<llvm::VirtRegMapWrapperLegacy>()->getVRM();
  const llvm::LiveStacks& stacks =
      analyses.getAnalysisIfAvailable<llvm::LiveStacksWrapperLegacy>()->getLS();
  map.grow();
  std::set<Bank> banks;
  for (const llvm::Register held : reader.liveRegisters()) {
    if (rangeOf(held) < 0 || !map.hasPhys(held))
      continue;
    Piece& piece = reader.view.pieces.emplace_back(reader.pieceOf(held));
    piece.range = rangeOf(held);
    piece.bank = allocation_.bankOf(piece.range);
    piece.physical = reader.file.nameOf(map.getPhys(held));
    piece.cells = reader.file.cellsOf(map.getPhys(held));
    piece.parts.resize(piece.cells.size(), piece.spans);
    std::vector<std::string>& registers = allocation_.ranges[piece.range].registers;
    if (!llvm::is_contained(registers, piece.physical))
      registers.push_back(piece.physical);
    banks.insert(piece.bank);
  }
  // For each slot, its piece.
  std::map<int, int> slots;
  for (const auto& [held, range] : ranges_)
    if (const int slot = map.getStackSlot(held);
        range >= 0 && slot != llvm::VirtRegMap::NO_STACK_SLOT && stacks.hasInterval(slot) &&
        slots.try_emplace(slot, reader.view.pieces.size()).second) {
      reader.view.pieces.push_back({.range = range,
                                    .bank = allocation_.bankOf(range),
                                    .spans = reader.spansOf(stacks.getInterval(slot))});
      allocation_.ranges[range].fate = Range::Fate::Spilled;
      allocation_.ranges[range].isCrowdedOut = isCrowdedOut(range, reader, map);
      banks.insert(allocation_.bankOf(range));
    }
  readPlacedRows(reader, map, slots);
  for (Piece& piece : reader.view.pieces)
    if (piece.cells.empty())
      startAtFirstWrite(piece);
  std::ranges::stable_sort(reader.view.pieces, {}, [](const Piece& piece) {
    return piece.spans.empty() ? 0 : piece.spans.front().from;
  });

  for (const Piece& piece : allocation_.joined.pieces) {
    Range& range = allocation_.ranges[piece.range];
    if (!banks.contains(piece.bank) || range.fate != Range::Fate::Kept)
      continue;
    range.fate = range.registers.empty()      ? Range::Fate::Recomputed
                 : range.registers.size() > 1 ? Range::Fate::Split
                                              : Range::Fate::Kept;
  }
  for (const Bank bank : banks)
    allocation_.placed[bank] = reader.view;
}

void Recorder::readSlotRow(View& view, llvm::MachineInstr& instruction, int index, int piece) {
  Row& row = view.rows[index];
  const int range = view.pieces[piece].range;
  mention(instruction, {range});
  const bool writes = instruction.mayStore() && resultsOf(instruction).empty() &&
                      llvm::any_of(instruction.memoperands(), [](const auto* access) {
                        return access->isStore() && access->getPseudoValue();
                      });
  row.kind = writes ? Row::Kind::Spill : Row::Kind::Reload;
  if (writes)
    view.pieces[piece].writes.push_back(index + 0.5);
  const llvm::TargetInstrInfo& target = *instruction.getMF()->getSubtarget().getInstrInfo();
  if (int slot = 0;
      target.isStoreToStackSlot(instruction, slot) || target.isLoadFromStackSlot(instruction, slot))
    row.text = (writes ? "spill " : "reload ") + allocation_.ranges[range].label;
  else
    row.text = say("{} {} {}", mnemonicOf(instruction), writes ? "spills" : "reloads",
                   allocation_.ranges[range].label);
}

void Recorder::readPlacedRows(ViewReader& reader, const llvm::VirtRegMap& map,
                              const std::map<int, int>& slots) {
  for (const auto& [instruction, index] : reader.instructions()) {
    Row& row = reader.view.rows[index];
    row.text = textOf(reader, *instruction);
    if (row.kind == Row::Kind::Copy && allocation_.copies.contains(row.tag))
      settleCopy(allocation_.copies[row.tag], *instruction, map);
    std::vector<int> touched;
    for (const llvm::MachineOperand& operand : instruction->operands())
      if (operand.isReg() && rangeOf(operand.getReg()) >= 0 && map.hasPhys(operand.getReg())) {
        touched.push_back(rangeOf(operand.getReg()));
        mention(*instruction, {touched.back(), map.getPhys(operand.getReg())});
      }
    for (const llvm::MachineOperand& operand : instruction->operands())
      if (operand.isFI() && slots.contains(operand.getIndex()))
        readSlotRow(reader.view, *instruction, index, slots.at(operand.getIndex()));
    if (row.tag == 0 && row.kind == Row::Kind::Work && !touched.empty() &&
        !instruction->isImplicitDef() &&
        reader.function.getSubtarget().getInstrInfo()->isReMaterializable(*instruction)) {
      Range& range = allocation_.ranges[touched.front()];
      row.kind = Row::Kind::Again;
      row.text = say("make {} again", range.label);
      range.fate = std::max(range.fate, Range::Fate::Recomputed);
    }
  }
}

bool Recorder::isCrowdedOut(int range, const ViewReader& reader,
                            const llvm::VirtRegMap& map) const {
  const Whole& whole = wholes_[range];
  const auto meets = [&](const llvm::LiveRange* other) {
    return other && llvm::any_of(whole.segments, [&](const auto& segment) {
             return other->overlaps(segment.first, segment.second);
           });
  };
  const llvm::TargetRegisterInfo& info = map.getTargetRegInfo();
  std::set<llvm::MCRegUnit> taken;
  for (const auto& [held, owner] : ranges_)
    if (owner != range && map.hasPhys(held) && reader.intervals.hasInterval(held) &&
        meets(&reader.intervals.getInterval(held)))
      for (const llvm::MCRegUnit unit : info.regunits(map.getPhys(held)))
        taken.insert(unit);
  return llvm::all_of(reader.file.choices(*whole.kind), [&](llvm::MCPhysReg physical) {
    return (!whole.survivors.empty() && !whole.survivors.test(physical)) ||
           llvm::any_of(info.regunits(physical), [&](llvm::MCRegUnit unit) {
             return taken.contains(unit) || meets(reader.intervals.getCachedRegUnit(unit));
           });
  });
}

std::string Recorder::textOf(const ViewReader& reader,
                             const llvm::MachineInstr& instruction) const {
  // A read of `b→a` must not say `b` where that is another range's label.
  const auto isMistakable = [&](llvm::Register held) {
    const int own = rangeOf(held);
    return own >= 0 && allocation_.ranges[own].holds.size() > 1 &&
           llvm::any_of(allocation_.ranges, [&](const Range& other) {
             return llvm::is_contained(allocation_.ranges[own].holds, other.label);
           });
  };
  const bool namesRanges =
      instruction.isCopy() || (resultsOf(instruction).empty() && !instruction.mayStore());
  if (const int tag = tagOf(instruction);
      !tagged_[tag].text.empty() &&
      (!namesRanges || llvm::none_of(inputsOf(instruction), isMistakable)))
    return tagged_[tag].text;
  if (instruction.isCopy() && rangeOf(sourceOf(instruction).getReg()) >= 0 &&
      rangeOf(sourceOf(instruction).getReg()) == rangeOf(instruction.getOperand(0).getReg()))
    return "move " + allocation_.ranges[rangeOf(sourceOf(instruction).getReg())].label;
  const auto nameOf = [&](const llvm::MachineOperand& operand) {
    const llvm::Register held = operand.getReg();
    if (rangeOf(held) < 0)
      return labelFor(nullptr, held);
    if (std::string argument = names_.argumentsIn(operand); !argument.empty())
      return argument;
    // A range goes by one of its values, though it may since have been overwritten with a result.
    const Range& range = allocation_.ranges[rangeOf(held)];
    for (const auto& [input, text] :
         llvm::zip(inputsOf(instruction), tagged_[tagOf(instruction)].inputs))
      if (input == held && !text.empty() && !source::isPhrase(range.label) && !isMistakable(held) &&
          !llvm::is_contained(resultsOf(instruction), held))
        return text;
    return range.label;
  };
  return reader.plainText(instruction, nameOf, names_, false);
}

int Recorder::rangeOf(llvm::Register held) const {
  const auto found = ranges_.find(held);
  return found == ranges_.end() ? -1 : found->second;
}

void Recorder::mention(llvm::MachineInstr& instruction, Mention mention) {
  llvm::DISubprogram* scope = instruction.getMF()->getFunction().getSubprogram();
  if (!scope)
    return;
  const llvm::DILocation* place = instruction.getDebugLoc().get();
  if (const auto owner = owners_.find(place);
      owner == owners_.end() || owner->second != &instruction) {
    llvm::LLVMContext& context = scope->getContext();
    place = place ? llvm::DILocation::getDistinct(context, place->getLine(), place->getColumn(),
                                                  place->getScope(), place->getInlinedAt())
                  : llvm::DILocation::getDistinct(context, 0, 0, scope);
    instruction.setDebugLoc(place);
    owners_[place] = &instruction;
  }
  std::vector<Mention>& all = mentions_[place];
  all.insert(mention.physical ? all.end() : all.begin(), mention);
}

std::vector<int> Recorder::rangesIn(const llvm::MachineInstr& instruction) const {
  const auto found = mentions_.find(instruction.getDebugLoc().get());
  if (found == mentions_.end())
    return {};
  // An instruction that is added next to another often borrows its location.
  const llvm::TargetRegisterInfo* info = instruction.getMF()->getSubtarget().getRegisterInfo();
  std::vector<int> ranges;
  for (const auto& [range, physical] : found->second)
    if ((physical ? instruction.readsRegister(physical, info) ||
                        instruction.modifiesRegister(physical, info)
                  : instruction.mayLoadOrStore()) &&
        !llvm::is_contained(ranges, range))
      ranges.push_back(range);
  return ranges;
}

} // namespace passwalk::registers
