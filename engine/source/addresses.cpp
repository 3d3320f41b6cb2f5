// What pointers point to, and what accesses touch.

#include "engine/frontend/lines.h"
#include "engine/source/built_ins.h"
#include "engine/source/phrase.h"
#include "engine/source/speller.h"
#include "engine/trace/say.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

#include <numeric>

namespace passwalk::source {
namespace {

using Form = Target::Form;
using llvm::dyn_cast;
using llvm::isa;

const llvm::DataLayout* layoutOf(const llvm::Value& value) {
  if (const auto* instruction = dyn_cast<llvm::Instruction>(&value))
    return &instruction->getDataLayout();
  const auto* global = dyn_cast<llvm::GlobalValue>(llvm::getUnderlyingObject(&value));
  return global ? &global->getDataLayout() : nullptr;
}

std::int64_t bytesOf(const llvm::Type& type, const llvm::DataLayout& layout) {
  return layout.getTypeStoreSize(const_cast<llvm::Type*>(&type)).getKnownMinValue();
}

Target temporary() {
  return {phrase("a temporary"), Form::Inside, {}, Owner::Temporary};
}

/// The part of a variable that its holder stands for.
Target heldTarget(const Holder& holder) {
  return {
      holder.variable->name, Form::Object, holder.type, Owner::User, {.constant = holder.offset}};
}

/// The memory that one instruction touches.
struct Touch {
  const llvm::Value* pointer = nullptr;
  Direction direction = Direction::Write;
  /// Null for a copy.
  const llvm::Type* type = nullptr;
};

Touch touchOf(const llvm::Instruction& instruction, Direction side) {
  if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
    return {pointer, isa<llvm::LoadInst>(instruction) ? Direction::Read : Direction::Write,
            llvm::getLoadStoreType(&instruction)};
  if (isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    return {instruction.getOperand(0), Direction::Write, instruction.getOperand(1)->getType()};
  if (const auto* copy = dyn_cast<llvm::AnyMemTransferInst>(&instruction);
      copy && side == Direction::Read)
    return {copy->getRawSource(), side};
  for (const llvm::Value* operand : instruction.operand_values())
    if (operand->getType()->isPointerTy() && !isa<llvm::Function>(operand))
      return {operand, instruction.mayWriteToMemory() ? Direction::Write : Direction::Read};
  return {};
}

int laterLoads(const llvm::Value& pointer, int line, int hops = 6) {
  int most = 0;
  for (const llvm::User* user : pointer.users()) {
    const auto* next = dyn_cast<llvm::Instruction>(user);
    if (next && hops > 0 && next->getType()->isPointerTy() &&
        isa<llvm::GetElementPtrInst, llvm::LoadInst>(next) &&
        (userLine(*next) == line || userLine(*next) == 0))
      most = std::max(most, isa<llvm::LoadInst>(next) + laterLoads(*next, line, hops - 1));
  }
  return most;
}

int laterLoads(const llvm::Instruction& access) {
  return access.getType()->isPointerTy() ? laterLoads(access, userLine(access)) : 0;
}

} // namespace

const llvm::Value* onlyValueIn(const llvm::LoadInst& load) {
  if (!isa<llvm::AllocaInst>(load.getPointerOperand()))
    return nullptr;
  const llvm::Value* stored = nullptr;
  for (const llvm::User* user : load.getPointerOperand()->users()) {
    const auto* store = dyn_cast<llvm::StoreInst>(user);
    if (store && !stored && store->getPointerOperand() == load.getPointerOperand())
      stored = store->getValueOperand();
    else if (!isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user))
      return nullptr;
  }
  return stored && stored->getType() == load.getType() ? stored : nullptr;
}

Target Speller::target(const llvm::Value& pointer) {
  if (!spend())
    return {unknownMemory(pointer), Form::Inside};
  if (isa<llvm::AddrSpaceCastOperator, llvm::FreezeInst>(pointer))
    return target(*llvm::cast<llvm::User>(pointer).getOperand(0));
  const auto* element = dyn_cast<llvm::GEPOperator>(&pointer);
  const llvm::DataLayout* layout = element ? layoutOf(pointer) : nullptr;
  if (!layout)
    return asCast(rootTarget(pointer), pointer);
  Target found = target(*element->getPointerOperand());
  const unsigned width = layout->getIndexTypeSizeInBits(pointer.getType());
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indices;
  llvm::APInt constant(width, 0);
  if (width > 64 || pointer.getType()->isVectorTy() ||
      !element->collectOffset(*layout, width, indices, constant)) {
    found.offset.add(Linear::of({std::string(unknown)}));
    return found;
  }
  for (const auto& [index, scale] : indices)
    found.offset.add(sum(*index), scale.getSExtValue());
  found.offset.add({.constant = constant.getSExtValue()});
  return found;
}

/// `*p` is no C if `p` is a `void *`, and a cast leaves no instruction.
Target Speller::asCast(Target found, const llvm::Value& pointer) const {
  if (found.form != Form::Pointer || found.type.kind() != Type::Kind::Unknown ||
      style_ == Style::Arrays)
    return found;
  const auto* argument = dyn_cast<llvm::Argument>(&pointer);
  const auto* instruction = dyn_cast<llvm::Instruction>(&pointer);
  const llvm::DISubprogram* function = argument      ? argument->getParent()->getSubprogram()
                                       : instruction ? instruction->getFunction()->getSubprogram()
                                                     : nullptr;
  if (const Cast* cast = function ? index_.castOf(*function, found.name) : nullptr) {
    found.name = cast->text;
    found.type = cast->pointee;
  }
  return found;
}

Target Speller::rootTarget(const llvm::Value& pointer) {
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(&pointer))
    return globalTarget(*global);
  const auto* instruction = dyn_cast<llvm::Instruction>(&pointer);
  const bool isMerge = isa<llvm::PHINode, llvm::SelectInst>(pointer);
  if (isMerge && (style_ == Style::Arrays || isa<llvm::SelectInst>(pointer)))
    if (Target start = mergedTarget(*instruction); start.form != Form::Inside)
      return start;
  if (const std::optional<Holder> holder = ownHolder(index_, pointer);
      holder && holder->indirections > 0) {
    // The alloca of a reference holds an address that the user cannot name.
    if (holder->indirections > 1)
      return {holder->variable->name, Form::Object, {}, Owner::Temporary};
    return heldTarget(*holder);
  }
  if (const std::optional<Cell> held = heldCell(pointer))
    return targetIn(*held);
  if (const auto* load = dyn_cast<llvm::LoadInst>(&pointer))
    return loadedTarget(*load);
  if (!index_.hasSource())
    return {irName(pointer)};
  if (isMerge) {
    const Target start = mergedTarget(*instruction);
    return isPhrase(start.name) ? keeperOf(*instruction, 0).value_or(start) : start;
  }
  if (const auto* call = dyn_cast<llvm::CallBase>(&pointer)) {
    if (const llvm::Value* same = llvm::getArgumentAliasingToReturnedPointer(call, false))
      return target(*same);
    if (call->getCalledOperand()->getName().starts_with("__ctype_") && index_.hasSource())
      return {phrase("place of the ctype.h table"), Form::Inside};
    if (const std::optional<Quote> written = quoteCall(index_, *call))
      return targetIn({written->text, written->type});
    if (std::optional<Target> kept = keeperOf(*call, 2))
      return *kept;
  }
  if (const auto* argument = dyn_cast<llvm::Argument>(&pointer);
      argument && argument->hasStructRetAttr())
    return {phrase("returned value"), Form::Inside};
  return isa<llvm::AllocaInst>(pointer) ? temporary()
                                        : Target{unknownMemory(pointer), Form::Inside};
}

