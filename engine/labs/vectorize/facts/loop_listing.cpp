// A loop's IR, line by line, for a reader who knows only the source.

#include "engine/frontend/lines.h"
#include "engine/labs/vectorize/facts/analysis.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/Regex.h>

namespace passwalk::vectorize {
namespace {

/// Without alignments, metadata and no-wrap flags, which say nothing about lanes.
std::string plainText(const llvm::Instruction& instruction, llvm::ModuleSlotTracker& slots) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  instruction.print(stream, slots);
  std::vector<std::string> words =
      split(text.substr(0, std::min(text.find(", align"), text.find(", !"))), ' ');
  std::erase_if(words, [](llvm::StringRef word) {
    return word.starts_with("#") ||
           llvm::is_contained({"nsw", "nuw", "nneg", "inbounds", "samesign", "noundef", "tail"},
                              word);
  });
  return "  " + trimmed(join(words, " "));
}

/// `1.500000e+00` becomes `1.5`.
std::string withShortFloats(std::string text) {
  static const llvm::Regex padded(R"(([0-9]\.([0-9]*[1-9]|0))0*e\+00)");
  while (text.find("e+00") != std::string::npos && padded.match(text))
    text = padded.sub("\\1", text);
  return text;
}

/// `v.size()` becomes `v.size`, and `‹position in v›` becomes `in.v`. Empty for a formula.
std::string asIrName(const std::string& whole) {
  llvm::StringRef name = whole;
  if (source::isPhrase(name))
    name = name.drop_front(std::strlen("‹")).drop_back(std::strlen("›"));
  else if (name.find_first_of(" &*") != llvm::StringRef::npos || name.contains("…") ||
           source::hasPhrase(name))
    return {};
  llvm::SmallVector<llvm::StringRef> words;
  while (!(name = name.drop_until(isOfName)).empty()) {
    words.push_back(name.take_while(isOfName));
    name = name.drop_front(words.back().size());
  }
  if (source::isPhrase(whole))
    llvm::erase(words, "position");
  return words.size() > 3 ? "" : llvm::join(words, ".");
}

/// LLVM prints the name `entrée` as `"entr\C3\A9e"`.
std::string unquoted(llvm::StringRef printed) {
  llvm::SmallVector<llvm::StringRef> parts;
  printed.trim('"').split(parts, '\\');
  std::string name = parts.front().str();
  for (const llvm::StringRef part : llvm::drop_begin(parts))
    name += llvm::fromHex(part.take_front(2)) + part.substr(2).str();
  return name;
}

/// Clang names a value after the variable that it was in, which may be one of the library's.
bool isLibrarysName(llvm::StringRef name) {
  static const llvm::Regex marks("^_|^(this|retval|ref.tmp|agg.)|coerce|sroa|^.?omp");
  return marks.match(name);
}

/// Gives `%indvars.iv` the name `%i`, and `%for.body.preheader` the name `%before`.
class Aliases {
public:
  Aliases(const llvm::Loop& loop, llvm::ModuleSlotTracker& slots, const source::Names& names)
      : symbols_(*loop.getHeader()->getParent()->getValueSymbolTable()), slots_(slots),
        names_(names) {
    offer(loop.getHeader(), "loop");
    offer(loop.getLoopPredecessor(), "before");
    offer(loop.getUniqueExitBlock(), "after");
    for (const llvm::PHINode& phi : loop.getHeader()->phis())
      namePhi(phi, loop);
    if (const llvm::ICmpInst* test = loop.getLatchCmpInst())
      nameTest(*test, loop);
    for (const llvm::BasicBlock* block : loop.blocks())
      for (const llvm::Instruction& instruction : *block) {
        nameOther(instruction, loop);
        for (const llvm::Value* operand : instruction.operand_values())
          nameOther(*operand, loop);
      }
  }

  std::string nameOf(const llvm::Value& value) const {
    return value.hasName() ? value.getName().str() : asText(slots_.getLocalSlot(&value));
  }
  std::string aliasOf(const std::string& name) const {
    return aliases_.contains(name) ? aliases_.at(name) : name;
  }
  std::string applyTo(llvm::StringRef text) const {
    static const llvm::Regex local(R"(%([-a-zA-Z$._0-9]+|"[^"]*"))");
    std::string renamed;
    for (llvm::SmallVector<llvm::StringRef, 2> found; local.match(text, &found);) {
      const std::size_t start = found[1].data() - text.data();
      renamed += text.take_front(start).str() + aliasOf(unquoted(found[1]));
      text = text.drop_front(start + found[1].size());
    }
    return renamed + text.str();
  }

private:
  /// No two values may end up with one name.
  void offer(const llvm::Value* value, const std::string& alias) {
    const bool isWord = !alias.empty() && alias.front() != '.' && !llvm::isDigit(alias.front());
    const bool isFree = (!symbols_.lookup(alias) || aliases_.contains(alias)) &&
                        !llvm::is_contained(llvm::make_second_range(aliases_), alias);
    if (value && isFree && isWord)
      aliases_.emplace(nameOf(*value), alias);
  }

