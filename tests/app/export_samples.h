#pragma once

// A lesson with each kind of page, and with text that would be markup if it were not escaped.
// Words in capitals mark what an export must show or keep back. The nest runs n(n+1)/2 times.

#include "tests/support/tracing.h"

namespace passwalk::test {

inline const QByteArray markedUpSource =
    R"(int A[20][20]; // </script><b>é</b><img src=x onerror=alert(1)> %1 <!--
void triangle(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      A[i][j] = A[i][j + 1] + sizeof "</text></svg><b>&";
}
)";

inline const QByteArray sampleLessonText = R"(# Dots </title></script><b>

Count dots.

## Look <b>here</b>

```show
file = "triangle.c"
headers = ["parts/size.h"]
lab = "loops"
options = { param.n = 4 }
step = "domain"
```

PROSE </script><img src=x onerror=alert(1)> ![far](pixel.png) [out](other.html), [try 5](set:param.n=5).

```notes
NOTES
```

## Number

```predict
ask = "How many dots with `n = 8`?"
answer = "regions[0].statements[0].points"
reveal = { options = { param.n = 8 } }
why = "FEEDBACK"
```

## Choice

```show
options = { param.n = 6 }
step = "domain"
```

```predict
ask = "And with `n = 6`?"
answer = "regions[0].statements[0].points"
choices = [{ value = 15, label = "Fifteen", why = "MISTAKE" }, { value = 21, label = "Twenty-one" }]
```

## Afterwards

The same picture.

## Click

```show
options = { param.n = 3 }
step = "domain"
```

```click
ask = "Which run comes last?"
answer = "marks('statement:S')[-1]"
```

## Challenge

```challenge
ask = "Make it a square."
goals = [{ says = "Nine dots", holds = "regions[0].statements[0].points == 9" }]
hints = ["HINT"]
solution = { replace = [["j <= i;", "j < n; /* SOLUTION */"]] }
why = "PRAISE"
```
)";

inline QString sampleSource() {
  return scratchFile("my lesson/triangle.c", markedUpSource);
}

inline QString sampleLesson() {
  sampleSource();
  scratchFile("my lesson/parts/size.h", "#define SIZE 20\n");
  return scratchFile("my lesson/dots.md", sampleLessonText);
}

/// Each page keeps Polly busy for seconds.
inline QString slowLesson() {
  QByteArray nest = "void f(int n, int *a) {\n";
  for (int depth = 0; depth < 12; ++depth)
    nest += QStringLiteral("for (int i%1 = 0; i%1 < n; i%1++)\n").arg(depth).toUtf8();
  scratchFile("slow/slow.c", nest + "a[0]++;\n}\n");
  QString text = "# Slow\nWait.\n";
  for (int page = 1; page <= 100; ++page)
    text += QStringLiteral(
                "## Page %1\n```show\nfile = 'slow.c'\nlab = 'loops'\noptions.param.n = %1\n```\n")
                .arg(page);
  return scratchFile("slow/slow.md", text.toUtf8());
}

inline QStringList pdfPages(const QString& path) {
  QStringList pages = run("pdftotext", {path, "-"}).out.split('\f');
  pages.removeLast();
  for (QString& page : pages)
    page = page.simplified();
  return pages;
}

} // namespace passwalk::test
