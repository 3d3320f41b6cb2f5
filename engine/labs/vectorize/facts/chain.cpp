// Follows a header phi through its uses, round to its own back edge.

#include "engine/frontend/lines.h"
#include "engine/labs/vectorize/facts/analysis.h"
#include "engine/source/bare_name.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::vectorize {
namespace {

using llvm::Instruction;
using Instructions = llvm::SmallSetVector<const Instruction*, 8>;

/// All that `neighbours` leads to within one iteration.
Instructions reach(const llvm::Value& from, const llvm::Loop& loop, const auto& neighbours) {
  Instructions found;
  const auto add = [&](const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction && loop.contains(instruction) &&
        (!llvm::isa<llvm::PHINode>(instruction) || instruction->getParent() != loop.getHeader()))
      found.insert(instruction);
  };
  llvm::for_each(neighbours(from), add);
  std::size_t visited = 0;
  while (visited < found.size())
    llvm::for_each(neighbours(*found[visited++]), add);
  return found;
}

/// The phi, then the instructions between it and its next value, each after its operands.
Instructions cycleOf(const llvm::PHINode& phi, const llvm::Loop& loop) {
  const Instructions later =
      reach(phi, loop, [](const llvm::Value& value) { return value.users(); });
  Instructions cycle;
  cycle.insert(&phi);
  const std::function<void(const llvm::Value*)> visit = [&](const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (!instruction || !later.contains(instruction) || cycle.contains(instruction))
      return;
    llvm::for_each(instruction->operands(), visit);
    cycle.insert(instruction);
  };
  visit(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  return cycle;
}

/// The first of the two shifts that make a `short` or a `char` of an `int`.
bool startsCut(const Instruction& operation) {
  return operation.getOpcode() == Instruction::Shl && operation.hasOneUse() &&
         source::narrowedIn(*operation.user_back());
}

std::string linkText(const Instruction& instruction, const source::Names& names) {
  if (startsCut(instruction))
    return "drop the upper bits";
  const auto* merge = llvm::dyn_cast<llvm::PHINode>(&instruction);
  if (!merge)
    return names.formula(instruction);
  return merge->getNumIncomingValues() == 1 ? names.formula(*merge) : "whichever branch ran";
}

Link linkFor(const Instruction& instruction, Link::Role role, const Instructions& cycle,
             const source::Names& names) {
  Link link{role, linkText(instruction, names), source::operationName(instruction),
            userLine(instruction)};
  for (const auto [index, member] : llvm::enumerate(cycle))
    if (llvm::is_contained(instruction.operand_values(), member))
      link.inputs.push_back(static_cast<int>(index) + 1);
  return link;
}

/// What a value that leaves the loop ends up in, past the phis that merely pass it on.
const Instruction& finalUse(const Instruction& use) {
  const Instruction* last = &use;
  for (int hop = 0; hop < 4 && llvm::isa<llvm::PHINode>(last) && !last->user_empty(); ++hop)
    last = last->user_back();
  return *last;
}

void addUses(PhiChain& chain, const Instructions& cycle, const llvm::Loop& loop,
             const source::Names& names) {
  Instructions uses;
  for (const Instruction* member : cycle)
    for (const llvm::User* user : member->users())
      if (!cycle.contains(llvm::cast<Instruction>(user)))
        uses.insert(llvm::cast<Instruction>(user));
  for (const Instruction* use : uses) {
    const bool inside = loop.contains(use);
    Link& link = chain.links.emplace_back(
        linkFor(*use, inside ? Link::Role::UseInside : Link::Role::UseAfter, cycle, names));
    if (inside && llvm::isa<llvm::PHINode>(use))
      link.text = names.formula(*use);
    // A conversion or an address has no text of its own.
    for (const Instruction* next = use; inside &&
                                        llvm::isa<llvm::CastInst, llvm::GetElementPtrInst>(next) &&
                                        !next->user_empty();) {
      next = next->user_back();
      link.text = names.formula(*next);
    }
    if (inside)
      continue;
    const Instruction& last = finalUse(*use);
    link.opcode = source::operationName(last);
    link.line = userLine(last);
    link.text =
        llvm::isa<llvm::ReturnInst>(last) ? "return " + chain.links[1].text : names.formula(last);
    // The phis that carry the result out of the loop have often lost the variable's name.
    for (const llvm::Value* operand : last.operand_values())
      if (const std::string text = names.value(*operand);
          llvm::isa<llvm::PHINode>(operand) && source::isPhrase(text) &&
          (operand == use || llvm::is_contained(use->users(), operand)))
        if (const std::size_t at = link.text.find(text); at != std::string::npos)
          link.text.replace(at, text.size(), chain.links[1].text);
  }
}

/// Operations of one family can be mixed in a reduction. Empty for those that only choose.
std::optional<std::string> familyOf(const Link& link) {
  static const std::map<std::string, std::string> families{
      {"add", "add"}, {"sub", "add"},  {"fadd", "add"}, {"fsub", "add"}, {"fmuladd", "add"},
      {"mul", "mul"}, {"fmul", "mul"}, {"and", "and"},  {"or", "or"},    {"xor", "xor"},
      {"select", ""}, {"phi", ""},     {"icmp", ""},    {"fcmp", ""},    {"trunc", ""},
      {"sext", ""},   {"zext", ""}};
  if (const auto found = families.find(link.opcode); found != families.end())
    return found->second;
  const llvm::StringRef opcode = link.opcode;
  return opcode.contains("min") || opcode.contains("max") ? std::optional(link.opcode)
                                                          : std::nullopt;
}

Breakage faultOf(const Link& link, const Instruction& operation, const Instructions& cycle,
                 std::string& family) {
  const auto isMember = [&](const llvm::Value* value) { return llvm::is_contained(cycle, value); };
  // Unlike a minimum, `if (x >= 1) x -= 1` chooses between two forms of the running value.
  const auto wraps = [&](const llvm::User* user) {
    return llvm::isa<llvm::SelectInst>(user) && llvm::all_of(user->operand_values(), isMember);
  };
  if (link.opcode == "fcmp" && llvm::any_of(operation.users(), wraps))
    return Breakage::UsedInside;
  if (link.opcode == "fcmp" && !(operation.hasNoNaNs() && operation.hasNoSignedZeros()))
    return Breakage::FloatCompare;
  // Clang makes `c - a * b` into `-a * b + c`, and the product is what the user wrote.
  const auto multiplies = [&](const llvm::User* user) {
    const std::string name = source::operationName(*llvm::cast<Instruction>(user));
    return name == "fmul" || (name == "fmuladd" && user->getOperand(2) != &operation);
  };
  if (link.opcode == "fneg" && llvm::all_of(operation.users(), multiplies))
    return Breakage::Unknown;
  if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(operation) &&
      cycle.front()->getType()->isIntegerTy())
    return Breakage::Truncated;
  if (llvm::isa<llvm::FPExtInst>(operation) &&
      operation.getOperand(0)->getType() == cycle.front()->getType())
    return Breakage::Widened;
  if (startsCut(operation))
    return Breakage::Narrowed;
  const std::optional<std::string> own = familyOf(link);
  // `x - s` flips the sign of all that came before, and `s * x + y` scales it.
  if (!own || (link.opcode.ends_with("sub") && !isMember(operation.getOperand(0))))
    return Breakage::WrongOperation;
  if (own->empty())
    return Breakage::Unknown;
  if (llvm::count_if(operation.operand_values(), isMember) > 1)
    return Breakage::UsedTwice;
  if ((link.opcode == "fmuladd" && !isMember(operation.getOperand(2))) ||
      (!family.empty() && family != *own))
    return Breakage::MixedOperations;
  family = *own;
  return Breakage::Unknown;
}

