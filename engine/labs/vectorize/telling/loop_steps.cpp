// The loop as the pass gets it, and its phis.

#include "engine/labs/vectorize/telling/reduction_words.h"
#include "engine/labs/vectorize/telling/refusal_words.h"
#include "engine/labs/vectorize/telling/steps.h"
#include "engine/labs/vectorize/telling/verdict_notes.h"
#include "engine/source/phrase.h"
#include "engine/trace/abridged.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

constexpr std::size_t iterationsShown = 6;

Tone toneOf(const Phi& phi) {
  static const std::map<Phi::Category, Tone> tones{{Phi::Category::Induction, Tone::Purple},
                                                   {Phi::Category::Reduction, Tone::Sky},
                                                   {Phi::Category::Recurrence, Tone::Orange},
                                                   {Phi::Category::None, Tone::Red}};
  return tones.at(phi.category);
}

/// A phi, and the line that makes its next value, have the colour of its kind.
ListingLine bodyLine(const Story& story, const IrLine& line, std::size_t noteRoom) {
  ListingLine shown{.text =
                        story.usesIrNames ? shortened(line.text, 90) : shortened(line.renamed, 66),
                    .margin = line.line > 0 ? asText(line.line) : "",
                    .note = story.usesIrNames ? "" : shortCode(line.meaning, noteRoom),
                    .help = line.text,
                    .entity = line.line > 0 ? lineEntity(line.line) : ""};
  const int index = line.phi >= 0 ? line.phi : line.feeds;
  if (index < 0 || index >= story.loop.phis.size())
    return shown;
  const Phi& phi = story.loop.phis[index];
  shown.tone = toneOf(phi);
  if (line.phi >= 0) {
    shown.entity = phiEntity(index);
    if (!story.usesIrNames)
      shown.note = shortCode(say("{}, at first {}", phi.name, phi.start), noteRoom);
  }
  return shown;
}

Listing bodyListing(const Story& story) {
  Listing listing{Syntax::Ir};
  // The notes get the room that the longest line leaves.
  std::size_t widest = 0;
  for (const IrLine& line : story.loop.body)
    widest = std::max(widest, line.renamed.size());
  for (const IrLine& line : story.loop.body)
    listing.lines.push_back(bodyLine(story, line, 92 - std::min<std::size_t>(widest, 66)));
  return listing;
}

/// Explains phis by the one in focus.
std::string carriedValues(const Story& story) {
  if (story.loop.phis.empty())
    return "No phi carries a value from one iteration to the next.";
  const Phi& phi = story.loop.phis[std::max(story.phi, 0)];
  return say("Each `%` name is assigned on one line only (SSA), so a variable that changes needs "
             "a phi: {} is {} at first, and then {}.",
             snippet(phi.name), startOf(phi),
             phi.next == phi.name ? "handed on by the previous iteration"
                                  : "the previous iteration's " + snippet(phi.next));
}

/// What the phi holds as each iteration begins.
Numbers valuesOnEntry(const Story& story, int phi) {
  Numbers values;
  if (story.loop.phis[phi].category == Phi::Category::Reduction &&
      story.preview.starts.contains(phi))
    values = story.preview.starts.at(phi);
  for (const Iteration& iteration : story.preview.iterations)
    if (iteration.phis.contains(phi))
      values.push_back(iteration.phis.at(phi).front());
  values.resize(std::min({values.size(), story.preview.iterations.size(), iterationsShown}));
  return values;
}

Lanes phiValues(const Story& story) {
  Lanes lanes;
  for (int phi = 0; phi < story.loop.phis.size(); ++phi) {
    LaneRow& row = lanes.rows.emplace_back();
    row.text = snippet(story.loop.phis[phi].name);
    row.entity = phiEntity(phi);
    for (const std::string& value : valuesOnEntry(story, phi))
      row.cells.push_back(
          {brief(value), static_cast<double>(row.cells.size()), toneOf(story.loop.phis[phi])});
    while (lanes.headings.size() < row.cells.size())
      lanes.headings.push_back(ordinal(lanes.headings.size() + 1));
  }
  return lanes;
}

std::string phiCaption(const Story& story) {
  static const std::map<Phi::Category, std::string> meanings{
      {Phi::Category::Induction,
       "An induction steps evenly, so each lane can work out its own value"},
      {Phi::Category::Reduction,
       "A reduction gathers one result, so each lane can keep a share of it"},
      {Phi::Category::Recurrence, "A fixed-order recurrence only remembers an earlier value, so "
                                  "each lane can take it from its neighbour"},
      {Phi::Category::None, "One phi that fits no pattern is enough to keep the loop scalar"}};
  std::map<Phi::Category, std::vector<std::string>> names;
  for (const Phi& phi : story.loop.phis)
    names[phi.category].push_back(snippet(phi.name));
  std::string text =
      "Each lane of a vector runs one iteration, all at once, so every phi must fit a pattern.";
  for (const auto& [category, members] : names)
    text += say(" {} ({}).", meanings.at(category), listed(members, 3));
  return text;
}

