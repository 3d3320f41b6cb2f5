#pragma once

// Edits to the user's source that remove an obstacle. Each is empty if it does not apply.

#include "engine/trace/action.h"
#include "engine/trace/request.h"

namespace passwalk::polyhedral {

/// Comments out the statement at this place, if it is nothing but a call or a chain of `<<`.
std::vector<Edit> commentOutCall(const Request& request, int line, int column);

/// Turns the parameter `T **array` into `T array[][100]`.
std::vector<Edit> makeRowsContiguous(const Request& request, const std::string& function,
                                     const std::string& array);

/// Adds `restrict` to these parameters.
std::vector<Edit> addRestrict(const Request& request, const std::string& function,
                              const std::vector<std::string>& arrays);

} // namespace passwalk::polyhedral
