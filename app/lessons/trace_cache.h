#pragma once

#include "app/client/engine_client.h"
#include "engine/trace/codec.h"

namespace passwalk {

/// Pages, and students, share most of their requests.
class TraceCache {
public:
  explicit TraceCache(EngineClient& client) : client_(client) {}

  /// Blocks until the trace is complete.
  std::shared_ptr<const Trace> operator()(const Request& request) {
    std::shared_ptr<const Trace>& trace = traces_[encode(request)];
    if (!trace)
      trace = client_.run(request);
    return trace;
  }

private:
  EngineClient& client_;
  std::map<std::string, std::shared_ptr<const Trace>> traces_;
};

} // namespace passwalk
