#include "app/lessons/grader.h"

#include "app/lessons/answer_sheet.h"
#include "app/lessons/feedback.h"
#include "app/lessons/trace_cache.h"
#include "engine/trace/say.h"
#include "views/theme.h"

#include <QDirIterator>

namespace passwalk {
namespace {

std::string whyWrong(const Page& page, const Answer& answer, const Judgement& verdict,
                     const Trace& trace) {
  if (!page.asksQuestion() || !verdict.obstacle.empty())
    return shortfallOf(verdict);
  if (answer.given.isNull())
    return "Asked to be shown the answer";
  const auto spelled = [&](const QJsonValue& value) {
    const std::string words = inWords(*page.exercise, value, trace);
    return words.empty() ? "a part of the picture" : words;
  };
  return say("Answered {} instead of {}", spelled(answer.given), spelled(verdict.truth));
}

/// Gives what the instructor should look into, if anything.
std::string markAnswer(const Page& page, Marking& mark, TraceCache& traceOf, EngineClient& client) {
  const Exercise& exercise = *page.exercise;
  if (exercise.kind == Exercise::Kind::Write) {
    mark.outcome = Marking::Outcome::ToRead;
    mark.feedback = keyText(exercise);
    return {};
  }
  const Trace& start = *traceOf(page.revealed().request);
  const Request request = requestToJudge(page, mark.answer, start);
  // Each student's code differs, so keeping those traces would only fill the memory.
  const auto trace = page.asksQuestion() ? traceOf(request) : client.run(request);
  const Judgement verdict = judge(page, mark.answer, *trace, start);
  mark.outcome = verdict.isRight ? Marking::Outcome::Right : Marking::Outcome::Wrong;
  mark.why = verdict.isRight ? "" : whyWrong(page, mark.answer, verdict, *trace);
  mark.feedback = page.asksQuestion() ? questionFeedback(exercise, mark.answer, verdict, *trace)
                                      : challengeFeedback(exercise, verdict);
  // Code that does not compile or lacks the function, and a mistyped option, are simply wrong.
  const bool isStudents = !page.asksQuestion() && trace->failure &&
                          (trace->failure->kind == Failure::Kind::BadInput ||
                           (trace->failure->kind == Failure::Kind::BadUsage &&
                            (!request.reference.empty() || !start.failure)));
  if (!page.asksQuestion() && start.failure && start.failure->kind != Failure::Kind::BadInput)
    return "the starting code: " + start.failure->message;
  return isStudents ? "" : verdict.obstacle;
}

Grade gradeFile(const Lesson& lesson, const QString& path, TraceCache& traceOf,
                EngineClient& client) {
  AnswerSheet sheet;
  if (const std::optional<QString> error = readAnswers(path, sheet))
    return {.problem = *error};
  Grade grade{.student = qs(sheet.student)};
  if (sheet.lesson != lesson.title) {
    grade.problem = QObject::tr("these are answers to '%1'").arg(qs(sheet.lesson));
    return grade;
  }
  for (const Page* page : exercisePages(lesson)) {
    const AnswerSheet::Entry& entry = sheet.entries[page->id];
    Marking& mark = grade.marks.emplace_back();
    mark.points = page->exercise->points;
    mark.hints = std::min<int>(entry.hintsTaken, page->exercise->hints.size());
    if (!entry.answer)
      continue;
    mark.answer = *entry.answer;
    if (const std::string problem = markAnswer(*page, mark, traceOf, client); !problem.empty())
      grade.problem += qs(page->title + ": " + problem + ". ");
  }
  for (const auto& [id, entry] : sheet.entries)
    if (entry.answer && std::ranges::count(lesson.pages, id, &Page::id) == 0)
      grade.problem += QObject::tr("there is an answer to '%1', but no such page. ").arg(qs(id));
  return grade;
}

} // namespace

int Grade::pointsFor(Marking::Outcome outcome) const {
  int points = 0;
  for (const Marking& mark : marks)
    points += mark.outcome == outcome ? mark.points : 0;
  return points;
}

std::vector<const Page*> exercisePages(const Lesson& lesson) {
  std::vector<const Page*> pages;
  for (const Page& page : lesson.pages)
    if (page.exercise)
      pages.push_back(&page);
  return pages;
}

int pointsIn(const std::vector<const Page*>& pages) {
  int points = 0;
  for (const Page* page : pages)
    points += page->exercise->points;
  return points;
}

HandedIn handedInTo(const QString& folder) {
  HandedIn found;
  for (QDirIterator entries(folder,
                            QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot,
                            QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
       entries.hasNext();) {
    const QFileInfo entry = entries.nextFileInfo();
    if (entry.isDir() && entry.isReadable())
      continue;
    // Mail programs and browsers rename files, and systems leave hidden ones of their own.
    const bool isHidden =
        ('/' + QDir(folder).relativeFilePath(entry.absoluteFilePath())).contains("/.");
    if (AnswerSheet sheet;
        (!isHidden && entry.fileName().contains(answersSuffix, Qt::CaseInsensitive)) ||
        !readAnswers(entry.filePath(), sheet))
      found.answers << entry.filePath();
    else if (!isHidden)
      found.others << entry.filePath();
  }
  found.answers.sort();
  found.others.sort();
  return found;
}

std::vector<Grade> gradeFiles(const Lesson& lesson, const QString& folder, const QStringList& paths,
                              EngineClient& client) {
  TraceCache traceOf(client);
  std::vector<Grade> grades;
  for (const QString& path : paths) {
    grades.push_back(gradeFile(lesson, path, traceOf, client));
    grades.back().file = QDir(folder).relativeFilePath(path);
  }
  return grades;
}

} // namespace passwalk
