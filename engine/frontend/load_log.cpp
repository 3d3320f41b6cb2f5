#include "engine/frontend/load_log.h"

#include <llvm/IR/Function.h>

#include <utility>

namespace passwalk {

LoadLog::LoadLog(Report& report) : report_(report), outer_(std::exchange(current(), this)) {}

LoadLog::~LoadLog() {
  current() = outer_;
}

LoadLog*& LoadLog::current() {
  thread_local LoadLog* log = nullptr;
  return log;
}

void LoadLog::noteLab(const LabInfo& lab) {
  if (LoadLog* log = current())
    log->latest_.lab = &lab;
}

void LoadLog::noteTree(std::size_t bytes) {
  if (LoadLog* log = current())
    log->latest_.treeBytes += bytes;
}

void LoadLog::noteOptions(const CompileOptions& options) {
  if (LoadLog* log = current())
    log->latest_.options = options;
}

void LoadLog::noteFunction(const llvm::Function& function) {
  if (LoadLog* log = current()) {
    log->latest_.function = functionName(function);
    log->latest_.symbol = function.getName();
  }
}

void LoadLog::noteWorkGroup(const std::array<int, 3>& size) {
  if (current())
    current()->latest_.workGroup = size;
}

void LoadLog::noteHeader(const std::string& path, std::string text) {
  if (const LoadLog* log = current())
    log->report_.header(path, std::move(text));
}

} // namespace passwalk
