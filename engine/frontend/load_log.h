#pragma once

#include "engine/frontend/program.h"

namespace passwalk {

/// How a lab read the user's file.
struct Load {
  CompileOptions options;
  /// The chosen function, as the source and as the IR spell it. Empty if none was chosen.
  std::string function;
  std::string symbol;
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

  static void noteOptions(const CompileOptions& options);
  static void noteFunction(const llvm::Function& function);
  static void noteHeader(const std::string& path, std::string text);

private:
  static LoadLog*& current();

  Report& report_;
  LoadLog* outer_;
  Load latest_;
};

} // namespace passwalk
