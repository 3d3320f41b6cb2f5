// Values as expressions. Arithmetic is rebuilt and never quoted: passes turn `i < n` into
// `i + 1 == n`, and leave its location as it was.

#include "engine/frontend/lines.h"
#include "engine/passes/ir_text.h"
#include "engine/source/bare_name.h"
#include "engine/source/built_ins.h"
#include "engine/source/names.h"
#include "engine/source/speller.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::source {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

/// The fewest digits that tell the number from its neighbours.
std::string realText(llvm::APFloat number) {
  const bool isNarrow = llvm::APFloat::getSizeInBits(number.getSemantics()) <= 32;
  bool isInexact = false;
  number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  const double wide = number.convertToDouble();
  return isNarrow ? fmt::format("{}", static_cast<float>(wide)) : fmt::format("{}", wide);
}

std::optional<std::string> constantText(const llvm::Value& value) {
  if (const auto* number = dyn_cast<llvm::ConstantInt>(&value))
    return number->getBitWidth() > 1 ? llvm::toString(number->getValue(), 10, true)
           : number->isOne()         ? "true"
                                     : "false";
  if (const auto* number = dyn_cast<llvm::ConstantFP>(&value))
    return number->isNaN() ? "NaN" : realText(number->getValue());
  if (isa<llvm::ConstantPointerNull>(value))
    return "NULL";
  if (isa<llvm::UndefValue>(value))
    return phrase("no value yet");
  if (const auto* lanes = dyn_cast<llvm::Constant>(&value);
      lanes && value.getType()->isVectorTy() && lanes->getSplatValue())
    return constantText(*lanes->getSplatValue());
  return std::nullopt;
}

/// `','` or `0xff`, if the line has the number in just that one spelling. Otherwise empty.
std::string spellingOf(const Index& index, const llvm::APInt& number, const llvm::DILocation* at) {
  std::set<std::string> spellings;
  if (at && number.getBitWidth() > 1)
    for (const Literal& literal : index.literalsOnLineOf(*at))
      if (literal.value == number.getLimitedValue())
        spellings.insert(literal.spelling);
  return spellings.size() == 1 ? *spellings.begin() : "";
}

/// In an unrolled loop, `x - x` could be of two trips, and `x == x` of two calls of one helper.
bool joinsNamesakes(const Instruction& operation) {
  const llvm::Value* left = operation.getOperand(0);
  const llvm::Value* right = operation.getOperand(1);
  if (operation.getOpcode() == Instruction::Mul || operation.getOpcode() == Instruction::FMul)
    return false;
  return isa<llvm::PHINode>(left) && isa<llvm::PHINode>(right)
             ? left != right
             : isa<llvm::LoadInst>(left) && isa<llvm::LoadInst>(right) &&
                   llvm::getLoadStorePointerOperand(left) !=
                       llvm::getLoadStorePointerOperand(right);
}

/// Whether it is worked out from the distance between two addresses.
bool measuresAddresses(const llvm::Value& value, int depth = 5) {
  const auto* operation = dyn_cast<llvm::BinaryOperator>(&value);
  return isa<llvm::PtrToIntOperator>(value) ||
         (operation && depth > 0 && measuresAddresses(*operation->getOperand(0), depth - 1));
}

/// Of a parameter that has no record of its own, as where its address is taken.
std::optional<std::string> parameterName(const Index& index, const llvm::Value& value) {
  if (isa<llvm::Argument>(value))
    for (const llvm::User* user : value.users())
      if (isa<llvm::StoreInst>(user) && isa<llvm::AllocaInst>(user->getOperand(1)))
        if (const std::optional<Holder> home = ownHolder(index, *user->getOperand(1));
            home && home->isParameter && home->variable->name == value.getName())
          return home->variable->name;
  // After `n--` at the top of a function, no record is left of the value that `n` came with.
  const auto* argument = dyn_cast<llvm::Argument>(&value);
  const llvm::DISubprogram* owner = argument ? argument->getParent()->getSubprogram() : nullptr;
  if (owner && index.isUsers(*owner))
    for (const llvm::DINode* node : owner->getRetainedNodes())
      if (const auto* variable = dyn_cast<llvm::DILocalVariable>(node);
          variable && variable->isParameter() && !variable->isArtificial() && value.hasName() &&
          variable->getName() == value.getName())
        return value.getName().str();
  return std::nullopt;
}

