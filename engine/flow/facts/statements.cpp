// Each instruction finds the passage that its debug location lies in, and each variable in that
// passage finds the load or store that gives it its version.

#include "engine/flow/facts/statements.h"

#include "engine/flow/facts/passages.h"
#include "engine/frontend/lines.h"
#include "engine/source/names.h"
#include "engine/trace/words.h"

#include <llvm/IR/PatternMatch.h>

namespace passwalk::flow {
namespace {

Spot spotOf(const llvm::Instruction& instruction) {
  const llvm::DILocation* place = instruction.getDebugLoc().get();
  while (place && place->getInlinedAt())
    place = place->getInlinedAt();
  return place ? Spot(place->getLine(), place->getColumn()) : Spot();
}

/// The locations of casts, comparisons and branches often lie outside their expression.
bool tellsItsPassage(const llvm::Instruction& instruction) {
  // These carry an exception, or the way out of a scope.
  if (const auto* slot =
          llvm::dyn_cast_or_null<llvm::AllocaInst>(llvm::getLoadStorePointerOperand(&instruction));
      slot && slot->getName().ends_with(".slot"))
    return false;
  return !instruction.isLifetimeStartOrEnd() &&
         (llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::CallBase, llvm::ReturnInst>(
              instruction) ||
          (instruction.isBinaryOp() && !instruction.getType()->isIntegerTy(1)));
}

/// For a branch that is no whole expression of the user's: in a macro, or after `&&`.
const char* unwrittenTest(const llvm::Instruction& exit) {
  if (llvm::isa<llvm::SwitchInst>(exit))
    return "‹which way out?›";
  if (llvm::any_of(*exit.getParent(), [](const llvm::Instruction& each) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&each);
        return call && call->getIntrinsicID() == llvm::Intrinsic::eh_typeid_for;
      }))
    return "‹catch fits?›";
  return llvm::isa<llvm::PHINode>(exit.getOperand(0)) ? "‹was it true?›" : "‹an inner test›";
}

std::string onOneLine(const std::string& text) {
  std::string line;
  for (const char each : text)
    if (!llvm::isSpace(each))
      line += each;
    else if (!line.ends_with(' '))
      line += ' ';
  return line;
}

class Quoter {
public:
  Quoter(Reading& reading, std::vector<Passage> passages)
      : reading_(reading), code_(reading.code), passages_(std::move(passages)),
        blocksOf_(passages_.size()) {
    for (int index = 0; index < passages_.size(); ++index)
      for (unsigned line = passages_[index].first.first; line <= passages_[index].last.first;
           ++line)
        onLine_[line].push_back(index);
    for (const llvm::Instruction& each : llvm::instructions(reading.function))
      for (int at = own_[&each] = passageOf(each); at >= 0; at = passages_[at].whole)
        blocksOf_[at].insert(reading.indexOf[each.getParent()]);
  }

  void fill(int index) {
    Block& block = code_.blocks[index];
    if (reading_.blocks[index]->isEHPad())
      block.statements.push_back({.pieces = {{"‹something was thrown›"}}});
    const std::vector<std::pair<int, Instructions>> groups = groupsOf(index);
    bool hasReturned = false;
    for (const auto& [at, instructions] : groups) {
      // After destructors, the `ret` of a `return` stands at the closing brace.
      if (hasReturned && at == none && llvm::isa<llvm::ReturnInst>(instructions.front()))
        continue;
      hasReturned |= at >= 0 && passages_[at].kind == Passage::Kind::Return;
      Statement statement{.line = at < 0 ? userLine(*instructions.front())
                                         : static_cast<int>(passages_[at].first.first)};
      for (const llvm::Instruction* each : instructions)
        if (const Touch* touch = touchOf(*each))
          statement.touches.push_back(*touch);
      if (at == arrivals)
        listParameters(statement);
      else if (at == none)
        describeUnwritten(statement, *instructions.front());
      else
        quote(statement, at, instructions, index, at == groups.back().first);
      if (!statement.pieces.empty())
        block.statements.push_back(std::move(statement));
    }
    const llvm::Instruction& exit = *reading_.blocks[index]->getTerminator();
    if (isChoice(exit) && (block.statements.empty() || !block.statements.back().isTest))
      block.statements.push_back(
          {.pieces = {{unwrittenTest(exit)}}, .line = userLine(exit), .isTest = true});
  }

private:
  using Instructions = std::vector<const llvm::Instruction*>;
  using Role = Passage::Word::Role;
  static constexpr int none = -1;
  static constexpr int arrivals = -2;

  static bool isChoice(const llvm::Instruction& exit) {
    return llvm::isa<llvm::BranchInst, llvm::SwitchInst>(exit) && exit.getNumSuccessors() > 1;
  }

