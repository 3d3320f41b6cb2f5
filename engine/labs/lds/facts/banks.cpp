#include "engine/labs/lds/facts/banks.h"

#include "engine/labs/lds/facts/access_lists.h"

#include <array>
#include <bit>

namespace passwalk::lds {
namespace {

constexpr int mostBanks = 64;

BankRule::Basis basisOf(const Gpu& gpu, int width, bool writes) {
  using enum BankRule::Basis;
  const bool isCdna = gpu.name == "gfx908" || gpu.name == "gfx90a" || gpu.name == "gfx942";
  const bool isRdna4 = gpu.name.starts_with("gfx120");
  if (width == 12 || gpu.bankCount < 32 || (gpu.generation >= 12 && !isRdna4))
    return Assumed;
  if (gpu.name == "gfx950")
    return writes ? Assumed : Documented;
  if (width <= bankBytes || (width == 16 && isCdna))
    return Documented;
  const bool isGcn = gpu.generation <= 9 && !isCdna;
  if (width == 8 && !writes && (isGcn || gpu.name == "gfx942"))
    return Documented;
  return !writes && (gpu.name == "gfx1100" || gpu.name == "gfx1201") ? Timed : Assumed;
}

} // namespace

BankRule::BankRule(const Gpu& gpu, int width, bool writes)
    : banks(gpu.name == "gfx950" && !writes ? mostBanks : gpu.bankCount), width(width),
      groupSize(banks * bankBytes / static_cast<int>(std::bit_ceil<unsigned>(std::max(width, 4)))),
      isScattered(width > 8 && !writes && banks >= 32 && !gpu.name.starts_with("gfx120")),
      basis(basisOf(gpu, width, writes)) {}

int BankRule::groupOf(int lane) const {
  if (!isScattered)
    return lane / groupSize;
  // By runs of four, within each 32 lanes.
  constexpr std::array with32Banks{0, 1, 2, 3, 1, 0, 3, 2};
  constexpr std::array with64Banks{0, 1, 1, 0, 1, 0, 0, 1};
  return (banks == mostBanks ? with64Banks : with32Banks).at(lane % 32 / 4) +
         lane / 32 * (32 / groupSize);
}

std::vector<int> BankRule::banksAt(int address) const {
  std::vector<int> found;
  for (int word = address >> 2; word <= (address + width - 1) >> 2; ++word)
    found.push_back(word & (banks - 1));
  return found;
}

std::vector<int> crowdedLanes(const BankRule& rule, const std::vector<std::optional<int>>& byLane) {
  // For each group and bank, the first lane that wants each word.
  std::map<int, std::map<int, int>> wanted;
  for (int lane = 0; lane < byLane.size(); ++lane) {
    if (!byLane[lane])
      continue;
    for (int word = *byLane[lane] >> 2; word <= (*byLane[lane] + rule.width - 1) >> 2; ++word)
      wanted[rule.groupOf(lane) * mostBanks + (word & (rule.banks - 1))].emplace(word, lane);
  }
  std::vector<int> lanes;
  const auto worst =
      std::ranges::max_element(wanted, {}, [](const auto& bank) { return bank.second.size(); });
  if (worst != wanted.end())
    for (const auto& [word, lane] : worst->second)
      lanes.push_back(lane);
  std::ranges::sort(lanes);
  return lanes;
}

std::vector<BankRow> bankRows(const Kernel& kernel) {
  // An access that may conflict, for all we know, outweighs one that does not, unless it is a copy
  // that no lane reaches, such as the remainder of an unrolled loop.
  const auto weight = [&](const BankRow& row) {
    return row.ways > 0 ? 2 * row.ways : kernel.access(row.access).lanes.isReached ? 3 : 1;
  };
  std::map<std::pair<int, bool>, BankRow> byLine;
  for (const int id : bankedAccesses(kernel)) {
    const BankRow row{id, kernel.access(id).lanes.ways()};
    BankRow& worst =
        byLine.try_emplace({kernel[id].line, kernel.access(id).writes}, row).first->second;
    if (weight(row) > weight(worst))
      worst = row;
  }
  std::vector<BankRow> rows;
  rows.reserve(byLine.size());
  for (const auto& [place, row] : byLine)
    rows.push_back(row);
  std::ranges::stable_sort(rows, std::greater(), &BankRow::ways);
  return rows;
}

} // namespace passwalk::lds
