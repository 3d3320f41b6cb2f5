#include "engine/source/holders.h"

#include "engine/source/built_ins.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/Regex.h>

namespace passwalk::source {
namespace {

int inliningDepth(const llvm::DILocation* location) {
  return location && location->getInlinedAt() ? 1 + inliningDepth(location->getInlinedAt()) : 0;
}

/// Strength reduction moves a counter's record to a phi of its own. On a GPU it then forgets to add
/// the arithmetic that leads from the one to the other.
bool isMisplaced(const llvm::DbgVariableRecord& record) {
  return llvm::is_contained(record.getExpression()->getElements(), llvm::dwarf::DW_OP_xderef) &&
         llvm::any_of(record.location_ops(), [](const llvm::Value* value) {
           return value->getName().starts_with("lsr.iv");
         });
}

std::optional<Holder> holderIn(const Index& index, const llvm::DbgVariableRecord& record) {
  const llvm::DILocalVariable& described = *record.getVariable();
  const Variable* variable = index.variable(described);
  if (!variable || isMisplaced(record))
    return std::nullopt;
  const Type& type = variable->type;
  Holder holder{.variable = variable,
                .identity = &described,
                .type = type.kind() == Type::Kind::Reference ? type.element() : type,
                .indirections = record.isDbgDeclare() + isReference(described.getType()),
                .depth = inliningDepth(record.getDebugLoc().get()),
                .isParameter = described.isParameter(),
                .isSteady = !variable->changes || described.isArtificial()};
  if (const auto part = record.getExpression()->getFragmentInfo()) {
    holder.offset = static_cast<std::int64_t>(part->OffsetInBits / 8);
    holder.bytes = static_cast<std::int64_t>(part->SizeInBits / 8);
    // A struct that arrives in one register is also recorded, cut short, as its first member.
    if (const auto* packet =
            llvm::dyn_cast_if_present<llvm::Argument>(record.getVariableLocationOp(0));
        packet && described.isParameter() && packet->getName().contains(".coerce"))
      holder.bytes =
          std::max<std::int64_t>(holder.bytes, packet->getType()->getScalarSizeInBits() / 8);
  }
  for (const llvm::DIExpression::ExprOperand& step : record.getExpression()->expr_ops()) {
    using namespace llvm::dwarf;
    if (step.getOp() == DW_OP_deref)
      ++holder.indirections;
    // For a GPU, clang names the address space with the last three.
    else if (!llvm::is_contained({DW_OP_LLVM_fragment, DW_OP_LLVM_convert, DW_OP_stack_value,
                                  DW_OP_swap, DW_OP_xderef},
                                 step.getOp()) &&
             (step.getOp() != DW_OP_constu ||
              !llvm::is_contained(record.getExpression()->getElements(), DW_OP_xderef)))
      return std::nullopt;
  }
  return holder;
}

bool isAtTopOfBlock(const llvm::DbgVariableRecord& record, const llvm::Value& value) {
  const auto* made = llvm::dyn_cast<llvm::Instruction>(&value);
  return made && record.getInstruction() == &*made->getParent()->getFirstNonPHIIt();
}

/// Also those of the value before it was widened, and of its narrow copies.
std::vector<Holder> holdersAtAnyWidth(const Index& index, const llvm::Value& value) {
  std::vector<Holder> holders = holdersOf(index, value);
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(value))
    llvm::append_range(holders, holdersOf(index, *llvm::cast<llvm::User>(value).getOperand(0)));
  if (llvm::isa<llvm::Instruction>(value))
    for (const llvm::User* user : value.users())
      if (llvm::isa<llvm::TruncInst>(user))
        llvm::append_range(holders, holdersOf(index, *user));
  std::erase_if(holders, [](const Holder& holder) { return holder.indirections > 0; });
  return holders;
}

/// For a phi that has lost its record: the variable that is given each of its values.
std::optional<Holder> holderOfAllWays(const Index& index, const llvm::PHINode& phi) {
  const auto holds = [&](const Holder& holder, const llvm::Value* way) {
    return std::ranges::count(holdersAtAnyWidth(index, *way), holder.identity, &Holder::identity) >
           0;
  };
  for (const llvm::Value* incoming : phi.incoming_values())
    for (const Holder& holder : holdersAtAnyWidth(index, *incoming))
      if (!holder.isSteady && holder.type.kind() != Type::Kind::Record &&
          llvm::all_of(phi.incoming_values(),
                       [&](const llvm::Value* way) {
                         return llvm::isa<llvm::Constant>(way) || holds(holder, way);
                       }) &&
          llvm::none_of(phi.getParent()->phis(),
                        [&](const llvm::PHINode& other) { return holds(holder, &other); }))
        return holder;
  return std::nullopt;
}

/// A stack slot or a phi may have lost its record, but is still called after its variable:
/// `head.addr`, `sum.012.lcssa`. Other endings, such as `.in`, stand for other values.
std::optional<Holder> namesakeOf(const Index& index, const llvm::Instruction& instruction) {
  static const llvm::Regex slot("^([^.]+)(\\.addr)?$");
  static const llvm::Regex merge(
      R"(^([^.]+)(\.addr)?\.[0-9]+(\.(lcssa|ph|epil|prol|unr|us|be)[0-9]*)*$)");
  const bool isSlot = llvm::isa<llvm::AllocaInst>(instruction);
  const llvm::DISubprogram* owner = instruction.getFunction()->getSubprogram();
  llvm::SmallVector<llvm::StringRef> parts;
  if (!owner || instruction.getType()->isVectorTy() ||
      !(isSlot ? slot : merge).match(instruction.getName(), &parts))
    return std::nullopt;
  std::vector<Holder> found;
  for (const llvm::DINode* node : owner->getRetainedNodes())
    if (const auto* described = llvm::dyn_cast<llvm::DILocalVariable>(node);
        described && described->getName() == parts[1])
      if (const Variable* variable = index.variable(*described))
        found.push_back({.variable = variable,
                         .identity = described,
                         .type = variable->type,
                         .indirections = isSlot,
                         .isParameter = described->isParameter()});
  if (found.size() != 1 || found[0].type.kind() == Type::Kind::Reference ||
      (!isSlot && found[0].type.kind() == Type::Kind::Record))
    return std::nullopt;
  return found[0];
}

/// A helper's word for what it was handed. A lambda's parameter stands in the caller's own text.
bool isHelpersParameter(const Holder& holder) {
  const llvm::DILocalScope* scope = holder.identity->getScope();
  const auto* owner = llvm::dyn_cast_if_present<llvm::DIType>(scope->getSubprogram()->getScope());
  const bool isLambdas = owner && owner->getName().empty() && !holder.identity->isArtificial();
  return holder.isParameter && holder.isSteady && holder.depth > 0 && !isLambdas;
}

/// The operation that makes a counter's next value. Null for any other phi.
const llvm::Instruction* stepperOf(const llvm::PHINode& phi) {
  for (const llvm::Value* way : phi.incoming_values())
    if (const auto* next = llvm::dyn_cast<llvm::BinaryOperator>(way);
        next && next->getOperand(0) == &phi)
      return next;
  return nullptr;
}

bool isInScope(const llvm::DILocalVariable& variable, const llvm::DILocation* location) {
  for (; location; location = location->getInlinedAt())
    for (const llvm::DIScope* scope = location->getScope(); scope; scope = scope->getScope())
      if (scope == variable.getScope())
        return true;
  return false;
}

/// After `if (a[j] > 0) { int t = a[j]; … }`, one load serves both, and is not yet `t` in the test.
bool isDeclaredLater(const Holder& holder, const llvm::Instruction& instruction) {
  const llvm::DILocation* made = instruction.getDebugLoc().get();
  return made && made->getLine() > 0 && !made->getInlinedAt() && holder.depth == 0 &&
         holder.indirections == 0 && !holder.identity->isArtificial() &&
         llvm::isa<llvm::LoadInst, llvm::BinaryOperator>(instruction) &&
         (made->getLine() < holder.identity->getLine() || !isInScope(*holder.identity, made));
}

/// Whether an outer loop's phi is only where an inner loop's counter starts, as in `j = i + 1`.
bool onlyStarts(const Index& index, const llvm::PHINode& phi, const Holder& holder) {
  const llvm::Instruction* stepper = stepperOf(phi);
  if (stepper && stepper->getDebugLoc() && stepper->getDebugLoc().getLine() > 0 &&
      !holder.isSteady && !isInScope(*holder.identity, stepper->getDebugLoc().get()))
    return true;
  const auto isInnerCounter = [&](const llvm::User* user) {
    const auto* inner = llvm::dyn_cast<llvm::PHINode>(user);
    return inner && inner->getParent() != phi.getParent() && stepperOf(*inner) &&
           std::ranges::count(holdersAtAnyWidth(index, *inner), holder.identity,
                              &Holder::identity) > 0;
  };
  // A sum that runs through both loops comes back from the inner one, and is neither of these.
  return (stepper || llvm::all_of(phi.incoming_values(), llvm::IsaPred<llvm::LoadInst>)) &&
         llvm::any_of(phi.users(), [&](const llvm::User* user) {
           return llvm::isa<llvm::CastInst>(user) ? llvm::any_of(user->users(), isInnerCounter)
                                                  : isInnerCounter(user);
         });
}

/// Several variables may be copies of a phi. Its own is also given its next value.
/// An inner loop's counter, as in `int k = p * p`, is not what the outer loop carries round.
bool isBornInLoopOf(const llvm::PHINode& phi, const Holder& holder) {
  return !holder.isSteady && holder.depth == 0 &&
         llvm::any_of(phi.blocks(), [&](const llvm::BasicBlock* from) {
           const llvm::MDNode* mark =
               from->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
           const auto* start = mark && mark->getNumOperands() > 1
                                   ? llvm::dyn_cast<llvm::DILocation>(mark->getOperand(1))
                                   : nullptr;
           return start && !start->getInlinedAt() &&
                  start->getLine() < holder.identity->getLine() &&
                  llvm::isa<llvm::DILexicalBlock>(holder.identity->getScope()) &&
                  llvm::any_of(
                      phi.users(),
                      [&](const llvm::User* user) {
                        const auto* inner = llvm::dyn_cast<llvm::PHINode>(user);
                        return inner && inner->getParent() != phi.getParent() && stepperOf(*inner);
                      });
         });
}

/// What a variable holds at the end of a block, if the blocks that lead only there say. May be
/// null.
const llvm::Value* lastValueBy(const llvm::BasicBlock* block,
                               const llvm::DILocalVariable* variable) {
  constexpr int farthest = 8;
  for (int hops = 0; block && hops < farthest; ++hops, block = block->getSinglePredecessor())
    for (const llvm::Instruction& instruction : llvm::reverse(*block))
      for (const llvm::DbgVariableRecord& record :
           llvm::reverse(llvm::filterDbgVars(instruction.getDbgRecordRange())))
        if (record.getVariable() == variable)
          return record.getExpression()->getNumElements() == 0 ? record.getVariableLocationOp(0)
                                                               : nullptr;
  return nullptr;
}

/// Variables that a loop hands round are each given several of its phis. A phi's own is the one
/// that starts with the same value.
std::optional<Holder> holderByStart(const Index& index, const llvm::PHINode& phi) {
  const auto phis = phi.getParent()->phis();
  const auto isHandedBetween = [&](const llvm::PHINode& other) {
    return &other != &phi && (llvm::is_contained(phi.incoming_values(), &other) ||
                              llvm::is_contained(other.incoming_values(), &phi));
  };
  const auto isOwnStart = [&](const llvm::Value* start) {
    return llvm::isa<llvm::Constant, llvm::Argument>(start) &&
           llvm::none_of(phis, [&](const llvm::PHINode& other) {
             return &other != &phi && llvm::is_contained(other.incoming_values(), start);
           });
  };
  if (phi.getNumIncomingValues() != 2 || !llvm::hasNItemsOrLess(phis, 12) ||
      llvm::none_of(phis, isHandedBetween))
    return std::nullopt;
  std::map<const llvm::DILocalVariable*, Holder> starters;
  for (const auto [start, from] : llvm::zip(phi.incoming_values(), phi.blocks()))
    for (const llvm::PHINode& each : phis)
      for (const Holder& holder : holdersOf(index, each))
        if (isOwnStart(start) && holder.indirections == 0 && holder.bytes == 0 &&
            lastValueBy(from, holder.identity) == start)
          starters.try_emplace(holder.identity, holder);
  return starters.size() == 1 ? std::optional(starters.begin()->second) : std::nullopt;
}

std::optional<Holder> holderOfPhi(const Index& index, const llvm::PHINode& phi) {
  if (std::optional<Holder> starter = holderByStart(index, phi))
    return starter;
  std::vector<Holder> own = holdersAtAnyWidth(index, phi);
  std::erase_if(own, isHelpersParameter);
  std::erase_if(own, [&](const Holder& holder) { return isBornInLoopOf(phi, holder); });
  // After `i + 1 < n`, one phi is `i`, and a second holds the value that `i` is given next.
  for (const llvm::PHINode& follower : phi.getParent()->phis())
    if (llvm::is_contained(follower.incoming_values(), &phi) &&
        !llvm::is_contained(phi.incoming_values(), &follower))
      for (const Holder& taken : holdersOf(index, follower))
        std::erase_if(own, [&](const Holder& each) {
          return each.identity == taken.identity && each.offset == taken.offset;
        });
  std::ranges::stable_partition(own, [](const Holder& holder) { return holder.bytes == 0; });
  // Two variables that trade places are each given both phis.
  const bool trades = llvm::any_of(phi.getParent()->phis(), [&](const llvm::PHINode& other) {
    return &other != &phi && llvm::is_contained(other.incoming_values(), &phi) &&
           llvm::is_contained(phi.incoming_values(), &other);
  });
  if (const auto first = std::ranges::find(own, true, &Holder::startsBlock);
      trades && first != own.end())
    return *first;
  for (const Holder& holder : own)
    for (const llvm::Value* incoming : phi.incoming_values())
      if (llvm::isa<llvm::Instruction>(incoming))
        for (const Holder& next : holdersAtAnyWidth(index, *incoming))
          if (next.identity == holder.identity)
            return holder;
  std::erase_if(own, [&](const Holder& holder) { return onlyStarts(index, phi, holder); });
  if (!own.empty())
    return own.front();
  if (std::optional<Holder> shared = holderOfAllWays(index, phi))
    return shared;
  const std::optional<Holder> namesake = namesakeOf(index, phi);
  const auto isTaken = [&](const llvm::PHINode& other) {
    return std::ranges::count(holdersAtAnyWidth(index, other), namesake->identity,
                              &Holder::identity) > 0;
  };
  // InstCombine moves the `~` of `return ~crc` in front of the phi, which keeps its name.
  const auto isMadeFromIt = [&](const llvm::Value* way) {
    const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(way);
    return operation && phi.getName().contains(".lcssa") &&
           holdersAtAnyWidth(index, *way).empty() &&
           std::ranges::count(holdersAtAnyWidth(index, *operation->getOperand(0)),
                              namesake->identity, &Holder::identity) > 0;
  };
  return namesake && llvm::none_of(phi.getParent()->phis(), isTaken) &&
                 llvm::none_of(phi.incoming_values(), isMadeFromIt)
             ? namesake
             : std::nullopt;
}

} // namespace

