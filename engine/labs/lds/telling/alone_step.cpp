// An LDS access that the pass left alone.

#include "engine/labs/lds/telling/offset_checklist.h"
#include "engine/labs/lds/telling/steps.h"

namespace passwalk::lds {
namespace {

constexpr std::size_t mostListed = 4;

/// The piece of code in which the pass looks for this access's partner.
std::string stretchAround(const Kernel& kernel, int id) {
  const int above = lineOfCut(kernel, id, -1);
  const int below = lineOfCut(kernel, id, 1);
  if (above > 0 && above == below)
    return say("between two cuts on line {}", above);
  if (above > 0 && below > 0)
    return say("between the cuts on lines {} and {}", above, below);
  if (above > 0)
    return say("after the cut on line {}", above);
  return below > 0 ? say("before the cut on line {}", below) : "in its stretch of code";
}

std::string whyNoPartner(const Kernel& kernel, const Refusal& refusal) {
  const std::string name = capitalized(nameOf(kernel[refusal.access]));
  if (refusal.partner < 0)
    return say(
        "{} is the only {} that could be paired {}, and a pair takes two. Barriers, calls, "
        "volatile accesses and branches cut the code, and the pass pairs nothing across a cut.",
        name, verbOf(kernel.access(refusal.access)), stretchAround(kernel, refusal.access));
  return say("{} comes last in its list. The pass pairs neighbours greedily from the lowest offset "
             "up, so the one below it, at byte {}, was already taken.",
             name, kernel.access(refusal.partner).offset);
}

bool isMerged(const Access& access) {
  return access.maker == Maker::LoopVectorizer || access.maker == Maker::Slp ||
         access.maker == Maker::LoadStoreVectorizer;
}

std::string whyWithoutPartner(const Kernel& kernel, const Refusal& refusal) {
  const std::string name = capitalized(nameOf(kernel[refusal.access]));
  switch (refusal.reason) {
  case Reason::Atomic:
    return say("{} reads and writes LDS in one indivisible step. The pass pairs only plain reads "
               "and plain writes.",
               name);
  case Reason::Volatile:
    return say("{} is volatile or atomic, so it must happen exactly as written. The pass does not "
               "pair it, and pairs nothing across it either.",
               name);
  case Reason::NoPairForm:
    return say(
        "{}{} moves {} at once. Pairs exist only for 4-byte and 8-byte accesses, so the pass "
        "does not consider it.",
        name,
        isMerged(kernel.access(refusal.access)) ? ", merged with its neighbours by a vectorizer,"
                                                : "",
        counted(kernel.access(refusal.access).width, "byte"));
  default:
    return whyNoPartner(kernel, refusal);
  }
}

std::string why(const Kernel& kernel, const Refusal& refusal) {
  if (refusal.reason <= Reason::NoPartner)
    return whyWithoutPartner(kernel, refusal);
  const Access& own = kernel.access(refusal.access);
  const Access& other = kernel.access(refusal.partner);
  const std::string both = capitalized(nameBoth(kernel[refusal.access], kernel[refusal.partner]));
  const std::string obstacle = refusal.obstacle < 0 ? "" : nameOf(kernel[refusal.obstacle]);
  const std::string move = own.writes ? "the earlier write down" : "the later read up";
  switch (refusal.reason) {
  case Reason::AnotherBlock:
    return say("{} share a base, but are in different basic blocks. The pass looks at one block "
               "at a time.",
               both);
  case Reason::AnotherBase:
    return say("{} take their addresses from different registers, {} and {}. A pair has just one "
               "base register, and the pass does not look at how the two were worked out.{}",
               both, code(own.base), code(other.base),
               kernel.gpu.generation == 6 ? " On gfx6 a constant becomes an offset only if the "
                                            "base is known not to be negative."
                                          : "");
  case Reason::Barrier:
    return say("{} share a base, but {} stands between them. Barriers, fences, calls and volatile "
               "accesses cut the block, and the pass pairs nothing across a cut.",
               both, obstacle);
  case Reason::AnotherWidth:
    return say("{} are neighbours on one base, but move {} and {} bytes. Both halves of a pair "
               "have the same width.",
               both, own.width, other.width);
  case Reason::SameOffset:
    return say("{} are both at byte {} from the same base. The pass pairs only different offsets.",
               both, own.offset);
  case Reason::Misaligned:
    return say("{} are at bytes {} and {}. A pair's offsets count whole {}-byte elements, so it "
               "cannot express these.",
               both, own.offset, other.offset, own.width);
  case Reason::TooFar:
    return say("{} are {} elements apart. A pair reaches 255 elements, or 255 strides of exactly "
               "64, and moving the base does not change the gap.",
               both, std::abs(own.offset - other.offset) / own.width);
  case Reason::MayAlias:
    return say("{} have offsets that fit. But pairing would move {}, past {}, which may alias it: "
               "LLVM cannot prove that their addresses differ.",
               both, move, obstacle);
  case Reason::SharedRegister:
    return say("{} have offsets that fit. But pairing would move {}, past {}, which sets or needs "
               "one of its registers.",
               both, move, obstacle);
  case Reason::Agpr:
    return say("{} have offsets that fit. But {}. The pass makes a paired write only from VGPRs, "
               "and copies nothing to get one.",
               both,
               own.fromAgpr && other.fromAgpr
                   ? "both values are in AGPRs, the accumulation registers"
                   : "one value is in an AGPR, an accumulation register, and the other in a VGPR");
  default:
    return say("{} pass every test that PassWalk knows of, yet LLVM did not pair them.", both);
  }
}

/// The tests that come before and after the offset rule, as far as the one that fails.
Checklist checklistFor(const Kernel& kernel, const Refusal& refusal) {
  const Reason reason = refusal.reason;
  const Access& own = kernel.access(refusal.access);
  const Access& other = refusal.partner < 0 ? own : kernel.access(refusal.partner);
  if (reason >= Reason::SameOffset && reason <= Reason::TooFar)
    return offsetChecklist(std::min(own.offset, other.offset), std::max(own.offset, other.offset),
                           own.width);
  Checklist list;
  const auto fails = [&](bool failed, const std::string& text, const std::string& detail = {}) {
    list.items.push_back({.verdict = failed ? Verdict::Fails : Verdict::Holds,
                          .text = text,
                          .detail = detail,
                          .decisive = failed});
    return failed;
  };
  if (reason <= Reason::NoPartner) {
    if (!fails(reason <= Reason::Volatile, "It is neither volatile nor atomic") &&
        !fails(reason == Reason::NoPairForm, "It moves 4 or 8 bytes", counted(own.width, "byte")))
      fails(true, say("Another {} is free to pair with it", verbOf(own)));
    return list;
  }
  if (fails(reason == Reason::AnotherBase, "They have the same base",
            say("{} and {}", code(own.base), code(other.base))) ||
      fails(reason <= Reason::Barrier, "They are in one block, with no barrier between") ||
      fails(reason == Reason::AnotherWidth, "They have the same width",
            say("{} and {} bytes", own.width, other.width)))
    return list;
  fails(false, "Their offsets fit",
        fitName(encodeOffsets(own.offset, other.offset, own.width).fit));
  if (!fails(reason < Reason::Agpr, "One can move next to the other") && reason == Reason::Agpr)
    fails(true, "Both values are in VGPRs");
  return list;
}

/// In program order.
std::vector<int> involved(const std::vector<Refusal>& refusals) {
  std::set<int> ids{refusals.front().partner, refusals.front().obstacle};
  for (const Refusal& refusal : refusals)
    ids.insert(refusal.access);
  ids.erase(-1);
  std::vector<int> order(ids.begin(), ids.end());
  // An instruction that the pass made has a late id, wherever it stands.
  if (order.size() == 3 && order[2] == refusals.front().obstacle)
    std::swap(order[1], order[2]);
  return order;
}

Listing listingFor(const Kernel& kernel, const std::vector<int>& ids, int obstacle) {
  Listing listing;
  for (std::size_t index = 0; index < std::min(ids.size(), mostListed); ++index) {
    const bool blocks = ids[index] == obstacle;
    ListingLine& line =
        listing.lines.emplace_back(lineFor(kernel, ids[index], blocks ? Tone::Red : Tone::Plain));
    if (blocks)
      line.note = "← in the way: " + line.note;
  }
  if (ids.size() > mostListed)
    listing.lines.push_back(
        {.text = say("and {} more", ids.size() - mostListed), .tone = Tone::Quiet});
  return listing;
}

} // namespace

Step aloneStep(const Story& story, Rulers& rulers, const std::vector<Refusal>& refusals) {
  const Kernel& kernel = story.kernel;
  const Refusal& refusal = refusals.front();
  const std::vector<int> ids = involved(refusals);
  const int line = kernel[refusal.access].line;
  Step step{.title = say("Left alone{}: {}", line > 0 ? say(" on line {}", line) : "",
                         reasonName(refusal.reason)),
            .text = why(kernel, refusal),
            .evidence =
                refusal.reason == Reason::Unexplained ? Evidence::Unexplained : Evidence::Derived,
            .columns = story.stack({{.content = listingFor(kernel, ids, refusal.obstacle)},
                                    {.content = checklistFor(kernel, refusal)}}),
            .raw = story.mir(ids, false)};
  if (refusal.reason <= Reason::NoPairForm && refusals.size() > 1)
    step.text += say(" The same goes for {} in this block.", counted(refusals.size() - 1, "other"));
  step.columns[0].scenes.push_back(rulers.sceneAround(refusal.access, refusal.partner));
  for (const int id : ids)
    if (id != refusal.partner || refusal.reason != Reason::NoPartner)
      step.focus.push_back(accessEntity(id));
  if (refusal.reason == Reason::TooFar)
    step.offers.push_back({"Find offsets that fit, in the explorer", {.step = "explorer"}});
  return step;
}

} // namespace passwalk::lds
