// The loops before and after LICM, and each thing that it moves.

#include "engine/labs/motion/telling/pictures.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

namespace passwalk::motion {
namespace {

constexpr std::size_t mostSteps = 20;
constexpr int longestExcerpt = 12;

/// The cell's load goes up, and its store goes down.
std::vector<Pin> pinsOf(const Move& move, const std::string& step) {
  const Pin pin{move.work, Tone::Green, "", move.loop, move.before, move.after, true, -1, step};
  if (move.kind != Move::Kind::Promote)
    return {pin};
  std::vector<Work> accesses = move.parts;
  accesses.insert(accesses.begin(), move.work);
  std::vector<Pin> pins;
  for (const Work::Kind kind : {Work::Kind::Load, Work::Kind::Store})
    if (const auto access = std::ranges::find(accesses, kind, &Work::kind);
        access != accesses.end()) {
      pins.push_back(pin);
      pins.back().work = *access;
      pins.back().note = "a register";
      (kind == Work::Kind::Load ? pins.back().after : pins.back().before) = -1;
    }
  return pins;
}

std::vector<Pin> allPins(const Story& story) {
  std::vector<Pin> pins;
  for (int number = 0; const int index : story.moves)
    std::ranges::move(pinsOf(story.licm.moves[index], say("moved:{}", ++number)),
                      std::back_inserter(pins));
  for (int number = 0; const int index : story.kept) {
    const Kept& kept = story.licm.kept[index];
    const std::string step = say("kept:{}", ++number);
    // What left an inner loop and then got stuck has its pin already.
    if (std::ranges::none_of(pins, [&](const Pin& pin) { return pin.work == kept.work; }))
      pins.push_back(
          {.work = kept.work, .tone = Tone::Red, .note = "stays", .loop = kept.loop, .step = step});
  }
  return pins;
}

int outermostOf(const Story& story, const Move& move) {
  const auto depthOf = [&](int loop) { return loop < 0 ? 1000 : story.licm.loops[loop].depth; };
  return std::ranges::min({move.loop, move.before, move.after}, {}, depthOf);
}

std::string loopsLeft(const Story& story, const Move& move) {
  const LoopFacts& outermost = story.licm.loops[outermostOf(story, move)];
  const int count = story.licm.loops[move.loop].depth - outermost.depth + 1;
  const std::string text = count > 1 ? say(" It leaves {} loops, one after the other.", count) : "";
  return outermost.parent < 0 ? text
                              : say("{} It is still inside the loop on line {}.", text,
                                    story.licm.loops[outermost.parent].line);
}

void describePromotion(Step& step, Checklist& tests, const Story& story, const Move& move) {
  const std::string cell = snippet(story.usesIrNames ? move.work.place : move.work.text, 24);
  const int line = story.licm.loops[move.loop].line;
  step.title = say("{} gets a register", shortCode(move.work.place, 20));
  tests = cellTests(move.conditions);
  if (move.after >= 0) {
    step.text = say("The loop on line {} keeps writing one cell, {}. LICM {}keeps its value in a "
                    "register, and stores it once, after the loop. That is scalar promotion.",
                    line, cell, move.before >= 0 ? "loads it once, " : "");
    return;
  }
  step.text = say(
      "In the loop on line {}, nothing else writes {}. So LICM loads it once, before the loop, and "
      "keeps a copy in a register. That is half of scalar promotion: the store stays in the loop.",
      line, cell);
  tests.items.resize(3);
  tests.items.push_back({Verdict::Holds, "It is safe to load before the loop"});
}

void describeMove(Step& step, Checklist& tests, const Story& story, const Move& move) {
  const std::string subject = capitalized(mention(story, move.work));
  const std::string name = shortCode(move.work.text, 22);
  const int line = story.licm.loops[move.loop].line;
  switch (move.kind) {
  case Move::Kind::Hoist:
    step.title = name + " moves up";
    step.text = say("{} {} in every iteration of the loop on line {}. So {} hoists it into the "
                    "preheader, the block that runs once just before that loop.",
                    subject, move.conditions.writes ? "does the same" : "gives the same value",
                    line, move.pass == "licm" ? "LICM" : "loop rotation");
    tests = hoistTests(move.work, move.conditions);
    break;
  case Move::Kind::Sink:
    step.title = name + " moves down";
    step.text = say("{} is not needed inside the loop on line {}: only code after the loop uses "
                    "its last value. So LICM sinks it to the loop's exit, where it runs once.",
                    subject, line);
    tests = {
        {{Verdict::Holds, "Only code after the loop needs it"},
         {Verdict::Holds, "It does nothing but give a value"},
         {Verdict::Holds, move.conditions.reads ? "What it reads is not written later in the loop"
                                                : "It touches no memory"}}};
    break;
  case Move::Kind::Regroup:
    step.title = name + " is split off";
    step.text =
        say("Line {} mixes values that change with values that do not. LICM regroups the "
            "arithmetic, so that the steady ones meet in {}, and computes that once, before "
            "the loop on line {}.",
            move.work.line, snippet(move.work.text), line);
    tests = hoistTests(move.work, move.conditions);
    break;
  case Move::Kind::Promote:
    describePromotion(step, tests, story, move);
  }
}

void tellNoLoop(const Story& story) {
  int last = story.firstLine;
  while (last < std::min(story.firstLine + longestExcerpt, story.source.count()) &&
         !story.source.at(last).starts_with('}'))
    ++last;
  story.report.step(
      {.id = "loops",
       .title = "No loop",
       .text = say("{} has no loop that LLVM can see, so there is nothing for LICM to move.{}",
                   snippet(story.function),
                   story.gvn.rows.empty() ? ""
                                          : " GVN needs none: it looks for any value that is "
                                            "computed twice."),
       .evidence = Evidence::Observed,
       .columns = story.stack(
           {{.title = "The function", .content = story.excerpt(story.firstLine, last)}}),
       .focus = lineEntities({story.firstLine}),
       .raw = story.licmRaw});
}

template <typename Finding>
std::vector<int> chooseIn(const Story& story, const std::vector<Finding>& all, int nest) {
  return chooseSome(story, all, mostSteps, [&](const Finding& each) {
    const LoopFacts& loop = story.licm.loops[each.loop];
    return each.work.isMinor || loop.nest != nest ? std::nullopt : std::optional(-loop.depth);
  });
}

} // namespace

void chooseNest(Story& story) {
  const std::vector<LoopFacts>& loops = story.licm.loops;
  const int line = story.job.request.line;
  std::vector<int> nests;
  std::vector<Choice> choices;
  std::tuple<bool, bool, double> best{false, false, -1};
  std::string fallback;
  for (const LoopFacts& loop : loops) {
    if (loop.parent < 0) {
      nests.push_back(loop.nest);
      choices.push_back({asText(nests.size()), say("line {}", loop.line)});
    }
    const std::tuple merit{
        line > 0 && ((loop.line <= line && line <= loop.lastLine) || loop.callLine == line),
        !chooseIn(story, story.licm.moves, loop.nest).empty() ||
            !chooseIn(story, story.licm.kept, loop.nest).empty(),
        loop.weight};
    if (merit > best)
      std::tie(best, fallback) = std::pair(merit, choices.back().value);
  }
  if (nests.empty())
    return;
  story.nest = nests[std::stoi(story.settings.settle("loop", fallback, choices)) - 1];
  story.moves = chooseIn(story, story.licm.moves, story.nest);
  story.kept = chooseIn(story, story.licm.kept, story.nest);
}

void tellLoops(const Story& story) {
  if (story.nest < 0) {
    tellNoLoop(story);
    return;
  }
  std::vector<Pin> pins = allPins(story);
  std::vector<std::string> texts;
  for (Pin& pin : pins) {
    pin = {.work = pin.work, .tone = Tone::Sky, .loop = pin.loop, .step = pin.step};
    if (std::ranges::count(texts, pin.work.text) == 0)
      texts.push_back(pin.work.text);
  }
  // Their order must not tell which will move.
  std::ranges::stable_sort(pins, {}, [](const Pin& pin) { return pin.work.column; });
  const int line = story.licm.loops[story.nest].line;
  const std::string found =
      texts.empty()
          ? say("In the loop on line {}, no expression of yours is a candidate: a single load, "
                "store "
                "or operation whose operands LLVM knows never to change.",
                line)
          : say("In the loop on line {}, {} worth a look: {}.", line,
                counted(std::ssize(texts), "expression is", "expressions are"), snippets(texts, 3));
  story.report.step({.id = "loops",
                     .title = "What does the loop repeat?",
                     .text = "LICM looks for work that a loop repeats though once would do. " +
                             (story.skipped.empty() ? found : story.skipped),
                     .evidence = Evidence::Observed,
                     .columns = story.stack(
                         {{"Your loop", pins.empty() ? "" : "with the candidates under their lines",
                           drawCode(story, story.nest, pins)}}),
                     .focus = lineEntities({line}),
                     .raw = story.licmRaw,
                     .invitation = pins.empty() ? "" : "Click one to see what becomes of it."});
}

void tellMove(const Story& story, int number) {
  const int index = story.moves[number - 1];
  const Move& move = story.licm.moves[index];
  Step step{.id = say("moved:{}", number),
            .evidence = Evidence::Observed,
            .group = "What LICM moves",
            .focus = lineEntities({move.work.line}),
            .raw = story.licmRaw};
  Checklist tests;
  describeMove(step, tests, story, move);
  step.text += loopsLeft(story, move);
  step.columns =
      story.beside({{"The move", "", drawCode(story, outermostOf(story, move), pinsOf(move, ""))},
                    {"LICM's conditions", "", tests}});
  if (story.real && std::ranges::count(story.real->unmoved, index) > 0)
    noteRealCompile(step, {story.real->command, false, realNote(*story.real, move.work, false)},
                    {"See your own compile", {.lab = "pipeline"}});
  story.report.step(std::move(step));
}

void tellOutcome(const Story& story) {
  if (story.moves.size() + story.kept.size() < 2)
    return;
  std::vector<std::string> moved;
  std::vector<std::string> kept;
  for (const int index : story.moves) {
    const Move& move = story.licm.moves[index];
    const bool isHalf = move.kind == Move::Kind::Promote && move.after < 0;
    if (const std::string text = isHalf ? labelOf(story, move.work) : move.work.text;
        std::ranges::count(moved, text) == 0)
      moved.push_back(text);
  }
  int stuck = 0;
  for (const int index : story.kept) {
    const Work& work = story.licm.kept[index].work;
    if (std::ranges::count(story.licm.moves, work, &Move::work) > 0)
      ++stuck;
    else
      kept.push_back(labelOf(story, work));
  }
  std::vector<std::string> sentences{
      say("LICM has moved {}.", moved.empty() ? "nothing" : snippets(moved, 4))};
  if (stuck > 0)
    sentences.push_back(say("An outer loop holds on to {} of that work.", counted(stuck, "piece")));
  if (!kept.empty())
    sentences.push_back(say("LICM has to leave {} in the loop.", snippets(kept, 4)));
  else if (stuck == 0)
    sentences.emplace_back("No candidate is left behind.");
  story.report.step(
      {.id = "after",
       .title = "The loop after LICM",
       .text = join(sentences, " "),
       .evidence = Evidence::Observed,
       .columns = story.stack({{"After LICM", "", drawCode(story, story.nest, allPins(story))}}),
       .focus = lineEntities({story.licm.loops[story.nest].line}),
       .raw = story.licmRaw,
       .invitation = "Click one for its reason."});
}

} // namespace passwalk::motion