bool isReference(const llvm::DIType* type) {
  using namespace llvm::dwarf;
  const auto* derived = llvm::dyn_cast_if_present<llvm::DIDerivedType>(type);
  if (!derived || derived->getTag() == DW_TAG_pointer_type)
    return false;
  return derived->getTag() == DW_TAG_reference_type ||
         derived->getTag() == DW_TAG_rvalue_reference_type || isReference(derived->getBaseType());
}

std::vector<Holder> holdersOf(const Index& index, const llvm::Value& value) {
  std::vector<Holder> holders;
  if (!llvm::isa<llvm::Instruction, llvm::Argument>(value))
    return holders;
  llvm::SmallVector<llvm::DbgVariableRecord*> records;
  llvm::findDbgUsers(const_cast<llvm::Value*>(&value), records);
  for (const llvm::DbgVariableRecord* record : records)
    if (const std::optional<Holder> holder = holderIn(index, *record))
      holders.emplace_back(*holder).startsBlock = isAtTopOfBlock(*record, value);
  // While a vector is empty, the address of its elements is its end too.
  std::ranges::stable_sort(holders, {}, [](const Holder& holder) {
    return std::tuple(holder.depth, !holder.isParameter, holder.variable->line, holder.offset);
  });
  return holders;
}

std::optional<Holder> ownHolder(const Index& index, const llvm::Value& value) {
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&value))
    return holderOfPhi(index, *phi);
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  std::vector<Holder> holders = holdersOf(index, value);
  // A variable's own slot may also be the value of a pointer to it.
  if (llvm::isa<llvm::AllocaInst>(value)) {
    const auto livesThere = [](const Holder& holder) {
      return holder.indirections > (holder.variable->type.kind() == Type::Kind::Reference);
    };
    std::ranges::stable_partition(holders, livesThere);
    if (holders.empty() || !livesThere(holders.front()))
      if (std::optional<Holder> namesake = namesakeOf(index, *instruction))
        return namesake;
  }
  for (const Holder& holder : holders) {
    // The members of a small struct arrive packed into a register.
    if (holder.isParameter &&
        (isKernelArgument(value) ||
         (holder.depth == 0 && value.getName().starts_with(holder.variable->name + ".sroa."))))
      return holder;
    if (!instruction || llvm::isa<llvm::AllocaInst>(value)) {
      // A temporary is not the reference parameter that it is bound to.
      if (instruction && holder.isParameter && holder.indirections == 1 &&
          holder.variable->type.kind() == Type::Kind::Reference)
        continue;
      return holder;
    }
    if ((holder.isSteady || holder.indirections > 0) && !holder.isParameter &&
        holder.depth <= inliningDepth(instruction->getDebugLoc().get()) &&
        !isDeclaredLater(holder, *instruction))
      return holder;
  }
  return std::nullopt;
}

std::optional<EarlyStep> earlyStepOf(const Index& index, const llvm::Value& value) {
  using namespace llvm::PatternMatch;
  const auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(&value);
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(sum ? sum->getOperand(0) : &value);
  if (!phi)
    return std::nullopt;
  const auto firstAccess =
      llvm::find_if(*phi->getParent(), std::mem_fn(&llvm::Instruction::mayReadOrWriteMemory));
  for (const llvm::Value* incoming : phi->incoming_values()) {
    const auto* next = llvm::dyn_cast<llvm::Instruction>(incoming);
    const llvm::APInt* step = nullptr;
    if (!next || (sum && sum != next) || !match(next, m_Add(m_Specific(phi), m_APInt(step))) ||
        !step->isSignedIntN(32) || next->getParent() != phi->getParent() ||
        firstAccess == phi->getParent()->end() || !next->comesBefore(&*firstAccess) ||
        holderOfPhi(index, *phi))
      continue;
    for (const Holder& holder : holdersAtAnyWidth(index, *next))
      if (!holder.isSteady && holder.type.kind() == Type::Kind::Integer)
        return EarlyStep{holder.variable, step->getSExtValue()};
  }
  return std::nullopt;
}

} // namespace passwalk::source
