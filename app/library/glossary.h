#pragma once

#include <QRegularExpression>
#include <QString>

#include <map>

namespace passwalk {

/// The terms of art in `resources/glossary`: those of `common.toml` and of one lab's file.
class Glossary {
public:
  explicit Glossary(const std::string& lab = {});

  /// Caption markup as rich text, in which the first use of each term links to its name.
  QString annotate(const std::string& markup, const QString& linkStyle) const;
  QString definition(const QString& term) const;

private:
  /// By each spelling, in lower case.
  std::map<QString, QString> definitions_;
  QRegularExpression anyTerm_;
};

} // namespace passwalk
