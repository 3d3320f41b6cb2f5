#pragma once

#include "views/theme.h"

#include <QSyntaxHighlighter>

namespace passwalk {

class CodeHighlighter : public QSyntaxHighlighter {
public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

  void setSyntax(Syntax syntax);
  void setTheme(const Theme& theme);

protected:
  void highlightBlock(const QString& text) override;

private:
  Syntax syntax_ = Syntax::Plain;
  Theme theme_ = Theme::light();
};

} // namespace passwalk
