#include "engine/labs/vectorize/facts/size_inputs.h"

#include "engine/evaluate/evaluator.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <map>

namespace passwalk::vectorize {
namespace {

using ParameterKind = Parameter::Kind;
using Values = llvm::SetVector<const llvm::Value*>;

/// What was stored in the variable that a load reads. OpenMP hands its bounds over that way.
std::vector<const llvm::Value*> storedFor(const llvm::LoadInst& load) {
  std::vector<const llvm::Value*> values;
  if (llvm::isa<llvm::AllocaInst>(load.getPointerOperand()))
    for (const llvm::User* user : load.getPointerOperand()->users())
      if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
        values.push_back(store->getValueOperand());
  return values;
}

/// Adds all that the values are computed from, as far back as loads and calls.
Values withIngredients(Values values) {
  for (std::size_t next = 0; next < values.size(); ++next)
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(values[next]))
      values.insert_range(storedFor(*load));
    else if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(values[next]);
             instruction && (!llvm::isa<llvm::CallBase>(instruction) ||
                             llvm::isa<llvm::IntrinsicInst>(instruction)))
      values.insert_range(instruction->operand_values());
  return values;
}

/// What each part of a loop depends on.
struct Slices {
  explicit Slices(const llvm::Loop& loop) {
    for (const llvm::BasicBlock* block : loop.blocks())
      for (const llvm::Instruction& instruction : *block) {
        all.insert_range(instruction.operand_values());
        if (const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction))
          addresses.insert(address);
        if (instruction.isTerminator() && loop.isLoopExiting(block))
          bounds.insert(&instruction);
      }
    inflow = withIngredients(all);
    const llvm::DominatorTree dominators(*loop.getHeader()->getParent());
    for (const auto* node = dominators[loop.getHeader()]->getIDom(); node; node = node->getIDom())
      all.insert(node->getBlock()->getTerminator());
    for (Values* values : {&bounds, &addresses, &all})
      *values = withIngredients(std::move(*values));
  }

  Values bounds;
  Values addresses;
  Values inflow;
  /// With the conditions on the way to the loop.
  Values all;
};

/// Whether the value is one number that sample data decides, and the loop does not change.
bool isFetched(const llvm::Value& value, const llvm::Loop& loop) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&value)) {
    const llvm::Function* callee = call->getCalledFunction();
    return callee && callee->isDeclaration() && !callee->isIntrinsic() && !loop.contains(call) &&
           !callee->getName().starts_with("__kmpc") && !callee->getName().starts_with("omp_");
  }
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (!load || !storedFor(*load).empty() || !loop.isLoopInvariant(load->getPointerOperand()))
    return false;
  // The last bit of a `std::vector<bool>` goes with its size.
  if (const auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(load->getPointerOperand());
      member && member->getName().starts_with("_M_offset"))
    return false;
  const auto* global =
      llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(load->getPointerOperand()));
  return !global || !global->hasInitializer() || global->getInitializer()->isNullValue();
}

/// Not a cell such as `row[i]`, of which each round of an outer loop reads another.
bool hasFixedPlace(const llvm::Value& value) {
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&value);
  return !address ||
         !llvm::isa<llvm::GEPOperator, llvm::PHINode>(address->stripInBoundsConstantOffsets());
}

bool isComparedWithData(const llvm::Value& value, const llvm::Loop& loop) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    const auto* test = llvm::dyn_cast<llvm::ICmpInst>(user);
    return test && test->isRelational() && loop.contains(test) &&
           llvm::any_of(test->operand_values(), llvm::IsaPred<llvm::LoadInst>);
  });
}

/// The variable that the value ends up in, perhaps converted, or in place of a default.
std::string holderOf(const llvm::Value& value, const source::Names& names) {
  std::string name = names.variable(value);
  for (const llvm::User* user : value.users())
    if (name.empty() && llvm::isa<llvm::CastInst>(user))
      name = holderOf(*user, names);
    else if (name.empty() && llvm::isa<llvm::PHINode>(user))
      name = names.variable(*user);
  return name;
}

