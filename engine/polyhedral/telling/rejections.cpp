#include "engine/polyhedral/telling/obstacles.h"
#include "engine/source/phrase.h"
#include "engine/telling/teller.h"
#include "engine/trace/say.h"

namespace passwalk::polyhedral {
namespace {

using Cause = Rejection::Cause;

std::string quoted(const std::string& text) {
  return source::isPhrase(text) ? source::inSentence(text) : snippet(text, 40);
}

Explanation explainDismissal(const std::string& kind) {
  if (kind == "Inbounds")
    return {"a subscript that does not fit its row",
            "Polly assumes that every inner subscript stays within the length that it takes a row "
            "to have. Here that cannot hold, so the model could never be used."};
  if (kind == "Invariant")
    return {"a bound or pointer that the loop may overwrite",
            "It is read from memory that the loop also writes, so Polly cannot take it as fixed."};
  if (kind == "Outer")
    return {"the outer loop, together with the one",
            "It takes the two as one region, and gives that up whole."};
  if (kind == "No-aliasing")
    return {"arrays that may overlap", "Polly could not build a run-time check that they do not."};
  if (kind == "Finite")
    return {"a loop that may never end", "Polly cannot list the iterations of an endless loop."};
  if (kind == "No-overflows" || kind == "Signed-unsigned")
    return {"arithmetic that may wrap around",
            "Polly reasons about whole numbers that never wrap, and finds no sizes at which these "
            "do not."};
  return {"a model that is empty or too complex",
          "Polly accepted the shape of the loop, but gave up while building its model."};
}

std::string whyNotAffine(const Rejection& rejection) {
  const std::string access = rejection.access.empty() ? "it" : quoted(rejection.access);
  switch (rejection.cause) {
  case Cause::DataSubscript:
    return say("In {}, the cell depends on {}, which is only known as the loop runs.", access,
               quoted(rejection.culprit));
  case Cause::SecondCounter:
    if (rejection.isInMemory)
      return say(
          "In {}, {} lives in memory and changes in the loop. Polly reads it anew each time, "
          "and does not know what it will find.",
          access, quoted(rejection.culprit));
    return say("In {}, {} is a second counter, which LLVM cannot work out from the loops' own.",
               access, quoted(rejection.culprit));
  case Cause::WrappingSubscript:
    return say("In {}, the 32-bit unsigned arithmetic may wrap around, so Polly cannot split the "
               "subscript into a row and a column.",
               access);
  case Cause::ProductSubscript:
    if (!rejection.culprit.empty())
      return say("In {}, a counter is multiplied by {}, which is read anew in each iteration, and "
                 "Polly finds no rows of that length.",
                 access, quoted(rejection.culprit));
    return say("In {}, a counter is multiplied by a variable, and Polly finds no rows and columns "
               "that would account for the product.",
               access);
  default:
    return rejection.culprit.empty()
               ? say("Polly cannot write the cell of {} as a sum of counters and sizes.", access)
               : say("In {}, {} is no sum of counters and sizes.", access,
                     quoted(rejection.culprit));
  }
}

Explanation explainBound(const Rejection& rejection) {
  if (rejection.isGuard)
    return {"a test that is not affine", "It decides whether a loop inside runs, so Polly cannot "
                                         "list that loop's iterations in advance."};
  if (rejection.comparesFloats && !rejection.access.empty())
    return {"a bound that is not affine",
            say("{} compares floats, and Polly counts iterations only with integers.",
                quoted(rejection.access))};
  if (!rejection.access.empty())
    return {"a bound that is not affine",
            say("{} depends on values that are only known as the loop runs, so Polly cannot list "
                "the iterations in advance.",
                quoted(rejection.access))};
  if (!rejection.name.empty())
    return {"a bound that is not affine",
            say("{} does not move by a constant step, so the number of iterations is no sum of "
                "counters and sizes.",
                quoted(rejection.name))};
  if (!rejection.culprit.empty())
    return {"a bound that is not affine",
            say("{} orders two pointers that may alias, and Polly takes no such test as affine.",
                quoted(rejection.culprit))};
  if (!rejection.reread.empty())
    return {"a bound that is not affine",
            say("{} is worked out from memory anew in each iteration, and Polly finds no formula "
                "for it.",
                rejection.reread)};
  return {"a bound that is not affine",
          "Polly finds no formula, in the outer counters and the sizes, for how often the loop "
          "runs, so it cannot list the iterations in advance."};
}

ChecklistItem itemFor(const Remedy& remedy) {
  ChecklistItem item{.verdict = remedy.offer          ? Verdict::Holds
                                : remedy.turnsVerdict ? Verdict::Partly
                                                      : Verdict::Note,
                     .text = remedy.change,
                     .detail = remedy.turnsVerdict ? "modelled" : "still rejected",
                     .explanation = remedy.caveat};
  if (remedy.next)
    item.explanation = say("Polly gets further, and then stops at {} on line {}.",
                           explain(*remedy.next).obstacle, remedy.next->line);
  return item;
}

/// A sentence on what the experiments showed.
std::string findingOf(const std::vector<Remedy>& remedies) {
  if (const auto cause = std::ranges::find(remedies, true, &Remedy::turnsVerdict);
      cause != remedies.end())
    return cause->offer ? ""
                        : say(" {}, and Polly models the loop{}.", cause->change,
                              cause->changesOutput ? ", but the output changes" : "");
  return remedies.empty() ? "" : " No change that we tried gets the loop modelled.";
}

} // namespace

Explanation explain(const Rejection& rejection) {
  const std::string name = quoted(rejection.name);
  switch (rejection.cause) {
  case Cause::Call:
    if (!rejection.culprit.empty())
      return {say("a call to {}", name),
              "It may set `errno`, which Polly takes for an unknown write."};
    return {rejection.name.empty()             ? "a call through a pointer"
            : source::isPhrase(rejection.name) ? name
                                               : say("a call to {}", name),
            "Polly cannot see what the call reads, writes or prints, so it cannot know whether "
            "the iterations may be reordered."};
  case Cause::DataSubscript:
  case Cause::SecondCounter:
  case Cause::WrappingSubscript:
  case Cause::ProductSubscript:
  case Cause::Subscript:
    return {rejection.name.empty() ? "a subscript that is not affine"
                                   : say("a subscript of {} that is not affine", name),
            whyNotAffine(rejection)};
  case Cause::RowPointers:
    return {say("a pointer loaded from {} inside the loop", name),
            say("Each row, {}, is a pointer of its own that could lead anywhere, so Polly cannot "
                "treat the rows as one array.",
                quoted(rejection.access))};
  case Cause::MovingPointer:
    return {rejection.name.empty()
                ? "a pointer that is made inside the loop"
                : say("the pointer {}, which the loop sets or loads anew, where it is used", name),
            "Polly needs to know where each array starts before the loop does."};
  case Cause::BlockAccess:
    if (!rejection.isDismissal)
      return {say("the {} of a whole block", name),
              "Its address or its length is not affine. Polly finds rows in the subscript of a "
              "load or store, but looks for none in a block's address."};
    return {say("the {} of a whole block", name),
            "Polly counts the block in bytes, and cannot fit that to the rows and cells of the "
            "array's other accesses."};
  case Cause::Bound:
    return explainBound(rejection);
  case Cause::CounterInMemory:
    return {say("the counter {}, which lives in memory", name),
            "It is a global, or its address is taken, so LLVM treats it as data rather than as a "
            "counter."};
  case Cause::Exits:
    if (!rejection.culprit.empty())
      return {"a second way out of the loop",
              say("{} may throw an exception or end the program, so the loop's bounds alone no "
                  "longer say which iterations run.",
                  capitalized(quoted(rejection.culprit)))};
    return {"a second way out of the loop",
            "The loop can end at more than one place, so its bounds alone no longer say which "
            "iterations run."};
  case Cause::Volatile:
    return {"a volatile or atomic access", "Such accesses must happen exactly as written."};
  case Cause::Assumption:
    if (rejection.name == "Invariant" && !rejection.culprit.empty())
      return {say("an address made from {}", quoted(rejection.culprit)),
              "The loop writes that cell too, and Polly takes a part of an address from memory "
              "only if it stays fixed."};
    if (rejection.name == "Invariant" && !rejection.reread.empty())
      return {explainDismissal(rejection.name).obstacle,
              say("The loop reads {} from memory, and Polly cannot take all of that as fixed while "
                  "the loop writes.",
                  rejection.reread)};
    return explainDismissal(rejection.name);
  case Cause::NothingAffine:
    return {
        "nothing to model",
        "No statement in this loop both touches memory and has iterations that Polly can list."};
  case Cause::Unprofitable:
    return {"a loop that is not worth optimising", "Polly expects no gain from it."};
  case Cause::Other:
    break;
  }
  return {"something that Polly does not handle", "Polly's own words are in the picture."};
}

std::string loopHeading(const Subject& subject, int line) {
  std::string heading = trimmed(subject.source.at(line));
  if (heading.ends_with('{'))
    heading = trimmed(heading.substr(0, heading.size() - 1));
  return snippet(heading, 44);
}

void tellRejection(const Subject& subject, const std::string& id, const LeftOutLoop& loop,
                   const std::optional<std::vector<Remedy>>& remedies) {
  const Rejection& rejection = loop.rejection;
  const Explanation explanation = explain(rejection);
  Checklist findings{
      {{.verdict = Verdict::Fails,
        .text = say("Line {}: {}", rejection.line, explanation.obstacle),
        .explanation = rejection.cause == Cause::Other
                           ? say("Polly says: “{}”", shortened(rejection.message, 160))
                           : "",
        .decisive = true}}};
  const bool isOurReading = !rejection.culprit.empty() || rejection.isDismissal ||
                            rejection.cause == Cause::WrappingSubscript ||
                            rejection.cause == Cause::ProductSubscript ||
                            rejection.cause == Cause::RowPointers;
  // By itself, an inner loop with such a bound may well be modelled.
  const std::string scope = rejection.cause == Cause::Bound && rejection.line != loop.line
                                ? say("For the loop on line {}, ", loop.line)
                                : "";
  Step step{.id = id,
            .title = say("Why not: line {}", rejection.line),
            .text = say("{}Polly stops at {} on line {}. {}", scope, explanation.obstacle,
                        rejection.line, explanation.why),
            .evidence = isOurReading ? Evidence::Derived : Evidence::Observed,
            .focus = {lineEntity(rejection.line)},
            .raw = subject.raw("Polly's remark", Syntax::Plain, rejection.message, "scops",
                               "-pass-remarks-missed=polly -pass-remarks-analysis=polly")};
  if (rejection.hidesInner)
    step.text += " It would give up the loops inside too, so we had it look at those alone.";
  if (remedies) {
    step.text += findingOf(*remedies);
    for (const Remedy& remedy : *remedies) {
      findings.items.push_back(itemFor(remedy));
      if (remedy.offer)
        step.offers.push_back(*remedy.offer);
    }
  }
  // The obstacle may lie far down a long loop, or in a helper.
  const bool isInside = loop.line <= rejection.line && rejection.line <= loop.lastLine;
  const int first = isInside ? std::max(loop.line, rejection.line - 6) : rejection.line;
  const int last = isInside ? std::min(loop.lastLine, rejection.line + 2) : rejection.line;
  step.columns =
      subject.stack({{.content = subject.excerpt(first, last, rejection.line, Tone::Red)},
                     {.content = findings}});
  subject.tell(std::move(step));
}

void addFix(const Subject& subject, const std::string& id, const std::optional<Offer>& fix,
            const std::string& sentence) {
  if (!fix)
    return;
  Step step = *subject.told(id);
  step.offers.push_back(*fix);
  if (!sentence.empty())
    step.text += " " + sentence;
  subject.tell(std::move(step));
}

} // namespace passwalk::polyhedral
