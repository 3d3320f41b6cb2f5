#pragma once

#include "app/client/engine_client.h"

namespace passwalk {

struct StepHeading {
  std::string id;
  std::string title;
  std::string group;

  bool operator==(const StepHeading&) const = default;
};

/// The state of a walk through a trace, with no widgets: the request, the trace on show, the step
/// and the selection. Changing the request starts a new trace, and the place is kept by id.
class Walk : public QObject {
  Q_OBJECT

public:
  explicit Walk(QObject* parent = nullptr);

  /// Starts afresh, on `step` or else where the lab opens.
  void open(Request request, const std::string& step = {});
  /// Runs again once typing pauses.
  void setSource(std::string source);
  void setPath(std::string path);
  void setOption(const std::string& name, const std::string& value);
  void setPreprocessor(std::vector<std::string> includeDirectories,
                       std::vector<std::string> defines);
  void runAgain();

  void goToStep(const std::string& id);
  void goToIndex(int index);
  void select(const std::string& entity);

  const Request& request() const { return request_; }
  EngineClient& client() { return client_; }
  /// The newest trace that has something to show. Null before the first.
  const std::shared_ptr<const Trace>& trace() const { return shown_; }
  /// The trace of the current request, which may be unfinished or have failed.
  const Trace& latest() const { return *latest_; }
  bool isBusy() const { return pause_.isActive() || !latest_->complete; }
  /// The picture is of earlier code, because the current code failed.
  bool isStale() const { return shown_ != latest_ && latest_->complete; }
  bool isOfCurrentSource() const { return tracedSource_ == request_.source; }

  /// While a trace streams in, these two keep the rest of the previous one, so nothing flickers.
  const std::vector<StepHeading>& outline() const { return outline_; }
  const std::vector<Option>& options() const { return options_; }

  const Step* step() const { return shown_ ? shown_->findStep(shownStep_) : nullptr; }
  int stepIndex() const;
  const std::string& selection() const { return selection_; }

Q_SIGNALS:
  void changed();
  /// The engine is about to get a request.
  void submitting();

private:
  void submit();
  void noteProgress();
  void takeProgress();
  void showStep(const std::string& id);
  std::string stepToShow() const;

  EngineClient client_;
  QTimer pause_;
  QTimer catchUp_;
  Request request_;
  std::string tracedSource_;
  std::shared_ptr<const Trace> latest_ = std::make_shared<Trace>();
  std::shared_ptr<const Trace> shown_;
  std::vector<StepHeading> outline_;
  std::vector<Option> options_;
  /// Where the user wants to be, which the trace on show may lack.
  std::string wantedStep_;
  std::string shownStep_;
  std::string selection_;
};

} // namespace passwalk
