#include "engine/frontend/functions.h"

#include "engine/compile/outlined.h"
#include "engine/frontend/clang_run.h"
#include "engine/frontend/function_names.h"
#include "engine/frontend/lines.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

namespace passwalk {
namespace {

constexpr unsigned mostInstructions = 50'000;
constexpr unsigned deepestLoops = 16;
/// An edit that a lab tries out may push a lambda down by so many lines.
constexpr int furthestShift = 3;

int lastLineOf(llvm::Function& function) {
  const llvm::DISubprogram* own = function.getSubprogram();
  unsigned last = own->getLine();
  for (llvm::Function* part : withOutlinedBodies(function))
    for (const llvm::Instruction& instruction : llvm::instructions(*part))
      if (const llvm::DILocation* place = instruction.getDebugLoc().get();
          place && !place->getInlinedAt() && place->getFilename() == own->getFilename())
        last = std::max(last, place->getLine());
  return static_cast<int>(last);
}

/// No other function's name changes for the sake of a lambda's.
void nameLambdas(std::vector<UserFunction>& functions) {
  std::vector<UserFunction*> renamed;
  std::map<std::string, int> uses;
  for (UserFunction& each : functions) {
    each.clangsName = each.name;
    if (isLambda(*each.function) || mentionsUnnamedType(each.name)) {
      each.name = functionName(*each.function);
      renamed.push_back(&each);
    }
    ++uses[each.name];
  }
  std::map<std::string, int> taken;
  for (const UserFunction& each : functions)
    taken[each.name] += each.name == each.clangsName;
  for (UserFunction* each : renamed) {
    if (uses[each->name] > 1)
      each->name = qualifiedName(*each->function);
    if (const int number = ++taken[each->name]; number > 1)
      each->name += say(" #{}", number);
  }
}

/// A demangled signature spells out types that the user has never seen.
void labelOverloads(std::vector<UserFunction>& functions) {
  std::map<std::string, int> uses;
  for (const UserFunction& each : functions)
    ++uses[qualifiedName(*each.function)];
  for (UserFunction& each : functions)
    if (each.name == each.clangsName && each.name != clangsName(*each.function)) {
      const std::string name = qualifiedName(*each.function);
      each.label = uses[name] > 1 ? say("{} (line {})", name, each.firstLine) : name;
    }
}

/// People write `tmax` for `tmax<float>`, and `Grid::step` for `geo::Grid::step`.
const UserFunction* onlyOneCalled(const std::string& name,
                                  const std::vector<UserFunction>& functions) {
  const auto isCalledSo = [&](const UserFunction& each) {
    const std::string qualified = qualifiedName(*each.function);
    // Clang prints the 128 of `reduce<128>` with the suffix of its type.
    static const llvm::Regex suffix("([<, ]-?[0-9]+)[UL]+");
    std::string plain = qualified;
    while (suffix.match(plain))
      plain = suffix.sub("\\1", plain);
    return qualified == name || plain == name || qualified.ends_with("::" + name) ||
           qualified.starts_with(name + "<") || each.clangsName.starts_with(name + "<");
  };
  return std::ranges::count_if(functions, isCalledSo) == 1
             ? &*std::ranges::find_if(functions, isCalledSo)
             : nullptr;
}

} // namespace

std::vector<UserFunction> userFunctions(const Program& program,
                                        const std::function<bool(const llvm::Function&)>& admits) {
  std::vector<UserFunction> functions;
  for (llvm::Function& function : *program.module) {
    const llvm::DISubprogram* subprogram = function.getSubprogram();
    if (function.isDeclaration() || !subprogram || subprogram->isArtificial() ||
        subprogram->getLine() == 0 || isOutlinedBody(function) || (admits && !admits(function)))
      continue;
    const bool isInFile = isInUserFile(*subprogram);
    const std::string header = isInFile || !program.clang
                                   ? ""
                                   : program.clang->findUserHeader(subprogram->getDirectory().str(),
                                                                   subprogram->getFilename().str());
    if (isInFile || !header.empty())
      functions.push_back({&function, clangsName(function), static_cast<int>(subprogram->getLine()),
                           lastLineOf(function), header});
  }
  // A header's overload does not change the name of a function in the file.
  std::map<std::string, int> uses;
  std::map<std::string, int> usesInFile;
  for (const UserFunction& each : functions) {
    ++uses[each.name];
    usesInFile[each.name] += each.header.empty();
  }
  for (UserFunction& each : functions)
    if ((each.header.empty() ? usesInFile : uses)[each.name] > 1)
      each.name = llvm::demangle(each.function->getName());
  std::ranges::stable_sort(functions, {}, [](const UserFunction& each) {
    return std::tie(each.header, each.firstLine);
  });
  nameLambdas(functions);
  if (program.clang)
    labelOverloads(functions);
  return functions;
}

const UserFunction* requestedFunction(const Job& job, const std::vector<UserFunction>& functions) {
  const std::optional<std::string> name = job.settings.requested(functionOption);
  if (!name)
    return nullptr;
  const UserFunction* nearest = nullptr;
  int least = job.request.forgiving ? INT_MAX : furthestShift + 1;
  for (const UserFunction& each : functions)
    for (const std::string& spelling : {each.name, each.clangsName})
      if (const int lines = linesBetween(*name, spelling).value_or(INT_MAX); lines < least) {
        least = lines;
        nearest = &each;
      }
  return nearest ? nearest : onlyOneCalled(*name, functions);
}

void settleFunction(Job& job, const std::vector<UserFunction>& functions,
                    const std::string& chosen) {
  Option option = job.settings.declared(functionOption);
  option.value = chosen;
  for (const UserFunction& each : functions)
    option.choices.push_back({each.name, each.label});
  if (const std::optional<std::string> name = job.settings.requested(functionOption);
      name && !job.request.forgiving && !requestedFunction(job, functions))
    job.report.fail({Failure::Kind::BadUsage, option.objection(*name).value_or("")});
  job.report.function(job.settings.settle(std::move(option)));
}

Failure nothingToShow(const Program& program) {
  if (program.language == Language::Hip)
    return {.message = "the file defines no function for the GPU; open the file that holds the "
                       "kernel, since host code is not compiled"};
  return {.message = "the file defines no function, so there is nothing to show yet"};
}

std::optional<Failure> excessOf(const UserFunction& function) {
  const auto refusal = [&](const std::string& excess) {
    return Failure{Failure::Kind::Limit,
                   say("{} {}; move the part that you care about into a function of its own",
                       function.name, excess),
                   function.firstLine};
  };
  if (function.function->getInstructionCount() > mostInstructions)
    return refusal(say("has more than {} IR instructions", mostInstructions));
  const llvm::LoopInfo loops{llvm::DominatorTree(*function.function)};
  for (const llvm::BasicBlock& block : *function.function)
    if (loops.getLoopDepth(&block) > deepestLoops)
      return refusal(say("nests loops more than {} deep", deepestLoops));
  return std::nullopt;
}

} // namespace passwalk
