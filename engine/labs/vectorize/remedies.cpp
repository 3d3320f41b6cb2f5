#include "engine/labs/vectorize/remedies.h"

#include <algorithm>
#include <bit>

namespace passwalk::vectorize {
namespace {

using experiment::Caveat;
using Way = edits::Rewrite::Kind;

/// Of the ways to split a loop or to reorder it.
constexpr std::size_t mostOfOneKind = 3;

const std::string mayRound = "Floats may then round differently.";
const std::string mayBeSlower = "That overrules LLVM's judgement, so it may well be slower.";

class RemedyList {
public:
  explicit RemedyList(const ScalarCase& scalar)
      : scalar_(scalar), target_(scalar.configuration.target) {}

  std::vector<Remedy> take() {
    ignoredPragma();
    if (has(Obstacle::Kind::OverflowTest))
      dropFlags({"-ftrapv"}, "That is a promise that no `int` overflows.");
    if (has(Obstacle::Kind::UnknownLibrary))
      dropFlags({"-fno-builtin", "-ffreestanding"},
                "That is a promise that the C library is the usual one.");
    for (const Refusal& refusal : scalar_.refusals)
      against(refusal);
    if (has(Obstacle::Kind::ComplexCall) || has(Cause::Other))
      rewrite({Way::WriteByParts});
    if (scalar_.refusals.empty())
      againstCost();
    return std::move(remedies_);
  }

private:
  void against(const Refusal& refusal) {
    switch (refusal.cause) {
    case Cause::ReloadedBound:
      rewrite({Way::CopyBound});
      [[fallthrough]];
    case Cause::ReloadedValue:
      rewrite({Way::CopyInvariants, Way::KeepInLocal, Way::Restrict});
      undoFlag("-fno-strict-aliasing", "-fstrict-aliasing", Caveat::Promise,
               "That is a promise to read memory only as the type that it holds.");
      return;
    case Cause::EarlyExit:
      if (scalar_.program.source.at(refusal.line).find("assert") != std::string::npos)
        flag("-DNDEBUG", Caveat::Promise, "That is a promise that no `assert` would fail.");
      rewrite({Way::DropRangeChecks, Way::RunToEnd, Way::FindEndFirst, Way::MeasureString,
               Way::CountMatches});
      return;
    case Cause::Uncounted:
      rewrite({Way::WidenCounter, Way::CopyBound});
      undoFlag("-fwrapv", "-fno-wrapv", Caveat::Promise,
               "That is a promise that no `int` overflows.");
      return;
    case Cause::FloatCompare:
      rewrite({Way::CallMinMax, Way::FindPlaceAfterwards});
      fastMath("It promises that there is no NaN, and floats may round differently.");
      return;
    case Cause::FloatOrder:
      rewrite({Way::Interchange});
      fastMath(mayRound);
      pragma("vectorize(enable)", Caveat::Rounding,
             "In this loop, floats may then round differently, and LLVM no longer asks whether "
             "vectors pay.");
      return;
    case Cause::Carried:
      if (has(Breakage::GuardedStore))
        rewrite({Way::KeepInLocal, Way::StoreAlways});
      // A step that is read from memory keeps a second counter from being an induction.
      if (has(Breakage::UsedInside))
        rewrite({Way::CopyInvariants});
      if (has(Breakage::NoCycle))
        rewrite({Way::Reorder, Way::ReadEarly, Way::Peel});
      rewrite({Way::KeepExtremeValue, Way::TestAlways, Way::GatherInInt, Way::FindPlaceAfterwards,
               Way::FindValueFirst, Way::Interchange, Way::Split});
      return;
    case Cause::MathCall:
      againstMathCall(*refusal.obstacle);
      return;
    case Cause::ReplacedLoop:
      option("Keep the inner loop", "the inner loop kept", "keep-loops", "on",
             "That shows its lanes, but is unlikely to be faster.");
      return;
    case Cause::Cost:
      againstCost();
      return;
    case Cause::Size:
      rewrite({Way::Restrict});
      otherLevel();
      return;
    case Cause::SwitchedOff:
      switchOn();
      return;
    case Cause::Call:
      againstCall();
      return;
    case Cause::Other:
      rewrite({Way::Split});
      return;
    default:
      againstMemory(refusal);
      return;
    }
  }

