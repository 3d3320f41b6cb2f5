#pragma once

// Programs, edits to them, and the verdict that each edit deserves.

#include "tests/support/tracing.h"

#include <QFile>
#include <QTest>

namespace passwalk::test {

struct Original {
  const char* lab;
  const char* name;
  QString source;
};

inline QString example(const QString& path) {
  QFile file(":/examples/" + path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : "";
}

/// Each edit replaces a text that is in the source.
class Rows {
public:
  using Verdict = Likeness::Verdict;
  using Edits = std::vector<std::pair<QString, QString>>;
  explicit Rows(Original original) : original_(std::move(original)) {}

  void same(const char* tag, const Edits& edits = {}) const {
    add(tag, edits, Verdict::Same, "^$");
  }
  void sameInPart(const char* tag, const Edits& edits, const QString& pattern) const {
    add(tag, edits, Verdict::Same, pattern);
  }
  void different(const char* tag, const Edits& edits, const QString& pattern) const {
    add(tag, edits, Verdict::Different, pattern);
  }
  void notRun(const char* tag, const Edits& edits, const QString& pattern) const {
    add(tag, edits, Verdict::NotRun, pattern);
  }

private:
  void add(const char* tag, const Edits& edits, Verdict verdict, const QString& pattern) const {
    QString edited = original_.source;
    for (const auto& [from, to] : edits) {
      QVERIFY2(edited.contains(from), tag);
      edited.replace(from, to);
    }
    QTest::addRow("%s: %s", original_.name, tag)
        << original_.lab << original_.name << original_.source << edited
        << static_cast<int>(verdict) << pattern;
  }

  Original original_;
};

void addEditsOfLoops();
void addEditsOfStructures();
void addEditsAroundCalls();
void addEditsOfKernels();

} // namespace passwalk::test
