#pragma once

// What every lab's `Story` starts from.

#include "engine/trace/lab.h"
#include "engine/trace/source_lines.h"

namespace passwalk {

struct Program;

/// One function of the user's program, and the report that its steps go to.
struct Teller {
  Teller(Job& job, const Program& program, std::string function);

  /// Scenes from top to bottom.
  Column column(std::vector<Scene> scenes, double weight = 1) const;
  /// A picture of that one column.
  std::vector<Column> stack(std::vector<Scene> scenes) const { return {column(std::move(scenes))}; }
  /// A picture with a column for each scene.
  std::vector<Column> beside(std::vector<Scene> scenes) const;

  /// Of the user's file.
  Syntax syntax() const { return isIr(language) ? Syntax::Ir : Syntax::C; }
  /// Lines `first` to `last` of it, linked to the editor, with the line `marked` tinted.
  Listing excerpt(int first, int last, int marked = 0, Tone tone = Tone::Orange) const;
  /// Selecting the entity lights up these lines, and the other way round. Line 0 is no line.
  void link(const std::string& entity, const std::vector<int>& lines) const;

  Job& job;
  Report& report;
  Settings& settings;
  const SourceLines& source;
  std::string function;
  Language language;
  bool usesIrNames;
};

/// A stock tool that prints what a step shows, from one of the trace's files.
struct StockTool {
  /// With the settings in force: `llc-22 -mcpu=gfx942`.
  std::string command;
  std::string file;

  /// Its command is the tool, then `arguments`, then the file.
  RawText raw(std::string name, Syntax language, std::string text,
              const std::string& arguments) const;
};

/// For `Step::focus`: each line once, in order. Line 0 is no line.
std::vector<std::string> lineEntities(const std::vector<int>& lines);
/// A line of IR or assembly, with the source line that it comes from in its margin and linked.
ListingLine linkedLine(std::string text, int line, Tone tone = Tone::Plain);

/// Program text for a caption or a cell, cut to a length that leaves room for the rest.
std::string snippet(const std::string& text, std::size_t most = 44);
/// "`a`, `b` and 3 more".
std::string snippets(std::vector<std::string> texts, std::size_t most = 4);
std::string capitalized(std::string text);

} // namespace passwalk
