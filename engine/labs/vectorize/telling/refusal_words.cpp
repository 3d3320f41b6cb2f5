#include "engine/labs/vectorize/telling/refusal_words.h"

#include "engine/source/phrase.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

Refusal explainConversion(Breakage breakage, const std::string& name) {
  if (breakage == Breakage::Truncated)
    return {say("{} is an integer, but each iteration converts it to floating point and cuts the "
                "result back",
                name),
            "What is cut off depends on the order, so the steps cannot be regrouped."};
  if (breakage == Breakage::Narrowed)
    return {
        say("{} is narrower than the values that it meets, so each iteration cuts the result back",
            name),
        "Here LLVM cannot follow a reduction through that cut."};
  return {say("Each iteration widens {} to a more precise type, and rounds the result back", name),
          "LLVM follows no reduction through that. One `double` operand, such as `0.5` for `0.5f`, "
          "is enough to cause it."};
}

Refusal explainNature(Breakage breakage, const std::string& name) {
  if (breakage == Breakage::Boolean)
    return {say("{} is a `bool`, so each iteration widens it to a number, and tests the result "
                "against 0",
                name),
            "LLVM follows no reduction through that test."};
  if (breakage == Breakage::Strided)
    return {say("{} is a pointer that moves by a step which is no constant", name),
            "LLVM takes a pointer for an induction only if it knows the step as it compiles."};
  if (breakage == Breakage::Wraps)
    return {say("{} is a counter that wraps round", name),
            "LLVM can give each lane its own value only of a counter whose step never changes."};
  return {"The iterator of a `std::vector<bool>` is a word and a bit in it, and moves to the next "
          "word only now and then",
          "LLVM can give each lane its own value only of a counter whose step never changes."};
}

Refusal explainChoice(Breakage breakage, const std::string& link, const std::string& name) {
  if (breakage == Breakage::CompoundTest)
    return {
        say("{} is a flag that gets one new value, but not by a `select` on a single comparison",
            name),
        "Only in that form does LLVM take it for a reduction. A second test, other work under the "
        "same `if`, or a bare `bool` as the test can hide it."};
  if (breakage == Breakage::ChosenByOther)
    return {say("{} chooses {} by the running value of another variable", link, name),
            "A lane would know that value only for its own share, and LLVM does not put the two "
            "back together here."};
  return {say("{} may throw {} away for another value, and afterwards LLVM could not tell which "
              "lane did so last",
              link, name),
          "It can only if the new value is always the same, or is an integer counter that provably "
          "moves one way and never wraps."};
}

Refusal explainWaiting(Breakage breakage, const std::string& name) {
  switch (breakage) {
  case Breakage::NoCycle:
    return {say("The next value of {} is not computed from it, but is ready too late for the code "
                "that uses {}",
                name, name),
            "A lane would need its neighbour's value before that exists."};
  case Breakage::Branched:
    return {say("{} decides a branch, on which its own next value depends", name),
            "So each iteration has to wait for the one before, to know what work to do."};
  default:
    return {say("The next value of {} needs a read from memory, at an address that the present one "
                "picks",
                name),
            "So no lane can start before its neighbour has finished."};
  }
}

Refusal explainCarrying(const Phi& phi) {
  const PhiChain& chain = phi.chain;
  const std::string name = quoted(phi.name);
  const Link broken = chain.brokenLink < 0 ? Link{} : chain.links[chain.brokenLink];
  // A conversion has no text of its own.
  const std::string link = broken.text == phi.name || source::hasPhrase(broken.text)
                               ? "the loop's body"
                               : quoted(broken.text);
  switch (chain.breakage) {
  case Breakage::NoCycle:
  case Breakage::Branched:
  case Breakage::LookedUp:
    return explainWaiting(chain.breakage, name);
  case Breakage::FloatCompare:
    return {say("{} compares floats. With a NaN, or with 0 and -0, the value that survives depends "
                "on the order",
                link),
            "Lanes would compare in another order.", Cause::FloatCompare};
  case Breakage::GuardedFloats:
    return {
        say("{} gathers floats under a condition, and lanes would do that in another order", name),
        "Floats would then round differently, so LLVM takes this for a reduction only under "
        "fast-math.",
        Cause::FloatOrder};
  case Breakage::WrongOperation:
    return {say("{} is not a step that can be regrouped, so each iteration needs {} from "
                "the one before",
                link, name),
            broken.opcode == "shl"
                ? "LLVM follows no reduction through a shift, not even one that it made of a "
                  "multiplication by a power of two."
                : "A reduction only adds, subtracts from, multiplies, combines bits, or takes a "
                  "minimum or maximum."};
  case Breakage::Truncated:
  case Breakage::Widened:
  case Breakage::Narrowed:
    return explainConversion(chain.breakage, name);
  case Breakage::Boolean:
  case Breakage::Wraps:
  case Breakage::Strided:
  case Breakage::PackedBits:
    return explainNature(chain.breakage, name);
  case Breakage::MixedOperations:
    return {say("{} mixes two kinds of operation, so each iteration needs {} from the one "
                "before",
                link, name),
            "A reduction keeps to one operation, which can be regrouped."};
  case Breakage::UsedTwice:
    return {say("{} uses the running value of {} twice", link, name),
            "LLVM carries a variable in lanes only as a reduction, where it appears once in each "
            "step."};
  case Breakage::UsedInside:
    return {say("{} needs the running value of {} in every iteration, but a lane would hold only "
                "its own share",
                link, name),
            "The result of a reduction is only ready after the loop."};
  case Breakage::GuardedStore:
    return {say("{} lives in memory, and the loop writes it only under a condition", name),
            "LLVM puts off such a store until after the loop only if every iteration makes it, so "
            "each one needs the running value."};
  case Breakage::EarlyValueUsedAfter:
    return {
        say("The value of {} that leaves the loop is one from before the last link, which no lane "
            "holds",
            name),
        "Only the finished value of a reduction may leave the loop."};
  case Breakage::Replaced:
  case Breakage::ChosenByOther:
  case Breakage::CompoundTest:
    return explainChoice(chain.breakage, link, name);
  case Breakage::Unknown:
    break;
  }
  return {say("{} is carried from one iteration to the next, but is no induction, reduction or "
              "recurrence to LLVM",
              name),
          "PassWalk cannot tell which link of its chain is to blame."};
}