/// As `if (x < lo || x > hi) ok = 0` does: one new value, but no single comparison to pick it.
bool raisesFlag(const llvm::Instruction& choice, const Instructions& cycle) {
  const bool isSelect = llvm::isa<llvm::SelectInst>(choice);
  std::set<const llvm::Value*> others;
  for (const llvm::Value* way : llvm::drop_begin(choice.operand_values(), isSelect ? 1 : 0))
    if (!llvm::is_contained(cycle, way))
      others.insert(way);
  return others.size() == 1 && llvm::isa<llvm::Constant, llvm::Argument>(*others.begin()) &&
         !(isSelect && llvm::isa<llvm::CmpInst>(choice.getOperand(0)));
}

/// When no operation is at fault: a test that looks at the running value, or else a choice that
/// throws it away.
void blameChoice(PhiChain& chain) {
  auto link = std::ranges::find_if(chain.links,
                                   [](const Link& each) { return each.opcode.ends_with("cmp"); });
  Breakage breakage = Breakage::UsedInside;
  if (link == chain.links.end()) {
    breakage = Breakage::Replaced;
    link = std::ranges::find_if(chain.links, [](const Link& each) {
      return each.role == Link::Role::Operation && each.inputs.size() == 1 &&
             (each.opcode == "select" || each.opcode == "phi");
    });
  }
  if (link == chain.links.end())
    return;
  chain.breakage = breakage;
  chain.brokenLink = static_cast<int>(link - chain.links.begin());
}