/// Spelled out again, as in `*s++ == ' '` or `min(next(), low)`, it would seem to happen again.
bool hasEffect(const llvm::Value& value, const std::string& text) {
  const auto* call = dyn_cast<llvm::CallBase>(&value);
  return call ? !isa<llvm::IntrinsicInst>(call) && !call->onlyReadsMemory() &&
                    !call->getMemoryEffects().onlyAccessesErrnoMem()
              : isa<llvm::LoadInst>(value) &&
                    (llvm::StringRef(text).contains("++") || llvm::StringRef(text).contains("--"));
}

/// The variable that is given the value, if only for a while. Rotating a loop copies its test, and
/// leaves the record with one of the copies.
std::optional<std::string> receiverOf(const Index& index, const Instruction& made) {
  // The variable's name may already stand for what it held in the iteration before.
  const auto isUsedLater = [&](const llvm::User* user) {
    const auto* reader = llvm::cast<Instruction>(user);
    return reader->getParent() == made.getParent() && made.comesBefore(reader);
  };
  if (llvm::any_of(made.users(), [&](const llvm::User* user) {
        return isa<llvm::PHINode>(user) && llvm::any_of(user->users(), isUsedLater);
      }))
    return std::nullopt;
  std::vector<const llvm::Value*> copies{&made};
  for (const llvm::User* user : made.users())
    if (isa<llvm::PHINode>(user))
      for (const llvm::Value* way : user->operand_values())
        if (const auto* copy = dyn_cast<Instruction>(way);
            copy && copy->getOpcode() == made.getOpcode() &&
            copy->getDebugLoc().isSameSourceLocation(made.getDebugLoc()))
          copies.push_back(copy);
  for (const llvm::Value* copy : copies)
    for (const Holder& holder : holdersOf(index, *copy))
      if (holder.indirections == 0 && holder.bytes == 0 && !holder.isParameter &&
          holder.depth == 0 && !made.getDebugLoc().getInlinedAt())
        return holder.variable->name;
  return std::nullopt;
}

std::string symbolFor(const std::string& name) {
  static const std::map<std::string, std::string> symbols{
      {"add", "+"}, {"sub", "-"}, {"mul", "*"},  {"div", "/"},  {"rem", "%"}, {"and", "&"},
      {"or", "|"},  {"xor", "^"}, {"shl", "<<"}, {"shr", ">>"}, {"eq", "=="}, {"ne", "!="},
      {"lt", "<"},  {"le", "<="}, {"gt", ">"},   {"ge", ">="}};
  // The first letter may only say signed, unsigned, float or ordered.
  for (const std::string& key : {name, name.substr(1)})
    if (const auto found = symbols.find(key); found != symbols.end())
      return found->second;
  return name;
}

/// LLVM's `ugt` also holds for a NaN, and so is C's `!(a <= b)`, not `a > b`.
const llvm::FCmpInst* negatedTest(const llvm::Value& value) {
  const auto* test = dyn_cast<llvm::FCmpInst>(&value);
  return test && test->getPredicate() >= llvm::CmpInst::FCMP_UGT &&
                 test->getPredicate() <= llvm::CmpInst::FCMP_ULE && !test->hasNoNaNs()
             ? test
             : nullptr;
}

} // namespace

std::string plus(const std::string& left, const std::string& right) {
  return right.starts_with('-') ? say("{} - {}", left, right.substr(1))
                                : say("{} + {}", left, right);
}