/// The library's own variables mean nothing to the user, but what its algorithm does is known.
Refusal explainCarrying(const Phi& phi, const LoopFacts& loop) {
  const std::string algorithm = loop.algorithm.substr(loop.algorithm.rfind(':') + 1);
  Refusal refusal = explainCarrying(phi);
  if (!source::isPhrase(phi.name))
    return refusal;
  if (algorithm.starts_with('m') && algorithm.ends_with("_element") &&
      phi.chain.breakage != Breakage::FloatCompare)
    return {say("{} keeps the place of the best element so far, and not just its value",
                code(loop.algorithm)),
            "Each comparison needs the outcome of the one before, and LLVM does not put the lanes' "
            "places back together here."};
  if (phi.chain.breakage == Breakage::Truncated &&
      (algorithm == "accumulate" || algorithm == "inner_product"))
    refusal.explanation += say(" {} takes its type from the start value: `0` makes it an `int`, "
                               "and `0.0` a `double`.",
                               code(loop.algorithm));
  return refusal;
}

} // namespace

std::string quoted(const std::string& name) {
  return source::isPhrase(name) ? source::inSentence(name) : snippet(name);
}

Refusal explain(const LostLoop& loop) {
  const std::string subject = say("The {} pass", code(loop.pass));
  const Offer keep{"Keep the loop", {"keep-loops", "on"}};
  switch (loop.fate) {
  case LostLoop::Fate::Unrolled:
    return {.text =
                say("{} unrolled the loop at line {} into straight-line code", subject, loop.line),
            .explanation = "It does that to short loops with a constant trip count, or where a "
                           "pragma asks for it.",
            .offers = {{"Turn early unrolling off", {"unroll", "off"}}}};
  case LostLoop::Fate::LibraryCall:
    return {.text = say("{} replaced the loop at line {} with a single operation, such as `memcpy` "
                        "or `memset`",
                        subject, loop.line),
            .explanation = "That is usually faster still, but leaves nothing to vectorize.",
            .offers = {keep}};
  case LostLoop::Fate::Formula:
    return {.text = say("{} worked out a formula for the result of the loop at line {}", subject,
                        loop.line),
            .explanation = "That left the loop with nothing to do, so it was deleted.",
            .offers = {keep}};
  case LostLoop::Fate::Table:
    return {.text = say("{} recognised a CRC in the loop at line {}", subject, loop.line),
            .explanation = "It takes eight bits at a time from a table of its own, so no loop is "
                           "left.",
            .offers = {keep}};
  case LostLoop::Fate::NotOptimized:
    return {say("The loop at line {} is not optimised at all", loop.line),
            "At `-O0`, and in a function marked `optnone`, LLVM does not run the vectorizer."};
  case LostLoop::Fate::Merged:
    return {say("{} merged the loop at line {} with the one around it", subject, loop.line),
            "Both jumped back to the same block, so LLVM sees one loop that starts over."};
  case LostLoop::Fate::Deleted:
    break;
  }
  return {say("{} removed the loop at line {}", subject, loop.line),
          "Either nothing uses its results, or it never repeats."};
}

Refusal explainBreak(const Phi& phi, const LoopFacts& loop) {
  const auto reload = std::ranges::find(loop.obstacles, &phi - loop.phis.data(), &Obstacle::phi);
  if (reload != loop.obstacles.end())
    return explain(*reload);
  Refusal refusal = explainCarrying(phi, loop);
  refusal.text = capitalized(refusal.text);
  refusal.cause = refusal.cause == Cause::Other ? Cause::Carried : refusal.cause;
  refusal.line = phi.line;
  return refusal;
}

} // namespace passwalk::vectorize
