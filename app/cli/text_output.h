#pragma once

#include "engine/trace/trace.h"

namespace passwalk {

std::string traceText(const Trace& trace);
/// Diagnostics and the failure, in the `file:line: error: …` form that editors understand.
std::string problemsText(const Trace& trace, const std::string& file);
std::string labsText(const std::vector<LabInfo>& labs);

} // namespace passwalk
