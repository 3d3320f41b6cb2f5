#include "engine/experiment/likeness/interface.h"

#include "engine/evaluate/variables.h"
#include "engine/experiment/likeness/roles.h"
#include "engine/frontend/lines.h"
#include "engine/frontend/opencl.h"
#include "engine/trace/say.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace passwalk::likeness {
namespace {

using evaluate::Shape;
using GroupSize = std::array<int, 3>;

constexpr int largestGroup = 1024;

/// Group memory that a kernel writes and never reads is not its scratch space.
bool isOnlyWritten(const llvm::Value& address) {
  return !address.use_empty() && llvm::all_of(address.uses(), [&](const llvm::Use& use) {
    const llvm::User* user = use.getUser();
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      return store->getValueOperand() != &address;
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user))
      return call->getCalledFunction() && isKernelBody(*call->getCalledFunction()) &&
             isOnlyWritten(*call->getCalledFunction()->getArg(use.getOperandNo()));
    return llvm::isa<llvm::GEPOperator>(user) && isOnlyWritten(*user);
  });
}

/// The two modules have types of their own. A size may change from `int` to `long`.
std::string outline(const llvm::Type& type) {
  if (type.isIntegerTy())
    return "integer";
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

/// Equal for memory that holds the same numbers in the same places.
std::string outline(const Shape& shape) {
  std::string text = say("{}{}(", shape.kind == Shape::Kind::Real ? "real" : "", shape.bytes);
  if (shape.element)
    text += outline(*shape.element);
  for (const evaluate::Field& field : shape.fields)
    text += say("{}:{}", field.offset, outline(*field.shape));
  return text + ")";
}

bool isAlike(const llvm::Argument& original, const llvm::Argument& edited) {
  const evaluate::ShapePointer before = evaluate::pointeeOf(original, {}).shape;
  const evaluate::ShapePointer after = evaluate::pointeeOf(edited, {}).shape;
  return outline(*original.getType()) == outline(*edited.getType()) &&
         (!before || !after || outline(*before) == outline(*after));
}

bool isGroupMemory(const llvm::Value& pointer, const llvm::Module& module) {
  return module.getTargetTriple().isAMDGCN() && pointer.getType()->isPointerTy() &&
         pointer.getType()->getPointerAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS;
}

/// Whether no caller can see it, so that its layout and its last value are the function's business.
bool isPrivate(const llvm::GlobalVariable& global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> records;
  global.getDebugInfo(records);
  return global.isConstant() || isGroupMemory(global, *global.getParent()) ||
         (!records.empty() &&
          llvm::isa_and_present<llvm::DILocalScope>(records.front()->getVariable()->getScope()));
}

/// Whether a block from `malloc` can reach the caller.
bool handsOutPointers(const llvm::Function& function) {
  bool found = function.getReturnType()->isPointerTy() || function.getReturnType()->isStructTy();
  forEachReached(function, [&](const llvm::Instruction& instruction) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    found |= store && store->getValueOperand()->getType()->isPointerTy() &&
             !llvm::isa<llvm::AllocaInst>(store->getPointerOperand()->stripInBoundsOffsets());
  });
  return found;
}

/// 0, 1 or 2, if the instruction asks for a work-item's id along an axis; otherwise 0.
std::uint64_t axisAskedBy(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee)
    return 0;
  if (callee->getName().starts_with("llvm.amdgcn.workitem.id.") && callee->isIntrinsic())
    return callee->getName().back() - 'x';
  if (callee->getName() != "_Z12get_local_idj" && callee->getName() != "_Z13get_global_idj")
    return 0;
  const auto* axis =
      call->arg_empty() ? nullptr : llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
  return axis ? axis->getLimitedValue(2) : 1;
}

bool asksAboutLetter(const llvm::CallBase& call) {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  return name.starts_with("__ctype_") ||
         llvm::is_contained({"isalnum", "isalpha", "isdigit", "islower", "ispunct", "isspace",
                             "isupper", "isxdigit", "tolower", "toupper"},
                            name);
}

/// The large numbers at which its behaviour may change: its constants, and where its types end.
std::set<std::uint64_t> largeNumbersIn(const llvm::Function& function) {
  constexpr unsigned leastBits = 11;
  constexpr unsigned floatBits = 24;
  std::set<std::uint64_t> found;
  const auto addWidth = [&](std::uint64_t bits) {
    if (bits >= leastBits && bits < 32)
      found.insert(std::uint64_t{1} << bits);
  };
  forEachReached(function, [&](const llvm::Instruction& instruction) {
    if (instruction.getType()->isFloatTy() &&
        llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(instruction))
      addWidth(floatBits);
    for (const llvm::Value* operand : instruction.operands()) {
      if (operand->getType()->isIntegerTy())
        addWidth(operand->getType()->getIntegerBitWidth());
      const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand);
      const std::uint64_t size = number ? number->getValue().abs().getLimitedValue() : 0;
      if (size >> leastBits > 0)
        found.insert(size);
      else if (instruction.getOpcode() == llvm::Instruction::Shl && size >= 32 - floatBits &&
               size < 32)
        addWidth(32 - size);
    }
  });
  return found;
}

