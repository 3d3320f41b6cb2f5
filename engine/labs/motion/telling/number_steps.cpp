// GVN: the table of value numbers, and values that are merged from several paths.

#include "engine/labs/motion/telling/pictures.h"
#include "engine/layout/graph_layout.h"
#include "engine/trace/abridged.h"
#include "engine/trace/midway.h"
#include "engine/trace/say.h"

#include <set>
#include <span>

namespace passwalk::motion {
namespace {

using Fate = Numbered::Fate;

constexpr std::size_t mostTableRows = 8;
constexpr std::size_t mostPins = 5;
constexpr std::size_t mostHits = 6;
constexpr std::size_t mostMerges = 4;
constexpr std::size_t mostPaths = 3;
const std::string gvnGroup = "What GVN reuses";

bool isHit(const Numbered& row) {
  return row.paths.empty() && (row.isRemoved() || (row.twin >= 0 && !row.key.empty()));
}

std::vector<int> chooseRows(const Story& story, bool (*admits)(const Numbered&), std::size_t most) {
  return chooseSome(story, story.gvn.rows, most, [&](const Numbered& row) {
    return admits(row) ? std::optional(row.isRemoved() ? 0 : 1) : std::nullopt;
  });
}

std::string lookUpOf(const Numbered& row) {
  if (!row.key.empty())
    return code(shortened(row.key, 16));
  if (row.fate == Fate::Forwarded)
    return "the stored " + snippet(row.replacement, 8);
  if (row.work.kind == Work::Kind::Load)
    return "a load";
  return row.fate == Fate::Input ? "given" : "a call";
}

/// The table as far as `last`. Of a long one, the rows that `last` refers to and the latest.
Scene tableUpTo(const Story& story, int last, bool marksLast) {
  const std::vector<Numbered>& rows = story.gvn.rows;
  std::set<int> shown(rows[last].operands.begin(), rows[last].operands.end());
  if (rows[last].twin >= 0)
    shown.insert(rows[last].twin);
  for (int index = last; index >= 0 && (index == last || shown.size() < mostTableRows); --index)
    shown.insert(index);
  Table table{.headings = {"Value", "Looked up as", "Number"}};
  for (const int index : shown) {
    const Numbered& row = rows[index];
    const bool isMarked = marksLast && (index == last || index == rows[last].twin);
    table.rows.push_back({.cells = {code(shortCode(row.work.text, 20)), lookUpOf(row),
                                    code(say("#{}", row.number)) + (row.twin >= 0     ? " again"
                                                                    : row.isRemoved() ? ""
                                                                                      : " new")},
                          .entity = say("number:{}", index + 1),
                          .tone = !isMarked       ? Tone::Plain
                                  : index == last ? Tone::Orange
                                                  : Tone::Green});
    story.link(table.rows.back().entity, {row.work.line});
  }
  return {"The table", std::ssize(shown) > last ? "" : say("{} of {} rows", shown.size(), last + 1),
          table};
}

std::string hitText(const Story& story, const Numbered& row) {
  const std::string subject =
      say("{} on line {}", capitalized(mention(story, row.work)), row.work.line);
  switch (row.fate) {
  case Fate::Reused:
    return row.key.empty() ? say("{} reads what an earlier load on line {} has read, and nothing "
                                 "in between can write there. So it gets the same number, #{}, and "
                                 "GVN drops it for that value.",
                                 subject, row.source->line, row.number)
                           : say("{} is looked up by its operands' numbers, as {}. The table has "
                                 "that already, as #{}. Line {} has computed it on every path to "
                                 "here, so GVN reuses that value.",
                                 subject, code(row.key), row.number, row.source->line);
  case Fate::Forwarded:
    return say("{} reads what line {} has stored, and nothing in between can write there. So GVN "
               "drops the load, and uses the stored value, {}.",
               subject, row.source->line, snippet(row.replacement));
  case Fate::Simplified:
    return row.replacement.empty()
               ? say("{} is not needed: GVN builds its value from one that is at hand.", subject)
               : say("{} is not needed: from what it knows at that point, GVN works out that the "
                     "value is {}.",
                     subject, snippet(row.replacement));
  case Fate::Unused:
    if (row.isFolded)
      return say("{} is not needed: its arguments are constants, so LLVM can work out the result "
                 "itself. By now nothing uses the call, and GVN drops it.",
                 subject);
    return say("{} is not needed: by now nothing uses its value, so GVN drops it.", subject);
  default:
    return say("{} gets a number that the table has already, #{}. Yet it stays: GVN can reuse a "
               "value only if that was computed on every path to here.",
               subject, row.number);
  }
}

void tellHit(const Story& story, int index, int number) {
  const Numbered& row = story.gvn.rows[index];
  std::optional<Work> source = row.source;
  if (!row.isRemoved() && story.gvn.rows[row.twin].work.line > 0)
    source = story.gvn.rows[row.twin].work;
  std::vector<Pin> pins;
  if (source)
    pins.push_back(
        {.work = *source, .tone = Tone::Green, .note = say("#{}", row.number), .feeds = 1});
  pins.push_back({.work = row.work,
                  .tone = row.isRemoved() ? Tone::Orange : Tone::Red,
                  .note = say("#{}, {}", row.number, row.isRemoved() ? "dropped" : "stays"),
                  .isGone = row.isRemoved()});
  story.report.step({.id = say("number:{}", number),
                     .title = shortCode(row.work.text, 18) +
                              (row.isRemoved() ? " is at hand" : " is out of reach"),
                     .text = hitText(story, row),
                     .evidence = row.isRemoved() ? Evidence::Observed : Evidence::Derived,
                     .group = gvnGroup,
                     .columns = story.beside({{"Your code", "", drawCode(story, -1, pins)},
                                              tableUpTo(story, index, true)}),
                     .focus = lineEntities({row.work.line}),
                     .raw = story.gvnRaw});
}

std::string titleOf(const Path& path, int number) {
  return path.isBackEdge ? "the iteration before"
         : path.source   ? say("via line {}", path.source->line)
         : path.line > 0 ? say("via line {}", path.line)
                         : say("path {}", number);
}

std::string heldOn(const Story& story, const Path& path) {
  if (path.source)
    return shortCode(labelOf(story, *path.source), 18);
  return path.value.empty() ? "(has the value)" : shortened(path.value, 18);
}

SceneContent drawPaths(const Story& story, const Numbered& row, bool isAfter) {
  const std::string label = shortCode(labelOf(story, row.work), 18);
  Graph graph;
  std::vector<std::string> names;
  std::vector<Path> paths = row.paths;
  if (paths.size() > mostPaths) {
    std::ranges::stable_partition(paths, &Path::isNew);
    paths.resize(mostPaths);
  }
  for (const Path& path : paths) {
    names.push_back(say("t{}", names.size() + 1));
    const bool isLacking = path.isNew && !isAfter;
    graph.nodes.push_back(
        {.title = paths.size() == 1 ? "further up" : titleOf(path, static_cast<int>(names.size())),
         .lines = {isLacking    ? "(no value)"
                   : path.isNew ? label
                                : heldOn(story, path)},
         .entity = say("path:{}", names.size()),
         .tone = isLacking    ? Tone::Quiet
                 : path.isNew ? Tone::Orange
                              : Tone::Green});
    if (path.isNew && isAfter)
      graph.nodes.back().lines.emplace_back("(new)");
    graph.edges.push_back({.from = static_cast<int>(names.size()) - 1,
                           .to = static_cast<int>(paths.size()),
                           .label = isAfter ? names.back() : ""});
  }
  graph.nodes.push_back(
      {.title = say("line {}", row.work.line),
       .lines = {!isAfter            ? label
                 : names.size() == 1 ? names.front()
                                     : say("phi({}{})", join(names, ", "),
                                           paths.size() < row.paths.size() ? ", …" : "")},
       .entity = lineEntity(row.work.line),
       .tone = isAfter ? Tone::Blue : Tone::Orange});
  return layOut(std::move(graph));
}

void tellMerge(const Story& story, const Numbered& row, int number) {
  const std::string subject =
      say("{} on line {}", capitalized(mention(story, row.work)), row.work.line);
  const auto lacking = std::ranges::count_if(row.paths, &Path::isNew);
  const std::string text =
      row.fate == Fate::Merged
          ? say("{} is redundant: each of {} paths has the value already, from a place of its own. "
                "GVN joins them with a phi, which takes the value of the path that was run, and "
                "drops the instruction.",
                subject, row.paths.size())
      : row.paths.size() == 1
          ? say("{} need not be made there. GVN makes one load further up, at a point that every "
                "path to here passes, and uses that value instead.",
                subject)
      : lacking == std::ssize(row.paths)
          ? say("{} need not be made there. GVN makes it earlier on each of the {} paths that lead "
                "here, where other code can share it, and a phi takes the place of the original.",
                subject, lacking)
          : say("{} is partly redundant: the value is at hand on {} of {} paths. GVN adds a copy "
                "where it is lacking. Now every path has it, so a phi takes the place of the "
                "original.",
                subject, std::ssize(row.paths) - lacking, row.paths.size());
  story.report.step({.id = say("partial:{}", number),
                     .title = shortCode(row.work.text, 16) +
                              (row.fate == Fate::Merged           ? ", on every path"
                               : lacking == std::ssize(row.paths) ? " is loaded earlier"
                                                                  : ", on some paths"),
                     .text = text,
                     .evidence = Evidence::Observed,
                     .group = gvnGroup,
                     .columns = story.beside({{"Before", "", drawPaths(story, row, false)},
                                              {"After GVN", "", drawPaths(story, row, true)}}),
                     .focus = lineEntities({row.work.line}),
                     .raw = story.gvnRaw});
}

} // namespace

void tellNumbers(const Story& story) {
  const std::vector<Numbered>& rows = story.gvn.rows;
  if (rows.empty())
    return;
  const std::vector<int> hits = chooseRows(story, isHit, mostHits);
  const auto removed = std::ranges::count_if(rows, &Numbered::isRemoved);
  const int last =
      static_cast<int>(std::min<std::size_t>(
          std::max<std::ptrdiff_t>(std::ranges::find_if(rows, isHit) - rows.begin(), 1),
          mostTableRows)) -
      1;
  std::vector<Pin> pins;
  for (const Numbered& row : std::span(rows).first(last + 1))
    if (row.work.line > 0 && pins.size() < mostPins)
      pins.push_back({row.work, Tone::Sky, say("#{}", row.number)});
  std::vector<Scene> scenes{tableUpTo(story, last, false)};
  if (!pins.empty())
    scenes.insert(scenes.begin(), {"Your code", "", drawCode(story, -1, pins)});
  std::vector<Offer> offers;
  if (startOf(story.job.request).empty())
    offers.push_back({"See GVN on the timeline",
                      {.step = "gvn.1", .options = {{"pass", "gvn.1"}}, .lab = "pipeline"}});
  story.report.step(
      {.id = "numbers",
       .title = "A number for each value",
       .text =
           say("GVN walks down your function and gives each value a number. The same operation "
               "on the same numbers gets the same number, however it is spelled. The table starts "
               "like this. {}",
               removed == 0 ? "In the end GVN finds no value to reuse."
                            : say("In the end {} not needed.",
                                  counted(removed, "instruction is", "instructions are"))),
       .evidence = Evidence::Derived,
       .group = gvnGroup,
       .columns = story.beside(std::move(scenes)),
       .focus = lineEntities({rows[last].work.line}),
       .offers = offers,
       .raw = story.gvnRaw});
  for (int number = 0; const int index : hits)
    tellHit(story, index, ++number);
  for (int number = 0;
       const int index :
       chooseRows(story, [](const Numbered& row) { return !row.paths.empty(); }, mostMerges))
    tellMerge(story, rows[index], ++number);
}

} // namespace passwalk::motion
