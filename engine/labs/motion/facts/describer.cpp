#include "engine/labs/motion/facts/describer.h"

#include "engine/frontend/lines.h"
#include "engine/frontend/work.h"
#include "engine/passes/ir_text.h"
#include "engine/passes/loop_memory.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::motion {
namespace {

using llvm::isa;

Work::Kind kindOf(const llvm::Instruction& instruction) {
  if (isa<llvm::LoadInst>(instruction))
    return Work::Kind::Load;
  if (isa<llvm::StoreInst>(instruction))
    return Work::Kind::Store;
  if (isa<llvm::GetElementPtrInst>(instruction))
    return Work::Kind::Address;
  return instruction.mayReadOrWriteMemory() ||
                 (isa<llvm::CallBase>(instruction) && !isa<llvm::IntrinsicInst>(instruction))
             ? Work::Kind::Call
             : Work::Kind::Arithmetic;
}

std::string withoutTrimmings(std::string line) {
  for (const char* start : {";", ", align ", ", !", " #"})
    line.resize(std::min(line.size(), line.find(start)));
  return trimmed(line);
}

bool isLibraryCode(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  return location && userLocation(location) != location;
}

/// Arithmetic that only further code of the same library call uses.
bool isPiece(const llvm::Instruction& instruction) {
  return instruction.isBinaryOp() && isLibraryCode(instruction) &&
         llvm::all_of(instruction.users(), [&](const llvm::User* user) {
           const auto& each = *llvm::cast<llvm::Instruction>(user);
           return isLibraryCode(each) && userLocation(each.getDebugLoc().get()) ==
                                             userLocation(instruction.getDebugLoc().get());
         });
}

/// Only the address of a row, on which the address of a cell is built, is worth a mention.
bool isPlumbing(const llvm::Instruction& instruction) {
  if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    return address->hasAllConstantIndices() ||
           llvm::none_of(address->users(), llvm::IsaPred<llvm::GetElementPtrInst>);
  using namespace llvm::PatternMatch;
  // Passes turn tests round, and clang asks for a type's number to pick a `catch`.
  return isMarker(instruction) ||
         (instruction.getType()->isIntegerTy(1) && match(&instruction, m_Not(m_Value()))) ||
         match(&instruction, m_Intrinsic<llvm::Intrinsic::eh_typeid_for>()) ||
         isa<llvm::CastInst, llvm::FreezeInst, llvm::ExtractValueInst, llvm::InsertValueInst>(
             instruction);
}

/// A name from behind a macro or an inline function: `stdout` in `putchar`, or `isdigit`'s table.
bool isHeadersOwn(const llvm::Instruction& instruction, const Work& work,
                  const SourceLines& source) {
  const llvm::StringRef name = llvm::StringRef(work.text).ltrim("*&(").take_while(isOfName);
  const bool isGlobal =
      llvm::isa_and_nonnull<llvm::GlobalVariable>(llvm::getLoadStorePointerOperand(&instruction));
  return (name.starts_with("__") || work.text.find("ctype.h") != std::string::npos ||
          (isGlobal && isLibraryCode(instruction))) &&
         (name.empty() || !llvm::StringRef(source.at(work.line)).contains(name));
}

/// As the test `0 < s.size()` inside `s.find(c)` is.
bool isLibrarysOwn(const llvm::Instruction& instruction, const Work& work,
                   const SourceLines& source) {
  return isLibraryCode(instruction) &&
         (source::hasPhrase(work.text) ||
          (isa<llvm::CmpInst>(instruction) &&
           !llvm::StringRef(source.at(work.line)).contains(work.text)));
}

bool isMinor(const llvm::Instruction& instruction, const Work& work, const SourceLines& source) {
  // A constructor reads `b` in `auto a = b;`, which the user did write.
  const bool isCopied = work.kind == Work::Kind::Load && !work.isBookkeeping &&
                        llvm::StringRef(source.at(work.line)).contains("= " + work.text + ";");
  return isPlumbing(instruction) || isPiece(instruction) || source::isPhrase(work.text) ||
         (buildsOrDestroys(instruction.getDebugLoc().get()) && !isCopied) || work.line == 0 ||
         isLibrarysOwn(instruction, work, source) || isHeadersOwn(instruction, work, source) ||
         (work.kind == Work::Kind::Address && work.text.find("…") != std::string::npos);
}

/// The count of a `shared_ptr`, which its copies keep, hands over nothing of the user's.
bool meetsThreads(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::StringRef name = call ? call->getCalledOperand()->getName() : "";
  // Alias analysis treats a relaxed update, unlike a relaxed load or store, as a plain one.
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
  if ((update && !llvm::isStrongerThanMonotonic(update->getOrdering())) ||
      (exchange && !llvm::isStrongerThanMonotonic(exchange->getSuccessOrdering())))
    return false;
  return (instruction.isAtomic() && !buildsOrDestroys(instruction.getDebugLoc().get())) ||
         llvm::any_of(std::array{"pthread_mutex_", "pthread_rwlock_", "pthread_spin_",
                                 "pthread_cond_", "pthread_barrier_", "sem_", "mtx_"},
                      [&](const char* start) { return name.starts_with(start); });
}

/// Whether it is worked out from a cell that the loop stores to, as a growing vector's size is.
bool restsOnChange(const llvm::Value& value, const llvm::Loop& loop, int depth = 4) {
  const auto* made = llvm::dyn_cast<llvm::Instruction>(&value);
  if (!made || !loop.contains(made) || depth == 0)
    return false;
  if (!isa<llvm::LoadInst>(made))
    return llvm::any_of(made->operand_values(), [&](const llvm::Value* each) {
      return restsOnChange(*each, loop, depth - 1);
    });
  return llvm::any_of(made->getOperand(0)->users(), [&](const llvm::User* user) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    return store && loop.contains(store) && store->getPointerOperand() == made->getOperand(0);
  });
}

