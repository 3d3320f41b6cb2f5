#include "app/lessons/checker.h"

#include "app/compare/summary.h"
#include "app/lessons/judge.h"
#include "app/lessons/lesson_folder.h"
#include "app/lessons/pickable.h"
#include "app/lessons/prose.h"
#include "app/lessons/query.h"
#include "app/lessons/trace_cache.h"
#include "app/lessons/tricks.h"
#include "engine/trace/say.h"
#include "views/highlight.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace passwalk {
namespace {

/// One mark stands for its set.
std::string sampleOf(const std::set<std::string>& entities) {
  std::vector<std::string> sample;
  std::set<std::string> sets;
  for (const std::string& entity : entities)
    if (const auto address = parseMarkEntity(entity); !address || sets.insert(address->set).second)
      sample.push_back(entity);
  return sample.empty() ? "nothing to pick" : listed(sample, 40);
}

/// Otherwise it may be for practice, where a student who cheats fools nobody else.
bool isForMarks(const Exercise& exercise) {
  return exercise.points != 1 || !exercise.samples.empty() ||
         std::ranges::any_of(exercise.goals, &Goal::isHidden);
}

std::string differenceBetween(const Work& allowed, const Work& wanted) {
  for (const auto& [name, value] : wanted.options)
    if (!allowed.options.contains(name) || allowed.options.at(name) != value)
      return say("the option '{}'", name);
  return allowed.flags != wanted.flags ? "the flags" : "the code";
}

class Checker {
public:
  Checker(const Lesson& lesson, EngineClient& client) : lesson_(lesson), traceOf_(client) {}

  void checkPage(const Page& page) {
    if (&page == lesson_.pages.data())
      checkImages(lesson_.goal, 1);
    for (const std::string& markdown : markdownIn(page)) {
      checkImages(markdown, page.line);
      if (page.isTextAlone &&
          std::ranges::any_of(addressesIn(markdown), [](const QString& address) {
            return parseLink(address).has_value();
          }))
        fail(page.line, "this page is text alone, so no link can lead into a picture");
    }
    if (!checkView(page.view) ||
        (page.exercise && page.exercise->reveal && !checkView(page.revealed())))
      return;
    checkLinks(page.prose, page.view, page.line);
    if (!page.exercise)
      return;
    const Exercise& exercise = *page.exercise;
    checkLinks(exercise.question + "\n\n" + join(exercise.hints, "\n\n"), page.view, exercise.line);

    if (!exercise.isJudged())
      return;
    if (page.asksQuestion())
      checkQuestion(page);
    else
      checkChallenge(page);
  }

  std::vector<Problem> problems;
  std::vector<Problem> warnings;

private:
  bool fail(int line, const std::string& message) {
    // A page repeats the mistakes of the picture that it carries over.
    if (problems.empty() || problems.back().message != message)
      problems.push_back({line, message});
    return false;
  }

  /// Of the key in the block that goes on from `line`, or else that line.
  int lineOfKey(const QString& key, int line) const {
    const QRegularExpression assignment(R"(^\s*)" + key + R"(\s*[=.])");
    for (int each = line + 1;
         each <= lesson_.lines.size() && !lesson_.lines.value(line - 1).contains("]("); ++each)
      if (const QString& text = lesson_.lines[each - 1]; text.contains(assignment))
        return each;
      else if (text.startsWith("```") || text.startsWith("~~~") || text.startsWith("## "))
        break;
    return line;
  }

  int lineOfLink(const QString& address, int from) const {
    for (int each = std::max(from, 1); each <= lesson_.lines.size(); ++each)
      if (lesson_.lines[each - 1].contains("](" + address + ')'))
        return each;
    return from;
  }

  bool failToTrace(const View& view, const Failure& failure) {
    if (failure.line == 0)
      return fail(lineOfKey(failure.message.starts_with("there is no lab") ? "lab"
                            : failure.kind == Failure::Kind::BadUsage      ? "options"
                                                                           : "code",
                            view.line),
                  failure.message);
    // Code that the lesson holds starts under its key.
    const int inLesson = lineOfKey("code", view.line) + failure.line;
    const bool isInLesson = lesson_.lines.value(inLesson - 1) ==
                            qs(view.request.source).split('\n').value(failure.line - 1);
    return fail(isInLesson ? inLesson : view.line,
                say("line {} of the code: {}", failure.line, failure.message));
  }

