#include "engine/labs/registers/facts/value_names.h"

#include "engine/frontend/lines.h"
#include "engine/labs/registers/facts/kernel_arguments.h"
#include "engine/source/linear.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::registers {
namespace {

/// As with `a = s[0]`, a loop that changes `a`, and then `s[0] += a`: the old value lives on.
bool outlives(const llvm::Instruction& value, const llvm::DILocalVariable& variable) {
  const auto isTakenOver = [&](const llvm::User* user) {
    llvm::SmallVector<llvm::DbgVariableRecord*> records;
    if (llvm::isa<llvm::PHINode>(user))
      llvm::findDbgValues(const_cast<llvm::User*>(user), records);
    return llvm::is_contained(
        llvm::map_range(records, std::mem_fn(&llvm::DbgVariableRecord::getVariable)), &variable);
  };
  return llvm::isa<llvm::LoadInst>(value) && llvm::any_of(value.users(), isTakenOver) &&
         llvm::any_of(value.users(), [&](const llvm::User* user) {
           return !llvm::isa<llvm::PHINode>(user) &&
                  llvm::cast<llvm::Instruction>(user)->getParent() != value.getParent();
         });
}

/// The variable that is given the value where it is made. It may hold others at other times.
std::string assignedVariable(llvm::Instruction& instruction) {
  llvm::SmallVector<llvm::DbgVariableRecord*> records;
  llvm::findDbgValues(&instruction, records);
  const llvm::DILocalVariable* first = nullptr;
  for (const llvm::DbgVariableRecord* record : records) {
    const llvm::DILocalVariable& variable = *record->getVariable();
    const llvm::ArrayRef<std::uint64_t> steps = record->getExpression()->getElements();
    // For a GPU, clang adds four words that name the address space.
    const bool isWhole =
        steps.empty() || (steps.size() == 4 && steps.back() == llvm::dwarf::DW_OP_xderef);
    const llvm::DILocation* made = userLocation(instruction.getDebugLoc().get());
    if (isWhole && made && !variable.isArtificial() && isInUserFile(*variable.getScope()) &&
        record->getParent() == instruction.getParent() &&
        record->getDebugLoc().getInlinedAt() == made->getInlinedAt() &&
        (!first || variable.getLine() < first->getLine()))
      first = &variable;
  }
  return first && !outlives(instruction, *first) ? first->getName().str() : "";
}

/// In an unrolled `t = a + b; a = b; b = t;` every sum is made as `t`, and moves on from there.
std::string bearerAt(const llvm::Instruction& reader, const llvm::Value& value,
                     const std::string& first) {
  constexpr int farthest = 64;
  const auto before = [](const llvm::Instruction* at) {
    const llvm::BasicBlock* from = at->getParent()->getSinglePredecessor();
    return at->getPrevNode() || !from ? at->getPrevNode() : from->getTerminator();
  };
  std::map<std::string, bool> holdsIt;
  const llvm::Instruction* at = &reader;
  for (int steps = 0; at && at != &value && steps < farthest; at = before(at), ++steps)
    for (const llvm::DbgVariableRecord& record :
         llvm::reverse(llvm::filterDbgVars(at->getDbgRecordRange())))
      if (record.isDbgValue() && record.getExpression()->getNumElements() == 0 &&
          reader.getDebugLoc() &&
          record.getDebugLoc().getInlinedAt() == reader.getDebugLoc().getInlinedAt())
        holdsIt.try_emplace(record.getVariable()->getName().str(),
                            llvm::is_contained(record.location_ops(), &value));
  const auto other = llvm::find_if(holdsIt, [](const auto& each) { return each.second; });
  const bool hasMovedOn = holdsIt.contains(first) && !holdsIt.at(first);
  return hasMovedOn && other != holdsIt.end() ? other->first : first;
}

std::string_view signOf(const llvm::Instruction& instruction) {
  static const std::map<std::string_view, std::string_view> signs{
      {"add", "+"}, {"sub", "-"}, {"mul", "*"}, {"div", "/"},  {"rem", "%"},
      {"and", "&"}, {"or", "|"},  {"xor", "^"}, {"shl", "<<"}, {"shr", ">>"}};
  const std::string_view name = instruction.getOpcodeName();
  return signs.at(signs.contains(name) ? name : name.substr(1));
}

/// Its address, or the number of its type.
bool isOfException(const llvm::Value& value) {
  const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&value);
  return llvm::isa<llvm::LandingPadInst>(part ? part->getAggregateOperand() : &value);
}

