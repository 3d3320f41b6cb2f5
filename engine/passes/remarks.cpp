#include "engine/passes/remarks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/Path.h>

#include <utility>

namespace passwalk {
namespace {

/// A diagnostic keeps no inlining chain, so a place inside a header has no line for us.
int lineOf(const llvm::DiagnosticInfoWithLocationBase& info) {
  const llvm::DISubprogram* subprogram = info.getFunction().getSubprogram();
  if (!subprogram || !info.isLocationAvailable() ||
      llvm::sys::path::filename(subprogram->getFilename()) !=
          llvm::sys::path::filename(info.getLocation().getRelativePath()))
    return 0;
  return static_cast<int>(info.getLocation().getLine());
}

Remark describeOptimization(const llvm::DiagnosticInfoOptimizationBase& info) {
  Remark remark{.kind = info.isPassed()   ? Remark::Kind::Passed
                        : info.isMissed() ? Remark::Kind::Missed
                                          : Remark::Kind::Analysis,
                .pass = info.getPassName().str(),
                .name = info.getRemarkName().str(),
                .function = info.getFunction().getName().str(),
                .message = info.getMsg(),
                .line = lineOf(info)};
  if (const auto* onIr = llvm::dyn_cast<llvm::DiagnosticInfoIROptimization>(&info))
    remark.block = onIr->getCodeRegion();
  for (const auto& argument : info.getArgs())
    remark.arguments.emplace_back(argument.Key, argument.Val);
  return remark;
}

Remark describe(const llvm::DiagnosticInfo& info) {
  if (const auto* optimization = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&info))
    return describeOptimization(*optimization);
  Remark remark{.kind = info.getSeverity() == llvm::DS_Error ? Remark::Kind::Error
                                                             : Remark::Kind::Warning};
  if (const auto* unsupported = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(&info)) {
    remark.function = unsupported->getFunction().getName();
    remark.message = unsupported->getMessage().str();
    remark.line = lineOf(*unsupported);
    return remark;
  }
  llvm::raw_string_ostream stream(remark.message);
  llvm::DiagnosticPrinterRawOStream printer(stream);
  info.print(printer);
  return remark;
}

class Collector : public llvm::DiagnosticHandler {
public:
  Collector(std::vector<Remark>& remarks, const bool& hears) : remarks_(remarks), hears_(hears) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    remarks_.push_back(describe(info));
    return true;
  }
  // Asking for size-info would make every pass count instructions.
  bool isAnalysisRemarkEnabled(llvm::StringRef pass) const override {
    return hears_ && pass != "size-info";
  }
  bool isMissedOptRemarkEnabled(llvm::StringRef /*pass*/) const override { return hears_; }
  bool isPassedOptRemarkEnabled(llvm::StringRef /*pass*/) const override { return hears_; }
  bool isAnyRemarkEnabled() const override { return hears_; }

private:
  std::vector<Remark>& remarks_;
  const bool& hears_;
};

} // namespace

RemarkLog::RemarkLog(llvm::LLVMContext& context, bool hearsRemarks)
    : context_(context), hearsRemarks_(hearsRemarks) {
  context.setDiagnosticHandler(std::make_unique<Collector>(remarks_, hearsRemarks_));
}

RemarkLog::~RemarkLog() {
  context_.setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
}

std::vector<Remark> RemarkLog::take() {
  return std::exchange(remarks_, {});
}

std::string idiomCallee(const Remark& remark) {
  if (remark.pass == "loop-idiom" && remark.kind == Remark::Kind::Passed)
    for (const char* name : {"memset", "memcpy", "memmove", "strlen", "wcslen"})
      if (llvm::StringRef(remark.message).contains(name))
        return name;
  return "";
}

} // namespace passwalk
