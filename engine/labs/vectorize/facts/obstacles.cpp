#include "engine/labs/vectorize/facts/obstacles.h"

#include "engine/frontend/lines.h"
#include "engine/passes/pipeline.h"
#include "engine/trace/words.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::vectorize {
namespace {

using llvm::Instruction;
using Kind = Obstacle::Kind;

bool leadsToFailure(const llvm::Loop& loop, const llvm::BasicBlock& exiting) {
  return llvm::any_of(llvm::successors(&exiting), [&](const llvm::BasicBlock* next) {
    while (!loop.contains(next) && next->size() <= 2 && next->getUniqueSuccessor() &&
           next->getUniqueSuccessor() != next &&
           llvm::isa<llvm::PHINode, llvm::BranchInst>(next->front()))
      next = next->getUniqueSuccessor();
    return !loop.contains(next) && llvm::isa<llvm::UnreachableInst>(next->getTerminator());
  });
}

/// The `v.size()` of `v.size() / 2`, or else the whole bound.
std::string sizeIn(const std::string& bound) {
  const std::vector<std::string> words = split(bound, ' ');
  const auto isSize = [](const std::string& word) {
    return word.ends_with(".size()") && !word.starts_with('(');
  };
  return llvm::count_if(words, isSize) == 1 && bound.find('[') == std::string::npos
             ? *llvm::find_if(words, isSize)
             : bound;
}

Obstacle exitObstacle(const LoopScan& scan, llvm::BasicBlock& exiting) {
  using namespace llvm::PatternMatch;
  Instruction& branch = *exiting.getTerminator();
  llvm::Value& test = *branch.getOperand(0);
  const std::vector<Instruction*> sources = scan.sourcesOf(test);
  const bool isOnlyTest = scan.loop.getExitingBlock() && !match(&test, m_LogicalOp());
  const Kind inData = leadsToFailure(scan.loop, exiting) ? Kind::FailingCheck
                      : isOnlyTest                       ? Kind::EndInData
                                                         : Kind::EarlyExit;
  if (llvm::isa<llvm::InvokeInst>(branch))
    return scan.at(Kind::FailingCheck, branch);
  if (comesFrom(branch, "filter_view"))
    return {.kind = Kind::EndInData, .other = "std::views::filter", .line = userLine(branch)};
  for (Instruction* source : sources)
    if (!scan.isSteady(*source))
      return scan.at(inData, *source);
  for (Instruction* source : sources)
    if (std::optional<Obstacle> reloaded = scan.reload(Kind::ReloadedBound, *source)) {
      if (inData == Kind::FailingCheck && !reloaded->stores)
        return scan.at(inData, *source);
      // The library reads two pointers where the user wrote `v.size()`.
      if (const std::string bound = scan.names.loop(scan.loop).bound;
          scan.names.access(*source).owner != source::Owner::User && !bound.empty() && isOnlyTest)
        reloaded->subject = sizeIn(bound);
      return *reloaded;
    }
  if (!isOnlyTest)
    return {inData, scan.names.formula(test), "", userLine(branch)};
  const source::Loop written = scan.names.loop(scan.loop);
  return {Kind::Uncounted, written.condition,
          llvm::isa<llvm::FCmpInst>(test) ? written.counter : "", written.line};
}

void addExits(const LoopScan& scan, std::vector<Obstacle>& found) {
  llvm::SmallVector<llvm::BasicBlock*> exits;
  scan.loop.getExitingBlocks(exits);
  for (llvm::BasicBlock* exiting : exits) {
    llvm::SmallVector<const llvm::SCEVPredicate*> assumed;
    if (llvm::isa<llvm::SCEVCouldNotCompute>(
            scan.evolution.getPredicatedExitCount(&scan.loop, exiting, &assumed)))
      found.push_back(exitObstacle(scan, *exiting));
  }
}

/// GVN moves a load to the end of the loop, and carries its value round in a phi.
void addReloadedPhis(const LoopScan& scan, std::vector<Obstacle>& found) {
  const llvm::BasicBlock* latch = scan.loop.getLoopLatch();
  for (const auto [index, phi] : llvm::enumerate(scan.loop.getHeader()->phis())) {
    auto* next = latch ? llvm::dyn_cast<Instruction>(phi.getIncomingValueForBlock(latch)) : nullptr;
    // Under an `if`, the load is only repeated on the path with the store.
    if (const auto* merge = llvm::dyn_cast_if_present<llvm::PHINode>(next))
      for (llvm::Value* incoming : merge->incoming_values())
        if (llvm::isa<llvm::LoadInst>(incoming))
          next = llvm::cast<Instruction>(incoming);
    // In `level += step`, the cell may be read again just before its update.
    if (next && !llvm::isa<llvm::LoadInst>(next))
      for (Instruction* source : scan.sourcesOf(*next))
        if (llvm::any_of(phi.incoming_values(), [&](const llvm::Value* start) {
              return llvm::isa<llvm::LoadInst>(start) &&
                     llvm::getLoadStorePointerOperand(start) ==
                         llvm::getLoadStorePointerOperand(source);
            }))
          next = source;
    if (!llvm::isa_and_present<llvm::LoadInst>(next) || !scan.isSteady(*next))
      continue;
    if (std::optional<Obstacle> reloaded = scan.reload(
            phi.getType()->isPointerTy() ? Kind::ReloadedAddress : Kind::ReloadedValue, *next)) {
      reloaded->phi = static_cast<int>(index);
      found.push_back(*reloaded);
    }
  }
}

Obstacle blockObstacle(const LoopScan& scan, const llvm::MemIntrinsic& block,
                       const std::vector<LostLoop>& lost) {
  const int line = userLine(block);
  const std::string name = source::operationName(block);
  for (const LostLoop& loop : lost)
    if (loop.fate == LostLoop::Fate::LibraryCall && loop.line <= line &&
        line <= std::max(loop.line, loop.lastLine))
      return {Kind::ReplacedLoop, name, asText(loop.line), line};
  return {Kind::BlockCopy, name, scan.names.access(block).text, line};
}

/// LLVM's list of library functions lacks these.
bool isRounding(const llvm::CallBase& call) {
  const llvm::StringRef name = call.getCalledOperand()->getName().rtrim('f');
  return llvm::is_contained({"lround", "llround", "lrint", "llrint"}, name);
}

Obstacle callObstacle(const LoopScan& scan, const llvm::CallBase& call,
                      const llvm::TargetLibraryInfo& library) {
  Obstacle obstacle = scan.at(Kind::Call, call);
  const llvm::Function* callee = call.getCalledFunction();
  const llvm::StringRef name = callee ? callee->getName() : "";
  llvm::LibFunc known{};
  if (llvm::isa<llvm::WithOverflowInst>(call) && call.hasMetadata(llvm::LLVMContext::MD_nosanitize))
    obstacle.kind = Kind::OverflowTest;
  else if (callee && call.isNoBuiltin() && call.getType()->isFloatingPointTy() &&
           library.getLibFunc(name, known))
    obstacle.kind = Kind::UnknownLibrary;
  else if (call.isInlineAsm())
    obstacle.kind = Kind::Assembly;
  else if (call.isIndirectCall())
    obstacle.kind = Kind::PointerCall;
  else if ((name.starts_with("__mul") || name.starts_with("__div")) && name.ends_with("c3"))
    obstacle.kind = Kind::ComplexCall;
  else if (callee && !callee->isIntrinsic() && !source::hasPhrase(obstacle.subject))
    obstacle.kind = callee->isDeclaration() ? Kind::OutsideCall
                    : call.isNoInline()     ? Kind::KeptCall
                                            : Kind::Call;
  obstacle.other = source::operationName(call);
  return obstacle;
}

/// The call by which a container gets more room, if the loop has one.
const Instruction* growthIn(const LoopScan& scan) {
  const auto call = llvm::find_if(scan.instructions, [](const Instruction* each) {
    const auto* made = llvm::dyn_cast<llvm::CallBase>(each);
    return made && !llvm::isa<llvm::IntrinsicInst>(made) &&
           llvm::any_of(std::array{"_M_realloc_", "_M_mutate", "_M_push_back_aux"},
                        [&](const char* name) {
                          return comesFrom(*made, name) ||
                                 made->getCalledOperand()->getName().contains(name);
                        });
  });
  return call == scan.instructions.end() ? nullptr : *call;
}

Obstacle mathObstacle(const LoopScan& scan, const llvm::CallBase& call) {
  Obstacle obstacle = scan.at(Kind::MathCall, call);
  obstacle.stores = call.mayWriteToMemory();
  obstacle.isInVectorLibrary =
      llvm::TargetLibraryInfoImpl(call.getModule()->getTargetTriple(), llvm::VectorLibrary::LIBMVEC)
          .isFunctionVectorizable(call.getCalledOperand()->getName());
  return obstacle;
}

void addCalls(const LoopScan& scan, const std::vector<LostLoop>& lost,
              std::vector<Obstacle>& found) {
  const auto& library =
      scan.pipeline.get<llvm::TargetLibraryAnalysis>(*scan.loop.getHeader()->getParent());
  for (const Instruction* instruction : scan.instructions) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(instruction);
    if (instruction->isVolatile() || instruction->isAtomic())
      found.push_back(scan.at(Kind::Volatile, *instruction));
    if (!call || (llvm::isa<llvm::CallInst>(call) &&
                  llvm::getVectorIntrinsicIDForCall(llvm::cast<llvm::CallInst>(call), &library)))
      continue;
    llvm::LibFunc known{};
    if (llvm::isa<llvm::ConstrainedFPIntrinsic>(call))
      found.push_back({.kind = Kind::StrictFloats, .line = userLine(*call)});
    else if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(call))
      found.push_back(blockObstacle(scan, *block, lost));
    else if (call->arg_size() > 0 && call->getArgOperand(0)->getType()->isFloatingPointTy() &&
             !call->getType()->isVectorTy() && !call->getType()->isStructTy() &&
             (library.getLibFunc(*call, known) || isRounding(*call)) &&
             llvm::none_of(call->args(),
                           [](const llvm::Use& each) { return each->getType()->isPointerTy(); }))
      found.push_back(mathObstacle(scan, *call));
    else
      found.push_back(callObstacle(scan, *call, library));
  }
}

} // namespace

