#pragma once

#include "engine/labs/vectorize/facts/configuration.h"

namespace passwalk::vectorize {

std::vector<Option> declareOptions();

/// Settles the target, whose choices depend on the kind of file.
Configuration readConfiguration(Settings& settings, bool isIr);

/// The requested values of a family of options, such as "param.", by the rest of their names.
std::map<std::string, std::string> requestedFamily(const Job& job, const std::string& prefix);

} // namespace passwalk::vectorize
