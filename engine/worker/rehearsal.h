#pragma once

#include <string>

namespace passwalk {

/// Runs the lab on a small program of our own, and throws the trace away. A process that has done
/// so has its pages mapped, its symbols bound and its heap grown, and answers much sooner.
void rehearse(const std::string& lab);

} // namespace passwalk