/// Rebuilt arithmetic has brackets that the user may have done without.
std::string asWritten(const std::string& text, llvm::StringRef line) {
  std::string bare = text;
  std::erase_if(bare, [](char letter) { return letter == '(' || letter == ')'; });
  return !line.contains(text) && line.contains(bare) ? bare : text;
}

} // namespace

bool isMarker(const llvm::Instruction& instruction) {
  const auto* builtIn = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return builtIn && builtIn->isAssumeLikeIntrinsic();
}

std::string Describer::value(const llvm::Value& value) const {
  return usesIrNames() ? shortened(operandText(value), 40) : names.value(value);
}

/// No variable holds a copy, so that is spelled by its operands: `t + k`, and not `u`.
std::string Describer::computation(llvm::Instruction& instruction) const {
  if (isa<llvm::PHINode>(instruction) || instruction.isTerminator() || instruction.isEHPad() ||
      names.variable(instruction).empty())
    return names.value(instruction);
  llvm::Instruction* copy = instruction.clone();
  copy->insertBefore(instruction.getIterator());
  std::string text = names.value(*copy);
  copy->eraseFromParent();
  return text;
}

Work Describer::work(llvm::Instruction& instruction) const {
  Work work{.kind = kindOf(instruction), .line = userLine(instruction)};
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  for (const auto* at = userLocation(location); at; at = userLocation(at->getInlinedAt()))
    work.frames.push_back(static_cast<int>(at->getLine()));
  work.column = work.line > 0 ? static_cast<int>(userLocation(location)->getColumn()) : 0;
  work.isInlined = location && location->getInlinedAt();
  work.hasTypeTag = instruction.hasMetadata(llvm::LLVMContext::MD_tbaa);
  work.meetsThreads = meetsThreads(instruction);
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call) {
    work.base = source::operationName(*call);
    if (!call->getCalledFunction() && !usesIrNames()) {
      const std::string callee = split(names.call(*call), '(').front();
      work.base = callee.substr(callee.find_last_of(".>") + 1);
    }
    work.onlySetsErrno =
        call->mayWriteToMemory() && call->getMemoryEffects().onlyAccessesErrnoMem();
  }
  if (usesIrNames()) {
    work.text = withoutTrimmings(program_.source.at(work.line));
    if (work.text.empty())
      work.text = value(instruction);
    work.place = work.isAccess() ? value(*llvm::getLoadStorePointerOperand(&instruction))
                 : call          ? work.base + "()"
                                 : "";
    return work;
  }
  if (work.isAccess()) {
    const source::Access access = names.access(instruction);
    work.place = work.text = access.text;
    work.base = access.array;
    work.line = access.line > 0 ? access.line : work.line;
    work.isBookkeeping = access.owner == source::Owner::Container;
    work.isMinor = access.owner == source::Owner::Temporary ||
                   (work.isBookkeeping && work.kind == Work::Kind::Store);
  } else {
    work.text = call ? names.call(*call)
                     : asWritten(computation(instruction), program_.source.at(work.line));
    work.place = call ? work.text : "";
  }
  if (isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction) && source::isPhrase(work.text))
    work.text = source::phrase("an atomic update");
  // A string's length has two names.
  if (const llvm::StringRef line = program_.source.at(work.line);
      work.text.ends_with(".size()") && line.contains(".length()") && !line.contains(".size()"))
    work.text.replace(work.text.rfind('.'), std::string::npos, ".length()");
  work.isMinor |= isMinor(instruction, work, program_.source);
  return work;
}

