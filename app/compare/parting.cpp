#include "app/compare/parting.h"

#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

#include <QRegularExpression>

#include <set>

namespace passwalk {
namespace {

struct PassChange {
  std::string name;
  std::string shortName;
  std::string digest;
  std::string step;
  /// How many passes have changed nothing since the last that did.
  int idleBefore = 0;
};

using PassChanges = std::vector<PassChange>;

/// Of the first IR. Empty if the result does not say.
std::string startOf(const nlohmann::json& result) {
  return result.value("start", nlohmann::json::object()).value("digest", "");
}

/// Without those that only add to what is noted of the function, and leave its instructions.
PassChanges changesIn(const nlohmann::json& result) {
  PassChanges changes;
  std::string digest = startOf(result);
  int idle = 0;
  for (const nlohmann::json& pass : result.at("passes"))
    if (const std::string next = pass.value("digest", digest); std::exchange(digest, next) != next)
      changes.push_back({pass.value("name", ""), pass.value("pass", ""), next,
                         pass.value("step", ""), std::exchange(idle, 0)});
    else
      ++idle;
  return changes;
}

std::vector<std::string> namesOnlyIn(const PassChanges& own, const PassChanges& other,
                                     std::string PassChange::* name = &PassChange::name) {
  std::set<std::string> seen;
  for (const PassChange& change : other)
    seen.insert(change.*name);
  std::vector<std::string> names;
  for (const PassChange& change : own)
    if (seen.insert(change.*name).second)
      names.push_back(change.*name);
  return names;
}

Parting firstParting(const PassChanges& a, const PassChanges& b, bool startAlike) {
  const auto [nextA, nextB] = std::ranges::mismatch(a, b, {}, &PassChange::name, &PassChange::name);
  const auto [unlike, ignored] =
      std::ranges::mismatch(a, b, {}, &PassChange::digest, &PassChange::digest);
  // That the code differs from the start is no news to the user.
  if ((startAlike || unlike != a.begin()) && unlike < nextA)
    return {.kind = Parting::Kind::Unlike,
            .pass = unlike->name,
            .shortName = unlike->shortName,
            .step = unlike->step,
            .text =
                say("Their instructions are the same until {}, which changes each in its own way.",
                    code(unlike->shortName))};
  if (nextA == a.end() && nextB == b.end())
    return {.kind = Parting::Kind::Never,
            .text = a.empty() ? "No pass changes either."
                              : "The same passes change both, in the same order."};
  const bool isA = nextB == b.end() || (nextA != a.end() && nextA->idleBefore <= nextB->idleBefore);
  const PassChange& change = isA ? *nextA : *nextB;
  const char* start = nextA == a.begin() ? "They part at once, at"
                      : unlike == nextA  ? "Their instructions are the same until"
                                         : "The same passes change both until";
  return {.kind = isA ? Parting::Kind::OnlyA : Parting::Kind::OnlyB,
          .pass = change.name,
          .shortName = change.shortName,
          .step = change.step,
          .text = say("{} {}, which at that point changes only {}.", start, code(change.shortName),
                      isA ? "A" : "B")};
}

/// A label such as `.LBB3_1` holds the function's place in its file, which is left out.
QString assemblyIn(const nlohmann::json& result) {
  static const QRegularExpression place(R"((?<=\.LBB|\.LCPI|\.LJTI)\d+_)");
  return QString::fromStdString(
             result.at("assembly").dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
      .remove(place);
}

std::string onlyText(const char* version, std::vector<std::string> names) {
  std::ranges::transform(names, names.begin(), code);
  return names.empty() ? "" : say(" Only {} is ever changed by {}.", version, listed(names, 3));
}

} // namespace

Parting partingOf(const Trace& a, const Trace& b) {
  const nlohmann::json first = nlohmann::json::parse(a.result, nullptr, false);
  const nlohmann::json second = nlohmann::json::parse(b.result, nullptr, false);
  if (!first.contains("passes") || !second.contains("passes")) {
    const Trace& lacking = first.contains("passes") ? b : a;
    return {.text = say("The passes of {} could not be followed{}.", &lacking == &a ? "A" : "B",
                        lacking.failure ? ": " + lacking.failure->message : "")};
  }
  const PassChanges ofA = changesIn(first);
  const PassChanges ofB = changesIn(second);
  const bool startAlike = startOf(first) == startOf(second);
  Parting parting = firstParting(ofA, ofB, startAlike);
  if (!startAlike && (ofA.empty() || ofB.empty() || ofA.front().digest != ofB.front().digest))
    parting.text = "Their instructions differ from the start. " + parting.text;
  parting.onlyA = namesOnlyIn(ofA, ofB);
  parting.onlyB = namesOnlyIn(ofB, ofA);
  parting.text += onlyText("A", namesOnlyIn(ofA, ofB, &PassChange::shortName)) +
                  onlyText("B", namesOnlyIn(ofB, ofA, &PassChange::shortName));
  if (first.contains("assembly") && second.contains("assembly") && !first["assembly"].empty())
    parting.isSameAssembly = assemblyIn(first) == assemblyIn(second);
  if (parting.isSameAssembly.value_or(false))
    parting.text += " They end in the same assembly.";
  return parting;
}

} // namespace passwalk
