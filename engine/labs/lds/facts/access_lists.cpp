#include "engine/labs/lds/facts/access_lists.h"

#include <algorithm>

namespace passwalk::lds {

bool isCandidate(const Instruction& instruction) {
  const std::optional<Access>& access = instruction.access;
  if (!access || instruction.cuts || access->form != Access::Form::Single)
    return false;
  if (access->memory == Memory::Lds)
    return access->width == 4 || access->width == 8;
  // The pass does not know the form in which gfx6 and gfx7 reach global memory.
  return !access->kind.ends_with("_ADDR64");
}

std::vector<AccessList> sortIntoLists(const Kernel& kernel, const std::vector<int>& ids) {
  std::vector<AccessList> lists;
  std::map<std::tuple<int, std::string, std::string>, std::size_t> places;
  for (const int id : ids) {
    const Access& access = kernel.access(id);
    const auto [place, isNew] =
        places.try_emplace({kernel[id].section, access.kind, access.base}, lists.size());
    (isNew ? lists.emplace_back() : lists[place->second]).push_back(id);
  }
  for (AccessList& list : lists)
    std::ranges::stable_sort(list, {}, [&](int id) { return kernel.access(id).offset; });
  return lists;
}

std::vector<int> ldsAccesses(const Kernel& kernel) {
  std::vector<int> ids;
  for (int id = 0; id < kernel.metCount; ++id)
    if (kernel[id].isLds())
      ids.push_back(id);
  return ids;
}

std::vector<int> bankedAccesses(const Kernel& kernel) {
  std::vector<int> ids;
  for (int id = 0; id < kernel.metCount; ++id)
    if (kernel[id].isLds() || (kernel[id].access && kernel.access(id).isFlatToLds))
      ids.push_back(id);
  return ids;
}

std::vector<AccessList> ldsListsBefore(const Kernel& kernel) {
  std::vector<int> ids = ldsAccesses(kernel);
  std::erase_if(ids, [&](int id) { return !isCandidate(kernel[id]); });
  return sortIntoLists(kernel, ids);
}

std::vector<AccessList> otherListsAfter(const Kernel& kernel) {
  std::vector<int> ids = kernel.survivors;
  std::erase_if(ids, [&](int id) { return kernel[id].isLds() || !isCandidate(kernel[id]); });
  return sortIntoLists(kernel, ids);
}

int pairCount(const Kernel& kernel) {
  return std::ranges::count_if(kernel.merges,
                               [&](const Merge& merge) { return kernel[merge.merged].isLds(); });
}

const Merge* mergeOf(const Kernel& kernel, int id) {
  const auto found = std::ranges::find_if(
      kernel.merges, [&](const Merge& merge) { return merge.low == id || merge.high == id; });
  return found == kernel.merges.end() ? nullptr : &*found;
}

const Merge* mergeThatMade(const Kernel& kernel, int id) {
  const auto found = std::ranges::find(kernel.merges, id, &Merge::merged);
  return found == kernel.merges.end() ? nullptr : &*found;
}

std::vector<int> originalsOf(const Kernel& kernel, int id) {
  const Merge* merge = mergeThatMade(kernel, id);
  if (!merge)
    return {id};
  std::vector<int> ids = originalsOf(kernel, merge->low);
  std::ranges::copy(originalsOf(kernel, merge->high), std::back_inserter(ids));
  return ids;
}

} // namespace passwalk::lds