bool isIdentifier(const std::string& name) {
  return !source::hasPhrase(name) && llvm::all_of(name, isOfName);
}

/// Whether spelling it out would come to such a value that is no parameter and no built-in's
/// result.
bool restsOnLaunch(const llvm::Value& value, const source::Names& names, int depth = 4) {
  const auto rests = [&](const llvm::Value* each) {
    return restsOnLaunch(*each, names, depth - 1);
  };
  return (isFromLaunch(value) ||
          (depth > 0 && llvm::isa<llvm::BinaryOperator, llvm::CastInst>(value) &&
           llvm::any_of(llvm::cast<llvm::User>(value).operand_values(), rests))) &&
         source::hasPhrase(names.value(value));
}

/// "(double)" for an integer that becomes a float, and so moves to another kind of register.
std::string conversionOf(const llvm::Value& value) {
  // The name of a float that was cut to an integer does not tell of the cut.
  if (!llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(value) ||
      llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst, llvm::TruncInst>(
          llvm::cast<llvm::User>(value).getOperand(0)))
    return "";
  return value.getType()->isDoubleTy() ? "(double)" : value.getType()->isFloatTy() ? "(float)" : "";
}

/// `weights[…]` or `…->height`, if the whole is too long for a label.
std::string briefCell(const std::string& cell) {
  const std::string folded = shortCode(cell, longestLabel, longestLabel);
  const std::size_t link = cell.find_last_of(">.");
  if (!folded.ends_with("…") || link == std::string::npos || link == 0)
    return folded.ends_with("…") ? "" : folded;
  const std::string member = shortCode(cell.substr(link - (cell[link] == '>')), longestLabel - 1);
  return member.ends_with("…") || cell.find('[') < link ? "" : "…" + member;
}

std::string briefOf(const llvm::Value& value, const ValueName& described) {
  if (described.name == source::phrase("counter") || described.name == source::phrase("result"))
    return described.name;
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&value);
      call && described.name.starts_with(source::operationName(*call) + '('))
    return source::operationName(*call) + "(…)";
  const bool isCell = llvm::isa<llvm::LoadInst>(value) ||
                      (llvm::isa<llvm::PHINode>(value) && !value.getType()->isPointerTy() &&
                       source::bracketed(described.name) == described.name);
  if (isCell && !source::hasPhrase(described.name))
    return briefCell(described.name);
  return !described.array.empty() && llvm::isa<llvm::GetElementPtrInst, llvm::PHINode>(value)
             ? say("&{}[…]", described.array)
             : "";
}

} // namespace

bool isFromLaunch(const llvm::Value& value) {
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&value);
  const auto* origin =
      llvm::dyn_cast<llvm::IntrinsicInst>(llvm::getUnderlyingObject(pointer ? pointer : &value));
  return origin && origin->getType()->isPointerTy() && origin->arg_empty() &&
         origin->getCalledFunction()->isTargetIntrinsic();
}

