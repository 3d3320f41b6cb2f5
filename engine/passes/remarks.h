#pragma once

#include <string>
#include <vector>

namespace llvm {
class BasicBlock;
class LLVMContext;
} // namespace llvm

namespace passwalk {

struct Remark {
  enum class Kind { Passed, Missed, Analysis, Warning, Error };
  Kind kind = Kind::Analysis;
  std::string pass;
  std::string name;
  std::string function;
  std::string message;
  /// In the user's file, or 0.
  int line = 0;
  /// For comparing only: a later pass may delete the block.
  const llvm::BasicBlock* block = nullptr;
  std::vector<std::pair<std::string, std::string>> arguments;
};

/// The library function with which `loop-idiom` says it has replaced a loop's work. Or empty.
std::string idiomCallee(const Remark& remark);

/// Collects a context's remarks and errors for as long as it lives. Without it, LLVM prints
/// errors and exits.
class RemarkLog {
public:
  explicit RemarkLog(llvm::LLVMContext& context, bool hearsRemarks = true);
  RemarkLog(const RemarkLog&) = delete;
  RemarkLog& operator=(const RemarkLog&) = delete;
  ~RemarkLog();

  /// Passes work harder while their remarks are heard. Errors always are.
  void hearRemarks(bool hears) { hearsRemarks_ = hears; }
  /// The remarks since the last call.
  std::vector<Remark> take();

private:
  llvm::LLVMContext& context_;
  std::vector<Remark> remarks_;
  bool hearsRemarks_;
};

} // namespace passwalk