/// Fresh memory goes by the variable or the container that its address is put in.
std::optional<Target> Speller::keeperOf(const llvm::Instruction& pointer, int hops) {
  const std::int64_t bytes = bytesOf(*pointer.getType(), pointer.getDataLayout());
  std::vector<Cell> cells;
  for (const Holder& holder : holdersOf(index_, pointer))
    if (holder.indirections == 0)
      cells.push_back(cellOf(heldTarget(holder), bytes));
  for (const llvm::User* user : pointer.users())
    if (const auto* store = dyn_cast<llvm::StoreInst>(user);
        store && store->getValueOperand() == &pointer && open_.insert(store).second) {
      cells.push_back(cellOf(target(*store->getPointerOperand()), bytes));
      open_.erase(store);
    }
  for (const Cell& cell : cells)
    if (cell.role != Cell::Role::End && !hasPhrase(cell.text))
      return targetIn(cell);
  for (const llvm::User* user : pointer.users())
    if (const auto* merge = dyn_cast<llvm::PHINode>(user);
        merge && hops > 0 && merge->getParent() != pointer.getParent() &&
        llvm::none_of(merge->incoming_values(), [&](const llvm::Value* way) {
          return way != merge && llvm::getUnderlyingObject(way) == merge;
        }))
      if (std::optional<Target> kept = keeperOf(*merge, hops - 1))
        return kept;
  return std::nullopt;
}