  /// Each version by itself, at the step if it has that, and then their summary.
  bool checkComparison(const View& view) {
    View ofA{view.request, view.step, view.selection, view.expectations, view.line};
    View ofB{.request = requestOfB(view.request, *view.b), .line = view.line};
    const Side a{ofA.request, traceOf_(ofA.request)};
    const Side b = sideB(a, ofB.request, std::ref(traceOf_));
    if (!a.trace->findStep(view.step) && (view.step == summaryStep || b.trace->findStep(view.step)))
      ofA.step.clear();
    if (!checkView(ofA) || !checkView(ofB))
      return false;
    if (b.request.options != ofB.request.options)
      return fail(view.line, "B would open on another function than A; name the 'function'");
    for (const QueryText& query : view.summaryExpectations)
      if (const QueryResult result =
              ask(query.text, view.request, *summaryTrace(summarise(a, b, std::ref(traceOf_))), {});
          result.value != true)
        fail(query.line, result.error.empty() ? "this does not hold: " + query.text : result.error);
    return true;
  }

  void warnOfFlags(const View& view, const Trace& trace) {
    for (const Diagnostic& each : trace.diagnostics)
      for (const std::string& flag : split(view.request.flags, ' '))
        if (each.message.starts_with(say("'{}' is left out", flag)) &&
            std::ranges::count(warnings, each.message, &Problem::message) == 0)
          warnings.push_back({lineOfKey("flags", view.line), each.message});
  }

  bool checkView(const View& view) {
    if (view.b)
      return checkComparison(view);
    const Trace& trace = *traceOf_(view.request);
    if (trace.failure)
      return failToTrace(view, *trace.failure);
    warnOfFlags(view, trace);
    for (const auto& [name, value] : view.request.options)
      if (!trace.findOption(name))
        fail(lineOfKey("options", view.line),
             say("the option '{}' has no effect on this code", name));
    if (view.request.line > qs(view.request.source).trimmed().count('\n') + 1)
      fail(lineOfKey("line", view.line), say("the code has no line {}", view.request.line));
    const Step* step = stepOrOpening(trace, view.step);
    if (!step) {
      std::vector<std::string> ids;
      for (const Step& each : trace.steps)
        ids.push_back(each.id);
      return fail(lineOfKey("step", view.line),
                  say("there is no step '{}', only {}", view.step, listed(ids, 60)));
    }
    for (const QueryText& query : view.expectations)
      if (const QueryResult result = ask(query.text, view.request, trace, view.step);
          result.value != true)
        fail(query.line, result.error.empty() ? "this does not hold: " + query.text : result.error);
    return view.selection.empty() || checkSelection(view, trace, *step);
  }

  bool checkSelection(const View& view, const Trace& trace, const Step& step) {
    if (canSelect(view.request, trace, step, view.selection))
      return true;
    const int place = lineOfKey("select", view.line);
    if (const std::optional<int> line = parseLineEntity(view.selection))
      return fail(place, say("the code has no line {}", *line));
    return fail(place, say("the step '{}' shows no '{}'; it has {}", step.id, view.selection,
                           sampleOf(entitiesIn(trace, step))));
  }

  void checkImages(const std::string& markdown, int line) {
    const LessonFolder folder{QFileInfo(lesson_.path).dir()};
    for (const QString& name : imagesIn(markdown))
      if (QByteArray bytes; !name.startsWith("http:") && !name.startsWith("https:"))
        if (const std::optional<std::string> objection = folder.readImage(name, bytes))
          fail(line, *objection);
  }

  /// Links are followed in the order of the text, as a reader would.
  void checkLinks(const std::string& markdown, View view, int line) {
    view.expectations.clear();
    view.summaryExpectations.clear();
    for (const QString& address : addressesIn(markdown)) {
      view.line = lineOfLink(address, line);
      const std::optional<LessonLink> link = parseLink(address);
      if (!link) {
        if (!address.startsWith("http") && address != windowOnlyAddress)
          fail(view.line, say("the link '{}' should start with line:, select:, step: or set:",
                              address.toStdString()));
        continue;
      }
      View target = view;
      target.selection = link->selection;
      if (!link->action.step.empty())
        target.step = link->action.step;
      target.request = applyAction(view.request, link->action);
      if (checkView(target))
        view = target;
    }
  }

  Judgement verdictOn(const Page& page, const Answer& answer) {
    const Trace& start = *traceOf_(page.view.request);
    return judge(page, answer, *traceOf_(requestToJudge(page, answer, start)), start);
  }

