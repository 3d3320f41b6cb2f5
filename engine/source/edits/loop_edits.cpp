#include "engine/source/edits/restrict.h"
#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

namespace passwalk::edits {
namespace {

using Kind = Rewrite::Kind;

Rewrites restrictParameters(const Program& program, const SourceLoop& loop) {
  const int line = loop.file().lineAt(loop.span().begin);
  const std::vector<std::string> possible = restrictableParameters(program, line);
  const Effects effects = loop.effects();
  std::vector<std::string> used;
  std::vector<std::string> written;
  for (const clang::ParmVarDecl* parameter : loop.function().parameters()) {
    if (!llvm::is_contained(possible, parameter->getName()) ||
        !mentions(&loop.statement(), parameter))
      continue;
    used.push_back(parameter->getNameAsString());
    if (llvm::any_of(effects.targets(), [&](const clang::Expr* target) {
          return variableOf(arrayOf(*target)) == parameter;
        }))
      written.push_back(used.back());
  }
  Rewrites all;
  const auto add = [&](const std::vector<std::string>& names) {
    Rewrite rewrite = loop.amended(Patch(loop.file()));
    rewrite.edits = addRestrict(program, line, names);
    if (!rewrite.edits.empty())
      llvm::append_range(all, about(rewrite, names));
  };
  add(written);
  if (!partsOf<clang::CXXThisExpr>(&loop.statement()).empty())
    add({"this"});
  // What is written through a pointer inside an object is not covered by that object's `restrict`.
  const auto isObject = [&](const clang::ParmVarDecl* parameter) {
    return llvm::is_contained(used, parameter->getName()) &&
           parameter->getType()->getPointeeType()->isRecordType();
  };
  if (written != used && (written.empty() || llvm::any_of(loop.function().parameters(), isObject)))
    add(used);
  return all;
}

Rewrites widenCounter(const SourceLoop& loop) {
  const clang::VarDecl* counter = loop.counter();
  if (!counter || !counter->isLocalVarDecl() || !counter->getType()->isIntegerType() ||
      (counter->getType()->isSignedIntegerType() &&
       loop.context().getTypeSize(counter->getType()) >= 32))
    return {};
  const auto groups = partsOf<clang::DeclStmt>(loop.function().getBody());
  const auto isAlone = [&](const clang::DeclStmt* group) {
    return group->isSingleDecl() && group->getSingleDecl() == counter;
  };
  const std::optional<Span> head =
      loop.file().span({counter->getBeginLoc(), counter->getLocation()});
  if (!head || llvm::none_of(groups, isAlone))
    return {};
  Patch patch(loop.file());
  patch.replace(*head, "long " + counter->getNameAsString());
  return about(loop.amended(patch), {counter->getNameAsString()});
}

Rewrites dropRangeChecks(const SourceLoop& loop) {
  Patch patch(loop.file());
  std::vector<std::string> calls;
  for (const auto* call : partsOf<clang::CXXMemberCallExpr>(&loop.body())) {
    const auto* member = llvm::dyn_cast<clang::MemberExpr>(call->getCallee());
    if (!member || member->isArrow() || member->getMemberDecl()->getNameAsString() != "at" ||
        call->getNumArgs() != 1 || !call->getRecordDecl()->isInStdNamespace() ||
        call->getRecordDecl()->getName().ends_with("map") || call->getRParenLoc().isMacroID())
      continue;
    const std::optional<Span> dot = loop.file().span(member->getOperatorLoc());
    const std::optional<Span> index = loop.file().span(call->getArg(0)->getSourceRange());
    if (!dot || !index)
      continue;
    patch.replace({dot->begin, index->begin}, "[");
    patch.replace(*loop.file().span(call->getRParenLoc()), "]");
    if (!llvm::is_contained(calls, loop.text(*call)))
      calls.push_back(loop.text(*call));
  }
  return calls.empty() ? Rewrites{} : about(loop.amended(patch), calls);
}

bool isAboutVectors(const std::string& pragma) {
  return pragma.find("clang loop") != std::string::npos &&
         pragma.find("vectorize") != std::string::npos;
}

Rewrites dropPragma(const SourceLoop& loop) {
  Rewrites rewrites;
  for (const Span& line : loop.pragmas()) {
    const std::string pragma = trimmed(loop.file().text(line));
    if (!isAboutVectors(pragma) && pragma.find("unroll") == std::string::npos &&
        pragma.find("novector") == std::string::npos)
      continue;
    Patch patch(loop.file());
    patch.replace(line, "");
    rewrites.push_back(about(loop.amended(patch), {pragma}).front());
    rewrites.back().firstLine = loop.file().lineAt(loop.pragmas().front().begin);
  }
  return rewrites;
}

Rewrites rewritesOf(const Program& program, const SourceLoop& loop, Kind kind) {
  static const std::map<Kind, Rewrites (*)(const SourceLoop&)> makers{
      {Kind::CopyBound, copyBound},
      {Kind::CopyInvariants, copyInvariants},
      {Kind::KeepInLocal, keepInLocal},
      {Kind::WidenCounter, widenCounter},
      {Kind::DropRangeChecks, dropRangeChecks},
      {Kind::Reorder, reorder},
      {Kind::ReadEarly, readEarly},
      {Kind::Split, splitBody},
      {Kind::TakeOut, takeOut},
      {Kind::Interchange, interchange},
      {Kind::Peel, peel},
      {Kind::SplitRange, splitRange},
      {Kind::CallMinMax, callMinMax},
      {Kind::FindPlaceAfterwards, findPlaceAfterwards},
      {Kind::FindValueFirst, findValueFirst},
      {Kind::StoreAlways, storeAlways},
      {Kind::FindEndFirst, findEndFirst},
      {Kind::MeasureString, measureString},
      {Kind::RunToEnd, runToEnd},
      {Kind::TestAlways, testAlways},
      {Kind::TestBothSides, testBothSides},
      {Kind::GatherInInt, gatherInInt},
      {Kind::AllowInlining, allowInlining},
      {Kind::GrowFirst, growFirst},
      {Kind::WriteByParts, writeByParts},
      {Kind::DropPragma, dropPragma}};
  return kind == Kind::Restrict  ? restrictParameters(program, loop)
         : makers.contains(kind) ? makers.at(kind)(loop)
                                 : Rewrites{};
}

} // namespace

std::vector<Rewrite> rewritesOf(const Program& program, int line, Kind kind) {
  static const std::map<Kind, Rewrites (*)(const clang::ASTContext&, int)> ofAlgorithms{
      {Kind::KeepExtremeValue, keepExtremeValue},
      {Kind::CountMatches, countMatches},
      {Kind::GrowFirst, growBeforeAlgorithm}};
  Rewrites rewrites;
  if (ofAlgorithms.contains(kind) && treeOf(program))
    rewrites = ofAlgorithms.at(kind)(*treeOf(program), line);
  if (const std::optional<SourceLoop> loop = SourceLoop::at(program, line))
    llvm::append_range(rewrites, rewritesOf(program, *loop, kind));
  for (Rewrite& rewrite : rewrites)
    rewrite.kind = kind;
  return rewrites;
}

std::optional<Rewrite> withLoopPragma(const Program& program, int line,
                                      const std::string& clauses) {
  const std::optional<SourceLoop> loop = SourceLoop::at(program, line);
  if (!loop || loop->isSharedByThreads())
    return std::nullopt;
  const FileText& file = loop->file();
  const std::size_t start = loop->span().begin;
  const std::string indent = file.indentAt(start);
  Patch patch(file);
  for (const Span& pragma : loop->pragmas())
    if (isAboutVectors(file.text(pragma)))
      patch.replace(pragma, "");
  patch.insert(start, say("{}#pragma clang loop {}\n{}",
                          file.startsLine(start) ? "" : "\n" + indent, clauses, indent));
  Rewrite rewrite = loop->amended(patch);
  rewrite.kind = Kind::AddPragma;
  rewrite.subjects = {clauses};
  rewrite.firstLine = std::min(rewrite.firstLine, line);
  return rewrite;
}

} // namespace passwalk::edits
