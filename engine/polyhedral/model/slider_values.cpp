#include "engine/polyhedral/model/slider_values.h"

#include "engine/polyhedral/prepare/rows.h"

#include <llvm/ADT/MapVector.h>

namespace passwalk::polyhedral {
namespace {

const llvm::SCEV* withoutCasts(const llvm::SCEV* expression) {
  while (const auto* cast = llvm::dyn_cast<llvm::SCEVCastExpr>(expression))
    expression = cast->getOperand();
  return expression;
}

} // namespace

std::vector<std::pair<const llvm::SCEV*, int>> parameterValues(const ScopView& view) {
  std::vector<std::pair<const llvm::SCEV*, int>> values;
  const isl::space line(view.scop.getIslCtx(), 0, 1);
  const isl::pw_aff place = isl::pw_aff::var_on_domain(isl::local_space(line), isl::dim::set, 0);
  for (const llvm::SCEV* parameter : view.scop.parameters()) {
    const isl::set point =
        view.atSizes(view.parameters.translate(place.eq_set(isl::pw_aff::param_on_domain(
            isl::set::universe(line), view.scop.getIdForParam(parameter)))));
    if (const auto value = point.is_empty() ? std::nullopt : toInt(point.dim_min_val(0)))
      values.emplace_back(parameter, *value);
  }
  return values;
}

std::vector<std::pair<llvm::Value*, int>> sliderValues(const ScopView& view) {
  llvm::MapVector<llvm::Value*, int> values;
  for (const auto& [parameter, value] : parameterValues(view))
    if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(withoutCasts(parameter));
        unknown && !behindRowPart(unknown))
      values.insert({unknown->getValue(), value});
  // An argument may occur only inside a larger parameter, such as n*m.
  for (llvm::Argument& argument : view.scop.getFunction().args())
    for (const auto& [name, value] : view.region.sizes)
      if (name == view.names.variable(argument))
        values.insert({&argument, value});
  values.remove_if([](const auto& entry) { return !entry.first->getType()->isIntegerTy(); });
  return {values.begin(), values.end()};
}

std::map<const llvm::Value*, std::vector<int>> rowLengthsOf(const ScopView& view) {
  std::map<const llvm::Value*, std::vector<int>> all = view.rowLengths;
  for (const polly::ScopArrayInfo* array : view.scop.arrays()) {
    std::vector<int> lengths;
    for (unsigned axis = 1; axis < array->getNumberOfDimensions(); ++axis) {
      const isl::set length =
          view.atSizes(view.parameters.translate(array->getDimensionSizePw(axis).as_map().range()));
      lengths.push_back(length.is_empty() ? 0 : toInt(length.dim_min_val(0)).value_or(0));
    }
    if (!lengths.empty() && std::ranges::min(lengths) > 0)
      all[array->getBasePtr()] = lengths;
  }
  return all;
}

} // namespace passwalk::polyhedral