  /// The block's instructions, by the passage that they are told in.
  std::vector<std::pair<int, Instructions>> groupsOf(int index) {
    std::vector<std::pair<int, Instructions>> groups;
    for (const llvm::Instruction& each : *reading_.blocks[index]) {
      int at = own_[&each];
      while (at >= 0 && passages_[at].whole >= 0 && blocksOf_[passages_[at].whole].size() == 1)
        at = passages_[at].whole;
      // A parameter arrives with no location.
      if (at < 0 && llvm::isa<llvm::StoreInst>(each) && index == 0 && spotOf(each) == Spot())
        at = arrivals;
      if (at == none && !llvm::isa<llvm::CallBase, llvm::ReturnInst, llvm::ResumeInst>(each))
        continue;
      const auto same = std::ranges::find(groups, at, &std::pair<int, Instructions>::first);
      (at == none || same == groups.end() ? groups.emplace_back(at, Instructions()) : *same)
          .second.push_back(&each);
    }
    return groups;
  }

  /// The innermost.
  int passageOf(const llvm::Instruction& instruction) {
    const Spot spot = spotOf(instruction);
    const bool isJump = llvm::isa<llvm::BranchInst>(instruction) && !isChoice(instruction);
    for (const int index : llvm::reverse(onLine_[spot.first])) {
      const Passage& passage = passages_[index];
      if (isJump ? passage.kind == Passage::Kind::Jump && passage.first == spot
                 : tellsItsPassage(instruction) && passage.first <= spot && spot <= passage.last)
        return index;
    }
    return none;
  }

  const Touch* touchOf(const llvm::Instruction& instruction) const {
    const auto found = reading_.touchOf.find(&instruction);
    return found == reading_.touchOf.end()
               ? nullptr
               : &code_.blocks[reading_.indexOf[instruction.getParent()]].touches[found->second];
  }

  Piece pieceOf(const Touch& touch, const std::string& before = {}) const {
    return {before + code_.variables[touch.variable].name, touch.version};
  }

  void listParameters(Statement& statement) const {
    for (const Touch& touch : statement.touches)
      if (code_.variables[touch.variable].isOwn) {
        statement.pieces.push_back(pieceOf(touch, statement.pieces.empty() ? "‹given› " : ", "));
        statement.line = touch.line;
      }
  }

