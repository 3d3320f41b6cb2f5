#pragma once

#include "engine/trace/trace.h"
#include "views/theme.h"

#include <QPlainTextEdit>

#include <set>

namespace passwalk {

class CodeHighlighter;

/// The source, with line numbers, highlighted lines, and problems at their places.
class CodeEditor : public QPlainTextEdit {
  Q_OBJECT

public:
  explicit CodeEditor(QWidget* parent = nullptr);

  /// Replaces the text and its undo history.
  void load(const QString& text, Syntax syntax);
  void setTheme(const Theme& theme);
  void setLitLines(const std::set<int>& lines);
  const std::set<int>& litLines() const { return litLines_; }
  void setDiagnostics(const std::vector<Diagnostic>& diagnostics);
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

  /// One step in the undo history.
  void apply(const std::vector<Edit>& edits);
  void goToLine(int line);

Q_SIGNALS:
  /// By a click or an arrow key, not by typing.
  void linePicked(int line);

protected:
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void placeGutter();
  void paintGutter();
  void decorate();
  void revealLitLines();
  QTextBlock blockOfLine(int line) const;
  const Diagnostic* diagnosticAt(int line) const;

  QWidget* gutter_;
  CodeHighlighter* highlighter_;
  Theme theme_ = Theme::light();
  std::set<int> litLines_;
  std::vector<Diagnostic> diagnostics_;
};

} // namespace passwalk
