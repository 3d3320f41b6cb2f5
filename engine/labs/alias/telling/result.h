#pragma once

#include "engine/compile/real_compile.h"
#include "engine/labs/alias/facts/pass_runs.h"
#include "engine/labs/alias/telling/story.h"

#include <nlohmann/json.hpp>

namespace passwalk::alias {

/// The trace's JSON result, which grows as the lab goes on.
class Result {
public:
  explicit Result(const Story& story);

  void add(const AliasMatrix& matrix);
  void add(const EffectMatrix& matrix);
  void add(const Scan& scan);
  void add(const std::vector<ClientRun>& runs);
  /// The one that is followed.
  void add(const ClientRun& run);
  void add(const Asked& forced, bool changesResult);
  /// The first that disagrees, if any does.
  void add(const std::vector<RealCompile>& compiles);
  void publish() const { story_.report.result(json_); }

private:
  const Story& story_;
  nlohmann::json json_;
};

} // namespace passwalk::alias