  void namePhi(const llvm::PHINode& phi, const llvm::Loop& loop) {
    std::string name = asIrName(names_.value(phi));
    if (name.empty())
      name = "carried";
    offer(llvm::dyn_cast_if_present<llvm::Argument>(symbols_.lookup(name)), name + ".start");
    offer(&phi, name);
    for (const llvm::Value* incoming : phi.incoming_values())
      if (!loop.isLoopInvariant(incoming) && !llvm::isa<llvm::LoadInst, llvm::PHINode>(incoming))
        offer(incoming, name + ".next");
  }

  void nameTest(const llvm::ICmpInst& test, const llvm::Loop& loop) {
    const llvm::BasicBlock* ifTrue = loop.getLoopLatch()->getTerminator()->getSuccessor(0);
    offer(&test, loop.contains(ifTrue) ? "again" : "done");
    for (const llvm::Value* bound : test.operands())
      if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(bound) && loop.isLoopInvariant(bound))
        offer(bound, asIrName(names_.value(*bound)) + ".wide");
  }

  /// What comes from outside the loop takes the user's name, and nothing keeps the library's.
  void nameOther(const llvm::Value& value, const llvm::Loop& loop) {
    if (!llvm::isa<llvm::Instruction, llvm::Argument, llvm::BasicBlock>(value) ||
        aliases_.contains(nameOf(value)))
      return;
    const bool isBlock = llvm::isa<llvm::BasicBlock>(value);
    if (!isBlock && loop.isLoopInvariant(&value))
      if (const std::string name = names_.value(value); !source::hasPhrase(name))
        offer(&value, asIrName(name));
    for (int number = 1;
         isLibrarysName(aliasOf(nameOf(value))) && !aliases_.contains(nameOf(value)); ++number)
      offer(&value, say("{}{}", isBlock ? "block" : "value", number));
  }

  const llvm::ValueSymbolTable& symbols_;
  llvm::ModuleSlotTracker& slots_;
  const source::Names& names_;
  std::map<std::string, std::string> aliases_;
};

std::string meaningOf(const llvm::Instruction& instruction, const llvm::Loop& loop,
                      const source::Names& names) {
  if (instruction.isTerminator() && loop.isLoopExiting(instruction.getParent()))
    return instruction.getParent() == loop.getLoopLatch() ? "leave, or go round"
                                                          : "leave, or go on";
  // An address that serves one access is written as that access is.
  if (llvm::isa<llvm::GetElementPtrInst>(instruction))
    for (const llvm::User* user : instruction.users())
      if (llvm::getLoadStorePointerOperand(user) == &instruction)
        if (const source::Access access = names.access(*llvm::cast<llvm::Instruction>(user));
            access.isQuoted && access.text.ends_with(']') && !access.text.starts_with('*'))
          return "&" + access.text;
  return instruction.isTerminator() ? "" : names.formula(instruction);
}

/// The index of the first header phi that satisfies `test`, or -1.
int findPhi(const llvm::Loop& loop, llvm::function_ref<bool(const llvm::PHINode&)> test) {
  for (const auto [index, phi] : llvm::enumerate(loop.getHeader()->phis()))
    if (test(phi))
      return static_cast<int>(index);
  return -1;
}

} // namespace

std::vector<IrLine> listBody(const llvm::Loop& loop, const source::Names& names) {
  const llvm::Function& function = *loop.getHeader()->getParent();
  llvm::ModuleSlotTracker slots(function.getParent(), /*ShouldInitializeAllMetadata=*/false);
  slots.incorporateFunction(function);
  const Aliases aliases(loop, slots, names);
  std::vector<IrLine> lines;
  for (const llvm::BasicBlock& block : function) {
    if (!loop.contains(&block))
      continue;
    const std::string label = aliases.nameOf(block);
    lines.push_back({.text = label + ":", .renamed = aliases.aliasOf(label) + ":"});
    for (const llvm::Instruction& instruction : block) {
      const std::string text = plainText(instruction, slots);
      lines.push_back(
          {.text = text,
           .renamed = withShortFloats(aliases.applyTo(text)),
           .meaning = meaningOf(instruction, loop, names),
           .line = userLine(instruction),
           .phi = findPhi(loop, [&](const llvm::PHINode& phi) { return &phi == &instruction; }),
           .feeds = findPhi(loop, [&](const llvm::PHINode& phi) {
             return llvm::is_contained(phi.incoming_values(), &instruction);
           })});
    }
  }
  return lines;
}

} // namespace passwalk::vectorize
