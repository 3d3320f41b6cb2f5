#include "app/export/excerpt.h"

#include "app/editor/code_highlighter.h"
#include "views/highlight.h"
#include "views/syntax.h"

#include <QFileInfo>
#include <QTextBlock>
#include <QTextDocument>

namespace passwalk {
namespace {

constexpr int longestLine = 400;
constexpr int linesAbove = 8;

QString tidied(QString line) {
  line.replace('\t', "    ");
  return line.size() > longestLine ? line.left(longestLine) + "…" : line;
}

} // namespace

Excerpt excerptOf(const Request& request, std::set<int> lit, const Theme& theme, int most) {
  QStringList all = qs(request.source).split('\n');
  while (all.size() > 1 && all.last().trimmed().isEmpty())
    all.removeLast();
  const int count = static_cast<int>(all.size());
  const int wanted = lit.empty() ? 0 : *lit.begin() - 1 - linesAbove;
  int skipped = std::max(0, std::min(wanted, count - most));
  QStringList shown = all.mid(skipped, most);
  std::ranges::transform(shown, shown.begin(), tidied);

  Excerpt excerpt{.heading = QFileInfo(qs(request.path)).fileName(), .lit = std::move(lit)};
  if (count > most)
    excerpt.heading +=
        QStringLiteral(", lines %1 to %2 of %3").arg(skipped + 1).arg(skipped + most).arg(count);
  QTextDocument document(shown.join('\n'));
  CodeHighlighter highlighter(&document);

  highlighter.setTheme(theme);
  highlighter.setSyntax(syntaxOf(request.path));
  highlighter.rehighlight();
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next())
    excerpt.lines.push_back({++skipped, block.text(), block.layout()->formats()});
  return excerpt;
}

Excerpt excerptOf(const Figure& figure, const Theme& theme, int most) {
  const Request& request = *figure.request;
  const bool isBitcode = languageOf(request.path) == Language::Bitcode;
  return excerptOf(
      {.path = request.path, .source = isBitcode ? figure.trace->disassembly : request.source},
      figure.step ? Highlight(*figure.trace, *figure.step, figure.selection).sourceLines()
                  : std::set<int>{},
      theme, most);
}

} // namespace passwalk
