#pragma once

#include "engine/trace/request.h"

namespace passwalk {

struct Example {
  std::string title;
  std::string summary;
  Request request;
  /// The step to open on; empty for the lab's choice.
  std::string step;
};

/// From `resources/examples/<lab>/examples.toml`, in the order of the gallery.
std::vector<Example> examplesFor(const std::string& lab);

} // namespace passwalk
