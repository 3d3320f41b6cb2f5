#include "app/compare/verdicts.h"

#include "app/compare/renaming.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

#include <set>

namespace passwalk {
namespace {

/// Reads any field of any value, so that a result of another shape says less and never throws.
class Field {
public:
  explicit Field(const nlohmann::json* value = nullptr) : value_(value) {}

  Field operator[](const char* name) const {
    return Field(value_ && value_->contains(name) ? &value_->at(name) : nullptr);
  }
  bool exists() const { return value_ && !value_->is_null(); }
  bool isTrue() const { return value_ && *value_ == true; }
  int number() const { return value_ && value_->is_number() ? value_->get<int>() : 0; }
  std::string text() const {
    return !exists() ? "" : value_->is_string() ? value_->get<std::string>() : value_->dump();
  }
  std::vector<Field> items() const {
    std::vector<Field> fields;
    if (value_ && value_->is_array())
      for (const nlohmann::json& item : *value_)
        fields.emplace_back(&item);
    return fields;
  }
  std::vector<std::string> texts() const {
    std::vector<std::string> all;
    std::ranges::transform(items(), std::back_inserter(all), &Field::text);
    return all;
  }

private:
  const nlohmann::json* value_;
};

using Rulings = std::vector<Ruling>;

void addDetail(Rulings& rulings, Ruling ruling) {
  ruling.isDetail = true;
  rulings.push_back(std::move(ruling));
}

std::string parallelWords(const Field& parallel) {
  return !parallel.exists() ? "not known" : parallel.isTrue() ? "parallel" : "not parallel";
}

std::string vectorWords(const Field& loop) {
  if (loop["removed_by"].exists())
    return "gone before the vectorizer";
  const int copies = loop["interleave"].number();
  const std::string interleaved = copies > 1 ? say(", {} interleaved", copies) : "";
  if (!loop["vectorized"].isTrue())
    return "not vectorized" + interleaved;
  return say("vectorized, {}{} lanes{}{}", loop["scalable"].isTrue() ? "vscale × " : "",
             loop["width"].number(), interleaved,
             loop["lane_calls"].items().empty() ? "" : ", with a call for each lane");
}

void readLoops(const Field& result, Rulings& rulings) {
  for (const Field& loop : result["loops"].items()) {
    const int line = loop["line"].number();
    rulings.push_back({"The loop", line, vectorWords(loop),
                       loop["vectorized"].isTrue() ? "" : loop["reason"].text()});
    if (loop["modelled"].exists())
      rulings.push_back({"The iterations of the loop", line, parallelWords(loop["parallel"])});
    for (const Field& phi : loop["phis"].items())
      if (const std::string kind = phi["kind"].text(); !kind.ends_with("induction"))
        addDetail(rulings, {code(phi["name"].text()) + " in the loop", line,
                            kind == "none" ? "no pattern that LLVM knows" : kind});
    if (loop["vectorized"].isTrue() && loop["memory_check"].exists())
      addDetail(rulings, {"A test for overlap before the loop", line,
                          loop["memory_check"].isTrue() ? "on every entry" : "none needed"});
  }
  for (const Field& kernel : result["kernels"].items())
    rulings.push_back(
        {"The kernel " + code(kernel["function"].text()), 0,
         counted(kernel["pairs"].number(), "pair") +
             (kernel["ways"].number() > 1 ? say(", a {}-way bank conflict", kernel["ways"].number())
                                          : "")});
}

void readRegions(const Field& result, Rulings& rulings) {
  for (const Field& region : result["regions"].items()) {
    const int line = region["first_line"].number();
    rulings.push_back({"The nest", line, "modelled by Polly"});
    for (const Field& loop : region["loops"].items())
      rulings.push_back({"The loop over " + code(loop["iterator"].text()), loop["line"].number(),
                         parallelWords(loop["parallel"])});
    std::vector<std::string> distances;
    for (const Field& distance : region["distances"].items())
      distances.push_back(say("({})", join(distance.texts(), ", ")));
    if (region["dependences"].exists())
      addDetail(rulings,
                {"Distances in the nest", line, distances.empty() ? "none" : join(distances, " ")});
    for (const Field& statement : region["statements"].items())
      if (!statement["truncated"].isTrue())
        addDetail(rulings, {code(statement["name"].text()), statement["line"].number(),
                            "runs " + counted(statement["points"].number(), "time")});
    const std::string schedule = region["schedule"].text();
    if (const std::size_t start = schedule.find('{'); start != std::string::npos)
      addDetail(rulings, {"Polly's order for the nest", line, code(schedule.substr(start))});
  }
  for (const Field& rejection : result["rejections"].items())
    rulings.push_back({"The nest", rejection["line"].number(),
                       "not modelled: " + rejection["reason"].text(), rejection["why"].text()});
  for (const Field& pragma : result["openmp"].items())
    rulings.push_back({"The OpenMP pragma", pragma["line"].number(),
                       !pragma["safe"].exists()  ? "not known"
                       : pragma["safe"].isTrue() ? "safe"
                                                 : "not safe",
                       pragma["safe"].isTrue() ? "" : pragma["reason"].text()});
}

void readAliases(const Field& result, Rulings& rulings) {
  if (const Field asked = result["asked"]; asked.exists())
    rulings.push_back({"The pair that you asked about", 0, asked["answer"].text()});
  for (const Field& pass : result["clients"].items()) {
    const std::vector<std::string> changes = pass["changes"].texts();
    rulings.push_back(
        {"The pass " + code(pass["name"].text()), 0,
         changes.empty() ? "changes nothing" : "makes " + counted(std::ssize(changes), "change"),
         changes.empty() ? "" : "It " + listed(changes, 3)});
  }
  for (const Field& pair : result["pairs"].items())
    rulings.push_back({say("{} and {}", code(pair["a"].text()), code(pair["b"].text())), 0,
                       pair["answer"].text()});
}

void readStorage(const Field& result, Rulings& rulings) {
  for (const Field& scalar : result["scalars"].items())
    rulings.push_back({code(scalar["name"].text()), 0,
                       scalar["mapped"].isTrue() ? "moved into an array" : "stays a scalar",
                       scalar["mapped"].isTrue() ? "" : scalar["reason"].text()});
  for (const Field& array : result["expanded"].items())
    rulings.push_back(
        {code(array["array"].text()), 0, say("expanded, to {} bytes", array["bytes"].text())});
  for (const Field& array : result["refused"].items())
    if (array["explanation"].exists())
      rulings.push_back(
          {code(array["array"].text()), 0, "not expanded", array["explanation"].text()});
  int depth = 0;
  for (const Field& parallel : result["parallel"]["after"].items())
    rulings.push_back(
        {say("The {} loop, afterwards", ordinal(++depth)), 0, parallelWords(parallel)});
  if (const Field left = result["dependences"]["after"]; left.exists())
    rulings.push_back(
        {"False dependences, afterwards", 0, asText(left["war"].number() + left["waw"].number())});
}

void readGpu(const Field& result, Rulings& rulings) {
  if (!result["merges"].exists())
    return;
  for (const Field& bank : result["banks"].items())
    rulings.push_back({say("The {}", bank["access"].text()), bank["line"].number(),
                       !bank["ways"].exists() ? "banks not known"
                       : bank["ways"].number() == 1
                           ? "no bank conflict"
                           : say("a {}-way bank conflict", bank["ways"].number())});
  rulings.push_back({"Pairs that the pass makes", 0, asText(result["merges"].items().size())});
  for (const Field& alone : result["unpaired"].items())
    rulings.push_back({"An access left alone", alone["line"].number(), alone["reason"].text()});
  for (const auto& [name, subject] : {std::pair{"ds_instructions", "LDS instructions"},
                                      {"instructions", "Instructions"},
                                      {"vgprs", "Vector registers"}})
    rulings.push_back({subject, 0, result["counts_after"][name].text()});
}

void readFlow(const Field& result, Rulings& rulings) {
  if (result["blocks"].exists() && result["phis"].exists()) {
    rulings.push_back({"Basic blocks", 0, asText(result["blocks"].items().size())});
    for (const Field& variable : result["variables"].items())
      rulings.push_back(
          {code(variable["name"].text()), 0,
           !variable["promoted"].isTrue()
               ? "stays in memory"
               : "leaves memory, with " + counted(std::ssize(variable["phis"].items()), "phi")});
  }
  if (!result["live_in"].exists() || !result["constants"].exists())
    return;
  rulings.push_back({"Liveness", 0,
                     say("settles in {} and {}", counted(result["rounds"].number(), "round"),
                         counted(result["visits"].number(), "visit"))});
  for (const auto& [name, subject] : {std::pair{"constants", "Instructions that become constants"},
                                      {"unreachable", "Blocks that SCCP deletes"},
                                      {"open_tests", "Tests that can go either way"}})
    rulings.push_back({subject, 0, asText(result[name].items().size())});
  rulings.push_back({"The result", 0,
                     result["returns"].exists() ? "always " + code(result["returns"].text())
                                                : "no known constant"});
}

void readMotion(const Field& result, Rulings& rulings) {
  static const std::map<std::string, std::string> places{
      {"preheader", "hoisted out of the loop"},
      {"exit", "sunk below the loop"},
      {"register", "kept in a register"},
      {"reused", "replaced by a value at hand"},
      {"dropped", "dropped, since nothing uses it"},
      {"predecessor", "moved to the path that lacks it"}};
  // The other version may well have the same work, with an operand that changes.
  const std::string noCandidate = "no candidate for moving";
  const auto subjectOf = [](const Field& work) {
    const std::string kind = work["kind"].text();
    return (kind == "load"    ? "The load "
            : kind == "store" ? "The store "
                              : "") +
           code(work["text"].text());
  };
  for (const Field& work : result["moved"].items())
    if (const auto place = places.find(work["to"].text()); place != places.end())
      rulings.push_back({subjectOf(work), work["line"].number(), place->second, "", noCandidate});
  for (const Field& work : result["kept"].items())
    rulings.push_back({subjectOf(work), work["line"].number(),
                       work["loop"].exists() ? "stays in the loop" : "loaded again",
                       work["reason"].text(), noCandidate});
}

/// LLVM calls a store that saves a caller's register a spill too, but not x86's `push`.
std::string savesAmong(const Field& result) {
  const auto saves =
      result["spills"].number() + result["reloads"].number() - result["traffic"].number();
  return saves > 0 && result["traffic"].exists()
             ? say(", {} of them only for the caller's registers", saves)
             : "";
}

void readRegisters(const Field& result, Rulings& rulings) {
  if (!result["ranges"].exists())
    return;
  const bool ranOut = result["out_of_registers"].isTrue();
  rulings.push_back({"Spills and reloads", 0,
                     ranOut ? "too few registers to compile"
                            : say("{} and {}", counted(result["spills"].number(), "spill"),
                                  counted(result["reloads"].number(), "reload")) +
                                  savesAmong(result)});
  for (const char* kind : {"general", "vector", "scalar"})
    if (const Field pressure = result["pressure"][kind]; pressure.exists())
      rulings.push_back({say("Pressure on the {} registers", kind), 0,
                         say("{} of {}", pressure["peak"].text(), pressure["available"].text())});
  if (result["occupancy"].exists())
    rulings.push_back({"Occupancy", 0, counted(result["occupancy"].number(), "wave")});
  for (const Field& range : result["ranges"].items())
    if (!range["holds"].items().empty() && !ranOut)
      addDetail(rulings, {code(range["label"].text()), 0,
                          range["fate"].text() == "spilled" ? "spilled" : "not spilled"});
}

bool isInstruction(const std::string& line) {
  const std::string text = trimmed(line);
  const std::string word = text.substr(0, text.find_first_of(" \t"));
  return !word.empty() && !word.ends_with(':') &&
         std::isalpha(static_cast<unsigned char>(word[0])) != 0;
}

void readCompile(const Field& result, Rulings& rulings) {
  if (result["assembly"].exists())
    rulings.push_back({"Instructions in the assembly", 0,
                       asText(std::ranges::count_if(result["assembly"].texts(), isInstruction))});
  if (result["assembly_without"].exists())
    rulings.push_back(
        {"Instructions without the skipped pass", 0,
         asText(std::ranges::count_if(result["assembly_without"].texts(), isInstruction))});
  if (result["passes"].exists())
    rulings.push_back(
        {"Passes that change the code", 0,
         asText(std::ranges::count_if(result["passes"].items(), [](const Field& pass) {
           return pass["changed"].isTrue();
         }))});
}

/// A lab that none of the readers knows still has its numbers and lists counted.
void readAnything(const nlohmann::json& result, Rulings& rulings) {
  for (const auto& [name, value] : result.items())
    if (value.is_array() || value.is_number() || value.is_boolean())
      rulings.push_back({code(name), 0, value.is_array() ? asText(value.size()) : value.dump()});
}

} // namespace

std::string RulingPair::subject() const {
  const Ruling& ruling = a ? *a : *b;
  if (ruling.line == 0)
    return ruling.subject;
  if (a && b && a->line != b->line)
    return say("{} on line {} (B: {})", ruling.subject, a->line, b->line);
  return say("{} on line {}", ruling.subject, ruling.line);
}

std::vector<Ruling> rulingsOf(const Trace& trace) {
  const nlohmann::json result = nlohmann::json::parse(trace.result, nullptr, false);
  Rulings rulings;
  for (const auto read : {readLoops, readRegions, readAliases, readStorage, readGpu, readFlow,
                          readMotion, readRegisters, readCompile})
    read(Field(&result), rulings);
  if (rulings.empty() && result.is_object() && !result.contains("real_compile"))
    readAnything(result, rulings);
  return rulings;
}

std::vector<RulingPair> pairRulings(const Side& a, const Side& b) {
  std::vector<RulingPair> pairs;
  for (const Ruling& ruling : rulingsOf(*a.trace))
    pairs.push_back({ruling});
  std::multimap<std::string, Ruling> left;
  const LineLink link(a, b);
  const Renaming renaming(a, b, link);
  for (const Ruling& ruling : rulingsOf(*b.trace))
    left.emplace(renaming.inNamesOfA(ruling.subject), ruling);
  for (const bool needsLine : {true, false})
    for (RulingPair& pair : pairs) {
      const auto [first, end] = left.equal_range(pair.a->subject);
      const auto match = std::find_if(first, end, [&](const auto& entry) {
        return !needsLine || entry.second.line == link(pair.a->line);
      });
      if (pair.b || match == end)
        continue;
      pair.b = left.extract(match).mapped();
      if (renaming.inNamesOfA(pair.b->says) == pair.a->says)
        pair.b->says = pair.a->says;
    }
  std::ranges::stable_partition(pairs, [](const RulingPair& pair) { return pair.b.has_value(); });
  for (const auto& [subject, ruling] : left)
    pairs.push_back({.b = ruling});
  std::erase_if(pairs, [](const RulingPair& pair) {
    return pair.a ? !pair.b && pair.a->isDetail : pair.b->isDetail;
  });
  return pairs;
}

} // namespace passwalk