std::string Speller::unknownMemory(const llvm::Value& pointer) const {
  if (!index_.hasSource())
    return irName(pointer);
  const int line = lineBehind(pointer);
  return phrase(line > 0 ? say("memory reached from line {}", line) : "compiler's own memory");
}

Target Speller::globalTarget(const llvm::GlobalVariable& global) {
  if (!index_.hasSource())
    return {irName(global),
            global.getValueType()->isAggregateType() ? Form::Elements : Form::Object};
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> descriptions;
  global.getDebugInfo(descriptions);
  const llvm::DIVariable* described =
      descriptions.empty() ? nullptr : descriptions[0]->getVariable();
  const Variable* variable = described ? index_.variable(*described) : nullptr;
  if (!variable)
    variable = index_.global(global.getName().str());
  if (variable)
    return {variable->name, Form::Object, variable->type};
  if (described && !described->getName().empty() && !described->getName().starts_with('_'))
    return {described->getName().str(), Form::Object};
  if (global.isConstant())
    return {phrase(global.getName().starts_with(".str") ? "a string" : "a constant"), Form::Inside};
  if (global.getName().starts_with('_') || global.getName().contains('.'))
    return {phrase("a variable of the library's"), Form::Inside};
  return {global.getName().str(), Form::Object};
}

/// A pointer that walks through one array, or is one of several places in it.
Target Speller::mergedTarget(const llvm::Instruction& merge) {
  Target nowhere{unknownMemory(merge), Form::Inside};
  if (!open_.insert(&merge).second)
    return nowhere;
  const llvm::scope_exit close([&] { open_.erase(&merge); });
  std::optional<Target> found;
  std::int64_t stride = 0;
  for (const llvm::Value* way :
       llvm::drop_begin(merge.operand_values(), isa<llvm::SelectInst>(merge))) {
    if (isa<llvm::ConstantPointerNull, llvm::UndefValue>(way))
      continue;
    llvm::APInt step(merge.getDataLayout().getIndexTypeSizeInBits(merge.getType()), 0);
    if (open_.contains(way->stripAndAccumulateConstantOffsets(merge.getDataLayout(), step, true))) {
      stride = std::gcd(stride, step.getSExtValue());
      continue;
    }
    if (open_.contains(llvm::getUnderlyingObject(way))) {
      stride = 1;
      continue;
    }
    if (const Target next = target(*way); !found) {
      found = next;
    } else if (next.name != found->name) {
      // The next node of a list is reached from this one, whose name is still open.
      const bool isOnward = isPhrase(next.name) && found->form == Form::Inside;
      if (isPhrase(found->name) && next.form == Form::Inside)
        found = next;
      else if (!isOnward)
        return nowhere;
    } else if (!Linear(next.offset).add(found->offset, -1).isZero()) {
      stride = 1;
    }
  }
  if (found && stride != 0)
    found->offset.add(Linear::of({std::string(unknown), stride}));
  return found.value_or(nowhere);
}

Target Speller::loadedTarget(const llvm::LoadInst& load) {
  const std::optional<Holder> slot = isa<llvm::AllocaInst>(load.getPointerOperand())
                                         ? ownHolder(index_, *load.getPointerOperand())
                                         : std::nullopt;
  if (const llvm::Value* stored = onlyValueIn(load); stored && (!slot || slot->depth > 0))
    return target(*stored);
  if (slot && slot->indirections > 1)
    return {slot->variable->name, Form::Object, slot->type};
  Cell cell = loadedCell(load);
  // Types tell an array's name better than an accessor's call does, and a quote tells it better
  // than a guess.
  if (cell.role == Cell::Role::Plain || cell.text.find(unknown) != std::string::npos)
    if (const auto written = quote(load.getDebugLoc().get(), Direction::Read,
                                   load.getPointerOperand(), load.getType(), laterLoads(load));
        written && written->type.kind() == Type::Kind::Pointer &&
        (style_ != Style::Arrays || cell.type.kind() != Type::Kind::Pointer ||
         written->text.ends_with(']')))
      cell = {written->text, written->type};
  return targetIn(cell);
}

