#pragma once

#include "engine/trace/settings.h"

namespace passwalk {

/// What a lab is handed: the question, and where to write the answer.
struct Job {
  const Request& request;
  Settings& settings;
  Report& report;
};

/// One transform. `engine/labs/registry.cpp` lists them all.
struct Lab {
  LabInfo info;
  void (*run)(Job& job) = nullptr;
};

} // namespace passwalk