ValueName ValueNames::describe(llvm::Value& value) const {
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (llvm::isa<llvm::AllocaInst>(value))
    return {.name = names_.value(value), .array = arrayOf(value)};
  std::string variable = names_.variable(value);
  if (variable.empty() && instruction)
    variable = assignedVariable(*instruction);
  if (variable.empty() && llvm::isa<llvm::PHINode>(value) && value.hasOneUser() &&
      llvm::isa<llvm::ReturnInst>(value.user_back()) && !isIdentifier(names_.value(value)))
    variable = source::phrase("result");
  if (variable.empty() && isArgumentBlock(value))
    return {.name = source::phrase("address of the arguments"),
            .brief = source::phrase("arguments")};
  if (variable.empty() && isOfException(value))
    return {.name = source::phrase("the exception"), .brief = source::phrase("exception")};
  if (variable.empty() && restsOnLaunch(value, names_))
    return {.name = source::phrase("a value that comes from the launch"),
            .brief = source::phrase("from launch")};
  ValueName described{.name = variable.empty() ? names_.value(value) : variable};
  if (llvm::isa<llvm::GetElementPtrInst>(value) && described.name.find("…") != std::string::npos)
    described.name = source::phrase("an address");
  if (described.name == source::phrase("result") && instruction &&
      instruction->getFunction()->getReturnType()->isVoidTy())
    return {.name = source::phrase("a value that the loop carries"),
            .brief = source::phrase("carried")};
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
      load && variable.empty() && load->getType()->isVectorTy())
    if (std::string text =
            readAt(load->getDebugLoc().get(), *load->getPointerOperand(),
                   load->getDataLayout().getTypeStoreSize(load->getType()).getKnownMinValue());
        !text.empty())
      return {text, false, text};
  described.array = arrayOf(value);
  described.brief = briefOf(value, described);
  // A phi or a conversion may go by a variable too.
  described.isVariable = !variable.empty() || isIdentifier(described.name);
  return described;
}

std::string ValueNames::arrayOf(const llvm::Value& pointer) const {
  if (const auto known = values_.find(&pointer); known != values_.end())
    return known->second.array;
  if (!pointer.getType()->isPointerTy() || isFromLaunch(pointer))
    return "";
  const source::Array array = names_.array(pointer);
  return array.owner == source::Owner::User && !array.dimensions.empty() &&
                 !source::hasPhrase(array.name)
             ? array.name
             : "";
}

std::string ValueNames::operationOf(const llvm::Instruction& instruction) const {
  if (llvm::isa<llvm::PHINode, llvm::CastInst, llvm::FreezeInst, llvm::AllocaInst>(instruction) ||
      isFromLaunch(instruction) ||
      (instruction.isBinaryOp() && (restsOnLaunch(*instruction.getOperand(0), names_) ||
                                    restsOnLaunch(*instruction.getOperand(1), names_))))
    return "";
  const auto operand = [&](unsigned index) {
    const llvm::Value* given = instruction.getOperand(index);
    const llvm::Value& value =
        conversionOf(*given).empty() ? *given : *llvm::cast<llvm::User>(given)->getOperand(0);
    const auto known = values_.find(&value);
    return source::bracketed(
        known == values_.end()     ? names_.operand(instruction.getOperandUse(index))
        : known->second.isVariable ? bearerAt(instruction, value, known->second.name)
                                   : known->second.name);
  };
  // In an unrolled loop, `x - x` could be of two trips.
  if (instruction.isBinaryOp() && operand(0) == operand(1) &&
      instruction.getOperand(0) != instruction.getOperand(1))
    return "";
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  const bool subtracts =
      instruction.isBinaryOp() && signOf(instruction) == "+" && operand(1).starts_with('-');
  const std::string text =
      subtracts                  ? say("{} - {}", operand(0), operand(1).substr(1))
      : instruction.isBinaryOp() ? say("{} {} {}", operand(0), signOf(instruction), operand(1))
      : intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::fmuladd
          ? say("{} * {} + {}", operand(0), operand(1), operand(2))
      : llvm::isa<llvm::CmpInst>(instruction) && !values_.lookup(&instruction).isVariable
          ? nameOf(instruction)
          : withVariables(names_.formula(instruction), instruction);
  return source::hasPhrase(text) || text.find("…") != std::string::npos ? "" : text;
}

