#include "engine/labs/alias/telling/result.h"

#include "engine/labs/alias/telling/changes.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/say.h"

namespace passwalk::alias {
namespace {

using nlohmann::json;

json nameOrNull(std::optional<Provider> provider) {
  return provider ? json(nameOf(*provider)) : json();
}

json namesOf(const std::vector<Effect>& effects) {
  json names = json::array();
  for (const Effect effect : effects)
    names.push_back(nameOf(effect));
  return names;
}

/// The pairs that `aa-eval` reports: each load with each store, and each two stores.
bool isReported(const Access& a, const Access& b) {
  return a.kind != Access::Kind::Other && b.kind != Access::Kind::Other && (a.writes || b.writes);
}

json loadsIn(const Snapshot& snapshot) {
  json loads = json::array();
  for (const OutlineLine& line : snapshot.outline)
    if (!line.place.empty() && line.text.starts_with("load "))
      loads.push_back({{"name", line.place}, {"line", line.line}, {"depth", line.loopDepth}});
  return loads;
}

} // namespace

Result::Result(const Story& story) : story_(story) {
  for (const char* list : {"accesses", "pairs", "locations", "instructions", "calls"})
    json_[list] = json::array();
  if (story.contents.leftOut > 0)
    json_["left_out"] = story.contents.leftOut;
  for (const Access& access : story.accesses)
    json_["accesses"].push_back({{"kind", access.verb},
                                 {"name", access.name},
                                 {"line", access.line},
                                 {"object", access.object.name},
                                 {"offset", access.offsetText},
                                 {"size", access.size ? json(*access.size) : json()},
                                 {"type", access.typeName()},
                                 {"scopes", access.scopes},
                                 {"noalias", access.noaliasScopes}});
}

void Result::add(const AliasMatrix& matrix) {
  if (const std::optional<Pair> asked = story_.contents.asked) {
    const PairAnswer& answered = matrix.at(*asked);
    json_["asked"] = {{"answer", nameOf(answered.answer)},
                      {"provider", nameOrNull(answered.provider)},
                      {"reason", nameOf(answered.rule)}};
  }
  json& pairs = json_["pairs"];
  for (const PairAnswer& answered : matrix.pairs) {
    const Access& a = story_.accesses[answered.pair.first];
    const Access& b = story_.accesses[answered.pair.second];
    if (!isReported(a, b))
      continue;
    json& pair = pairs.emplace_back();
    pair["a"] = a.verb + " " + a.name;
    pair["b"] = b.verb + " " + b.name;
    pair["pair"] = say("{},{}", answered.pair.first + 1, answered.pair.second + 1);
    pair["answer"] = nameOf(answered.answer);
    pair["provider"] = nameOrNull(answered.provider);
    pair["reason"] = nameOf(answered.rule);
  }
}

void Result::add(const EffectMatrix& matrix) {
  for (const Location& location : matrix.locations)
    json_["locations"].push_back({{"name", story_.accesses[location.access].name},
                                  {"mask", nameOf(location.mask)},
                                  {"mask_ignoring_locals", nameOf(location.maskIgnoringLocals)}});
  const auto row = [&](int operation, const std::vector<Effect>& effects) {
    return json{{"text", story_.operations[operation].text},
                {"line", story_.operations[operation].line},
                {"effects", namesOf(effects)}};
  };
  for (int operation = 0; operation < matrix.effects.size(); ++operation)
    json_["instructions"].push_back(row(operation, matrix.effects[operation]));
  for (int call = 0; call < matrix.calls.size(); ++call)
    json_["calls"].push_back(row(matrix.calls[call], matrix.callEffects[call]));
}

void Result::add(const Scan& scan) {
  json_["range"] = {{"function", scan.function}, {"result", scan.found}};
}

void Result::add(const std::vector<ClientRun>& runs) {
  for (const ClientRun& run : runs)
    json_["clients"].push_back(
        {{"name", run.client->option}, {"changes", changesBetween(run.before, run.after)}});
}

void Result::add(const ClientRun& run) {
  json queries = json::array();
  for (const Asked& asked : run.asked)
    queries.push_back({{"topic", asked.topic()},
                       {"answer", asked.answerName()},
                       {"provider", nameOrNull(asked.provider)},
                       {"times", asked.times},
                       {"decisive", asked.decisive}});
  json_["pass"] = {{"name", run.client->option},
                   {"changed", run.changes()},
                   {"changes", changesBetween(run.before, run.after)},
                   {"loads_before", loadsIn(run.before)},
                   {"loads_after", loadsIn(run.after)},
                   {"queries", queries},
                   {"search_complete", !run.searchCutShort}};
}

void Result::add(const std::vector<RealCompile>& compiles) {
  json_["real_compile"] = toResult(std::ranges::min(compiles, {}, &RealCompile::agrees));
}

void Result::add(const Asked& forced, bool changesResult) {
  json_["pass"]["forced"] = {{"topic", forced.topic()}, {"differs", changesResult}};
}

} // namespace passwalk::alias
