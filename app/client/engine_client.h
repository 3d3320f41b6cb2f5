#pragma once

#include "engine/trace/limits.h"
#include "engine/trace/request.h"
#include "engine/trace/trace.h"

#include <QProcess>
#include <QTimer>

#include <memory>

namespace passwalk {

struct EngineLimits {
  double deadlineSeconds = defaultDeadlineSeconds;
  int memoryMegabytes = defaultMemoryMegabytes;
};

/// Runs each request in a `passwalk-engine` process of its own. Whatever happens to that process,
/// the trace ends up complete, with the steps so far and a failure that names the phase.
class EngineClient : public QObject {
  Q_OBJECT

public:
  explicit EngineClient(QObject* parent = nullptr);
  ~EngineClient() override;

  /// Empty if the engine cannot be run.
  static std::vector<LabInfo> labs();
  static QString enginePath();

  void setLimits(const EngineLimits& limits);
  /// Keeps a spare process waiting, so that a request need not wait for LLVM to load.
  void keepSpare();

  /// Drops the request in flight, if any. The returned trace grows with each `progressed`.
  std::shared_ptr<const Trace> submit(const Request& request);
  /// Blocks until the trace is complete.
  std::shared_ptr<const Trace> run(const Request& request);
  void cancel();
  /// Of the request in flight, or 0.
  qint64 processId() const { return worker_ ? worker_->processId() : 0; }

Q_SIGNALS:
  void progressed();

private:
  QProcess* startWorker();
  void retire(QProcess*& process);
  void readFrames();
  void explainExit();
  void stop(Failure::Kind kind, const std::string& message);
  std::string phase() const;

  EngineLimits limits_;
  bool keepsSpare_ = false;
  QProcess* worker_ = nullptr;
  QProcess* spare_ = nullptr;
  QByteArray unread_;
  QTimer deadline_;
  std::shared_ptr<Trace> trace_;
};

} // namespace passwalk