std::string ValueNames::withVariables(std::string text,
                                      const llvm::Instruction& instruction) const {
  for (const llvm::Value* operand : instruction.operand_values())
    if (const auto known = values_.find(operand);
        known != values_.end() && known->second.isVariable)
      if (const std::string spelled = names_.value(*operand);
          !isIdentifier(spelled) && text.find(spelled) != std::string::npos)
        text.replace(text.find(spelled), spelled.size(),
                     bearerAt(instruction, *operand, known->second.name));
  return text;
}

void ValueNames::settleConversion(const llvm::Instruction& cast, ValueName& made) const {
  const llvm::Value& given = *cast.getOperand(0);
  const ValueName& from = values_.at(&given);
  const std::string name = from.isVariable ? bearerAt(cast, given, from.name) : from.name;
  const bool hasOwnName = made.isVariable && made.name != names_.value(given);
  if (const std::string type = conversionOf(cast); !type.empty() && !source::hasPhrase(name)) {
    made.operation = type + source::bracketed(name);
    made.isConversion = true;
    if (!hasOwnName)
      std::tie(made.name, made.isVariable) = std::pair(made.operation, false);
  } else if (from.isVariable && !made.isVariable) {
    std::tie(made.name, made.isVariable) = std::pair(name, true);
  }
}

void ValueNames::settleOperation(const llvm::Instruction& instruction) {
  ValueName& made = values_[&instruction];
  if (llvm::isa<llvm::CastInst>(instruction) && values_.contains(instruction.getOperand(0))) {
    settleConversion(instruction, made);
    return;
  }
  if (made.operation.empty())
    made.operation = operationOf(instruction);
  // After `acc += p`, the value of `acc + q` is not `acc + p + q`.
  const auto hasOtherName = [&](const llvm::Value* operand) {
    const auto known = values_.find(operand);
    return known != values_.end() &&
           (known->second.isVariable ? bearerAt(instruction, *operand, known->second.name)
            : operand->hasOneUse() && known->second.name == known->second.operation
                ? known->second.name
                : names_.value(*operand)) != names_.value(*operand);
  };
  if (!made.isVariable && !made.operation.empty() && instruction.isBinaryOp() &&
      llvm::any_of(instruction.operand_values(), hasOtherName))
    made.name = made.operation;
}

void ValueNames::mark(llvm::Function& function) {
  llvm::DISubprogram* scope = function.getSubprogram();
  if (!scope)
    return;
  std::vector<llvm::Value*> all;
  llvm::append_range(all, llvm::make_pointer_range(function.args()));
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (instruction.getType()->isSized() && !instruction.isTerminator())
      all.push_back(&instruction);
  for (llvm::Value* value : all)
    values_.try_emplace(value, describe(*value));
  for (llvm::Value* value : all)
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value))
      settleOperation(*instruction);

  for (llvm::Instruction& instruction : llvm::instructions(function))
    instruction.dropDbgRecords();
  llvm::LLVMContext& context = function.getContext();
  for (llvm::Value* value : all) {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    const auto place =
        instruction ? instruction->getInsertionPointAfterDef() : function.getEntryBlock().begin();
    if (!place)
      continue;
    auto* variable =
        llvm::DILocalVariable::getDistinct(context, scope, "value", scope->getFile(), 0, nullptr, 0,
                                           llvm::DINode::FlagZero, 0, nullptr);
    marks_[variable] = values_[value];
    (*place)->getParent()->insertDbgRecordBefore(llvm::DbgVariableRecord::createDbgVariableRecord(
                                                     value, variable,
                                                     llvm::DIExpression::get(context, {}),
                                                     llvm::DILocation::get(context, 0, 0, scope)),
                                                 *place);
  }
}

std::string ValueNames::nameOf(const llvm::Value& value) const {
  const auto known = values_.find(&value);
  return known == values_.end() ? names_.value(value) : known->second.name;
}

} // namespace passwalk::registers
