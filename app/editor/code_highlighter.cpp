#include "app/editor/code_highlighter.h"

#include "views/syntax.h"

namespace passwalk {

void CodeHighlighter::setSyntax(Syntax syntax) {
  if (std::exchange(syntax_, syntax) != syntax)
    rehighlight();
}

void CodeHighlighter::setTheme(const Theme& theme) {
  if (std::exchange(theme_, theme).isDark != theme.isDark)
    rehighlight();
}

void CodeHighlighter::highlightBlock(const QString& text) {
  constexpr int inComment = 1;
  // A comment that began above is reopened, so that each line can be read on its own.
  const QString opening = previousBlockState() == inComment ? "/* " : "";
  const QString line = opening + text;
  setCurrentBlockState(0);
  for (const SyntaxSpan& span : syntaxSpans(line, syntax_)) {
    const int start = std::max<int>(0, span.start - opening.size());
    setFormat(start, span.start + span.length - opening.size() - start,
              theme_.textColor(span.tone));
    const QStringView spelled = QStringView(line).mid(span.start, span.length);
    if (spelled.startsWith(u"/*") && !spelled.mid(2).endsWith(u"*/"))
      setCurrentBlockState(inComment);
  }
}

} // namespace passwalk