  void checkQuestion(const Page& page) {
    checkLinks(page.exercise->why, page.revealed(), page.exercise->line);
    for (const Alternative& choice : page.exercise->choices)
      checkLinks(choice.why, page.revealed(), page.exercise->line);
    const int line = page.exercise->answer.line;
    const Judgement verdict = verdictOn(page, {});
    if (!verdict.obstacle.empty())
      fail(line, verdict.obstacle);
    if (!verdict.obstacle.empty() || !page.has(Exercise::Kind::Click))
      return;
    const Trace& trace = *traceOf_(page.view.request);
    const Step& step = *stepOrOpening(trace, page.view.step);
    const std::set<std::string> entities = entitiesIn(trace, step);
    const QJsonArray truths = verdict.truth.toArray();
    const auto isRight = [&](const std::string& entity) {
      return isClickOn(trace, entity, truths);
    };
    const auto right = std::ranges::count_if(entities, isRight);
    if (isRight(page.view.selection.empty() ? step.selection : page.view.selection))
      fail(line, "the picture opens with the answer selected; 'select' something else");
    else if (right == 0)
      fail(line, say("the answer is {}, but the picture has {}", jsonText(verdict.truth),
                     sampleOf(entities)));
    else if (right == entities.size())
      fail(line, "every click on this picture would be right");
  }

  void checkChallenge(const Page& page) {
    const Exercise& exercise = *page.exercise;
    const Request& start = page.view.request;
    const bool startsSolved = verdictOn(page, {.work = Work::of(start)}).isRight;
    if (startsSolved && !exercise.hasMoreGoals)
      fail(exercise.line, "the starting code already meets every goal");
    if (!exercise.solution) {
      if (!lesson_.isHandout)
        fail(exercise.line,
             "this challenge has no 'solution', so nothing shows that it can be met");
      return;
    }
    checkSolution(page);
    if (startsSolved)
      return;
    for (const SampleAnswer& sample : exercise.samples)
      checkSample(page, sample);
    for (const SampleAnswer& trick : tricksFor(page, traceOf_(start)->function))
      if (verdictOn(page, {.work = trick.work}).isRight)
        (isForMarks(exercise) ? problems : warnings)
            .push_back(
                {trick.line,
                 say("an answer that {} gets full marks; make the goals stricter. It is:\n{}",
                     trick.does, trimmed(trick.work.source))});
  }

  void checkSample(const Page& page, const SampleAnswer& sample) {
    const Judgement verdict = verdictOn(page, {.work = sample.work});
    const std::string name = sample.does.empty() ? "this answer" : "the answer that " + sample.does;
    if (Work::of(requestToJudge(page, {.work = sample.work})) != sample.work)
      fail(sample.line, name + " changes something that 'change' does not list");
    else if (!verdict.obstacle.empty())
      fail(sample.line, name + " cannot be judged: " + verdict.obstacle);
    else if (verdict.isRight != sample.mustPass)
      fail(sample.line, name + (sample.mustPass ? " should pass, but: " + shortfallOf(verdict)
                                                : " should fail, but gets full marks"));
  }

  void checkSolution(const Page& page) {
    const Exercise& exercise = *page.exercise;
    const Answer answer{.work = *exercise.solution};
    const Request request = requestToJudge(page, answer, *traceOf_(page.view.request));
    const int line = lineOfKey("solution", exercise.line);
    if (const Work allowed = Work::of(requestToJudge(page, answer)); allowed != answer.work)
      fail(line, say("the solution changes {}, which 'change' does not list",
                     differenceBetween(allowed, answer.work)));
    const Judgement verdict = verdictOn(page, answer);
    if (!verdict.obstacle.empty()) {
      fail(line, "the solution fails: " + verdict.obstacle);
      return;
    }
    if (const View solved{.request = request, .step = exercise.solvedStep, .line = exercise.line};
        checkView(solved))
      checkLinks(exercise.why, solved, exercise.line);
    for (const Goal& goal : exercise.goals)
      if (const QueryResult result =
              ask(goal.holds.text, request, *traceOf_(request), page.view.step);
          result.value != true)
        fail(goal.holds.line,
             result.error.empty() ? "the solution misses this goal: " + goal.says : result.error);
    for (std::size_t foul = exercise.goals.size(); foul + 1 < verdict.checks.size(); ++foul)
      fail(line,
           "the solution breaks a rule, which 'allow' can lift: " + verdict.checks[foul].detail);
    if (const Judgement::Check& output = verdict.checks.back(); !output.isMet)
      fail(line, "the solution's output is not the starting code's: " + output.detail);
  }

  const Lesson& lesson_;
  TraceCache traceOf_;
};

} // namespace

std::vector<Problem> checkLesson(const Lesson& lesson, EngineClient& client,
                                 std::vector<Problem>* warnings) {
  if (!lesson.slips.empty())
    return lesson.slips;
  Checker checker(lesson, client);
  for (const Page& page : lesson.pages)
    checker.checkPage(page);
  if (warnings)
    *warnings = checker.warnings;
  return checker.problems;
}

} // namespace passwalk
