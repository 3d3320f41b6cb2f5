#include "engine/labs/pipeline/facts/ir_reader.h"

#include "engine/frontend/lines.h"
#include "engine/labs/pipeline/facts/digest.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::pipeline {
namespace {

using Kind = CodeLine::Kind;

/// A function's text in parts, without its debug information.
struct Printed {
  std::vector<std::string> heading;
  /// The comment beside each label, which lists the block's predecessors.
  std::string predecessors;
  std::vector<std::string> instructions;
};

std::string withoutAttachment(llvm::StringRef line, llvm::StringRef start) {
  const auto [front, rest] = line.split(start);
  return (front + rest.drop_while(llvm::isDigit)).str();
}

Printed print(const llvm::Function& function) {
  std::string text;
  llvm::raw_string_ostream(text) << function;
  Printed printed;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const llvm::StringRef bare = line.ltrim();
    if (bare.empty() || bare.starts_with("#dbg_"))
      continue;
    if (line.starts_with("; ") || line.starts_with("define "))
      printed.heading.push_back(withoutAttachment(line, " !dbg !"));
    else if (!line.starts_with(" "))
      printed.predecessors += line.split(';').second;
    else if (line.size() - bare.size() > 2 || bare.starts_with("]"))
      printed.instructions.back() += ' ' + withoutAttachment(bare, ", !dbg !");
    else
      printed.instructions.push_back(withoutAttachment(bare, ", !dbg !"));
  }
  return printed;
}

/// Without alignments, metadata, and the attributes that nearly everything has.
std::string plain(llvm::StringRef text) {
  text = text.take_front(std::min(text.find(", !"), text.find(", align ")));
  text.consume_back(" {");
  std::string kept;
  for (const llvm::StringRef word : llvm::split(text, ' '))
    if (!word.starts_with("#") &&
        !llvm::is_contained({"noundef", "dso_local", "local_unnamed_addr", "unnamed_addr"}, word))
      kept.append(kept.empty() ? "" : " ").append(word);
  // The number of a metadata argument only tells how much debug info comes before it.
  return withNames(kept, "!", [](std::string_view name) {
    return parseInteger(name.substr(1)) ? "!…" : std::string(name);
  });
}

Kind kindOf(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::AllocaInst>(instruction))
    return Kind::Variable;
  if (llvm::isa<llvm::LoadInst>(instruction))
    return Kind::Load;
  if (llvm::isa<llvm::StoreInst>(instruction))
    return Kind::Store;
  if (llvm::isa<llvm::PHINode>(instruction))
    return Kind::Phi;
  if (llvm::isa<llvm::CallBase>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction))
    return Kind::Call;
  return instruction.isTerminator() ? Kind::Branch : Kind::Computation;
}

Family familyOf(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::CmpInst>(instruction))
    return Family::Comparison;
  return llvm::isa<llvm::BinaryOperator, llvm::SelectInst>(instruction) ? Family::Arithmetic
                                                                        : Family::Other;
}

/// Tells apart what shares a place: the loads of `a` and of `a[i]`, or a sum and a piece of it.
std::string signatureOf(const llvm::Instruction& instruction) {
  std::string signature = instruction.getOpcodeName();
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    return call->getCalledFunction() ? call->getCalledFunction()->getName().str() : "call";
  if (llvm::isa<llvm::LoadInst>(instruction) && instruction.getType()->isPointerTy())
    signature += " pointer";
  if (familyOf(instruction) != Family::Other &&
      llvm::isa<llvm::Constant>(instruction.getOperand(1)))
    signature += " constant";
  return signature;
}

std::string quoteOf(const source::Names& names, const llvm::Instruction& instruction) {
  const Kind kind = kindOf(instruction);
  // An object that is returned lives in the caller's memory, and this slot only holds its address.
  if (kind == Kind::Variable)
    return instruction.getName().starts_with("result.ptr") ? "" : names.place(instruction);
  if (userLine(instruction) == 0 || instruction.getType()->isVectorTy())
    return "";
  // How a container grows and shrinks is nothing that the user wrote.
  const llvm::DISubprogram* callee = libraryCallee(instruction.getDebugLoc().get());
  if (kind != Kind::Call && (buildsOrDestroys(instruction.getDebugLoc().get()) ||
                             (callee && callee->getName().contains("_back"))))
    return "";
  if (kind == Kind::Load || kind == Kind::Store) {
    const source::Access access = names.access(instruction);
    return access.owner == source::Owner::Temporary ? "" : access.text;
  }
  if (kind == Kind::Call)
    return names.call(llvm::cast<llvm::CallBase>(instruction));
  return familyOf(instruction) == Family::Other ? "" : names.formula(instruction);
}

} // namespace

/// By the number that the printer gives each value that has no name.
std::vector<std::string> IrReader::lastingNames(const llvm::Function& function) {
  std::vector<std::string> names;
  const auto add = [&](const llvm::Value& value) {
    if (value.hasName() || value.getType()->isVoidTy())
      return;
    int& number = known_[&value].number;
    number = number < 0 ? numbersGiven_++ : number;
    names.push_back('%' + asText(number));
  };
  llvm::for_each(function.args(), add);
  for (const llvm::BasicBlock& block : function) {
    add(block);
    llvm::for_each(block, add);
  }
  return names;
}

