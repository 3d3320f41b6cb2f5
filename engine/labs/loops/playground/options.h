#pragma once

#include "engine/trace/option.h"

namespace passwalk::loops {

std::vector<Option> playgroundOptions();

} // namespace passwalk::loops