  void againstMemory(const Refusal& refusal) {
    const Obstacle obstacle = refusal.obstacle.value_or(Obstacle{});
    const std::string promise = "That is a promise, which nobody checks, that ";
    switch (refusal.cause) {
    case Cause::SharedCell:
      rewrite({Way::KeepInLocal, Way::Restrict, Way::Interchange});
      return;
    case Cause::Overlap:
      rewrite({Way::Restrict, Way::WidenCounter, Way::CopyInvariants, Way::Interchange});
      if (!has(Cause::Scattered) && !has(Cause::UnknownDistance) && !has(Cause::Dependence))
        lastResort(pragma("vectorize(assume_safety)", Caveat::Promise,
                          promise + "the arrays do not overlap."));
      return;
    case Cause::Scattered:
      if (!obstacle.counts)
        pragma("vectorize(assume_safety)", Caveat::Promise,
               promise + (obstacle.subject == obstacle.other
                              ? "the indices all differ, and that the arrays do not overlap."
                              : "no iteration touches a cell that another one writes."));
      rewrite({Way::Split});
      return;
    case Cause::UnknownDistance:
      if (obstacle.kind == Obstacle::Kind::PackedBits)
        return;
      rewrite({Way::SplitRange, Way::KeepInLocal});
      if (obstacle.kind == Obstacle::Kind::UpdatedCell && !obstacle.other.empty())
        rewrite({Way::Restrict});
      rewrite({Way::CopyInvariants, Way::WidenCounter, Way::Peel});
      break;
    default:
      break;
    }
    rewrite({Way::Reorder, Way::ReadEarly, Way::Interchange, Way::Split});
    if (!edits::rewritesOf(scalar_.program, scalar_.place.line, Way::TakeOut).empty())
      pragma("distribute(enable)");
    if (refusal.cause == Cause::Forwarding && scalar_.refusals.size() == 1 && obstacle.distance > 1)
      lastResort(pragma(say("vectorize(assume_safety) vectorize_width({}) interleave_count(1)",
                            std::min(4U, std::bit_floor<unsigned>(obstacle.distance))),
                        Caveat::Promise,
                        "That promise drops LLVM's checks, and may well be slower."));
  }

  void againstCall() {
    if (has(Obstacle::Kind::StrictFloats))
      relaxFloats();
    else if (has(Obstacle::Kind::ComplexCall))
      flag("-fcx-limited-range", Caveat::Promise,
           "That is a promise that no complex number is infinite or huge.");
    else if (!has(Obstacle::Kind::Assembly))
      rewrite({Way::AllowInlining, has(Obstacle::Kind::Growth) ? Way::GrowFirst : Way::Split});
  }

  void relaxFloats() {
    static const std::map<std::string, std::string> opposites{
        {"-frounding-math", "-fno-rounding-math"},
        {"-ftrapping-math", "-fno-trapping-math"},
        {"-ffp-model=strict", "-ffp-model=precise"},
        {"-ffp-exception-behavior=strict", "-ffp-exception-behavior=ignore"},
        {"-ffp-exception-behavior=maytrap", "-ffp-exception-behavior=ignore"}};
    std::vector<std::string> undone;
    for (const std::string& word : scalar_.program.flags.words)
      if (opposites.contains(word))
        undone.push_back(opposites.at(word));
    if (!undone.empty())
      flag(join(undone, " "), Caveat::Promise,
           "That is a promise to keep the rounding mode, and to ignore float exceptions.");
  }

  void againstMathCall(const Obstacle& call) {
    // Fast-math alone would leave a scalar call in each lane, unless there is an instruction.
    if (call.isInVectorLibrary && call.subject.find("sqrt") == std::string::npos) {
      const bool hasLibrary =
          std::ranges::any_of(scalar_.program.flags.words, [](const std::string& word) {
            return word.starts_with("-fveclib=") && word != "-fveclib=none";
          });
      const std::string words = trimmed(
          say("{} {}", call.stores ? "-fno-math-errno" : "", hasLibrary ? "" : "-fveclib=libmvec"));
      if (!words.empty())
        flag(words, Caveat::Rounding,
             "The vector library may round differently, and never sets `errno`.");
      return;
    }
    if (call.stores)
      flag("-fno-math-errno", Caveat::Promise,
           "That is a promise not to read `errno` after a math function.");
    fastMath("It lets LLVM ignore `errno`, and floats may round differently.");
  }

  void againstCost() {
    if (scalar_.configuration.foldsTail)
      option("Stop folding the tail", "a scalar remainder", "fold-tail", "off");
    if (scalar_.loop.savesSize)
      otherLevel();
    // LLVM can follow `fminf` and `fmaxf` through a NaN only in the simplest loops.
    if (std::ranges::any_of(scalar_.loop.phis, [](const Phi& phi) {
          return phi.recurKind == "FMinNum" || phi.recurKind == "FMaxNum";
        }))
      fastMath("It promises that there is no NaN, and floats may round differently.");
    if (has(Obstacle::Kind::GuardedValue))
      rewrite({Way::CopyInvariants});
    if (has(Obstacle::Kind::Stride))
      rewrite({Way::Interchange});
    if (has(Obstacle::Kind::SteadyBranch))
      flag("-O3");
    if (has(Obstacle::Kind::GuardedStore))
      rewrite({Way::StoreAlways});
    if (has(Obstacle::Kind::GuardedLoad))
      rewrite({Way::TestBothSides});
    if (has(Obstacle::Kind::Gather))
      rewrite({Way::WidenCounter});
    rewrite({Way::FindPlaceAfterwards, Way::Restrict});
    bool isWider = false;
    for (const Target& each : targets()) {
      const bool isUsers = target_.flags.empty() && each.name != "sse2" && each.name != "neon";
      if ((isWider || isUsers) && each.triple.starts_with(target_.triple.substr(0, 3)))
        option("Compile for " + each.label, each.label, "target", each.name,
               say("The processor must then have {}.", each.label));
      isWider |= each.name == target_.name;
    }
    if (scalar_.configuration.width == 0)
      lastResort(option("Force a width of 4", "a width of 4 forced", "width", "4", mayBeSlower));
  }

