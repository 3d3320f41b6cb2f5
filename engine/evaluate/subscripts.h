#pragma once

// Finds the loads whose numbers serve as subscripts, as `index[i]` does in `a[index[i]]`.

#include <cstdint>
#include <optional>

namespace llvm {
class GEPOperator;
class LoadInst;
} // namespace llvm

namespace passwalk::evaluate {

/// The least number that is too large for some array that it goes into; INT64_MAX where their
/// lengths are unknown. Nothing if it is no subscript.
std::optional<std::int64_t> subscriptLimit(const llvm::LoadInst& load);

/// As both do in `for (k = start[i]; k < start[i + 1]; k++)`.
bool delimitsRow(const llvm::LoadInst& load);

/// For the address of `p->cells[i]` that is read or written, the length of `cells`. Nothing for a
/// struct's last member, which may be longer than it is declared.
std::optional<std::uint64_t> memberLength(const llvm::GEPOperator& element);

} // namespace passwalk::evaluate
