#pragma once

#include "engine/frontend/program.h"

#include <array>

namespace passwalk {

/// How a lab read the user's file.
struct Load {
  CompileOptions options;
  /// The chosen function, as the source and as the IR spell it. Empty if none was chosen.
  std::string function;
  std::string symbol;
  const LabInfo* lab = nullptr;
  /// An estimate for all the syntax trees that clang has built, as a measure of its work.
  std::size_t treeBytes = 0;
  /// The work-group that a kernel is known to run in.
  std::optional<std::array<int, 3>> workGroup;
};

/// While it lives, hears of every load on this thread. That includes a lab's trial compiles, which
/// have reports of their own.
class LoadLog {
public:
  /// The user's headers go straight to `report`.
  explicit LoadLog(Report& report);
  LoadLog(const LoadLog&) = delete;
  LoadLog& operator=(const LoadLog&) = delete;
  ~LoadLog();

  const Load& latest() const { return latest_; }

  /// Of the innermost log, of which there must be one.
  static const Load& latestLoad() { return current()->latest_; }

  static void noteLab(const LabInfo& lab);
  static void noteTree(std::size_t bytes);
  static void noteOptions(const CompileOptions& options);
  static void noteFunction(const llvm::Function& function);
  static void noteWorkGroup(const std::array<int, 3>& size);
  static void noteHeader(const std::string& path, std::string text);

private:
  static LoadLog*& current();

  Report& report_;
  LoadLog* outer_;
  Load latest_;
};

} // namespace passwalk
