#pragma once

#include "engine/labs/alias/model/experiments.h"
#include "engine/labs/alias/telling/story.h"

#include <nlohmann/json.hpp>

namespace passwalk::alias {

/// The trace's JSON result, which grows as the lab goes on.
class Results {
public:
  explicit Results(const Story& story);

  void add(const AliasMatrix& matrix);
  void add(const EffectMatrix& matrix);
  void add(const Scan& scan);
  void add(const ClientRun& run);
  void add(const Asked& forced, bool changesResult);
  void publish() const { story_.job.report.result(json_); }

private:
  const Story& story_;
  nlohmann::json json_;
};

} // namespace passwalk::alias
