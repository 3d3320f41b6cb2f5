#include "engine/polyhedral/telling/plot.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace passwalk::polyhedral {
namespace {

using Statements = std::vector<PlottedStatement>;

/// The deepest statement of each nest, by the nest's outermost loop.
std::map<int, const PlottedStatement*> deepestOfNests(const Statements& statements) {
  std::map<int, const PlottedStatement*> deepest;
  for (const PlottedStatement& statement : statements) {
    if (statement.loops.empty())
      continue;
    const PlottedStatement*& known = deepest[statement.loops.front()];
    if (!known || statement.loops.size() > known->loops.size())
      known = &statement;
  }
  return deepest;
}

/// How many loops stand around every statement of the nest of `deepest`.
std::size_t sharedDepth(const Statements& statements, const PlottedStatement& deepest) {
  std::size_t depth = deepest.loops.size();
  for (const PlottedStatement& statement : statements)
    if (const std::size_t shared =
            std::ranges::mismatch(statement.loops, deepest.loops).in1 - statement.loops.begin())
      depth = std::min(depth, shared);
  return depth;
}

/// By default, the loop at `rowDepth` and the next.
std::pair<std::string, std::string> settleAxes(const PlottedStatement& deepest,
                                               std::size_t rowDepth, Settings& settings) {
  const std::vector<std::string>& axes = deepest.axes;
  std::vector<Choice> choices;
  choices.reserve(axes.size());
  for (const std::string& axis : axes)
    choices.push_back({axis});
  const std::string& inner = axes[rowDepth + 1];
  const std::string& next = axes[rowDepth];
  const std::string rows =
      settings.settle("rows", settings.requested("columns") == next ? inner : next, choices);
  std::erase_if(choices, [&](const Choice& choice) { return choice.value == rows; });
  return {rows, settings.settle("columns", rows == inner ? next : inner, choices)};
}

std::pair<int, int> depthsIn(const PlottedStatement& deepest, const std::string& rows,
                             const std::string& columns) {
  const int depth = static_cast<int>(deepest.axes.size());
  const auto find = [&](const std::string& name) {
    return static_cast<int>(std::ranges::find(deepest.axes, name) - deepest.axes.begin());
  };
  if (find(rows) < depth && find(columns) < depth)
    return {find(rows), find(columns)};
  return {depth - 2, depth - 1};
}

bool isSliced(const Viewpoint& viewpoint, const PlottedStatement& statement, int depth) {
  const auto [down, across] = viewpoint.axesOf(statement);
  return depth != down && depth != across;
}

/// How many points each value of a sliced axis would show, given the slices so far.
std::map<int, int> countBySlice(const Statements& statements, const Viewpoint& viewpoint,
                                const std::string& axis) {
  std::map<int, int> counts;
  for (const PlottedStatement& statement : statements)
    for (int depth = 0; depth < statement.axes.size(); ++depth)
      if (statement.axes[depth] == axis && isSliced(viewpoint, statement, depth))
        for (const Coordinates& point : statement.points)
          counts[point[depth]] += viewpoint.shows(statement, point);
  return counts;
}

void settleSlice(const Statements& statements, const std::string& axis, Settings& settings,
                 Viewpoint& viewpoint) {
  const std::map<int, int> counts = countBySlice(statements, viewpoint, axis);
  if (counts.empty())
    return;
  // Among equals, prefer one with a slice before it, for arrows to come from.
  auto fullest = std::ranges::max_element(counts, {}, &std::pair<const int, int>::second);
  if (const auto next = std::next(fullest); next != counts.end() && next->second == fullest->second)
    fullest = next;

  const std::string name = sliceOption(axis);
  Option option = settings.declared(name);
  option.label = axis + " =";
  option.minimum = counts.begin()->first;
  option.maximum = counts.rbegin()->first;
  option.value = asText(fullest->first);
  viewpoint.slices[axis] = std::stoi(settings.settle(option));
  viewpoint.controls.push_back(name);
}

} // namespace

std::pair<int, int> Viewpoint::axesOf(const PlottedStatement& statement) const {
  if (statement.loops.empty())
    return {-1, -1};
  const auto [down, across] = depths.at(statement.loops.front());
  const int depth = static_cast<int>(statement.loops.size());
  return {down < depth ? down : -1, across < depth ? across : -1};
}

std::string Viewpoint::describe(const Statements& statements) const {
  std::set<std::string> held;
  for (const PlottedStatement& statement : statements)
    for (int depth = 0; depth < statement.axes.size(); ++depth)
      if (const std::string& axis = statement.axes[depth];
          isSliced(*this, statement, depth) && slices.contains(axis))
        held.insert(say("{} = {}", axis, slices.at(axis)));
  return held.empty() ? "" : "where " + listed({held.begin(), held.end()});
}

bool Viewpoint::shows(const PlottedStatement& statement, const Coordinates& point) const {
  for (int depth = 0; depth < point.size(); ++depth) {
    const auto slice = slices.find(statement.axes[depth]);
    if (slice != slices.end() && slice->second != point[depth] && isSliced(*this, statement, depth))
      return false;
  }
  return true;
}

std::string sliceOption(std::string axis) {
  std::erase(axis, ' ');
  return "slice." + axis;
}

Viewpoint settleViewpoint(const Statements& statements, Settings& settings, Axes choice) {
  Viewpoint viewpoint;
  const auto depthOf = [](const PlottedStatement& statement) { return statement.loops.size(); };
  const auto deepest = std::ranges::max_element(statements, {}, depthOf);
  std::pair<std::string, std::string> axes;
  if (choice != Axes::Fixed && deepest != statements.end() && depthOf(*deepest) > 2) {
    std::size_t rowDepth = depthOf(*deepest) - 2;
    if (choice == Axes::AroundAll)
      rowDepth = std::min(rowDepth, sharedDepth(statements, *deepest) - 1);
    axes = settleAxes(*deepest, rowDepth, settings);
    viewpoint.controls = {"rows", "columns"};
  }
  for (const auto& [nest, statement] : deepestOfNests(statements))
    viewpoint.depths[nest] = depthsIn(*statement, axes.first, axes.second);
  for (const PlottedStatement& statement : statements)
    for (const std::string& axis : statement.axes)
      if (!viewpoint.slices.contains(axis))
        settleSlice(statements, axis, settings, viewpoint);
  return viewpoint;
}

int typicalPoint(const PlottedStatement& statement, const Viewpoint& viewpoint) {
  std::vector<int> shown;
  for (int index = 0; index < statement.points.size(); ++index)
    if (viewpoint.shows(statement, statement.points[index]))
      shown.push_back(index);
  std::vector<double> middle(statement.axes.size());
  for (const int index : shown)
    for (std::size_t depth = 0; depth < middle.size(); ++depth)
      middle[depth] += static_cast<double>(statement.points[index][depth]) / shown.size();
  const auto oddity = [&](int index) {
    const Coordinates& point = statement.points[index];
    double distance = 0;
    // Equal coordinates would hide which subscript is which.
    for (std::size_t depth = 0; depth < middle.size(); ++depth)
      distance += std::abs(point[depth] - middle[depth]) + std::ranges::count(point, point[depth]);
    return distance;
  };
  return shown.empty() ? -1 : *std::ranges::min_element(shown, {}, oddity);
}

} // namespace passwalk::polyhedral
