#pragma once

#include "engine/labs/lds/facts/kernel.h"

namespace passwalk::lds {

using AccessList = std::vector<int>;

/// Whether the pass would put the instruction in a list at all.
bool isCandidate(const Instruction& instruction);

/// Sorts accesses as the pass does: a list for each section, kind and base, ascending by offset.
/// `ids` are in program order, and so are the lists, by their earliest members.
std::vector<AccessList> sortIntoLists(const Kernel& kernel, const std::vector<int>& ids);

/// The LDS accesses that the pass met, whether or not it could do anything with them.
std::vector<int> ldsAccesses(const Kernel& kernel);
/// The same, with the flat ones that reach LDS.
std::vector<int> bankedAccesses(const Kernel& kernel);
std::vector<AccessList> ldsListsBefore(const Kernel& kernel);
/// The lists of all other memory, as the pass left them.
std::vector<AccessList> otherListsAfter(const Kernel& kernel);

/// The LDS pairs that the pass made.
int pairCount(const Kernel& kernel);

/// The merge that took in this instruction, or that made it. Null if there is none.
const Merge* mergeOf(const Kernel& kernel, int id);
const Merge* mergeThatMade(const Kernel& kernel, int id);
/// The instructions that the pass met and that became this one.
std::vector<int> originalsOf(const Kernel& kernel, int id);

} // namespace passwalk::lds