LoopScan::LoopScan(llvm::Loop& loop, Pipeline& pipeline, const source::Names& names)
    : loop(loop), pipeline(pipeline), names(names),
      evolution(pipeline.get<llvm::ScalarEvolutionAnalysis>(*loop.getHeader()->getParent())),
      aliases(pipeline.get<llvm::AAManager>(*loop.getHeader()->getParent())) {
  for (llvm::BasicBlock* block : loop.blocks())
    llvm::append_range(instructions, llvm::make_pointer_range(*block));
}

std::vector<Instruction*> LoopScan::sourcesOf(llvm::Value& value) const {
  llvm::SmallSetVector<llvm::Value*, 16> reached;
  reached.insert(&value);
  std::vector<Instruction*> sources;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    auto* instruction = llvm::dyn_cast<Instruction>(reached[next]);
    if (!instruction || !loop.contains(instruction))
      continue;
    if (instruction->mayReadFromMemory())
      sources.push_back(instruction);
    else
      reached.insert_range(instruction->operand_values());
  }
  return sources;
}

bool LoopScan::isSteady(Instruction& source) const {
  if (source.mayWriteToMemory())
    return false;
  llvm::SmallSetVector<llvm::Value*, 16> reached;
  reached.insert_range(source.operand_values());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    auto* instruction = llvm::dyn_cast<Instruction>(reached[next]);
    if (!instruction || !loop.contains(instruction))
      continue;
    if (llvm::isa<llvm::PHINode>(instruction) || instruction->mayWriteToMemory())
      return false;
    reached.insert_range(instruction->operand_values());
  }
  return true;
}