  /// What runs at a closing brace.
  void describeUnwritten(Statement& statement, const llvm::Instruction& instruction) const {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    if (callee && callee->getName() == "__cxa_begin_catch")
      describeCatch(statement, *call->getParent());
    else if (callee && !callee->isIntrinsic() && !callee->getName().starts_with("__"))
      statement.pieces = {{source::operationName(*call) + "()"}};
    else if (llvm::isa<llvm::ResumeInst>(instruction))
      statement.pieces = {{"‹throw it on›"}};
    else if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction))
      describeReturn(statement, exit->getReturnValue());
  }

  void describeCatch(Statement& statement, const llvm::BasicBlock& block) const {
    statement.pieces = {{"‹caught›"}};
    for (const llvm::Instruction& each : block)
      if (const Touch* touch = touchOf(each); touch && touch->writes && own_.at(&each) == none &&
                                              code_.variables[touch->variable].isOwn)
        statement.pieces = {pieceOf(statement.touches.emplace_back(*touch)), {" = ‹caught›"}};
  }

  void describeReturn(Statement& statement, const llvm::Value* result) const {
    const auto* load = llvm::dyn_cast_or_null<llvm::LoadInst>(result);
    const Touch* touch = load ? touchOf(*load) : nullptr;
    // Clang starts `main` by setting its result to 0.
    const bool fallsOffMain =
        touch && touch->version >= 0 && reading_.function.getName() == "main" &&
        !code_.variables[touch->variable].isOwn && code_.versions[touch->version].number == 1;
    if (fallsOffMain)
      statement.pieces = {{"‹return 0›"}};
    else if (touch)
      statement.pieces = {pieceOf(statement.touches.emplace_back(*touch), "return ")};
    else
      statement.pieces = {{result ? "return …" : "return"}};
  }

  /// The touch at the word's own place, or else the likeliest.
  const Touch* touchFor(const Passage::Word& word, const Instructions& instructions) const {
    const Touch* found = nullptr;
    for (const llvm::Instruction* each : instructions) {
      const Touch* touch = touchOf(*each);
      if (touch && touch->writes == (word.role == Role::Write) &&
          code_.variables[touch->variable].name == word.text &&
          (!found || spotOf(*each) == word.spot))
        found = touch;
    }
    return found;
  }

  void append(Statement& statement, const std::vector<Passage::Word>& words,
              const Instructions& instructions, bool hasParts) const {
    for (const Passage::Word& word : words)
      if (word.role == Role::Part && (hasParts || blocksOf_[word.part].empty()))
        append(statement, passages_[word.part].words, instructions, hasParts);
      else if (word.role == Role::Part)
        statement.pieces.push_back({"…"});
      else if (const Touch* touch =
                   word.role == Role::Text ? nullptr : touchFor(word, instructions))
        statement.pieces.push_back(pieceOf(*touch));
      else
        statement.pieces.push_back({onOneLine(word.text)});
  }

  /// In a `try`, the call of `v = f(x)` ends its block, and the next one writes `v`.
  std::optional<std::vector<Passage::Word>> halfOf(int at, const Instructions& instructions) const {
    std::vector<Passage::Word> words = passages_[at].words;
    std::erase_if(words, [](const Passage::Word& word) {
      return word.role == Role::Text && word.text.empty();
    });
    if (blocksOf_[at].size() < 2 || words.size() < 2 || words[0].role != Role::Write ||
        !words[1].text.starts_with(" = ") ||
        !llvm::isa<llvm::InvokeInst>(reading_.blocks[*blocksOf_[at].begin()]->getTerminator()))
      return std::nullopt;
    if (instructions.size() == 1 && touchFor(words[0], instructions))
      return {{words[0], {" = ‹its result›"}}};
    if (touchFor(words[0], instructions))
      return std::nullopt;
    words.erase(words.begin());
    words[0].text.erase(0, 3);
    return words;
  }

  std::vector<Piece> openingOfRangeFor(const Statement& statement, int at,
                                       const Instructions& instructions, int block) const {
    const std::string& element = passages_[at].element;
    if (const Touch* write = touchFor({element, Role::Write}, instructions))
      return {pieceOf(*write), {" = ‹next of› "}};
    // Its variable stays in memory.
    if (reading_.blocks[block]->getName().starts_with("for.body"))
      return {{element.empty() ? "‹next of› " : element + " = ‹next of› "}};
    return {{statement.isTest                  ? "‹more in› "
             : block == *blocksOf_[at].begin() ? "‹start on› "
                                               : "‹go on in› "}};
  }

  void quote(Statement& statement, int at, const Instructions& instructions, int block,
             bool isLast) {
    using Kind = Passage::Kind;
    const Passage& passage = passages_[at];
    const llvm::Instruction& exit = *reading_.blocks[block]->getTerminator();
    statement.isTest = isLast && isChoice(exit) &&
                       (passage.kind == Kind::RangeFor ||
                        ((passage.kind == Kind::Test || passage.kind == Kind::Switch) &&
                         block == *blocksOf_[at].rbegin()));
    std::vector<Piece>& pieces = statement.pieces;
    const bool spellsOut =
        !passage.spelledOut.empty() && touchFor(passage.spelledOut.front(), instructions);
    const auto half = spellsOut ? std::nullopt : halfOf(at, instructions);
    if (passage.kind == Kind::RangeFor)
      pieces = openingOfRangeFor(statement, at, instructions, block);
    else if (passage.kind == Kind::Switch && statement.isTest)
      pieces = {{"switch "}};
    else if (!half && block != *blocksOf_[at].begin() &&
             !llvm::is_contained(
                 llvm::map_range(passage.words, [](const auto& word) { return word.role; }),
                 Role::Part))
      pieces = {{"… "}};
    append(statement, spellsOut ? passage.spelledOut : half.value_or(passage.words), instructions,
           blocksOf_[at].size() == 1);
    if (statement.isTest) {
      pieces.push_back({"?"});
      if (passage.kind == Kind::Switch)
        nameCases(code_.blocks[block], passage);
      else if (passage.kind != Kind::RangeFor)
        nameWays(code_.blocks[block], exit, passage.negations);
    }
    for (const Touch& touch : statement.touches)
      if (touch.writes && touch.version >= 0 &&
          std::ranges::count(pieces, touch.version, &Piece::version) == 0 &&
          (code_.variables[touch.variable].isOwn || passage.kind == Kind::Return))
        pieces.push_back({" → " + code_.variables[touch.variable].name, touch.version, true});
  }

  static void nameCases(Block& block, const Passage& choice) {
    for (Jump& jump : block.jumps) {
      std::vector<std::string> cases;
      for (const llvm::StringRef value : llvm::split(jump.label, ','))
        cases.push_back(choice.cases.contains(value.str()) ? choice.cases.at(value.str())
                                                           : value.str());
      jump.label = join(cases, ",");
    }
  }

  /// For `if (!x)` clang tests `x`, and swaps the two ways.
  static void nameWays(Block& block, const llvm::Instruction& exit, int negations) {
    using namespace llvm::PatternMatch;
    if (!llvm::isa<llvm::BranchInst>(exit) || block.jumps.size() != 2)
      return;
    for (llvm::Value* tested = exit.getOperand(0); match(tested, m_Not(m_Value(tested)));)
      ++negations;
    if (negations % 2 == 1)
      std::swap(block.jumps[0].label, block.jumps[1].label);
  }

  Reading& reading_;
  Code& code_;
  std::vector<Passage> passages_;
  std::map<unsigned, std::vector<int>> onLine_;
  std::map<const llvm::Instruction*, int> own_;
  /// For each passage, the blocks in which it or its parts run.
  std::vector<Indices> blocksOf_;
};

} // namespace

void writeStatements(Reading& reading, const Program& program, const IrNames& names) {
  // Once passes have moved code about, a block no longer holds whole statements.
  if (program.isPrepared) {
    writeInstructions(reading, names);
    return;
  }
  const llvm::DISubprogram& function = *reading.function.getSubprogram();
  Quoter quoter(reading, passagesOf(program, function.getFilename().str(), function.getLine()));
  for (int block = 0; block < reading.blocks.size(); ++block)
    quoter.fill(block);
}

} // namespace passwalk::flow
