#pragma once

#include "engine/labs/lds/facts/work_group.h"
#include "engine/trace/lab.h"

namespace passwalk::lds {

std::vector<Option> declareOptions();

/// What `work-group` or `row-length` asks for, or else the likely one.
WorkGroup settleWorkGroup(Job& job, const WorkGroup& likely);

/// Adds to the group's arguments the values that the user gives to `scales`.
void settleArguments(Job& job, const std::vector<KnownArgument>& scales, WorkGroup& group);

} // namespace passwalk::lds
