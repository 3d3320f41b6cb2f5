#include "engine/labs/vectorize/facts/body_prices.h"

#include "engine/labs/vectorize/facts/loop_copy.h"
#include "engine/labs/vectorize/facts/run_plan.h"
#include "engine/passes/pipeline.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace passwalk::vectorize {
namespace {

using llvm::Instruction;
using Tables = llvm::TargetTransformInfo;

constexpr Tables::TargetCostKind throughput = Tables::TCK_RecipThroughput;
/// The vectorizer's own figure for a guarded access that it does not want to imitate.
constexpr double prohibitiveCost = 3'000'000;

/// Past the lines of any file that can be opened.
constexpr unsigned firstSpareLine = 100'000'000;

std::vector<Instruction*> instructionsOf(const llvm::Loop& loop) {
  std::vector<Instruction*> instructions;
  for (Instruction& instruction : llvm::instructions(loop.getHeader()->getParent()))
    if (loop.contains(&instruction))
      instructions.push_back(&instruction);
  return instructions;
}

double number(llvm::InstructionCost cost) {
  return cost.isValid() ? static_cast<double>(cost.getValue()) : prohibitiveCost;
}

llvm::Function& functionOf(const llvm::Loop& loop) {
  return *loop.getHeader()->getParent();
}

/// How many iterations LLVM expects for each one that enters the block.
double rarityOf(const llvm::BasicBlock& block, const llvm::Loop& loop, Pipeline& pipeline) {
  const auto& frequencies = pipeline.get<llvm::BlockFrequencyAnalysis>(functionOf(loop));
  const auto of = [&](const llvm::BasicBlock* which) {
    return std::max(static_cast<double>(frequencies.getBlockFreq(which).getFrequency()), 1.0);
  };
  return std::max(std::round(of(loop.getHeader()) / of(&block)), 1.0);
}

/// Moving all lanes in or out is priced as a whole, which can be less than the sum.
double priceOfOneLane(llvm::FixedVectorType& type, bool inserts, const Tables& tables) {
  const llvm::APInt all = llvm::APInt::getAllOnes(type.getNumElements());
  return number(tables.getScalarizationOverhead(&type, all, inserts, !inserts, throughput)) /
         type.getNumElements();
}

/// Addresses are paid for with the access that uses them.
double listPrice(const Instruction& instruction, const Tables& tables) {
  if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode>(instruction))
    return 0;
  const bool inserts = llvm::isa<llvm::InsertElementInst>(instruction);
  if (inserts || llvm::isa<llvm::ExtractElementInst>(instruction))
    if (auto* type = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getOperand(0)->getType()))
      return priceOfOneLane(*type, inserts, tables);
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call && !llvm::isa<llvm::IntrinsicInst>(call))
    return number(tables.getCallInstrCost(nullptr, call->getType(),
                                          call->getFunctionType()->params(), throughput));
  return number(tables.getInstructionCost(&instruction, throughput));
}

bool movesLanes(const Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return call->getCalledFunction()->getName().contains("interleave") ||
           call->getIntrinsicID() == llvm::Intrinsic::vector_reverse;
  return llvm::isa<llvm::ShuffleVectorInst, llvm::InsertElementInst, llvm::ExtractElementInst,
                   llvm::ExtractValueInst>(instruction);
}

/// The pass packs lanes into a vector even where only the single lanes are used.
bool isNeverUsed(const llvm::User& packing) {
  return llvm::isa<llvm::InsertElementInst>(packing) &&
         llvm::all_of(packing.users(), [](const llvm::User* user) { return isNeverUsed(*user); });
}

class BodyPricer {
public:
  BodyPricer(llvm::ArrayRef<const llvm::BasicBlock*> body, int width, const llvm::Loop& loop,
             Pipeline& pipeline)
      : body_(body), width_(width), loop_(loop), pipeline_(pipeline),
        tables_(pipeline.get<llvm::TargetIRAnalysis>(functionOf(loop))),
        originals_(instructionsOf(loop)) {}

