#include "engine/labs/expand/expand_lab.h"

#include "engine/labs/expand/facts/walk_through.h"
#include "engine/polyhedral/options.h"

namespace passwalk::expand {

Lab lab() {
  std::vector<Option> options = polyhedral::modelOptions();
  std::ranges::copy(polyhedral::plotOptions(), std::back_inserter(options));
  options.push_back({.name = "array",
                     .label = "array",
                     .help = "The array or scalar that the pictures follow",
                     .place = Option::Place::Step,
                     .discovered = true});
  options.push_back({.name = "constants",
                     .label = "Put the sizes into the code",
                     .help = "Replaces parameters with the sliders' values, since the pass needs "
                             "constant bounds (default: on for C, off for IR)",
                     .type = Option::Type::Switch,
                     .discovered = true});
  return {
      {"expand", "Expansion", "Each write gets a cell of its own, at a price in memory", options},
      walkThrough};
}

} // namespace passwalk::expand
