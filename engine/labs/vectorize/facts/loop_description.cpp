#include "engine/evaluate/evaluator.h"
#include "engine/frontend/lines.h"
#include "engine/labs/vectorize/facts/analysis.h"
#include "engine/passes/pipeline.h"

#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::vectorize {
namespace {

std::optional<int> distanceBetween(llvm::Instruction& first, llvm::Instruction& second,
                                   llvm::ScalarEvolution& evolution) {
  const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(
      evolution.getSCEV(llvm::getLoadStorePointerOperand(&first)));
  const auto* stride =
      walk ? llvm::dyn_cast<llvm::SCEVConstant>(walk->getStepRecurrence(evolution)) : nullptr;
  if (!stride || stride->isZero())
    return std::nullopt;
  const std::optional<llvm::APInt> bytes = evolution.computeConstantDifference(
      evolution.getSCEV(llvm::getLoadStorePointerOperand(&second)), walk);
  if (!bytes)
    return std::nullopt;
  return bytes->sdiv(stride->getAPInt()).abs().getLimitedValue(INT_MAX);
}

std::vector<Dependence> limitingDependences(llvm::Loop& loop, Pipeline& pipeline,
                                            const source::Names& names) {
  using Found = llvm::MemoryDepChecker::Dependence;
  llvm::Function& function = *loop.getHeader()->getParent();
  const llvm::MemoryDepChecker& checker =
      pipeline.get<llvm::LoopAccessAnalysis>(function).getInfo(loop).getDepChecker();
  std::vector<Dependence> dependences;
  if (!checker.getDependences())
    return dependences;
  for (const Found& found : *checker.getDependences()) {
    if (found.Type == Found::NoDep || found.Type == Found::Forward)
      continue;
    llvm::Instruction& first = *found.getSource(checker);
    llvm::Instruction& second = *found.getDestination(checker);
    dependences.push_back(
        {names.access(first).text, names.access(second).text,
         distanceBetween(first, second, pipeline.get<llvm::ScalarEvolutionAnalysis>(function)),
         userLine(second)});
  }
  return dependences;
}

/// The values that a trip count is computed from.
std::vector<const llvm::Value*> ingredients(const llvm::SCEV& count) {
  std::vector<const llvm::Value*> values;
  if (!llvm::isa<llvm::SCEVCouldNotCompute>(count))
    llvm::SCEVExprContains(&count, [&](const llvm::SCEV* part) {
      if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part))
        values.push_back(unknown->getValue());
      return false;
    });
  return values;
}

std::vector<Parameter> scalarParameters(const llvm::Function& function,
                                        const std::vector<const llvm::Value*>& bounds) {
  std::vector<Parameter> parameters;
  std::string firstPointer;
  for (const llvm::Argument& argument : function.args()) {
    const std::string name = evaluate::inputName(argument);
    const bool isBound = llvm::is_contained(bounds, &argument);
    if (argument.getType()->isIntegerTy() && !argument.use_empty())
      parameters.push_back({Parameter::Kind::Integer, name, isBound});
    else if (argument.getType()->isFloatingPointTy())
      parameters.push_back({Parameter::Kind::Real, name});
    else if (isBound && !firstPointer.empty())
      parameters.push_back({Parameter::Kind::EndPointer, name, true, firstPointer});
    else if (isBound)
      firstPointer = name;
  }
  bool hasLength = false;
  for (const llvm::Value* bound : bounds) {
    const llvm::Value* source = llvm::getLoadStorePointerOperand(bound);
    if (llvm::isa_and_present<llvm::GlobalVariable>(source) && bound->getType()->isIntegerTy())
      parameters.push_back({Parameter::Kind::Integer, source->getName().str(), true, "", true});
    else if (source && bound->getType()->isPointerTy() && !std::exchange(hasLength, true))
      parameters.push_back({Parameter::Kind::VectorLength, "size", true});
  }
  return parameters;
}