std::string symbolOf(const Instruction& instruction) {
  const auto* test = dyn_cast<llvm::CmpInst>(&instruction);
  return symbolFor(test ? llvm::CmpInst::getPredicateName(test->getPredicate()).str()
                        : instruction.getOpcodeName());
}

const llvm::Value* narrowedIn(const llvm::Value& value) {
  using namespace llvm::PatternMatch;
  const llvm::Value* whole = nullptr;
  for (const unsigned shift : {16, 24})
    if (value.getType()->isIntegerTy(32) &&
        match(&value, m_AShr(m_Shl(m_Value(whole), m_SpecificInt(shift)), m_SpecificInt(shift))))
      return whole;
  return nullptr;
}

int lineBehind(const llvm::Value& value, int depth) {
  const auto* instruction = dyn_cast<Instruction>(&value);
  if (!instruction || depth == 0)
    return 0;
  int line = userLine(*instruction);
  for (const llvm::Value* operand : instruction->operand_values())
    line = line > 0 ? line : lineBehind(*operand, depth - 1);
  return line;
}

bool isThreadsBound(const llvm::Value& value) {
  const llvm::Value* slot = llvm::getLoadStorePointerOperand(&value);
  return slot && (slot->getName().starts_with(".omp.lb") || slot->getName().starts_with(".omp.ub"));
}

std::string irName(const llvm::Value& value) {
  return value.hasName() ? value.getName().str() : operandText(value);
}

std::string Speller::madeFrom(const llvm::Value& value) const {
  if (!index_.hasSource())
    return irName(value);
  const int line = lineBehind(value);
  return phrase(line > 0 ? say("a value made from line {}", line) : "a value of the compiler's");
}

std::string Speller::variable(const llvm::Value& value) {
  if (!index_.hasSource())
    return value.hasName() ? irName(value) : "";
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(&value)) {
    const std::string name = globalTarget(*global).name;
    return isPhrase(name) ? "" : name;
  }
  if (const std::optional<Cell> held = heldCell(value))
    return held->text;
  const std::optional<Holder> holder = ownHolder(index_, value);
  return holder ? holder->variable->name : "";
}

std::string Speller::value(const llvm::Value& value, int depth) {
  if (std::optional<std::string> constant = constantText(value))
    return *constant;
  if (const auto* function = dyn_cast<llvm::Function>(&value))
    return bareName(*function);
  if (const std::optional<Linear> counted = inCounterTerms(value))
    return counted->text();
  if (const auto* phi = dyn_cast<llvm::PHINode>(&value))
    return phiName(*phi, depth);
  const auto* instruction = dyn_cast<Instruction>(&value);
  if (!instruction || style_ != Style::Formula)
    if (const std::optional<Cell> held = heldCell(value))
      return held->text == "this" && held->type.element().isClosure()
                 ? phrase("address of the lambda")
                 : held->text;
  if (!spend())
    return std::string(unknown);
  if (!instruction && !index_.hasSource())
    return irName(value);
  if (isa<llvm::CastInst, llvm::FreezeInst, llvm::PtrToIntOperator>(value))
    return this->value(*llvm::cast<llvm::User>(value).getOperand(0), depth);
  if (std::optional<std::string> builtIn = builtInText(index_, value))
    return *builtIn;
  if (const auto* load = dyn_cast<llvm::LoadInst>(&value))
    return asOperand(*load, loaded(*load), depth);
  if (value.getType()->isPointerTy() && !isa<llvm::CallBase, llvm::SelectInst>(value))
    return pointerText(value);
  // What the library allocates is better known by what keeps it.
  if (const auto* made = dyn_cast<llvm::CallBase>(&value); made && style_ != Style::Formula &&
                                                           value.getType()->isPointerTy() &&
                                                           !quoteCall(index_, *made))
    if (const std::optional<Target> kept = keeperOf(*made, 2))
      return addressText(*kept);
  if (!instruction)
    return parameterName(index_, value).value_or(madeFrom(value));
  return asOperand(*instruction,
                   depth == 0 ? std::string(unknown) : computation(*instruction, depth - 1), depth);
}

