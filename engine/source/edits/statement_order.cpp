// Rewrites that change the order in which a loop's statements run.

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

namespace passwalk::edits {
namespace {

using clang::Expr;
using clang::Stmt;

/// More would only spend the budget of an experiment.
constexpr std::size_t mostStatements = 8;

/// A variable passes from one to the other, or both call what may do anything.
bool areTied(const SourceLoop& loop, const Statements& one, const Statements& other) {
  const Effects first(loop.context(), one);
  const Effects second(loop.context(), other);
  const auto changesVariable = [](const Effects& effects, const Statements& code) {
    return llvm::any_of(code, [&](const Stmt* statement) {
      return llvm::any_of(partsOf<clang::DeclRefExpr>(statement),
                          [&](const Expr* name) { return effects.changesScalarOf(name); });
    });
  };
  return first.jumps() || second.jumps() || (first.callsOut() && second.callsOut()) ||
         changesVariable(first, other) || changesVariable(second, one);
}

/// Within one iteration, one writes a cell that the other names.
bool shareCell(const Effects& one, const Effects& other) {
  return llvm::any_of(other.cells(), [&](const Expr* cell) { return one.writes(*cell); }) ||
         llvm::any_of(one.cells(), [&](const Expr* cell) { return other.writes(*cell); });
}

bool shareArray(const Effects& one, const Effects& other) {
  return llvm::any_of(other.cells(), [&](const Expr* cell) { return one.writesArrayOf(*cell); }) ||
         llvm::any_of(one.cells(), [&](const Expr* cell) { return other.writesArrayOf(*cell); });
}

/// 1 for `a[i + 1]`, and 0 for `a[i]` or for what has no such form.
std::int64_t offsetOf(const Expr& cell, const clang::ASTContext& context) {
  const Expr* index = subscriptOf(cell).index;
  const auto* sum =
      index ? llvm::dyn_cast<clang::BinaryOperator>(index->IgnoreParenImpCasts()) : nullptr;
  clang::Expr::EvalResult constant;
  if (!sum || !sum->isAdditiveOp() || sum->isValueDependent() ||
      !sum->getRHS()->EvaluateAsInt(constant, context))
    return 0;
  return constant.Val.getInt().getExtValue() * (sum->getOpcode() == clang::BO_Add ? 1 : -1);
}

/// It lies ahead of a cell of its array that `earlier` writes.
bool liesAhead(const Expr& cell, const Effects& earlier, const clang::ASTContext& context) {
  return !earlier.writes(cell) && llvm::any_of(earlier.targets(), [&](const Expr* target) {
    return arrayOf(*target) && areAlike(context, *arrayOf(*target), *arrayOf(cell)) &&
           offsetOf(cell, context) > offsetOf(*target, context);
  });
}

bool canBeRearranged(const SourceLoop& loop) {
  const Statements body = loop.statements();
  return body.size() > 1 && body.size() <= mostStatements &&
         !llvm::is_contained(loop.texts(body), "");
}

Rewrite withOrderTrusted(Rewrite rewrite, const SourceLoop& loop, const Stmt& statement) {
  rewrite.trustsPointers = loop.effects().hasPointersThatMayOverlap();
  rewrite.trustsCalls = loop.effects().callsOut();
  rewrite.line = loop.file().line(statement.getBeginLoc());
  return rewrite;
}

/// As in `if (a[i] > a[best]) best = i;` beside `a[i] += 1`. Only some data would show that the two
/// depend on their order.
bool picksCellOf(const SourceLoop& loop, const Statements& picker, const Statements& writer) {
  const Effects written(loop.context(), writer);
  return llvm::any_of(picker, [&](const Stmt* statement) {
    const Effects own(loop.context(), {statement});
    return llvm::isa<clang::IfStmt>(statement) && llvm::any_of(own.cells(), [&](const Expr* cell) {
             return written.writesArrayOf(*cell) && own.changesScalarOf(subscriptOf(*cell).index);
           });
  });
}

} // namespace

Rewrites reorder(const SourceLoop& loop) {
  if (!canBeRearranged(loop))
    return {};
  const Statements body = loop.statements();
  Rewrites rewrites;
  for (std::size_t from = 1; from < body.size(); ++from)
    for (std::size_t to = from; to-- > 0;) {
      const Effects moved(loop.context(), {body[from]});
      const Effects passed(loop.context(), {body[to]});
      if (areTied(loop, {body[from]}, {body[to]}) || shareCell(moved, passed))
        break;
      if (!shareArray(moved, passed))
        continue;
      Patch patch(loop.file());
      for (std::size_t place = to; place <= from; ++place)
        patch.replace(
            *loop.file().statementSpan(*body[place]),
            loop.file().text(*loop.file().statementSpan(*body[place == to ? from : place - 1])));
      rewrites.push_back(withOrderTrusted(loop.amended(patch), loop, *body[from]));
      rewrites.back().subjects = {loop.text(*body[from]), loop.text(*body[to])};
    }
  return rewrites;
}

Rewrites readEarly(const SourceLoop& loop) {
  const Statements body = loop.statements();
  const Effects inside(loop.context(), body);
  if (!canBeRearranged(loop) || inside.jumps())
    return {};
  Patch patch(loop.file());
  const std::size_t top = loop.file().statementSpan(*body.front())->begin;
  std::vector<std::string> cells;
  std::vector<std::string> names;
  for (auto statement = body.begin() + 1; statement != body.end(); ++statement) {
    const Effects earlier(loop.context(), {body.begin(), statement});
    const Effects own(loop.context(), {*statement});
    for (const Expr* cell : own.cells()) {
      const std::string text = loop.text(*cell);
      if (llvm::isa<clang::IfStmt>(*statement) || text.empty() || own.writes(*cell) ||
          !liesAhead(*cell, earlier, loop.context()) ||
          inside.changesScalarOf(subscriptOf(*cell).index))
        continue;
      const std::size_t known = llvm::find(cells, text) - cells.begin();
      if (known == cells.size()) {
        cells.push_back(text);
        names.push_back(loop.freshName("read_ahead", names));
        patch.insert(top,
                     loop.declaration(cell->getType(), names.back(), text, true) +
                         (loop.file().startsLine(top) ? "\n" + loop.file().indentAt(top) : " "));
      }
      patch.replace(*loop.file().span(cell->getSourceRange()), names[known]);
    }
  }
  if (cells.empty())
    return {};
  return about(withOrderTrusted(loop.amended(patch), loop, *body.front()), cells);
}

Rewrites splitBody(const SourceLoop& loop) {
  if (!canBeRearranged(loop) || !loop.canBeRepeated())
    return {};
  const Statements body = loop.statements();
  Rewrites rewrites;
  for (auto cut = body.begin() + 1; cut != body.end(); ++cut) {
    const Statements head(body.begin(), cut);
    const Statements tail(cut, body.end());
    if (areTied(loop, head, tail) || picksCellOf(loop, tail, head) || picksCellOf(loop, head, tail))
      continue;
    const auto add = [&](const Statements& first, const Statements& second) {
      rewrites.push_back(
          withOrderTrusted(loop.replacedBy({loop.block(loop.header(), loop.texts(first)),
                                            loop.block(loop.header(), loop.texts(second))}),
                           loop, *second.front()));
      rewrites.back().subjects = {loop.text(*second.front())};
    };
    add(head, tail);
    const Effects before(loop.context(), head);
    const Effects after(loop.context(), tail);
    if (shareArray(before, after) && !shareCell(before, after))
      add(tail, head);
  }
  return rewrites;
}

Rewrites takeOut(const SourceLoop& loop) {
  const Statements body = loop.statements();
  if (!canBeRearranged(loop))
    return {};
  Rewrites rewrites;
  for (const Stmt* statement : body) {
    if (llvm::isa<clang::DeclStmt, clang::LabelStmt, clang::NullStmt>(statement))
      continue;
    Patch patch(loop.file());
    patch.replace(*loop.file().statementSpan(*statement), ";");
    Rewrite& rewrite = rewrites.emplace_back(loop.amended(patch));
    const std::vector<std::string> lines = split(loop.text(*statement), '\n');
    rewrite.subjects = {trimmed(lines.front()) + (lines.size() > 1 ? " …" : "")};
    rewrite.line = loop.file().line(statement->getBeginLoc());
  }
  return rewrites;
}

} // namespace passwalk::edits