Instruction* LoopScan::writerOf(Instruction& source) const {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&source);
  const auto mayWrite = [&](const Instruction* each) {
    if (!each->mayWriteToMemory())
      return false;
    return call ? llvm::isModOrRefSet(aliases.getModRefInfo(each, call))
                : llvm::isModSet(
                      aliases.getModRefInfo(each, llvm::MemoryLocation::getOrNone(&source)));
  };
  // In `buffer[cursor++] = x`, the cursor's own store could wait until after the loop.
  const auto isOther = [&](const Instruction* each) {
    return mayWrite(each) && (call || llvm::getLoadStorePointerOperand(each) !=
                                          llvm::getLoadStorePointerOperand(&source));
  };
  // A call gets a refusal of its own, and would hide the store.
  auto writer = llvm::find_if(instructions, [&](const Instruction* each) {
    return llvm::isa<llvm::StoreInst>(each) && isOther(each);
  });
  if (writer == instructions.end())
    writer = llvm::find_if(instructions, isOther);
  if (writer == instructions.end())
    writer = llvm::find_if(instructions, mayWrite);
  return writer == instructions.end() ? nullptr : *writer;
}

std::optional<Obstacle> LoopScan::reload(Kind kind, Instruction& source) const {
  const Instruction* writer = writerOf(source);
  if (!writer)
    return std::nullopt;
  return Obstacle{.kind = kind,
                  .subject = text(source),
                  .other = text(*writer),
                  .line = at(kind, *writer).line,
                  .stores = llvm::isa<llvm::StoreInst>(writer),
                  .isCall = llvm::isa<llvm::CallBase>(source)};
}