std::string IrReader::nameOf(const llvm::BasicBlock& block) {
  return block.hasName() ? block.getName().str() : asText(known_[&block].number);
}

/// The first instruction from a place is closest to what the user wrote. Its words go to its
/// copies, and to arithmetic that takes over its uses.
IrReader::Origin IrReader::originOf(const llvm::Instruction& instruction) {
  const llvm::DILocation* location =
      userLine(instruction) > 0 ? instruction.getDebugLoc().get() : nullptr;
  const Family family = familyOf(instruction);
  if (const auto heir = heirs_.find(&instruction);
      heir != heirs_.end() && heir->second.family == family)
    return heir->second;
  const std::pair place(location, signatureOf(instruction));
  if (readings_ > 0 && location && quotes_.contains(place))
    return {location, quotes_[place], family};

  Origin origin{location, quoteOf(names_, instruction), family};
  // What passes add to a loop gets a borrowed place, and has nothing else in common.
  const bool isMadeUp = readings_ > 0 && !(location && location->getInlinedAt());
  // Of the loads in `rows[i][j]`, that of the variable `rows` is the first to go.
  if (!isMadeUp)
    quotes_[place] = origin.quote;
  return origin;
}

CodeLine IrReader::describe(const llvm::Instruction& instruction) {
  if (!known_[&instruction].origin) {
    const Origin origin = originOf(instruction);
    known_[&instruction].origin = origin;
    if (origin.family != Family::Other)
      heirs_[&instruction] = origin;
  }
  Origin& origin = *known_[&instruction].origin;
  if (!origin.location && userLine(instruction) > 0)
    origin.location = instruction.getDebugLoc().get();
  return {.kind = kindOf(instruction),
          .operation = source::operationName(instruction),
          .quote = source::hasPhrase(origin.quote) ? "" : origin.quote,
          .line = userLine(origin.location)};
}

IrReader::Reading IrReader::read(const llvm::Function& function) {
  const Printed printed = print(function);
  const std::vector<std::string> lasting = lastingNames(function);
  const auto shown = [&](const std::string& text) {
    return withNames(plain(text), "%", [&](std::string_view name) {
      const std::optional<int> slot = parseInteger(name.substr(1));
      return slot && *slot >= 0 && *slot < lasting.size() ? lasting[*slot] : std::string(name);
    });
  };
  const llvm::LoopInfo loops{llvm::DominatorTree(const_cast<llvm::Function&>(function))};

  Code code;
  std::string exact = join(printed.heading, "\n");
  for (const std::string& text : printed.heading)
    code.lines.push_back(pool_.add({.text = shown(text), .kind = Kind::Heading}));
  auto text = printed.instructions.begin();
  for (const llvm::BasicBlock& block : function) {
    const std::string name = nameOf(block);
    const llvm::Loop* loop = loops.getLoopFor(&block);
    const int loopLine = loop ? userLine(loop->getStartLoc().get()) : 0;
    if (loops.isLoopHeader(&block))
      code.loops.insert(loopLine);
    std::vector<std::string>& successors = code.successors[name];
    for (const llvm::BasicBlock* next : llvm::successors(&block))
      successors.push_back(nameOf(*next));
    code.lines.push_back(pool_.add({.text = name + ':', .kind = Kind::Label, .block = name}));
    exact += block.hasName() ? "\n%" + name : "\n";
    for (const llvm::Instruction& instruction : block) {
      CodeLine line = describe(instruction);
      exact += '\n' + *text;
      line.text = shown(*text++);
      line.block = name;
      line.depth = static_cast<int>(loops.getLoopDepth(&block));
      line.loopLine = loopLine;
      code.lines.push_back(pool_.add(std::move(line)));
    }
  }
  sumUp(code);
  ++readings_;
  return {std::move(code), renumbered(exact + printed.predecessors, "%!")};
}

void IrReader::restoreLines(llvm::Function& function) const {
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (const auto known = known_.find(&instruction);
        known != known_.end() && known->second.origin && userLine(instruction) == 0)
      if (const llvm::DILocation* location = known->second.origin->location)
        instruction.setDebugLoc(location);
}

std::size_t glanceAt(const llvm::Function& function) {
  llvm::hash_code hash = llvm::hash_value(function.getAttributes().getRawPointer());
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const bool isAccess = llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction);
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> metadata;
    instruction.getAllMetadataOtherThanDebugLoc(metadata);
    hash = llvm::hash_combine(
        hash, &instruction, instruction.getParent(), instruction.getRawSubclassOptionalData(),
        llvm::hash_combine_range(instruction.value_op_begin(), instruction.value_op_end()),
        llvm::hash_combine_range(metadata), call ? call->getAttributes().getRawPointer() : nullptr,
        isAccess ? llvm::getLoadStoreAlignment(&instruction).value() : 0);
  }
  return hash;
}

} // namespace passwalk::pipeline
