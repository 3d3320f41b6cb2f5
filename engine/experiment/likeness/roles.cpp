#include "engine/experiment/likeness/roles.h"

#include "engine/evaluate/route.h"
#include "engine/evaluate/subscripts.h"
#include "engine/frontend/lines.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace passwalk::likeness {
namespace {

using Values = llvm::SetVector<const llvm::Value*>;

bool isUsers(const llvm::Function& function) {
  return !function.getSubprogram() || isInUserFile(*function.getSubprogram());
}

/// Adds all that numbers such as `w * height()` are worked out from, through getters and helpers.
Values withMakings(Values all) {
  for (std::size_t next = 0; next < all.size(); ++next) {
    const llvm::Value* number = all[next];
    if (llvm::isa<llvm::BinaryOperator, llvm::CastInst>(number))
      all.insert_range(llvm::cast<llvm::User>(number)->operand_values());
    const auto* call = llvm::dyn_cast<llvm::CallBase>(number);
    if (const llvm::Function* getter = call ? call->getCalledFunction() : nullptr;
        getter && getter->size() == 1 && isUsers(*getter))
      all.insert_range(getter->front().getTerminator()->operand_values());
    if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(number))
      for (const llvm::User* user : parameter->getParent()->users())
        if (const auto* caller = llvm::dyn_cast<llvm::CallBase>(user);
            caller && caller->getCalledFunction() == parameter->getParent())
          all.insert(caller->getArgOperand(parameter->getArgNo()));
  }
  return all;
}

Values makingsOf(const llvm::Value* number) {
  return withMakings(Values(&number, &number + 1));
}

/// An integer at a fixed place, and no cell of an array.
bool readsMember(const llvm::Value* value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  const llvm::Value* base =
      load ? load->getPointerOperand()->stripInBoundsConstantOffsets() : nullptr;
  return load && load->getType()->isIntegerTy() && !llvm::isa<llvm::GEPOperator>(base) &&
         (!llvm::isa<llvm::PHINode, llvm::CallBase>(base) || base != load->getPointerOperand());
}

bool feedsAddress(const llvm::Value& number, int reach = 5) {
  return reach > 0 && llvm::any_of(number.users(), [&](const llvm::User* user) {
           const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
           return llvm::isa<llvm::GetElementPtrInst>(user) ||
                  (call && call->getType()->isPointerTy()) ||
                  (llvm::isa<llvm::AddOperator, llvm::SubOperator, llvm::CastInst>(user) &&
                   feedsAddress(*user, reach - 1));
         });
}

bool isLoopTest(const llvm::Instruction& test) {
  const llvm::StringRef block = test.getParent()->getName();
  return llvm::isa<llvm::ICmpInst>(test) &&
         (block.starts_with("for.cond") || block.starts_with("while.cond"));
}

void addSizesAndStrides(const llvm::Instruction& each, Values& sizes, Values& strides) {
  const unsigned operation = each.getOpcode();
  if (operation == llvm::Instruction::SRem || operation == llvm::Instruction::URem)
    sizes.insert(each.getOperand(1));
  for (const int side : {0, 1})
    if (isLoopTest(each) && llvm::isa<llvm::PHINode>(withoutOffsets(each.getOperand(side))))
      sizes.insert(each.getOperand(1 - side));
    else if (operation == llvm::Instruction::Mul && feedsAddress(each) &&
             llvm::any_of(makingsOf(each.getOperand(side)), llvm::IsaPred<llvm::PHINode>))
      strides.insert(each.getOperand(1 - side));
}

/// The `head` of `(head + i) % room`, and of `head = (head + 1) % room`.
void addRingStarts(const llvm::Instruction& remainder, std::vector<const llvm::Value*>& cursors) {
  if (remainder.getOpcode() != llvm::Instruction::SRem &&
      remainder.getOpcode() != llvm::Instruction::URem)
    return;
  const auto* sum = llvm::dyn_cast<llvm::AddOperator>(remainder.getOperand(0));
  if (!sum || llvm::isa<llvm::Constant>(remainder.getOperand(1)))
    return;
  for (const llvm::Value* term : sum->operand_values())
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(term);
        phi && llvm::is_contained(phi->incoming_values(), &remainder) && feedsAddress(*phi))
      llvm::append_range(
          cursors, llvm::make_filter_range(phi->incoming_values(), llvm::IsaPred<llvm::Argument>));
    else if (feedsAddress(remainder) && (readsMember(term) || llvm::isa<llvm::Argument>(term)))
      cursors.push_back(term);
}

void addSwitches(const llvm::Instruction& test, const llvm::Function& function,
                 std::vector<Setting>& switches) {
  constexpr std::size_t most = 12;
  const auto* equality = llvm::dyn_cast<llvm::ICmpInst>(&test);
  const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&test);
  std::vector<const llvm::Value*> cases;
  if (equality && equality->isEquality())
    cases.push_back(test.getOperand(1));
  else if (choice)
    for (const auto& each : choice->cases())
      cases.push_back(each.getCaseValue());
  if (cases.empty() || llvm::isa<llvm::BinaryOperator>(test.getOperand(0)))
    return;
  for (const llvm::Value* making : makingsOf(test.getOperand(0)))
    for (const llvm::Value* each : cases) {
      const auto* parameter = llvm::dyn_cast<llvm::Argument>(making);
      const auto* number = llvm::dyn_cast<llvm::ConstantInt>(each);
      if (parameter && parameter->getParent() == &function && number &&
          number->getValue().isSignedIntN(8) && switches.size() < most)
        if (const Setting found{parameter->getArgNo(), number->getSExtValue()};
            !llvm::is_contained(switches, found))
          switches.push_back(found);
    }
}

