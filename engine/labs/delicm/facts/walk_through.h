#pragma once

#include "engine/trace/lab.h"

namespace passwalk::delicm {

void walkThrough(Job& job);

} // namespace passwalk::delicm
