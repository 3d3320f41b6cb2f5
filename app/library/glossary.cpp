#include "app/library/glossary.h"

#include "app/library/resource.h"
#include "views/markup.h"
#include "views/theme.h"

#include <toml++/toml.h>

#include <set>

namespace passwalk {

Glossary::Glossary(const std::string& lab) {
  for (const std::string& file : {std::string("common"), lab})
    for (const auto& [key, value] : toml::parse(resourceText("glossary/" + file + ".toml")))
      for (const QString& spelling : qs(std::string(key.str())).split('|'))
        definitions_[spelling.toLower()] = qs(value.value_or(std::string()));

  QStringList spellings;
  for (const auto& [spelling, definition] : definitions_)
    spellings << QRegularExpression::escape(spelling);
  // The longest first, so that "iteration domain" beats "iteration".
  std::ranges::sort(spellings, std::greater{}, &QString::size);
  anyTerm_ = QRegularExpression("\\b(" + spellings.join('|') + ")s?\\b",
                                QRegularExpression::CaseInsensitiveOption);
}

QString Glossary::annotate(const std::string& markup, const QString& linkStyle) const {
  QString html;
  std::set<QString> explained;
  bool isCode = true;
  for (const QString& part : qs(markup).split('`')) {
    isCode = !isCode;
    if (isCode) {
      // A no-break space of no width keeps `A[5][2]` on one line.
      html += QStringLiteral("<span style=\"font-family: '%1'\">%2</span>")
                  .arg(codeFont(1).family(),
                       unbroken(part).toHtmlEscaped().replace("][", "]&#xFEFF;["));
      continue;
    }
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : anyTerm_.globalMatch(part)) {
      if (!explained.insert(definition(match.captured(1))).second)
        continue;
      html += part.mid(done, match.capturedStart() - done).toHtmlEscaped();
      html += QStringLiteral("<a href=\"%1\" style=\"%2\">%3</a>")
                  .arg(match.captured(1), linkStyle, match.captured());
      done = match.capturedEnd();
    }
    html += part.mid(done).toHtmlEscaped();
  }
  return html;
}

QString Glossary::definition(const QString& term) const {
  const auto found = definitions_.find(term.toLower());
  return found == definitions_.end() ? QString() : found->second;
}

} // namespace passwalk
