#include "engine/telling/teller.h"

#include "engine/frontend/program.h"
#include "engine/source/phrase.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <set>

namespace passwalk {

Teller::Teller(Job& job, const Program& program, std::string function)
    : job(job), report(job.report), settings(job.settings), source(program.source),
      function(source::withoutSignature(std::move(function))), language(program.language),
      usesIrNames(program.usesIrNames) {}

Column Teller::column(std::vector<Scene> scenes, double weight) const {
  Column column{.weight = weight};
  for (Scene& scene : scenes)
    column.scenes.push_back(report.scene(std::move(scene)));
  return column;
}

std::vector<Column> Teller::beside(std::vector<Scene> scenes) const {
  std::vector<Column> columns;
  columns.reserve(scenes.size());
  for (Scene& scene : scenes)
    columns.push_back({{report.scene(std::move(scene))}});
  return columns;
}

Listing Teller::excerpt(int first, int last, int marked, Tone tone) const {
  Listing listing = source.listing(first, last, syntax());
  if (marked >= first && marked <= last)
    listing.lines[marked - first].tone = tone;
  return listing;
}

void Teller::link(const std::string& entity, const std::vector<int>& lines) const {
  std::vector<std::string> group = lineEntities(lines);
  group.insert(group.begin(), entity);
  report.group(std::move(group));
}

RawText StockTool::raw(std::string name, Syntax language, std::string text,
                       const std::string& arguments) const {
  return {std::move(name), std::move(text), say("{} {} {}", command, arguments, file), language,
          file};
}

std::vector<std::string> lineEntities(const std::vector<int>& lines) {
  std::vector<std::string> entities;
  for (const int line : std::set(lines.begin(), lines.end()))
    if (line > 0)
      entities.push_back(lineEntity(line));
  return entities;
}

ListingLine linkedLine(std::string text, int line, Tone tone) {
  return {.text = std::move(text),
          .margin = line > 0 ? asText(line) : "",
          .entity = line > 0 ? lineEntity(line) : "",
          .tone = tone};
}

std::string snippet(const std::string& text, std::size_t most) {
  if (source::isPhrase(text))
    return text;
  // Half of `‹a value made from line 25›` would name another line.
  std::string kept = shortCode(text, most);
  if (const std::size_t open = kept.rfind("‹");
      open != std::string::npos && kept.find("›", open) == std::string::npos)
    kept = kept.substr(0, open) + "…";
  return code(kept);
}

std::string snippets(std::vector<std::string> texts, std::size_t most) {
  // The fewer they are, the more of each there is room for.
  const std::size_t width = texts.size() == 1 ? 44 : texts.size() == 2 ? 32 : 22;
  for (std::string& text : texts)
    text = snippet(text, width);
  return listed(std::move(texts), most);
}

std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
    text[0] += 'A' - 'a';
  return text;
}

} // namespace passwalk
