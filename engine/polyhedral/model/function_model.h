#pragma once

// Where each Polly lab starts: one of the user's functions, prepared and modelled.

#include "engine/frontend/program.h"
#include "engine/polyhedral/model/detection.h"
#include "engine/polyhedral/model/scop_view.h"
#include "engine/polyhedral/options.h"

namespace passwalk::polyhedral {

/// Settles the `function` option, preferring a function in which Polly finds a region. If shrinking
/// the file's sizes cost that function a loop, replaces `program` with one at larger sizes.
llvm::Function* choosePollyFunction(Job& job, Program& program, const PollyOptions& options);

class FunctionModel {
public:
  /// `morePreparation` may change the function before Polly sees it. Reports `preparedFile`.
  FunctionModel(Job& job, Program& program, llvm::Function& function, const PollyOptions& options,
                const std::function<void(Pipeline&)>& morePreparation = {});

  /// Settles the `region` and `param.*` options, and lists every region's points.
  /// Null if there is no region.
  ScopView* chooseRegion();
  /// Drops every view, lets `change` edit the function, and models it afresh.
  void remodel(const std::function<void(llvm::Function&)>& change);
  const DetectedRegion& detected(const ScopView& view) const;

  Pipeline pipeline;
  RemarkLog log;
  Preparation preparation;
  std::optional<Detection> detection;
  std::deque<ScopView> views;

private:
  void findRegions(llvm::Function& function);

  Job& job_;
  Program& program_;
  bool isIr_;
};

} // namespace passwalk::polyhedral
