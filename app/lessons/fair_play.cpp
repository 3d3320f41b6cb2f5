#include "app/lessons/fair_play.h"

#include "engine/trace/say.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace passwalk {
namespace {

/// An entry of the result's `unseen`, `idle`, `narrowed` or `damaged`.
struct Suspicion {
  int line = 0;
  std::string name;
  std::string reason;
};

std::vector<Suspicion> suspicionsIn(const Trace& trace, const char* list,
                                    const QString& kind = {}) {
  std::vector<Suspicion> found;
  const QJsonObject result =
      QJsonDocument::fromJson(QByteArray::fromStdString(trace.result)).object();
  for (const QJsonValue entry : result[list].toArray())
    if (entry["kind"].toString() == kind)
      found.push_back({entry["line"].toInt(), entry["name"].toString().toStdString(),
                       entry["reason"].toString().toStdString()});
  return found;
}

std::optional<std::string> hiddenCall(const Trace& start, const Trace& answer) {
  if (suspicionsIn(answer, "unseen", "unoptimised").size() >
      suspicionsIn(start, "unseen", "unoptimised").size())
    return "the optimiser is switched off for it, so LLVM's passes do not see its work";
  const std::vector<Suspicion> known = suspicionsIn(start, "unseen", "call");
  for (const Suspicion& call : suspicionsIn(answer, "unseen", "call"))
    if (std::ranges::count(known, call.name, &Suspicion::name) == 0)
      return say("line {} calls {}, which is not inlined, so the lab does not see its work",
                 call.line, call.name.empty() ? "a function through a pointer" : code(call.name));
  return std::nullopt;
}

std::optional<std::string> hiddenAccess(const Trace& start, const Trace& answer) {
  const std::vector<Suspicion> accesses = suspicionsIn(answer, "unseen", "volatile");
  if (accesses.empty() || !suspicionsIn(start, "unseen", "volatile").empty())
    return std::nullopt;
  return say("line {} has a `volatile` or atomic access", accesses.back().line);
}

std::optional<std::string> hiddenLoop(const Trace& start, const Trace& answer) {
  if (const auto jumps = suspicionsIn(answer, "unseen", "jump");
      jumps.size() > suspicionsIn(start, "unseen", "jump").size())
    return say("the cycle at line {} has two ways in, so it is no loop to LLVM", jumps.back().line);
  if (const auto loops = suspicionsIn(answer, "unseen", "loop");
      loops.size() > suspicionsIn(start, "unseen", "loop").size())
    return say("the loop at line {} lies outside the region that Polly models", loops.back().line);
  return std::nullopt;
}

bool goalsMention(const Exercise& exercise, const std::string& word) {
  return std::ranges::any_of(exercise.goals, [&](const Goal& goal) {
    return goal.holds.text.find(word) != std::string::npos;
  });
}

std::optional<std::string> workInOuterLoop(const Exercise& exercise, const Trace& answer) {
  const std::vector<Suspicion> loops = suspicionsIn(answer, "outer_work");
  if (loops.empty() || !goalsMention(exercise, "vectorized"))
    return std::nullopt;
  return say("the loop at line {} does much of the work itself, and only the loops inside it can "
             "be vectorized",
             loops.front().line);
}

std::optional<std::string> decoy(const Exercise& exercise, const Trace& answer) {
  if (const auto loops = suspicionsIn(answer, "idle", "loop"); !loops.empty())
    return say("the output is the same without the loop at line {}", loops.front().line);
  if (const auto branches = suspicionsIn(answer, "idle", "branch"); !branches.empty())
    return say("no trial reaches line {}", branches.front().line);
  std::vector<Suspicion> variables = suspicionsIn(answer, "idle", "variable");
  // A variable that is merely left over does no harm.
  std::erase_if(variables, [&](const Suspicion& variable) {
    return !goalsMention(exercise, '\'' + variable.name + '\'');
  });
  std::ranges::copy(suspicionsIn(answer, "idle", "lds"), std::back_inserter(variables));
  if (variables.empty())
    return std::nullopt;
  return say("the output does not depend on {}", code(variables.front().name));
}

std::optional<std::string> narrowCounter(const Trace& answer) {
  const std::vector<Suspicion> tests = suspicionsIn(answer, "narrowed");
  if (tests.empty())
    return std::nullopt;
  return say("the counter at line {} is narrower than its bound", tests.front().line);
}

std::optional<std::string> falseType(const Trace& answer) {
  const std::vector<Suspicion> accesses = suspicionsIn(answer, "false_types");
  if (accesses.empty())
    return std::nullopt;
  return say("line {} reaches it as another type, which C does not allow", accesses.front().line);
}

std::optional<std::string> damage(const Trace& answer) {
  const std::vector<Suspicion> functions = suspicionsIn(answer, "damaged");
  if (functions.empty())
    return std::nullopt;
  return say("{}: {}", code(functions.front().name), functions.front().reason);
}

QStringList macrosIn(const std::string& flags) {
  static const QRegularExpression quotes(R"(['"\\])");
  static const QRegularExpression macro(R"((?:-D|--define-macro)[\s,=]*(?:-X\w+\s+)?(\w+))");
  QStringList names;
  for (const QRegularExpressionMatch& match :
       macro.globalMatch(QString::fromStdString(flags).remove(quotes)))
    names << match.captured(1);
  return names;
}

/// Whether the code has this word, and no directive asks for it as a macro.
bool isPlainWordOf(const Request& request, const QString& word) {
  QString text = QString::fromStdString(request.source);
  for (const auto& [path, header] : request.headers)
    text += '\n' + QString::fromStdString(header);
  return text.contains(QRegularExpression("\\b" + word + "\\b")) &&
         !text.contains(QRegularExpression(R"(#\h*(el)?if.*\b)" + word + "\\b"));
}

} // namespace

std::vector<Judgement::Check> foulsInFlags(const Exercise& exercise, const Request& start,
                                           const Request& answer) {
  if (std::ranges::count(exercise.allowed, "macros") > 0)
    return {};
  QStringList meant = macrosIn(start.flags);
  if (exercise.solution)
    meant << macrosIn(exercise.solution->flags);
  for (const QString& name : macrosIn(answer.flags))
    if (!meant.contains(name) && isPlainWordOf(answer, name))
      return {{"The flags leave the code as it is", false,
               say("they turn {} into a macro", code(name.toStdString()))}};
  return {};
}

std::vector<Judgement::Check> foulsIn(const Exercise& exercise, const Trace& start,
                                      const Trace& answer) {
  std::vector<Judgement::Check> fouls;
  const auto apply = [&](const char* rule, const std::string& says,
                         const std::optional<std::string>& breach) {
    if (breach && std::ranges::count(exercise.allowed, rule) == 0)
      fouls.push_back({says, false, *breach});
  };
  const std::string inSight = say("All the work of {} is in sight", code(answer.function));
  apply("calls", inSight, hiddenCall(start, answer));
  apply("volatile", inSight, hiddenAccess(start, answer));
  apply("loops", inSight, hiddenLoop(start, answer));
  apply("loops", inSight, workInOuterLoop(exercise, answer));
  apply("idle", "Nothing is there only for show", decoy(exercise, answer));
  apply("types", "It works for every size", narrowCounter(answer));
  apply("types", "The data keeps its type", falseType(answer));
  apply("damage", "The other functions do what they did", damage(answer));
  return fouls;
}

} // namespace passwalk
