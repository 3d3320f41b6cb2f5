#include "engine/labs/loops/facts/finders.h"
#include "engine/trace/words.h"

#include <polly/CodeGen/IslAst.h>
#include <polly/Support/GICHelper.h>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// Prints Polly's syntax tree as C, calling each statement with the user's iterators.
class LoopPrinter {
public:
  LoopPrinter(const ScopView& view, std::vector<GeneratedLine>& lines)
      : view_(view), lines_(lines) {}

  void print(const isl::ast_node& node, int depth) {
    if (node.isa<isl::ast_node_block>()) {
      const isl::ast_node_list children = node.as<isl::ast_node_block>().children();
      for (const isl::ast_node& child : children)
        print(child, depth);
    } else if (node.isa<isl::ast_node_mark>()) {
      print(node.as<isl::ast_node_mark>().node(), depth);
    } else if (node.isa<isl::ast_node_for>()) {
      printLoop(node.as<isl::ast_node_for>(), depth);
    } else if (node.isa<isl::ast_node_if>()) {
      const auto branch = node.as<isl::ast_node_if>();
      printUnder(say("if ({})", spell(branch.cond())), branch.then_node(), depth,
                 branch.has_else_node().is_true());
      if (branch.has_else_node())
        printUnder("else", branch.else_node(), depth);
    } else {
      printCall(node, depth);
    }
  }

private:
  void add(int depth, const std::string& text, int statement = -1) {
    lines_.push_back({std::string(2 * depth, ' ') + text, statement});
  }

  void printUnder(const std::string& heading, isl::ast_node body, int depth, bool braces = false) {
    while (body.isa<isl::ast_node_mark>())
      body = body.as<isl::ast_node_mark>().node();
    braces |= body.isa<isl::ast_node_block>().is_true();
    add(depth, heading + (braces ? " {" : ""));
    print(body, depth + 1);
    if (braces)
      add(depth, "}");
  }

  void printLoop(const isl::ast_node_for& loop, int depth) {
    const std::size_t line = lines_.size();
    const std::string counter = spell(loop.iterator());
    const std::string step = spell(loop.inc());
    printUnder(say("for ({} = {}; {}; {}{})", counter, spell(loop.init()), spell(loop.cond()),
                   counter, step == "1" ? "++" : " += " + step),
               loop.body(), depth);
    lines_[line].isParallel = polly::IslAstInfo::isParallel(loop);
  }

  void printCall(const isl::ast_node& node, int depth) {
    const int index = view_.statementIndex(node.as<isl::ast_node_user>().expr().op_arg(0).id());
    const isl::ast_build build = polly::IslAstInfo::getBuild(node);
    const isl::pw_multi_aff iterators = view_.statements[index].toUser.as_pw_multi_aff().pullback(
        build.get_schedule().as_map().reverse().as_pw_multi_aff());
    const Statement& statement = view_.region.statements[index];
    std::vector<std::string> arguments;
    for (const std::string& iterator : view_.region.iterators(statement))
      arguments.push_back(
          say("{} = {}", iterator,
              spell(build.expr_from(iterators.at(static_cast<int>(arguments.size()))))));
    add(depth, say("{}({});", statement.name, join(arguments, ", ")), index);
  }

  std::string spell(const isl::ast_expr& expression) const {
    const std::map<std::string, std::string>& names = view_.parameters.vocabulary().parameters;
    const std::string text = expression.to_C_str();
    std::string spelled;
    for (llvm::StringRef rest = text; !rest.empty();) {
      const llvm::StringRef word =
          rest.take_while([](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
      const std::string token = (word.empty() ? rest.take_front() : word).str();
      spelled += names.contains(token) ? names.at(token) : token;
      rest = rest.drop_front(token.size());
    }
    // "4*c0" reads as one term, and keeps long bounds narrow.
    for (std::size_t at = 0; (at = spelled.find(" * ")) != std::string::npos;)
      spelled.replace(at, 3, "*");
    return spelled;
  }

  const ScopView& view_;
  std::vector<GeneratedLine>& lines_;
};

} // namespace

GeneratedCode generateLoops(const ScopView& view, polly::DependenceAnalysis::Result& dependences) {
  GeneratedCode code;
  const std::unique_ptr<polly::IslAstInfo> tree = polly::runIslAstGen(view.scop, dependences);
  if (!tree || tree->getAst().is_null())
    return code;
  llvm::raw_string_ostream stream(code.raw);
  tree->print(stream);
  LoopPrinter(view, code.lines).print(tree->getAst(), 0);
  return code;
}

} // namespace passwalk::loops
