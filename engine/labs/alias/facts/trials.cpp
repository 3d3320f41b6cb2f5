#include "engine/labs/alias/facts/trials.h"

#include "engine/frontend/tokens.h"
#include "engine/labs/alias/facts/alias_queries.h"
#include "engine/labs/alias/options.h"
#include "engine/passes/ir_text.h"
#include "engine/source/edits/narrowing.h"
#include "engine/source/edits/restrict.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

namespace passwalk::alias {
namespace {

/// The real compile, and a few edits. Each edit is also run, which takes far longer than the walk.
constexpr experiment::Budget budget{.trials = 6};

Edit insertion(const SourceLines& source, int line, std::size_t column, const std::string& text) {
  return {line, line, std::string(source.at(line)).insert(column, text)};
}

std::vector<Edit> addNoalias(const SourceLines& source, int line, const std::string& name) {
  for (const char* end : {",", ")"})
    if (const std::size_t column = source.at(line).find(name + end); column != std::string::npos)
      return {insertion(source, line, column, "noalias ")};
  return {};
}

/// Only for a line that is the plain declaration of one variable.
std::vector<Edit> addStatic(const SourceLines& source, int line, const std::string& name) {
  const std::vector<Token> tokens = tokenize(source.at(line));
  const auto start = std::ranges::find(tokens, "{", &Token::text);
  if (std::ranges::count(tokens.begin(), start, ",", &Token::text) > 0 ||
      std::ranges::count(tokens, name, &Token::text) != 1 || !tokens.front().isWord ||
      tokens.front().text == name || tokens.front().text == "extern" ||
      std::ranges::count(tokens, ";", &Token::text) != 1)
    return {};
  return {insertion(source, line, tokens.front().column - 1, "static ")};
}

int lineOf(const llvm::Function& function) {
  return static_cast<int>(function.getSubprogram()->getLine());
}

} // namespace

Trials::Trials(const Job& job, const LoadedFunction& loaded, const Inventory& inventory)
    : job_(job), loaded_(loaded), inventory_(inventory),
      experiment_(job, [this](Job& trial, const Action&) { return judge(trial); }, budget) {
  if (isEditable())
    experiment_.narrow(edits::withoutUnrelatedBodies(loaded.program, lineOf(*loaded.function)));
}

/// Edits apply to the request's own file, and the function may lie in a header.
bool Trials::isEditable() const {
  const llvm::StringRef file = loaded_.function->getSubprogram()->getFilename();
  return loaded_.program.usesIrNames ||
         llvm::sys::path::filename(file) == llvm::sys::path::filename(job_.request.path);
}

std::optional<experiment::Gain> Trials::judge(Job& trial) {
  const std::optional<LoadedFunction> loaded = loadFunction(trial);
  if (!loaded)
    return std::nullopt;
  // What follows that flag stands in for a GPU toolkit, which the user's own command has.
  trialOptions_ = LoadLog::latestLoad().options;
  trialOptions_.flags.erase(llvm::find(trialOptions_.flags, "-nogpuinc"),
                            trialOptions_.flags.end());
  Analyzer analyzer(*loaded->function, loaded->providers);
  Speller speller(loaded->program, *loaded->function);
  Inventory inventory = takeInventory(analyzer, speller, loaded->ask, trial.request);
  if (!loaded->isStrict)
    dropTypeTags(*loaded->program.module, inventory);
  answers_.clear();
  for (const auto [first, second] : pairs_)
    answers_.push_back(
        askNamesakes(analyzer, inventory, inventory_.accesses[first], inventory_.accesses[second]));
  if (answers_.front().value_or(Answer::May) == Answer::May)
    return std::nullopt;
  return experiment::Gain{nameOf(*answers_.front())};
}

std::vector<RealCompile> Trials::compareWithRealCompile(const std::vector<Query>& queries) {
  pairs_.clear();
  for (const Query& query : queries)
    pairs_.push_back(query.pair);
  answers_.assign(queries.size(), std::nullopt);
  if (loaded_.program.clang && !queries.empty())
    experiment_.probe(showRealCompile(availableProviders(*loaded_.program.module), job_.request));
  std::vector<RealCompile> compiles(std::max<std::size_t>(queries.size(), 1));
  if (loaded_.program.clang)
    std::ranges::fill(compiles, RealCompile{realCommand(job_.request, trialOptions_)});
  const std::string& level = loaded_.program.flags.level;
  for (auto [query, answer, real] : llvm::zip(queries, answers_, compiles))
    if (answer && answer != query.answer()) {
      real.agrees = false;
      real.note = say("In {}, LLVM says {} instead.",
                      level.empty() ? "a plain `-O2` build" : "your " + code(level) + " build",
                      nameOf(*answer));
    }
  return compiles;
}

bool Trials::isSettledBy(const Providers& providers) const {
  Analyzer fresh(*loaded_.function, providers);
  return askPair(fresh, inventory_, pairs_.front()) != Answer::May;
}

/// The IR has the change for the time of this call.
void Trials::tryEdit(const std::string& word, const std::string& name,
                     const std::vector<Edit>& edits) {
  if (edits.empty() || !isEditable())
    return;
  const experiment::Change change{
      say("{} {} {}", loaded_.program.usesIrNames ? "Mark" : "Make", name, word),
      {.edits = edits},
      experiment::Caveat::Promise,
      /*onlyAnnotates=*/true};
  if (!isSettledBy(loaded_.providers)) {
    remedies_.inVain.push_back(say("{} on {}", code(word), code(name)));
    return;
  }
  // One edit often settles several pairs, and its output needs comparing only once.
  const auto earlier = std::ranges::find_if(experiment_.trials(), [&](const auto& trial) {
    return trial.works() && trial.change.label == change.label;
  });
  std::optional<Offer> offer;
  if (earlier == experiment_.trials().end())
    offer = experiment_.offer(change);
  else if (const std::optional<experiment::Gain> gain = experiment_.probe(change.action))
    offer = Offer{change.label, change.action, Tested{gain->outcome, earlier->tested.run}};
  if (offer) {
    remedies_.offers.push_back(*offer);
    remedies_.promises.insert(word);
  }
}

void Trials::tryRestrict(llvm::Argument& parameter) {
  const Program& program = loaded_.program;
  if (parameter.hasNoAliasAttr() || parameter.hasByValAttr() ||
      program.language == Language::Bitcode)
    return;
  const int line = lineOf(*loaded_.function);
  const std::string name =
      program.usesIrNames ? operandText(parameter) : parameter.getName().split('.').first.str();
  parameter.addAttr(llvm::Attribute::NoAlias);
  if (program.usesIrNames)
    tryEdit("noalias", name, addNoalias(program.source, line, name));
  else if (const std::vector<Edit> edits = edits::addRestrict(program, line, {name});
           !edits.empty())
    tryEdit("restrict", name, edits);
  else
    remedies_.isPassedTwice |=
        llvm::is_contained(edits::restrictableParameters(program, line), name);
  parameter.removeAttr(llvm::Attribute::NoAlias);
}

void Trials::tryStatic(llvm::GlobalVariable& global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> expressions;
  global.getDebugInfo(expressions);
  if (expressions.empty() || !global.hasExternalLinkage() || global.isDeclaration())
    return;
  const llvm::DIVariable& variable = *expressions.front()->getVariable();
  const std::string name = variable.getName().str();
  const bool wasLocalToImage = global.isDSOLocal();
  global.setLinkage(llvm::GlobalValue::InternalLinkage);
  tryEdit("static", name,
          addStatic(loaded_.program.source, static_cast<int>(variable.getLine()), name));
  global.setLinkage(llvm::GlobalValue::ExternalLinkage);
  global.setDSOLocal(wasLocalToImage);
}

void Trials::tryOption(const std::string& label, const std::string& option) {
  if (!job_.settings.on(option) && experiment_.probe({option, "on"}))
    remedies_.offers.push_back({label, {option, "on"}});
}

Remedies Trials::findRemedies(Pair pair) {
  if (inventory_.accesses[pair.first].object.kind == ObjectKind::Constant ||
      inventory_.accesses[pair.second].object.kind == ObjectKind::Constant)
    return {};
  pairs_ = {pair};
  llvm::Module& module = *loaded_.program.module;
  tryOption("Switch on strict aliasing", "strict-aliasing");
  for (const Provider provider : availableProviders(module)) {
    Providers more = loaded_.providers;
    more.push_back(provider);
    if (!llvm::is_contained(loaded_.providers, provider) && isSettledBy(more))
      remedies_.offers.push_back(
          {"Switch on " + nameOf(provider), {infoOf(provider).option, "on"}});
  }

  llvm::SmallVector<const llvm::Value*> objects;
  bool involvesCall = false;
  for (const int access : {pair.first, pair.second}) {
    llvm::getUnderlyingObjects(inventory_.sites[access].location.Ptr, objects);
    const Object& object = inventory_.accesses[access].object;
    involvesCall |= object.kind == ObjectKind::Returned || object.escapeLine;
  }
  if (involvesCall && !loaded_.program.isPrepared)
    tryOption("Inline its calls", "inline");
  for (llvm::Argument& parameter : loaded_.function->args())
    if (parameter.getType()->isPointerTy() && llvm::is_contained(objects, &parameter))
      tryRestrict(parameter);
  for (llvm::GlobalVariable& global : module.globals())
    if (llvm::is_contained(objects, &global))
      tryStatic(global);
  return std::exchange(remedies_, {});
}

} // namespace passwalk::alias
