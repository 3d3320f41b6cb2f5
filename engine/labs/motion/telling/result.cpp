#include "engine/labs/motion/telling/pictures.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

namespace passwalk::motion {
namespace {

using nlohmann::json;

json entryFor(const Work& work, const std::string& pass) {
  static constexpr std::array kinds{"load", "store", "call", "arithmetic", "address"};
  return {{"line", work.line},
          {"text", work.text},
          {"kind", kinds.at(static_cast<int>(work.kind))},
          {"pass", pass}};
}

void addMove(json& result, const Story& story, const Move& move) {
  std::vector<Work> works = move.parts;
  works.insert(works.begin(), move.work);
  for (const Work& work : works) {
    const bool goesDown = move.kind == Move::Kind::Sink ||
                          (move.kind == Move::Kind::Promote && work.kind == Work::Kind::Store);
    const int left = std::max(goesDown ? move.after : move.before, 0);
    json entry = entryFor(work, move.pass);
    entry["to"] = move.kind == Move::Kind::Promote ? "register" : goesDown ? "exit" : "preheader";
    entry["regrouped"] = move.kind == Move::Kind::Regroup;
    entry["block"] = move.block;
    entry["loop"] = story.licm.loops[move.loop].line;
    entry["loops_left"] = story.licm.loops[move.loop].depth - story.licm.loops[left].depth + 1;
    result[move.work.isMinor ? "also_moved" : "moved"].push_back(std::move(entry));
  }
}

void addKept(json& result, const Story& story, const Kept& kept) {
  static constexpr std::array causes{
      "volatile",  "effects", "errno", "convergent", "overwritten", "read",   "trap",
      "new-store", "fused",   "loop",  "postponed",  "crowded",     "unknown"};
  const auto add = [&](const Work& work, const char* cause, const std::string& reason) {
    json entry = entryFor(work, kept.loop < 0 ? "gvn" : "licm");
    entry["cause"] = cause;
    entry["reason"] = reason;
    entry["loop"] = kept.loop < 0 ? json() : json(story.licm.loops[kept.loop].line);
    result["kept"].push_back(std::move(entry));
  };
  const char* cause = causes.at(static_cast<int>(kept.causes.front()));
  const std::string reason = reasonOf(story, kept);
  add(kept.work, cause, reason);
  for (const Work& part : kept.parts)
    if (part.isAccess())
      add(part, cause, reason);
  for (const Work& work : kept.waiting)
    add(work, "operand", say("it needs {}, which stays: {}", mention(story, kept.work), reason));
}

RealCompile summaryOf(const Story& story, const RealVerdicts& real) {
  RealCompile summary{real.command, real.unmoved.empty() && real.freed.empty()};
  std::vector<std::string> notes;
  if (!real.unmoved.empty())
    notes.push_back(realNote(real, story.licm.moves[real.unmoved.front()].work, false));
  if (!real.freed.empty())
    notes.push_back(realNote(real, story.licm.kept[real.freed.front()].work, true));
  summary.note = join(notes, " ");
  return summary;
}

} // namespace

json resultOf(const Story& story, const std::vector<Recurrence>& recurrences) {
  json result{{"symbol", story.symbol}};
  for (const char* list : {"moved", "also_moved", "kept", "numbers", "recurrences"})
    result[list] = json::array();
  for (const Move& move : story.licm.moves)
    addMove(result, story, move);
  for (const Numbered& row : story.gvn.rows) {
    result["numbers"].push_back(
        {{"line", row.work.line}, {"text", row.work.text}, {"number", row.number}});
    if (!row.isRemoved())
      continue;
    json entry = entryFor(row.work, "gvn");
    entry["to"] = row.fate == Numbered::Fate::Partial  ? "predecessor"
                  : row.fate == Numbered::Fate::Unused ? "dropped"
                                                       : "reused";
    result["moved"].push_back(std::move(entry));
  }
  for (const auto* all : {&story.licm.kept, &story.gvn.kept})
    for (const Kept& kept : *all)
      addKept(result, story, kept);
  for (const Recurrence& each : recurrences) {
    json values = json::array();
    for (const std::vector<std::string>& iteration : each.values)
      values.push_back(parseInteger(iteration[0]) ? json(*parseInteger(iteration[0]))
                                                  : json(iteration[0]));
    result["recurrences"].push_back(
        {{"text", each.work.text},
         {"line", each.work.line},
         {"loop", story.licm.loops[each.loop].line},
         {"recurrence", each.terms.empty() ? json() : json(formulaOf(each))},
         {"values", values}});
  }
  if (story.real)
    result["real_compile"] = toResult(summaryOf(story, *story.real));
  return result;
}

} // namespace passwalk::motion
