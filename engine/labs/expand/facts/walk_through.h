#pragma once

#include "engine/trace/lab.h"

namespace passwalk::expand {

void walkThrough(Job& job);

} // namespace passwalk::expand