Work Describer::workIn(const llvm::Loop& loop, llvm::Instruction& instruction) const {
  Work own = work(instruction);
  if (llvm::isGuaranteedToExecuteForEveryIteration(&instruction, &loop))
    own.leadsDepth = loop.getLoopDepth();
  if (usesIrNames() || !isLibraryCode(instruction))
    return own;
  const llvm::DILocation* call = userLocation(instruction.getDebugLoc().get());
  llvm::Instruction* whole = &instruction;
  for (int steps = 0; steps < 8; ++steps) {
    const auto next = llvm::find_if(whole->users(), [&](const llvm::User* user) {
      const auto& each = *llvm::cast<llvm::Instruction>(user);
      return isa<llvm::BinaryOperator, llvm::CastInst>(each) && isLibraryCode(each) &&
             userLocation(each.getDebugLoc().get()) == call && isSteady(each, loop) &&
             !restsOnChange(each, loop);
    });
    if (next == whole->user_end())
      break;
    whole = llvm::cast<llvm::Instruction>(*next);
  }
  if (whole == &instruction)
    return own;
  if (const std::string text = computation(*whole); !source::hasPhrase(text))
    own.text = text;
  own.isMinor |= own.kind != Work::Kind::Load;
  return own;
}

std::vector<LoopFacts> Describer::loops(const llvm::LoopInfo& loops) const {
  const auto all = loops.getLoopsInPreorder();
  std::vector<LoopFacts> found;
  for (const llvm::Loop* loop : all) {
    const source::Loop written = names.loop(*loop);
    const auto indexOf = [&](const llvm::Loop* other) {
      return other ? static_cast<int>(llvm::find(all, other) - all.begin()) : -1;
    };
    LoopFacts facts{written.header.empty() ? "loop" : written.header,
                    written.line,
                    written.lastLine,
                    written.callLine,
                    indexOf(loop->getParentLoop()),
                    indexOf(loop->getOutermostLoop()),
                    static_cast<int>(loop->getLoopDepth())};
    facts.weight = passwalk::workIn(*loop);
    facts.isLibrarys = written.kind == source::Loop::Kind::Library;
    if (facts.isLibrarys && facts.parent >= 0 && !source::isPhrase(facts.header))
      facts.header = source::phrase("loop in " + shortened(facts.header, 28));
    std::set<int> lines;
    for (const llvm::BasicBlock* block : loop->blocks())
      for (const llvm::Instruction& instruction : *block)
        if (usesIrNames() && userLine(instruction) > 0) {
          lines.insert(userLine(instruction));
          if (loops.getLoopFor(block) == loop)
            facts.ownLines.push_back(userLine(instruction));
        }
    if (!lines.empty()) {
      facts.header = "loop " + value(*loop->getHeader());
      facts.line = facts.callLine = *lines.begin();
      facts.lastLine = *lines.rbegin();
    }
    found.push_back(std::move(facts));
  }
  return found;
}

} // namespace passwalk::motion