bool mayBeSize(const llvm::Argument& argument, const llvm::LoopInfo& loops) {
  // The two halves of a span, a `string_view` or the user's like of them.
  if (const llvm::StringRef name = argument.getName();
      name.ends_with(".coerce0") || name.ends_with(".coerce1"))
    if (const unsigned other = argument.getArgNo() + (name.back() == '0' ? 1 : -1);
        other < argument.getParent()->arg_size() &&
        argument.getParent()->getArg(other)->getType()->isPointerTy())
      return true;
  llvm::SetVector<const llvm::Value*> derived;
  derived.insert(&argument);
  for (std::size_t next = 0; next < derived.size(); ++next)
    for (const llvm::User* user : derived[next]->users()) {
      const auto* instruction = llvm::cast<llvm::Instruction>(user);
      const llvm::Loop* loop = loops.getLoopFor(instruction->getParent());
      if (llvm::isa<llvm::GetElementPtrInst, llvm::AllocaInst, llvm::CallBase>(user) ||
          (instruction->isTerminator() && loop && loop->isLoopExiting(instruction->getParent())))
        return true;
      derived.insert(user);
    }
  return false;
}

} // namespace

Roles::Roles(const llvm::Function& function) {
  Values sizes;
  Values factors;
  forEachReached(function, [&](const llvm::Instruction& each) {
    if (!isUsers(*each.getFunction()))
      return;
    addSizesAndStrides(each, sizes, factors);
    addSwitches(each, function, switches);
    if (readsMember(&each) && evaluate::subscriptLimit(llvm::cast<llvm::LoadInst>(each)) &&
        llvm::isa<llvm::GEPOperator>(each.getOperand(0)))
      cursors.push_back(&each);
    addRingStarts(each, cursors);
  });
  sizes = withMakings(std::move(sizes));
  factors = withMakings(std::move(factors));
  llvm::append_range(loadedSizes, llvm::make_filter_range(sizes, readsMember));
  for (const llvm::Value* factor : factors)
    if (!sizes.contains(factor) && (readsMember(factor) || llvm::isa<llvm::Argument>(factor)))
      strides.push_back(factor);
  std::erase_if(cursors, [&](const llvm::Value* each) {
    return sizes.contains(each) || factors.contains(each);
  });
  const llvm::LoopInfo loops = evaluate::loopsOf(function);
  for (const llvm::Argument& argument : function.args())
    if (argument.getType()->isIntegerTy() && !argument.use_empty() && !mayBeSize(argument, loops))
      data.push_back(&argument);
}

Roles::Roles(const llvm::Function& original, const llvm::Function& edited) : Roles(original) {
  for (const Setting& setting : Roles(edited).switches)
    if (!llvm::is_contained(switches, setting))
      switches.push_back(setting);
  const auto isInput = [](const llvm::Value* side) {
    return llvm::isa<llvm::Argument>(side) || readsMember(side);
  };
  for (const llvm::Instruction& each : llvm::instructions(edited))
    if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&each); test && test->isEquality())
      equatesInputs |= llvm::all_of(test->operand_values(), isInput);
}

bool Roles::isLikeSize(const llvm::Value& stride) const {
  const auto memberOf = [](const llvm::Value* load) {
    const auto* place =
        llvm::dyn_cast_if_present<llvm::GEPOperator>(llvm::getLoadStorePointerOperand(load));
    return place ? std::optional(std::pair(place->getSourceElementType(),
                                           place->getOperand(place->getNumIndices())))
                 : std::nullopt;
  };
  return memberOf(&stride) &&
         llvm::is_contained(llvm::map_range(loadedSizes, memberOf), memberOf(&stride));
}

void forEachReached(const llvm::Function& function,
                    const std::function<void(const llvm::Instruction&)>& visit) {
  llvm::SetVector<const llvm::Function*> reached;
  reached.insert(&function);
  for (std::size_t index = 0; index < reached.size(); ++index)
    for (const llvm::Instruction& instruction : llvm::instructions(*reached[index])) {
      visit(instruction);
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        if (const llvm::Function* callee = call->getCalledFunction();
            callee && callee->getSubprogram())
          reached.insert(callee);
    }
}

const llvm::Value* withoutOffsets(const llvm::Value* value) {
  const auto* step = llvm::dyn_cast<llvm::Instruction>(value);
  const bool isOffset =
      step && step->isBinaryOp() && llvm::isa<llvm::Constant>(step->getOperand(1));
  return isOffset || (step && step->isCast()) ? withoutOffsets(step->getOperand(0)) : value;
}

} // namespace passwalk::likeness