  std::vector<Price> prices() {
    for (const llvm::BasicBlock* block : body_)
      for (const Instruction& instruction : *block)
        if (isAccess(instruction))
          noteAccess(instruction);
    std::vector<Price> prices;
    for (const llvm::BasicBlock* block : body_)
      for (const Instruction& instruction : *block)
        if (!paidFor_.contains(&instruction))
          prices.push_back(priceOf(instruction));
    return prices;
  }

private:
  static bool isGuarded(const Instruction& instruction) {
    const llvm::StringRef block = instruction.getParent()->getName();
    return block.starts_with("pred.") && block.contains(".if");
  }

  bool isInBody(const llvm::Value* value) const {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    return instruction && llvm::is_contained(body_, instruction->getParent());
  }

  const Instruction* counterpartOf(const Instruction& instruction) const {
    const llvm::DebugLoc& at = instruction.getDebugLoc();
    return at && at.getLine() >= firstSpareLine ? originals_.at(at.getLine() - firstSpareLine)
                                                : nullptr;
  }

  /// What takes lanes apart or puts them together is paid for by the work that needs it.
  const Instruction* originOf(const Instruction& instruction, int reach = 4) const {
    const auto through = [&](const llvm::Value* value) {
      return reach > 0 && isInBody(value) ? originOf(*llvm::cast<Instruction>(value), reach - 1)
                                          : nullptr;
    };
    if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction))
      return branch->isConditional() && isGuarded(branch->getSuccessor(0)->front())
                 ? mainWorkOf(*branch->getSuccessor(0))
                 : nullptr;
    if (llvm::isa<llvm::InsertElementInst>(instruction))
      return through(instruction.getOperand(1));
    if (llvm::isa<llvm::ExtractElementInst, llvm::GetElementPtrInst>(instruction))
      return instruction.use_empty() ? nullptr : through(instruction.user_back());
    if (movesLanes(instruction)) {
      const Instruction* source = through(instruction.getOperand(0));
      const Instruction* sink =
          instruction.use_empty() ? nullptr : through(instruction.user_back());
      return llvm::isa_and_present<llvm::StoreInst>(sink) || !source ? sink : source;
    }
    const Instruction* counterpart = counterpartOf(instruction);
    // The first user of a value that all lanes share gets the location of that value.
    if (llvm::isa_and_present<llvm::LoadInst>(counterpart) && !memoryOperands(instruction))
      for (const llvm::User* user : counterpart->users())
        if (llvm::cast<Instruction>(user)->getOpcode() == instruction.getOpcode())
          return llvm::cast<Instruction>(user);
    return counterpart || instruction.getType()->isIntOrIntVectorTy(1) ||
                   !instruction.getType()->isVectorTy() || !instruction.isBinaryOp()
               ? counterpart
               : firstLike(instruction);
  }

  /// Where the pass does the work on all members of a struct at once, the location is lost.
  const Instruction* firstLike(const Instruction& instruction) const {
    const auto found = llvm::find_if(originals_, [&](const Instruction* each) {
      return each->getOpcode() == instruction.getOpcode();
    });
    return found == originals_.end() ? nullptr : *found;
  }

  bool isAccess(const Instruction& instruction) const {
    return memoryOperands(instruction) &&
           llvm::isa_and_present<llvm::LoadInst, llvm::StoreInst>(counterpartOf(instruction));
  }

  /// Each lane's own copy of a counter comes free, as does the half of a splat that is no shuffle.
  bool isFree(const Instruction& instruction, const Instruction* origin) const {
    if (llvm::isa<llvm::InsertElementInst>(instruction))
      return instruction.getName().contains("splatinsert") || isNeverUsed(instruction) ||
             instruction.getType()->isPtrOrPtrVectorTy();
    return !instruction.getType()->isVectorTy() && !movesLanes(instruction) &&
           (!origin || llvm::isa<llvm::PHINode>(origin) || isLoopControl(*origin, loop_));
  }

  const Instruction* mainWorkOf(const llvm::BasicBlock& guarded) const {
    for (const Instruction& instruction : llvm::reverse(guarded))
      if (!instruction.isTerminator() && !movesLanes(instruction))
        return counterpartOf(instruction);
    return nullptr;
  }

  /// How many neighbouring cells each lane has in a wide access.
  unsigned factorOf(const MemoryOperands& access) const {
    const auto* type = llvm::dyn_cast<llvm::VectorType>(access.value->getType());
    return type ? type->getElementCount().getKnownMinValue() / width_ : 0;
  }

  void noteAccess(const Instruction& instruction) {
    const MemoryOperands access = *memoryOperands(instruction);
    if (factorOf(access) == 0)
      ++scalarCopies_[originOf(instruction)];
    if (isGuarded(instruction) && access.writes)
      ++guardedStores_;
    if (factorOf(access) > 1 && access.writes)
      includeShuffles(*access.value);
    else if (factorOf(access) > 1)
      for (const llvm::User* user : instruction.users())
        paidFor_.insert(user);
  }

  void includeShuffles(const llvm::Value& value) {
    if (isInBody(&value) && movesLanes(llvm::cast<Instruction>(value)) &&
        !llvm::isa<llvm::InsertElementInst>(value) && paidFor_.insert(&value).second)
      for (const llvm::Value* operand : llvm::cast<Instruction>(value).operands())
        includeShuffles(*operand);
  }

  double priceOfStrided(const Instruction& instruction, const MemoryOperands& access,
                        const Instruction& origin) const {
    llvm::SmallVector<unsigned> members;
    for (const llvm::User* user : instruction.users())
      if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user))
        members.push_back(shuffle->getMaskValue(0));
    if (members.empty())
      llvm::append_range(members, llvm::seq(factorOf(access)));
    llvm::sort(members);
    return number(tables_.getInterleavedMemoryOpCost(
        origin.getOpcode(), access.value->getType(), factorOf(access), members,
        llvm::getLoadStoreAlignment(&origin), llvm::getLoadStoreAddressSpace(&origin), throughput,
        access.mask != nullptr));
  }

  double priceOfLaneAddress(const Instruction& origin) const {
    auto& evolution = pipeline_.get<llvm::ScalarEvolutionAnalysis>(functionOf(loop_));
    auto* pointer = const_cast<llvm::Value*>(llvm::getLoadStorePointerOperand(&origin));
    const llvm::SCEV* address = evolution.getSCEV(pointer);
    return number(tables_.getAddressComputationCost(
        llvm::FixedVectorType::get(pointer->getType(), width_), &evolution,
        llvm::isa<llvm::SCEVAddRecExpr>(address) ? address : nullptr, throughput));
  }

  /// The pass charges for taking each address out of a vector, even where it builds none.
  double priceOfTakingAddress(const MemoryOperands& access) const {
    const bool isCharged = access.writes ? !tables_.supportsEfficientVectorElementLoadStore()
                                         : tables_.prefersVectorizedAddressing();
    if (!isCharged || llvm::isa<llvm::ExtractElementInst>(access.pointer))
      return 0;
    return priceOfOneLane(*llvm::FixedVectorType::get(access.pointer->getType(), width_), false,
                          tables_);
  }

  /// Such a load is guarded only because it has joined the one guarded instruction that uses it.
  bool couldBeGathered(const Instruction& load) const {
    return tables_.isLegalMaskedGather(llvm::FixedVectorType::get(load.getType(), width_),
                                       llvm::getLoadStoreAlignment(&load));
  }

  Price priceOfAccess(const Instruction& instruction, const Instruction& origin) const {
    const MemoryOperands access = *memoryOperands(instruction);
    const double listed = listPrice(instruction, tables_);
    const double address = number(
        tables_.getAddressComputationCost(access.pointer->getType(), nullptr, nullptr, throughput));
    if (factorOf(access) > 1)
      return {&origin, priceOfStrided(instruction, access, origin), Manner::Strided};
    if (access.pointer->getType()->isVectorTy())
      return {&origin, listed + address, Manner::Gather};
    if (factorOf(access) == 1)
      return {&origin, listed, access.mask ? Manner::Masked : Manner::Plain};
    if (isGuarded(instruction) &&
        (access.writes ? guardedStores_ > width_ : !couldBeGathered(origin)))
      return {&origin, prohibitiveCost / width_, Manner::RuledOut};
    if (scalarCopies_.at(&origin) < width_)
      return {&origin, listed + address};
    return {&origin, listed + priceOfLaneAddress(origin) + priceOfTakingAddress(access),
            Manner::LaneByLane};
  }

  Price plainPriceOf(const Instruction& instruction) const {
    const Instruction* origin = originOf(instruction);
    if (isAccess(instruction))
      return priceOfAccess(instruction, *origin);
    if (isFree(instruction, origin))
      return {};
    Price price{origin, listPrice(instruction, tables_)};
    const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction);
    if (instruction.getName().contains(".ind"))
      price.origin = loop_.getLoopLatch()->getTerminator();
    else if (shuffle && shuffle->isReverse())
      price.manner = Manner::Reversed;
    else if (addsInOrder(instruction))
      price.manner = Manner::InOrder;
    else if (!laneCallee(instruction, pipeline_, functionOf(loop_)).empty())
      price.manner = Manner::LaneCall;
    return price;
  }

  Price priceOf(const Instruction& instruction) const {
    Price price = plainPriceOf(instruction);
    if (isGuarded(instruction) && price.origin && price.manner != Manner::RuledOut) {
      price.cost /= rarityOf(*price.origin->getParent(), loop_, pipeline_);
      price.manner = std::max(price.manner, Manner::Guarded);
    }
    return price;
  }

  llvm::ArrayRef<const llvm::BasicBlock*> body_;
  int width_;
  const llvm::Loop& loop_;
  Pipeline& pipeline_;
  const Tables& tables_;
  std::vector<Instruction*> originals_;
  /// The shuffles that are part of a strided access.
  llvm::SmallPtrSet<const llvm::Value*, 8> paidFor_;
  std::map<const Instruction*, int> scalarCopies_;
  int guardedStores_ = 0;
};

} // namespace

