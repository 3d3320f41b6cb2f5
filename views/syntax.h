#pragma once

#include "engine/trace/style.h"

#include <QString>

#include <string>
#include <vector>

namespace passwalk {

struct SyntaxSpan {
  int start = 0;
  int length = 0;
  Tone tone = Tone::Plain;
};

/// By the file's extension.
Syntax syntaxOf(const std::string& path);

/// The coloured parts of one line, in order. A block comment may run on to the end of the line.
std::vector<SyntaxSpan> syntaxSpans(const QString& line, Syntax syntax);

} // namespace passwalk