std::string LoopScan::text(const Instruction& instruction) const {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      call && !llvm::isa<llvm::MemIntrinsic>(call))
    return names.call(*call);
  // Where two branches end in like accesses, LLVM makes them one, which the user never wrote.
  llvm::SmallVector<const llvm::Value*> arrays;
  if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
    llvm::getUnderlyingObjects(pointer, arrays);
  if (arrays.size() > 1 && !names.access(instruction).isQuoted &&
      llvm::all_of(arrays, llvm::IsaPred<llvm::GlobalVariable, llvm::Argument>))
    return source::phrase("cell that a branch picks");
  return instruction.mayReadOrWriteMemory() && !llvm::isa<llvm::FenceInst>(instruction)
             ? names.access(instruction).text
             : names.formula(instruction);
}

Obstacle LoopScan::at(Kind kind, const Instruction& subject, const Instruction* other) const {
  const int line = userLine(subject);
  return {.kind = kind,
          .subject = text(subject),
          .other = other ? text(*other) : "",
          .line = line > 0 ? line : userLine(loop.getStartLoc().get()),
          .stores = llvm::isa<llvm::StoreInst>(subject)};
}

std::vector<Obstacle> findObstacles(llvm::Loop& loop, Pipeline& pipeline,
                                    const source::Names& names, const std::vector<LostLoop>& lost) {
  const LoopScan scan(loop, pipeline, names);
  std::vector<Obstacle> found;
  if (llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.vectorize.width") == 1)
    found.push_back({.kind = Kind::Forbidden, .line = userLine(loop.getStartLoc().get())});
  if (const Instruction* growth = growthIn(scan))
    found.push_back(scan.at(Kind::Growth, *growth));
  const auto small = llvm::find_if(scan.instructions, [](const Instruction* each) {
    return llvm::getLoadStorePointerOperand(each) && llvm::getLoadStoreType(each)->isVectorTy();
  });
  if (small != scan.instructions.end())
    found.push_back(scan.at(Kind::SmallVector, **small));
  for (const auto [index, phi] : llvm::enumerate(loop.getHeader()->phis()))
    if (phi.getType()->isVectorTy())
      found.emplace_back(Obstacle{Kind::SmallVector, names.value(phi)}).phi =
          static_cast<int>(index);
  addExits(scan, found);
  addReloadedPhis(scan, found);
  addCalls(scan, lost, found);
  addMemoryObstacles(scan, found);
  return found;
}

} // namespace passwalk::vectorize
