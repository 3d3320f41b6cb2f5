#include "app/lessons/lesson_file.h"

#include "app/client/known_labs.h"
#include "app/client/source_file.h"
#include "app/lessons/blocks.h"
#include "app/lessons/prose.h"
#include "app/lessons/slips.h"
#include "engine/trace/limits.h"
#include "engine/trace/say.h"

#include <QRegularExpression>

namespace passwalk {
namespace {

constexpr int longestLesson = 500'000;
constexpr std::size_t mostPages = 200;

void showTextAlone(Page& page) {
  page.isTextAlone = true;
  page.view = {.request = {.lab = overviewLab,
                           .path = codeFolder + "none.c",
                           .source = "void none(void) {}\n",
                           .sealed = true},
               .line = page.line};
}

/// Pages of text alone pass it on.
View lastPictureIn(const Lesson& lesson) {
  const auto last =
      std::ranges::find(lesson.pages.rbegin(), lesson.pages.rend(), false, &Page::isTextAlone);
  return last == lesson.pages.rend() ? View{} : last->view;
}

void startPage(const Section& heading, Lesson& lesson) {
  Page page{.id = pageIdOf(heading.text),
            .title = heading.text.toStdString(),
            .view = lastPictureIn(lesson),
            .line = heading.line};
  page.view.expectations.clear();
  if (page.view.request.path.empty())
    showTextAlone(page);
  const bool isTaken = std::ranges::count(lesson.pages, page.id, &Page::id) > 0;
  lesson.pages.push_back(std::move(page));
  if (isTaken)
    throw BlockError(heading.line, "another page has this title, and answers are kept by title");
}

void readAbout(const Section& block, Lesson& lesson) {
  const toml::table table = parseBlock(block);
  if (const int format = table["format"].value_or(lessonFormat); format > lessonFormat)
    throw BlockError(block.line, say("this lesson has format {}, from a newer PassWalk", format));
  const Fields fields(table, block.line, {"format", "minutes", "handout", "verdicts"});
  lesson.showsVerdicts = fields.flag("verdicts", lesson.showsVerdicts);
  lesson.minutes = fields.number("minutes", 0);
  lesson.isHandout |= fields.has("handout") && fields.scalar("handout") == true;
}

bool needsPicture(const Exercise& exercise) {
  return exercise.kind != Exercise::Kind::Write &&
         (exercise.kind != Exercise::Kind::Predict || !exercise.answer.text.empty() ||
          exercise.reveal || exercise.coversPicture);
}

/// The likeliest cause is a heading that was meant to start a page.
BlockError secondExercise(const Section& block, const Lesson& lesson) {
  for (int line = block.line - 1;
       line > lesson.pages.back().exercise->line && !lesson.lines[line - 1].contains("```"); --line)
    if (lesson.lines[line - 1].trimmed().startsWith('#'))
      return {line, "this starts no page, so the one above gets a second picture or exercise; "
                    "write '## Its title'"};
  return {block.line, "a page has one exercise, which comes after its 'show'"};
}

void readBlock(const Section& block, const LessonFolder& folder, Lesson& lesson) {
  if (block.isUnclosed)
    throw BlockError(block.line, "this fence is never closed");
  if (block.name == "lesson") {
    readAbout(block, lesson);
    return;
  }
  if (lesson.pages.empty())
    throw BlockError(block.line, "this block needs a page: put a '## Title' above it");
  Page& page = lesson.pages.back();
  if (block.name == "notes") {
    page.notes += block.text.toStdString() + '\n';
  } else if (page.exercise) {
    throw secondExercise(block, lesson);
  } else if (showsNoPicture(block)) {
    showTextAlone(page);
  } else if (block.name == "show") {
    page.view = readShow(block, lastPictureIn(lesson), folder);
    page.isTextAlone = false;
  } else {
    page.exercise = readExercise(block, page.view, folder, lesson.isHandout);
    if (page.isTextAlone && needsPicture(*page.exercise))
      throw BlockError(block.line, "this exercise needs a picture, from a 'show' block; a page of "
                                   "text alone can hold a 'write', or a 'predict' with a 'key'");
  }
}

void readSection(const Section& section, const LessonFolder& folder, Lesson& lesson) {
  switch (section.kind) {
  case Section::Kind::Title:
    if (!lesson.title.empty() || !lesson.pages.empty())
      throw BlockError(section.line, "a lesson has one '# Title'; start a page with '##'");
    lesson.title = section.text.toStdString();
    break;
  case Section::Kind::Heading:
    startPage(section, lesson);
    break;
  case Section::Kind::Prose:
    (lesson.pages.empty() ? lesson.goal : lesson.pages.back().prose) += section.text.toStdString();
    std::ranges::copy(strayBlocksIn(section), std::back_inserter(lesson.slips));
    break;
  case Section::Kind::Block:
    readBlock(section, folder, lesson);
  }
}

std::optional<Problem> whatIsMissing(const Lesson& lesson) {
  if (lesson.title.empty())
    return Problem{1, "a lesson starts with '# Its title'"};
  if (lesson.goal.empty())
    return Problem{1, "say the lesson's goal in a paragraph under its title"};
  if (lesson.pages.empty())
    return Problem{1, "a lesson needs a page, which starts with '## Its title'"};
  return std::nullopt;
}

/// One that cannot be read is shown by its name, and `check` says why.
void readImages(const LessonFolder& folder, Lesson& lesson) {
  std::vector<std::string> texts{lesson.goal};
  for (const Page& page : lesson.pages)
    std::ranges::copy(markdownIn(page), std::back_inserter(texts));
  constexpr qsizetype mostImageMegabytes = 64;
  NamedFiles images;
  qsizetype total = 0;
  for (const std::string& text : texts)
    for (const QString& name : imagesIn(text))
      if (QByteArray bytes; total >> 20 < mostImageMegabytes && !images.contains(name) &&
                            !folder.readImage(name, bytes))
        total += (images[name] = bytes).size();
  if (total >> 20 >= mostImageMegabytes)
    lesson.slips.push_back(
        {0, say("a lesson's images take at most {} MB; scale them down", mostImageMegabytes)});
  for (Page& page : lesson.pages)
    page.images = images;
}

} // namespace

std::string pageIdOf(const QString& title) {
  static const QRegularExpression word("\\w+", QRegularExpression::UseUnicodePropertiesOption);
  QStringList words;
  for (const QRegularExpressionMatch& match : word.globalMatch(title.toLower()))
    words << match.captured();
  return words.join('-').toStdString();
}

bool isLesson(const QString& path) {
  return path.endsWith(".md", Qt::CaseInsensitive);
}

QStringList lessonsIn(const QString& path, int depth) {
  if (!QFileInfo(path).isDir())
    return {path};
  QStringList paths;
  for (const QFileInfo& entry :
       QDir(path).entryInfoList({"*.md"}, QDir::Files | QDir::AllDirs | QDir::NoDotAndDotDot,
                                QDir::Name | QDir::DirsLast))
    if (entry.isDir() ? depth > 0 && !entry.isSymLink() : entry.baseName().toUpper() != "README")
      paths << lessonsIn(entry.filePath(), depth - 1);
  // Stored progress finds a lesson by its file's name, so a course is reordered without renaming.
  QByteArray listed;
  if (!readBytes(QDir(path).filePath("order.txt"), largestSourceBytes, listed)) {
    QStringList order = decodedText(listed).split('\n');
    for (QString& name : order)
      name = QDir(path).filePath(name.trimmed());
    std::ranges::stable_sort(paths, {}, [&](const QString& lesson) {
      return order.contains(lesson) ? order.indexOf(lesson) : order.size();
    });
  }
  return paths;
}

Lesson readLesson(const QString& path) {
  QByteArray bytes;
  if (const std::optional<Failure> failure = readBytes(path, largestSourceBytes, bytes))
    return {.path = path, .files = {path}, .problems = {{0, failure->message}}};
  Lesson lesson = parseLesson(decodedText(bytes), path);
  if (const std::optional<Problem> garbled = wrongEncodingIn(bytes))
    lesson.slips.insert(lesson.slips.begin(), *garbled);
  // A slip is the likeliest cause of what else is wrong.
  if (!lesson.problems.empty())
    lesson.problems.insert(lesson.problems.begin(), lesson.slips.begin(), lesson.slips.end());
  return lesson;
}

Lesson parseLesson(const QString& text, const QString& path, const NamedFiles& unsaved) {
  Lesson lesson{.path = path, .files = {path}};
  const LessonFolder folder{QFileInfo(path).dir(), unsaved, &lesson.files};
  const std::vector<Section> sections =
      text.size() > longestLesson ? std::vector<Section>{} : sectionsOf(text);
  if (sections.empty() ||
      std::ranges::count(sections, Section::Kind::Heading, &Section::kind) > mostPages) {
    lesson.problems = {{0, say("a lesson has at most {} pages and {} characters; split it",
                               mostPages, longestLesson)}};
    return lesson;
  }
  lesson.lines = text.split('\n');
  for (const Section& section : sections) {
    try {
      readSection(section, folder, lesson);
    } catch (const BlockError& error) {
      lesson.problems.push_back({error.line, error.what()});
      // Later pages build on this one's code, and would only echo the problem.
      if (section.name == "show")
        break;
    }
  }
  lesson.goal = trimmed(lesson.goal);
  readImages(folder, lesson);
  if (const std::optional<Problem> problem = whatIsMissing(lesson);
      problem && lesson.problems.empty())
    lesson.problems = {*problem};
  return lesson;
}

} // namespace passwalk