void numberInstructions(llvm::Loop& copy) {
  llvm::DISubprogram* scope = functionOf(copy).getSubprogram();
  unsigned line = firstSpareLine;
  for (Instruction* instruction : instructionsOf(copy))
    if (scope)
      instruction->setDebugLoc(llvm::DILocation::get(scope->getContext(), line++, 0, scope));
}

bool isLoopControl(const Instruction& instruction, const llvm::Loop& loop) {
  const llvm::ICmpInst* test = loop.getLatchCmpInst();
  if (&instruction == loop.getLoopLatch()->getTerminator() || &instruction == test)
    return true;
  return test && llvm::is_contained(test->operands(), &instruction) &&
         llvm::any_of(loop.getHeader()->phis(), [&](const llvm::PHINode& phi) {
           return llvm::is_contained(phi.incoming_values(), &instruction);
         });
}

std::vector<Price> priceScalarLoop(const llvm::Loop& loop, Pipeline& pipeline) {
  const auto& tables = pipeline.get<llvm::TargetIRAnalysis>(functionOf(loop));
  std::vector<Price> prices;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    const std::size_t first = prices.size();
    double sum = 0;
    for (const Instruction& instruction : *block) {
      Price& price = prices.emplace_back(&instruction, listPrice(instruction, tables));
      if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
        price.cost += number(
            tables.getAddressComputationCost(pointer->getType(), nullptr, nullptr, throughput));
      sum += price.cost;
    }
    // LLVM rounds each block's share down.
    const double share = std::floor(sum / rarityOf(*block, loop, pipeline)) / std::max(sum, 1.0);
    for (Price& price : llvm::drop_begin(prices, first))
      price.cost *= share;
  }
  return prices;
}

std::vector<Price> priceVectorBody(llvm::ArrayRef<const llvm::BasicBlock*> body, int width,
                                   const llvm::Loop& loop, Pipeline& pipeline) {
  return BodyPricer(body, width, loop, pipeline).prices();
}

} // namespace passwalk::vectorize