std::string Speller::asOperand(const Instruction& made, const std::string& text, int depth) const {
  const bool isOperand = depth < deepest && made.getDebugLoc() && hasEffect(made, text);
  return isOperand ? receiverOf(index_, made).value_or(text) : text;
}

std::string Speller::operand(const llvm::Use& use, int depth) {
  const auto* number = dyn_cast<llvm::ConstantInt>(use.get());
  if (!number)
    return value(*use, depth);
  const auto& user = llvm::cast<Instruction>(*use.getUser());
  const llvm::DILocation* at = user.getDebugLoc().get();
  if (std::string written = spellingOf(index_, number->getValue(), at); !written.empty())
    return written;
  if (user.getOpcode() == Instruction::Add && number->isNegative())
    if (const std::string written = spellingOf(index_, -number->getValue(), at); !written.empty())
      return "-" + written;
  // LLVM's integers have no sign, but the variable that gets this one has.
  if (const std::optional<Holder> holder = ownHolder(index_, user);
      holder && holder->type.isUnsigned() && number->getBitWidth() > 1 &&
      isa<llvm::PHINode, llvm::SelectInst>(user))
    return llvm::toString(number->getValue(), 10, false);
  return value(*use, depth);
}

std::string Speller::pointerText(const llvm::Value& pointer) {
  const Target found = target(pointer);
  // The next value of a pointer that walks is `p + 1`.
  if (const auto* step = dyn_cast<llvm::GetElementPtrInst>(&pointer);
      step && isa<llvm::PHINode>(step->getPointerOperand()) && found.form != Target::Form::Object) {
    llvm::APInt bytes(step->getDataLayout().getIndexTypeSizeInBits(step->getType()), 0);
    const bool isNext = llvm::is_contained(step->users(), step->getPointerOperand());
    if (isNext && step->accumulateConstantOffset(step->getDataLayout(), bytes))
      if (const auto count = Linear{.constant = bytes.getSExtValue()}.dividedBy(found.type.bytes()))
        return Linear::of({value(*step->getPointerOperand())}).add(*count).text();
  }
  return isPhrase(found.name) && found.owner == Owner::User ? madeFrom(pointer)
                                                            : addressText(found);
}

std::string Speller::loaded(const llvm::LoadInst& load) {
  const Access read = access(load, Direction::Read);
  if (read.isQuoted)
    return read.text;
  if (read.owner == Owner::Temporary) {
    if (const llvm::Value* stored = onlyValueIn(load))
      return value(*stored);
    if (isThreadsBound(load))
      return phrase(load.getPointerOperand()->getName().starts_with(".omp.lb")
                        ? "thread's first iteration"
                        : "thread's last iteration");
    return load.getType()->isPointerTy() ? pointerText(load) : madeFrom(load);
  }
  // The variable of a range-for, or a lambda's parameter, says more than `v[…]`.
  if (read.text.find(unknown) != std::string::npos || hasPhrase(read.text))
    for (const Holder& holder : holdersOf(index_, load))
      if (holder.isSteady && holder.indirections == 0 && holder.type.kind() != Type::Kind::Record)
        return holder.variable->name;
  return isPhrase(read.array) ? madeFrom(load) : read.text;
}

