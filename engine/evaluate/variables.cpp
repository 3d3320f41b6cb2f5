#include "engine/evaluate/variables.h"

#include "engine/evaluate/evaluator.h"
#include "engine/frontend/lines.h"
#include "engine/trace/say.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::evaluate {
namespace {

/// The function's own come before those of the functions that were inlined into it, and a
/// parameter before its copies.
llvm::SmallVector<const llvm::DILocalVariable*> variablesOf(const llvm::Value& value) {
  llvm::SmallVector<llvm::DbgVariableRecord*> records;
  llvm::findDbgUsers(const_cast<llvm::Value*>(&value), records);
  std::ranges::stable_sort(records, {}, [](const auto* record) {
    return std::pair(record->getDebugLoc().getInlinedAt() != nullptr,
                     !record->getVariable()->isParameter());
  });
  const auto* argument = llvm::dyn_cast<llvm::Argument>(&value);
  const bool isStorage =
      argument ? argument->hasStructRetAttr() : llvm::isa<llvm::AllocaInst>(value);
  llvm::SmallVector<const llvm::DILocalVariable*> variables;
  for (const llvm::DbgVariableRecord* record : records) {
    const llvm::DILocalVariable* variable = record->getVariable();
    const llvm::DIExpression& way = *record->getExpression();
    const bool isIt = way.getNumElements() == 0 ? record->isDbgDeclare() == isStorage
                                                : argument && isStorage && way.isDeref();
    if (isIt && isInUserFile(*variable->getScope()) && !isLibraryName(variable->getName()) &&
        !variable->getName().empty())
      variables.push_back(variable);
  }
  return variables;
}

Pointee pointeeOf(std::string label, const Shape* pointer) {
  if (!pointer || pointer->kind != Shape::Kind::Pointer)
    return {};
  const bool isSingle = pointer->isReference || label == "this";
  return {std::move(label), shapeOf(pointer->pointee), isSingle};
}

/// A small record arrives in pieces: `v.coerce0` and `v.coerce1` are its two halves. May be null.
const llvm::DILocalVariable* declarationOf(const llvm::Argument& argument) {
  if (const llvm::DISubprogram* subprogram = argument.getParent()->getSubprogram())
    for (const llvm::DINode* node : subprogram->getRetainedNodes())
      if (const auto* variable = llvm::dyn_cast<llvm::DILocalVariable>(node);
          variable && variable->isParameter() &&
          variable->getName() == argument.getName().split(".coerce").first)
        return variable;
  return nullptr;
}

std::int64_t offsetOfPiece(const llvm::Argument& argument) {
  return argument.getName().ends_with(".coerce1") ? sizeof(std::uint64_t) : 0;
}

Pointee declaredPointee(const llvm::Argument& argument) {
  const llvm::DISubprogram* subprogram = argument.getParent()->getSubprogram();
  if (!subprogram)
    return {};
  // The caller makes room for a record that is returned.
  if (argument.hasStructRetAttr() && subprogram->getType() &&
      subprogram->getType()->getTypeArray().size() > 0) {
    const llvm::DILocalVariable* variable = variableOf(argument);
    return {variable ? variable->getName().str() : "result",
            shapeOf(subprogram->getType()->getTypeArray()[0]), true};
  }
  const llvm::DILocalVariable* variable = declarationOf(argument);
  if (!variable)
    return {};
  std::string label = variable->getName().str();
  const ShapePointer shape = shapeOf(variable->getType());
  if (!shape)
    return {label};
  // A large record arrives as a pointer to a copy.
  if (isCopyOfRecord(argument))
    return {label, shape, true};
  const Leaf leaf = leafAt(*shape, offsetOfPiece(argument), &label);
  return pointeeOf(label, leaf.shape);
}

/// The variable of the user's that lives in `local`, wholly or in part, in whatever file.
const llvm::DbgVariableRecord* recordOfStorage(const llvm::AllocaInst& local) {
  llvm::SmallVector<llvm::DbgVariableRecord*> records;
  llvm::findDbgUsers(const_cast<llvm::AllocaInst*>(&local), records);
  llvm::erase_if(records, [&](const llvm::DbgVariableRecord* record) {
    const llvm::DILocalVariable* variable = record->getVariable();
    const bool isHome =
        record->isDbgDeclare() || (record->isDbgAssign() && record->getAddress() == &local);
    return !isHome || variable->isArtificial() || variable->getName().empty() ||
           isLibraryName(variable->getName());
  });
  const auto* best = std::ranges::min_element(records, {}, [](const auto* record) {
    return std::pair(record->getDebugLoc().getInlinedAt() != nullptr,
                     record->getExpression()->isFragment());
  });
  return records.empty() ? nullptr : *best;
}

using Parameters = std::vector<const llvm::Argument*>;

/// Clang steps through `A[l][m][n]` by the subscript times the widened parameters `m` and `n`.
Parameters factorsOf(const llvm::Value& step) {
  using namespace llvm::PatternMatch;
  const llvm::Value* left = nullptr;
  const llvm::Value* right = nullptr;
  if (match(&step, m_Mul(m_Value(left), m_Value(right)))) {
    Parameters all = factorsOf(*left);
    llvm::append_range(all, factorsOf(*right));
    return all;
  }
  const auto* parameter =
      llvm::dyn_cast<llvm::Argument>(match(&step, m_ZExt(m_Value(left))) ? left : &step);
  return parameter ? Parameters{parameter} : Parameters{};
}

/// Passes may add the row's offset last.
Parameters rowFactorsOf(const llvm::Value& pointer, std::size_t count) {
  for (const llvm::User* user : pointer.users()) {
    const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    if (!element || element->getNumIndices() == 0)
      continue;
    const bool isProduct = llvm::isa<llvm::MulOperator>(element->getOperand(1));
    Parameters found =
        isProduct ? factorsOf(*element->getOperand(1)) : rowFactorsOf(*element, count);
    if (found.size() == count)
      return found;
  }
  return {};
}

std::vector<std::int64_t> rowLengthsOf(const llvm::Argument& array, const Inputs& inputs) {
  const llvm::DILocalVariable* variable = variableOf(array);
  const std::size_t count = variable ? variableLengthsBehind(variable->getType()) : 0;
  const Parameters parameters = count > 0 ? rowFactorsOf(array, count) : Parameters{};
  std::vector<std::int64_t> lengths;
  for (const llvm::Argument* parameter : parameters) {
    const auto given = inputs.numbers.find(inputName(*parameter));
    lengths.push_back(std::max<std::int64_t>(
        given == inputs.numbers.end() ? inputs.defaultNumber : given->second, 1));
  }
  return lengths;
}

} // namespace

