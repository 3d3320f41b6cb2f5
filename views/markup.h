#pragma once

#include <QFont>
#include <QPainter>
#include <QTextLayout>

#include <string>

namespace passwalk {

/// Keeps a short piece of code such as `n = 8` on one line.
QString unbroken(QString code);

/// A paragraph of caption markup, laid out: what stands between backticks is set in the code font.
/// Nothing else is interpreted, so a user's `<b>` stays text.
class Markup {
public:
  static constexpr double unwrapped = 1e6;

  Markup(const std::string& markup, const QFont& font, double width = unwrapped);

  QSizeF size() const { return size_; }
  QString text() const { return layout_.text(); }
  int pixels() const { return layout_.font().pixelSize(); }
  void draw(QPainter& painter, QPointF topLeft, const QColor& color) const;

private:
  QTextLayout layout_;
  QSizeF size_;
};

} // namespace passwalk
