#include "engine/labs/loops/telling/story.h"
#include "engine/trace/words.h"

#include <nlohmann/json.hpp>

namespace passwalk::loops {
namespace {

using namespace polyhedral;
using Json = nlohmann::json;

Json describe(const Region& region) {
  Json json{{"first_line", region.firstLine},
            {"last_line", region.lastLine},
            {"statements", Json::array()},
            {"loops", Json::array()},
            {"sizes", std::map(region.sizes.begin(), region.sizes.end())},
            {"assumptions_hold", region.assumptionsHold},
            {"truncated", region.truncated()},
            {"schedule", region.schedule},
            {"dependences", nullptr}};
  for (const Statement& statement : region.statements)
    json["statements"].push_back({{"name", statement.name},
                                  {"line", statement.line},
                                  {"domain", statement.domain},
                                  {"points", statement.points.size()},
                                  {"truncated", statement.truncated}});
  const Dependences& dependences = region.dependences;
  for (const Loop& loop : region.loops)
    json["loops"].push_back(
        {{"iterator", loop.iterator},
         {"line", loop.line},
         {"parallel",
          dependences.known ? Json(dependences.parallel[json["loops"].size()]) : Json()}});
  if (dependences.known)
    json["dependences"] = {{"raw", dependences.relations.at(DependenceKind::Raw)},
                           {"war", dependences.relations.at(DependenceKind::War)},
                           {"waw", dependences.relations.at(DependenceKind::Waw)}};
  return json;
}

} // namespace

Json describeFindings(const std::vector<const Region*>& regions, const Survey& survey) {
  Json result{{"regions", Json::array()}, {"rejections", Json::array()}};
  for (const Region* region : regions)
    result["regions"].push_back(describe(*region));
  for (const Rejection& rejection : survey.rejections)
    result["rejections"].push_back({{"line", rejection.line},
                                    {"reason", explain(rejection).obstacle},
                                    {"remark", rejection.message}});
  return result;
}

void reportResult(Report& report, const std::vector<const Region*>& regions, const Survey& survey) {
  report.result(describeFindings(regions, survey));
}

} // namespace passwalk::loops