const llvm::DILocalVariable* variableOf(const llvm::Value& value) {
  const auto variables = variablesOf(value);
  return variables.empty() ? nullptr : variables.front();
}

std::optional<std::string> memberIn(const llvm::Argument& argument) {
  const llvm::DILocalVariable* variable = declarationOf(argument);
  const ShapePointer shape = variable ? shapeOf(variable->getType()) : nullptr;
  if (!shape || variable->getName() == argument.getName())
    return std::nullopt;
  std::string label = variable->getName().str();
  const Leaf leaf = leafAt(*shape, offsetOfPiece(argument), &label);
  return 8 * leaf.shape->bytes == argument.getType()->getScalarSizeInBits() ? label : "";
}

bool isCopyOfRecord(const llvm::Argument& argument) {
  const llvm::DILocalVariable* variable = declarationOf(argument);
  const ShapePointer shape = variable ? shapeOf(variable->getType()) : nullptr;
  return shape && shape->kind == Shape::Kind::Record && argument.getType()->isPointerTy() &&
         variable->getName() == argument.getName();
}

Pointee pointeeOf(const llvm::Value& pointer) {
  for (const llvm::DILocalVariable* variable : variablesOf(pointer))
    if (Pointee pointee = pointeeOf(variable->getName().str(), shapeOf(variable->getType()).get());
        pointee.shape)
      return pointee;
  return {};
}

Pointee pointeeOf(const llvm::Argument& argument, const Inputs& inputs) {
  Pointee pointee = declaredPointee(argument);
  // A parameter whose address is taken has its record on its stack slot.
  for (const llvm::User* user : argument.users())
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user); store && !pointee.shape)
      if (const llvm::DILocalVariable* home = variableOf(*store->getPointerOperand());
          home && home->isParameter() && llvm::isa<llvm::AllocaInst>(store->getPointerOperand()) &&
          home->getName() == argument.getName())
        pointee = pointeeOf(home->getName().str(), shapeOf(home->getType()).get());
  // A `void *` takes the type of the variable that it is copied to.
  if (!pointee.shape)
    if (Pointee copied = pointeeOf(argument); copied.shape)
      pointee = std::move(copied);
  const auto given = inputs.rowLengths.find(inputName(argument));
  const bool isGiven = given != inputs.rowLengths.end();
  const std::vector<std::int64_t> lengths =
      isGiven ? given->second : rowLengthsOf(argument, inputs);
  if (!pointee.shape || lengths.empty())
    return pointee;
  while (isGiven && pointee.shape->element && !pointee.shape->isComplex)
    pointee.shape = pointee.shape->element;
  for (const std::int64_t length : llvm::reverse(lengths))
    pointee.shape = arrayOf(pointee.shape, length);
  pointee.isSingle = false;
  return pointee;
}

bool hasSource(const llvm::Module& module) {
  return llvm::any_of(module.debug_compile_units(), [](const llvm::DICompileUnit* unit) {
    return unit->getProducer().contains("clang version");
  });
}

Pointee describeLocal(const llvm::AllocaInst& local) {
  Pointee described{local.hasName() ? local.getName().str() : "a local variable",
                    shapeOf(*local.getAllocatedType(), local.getDataLayout()),
                    !local.isArrayAllocation()};
  if (const llvm::DbgVariableRecord* record = recordOfStorage(local)) {
    described.label = record->getVariable()->getName();
    ShapePointer declared = shapeOf(record->getVariable()->getType());
    if (declared && declared->bytes == described.shape->bytes)
      described.shape = std::move(declared);
    else if (record->getExpression()->isFragment())
      described.label = say("‹a part of {}›", described.label);
  } else if (hasSource(*local.getModule())) {
    described.label = "‹unnamed local›";
  }
  return described;
}

std::string labelOf(const llvm::GlobalVariable& global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> records;
  global.getDebugInfo(records);
  if (records.empty() || records.front()->getVariable()->getName().empty())
    return global.hasPrivateLinkage() && hasSource(*global.getParent())
               ? "‹constant data›"
               : llvm::demangle(global.getName());
  const std::string name = records.front()->getVariable()->getName().str();
  return records.front()->getExpression()->isFragment() ? say("‹a part of {}›", name) : name;
}

} // namespace passwalk::evaluate