std::optional<Cell> Speller::heldCell(const llvm::Value& value) {
  const std::optional<Holder> holder = ownHolder(index_, value);
  if (!holder || holder->indirections > 0)
    return std::nullopt;
  const auto* argument = dyn_cast<llvm::Argument>(&value);
  const llvm::DataLayout& layout =
      argument ? argument->getParent()->getDataLayout() : *layoutOf(value);
  const std::int64_t bytes = bytesOf(*value.getType(), layout);
  return cellOf(heldTarget(*holder), holder->bytes > 0 ? std::min(bytes, holder->bytes) : bytes);
}

Cell Speller::loadedCell(const llvm::LoadInst& load) {
  return cellOf(target(*load.getPointerOperand()), bytesOf(*load.getType(), load.getDataLayout()));
}

std::optional<Quote> Speller::quote(const llvm::DILocation* location, Direction direction,
                                    const llvm::Value* pointer, const llvm::Type* type,
                                    int laterLoads) {
  Clues clues{direction, type, "", laterLoads};
  if (pointer) {
    // A variable's own slot shares its place with the expressions that start from the variable.
    const llvm::Value* object = llvm::getUnderlyingObject(pointer);
    const std::optional<Holder> holder = ownHolder(index_, *object);
    if (isa<llvm::AllocaInst>(object) && (!holder || pointer->stripPointerCasts() == object) &&
        (!holder || holder->indirections > 1 || holder->type.kind() == Type::Kind::Pointer))
      return std::nullopt;
    if (holder)
      clues.root = holder->variable->name;
    else if (const auto* global = dyn_cast<llvm::GlobalVariable>(object))
      clues.root = globalTarget(*global).name;
  }
  return quoteCell(index_, location, clues);
}

Access Speller::access(const llvm::Instruction& instruction, Direction side) {
  if (const std::optional<std::string> builtIn = builtInText(index_, instruction))
    return {*builtIn, *builtIn, Owner::Temporary, false, userLine(instruction)};
  const Touch touch = touchOf(instruction, side);
  if (!touch.pointer)
    return {.text = madeFrom(instruction), .line = userLine(instruction)};
  std::int64_t bytes = touch.type ? bytesOf(*touch.type, instruction.getDataLayout()) : 0;
  if (const auto* copy = dyn_cast<llvm::AnyMemIntrinsic>(&instruction))
    if (const auto* length = dyn_cast<llvm::ConstantInt>(copy->getLength()))
      bytes = length->getLimitedValue(INT32_MAX);
  const llvm::SaveAndRestore style(style_, style_ == Style::Arrays ? style_ : Style::Variables);
  const Target start = target(*touch.pointer);
  // A copy of a struct is not one of its only member.
  const Cell cell = cellOf(start, !touch.type && cellOf(start, 0).type.bytes() == bytes &&
                                          start.form == Form::Object
                                      ? 0
                                      : bytes);
  Access found{cell.text, cell.array.name, cell.owner, false, userLine(instruction)};
  // A parameter that lives in memory is put there at the head of its function.
  if (const llvm::DISubprogram* function = instruction.getFunction()->getSubprogram();
      found.line == 0 && function && isa<llvm::StoreInst>(instruction) &&
      isa<llvm::Argument>(instruction.getOperand(0)) && isInUserFile(*function))
    found.line = static_cast<int>(function->getLine());
  // The load of a closure's or an object's own pointer lies at the expression that it serves.
  if (cell.type.kind() == Type::Kind::Reference)
    found.text = phrase("address of " + cell.text);
  if (cell.type.kind() == Type::Kind::Reference || cell.text == "this")
    return found;
  const auto written = quote(instruction.getDebugLoc().get(), touch.direction, touch.pointer,
                             touch.type, laterLoads(instruction));
  // A store to a bit-field first loads its neighbours, in order to put them back.
  if (!written && instruction.getName().starts_with("bf.load"))
    if (const auto field =
            quote(instruction.getDebugLoc().get(), Direction::Write, touch.pointer, touch.type))
      found.text = phrase("bits beside " + field->text);
  // A struct that is copied member by member has one place for them all.
  const bool isMemberOfQuote =
      written && written->type.kind() == Type::Kind::Record && touch.type &&
      bytes < written->type.bytes() &&
      (((cell.type.bytes() == bytes || isHalf(cell)) && !hasPhrase(cell.text)) ||
       cell.owner == Owner::Container);
  if (written && !isMemberOfQuote)
    found = {written->text, isPhrase(found.array) ? written->root : found.array, Owner::User, true,
             written->line};
  return found;
}

} // namespace passwalk::source
