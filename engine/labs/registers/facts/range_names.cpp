#include "engine/labs/registers/facts/range_names.h"

#include "engine/labs/registers/facts/kernel_arguments.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>

namespace passwalk::registers {
namespace {

bool isShort(const std::string& text) {
  return !text.empty() && letterCount(text) <= longestLabel;
}

/// A range holds its variables in turn, except where a GPU fetches several arguments at once.
std::string linkAfter(const llvm::MachineInstr* maker) {
  return maker && maker->mayLoad() && maker->getMF()->getFunction().hasKernelCallingConv() ? ","
                                                                                           : "→";
}

int firstLineAmong(const View& view, const std::vector<double>& places) {
  for (const double place : places)
    if (const int line = view.rows[static_cast<int>(place)].line; line > 0)
      return line;
  return 0;
}

std::string phraseFor(int writtenAt, int readAt) {
  return source::phrase(writtenAt > 0 ? say("a value made from line {}", writtenAt)
                        : readAt > 0  ? say("a value for line {}", readAt)
                                      : "a value of the compiler's");
}

double lengthOf(const Piece& piece) {
  double length = 0;
  for (const Span& span : piece.spans)
    length += span.to - span.from;
  return length;
}

bool givesAddress(const llvm::MachineOperand& operand) {
  const llvm::MachineInstr& access = *operand.getParent();
  const llvm::TargetSubtargetInfo& target = access.getMF()->getSubtarget();
  if (!access.mayLoadOrStore() || access.isCall() || operand.isImplicit())
    return false;
  if (target.getTargetTriple().isX86())
    return isPartOfAddress(operand);
  if (!access.mayStore())
    return !operand.isTied() || target.getTargetTriple().isAArch64();
  llvm::SmallVector<const llvm::MachineOperand*> bases;
  std::int64_t offset = 0;
  bool isScalable = false;
  llvm::LocationSize width = llvm::LocationSize::precise(0);
  target.getInstrInfo()->getMemOperandsWithOffsetWidth(access, bases, offset, isScalable, width,
                                                       target.getRegisterInfo());
  return llvm::is_contained(bases, &operand);
}

/// For a value without a short name: that it helps to form an address, or is stored. May be empty.
std::string purposeOf(const ViewReader& reader, llvm::Register held, const ValueNames& names) {
  std::set<std::string> arrays;
  std::set<std::string> cells;
  const bool isAArch64 = reader.function.getSubtarget().getTargetTriple().isAArch64();
  for (const llvm::MachineOperand& use : reader.function.getRegInfo().use_nodbg_operands(held)) {
    const llvm::MachineInstr& user = *use.getParent();
    // AArch64 does not tell the parts of every address, but a plain store names its value first.
    const bool isStored = user.mayStore() && !user.mayLoad() && !user.isCall() &&
                          (!isAArch64 || use.getOperandNo() == 0);
    // A GPU may use the zero in the upper half of a wide value as an address.
    if (use.getSubReg() && reader.function.getSubtarget().getTargetTriple().isAMDGCN())
      continue;
    if (givesAddress(use))
      arrays.insert(names.arrayOf(user));
    else if (isStored)
      cells.insert(names.cellOf(user));
  }
  const auto either = [](const std::set<std::string>& found, const std::string& exact,
                         std::string_view loose) {
    const bool isOne = found.size() == 1 && !found.begin()->empty();
    return source::phrase(isOne && isShort(source::phrase(exact)) ? exact : loose);
  };
  return !arrays.empty()  ? either(arrays, say("for &{}[…]", *arrays.begin()), "for address")
         : !cells.empty() ? either(cells, "new " + *cells.begin(), "to store")
                          : "";
}

/// A GPU follows a branch by switching lanes off, and keeps such masks in scalar registers.
bool isLaneMask(const ViewReader& reader, llvm::Register held) {
  return llvm::any_of(
      reader.function.getRegInfo().reg_nodbg_instructions(held), [&](const auto& user) {
        return llvm::any_of(user.explicit_operands(), [&](const llvm::MachineOperand& operand) {
          return operand.isReg() && operand.getReg().isPhysical() &&
                 reader.file.nameOf(operand.getReg().asMCReg()).starts_with("exec");
        });
      });
}

/// The values that went into one range.
struct Contents {
  /// The longest-held phi, and the longest-held of the values with the best names. Either may be
  /// null.
  const ValueName* main = nullptr;
  const ValueName* named = nullptr;
  std::tuple<bool, bool, double> rank;
  /// The main one changes from trip to trip, so the name of its first value would mislead.
  bool isMerged = false;
};

std::vector<Contents> contentsOf(Allocation& allocation, const std::vector<llvm::Register>& loose,
                                 const ValueNames& names) {
  std::vector<Contents> contents(allocation.ranges.size());
  std::vector<double> longest(contents.size(), -1);
  for (const auto& [held, piece] : llvm::zip(loose, allocation.loose.pieces)) {
    if (piece.range < 0)
      continue;
    const ValueName* value = names.find(held);
    Contents& each = contents[piece.range];
    std::vector<std::string>& holds = allocation.ranges[piece.range].holds;
    if (value && value->isVariable) {
      llvm::append_range(holds, value->words.empty() ? std::vector{value->name} : value->words);
      holds = distinctNames(holds);
    }
    const std::tuple rank(fitsLabel(value), value && !source::hasPhrase(value->name),
                          lengthOf(piece));
    if (value && rank >= each.rank)
      std::tie(each.named, each.rank) = std::pair(value, rank);
    each.isMerged |= piece.isMerged;
    if (value && piece.isMerged && lengthOf(piece) > longest[piece.range])
      std::tie(each.main, longest[piece.range]) = std::pair(value, lengthOf(piece));
  }
  return contents;
}

/// `limit << 1` may take over the register of `limit`, and be what it holds for most of the time.
void addSuccessors(Allocation& allocation, const std::vector<llvm::Register>& loose,
                   const ValueNames& names) {
  std::vector<double> longest(allocation.ranges.size());
  std::vector<std::string> successors(longest.size());
  std::vector<double> asVariable(longest.size());
  for (const auto& [held, piece] : llvm::zip(loose, allocation.loose.pieces)) {
    const ValueName* value = piece.range < 0 ? nullptr : names.find(held);
    if (value && value->isVariable)
      asVariable[piece.range] += lengthOf(piece);
    else if (fitsLabel(value) && !piece.isMerged && !value->operation.empty() &&
             lengthOf(piece) > longest[piece.range])
      std::tie(longest[piece.range], successors[piece.range]) =
          std::pair(lengthOf(piece), value->name);
  }
  for (const auto& [index, range] : llvm::enumerate(allocation.ranges))
    if (range.holds.size() == 1 && longest[index] > asVariable[index])
      range.holds.push_back(successors[index]);
}

} // namespace

bool fitsLabel(const ValueName* value) {
  return value && (value->isVariable || (!source::hasPhrase(value->name) && isShort(value->name)));
}

std::string labelFor(const ValueName* value, llvm::Register held) {
  return fitsLabel(value)                 ? value->name
         : value && isShort(value->brief) ? value->brief
                                          : source::phrase(say("t{}", held.virtRegIndex()));
}

void nameRanges(Allocation& allocation, const std::vector<llvm::Register>& loose,
                const ViewReader& joined, const ValueNames& names) {
  const std::vector<Contents> contents = contentsOf(allocation, loose, names);
  addSuccessors(allocation, loose, names);
  std::map<std::string, int> uses;
  for (const auto& [range, piece, content] :
       llvm::zip(allocation.ranges, joined.view.pieces, contents)) {
    const llvm::Register held = llvm::Register::index2VirtReg(range.virtualRegister);
    const llvm::MachineInstr* maker = joined.function.getRegInfo().getUniqueVRegDef(held);
    const ValueName* found = content.isMerged ? content.main : content.named;
    range.line = firstLineAmong(joined.view, piece.writes);
    ValueName value =
        found ? *found : ValueName{phraseFor(range.line, firstLineAmong(joined.view, piece.reads))};
    if (std::string constant = maker ? constantIn(*maker, names) : ""; !constant.empty())
      value = {.name = constant,
               .brief = source::hasPhrase(constant) ? source::phrase("constant")
                                                    : shortened(constant, longestLabel)};
    if (piece.bank == Bank::Scalar && !fitsLabel(&value) && isLaneMask(joined, held))
      value.brief = source::phrase("lane mask");
    else if (!isShort(value.brief))
      value.brief = purposeOf(joined, held, names);
    // `&a[…]` says more than that a value was made on some line.
    if (source::isPhrase(value.name) && isShort(value.brief) &&
        (!source::hasPhrase(value.brief) || value.brief == source::phrase("lane mask")))
      value.name = value.brief;

    std::ranges::stable_partition(range.holds, std::not_fn(source::hasPhrase));
    range.name = range.holds.empty() ? value.name : range.holds.front();
    range.label =
        range.holds.empty() ? labelFor(&value, held) : joinedNames(range.holds, linkAfter(maker));
    if (const int count = ++uses[range.label]; count > 1)
      range.label += say("#{}", count);
  }
}

} // namespace passwalk::registers
