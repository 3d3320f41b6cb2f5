#include "engine/labs/overview/telling/listing.h"

#include "engine/labs/overview/telling/reasons.h"
#include "engine/source/phrase.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

namespace passwalk::overview {
namespace {

std::string functionCell(const std::string& name) {
  return snippet(source::withoutSignature(name), 28);
}

const std::string pending = "…";

/// A loop that holds others has its story in the loops lab, and the vectorizer takes only the rest.
Action openingOf(const LoopRow& row, bool isGpu) {
  const LoopVerdict* copy = row.tellingCopy();
  const bool isNest = copy ? copy->fate == LoopVerdict::Fate::HoldsLoops : row.holdsLoops;
  const bool isRefused = copy && copy->fate == LoopVerdict::Fate::Scalar;
  return {.step = isRefused ? "why-not" : "",
          .options = {{functionOption, row.function}},
          .lab = !isNest ? "vectorize"
                 : isGpu ? "alias"
                         : "loops",
          .line = row.textLine};
}

Action openingOf(const KernelRow& kernel) {
  return {.step = kernel.worstConflict > 1 ? "banks" : "",
          .options = {{functionOption, kernel.function}},
          .lab = kernel.isCounted && kernel.accesses == 0 ? "alias" : "lds"};
}

std::string yesOrNo(std::optional<bool> answer) {
  return !answer ? "?" : *answer ? "yes" : "no";
}

std::string placeCell(const KernelRow& kernel) {
  const std::string name = kernel.header.substr(kernel.header.rfind('/') + 1);
  return name.empty() ? asText(kernel.line) : say("{}:{}", shortened(name, 18), kernel.line);
}

TableRow rowOf(const KernelRow& kernel, bool isComplete) {
  const std::string unknown = isComplete ? "?" : pending;
  const std::string conflict = kernel.worstConflict > 1 ? say("{}-way", kernel.worstConflict)
                               : kernel.accesses > 0 && kernel.worstConflict == 0 ? "?"
                                                                                  : "none";
  return {.cells = {placeCell(kernel), functionCell(kernel.function), "kernel",
                    kernel.isCounted ? asText(kernel.pairs) : unknown,
                    kernel.isCounted ? conflict : unknown,
                    kernel.isCounted ? kernelWords(kernel)
                    : isComplete     ? "it was not counted"
                                     : pending},
          .entity = kernel.header.empty() ? lineEntity(kernel.line) : "",
          .action = openingOf(kernel)};
}

TableRow rowOf(const LoopRow& row, bool isGpu) {
  TableRow shown{.cells = {asText(std::min(row.line, row.textLine)), functionCell(row.function)},
                 .entity = lineEntity(row.textLine),
                 .action = openingOf(row, isGpu)};
  if (isGpu)
    shown.cells.insert(shown.cells.end(),
                       {row.isVectorized() ? "loop, " + vectorWords(row) : "loop", "", ""});
  else
    shown.cells.insert(shown.cells.end(), {row.copies ? vectorWords(row) : pending,
                                           row.model ? yesOrNo(row.model->isModelled) : pending,
                                           row.model ? yesOrNo(row.model->isParallel) : pending});
  const bool isLibrarys = row.tellingCopy() && row.tellingCopy()->isLibrarys;
  const std::string reason = row.copies ? reasonWords(row) : pending;
  shown.cells.push_back(
      isLibrarys ? say("the library's loop{}{}", reason.empty() ? "" : "; ", reason) : reason);
  return shown;
}

MarginMark markOf(const LoopRow& row, bool isGpu) {
  const bool isParallel = row.model && row.model->isParallel.value_or(false);
  const bool isRefused = row.tellingCopy() && row.tellingCopy()->fate == LoopVerdict::Fate::Scalar;
  const std::string verdict =
      row.isVectorized() ? "Vectorized, " + vectorWords(row) : "Not vectorized";
  return {.line = row.textLine,
          .text = row.isVectorized() ? say("×{}", row.tellingCopy()->width)
                  : isRefused        ? "×1"
                  : isParallel       ? "∥"
                                     : "·",
          .help = say("{}{}: {}", verdict, isParallel ? "; parallel" : "", reasonWords(row)),
          .tone = row.isVectorized() ? Tone::Green
                  : isRefused        ? Tone::Orange
                  : isParallel       ? Tone::Blue
                                     : Tone::Quiet,
          .action = openingOf(row, isGpu)};
}

Table tableOf(const Rows& rows) {
  const bool isGpu = !rows.kernels.empty();
  Table table{.headings = {"Line", "Function", "Vectorized"}, .sortable = true};
  if (isGpu)
    table.headings = {"Line", "Function", "What", "LDS pairs", "Conflict"};
  else
    table.headings.insert(table.headings.end(), {"Modelled", "Parallel"});
  table.headings.emplace_back("Reason");

  for (const KernelRow& kernel : rows.kernels)
    table.rows.push_back(rowOf(kernel, rows.isComplete));
  for (const LoopRow& row : rows.loops)
    table.rows.push_back(rowOf(row, isGpu));
  return table;
}

std::string kernelsSentence(const Rows& rows) {
  const auto inFile = std::ranges::count(rows.kernels, "", &KernelRow::header);
  const std::string kernels = counted(std::ssize(rows.kernels), "kernel");
  if (inFile == std::ssize(rows.kernels))
    return say("The file has {} and {} in device code, compiled here for an AMD GPU.", kernels,
               counted(std::ssize(rows.loops), "loop"));
  return say("With what it includes, the file has {}, compiled here for an AMD GPU. Loops in "
             "included files are not listed.",
             kernels);
}

std::string captionOf(const Rows& rows) {
  if (rows.loops.empty() && rows.kernels.empty())
    return "The functions of this file have no loop, and none is a GPU kernel. The alias lab has "
           "something to say about any code that reads or writes memory.";
  if (!rows.kernels.empty())
    return kernelsSentence(rows);
  const auto vectorized = std::ranges::count_if(rows.loops, &LoopRow::isVectorized);
  return say(
      "The file has {}{}. Those that look busiest, by their depth and arithmetic, come first. "
      "Modelled is Polly's verdict, as the loops lab prepares the code, and parallel follows from "
      "its dependences.",
      counted(std::ssize(rows.loops), "loop"),
      rows.loops.front().copies ? say(", and clang vectorizes {}", vectorized) : "");
}

nlohmann::json resultOf(const Rows& rows) {
  const auto orNull = [](const auto& value) { return value ? nlohmann::json(*value) : nullptr; };
  std::vector<nlohmann::json> loops;
  for (const LoopRow& row : rows.loops)
    loops.push_back({{"function", row.function},
                     {"line", row.line},
                     {"vectorized", row.isVectorized()},
                     {"width", row.isVectorized() ? row.tellingCopy()->width : 1},
                     {"modelled", row.model ? nlohmann::json(row.model->isModelled) : nullptr},
                     {"parallel", row.model ? orNull(row.model->isParallel) : nullptr},
                     {"reason", reasonWords(row)}});
  std::ranges::stable_sort(loops, {}, [](const auto& loop) { return int{loop["line"]}; });
  std::vector<nlohmann::json> kernels;
  for (const KernelRow& kernel : rows.kernels) {
    nlohmann::json& entry =
        kernels.emplace_back(nlohmann::json{{"function", kernel.function}, {"line", kernel.line}});
    if (kernel.isCounted)
      entry.update(
          {{"accesses", kernel.accesses}, {"pairs", kernel.pairs}, {"ways", kernel.worstConflict}});
  }
  return {{"loops", loops}, {"kernels", kernels}};
}

} // namespace

Overview::Overview(Teller teller, std::string command, std::vector<IgnoredPragma> ignored)
    : teller_(std::move(teller)), command_(std::move(command)), ignored_(std::move(ignored)) {}

void Overview::tell(const Rows& rows) {
  Scene scene{.subtitle = command_.empty() ? "" : shortened(command_, 110),
              .content = tableOf(rows)};
  scene.title = rows.kernels.empty() ? "Loops" : "Kernels and loops";
  if (scene_.empty())
    scene_ = teller_.report.scene(std::move(scene));
  else
    teller_.report.replaceScene(scene_, std::move(scene));
  if (std::ranges::all_of(rows.loops, [](const LoopRow& row) { return row.copies.has_value(); })) {
    nlohmann::json result = resultOf(rows);
    if (!command_.empty())
      result["real_compile"] = toResult({.command = command_});
    teller_.report.result(result);
    markLines(rows);
  }
  teller_.report.step(step(rows));
}

Step Overview::step(const Rows& rows) const {
  Step step{.id = "overview",
            .title = rows.kernels.empty() ? "Every loop of the file" : "Every kernel of the file",
            .text = captionOf(rows) + rows.caveat,
            .evidence = Evidence::Observed,
            .columns = {{{scene_}}}};
  if (rows.kernels.empty() && !rows.loops.empty())
    step.focus = {lineEntity(rows.loops.front().textLine)};
  else if (!rows.kernels.empty() && rows.kernels.front().header.empty())
    step.focus = {lineEntity(rows.kernels.front().line)};
  if (rows.loops.empty() && rows.kernels.empty())
    step.offers = {{"Open the alias lab", {.lab = "alias"}}};
  else
    step.invitation = rows.kernels.empty() ? "Click a row to see why."
                                           : "Click a row to open the lab that explains it.";
  if (rows.kernels.empty())
    noteIgnoredPragmas(step, teller_.job.request, ignored_, 1, teller_.source.count());
  return step;
}

void Overview::markLines(const Rows& rows) const {
  for (const KernelRow& kernel : rows.kernels)
    if (kernel.header.empty() && kernel.isCounted)
      teller_.report.marginMark({.line = kernel.line,
                                 .text = kernel.accesses > 0 ? "LDS" : "GPU",
                                 .help = capitalized(kernelWords(kernel)),
                                 .tone = kernel.worstConflict > 1 ? Tone::Red : Tone::Blue,
                                 .action = openingOf(kernel)});
  for (const LoopRow& row : rows.loops)
    teller_.report.marginMark(markOf(row, !rows.kernels.empty()));
}

} // namespace passwalk::overview