  void switchOn() {
    if (scalar_.configuration.width == 1)
      option("Let LLVM choose the width", "the width left to LLVM", "width", "auto");
    rewrite({Way::DropPragma});
    undoFlag("-fno-vectorize", "-fvectorize");
    undoFlag("-fno-tree-vectorize", "-ftree-vectorize");
    otherLevel();
  }

  void otherLevel() {
    if (const std::string level = scalar_.configuration.levelInForce();
        level != "-O2" && level != "-O3")
      flag("-O2");
  }

  void ignoredPragma() {
    for (const IgnoredPragma& each : scalar_.program.ignoredPragmas)
      if (each.line + 1 == scalar_.place.line && each.text.ends_with("simd"))
        flag(each.flag, Caveat::Promise,
             "Your pragma then counts, as a promise that lanes are safe.");
  }

  void fastMath(const std::string& warning) {
    if (scalar_.configuration.fastMath)
      return;
    if (Remedy* added = option("Turn on fast-math", "fast-math", "fast-math", "on", warning))
      added->change.caveat = Caveat::Rounding;
  }

  bool has(Cause cause) const {
    return std::ranges::count(scalar_.refusals, cause, &Refusal::cause) > 0;
  }
  bool has(Breakage breakage) const {
    return std::ranges::any_of(scalar_.loop.phis,
                               [&](const Phi& phi) { return phi.chain.breakage == breakage; });
  }
  bool has(Obstacle::Kind kind) const {
    return std::ranges::count(scalar_.loop.obstacles, kind, &Obstacle::kind) > 0;
  }

  void rewrite(std::initializer_list<Way> kinds) {
    for (const Way kind : kinds) {
      std::vector<edits::Rewrite> found =
          edits::rewritesOf(scalar_.program, scalar_.place.line, kind);
      found.resize(std::min(found.size(), mostOfOneKind));
      for (const edits::Rewrite& each : found)
        add(remedyFrom(each));
    }
  }

  Remedy* pragma(const std::string& clauses, Caveat caveat = Caveat::None,
                 std::string warning = {}) {
    const auto rewrite = edits::withLoopPragma(scalar_.program, scalar_.place.line, clauses);
    if (!rewrite)
      return nullptr;
    Remedy remedy = remedyFrom(*rewrite);
    remedy.change.caveat = caveat;
    remedy.warning = std::move(warning);
    return add(std::move(remedy));
  }

  void flag(const std::string& words, Caveat caveat = Caveat::None, std::string warning = {}) {
    if (scalar_.program.clang)
      add({{"Add " + words, {.flags = flagsWith(scalar_.request, words)}, caveat, true},
           code(words),
           std::move(warning),
           ownLines()});
  }

  /// Those of the user's flags that start so.
  void dropFlags(std::initializer_list<std::string_view> starts, std::string warning) {
    std::vector<std::string> given;
    for (const std::string_view start : starts)
      std::ranges::copy_if(scalar_.program.flags.words, std::back_inserter(given),
                           [&](const std::string& word) { return word.starts_with(start); });
    if (!given.empty())
      add({{"Drop " + join(given, " "),
            {.flags = flagsWithout(scalar_.request, given)},
            Caveat::Promise,
            true},
           code(join(given, " ")) + " dropped",
           std::move(warning),
           ownLines()});
  }

  void undoFlag(const std::string& given, const std::string& opposite, Caveat caveat = Caveat::None,
                std::string warning = {}) {
    if (std::ranges::count(scalar_.program.flags.words, given) > 0)
      flag(opposite, caveat, std::move(warning));
  }

  Remedy* option(std::string label, std::string state, const std::string& name, std::string value,
                 std::string warning = {}) {
    return add({{std::move(label), {name, std::move(value)}, Caveat::None, true},
                std::move(state),
                std::move(warning),
                ownLines(),
                false,
                name});
  }

  static void lastResort(Remedy* remedy) {
    if (remedy)
      remedy->isLastResort = true;
  }

  LineRange ownLines() const { return {scalar_.place.line, scalar_.place.lastLine}; }

  /// Null if it is there already.
  Remedy* add(Remedy remedy) {
    const auto isSame = [&](const Remedy& other) {
      const std::vector<Edit>& edits = remedy.change.action.edits;
      return edits.empty() ? other.change.label == remedy.change.label
                           : std::ranges::equal(other.change.action.edits, edits, {}, &Edit::text,
                                                &Edit::text);
    };
    return std::ranges::any_of(remedies_, isSame) ? nullptr
                                                  : &remedies_.emplace_back(std::move(remedy));
  }

  const ScalarCase& scalar_;
  const Target& target_;
  std::vector<Remedy> remedies_;
};

} // namespace

std::vector<Remedy> remediesFor(const ScalarCase& scalar) {
  return RemedyList(scalar).take();
}

} // namespace passwalk::vectorize
