// Each kind of obstacle, told at its expression.

#include "engine/labs/vectorize/telling/refusal_words.h"

#include <bit>

namespace passwalk::vectorize {
namespace {

using Kind = Obstacle::Kind;

Refusal explainReload(const Obstacle& obstacle, const std::string& subject,
                      const std::string& other) {
  const std::string deed = obstacle.stores ? say("the store to {} may {}", other,
                                                 obstacle.isCall ? "change" : "overwrite")
                                           : say("{} may change", other);
  if (obstacle.kind == Kind::ReloadedBound)
    return {
        say("For all LLVM knows, {} {}, which decides when the loop ends", deed, subject),
        "So it is read again in every iteration, and LLVM cannot count the iterations in advance.",
        Cause::ReloadedBound};
  return {
      say("For all LLVM knows, {} {}", deed, subject),
      obstacle.kind == Kind::ReloadedAddress
          ? "So it is read again in every iteration, and LLVM cannot tell in advance which "
            "cells the loop touches."
          : "So it is read again after each write, and the next iteration has to wait for that.",
      Cause::ReloadedValue};
}

Refusal explainExit(const Obstacle& obstacle, const std::string& subject) {
  switch (obstacle.kind) {
  case Kind::EarlyExit:
    return {say("The loop may exit early, depending on {}", subject),
            "Lanes past the exit would do work that the loop never does.", Cause::EarlyExit};
  case Kind::FailingCheck:
    return {say("The loop may exit early, by an exception or an abort that depends on {}", subject),
            "Lanes past the exit would do work that the loop never does.", Cause::EarlyExit};
  case Kind::EndInData:
    if (!obstacle.other.empty())
      return {
          say("{} seeks each next element in a loop of its own, which ends at the first match",
              code(obstacle.other)),
          "So LLVM cannot count the iterations in advance, as it could with an `if` in your loop.",
          Cause::EarlyExit};
    return {say("The loop's end depends on the data, through {}", subject),
            "So LLVM cannot count the iterations in advance, to deal them out to lanes.",
            Cause::EarlyExit};
  default:
    if (!obstacle.other.empty())
      return {say("The counter {} is a float, so LLVM cannot work out from {} how many iterations "
                  "there will be",
                  quoted(obstacle.other), subject),
              "Each step rounds, and it needs the exact number in advance.", Cause::Uncounted};
    return {obstacle.subject.empty()
                ? "LLVM cannot work out how many iterations the loop will make"
                : say("LLVM cannot work out from {} how many iterations there will be", subject),
            "It needs that number in advance, to deal the iterations out to lanes.",
            Cause::Uncounted};
  }
}

Refusal explainCall(const Obstacle& obstacle, const std::string& subject,
                    const std::string& other) {
  switch (obstacle.kind) {
  case Kind::MathCall:
    if (obstacle.stores)
      return {say("{} may set `errno`, which a vector version would not do", subject),
              "C lets a math function report an error that way, so LLVM keeps each call.",
              Cause::MathCall};
    return {say("LLVM knows no vector version of {}", subject),
            "It would have to come from a vector math library.", Cause::MathCall};
  case Kind::OutsideCall:
    return {say("{} calls {}, whose body is not in this file",
                obstacle.subject.find(obstacle.other) == std::string::npos ? subject : "The loop",
                other),
            "LLVM can neither inline it nor find a vector version, so each iteration must make the "
            "call, in turn.",
            Cause::Call};
  case Kind::UnknownLibrary:
    return {say("Your flags forbid LLVM to assume that {} is the C library's", other),
            "To LLVM it is then any function, and each iteration must make the call, in turn.",
            Cause::Call};
  case Kind::OverflowTest:
    return {say("`-ftrapv` tests the arithmetic on line {} for overflow", obstacle.line),
            "The program must stop at the very iteration that overflows.", Cause::Call};
  case Kind::KeptCall:
    return {say("The loop calls {}, which is marked `noinline`", other),
            "It has no vector version, so each iteration must make the call, in turn.",
            Cause::Call};
  case Kind::PointerCall:
    return {
        say("{} is a call through a pointer, so LLVM does not know which function runs", subject),
        "It cannot inline that, and each iteration must make the call, in turn.", Cause::Call};
  case Kind::Assembly:
    return {say("Line {} holds inline assembly", obstacle.line),
            "LLVM cannot see into that, or make a vector version of it.", Cause::Call};
  case Kind::ComplexCall:
    return {say("A complex {} on line {} may call the library's {}, which has no vector version",
                obstacle.other.starts_with("__mul") ? "product" : "quotient", obstacle.line, other),
            "That routine gets infinities right, where the plain formula would give NaN.",
            Cause::Call};
  case Kind::Growth:
    return {
        say("Adding an element on line {} may have to move the whole container to a larger block",
            obstacle.line),
        "Each iteration tests for that, and must know where the one before left the end.",
        Cause::Call};
  case Kind::ReplacedLoop:
    return {say("LLVM has turned the inner loop at line {} into one {}", obstacle.other, subject),
            "That moves many bytes at a time already. The loop that is left only repeats it, and "
            "has no vector form.",
            Cause::ReplacedLoop};
  case Kind::BlockCopy:
    return {say("{} is written as one block, by {}, which has no vector form", other, subject),
            "The vectorizer only widens loads and stores of single numbers.", Cause::Call};
  case Kind::SmallVector:
    return {say("{} is {} as one short vector already", subject,
                obstacle.phi >= 0 ? "carried"
                : obstacle.stores ? "written"
                                  : "read"),
            "The vectorizer only widens single numbers, and makes no vectors of vectors.",
            Cause::Call};
  case Kind::StrictFloats:
    return {say("A flag or pragma asks for strict floating point, so the arithmetic on line {} "
                "counts as having side effects",
                obstacle.line),
            "It may read the rounding mode or raise an exception, and LLVM has no vector form of "
            "such steps.",
            Cause::Call};
  case Kind::Volatile:
    return {say("{} is volatile or atomic", subject),
            "Such an access must happen alone and in order.", Cause::Call};
  default:
    return {say("The loop calls a function that has no vector version, in {}", subject),
            "The call was not inlined, so each iteration must make it, in turn.", Cause::Call};
  }
}

Refusal explainDependence(const Obstacle& obstacle, const std::string& subject,
                          const std::string& other) {
  const std::string apart = obstacle.distance > 0
                                ? counted(obstacle.distance, "iteration") + " apart"
                                : "in different iterations";
  const std::string pair = say("{} and {} touch the same cell {}", subject, other, apart);
  switch (obstacle.kind) {
  case Kind::ReadAfterWrite:
    return {pair,
            say("In a vector, all lanes would read {} before any has written {}.", other, subject),
            Cause::Dependence};
  case Kind::WriteAfterAccess:
    return {pair,
            say("In a vector, all lanes would write {} before any has {} {}.", other,
                obstacle.stores ? "written" : "read", subject),
            Cause::Dependence};
  case Kind::Forwarding:
    return {say("{}. {} legal, but LLVM declines for the sake of store-to-load forwarding", pair,
                obstacle.distance > 1
                    ? say("{} lanes would be",
                          std::min(4U, std::bit_floor<unsigned>(obstacle.distance)))
                    : "Vectors would be"),
            "This is a matter of speed: each vector load would straddle two recent vector stores, "
            "and the processor would have to wait for both.",
            Cause::Forwarding};
  case Kind::UpdatedCell:
    return {say("Different iterations read and write the same cell, {}{}", subject,
                obstacle.other.empty() ? "" : say(", which {} might be too", other)),
            "So its value has to be in memory after each one.", Cause::UnknownDistance};
  case Kind::FixedCell:
    return {say("{} is one cell throughout, and LLVM cannot rule out that {} reaches it on the way",
                subject, other),
            "The lanes before that point and those after it would then need different values.",
            Cause::UnknownDistance};
  case Kind::PackedBits:
    return {"A `std::vector<bool>` packs its elements into words, a bit each, so neighbouring "
            "iterations read and write the same word",
            "One lane would miss what the other wrote.", Cause::UnknownDistance};
  default:
    return {
        subject == other
            ? say("{} may be the same cell in different iterations, at a distance that LLVM cannot "
                  "work out",
                  subject)
            : say("{} and {} may touch the same cell in different iterations, at a distance that "
                  "LLVM cannot work out",
                  subject, other),
        "So it cannot rule out that two lanes collide.", Cause::UnknownDistance};
  }
}

Refusal explainCells(const Obstacle& obstacle, const std::string& subject,
                     const std::string& other) {
  switch (obstacle.kind) {
  case Kind::Scattered:
    return {subject == other ? say("The data picks the cell of {}, so LLVM cannot rule out that "
                                   "two lanes pick the same",
                                   subject)
                             : say("The data picks the cell of {}, so LLVM cannot rule out that "
                                   "another lane has it as {}",
                                   subject, other),
            "One lane would then miss what the other wrote.", Cause::Scattered};
  case Kind::UnknownRange:
    return {say("{} may overlap {}, and LLVM cannot tell which cells it touches", subject, other),
            "A run-time check for overlap needs the first and the last address of each.",
            Cause::Overlap};
  default:
    return {obstacle.other.empty()
                ? say("Different iterations write to the same cell, {}", subject)
                : say("Different iterations write to the same cell, {}, which {} might be too",
                      subject, other),
            "So its value has to be in memory after each one.", Cause::SharedCell};
  }
}

/// Completes "a loop that …".
std::string expense(const Obstacle& obstacle, const std::string& subject) {
  const std::string access = say("{} {}", obstacle.stores ? "writes" : "reads", subject);
  switch (obstacle.kind) {
  case Kind::Gather:
    return access + " at uneven addresses";
  case Kind::Stride:
    return access + " in cells that do not lie side by side";
  case Kind::Division:
    return "divides integers, in " + subject;
  case Kind::WideNumber:
    return access + ", a number too wide for a lane";
  case Kind::FewTrips:
    return say("runs at most {}", counted(obstacle.distance, "time"));
  case Kind::SteadyBranch:
    return say("branches at line {} on a value that never changes", obstacle.line);
  default:
    return access + " only under a condition";
  }
}

Refusal wordsFor(const Obstacle& obstacle) {
  const std::string subject = quoted(obstacle.subject);
  const std::string other = quoted(obstacle.other);
  if (obstacle.kind <= Kind::ReloadedValue)
    return explainReload(obstacle, subject, other);
  if (obstacle.kind <= Kind::Uncounted)
    return explainExit(obstacle, subject);
  if (obstacle.kind <= Kind::Volatile)
    return explainCall(obstacle, subject, other);
  if (obstacle.kind <= Kind::UnknownDistance)
    return explainDependence(obstacle, subject, other);
  if (obstacle.kind <= Kind::SharedCell)
    return explainCells(obstacle, subject, other);
  if (obstacle.kind == Kind::HoistedCheck)
    return {say("LLVM makes one overlap check for the whole outer loop, which can never pass, as "
                "that loop moves {} backwards",
                subject),
            "LLVM sees that, and gives up without a remark.", Cause::SharedCell};
  if (obstacle.kind == Kind::Forbidden)
    return {"A pragma or other hint sets the width of this loop to 1",
            "That is how `vectorize(disable)` reaches LLVM, which then looks at no other width.",
            Cause::SwitchedOff};
  return {
      "Vectorizing is legal, but LLVM's cost model expects no gain from a loop that " +
          expense(obstacle, subject),
      "By its estimate for this target, no width is cheaper per iteration than the scalar loop.",
      Cause::Cost};
}

} // namespace

std::string expenseOf(const Obstacle& obstacle) {
  return expense(obstacle, quoted(obstacle.subject));
}

Refusal explain(const Obstacle& obstacle) {
  Refusal refusal = wordsFor(obstacle);
  refusal.text = capitalized(refusal.text);
  refusal.line = obstacle.line;
  refusal.obstacle = obstacle;
  return refusal;
}

} // namespace passwalk::vectorize