/// LLVM follows floats through a choice only if it may regroup them.
void blameGuardedFloats(PhiChain& chain, const Instructions& cycle) {
  const auto* const exact = llvm::find_if(cycle, [](const Instruction* each) {
    return each->getType()->isFloatingPointTy() &&
           !llvm::isa<llvm::PHINode, llvm::SelectInst>(each) && !each->isFast();
  });
  if (exact == cycle.end() ||
      llvm::none_of(llvm::drop_begin(cycle), llvm::IsaPred<llvm::PHINode, llvm::SelectInst>))
    return;
  chain.breakage = Breakage::GuardedFloats;
  chain.brokenLink = static_cast<int>(exact - cycle.begin()) + 1;
}

/// As the place of a minimum is chosen by the test that also chooses the minimum.
bool testsOtherChoice(const Instruction& choice, const Instruction& phi) {
  const auto* test = llvm::isa<llvm::SelectInst>(choice)
                         ? llvm::dyn_cast<llvm::CmpInst>(choice.getOperand(0))
                         : nullptr;
  return test && llvm::any_of(test->operand_values(), [&](const llvm::Value* side) {
           const auto* other = llvm::dyn_cast<llvm::PHINode>(side);
           return other && other != &phi && other->getParent() == phi.getParent() &&
                  llvm::any_of(other->incoming_values(),
                               llvm::IsaPred<llvm::SelectInst, llvm::CallInst>);
         });
}

/// Plus a fixed step, and then a mask, a remainder or a reset, with no data in it.
bool wrapsRound(const Instructions& cycle, const llvm::Loop& loop) {
  const auto isOwn = [&](const llvm::Value* value) {
    return llvm::is_contained(cycle, value) || loop.isLoopInvariant(value);
  };
  std::set<unsigned> opcodes;
  for (const Instruction* each : llvm::drop_begin(cycle)) {
    if (!llvm::all_of(each->operand_values(), isOwn))
      return false;
    if (!each->isCast() && !llvm::isa<llvm::ICmpInst>(each))
      opcodes.insert(each->getOpcode());
  }
  const bool isTwice = llvm::any_of(llvm::drop_begin(cycle), [&](const Instruction* each) {
    return each->isBinaryOp() &&
           llvm::none_of(each->operand_values(),
                         [&](const llvm::Value* value) { return loop.isLoopInvariant(value); });
  });
  return !isTwice && opcodes.erase(Instruction::Add) > 0 && opcodes.size() == 1 &&
         llvm::is_contained({Instruction::And + 0U, Instruction::URem + 0U, Instruction::SRem + 0U,
                             Instruction::Select + 0U},
                            *opcodes.begin());
}

/// What the variable is says more than any one link.
std::optional<Breakage> natureOf(const Instructions& cycle, const llvm::Loop& loop) {
  if (llvm::any_of(cycle,
                   [](const Instruction* each) { return comesFrom(*each, "_Bit_iterator"); }))
    return Breakage::PackedBits;
  if (wrapsRound(cycle, loop))
    return Breakage::Wraps;
  const auto staysOnChain = [&](const Instruction* member) {
    return llvm::all_of(member->users(), [&](const llvm::User* user) {
      return llvm::is_contained(cycle, user) || !loop.contains(llvm::cast<Instruction>(user));
    });
  };
  if (cycle.front()->getType()->isIntegerTy(1) &&
      llvm::any_of(cycle, llvm::IsaPred<llvm::ZExtInst>) &&
      llvm::any_of(cycle, [](const Instruction* each) { return each->isBitwiseLogicOp(); }) &&
      llvm::all_of(cycle, staysOnChain))
    return Breakage::Boolean;
  return std::nullopt;
}

