#include "app/lessons/sections.h"

#include <QRegularExpression>

namespace passwalk {

std::vector<Section> sectionsOf(const QString& text) {
  static const QRegularExpression fence(R"(^ {0,3}(`{3,}|~{3,})\s*(\w*)[^`]*$)");
  static const QRegularExpression heading(R"(^(##?)\h+(\S.*))");

  const QStringList lines = text.split('\n');
  std::vector<Section> sections;
  for (int index = 0; index < lines.size(); ++index) {
    const int first = index;
    if (const QRegularExpressionMatch match = heading.match(lines[index]); match.hasMatch()) {
      const bool isTitle = match.capturedLength(1) == 1;
      sections.push_back({isTitle ? Section::Kind::Title : Section::Kind::Heading,
                          {},
                          match.captured(2).trimmed(),
                          first + 1});
      continue;
    }
    if (const QRegularExpressionMatch match = fence.match(lines[index]); match.hasMatch()) {
      do
        ++index;
      while (index < lines.size() && !lines[index].trimmed().startsWith(match.captured(1)));
      if (const bool isUnclosed =
              index == lines.size() || (blockNames.contains(match.captured(2)) &&
                                        blockNames.contains(fence.match(lines[index]).captured(2)));
          isUnclosed || blockNames.contains(match.captured(2))) {
        sections.push_back({Section::Kind::Block, match.captured(2),
                            lines.mid(first + 1, index - first - 1).join('\n'), first + 1,
                            isUnclosed});
        continue;
      }
    }
    if (sections.empty() || sections.back().kind != Section::Kind::Prose)
      sections.push_back({.line = first + 1});
    sections.back().text += lines.mid(first, index - first + 1).join('\n') + '\n';
  }
  return sections;
}

} // namespace passwalk
