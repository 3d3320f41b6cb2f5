#pragma once

// Where each Polly lab starts: one of the user's functions, prepared and modelled.

#include "engine/frontend/program.h"
#include "engine/polyhedral/model/detection.h"
#include "engine/polyhedral/model/scop_view.h"
#include "engine/polyhedral/options.h"
#include "engine/polyhedral/prepare/variables.h"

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
  /// The innermost that holds `Request::line`. May be null.
  const llvm::Loop* loopAtRequestedLine() const;
  /// That loop if Polly models no part of it, or the first loop if there is no region at all.
  std::optional<LeftOutLoop> loopToExplain() const;
  /// The innermost of the user's loops that holds the whole region, but is no part of it.
  std::optional<LeftOutLoop> loopAround(const ScopView& view) const;
  /// Where the function's loops start.
  std::vector<int> loopLines() const;

  Pipeline pipeline;
  RemarkLog log;
  source::Names names;
  Preparation preparation;
  Variables variables;
  std::optional<Detection> detection;
  std::deque<ScopView> views;

private:
  void findRegions(llvm::Function& function);

  Job& job_;
  Program& program_;
  bool isPrepared_;
};

} // namespace passwalk::polyhedral