/// Points out the calls that can stand for a whole loop.
ListingLine looplessLine(const std::string& line) {
  const bool copies = line.find("@llvm.memcpy") != std::string::npos ||
                      line.find("@llvm.memmove") != std::string::npos;
  const bool fills = line.find("@llvm.memset") != std::string::npos;
  return {.text = shortened(line.substr(0, line.find("  ; preds")), 64),
          .note = copies  ? "copies all at once"
                  : fills ? "fills all at once"
                          : "",
          .help = line,
          .tone = copies || fills ? Tone::Orange : Tone::Plain};
}

} // namespace

Step tellNoLoop(const Teller& teller, const LostLoop* lost, const std::string& ir) {
  Listing listing{Syntax::Ir};
  for (const std::string& line : split(ir, '\n'))
    if (!line.starts_with(";") && !line.empty())
      listing.lines.push_back(looplessLine(line));
  Step step{.id = "loop",
            .title = "There is no loop to vectorize",
            .text =
                "The loop vectorizer runs several iterations of a loop at once, and this function "
                "has no loop.",
            .evidence = Evidence::Observed,
            .columns = teller.stack({{"What is left of the function", "", std::move(listing)}}),
            .raw = {.name = "IR", .text = ir, .language = Syntax::Ir}};
  if (lost) {
    const Refusal refusal = explain(*lost);
    step.title = "The loop never reaches the vectorizer";
    step.text = say("{}. {}", refusal.text, refusal.explanation);
    step.focus = {lineEntity(lost->line)};
    step.offers = refusal.offers;
  } else {
    step.invitation =
        "Pick another function, or write one such as `for (int i = 0; i < n; i++) s += a[i];`.";
  }
  teller.report.step(step);
  return step;
}

Step tellLoop(const Story& story, const std::vector<LostLoop>& lost) {
  const LoopFacts& loop = story.loop;
  const int line = story.place.writtenLine > 0 ? story.place.writtenLine : loop.line;
  const std::string opening = say(
      "This is {}the loop at line {}{}. {}",
      story.program.isPrepared
          ? ""
          : say("LLVM's IR, part-way through {}, for ", code(story.configuration.levelInForce())),
      line, line == loop.line ? "" : say(", which its remarks put at line {}", loop.line),
      loop.tripCount.empty() ? "Its trip count is not known when it starts."
                             : say("Its trip count is {}.", source::isPhrase(loop.tripCount)
                                                                ? source::inSentence(loop.tripCount)
                                                                : snippet(loop.tripCount)));
  Step step{.id = "loop",
            .title = "The loop as the vectorizer gets it",
            .evidence = Evidence::Observed,
            .columns = story.showing(
                {say("The loop at line {}", line),
                 story.usesIrNames ? "" : "in your names, with its meaning on the right",
                 bodyListing(story)}),
            .focus = story.loopLine(),
            .controls = {"target", "width", "interleave", "fast-math", "fold-tail"},
            .raw = story.before};
  noteCircumstances(step, story);
  const bool hasRoom = step.text.empty();
  if (!lost.empty()) {
    step.text +=
        say(" The loop at line {} {}.", lost.front().line,
            lost.front().fate == LostLoop::Fate::Merged ? "has been merged with the one around it"
                                                        : "is already gone");
    for (Offer offer : explain(lost.front()).offers) {
      if (offer.action.option == "keep-loops") {
        offer.label = say("Keep the loop at line {}", lost.front().line);
        offer.action.line = lost.front().line;
      }
      step.offers.push_back(std::move(offer));
    }
  }
  const std::string verdict = decisionOf(story) + step.text;
  step.text = say("{} {}{}", opening, hasRoom ? carriedValues(story) + " " : "", verdict);
  if (!story.usesIrNames)
    step.invitation = "Hover for LLVM's names.";
  story.report.step(step);
  step.text = say("{} {}", opening, verdict);
  return step;
}

void tellPhis(const Story& story) {
  if (story.loop.phis.empty())
    return;
  Checklist kinds;
  for (const Phi& phi : story.loop.phis) {
    const bool fits = phi.category != Phi::Category::None;
    const int index = static_cast<int>(kinds.items.size());
    kinds.items.push_back({.verdict = fits ? Verdict::Holds : Verdict::Fails,
                           .text = say("{} {}", snippet(phi.name), behaviourOf(phi)),
                           .detail = fits ? phi.kind : "no induction, reduction or recurrence",
                           .entity = phiEntity(index)});
    if (phi.line > 0)
      story.report.group({phiEntity(index), lineEntity(phi.line)});
  }
  Column column{{story.report.scene({"What LLVM makes of each phi", "", std::move(kinds)})}};
  if (!story.preview.iterations.empty())
    column.scenes.push_back(story.report.scene(
        {"Their values", "as each iteration begins, on sample data", phiValues(story)}));
  story.report.step({.id = "phis",
                     .title = "Each phi must fit a pattern",
                     .text = phiCaption(story),
                     .evidence = Evidence::Observed,
                     .columns = {column},
                     .focus = story.loopLine(),
                     .raw = story.before});
}

} // namespace passwalk::vectorize