std::optional<GroupSize> requiredSize(const llvm::Function& function) {
  const llvm::MDNode* sizes = function.getMetadata("reqd_work_group_size");
  if (!sizes || sizes->getNumOperands() != 3)
    return std::nullopt;
  GroupSize size{};
  for (const auto [length, operand] : llvm::zip(size, sizes->operands()))
    if (const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
      length = static_cast<int>(number->getLimitedValue(largestGroup));
  const int count = size[0] * size[1] * size[2];
  return count > 0 && count <= largestGroup ? std::optional(size) : std::nullopt;
}

std::vector<GroupSize> usualGroupSizes(const llvm::Function& function) {
  std::uint64_t lastAxis = 0;
  forEachReached(function, [&](const llvm::Instruction& instruction) {
    lastAxis = std::max(lastAxis, axisAskedBy(instruction));
  });
  if (lastAxis == 0)
    return {{64, 1, 1}, {256, 1, 1}, {128, 1, 1}, {32, 1, 1}, {16, 1, 1}, {8, 1, 1}, {1024, 1, 1}};
  if (lastAxis == 1)
    return {{16, 16, 1}, {8, 8, 1}, {32, 8, 1}, {4, 4, 1}, {32, 32, 1}};
  return {{4, 4, 4}, {8, 8, 8}, {2, 2, 2}};
}

} // namespace

std::optional<std::string> obstacleBetween(const llvm::Function& original,
                                           const llvm::Function& edited) {
  const std::string name = code(functionName(edited));
  const char* differs = functionName(original) == functionName(edited) ? "has changed" : "differs";
  if (original.arg_size() != edited.arg_size())
    return say("the signature of {} {}: it has {} instead of {}", name, differs,
               counted(static_cast<std::int64_t>(edited.arg_size()), "parameter"),
               original.arg_size());
  if (outline(*original.getReturnType()) != outline(*edited.getReturnType()))
    return say("the signature of {} {}: it returns another type", name, differs);
  for (const auto [before, after] : llvm::zip(original.args(), edited.args()))
    if (!isAlike(before, after))
      return say("the signature of {} {}: {} has another type", name, differs,
                 code(evaluate::inputName(after)));
  if (original.getDataLayout() != edited.getDataLayout())
    return "the target has changed";
  for (const llvm::GlobalVariable& before : original.getParent()->globals()) {
    const llvm::GlobalVariable* after = edited.getParent()->getNamedGlobal(before.getName());
    if (after && !isPrivate(before) && !isPrivate(*after) &&
        !before.getName().starts_with("llvm.") &&
        outline(*evaluate::shapeOf(before)) != outline(*evaluate::shapeOf(*after)))
      return say("the global {} has another size or type", code(before.getName()));
  }
  return std::nullopt;
}

evaluate::Conditions conditionsFor(const CompiledVersion& original, const CompiledVersion& edited) {
  evaluate::Conditions conditions{.heapIsResult = handsOutPointers(*original.function),
                                  .comparesOutsideCalls = true,
                                  .guardsMembers = true};
  const llvm::Module& before = *original.program.module;
  llvm::Module& after = *edited.program.module;
  for (const llvm::Argument& argument : edited.function->args()) {
    conditions.parameterNames.push_back(evaluate::inputName(argument));
    if (argument.hasByValAttr() || evaluate::isCopyOfRecord(argument) ||
        (isGroupMemory(argument, after) && original.function->hasKernelCallingConv() &&
         (argument.getArgNo() >= original.function->arg_size() ||
          !isOnlyWritten(*original.function->getArg(argument.getArgNo())))))
      conditions.scratchParameters.insert(evaluate::inputName(argument));
  }
  const auto setAside = [&](const llvm::GlobalVariable& global) {
    conditions.scratchGlobals.insert(global.getName().str());
    // IR often reads group memory that it never wrote, to stay short.
    if (!edited.program.isPrepared || !isGroupMemory(global, after))
      conditions.unsampled.insert(global.getName().str());
  };
  for (const llvm::GlobalVariable& global : before.globals())
    if (isPrivate(global))
      setAside(global);
  for (llvm::GlobalVariable& global : after.globals()) {
    const llvm::GlobalVariable* namesake = before.getNamedGlobal(global.getName());
    // A new variable must not take the place of a result that has the same name.
    const bool hides =
        namesake && isPrivate(global) && !global.isConstant() && !isPrivate(*namesake);
    if (hides)
      global.setName(global.getName() + "'");
    if (hides || !namesake)
      setAside(global);
  }
  return conditions;
}