std::string Speller::computation(const Instruction& instruction, int depth) {
  const auto whole = [&](unsigned index) {
    return operand(instruction.getOperandUse(index), depth);
  };
  if (isa<llvm::StoreInst>(instruction))
    return say("{} = {}", access(instruction, Direction::Write).text, whole(0));
  if (const auto* called = dyn_cast<llvm::CallBase>(&instruction))
    return call(*called, depth);
  if (const llvm::FCmpInst* test =
          isa<llvm::SelectInst>(instruction) ? negatedTest(*instruction.getOperand(0)) : nullptr)
    return say("{} ? {} : {}", oppositeOf(*test, depth), bracketed(whole(2)), bracketed(whole(1)));
  if (const llvm::FCmpInst* test = negatedTest(instruction))
    return say("!({})", oppositeOf(*test, depth));
  if (isa<llvm::SelectInst>(instruction))
    return say("{} ? {} : {}", whole(0), bracketed(whole(1)), bracketed(whole(2)));
  if (instruction.getOpcode() == Instruction::FNeg)
    return "-" + bracketed(whole(0));
  if (instruction.isBinaryOp() || isa<llvm::CmpInst>(instruction))
    return arithmetic(instruction, depth);
  if (instruction.getType()->isVoidTy())
    return instruction.getOpcodeName();
  const std::optional<Cell> held = heldCell(instruction);
  return held ? held->text : madeFrom(instruction);
}

std::string Speller::oppositeOf(const llvm::FCmpInst& test, int depth) {
  return say("{} {} {}", operand(test.getOperandUse(0), depth),
             symbolFor(llvm::CmpInst::getPredicateName(test.getInversePredicate()).str()),
             bracketed(operand(test.getOperandUse(1), depth)));
}

std::string Speller::arithmetic(const Instruction& instruction, int depth) {
  using namespace llvm::PatternMatch;
  if (instruction.getType()->isIntegerTy(1) && match(&instruction, m_Xor(m_Value(), m_One())))
    return "!" + bracketed(value(*instruction.getOperand(0), depth));
  if (match(&instruction, m_Neg(m_Value())))
    return "-" + bracketed(value(*instruction.getOperand(1), depth));
  if (const llvm::Value* whole = index_.hasSource() ? narrowedIn(instruction) : nullptr)
    return say("({}){}", match(instruction.getOperand(1), m_SpecificInt(16)) ? "short" : "char",
               bracketed(value(*whole, depth)));
  const bool isConversion =
      match(&instruction,
            m_CombineOr(m_AShr(m_Shl(m_Value(), m_SpecificInt(32)), m_SpecificInt(32)),
                        m_And(m_Value(),
                              m_CombineOr(m_SpecificInt(UINT32_MAX), m_SpecificInt(INT32_MAX))))) &&
      instruction.getType()->isIntegerTy(64);
  if (isConversion || measuresAddresses(instruction))
    if (const auto distance = sumOfParts(instruction, deepest);
        distance && !distance->withDifferences().hasAddress())
      return distance->text();
  const std::string left = operand(instruction.getOperandUse(0), depth);
  const std::string right = bracketed(operand(instruction.getOperandUse(1), depth));
  if (left == right && !hasPhrase(left) && joinsNamesakes(instruction))
    return say("{} {} {}", left, symbolOf(instruction), phrase("another " + right));
  // Conversions are not shown, and `row / 20` would be a division of integers.
  if (match(&instruction,
            m_FDiv(m_CombineOr(m_SIToFP(m_Value()), m_UIToFP(m_Value())), m_Constant())) &&
      parseInteger(right))
    return say("{} / {}.0", bracketed(left), right);
  if (match(&instruction,
            m_FDiv(m_Constant(), m_CombineOr(m_SIToFP(m_Value()), m_UIToFP(m_Value())))) &&
      parseInteger(left))
    return say("{}.0 / {}", left, right);
  // LLVM tests the top bits of a byte by its sign, whatever type you gave it.
  if (const auto* test = dyn_cast<llvm::ICmpInst>(&instruction);
      test && test->isSigned() && index_.hasSource() &&
      test->getOperand(0)->getType()->isIntegerTy(8) && right.starts_with('-'))
    return say("(signed char){} {} {}", bracketed(left), symbolOf(instruction), right);
  if (instruction.getOpcode() != Instruction::Add)
    return say("{} {} {}", bracketed(left), symbolOf(instruction), right);
  const bool bindsLoosely =
      left.find_first_of("<?&|^=") != std::string::npos || left.find(" >") != std::string::npos;
  return plus(bindsLoosely ? bracketed(left) : left, right);
}

} // namespace passwalk::source
