#include "views/evidence_badge.h"

namespace passwalk {

EvidenceBadge badgeFor(Evidence evidence) {
  switch (evidence) {
  case Evidence::Observed:
    return {"observed in LLVM", "This was read from LLVM as it worked on your code.", Tone::Green};
  case Evidence::Derived:
    return {"derived", "LLVM gives no reason. PassWalk worked this out, and LLVM's outcome agrees.",
            Tone::Blue};
  case Evidence::Executed:
    return {"executed", "PassWalk ran the code to find this out.", Tone::Purple};
  case Evidence::Unexplained:
    break;
  }
  return {"unexplained", "This is what LLVM did. PassWalk cannot account for it.", Tone::Red};
}

EvidenceBadge badgeFor(Evidence evidence, const Trace& trace) {
  EvidenceBadge badge = badgeFor(evidence);
  // Only an .isl file has steps but no function.
  if (trace.function.empty()) {
    badge.label.replace("LLVM", "isl");
    badge.meaning.replace("LLVM", "isl");
  }
  return badge;
}

} // namespace passwalk