void findBreak(PhiChain& chain, const Instructions& cycle) {
  if (chain.last < 0) {
    const bool branches =
        llvm::any_of(cycle.front()->users(), llvm::IsaPred<llvm::BranchInst>) &&
        llvm::any_of(cycle.front()->operand_values(), llvm::IsaPred<llvm::PHINode>);
    chain.breakage = branches ? Breakage::Branched : Breakage::NoCycle;
    chain.brokenLink = 1;
    return;
  }
  if (const auto* const load = llvm::find_if(cycle, llvm::IsaPred<llvm::LoadInst>);
      load != cycle.end()) {
    chain.breakage = Breakage::LookedUp;
    chain.brokenLink = static_cast<int>(load - cycle.begin()) + 1;
    return;
  }
  std::string family;
  for (int index = 2; index < chain.links.size() && chain.brokenLink < 0; ++index) {
    const Link& link = chain.links[index];
    if (link.role == Link::Role::Operation)
      chain.breakage = faultOf(link, *cycle[index - 1], cycle, family);
    else if (link.role == Link::Role::UseInside)
      chain.breakage = Breakage::UsedInside;
    else if (link.inputs != std::vector{chain.last})
      chain.breakage = Breakage::EarlyValueUsedAfter;
    if (chain.breakage != Breakage::Unknown)
      chain.brokenLink = index;
  }
  // A use inside the loop would stand in the way even with none after it.
  if (const auto inside = std::ranges::find(chain.links, Link::Role::UseInside, &Link::role);
      chain.breakage == Breakage::EarlyValueUsedAfter && inside != chain.links.end()) {
    chain.breakage = Breakage::UsedInside;
    chain.brokenLink = static_cast<int>(inside - chain.links.begin());
  }
  if (chain.brokenLink < 0)
    blameChoice(chain);
  if (chain.breakage == Breakage::Replaced &&
      testsOtherChoice(*cycle[chain.brokenLink - 1], *cycle.front()))
    chain.breakage = Breakage::ChosenByOther;
  else if (chain.breakage == Breakage::Replaced && raisesFlag(*cycle[chain.brokenLink - 1], cycle))
    chain.breakage = Breakage::CompoundTest;
  if (chain.brokenLink < 0)
    blameGuardedFloats(chain, cycle);
}

/// Whether the phi holds a cell's value, which one way through the body stores and another keeps.
bool isStoredUnderCondition(const llvm::PHINode& phi, const Instructions& cycle,
                            const llvm::Loop& loop, const source::Names& names) {
  const auto isStoreOfCell = [&](const Instruction& each) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&each);
    // By now a local in memory, such as a thread's copy for a reduction, may have lost its name.
    return store && loop.isLoopInvariant(store->getPointerOperand()) &&
           (llvm::isa<llvm::AllocaInst>(store->getPointerOperand()) ||
            names.access(*store).text == names.value(phi));
  };
  // In `out[count++] = x`, the subscript needs the running value wherever that is kept.
  for (const Instruction* member : cycle)
    for (const llvm::User* user : member->users())
      if (const auto* use = llvm::cast<Instruction>(user);
          loop.contains(use) && !cycle.contains(use) && !llvm::isa<llvm::CmpInst>(use) &&
          !isStoreOfCell(*use))
        return false;
  return llvm::any_of(llvm::drop_begin(cycle), [&](const Instruction* member) {
    const auto* merge = llvm::dyn_cast<llvm::PHINode>(member);
    return merge && llvm::is_contained(merge->incoming_values(), &phi) &&
           llvm::any_of(merge->blocks(), [&](const llvm::BasicBlock* way) {
             return merge->getIncomingValueForBlock(way) != &phi &&
                    llvm::any_of(*way, isStoreOfCell);
           });
  });
}

} // namespace

PhiChain followChain(const llvm::PHINode& phi, const llvm::Loop& loop, bool isBroken,
                     const source::Names& names) {
  const Instructions cycle = cycleOf(phi, loop);
  const int loopLine = names.loop(loop).line;
  PhiChain chain{{{Link::Role::Start, names.operand(phi.getOperandUse(
                                          phi.getBasicBlockIndex(loop.getLoopPreheader())))},
                  {Link::Role::Phi, names.formula(phi), "phi", loopLine, {0}}}};
  for (const Instruction* operation : llvm::drop_begin(cycle))
    chain.links.push_back(linkFor(*operation, Link::Role::Operation, cycle, names));
  if (cycle.size() > 1)
    chain.last = static_cast<int>(cycle.size());
  addUses(chain, cycle, loop, names);
  if (const auto nature = isBroken && chain.last > 0 ? natureOf(cycle, loop) : std::nullopt) {
    chain.breakage = *nature;
    chain.brokenLink = chain.last;
  } else if (isBroken) {
    findBreak(chain, cycle);
  }
  if (chain.breakage == Breakage::UsedInside && isStoredUnderCondition(phi, cycle, loop, names))
    chain.breakage = Breakage::GuardedStore;
  return chain;
}

} // namespace passwalk::vectorize
