#include "engine/polyhedral/model/source_names.h"

#include "engine/frontend/lines.h"
#include "engine/trace/say.h"
#include "engine/trace/source_lines.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/Regex.h>

namespace passwalk::polyhedral {
namespace {

bool stepsInItsTest(const std::string& name, const std::string& condition, const llvm::Loop& loop) {
  return !loop.isRotatedForm() && loop.isLoopExiting(loop.getHeader()) &&
         llvm::any_of(std::array{name + "--", "--" + name, name + "++", "++" + name},
                      [&](const std::string& step) { return condition.starts_with(step); });
}

} // namespace

std::string scalarName(const source::Names& names, const llvm::Value& value) {
  if (const std::string variable = names.variable(value);
      !variable.empty() && !source::hasPhrase(variable))
    return variable;
  // Unlike a name in an expression, this one may be of a variable that has since moved on.
  llvm::SmallVector<llvm::DbgVariableRecord*> records;
  llvm::findDbgValues(const_cast<llvm::Value*>(&value), records);
  for (const llvm::DbgVariableRecord* record : records)
    if (record->getExpression()->getNumElements() == 0 && !record->getVariable()->isArtificial() &&
        isInUserFile(*record->getVariable()->getScope()))
      return record->getVariable()->getName().str();
  // The DeLICM lab names the register that LICM makes.
  if (value.getName().ends_with("_reg"))
    return value.getName().split('.').first.str();
  std::string text = names.value(value);
  if (source::isPhrase(text))
    return text;
  if (text.size() <= 20 && !source::hasPhrase(text))
    return source::phrase("value of " + text);
  // Too long to quote, it goes by where it ends up, or else by where it comes from.
  for (const llvm::User* user : value.users())
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        store && store->getValueOperand() == &value)
      if (const std::string cell = names.access(*store).text; !source::hasPhrase(cell))
        return source::phrase("new " + cell);
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  const int line = instruction ? userLine(*instruction) : 0;
  return source::phrase(line > 0 ? say("a value from line {}", line) : "a value");
}

std::string withEnding(const std::string& name, const std::string& ending) {
  if (!source::isPhrase(name))
    return name + ending;
  return ending == "_phi" ? source::phrase("phi of " + name)
                          : std::string(name).insert(name.rfind("›"), ending);
}

std::string keyword(const std::string& expression) {
  if (expression.find("‹") != std::string::npos)
    return "value";
  std::string last = "value";
  int depth = 0;
  for (llvm::StringRef rest = expression; !rest.empty();) {
    const llvm::StringRef word = rest.take_while(isOfName);
    if (depth == 0 && !word.empty() && !llvm::isDigit(word.front()))
      last = word;
    if (llvm::is_contained({'[', '('}, rest.front()))
      ++depth;
    else if (llvm::is_contained({']', ')'}, rest.front()))
      --depth;
    rest = rest.drop_front(std::max<std::size_t>(word.size(), 1));
  }
  return last;
}

Counter counterOf(const source::Names& names, const llvm::Loop& loop,
                  llvm::ScalarEvolution& evolution) {
  const std::string written = names.loop(loop).counter;
  const std::string header = names.loop(loop).header;
  Counter counter{"trip"};
  for (llvm::PHINode& phi : loop.getHeader()->phis()) {
    const auto* steps = phi.getType()->isIntegerTy()
                            ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(&phi))
                            : nullptr;
    if (!steps || steps->getLoop() != &loop || !llvm::isa<llvm::SCEVConstant>(steps->getOperand(1)))
      continue;
    std::string variable = &phi == names.counter(loop) ? written : names.variable(phi);
    // A widened counter may leave its name with its narrow copy.
    for (const llvm::User* user : phi.users())
      if (variable.empty() && llvm::isa<llvm::TruncInst>(user))
        variable = names.variable(*user);
    // An outer range-for's variable may lose its record with the empty block that sets it.
    static const llvm::Regex counting("([A-Za-z_][A-Za-z0-9_]*) *: *[a-z:]*::iota *\\(");
    if (llvm::SmallVector<llvm::StringRef> parts;
        variable.empty() && !counter.phi && counting.match(header, &parts))
      variable = parts[1];
    if (!variable.empty() && (!counter.phi || variable == written))
      counter = {variable, &phi, steps};
  }
  if (counter.phi && stepsInItsTest(counter.name, names.loop(loop).condition, loop))
    counter.steps = counter.steps->getPostIncExpr(evolution);
  return counter;
}

int lineOf(const llvm::Loop& loop) {
  if (loop.getLoopID())
    if (const int line = userLine(loop.getStartLoc().get()))
      return line;
  for (const llvm::Instruction& instruction : *loop.getHeader())
    if (const int line = userLine(instruction))
      return line;
  return 0;
}

int lastLineOf(const llvm::Loop& loop) {
  int last = std::max(lineOf(loop), userLine(loop.getLocRange().getEnd().get()));
  if (!loop.getLocRange().getEnd() || last == lineOf(loop))
    for (const llvm::BasicBlock* block : loop.blocks())
      if (!block->getTerminator()->getDebugLoc() ||
          !block->getTerminator()->getDebugLoc().getInlinedAt())
        last = std::max(last, userLine(*block->getTerminator()));
  return last;
}

std::string labelBefore(const llvm::Function& function, const SourceLines& source, int line,
                        int column) {
  const std::string before =
      source.at(line - 1) + "\n" + source.at(line).substr(0, std::max(column - 1, 0));
  std::string nearest;
  std::size_t nearestEnd = 0;
  for (const llvm::DINode* node : function.getSubprogram()->getRetainedNodes()) {
    const auto* label = llvm::dyn_cast<llvm::DILabel>(node);
    if (!label || (label->getLine() != line && label->getLine() + 1 != line))
      continue;
    const std::size_t start = before.rfind(label->getName().str());
    const std::size_t end = before.find(':', start);
    // Anything with a semicolon in it, such as a `for`, is what the label belongs to.
    if (end != std::string::npos && end > nearestEnd &&
        before.find(';', end) == std::string::npos) {
      nearest = label->getName();
      nearestEnd = end;
    }
  }
  return nearest;
}

std::string NamePool::take(const std::string& wish) {
  static const std::set<std::string> islWords{"and",   "or",     "not", "implies", "exists", "min",
                                              "max",   "mod",    "rat", "true",    "false",  "ceil",
                                              "floor", "floord", "nan", "ceild",   "infty"};
  std::string base = wish;
  const bool isPhrase = source::hasPhrase(wish);
  std::ranges::replace_if(
      base, [&](char letter) { return isPhrase ? !llvm::isAlnum(letter) : !isOfName(letter); },
      '_');
  if (base.empty() || llvm::isDigit(base.front()))
    base.insert(0, "_");
  if (islWords.contains(llvm::StringRef(base).lower()))
    base += '_';
  std::string name = base;
  for (int number = 2; !taken_.insert(name).second; ++number)
    name = llvm::isDigit(base.back()) ? say("{}_{}", base, number) : say("{}{}", base, number);
  return name;
}

} // namespace passwalk::polyhedral
