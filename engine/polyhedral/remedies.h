#pragma once

// Causes and fixes by experiment: change the source or an option, and ask Polly again.

#include "engine/frontend/program.h"
#include "engine/polyhedral/facts.h"

#include <functional>

namespace passwalk::polyhedral {

/// One change that was tried on a rejected loop.
struct Remedy {
  /// An order, in caption markup: "Take out `f(x);`".
  std::string change;
  bool turnsVerdict = false;
  bool changesOutput = false;
  /// Only if it also keeps the output.
  std::optional<Offer> offer;
  /// A sentence on what the user accepts with it, or on why it is no fix.
  std::string caveat;
  /// The obstacle that it lays bare, if that is another.
  std::optional<Rejection> next;
};

/// Each loop gets a few trials, and all of them share one budget.
std::vector<std::vector<Remedy>> tryRemedies(const Job& job, const Program& program,
                                             const std::vector<LeftOutLoop>& loops,
                                             bool memoryByDefault);

/// `restrict` on these parameters of the function at `line`, if the edited program then `gains`
/// what `outcome` says.
std::optional<Offer> offerRestrict(const Job& job, const Program& program, int line,
                                   const std::vector<std::string>& pointers,
                                   const std::string& outcome,
                                   const std::function<bool(Job&)>& gains);

/// `restrict` on the arrays that may overlap, if the loop at `line` then needs no check for
/// overlap.
std::optional<Offer> tryRestrict(const Job& job, const Program& program, int line,
                                 const Assumptions& assumptions);

} // namespace passwalk::polyhedral