bool takesOnlyNumbers(const llvm::Function& function) {
  bool usesGlobals = false;
  forEachReached(function, [&](const llvm::Instruction& instruction) {
    for (const llvm::Value* operand : instruction.operand_values())
      if (const auto* global =
              llvm::dyn_cast<llvm::GlobalVariable>(operand->stripInBoundsOffsets()))
        usesGlobals |= !global->isConstant();
  });
  return !usesGlobals && llvm::none_of(function.args(), [](const llvm::Argument& argument) {
    return argument.getType()->isPointerTy();
  });
}

bool isDeclaredUnsigned(const llvm::Argument& parameter) {
  const llvm::DILocalVariable* variable = evaluate::variableOf(parameter);
  const evaluate::ShapePointer shape = variable ? evaluate::shapeOf(variable->getType()) : nullptr;
  return shape && shape->kind == evaluate::Shape::Kind::Unsigned;
}

std::set<double> thresholdsOf(const llvm::Function& function) {
  std::set<double> found;
  forEachReached(function, [&](const llvm::Instruction& test) {
    // <ctype.h> compares with constants that the code does not show.
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&test); call && asksAboutLetter(*call))
      found.insert({' ', '.', '5', 'E', 'e'});
    // A phi is nearly always a loop's counter.
    if (!llvm::isa<llvm::CmpInst, llvm::SwitchInst>(test) ||
        llvm::isa<llvm::PHINode>(test.getOperand(0)))
      return;
    std::vector<const llvm::Value*> sides(test.value_op_begin(), test.value_op_end());
    if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&test))
      for (const auto& each : choice->cases())
        sides.push_back(each.getCaseValue());
    for (const llvm::Value* side : sides) {
      const auto* real = llvm::dyn_cast<llvm::ConstantFP>(side);
      if (real && real->getType()->getScalarSizeInBits() <= 64 &&
          real->getValue().isFiniteNonZero())
        found.insert(real->getValue().convertToDouble());
      const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(side);
      if (!integer || !integer->getValue().isSignedIntN(32) || integer->getValue().isSignedIntN(3))
        continue;
      const auto number = static_cast<double>(integer->getSExtValue());
      found.insert({number - 1, number, number + 1});
    }
  });
  return found;
}

bool usesShorts(const llvm::Function& function) {
  bool found = false;
  forEachReached(function, [&](const llvm::Instruction& instruction) {
    found |= instruction.getType()->isIntegerTy(16);
  });
  return found;
}

bool countsInBytes(const llvm::Function& function) {
  bool found = false;
  forEachReached(function, [&](const llvm::Instruction& instruction) {
    const auto* narrowed = llvm::dyn_cast<llvm::TruncInst>(&instruction);
    const auto* sum =
        llvm::dyn_cast<llvm::Instruction>(narrowed ? narrowed->getOperand(0) : &instruction);
    found |=
        instruction.getType()->isIntegerTy(8) && sum && sum->getOpcode() == llvm::Instruction::Add;
  });
  return found;
}

bool mayFailWhenLarge(const llvm::Function& original, const llvm::Function& edited) {
  return !newLargeNumbers(original, edited).empty();
}

std::vector<std::uint64_t> newLargeNumbers(const llvm::Function& original,
                                           const llvm::Function& edited) {
  std::vector<std::uint64_t> numbers;
  std::ranges::set_difference(largeNumbersIn(edited), largeNumbersIn(original),
                              std::back_inserter(numbers));
  return numbers;
}

int narrowCounterIn(const llvm::Function& function) {
  const auto isWidened = [](const llvm::Value* value) {
    return llvm::isa<llvm::SExtInst, llvm::ZExtInst>(value) &&
           llvm::cast<llvm::CastInst>(value)->getSrcTy()->getScalarSizeInBits() < 32;
  };
  int line = 0;
  forEachReached(function, [&](const llvm::Instruction& test) {
    const llvm::StringRef block = test.getParent()->getName();
    if (!llvm::isa<llvm::ICmpInst>(test) || !block.contains(".cond"))
      return;
    for (const int side : {0, 1})
      if (const llvm::Value* bound = test.getOperand(1 - side);
          isWidened(test.getOperand(side)) &&
          llvm::isa<llvm::PHINode>(withoutOffsets(test.getOperand(side))) &&
          llvm::isa<llvm::Argument>(withoutOffsets(bound)) && !isWidened(bound))
        line = userLine(test);
  });
  return line;
}

std::vector<GroupSize> groupSizes(const llvm::Function& function,
                                  const std::optional<GroupSize>& launch) {
  if (!function.getParent()->getTargetTriple().isAMDGCN())
    return {{1, 1, 1}};
  if (const std::optional<GroupSize> required = requiredSize(function))
    return {*required};
  std::vector<GroupSize> sizes = usualGroupSizes(function);
  if (launch && llvm::all_of(*launch, [](int side) { return side > 0 && side <= largestGroup; }) &&
      (*launch)[0] * (*launch)[1] * (*launch)[2] <= largestGroup)
    sizes.insert(sizes.begin(), *launch);
  return sizes;
}

} // namespace passwalk::likeness