void addArrays(std::vector<Parameter>& parameters, const llvm::Loop& loop) {
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& instruction : *block) {
      llvm::SmallVector<const llvm::Value*> objects;
      if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
        llvm::getUnderlyingObjects(pointer, objects);
      for (const llvm::Value* object : objects) {
        const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
        const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object);
        const std::string name =
            argument ? evaluate::inputName(*argument) : object->getName().str();
        if (((argument && name != "this" && !argument->hasStructRetAttr()) ||
             (global && !global->isConstant())) &&
            std::ranges::count(parameters, name, &Parameter::name) == 0)
          parameters.push_back(
              {.kind = Parameter::Kind::Array, .name = name, .isGlobal = !argument});
      }
    }
}

std::string labelOf(const Parameter& parameter, const llvm::Function& function,
                    const source::Names& names) {
  const llvm::Value* value = function.getParent()->getNamedGlobal(parameter.name);
  for (const llvm::Argument& argument : function.args())
    if (!parameter.isGlobal && evaluate::inputName(argument) == parameter.name)
      value = &argument;
  // Only the compiler's own names, such as `v.coerce0` and `_ZL1n`, need a translation.
  if (!value || (!value->getName().contains('.') && !value->getName().starts_with("_Z")))
    return parameter.name;
  return parameter.kind == Parameter::Kind::Array ? names.array(*value).name
         : parameter.isGlobal                     ? names.place(*value)
                                                  : names.value(*value);
}

std::vector<std::int64_t> soughtBy(const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  std::vector<std::int64_t> constants;
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& test : *block)
      if (const llvm::APInt* constant = nullptr;
          match(&test,
                m_SpecificICmp(llvm::CmpInst::ICMP_EQ, m_Load(m_Value()), m_APInt(constant))) &&
          constant->isSignedIntN(64))
        constants.push_back(constant->getSExtValue());
      // Sample data ends at 9, and would never pass such a test.
      else if (llvm::CmpPredicate sign;
               match(&test, m_ICmp(sign, m_Load(m_Value()), m_APInt(constant))) &&
               llvm::ICmpInst::isGT(sign) && constant->sge(9) && constant->slt(10'000))
        constants.push_back(constant->getSExtValue() + 1);
  return constants;
}

} // namespace

int lineOfLoop(const llvm::Loop* loop) {
  int line = userLine(loop->getStartLoc().get());
  for (const llvm::BasicBlock* block : loop->blocks())
    for (const llvm::Instruction& instruction : *block)
      line = line > 0 ? line : userLine(instruction);
  return line;
}

LoopFacts describeLoop(llvm::Loop& loop, Pipeline& pipeline, const source::Names& names) {
  llvm::Function& function = *loop.getHeader()->getParent();
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  llvm::PredicatedScalarEvolution predicated(evolution, loop);
  const llvm::SCEV* backEdges = predicated.getBackedgeTakenCount();
  LoopFacts facts{.line = lineOfLoop(&loop),
                  .body = listBody(loop, names),
                  .phis = classifyPhis(loop, pipeline, names),
                  .dependences = limitingDependences(loop, pipeline, names),
                  .parameters = scalarParameters(
                      function, ingredients(*predicated.getSymbolicMaxBackedgeTakenCount()))};
  addArrays(facts.parameters, loop);
  for (Parameter& parameter : facts.parameters)
    parameter.label = labelOf(parameter, function, names);
  facts.savesSize = function.hasOptSize();
  const auto& target = pipeline.get<llvm::TargetIRAnalysis>(function);
  facts.hasVectorRegisters = target.getNumberOfRegisters(target.getRegisterClassForType(true)) > 0;
  facts.algorithm = names.loop(loop).algorithm;
  if (!llvm::isa<llvm::SCEVCouldNotCompute>(backEdges))
    facts.sought = soughtBy(loop);
  // A loop that still tests at its top makes one test more than it makes trips.
  const bool testsFirst = loop.getExitingBlock() == loop.getHeader() && !loop.isRotatedForm();
  if (!llvm::isa<llvm::SCEVCouldNotCompute>(backEdges))
    facts.tripCount = names.value(*evolution.getAddExpr(
        backEdges, evolution.getConstant(backEdges->getType(), testsFirst ? 0 : 1)));
  return facts;
}

} // namespace passwalk::vectorize