std::string spellingOf(const llvm::Value& value, const source::Names& names) {
  const std::string holder = holderOf(value, names);
  return holder.empty() ? names.value(value) : holder;
}

/// An option's name has no spaces.
std::string sliderName(const llvm::Value& value, const source::Names& names) {
  std::string name = spellingOf(value, names);
  std::erase(name, ' ');
  const auto isPlain = [](char letter) { return llvm::isPrint(letter) && letter != '='; };
  return !name.empty() && std::ranges::all_of(name, isPlain) ? name : "count";
}

void addFetched(std::vector<SizeInput>& inputs, const llvm::Loop& loop, const Slices& slices,
                const source::Names& names) {
  std::map<std::string, std::vector<const llvm::Value*>> sources;
  for (const llvm::Value* value : slices.all) {
    if (!value->getType()->isIntegerTy() || !isFetched(*value, loop))
      continue;
    const std::string name = sliderName(*value, names);
    sources[name].push_back(value);
    const bool bounds = slices.bounds.contains(value);
    if ((bounds || (slices.addresses.contains(value) && hasFixedPlace(*value))) &&
        std::ranges::count(inputs, name, &Parameter::name) == 0)
      inputs.push_back({{.kind = ParameterKind::Integer,
                         .name = name,
                         .bounds = bounds,
                         .label = name == "count" && spellingOf(*value, names) != name
                                      ? source::phrase(name)
                                      : spellingOf(*value, names)}});
  }
  for (SizeInput& input : inputs)
    if (input.kind == ParameterKind::Integer)
      input.sources = sources[input.name];
}

/// `v.size()`, for a vector whose end the bound is made from. In the sample all are as long.
std::string lengthLabel(const auto& bounds, const source::Names& names) {
  std::set<std::string> labels;
  for (const llvm::Value* bound : bounds)
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(bound)) {
      const std::string cell = names.place(*load->getPointerOperand(), 8);
      if (llvm::StringRef vector = cell; vector.consume_back("end()"))
        labels.insert(vector.str() + "size()");
    }
  return labels.empty() ? source::phrase("size") : *labels.begin();
}

} // namespace

std::vector<SizeInput> sizeInputsOf(const llvm::Loop& loop, const LoopFacts& facts,
                                    const source::Names& names) {
  const Slices slices(loop);
  std::vector<SizeInput> inputs;
  for (const Parameter& parameter : facts.parameters)
    if (parameter.kind != ParameterKind::Real && parameter.kind != ParameterKind::Array)
      inputs.push_back({parameter});
  for (const llvm::Argument& argument : loop.getHeader()->getParent()->args())
    if (const auto input =
            std::ranges::find(inputs, evaluate::inputName(argument), &Parameter::name);
        input != inputs.end()) {
      input->matters = slices.all.contains(&argument);
      input->isThreshold = isComparedWithData(argument, loop) &&
                           !slices.addresses.contains(&argument) &&
                           !slices.bounds.contains(&argument);
      input->onlyGuards = !slices.inflow.contains(&argument);
      input->bounds |= facts.tripCount.empty() && slices.bounds.contains(&argument);
    }
  addFetched(inputs, loop, slices, names);
  // `v.size()` is the distance between two pointers.
  const auto isLoadedPointer = [](const llvm::Value* value) {
    return llvm::isa<llvm::LoadInst>(value) && value->getType()->isPointerTy();
  };
  if (llvm::count_if(slices.bounds, isLoadedPointer) > 1 &&
      std::ranges::count(inputs, ParameterKind::VectorLength, &Parameter::kind) == 0 &&
      std::ranges::count(inputs, "size", &Parameter::name) == 0)
    inputs.push_back({{.kind = ParameterKind::VectorLength, .name = "size", .bounds = true}});
  for (SizeInput& input : inputs)
    if (input.kind == ParameterKind::VectorLength)
      input.label = lengthLabel(slices.bounds, names);
  return inputs;
}

} // namespace passwalk::vectorize
