#pragma once

// A lesson as plain data. docs/lessons.md describes the Markdown that it is read from.

#include "app/compare/variant.h"

#include <QJsonValue>
#include <QMap>
#include <QStringList>

namespace passwalk {

inline constexpr int lessonFormat = 1;

/// Contents, by their names in a lesson.
using NamedFiles = QMap<QString, QByteArray>;

/// Something in a lesson that does not hold.
struct Problem {
  int line = 0;
  std::string message;
};

/// A question to put to a trace, in the language of `query.h`.
struct QueryText {
  std::string text;
  int line = 0;
};

/// A picture: what to trace, and where to look.
struct View {
  Request request;
  /// Empty for the step that the lab opens on.
  std::string step;
  std::string selection;
  /// What the prose claims about this trace.
  std::vector<QueryText> expectations;
  int line = 0;
  /// The version that stands beside it, and what the prose claims about their summary.
  std::optional<Variant> b;
  std::vector<QueryText> summaryExpectations;
};

/// What a student can change about a page.
struct Work {
  std::string source;
  std::map<std::string, std::string> options;
  std::string flags;

  static Work of(const Request& request) {
    return {request.source, request.options, request.flags};
  }
  bool operator==(const Work&) const = default;
};

/// One choice of a prediction. It is right if the trace gives its value.
struct Alternative {
  QJsonValue value;
  std::string label;
  std::string why;
};

struct Goal {
  std::string says;
  /// Empty in a handout that shows no verdicts.
  QueryText holds;
  /// Only the instructor's copy has it.
  bool isHidden = false;
};

/// An answer to a challenge whose mark `check` makes sure of.
struct SampleAnswer {
  /// Completes "an answer that …".
  std::string does;
  Work work;
  bool mustPass = false;
  int line = 0;
};

/// Its texts are Markdown. Only a trace says what is right, unless the instructor gives a `key`.
struct Exercise {
  enum class Kind { Predict, Click, Challenge, Write };
  Kind kind = Kind::Predict;
  std::string question;
  std::string why;
  int line = 0;
  int points = 1;

  QueryText answer;
  /// In place of `answer`: a value, the entities to click, or a model for free text. Else null.
  QJsonValue key;
  /// Otherwise the key goes into what students get, like an `answer`.
  bool isKeySecret = true;
  bool coversPicture = false;
  /// Empty for a prediction of a number.
  std::vector<Alternative> choices;
  /// Shown once answered.
  std::optional<View> reveal;

  std::vector<Goal> goals;
  std::vector<std::string> hints;
  bool mayEditCode = false;
  bool mayEditFlags = false;
  std::vector<std::string> freeOptions;
  std::optional<Work> solution;
  /// The step to go to once it is solved, if any.
  std::string solvedStep;
  std::vector<SampleAnswer> samples;
  /// The rules of fair play that do not apply.
  std::vector<std::string> allowed;
  /// This is a handout, and the instructor's copy has hidden goals.
  bool hasMoreGoals = false;

  /// Otherwise this copy of the lesson only records the answer.
  bool isJudged() const {
    if (kind == Kind::Challenge)
      return !goals.empty() && !goals.front().holds.text.empty();
    return kind != Kind::Write && (!answer.text.empty() || !key.isNull());
  }
};

struct Page {
  /// From the title. Answers are kept under it.
  std::string id;
  std::string title;
  /// Markdown.
  std::string prose;
  /// For the presenter's second screen.
  std::string notes;
  View view;
  std::optional<Exercise> exercise;
  int line = 0;
  /// It shows no code and no picture. Its view is of an empty function, so that it is traced and
  /// judged like any other page.
  bool isTextAlone = false;
  /// All of the lesson's that could be read.
  NamedFiles images;

  bool has(Exercise::Kind kind) const { return exercise && exercise->kind == kind; }
  /// A prediction or a click, whose answer is held back at first.
  bool asksQuestion() const { return has(Exercise::Kind::Predict) || has(Exercise::Kind::Click); }
  bool coversPicture() const { return exercise && exercise->coversPicture; }
  /// The picture that answers the question.
  const View& revealed() const { return exercise && exercise->reveal ? *exercise->reveal : view; }
};

struct Lesson {
  QString path;
  /// Its own file, and those that it names.
  QStringList files;
  /// Its text, in which `check` finds the line of a key or a link.
  QStringList lines;
  std::string title;
  /// Markdown.
  std::string goal;
  int minutes = 0;
  /// A copy for students, without solutions.
  bool isHandout = false;
  /// Whether its handout does.
  bool showsVerdicts = true;
  std::vector<Page> pages;
  /// A lesson with problems cannot be opened.
  std::vector<Problem> problems;
  /// With these it opens and is graded, but it fails `check` and is not exported.
  std::vector<Problem> slips;

  /// "path:line: message"
  QString describe(const Problem& problem) const {
    const QString place = problem.line > 0 ? path + ':' + QString::number(problem.line) : path;
    return place + ": " + QString::fromStdString(problem.message);
  }
};

} // namespace passwalk
