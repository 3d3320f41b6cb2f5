#pragma once

#include "app/client/walk.h"
#include "views/highlight.h"

namespace passwalk {

/// Moves a walk on by itself: from step to step, and mark by mark through a step's sequence.
class Player : public QObject {
  Q_OBJECT

public:
  enum class Mode { Stopped, Steps, Sequence };

  explicit Player(Walk& walk);

  Mode mode() const { return mode_; }
  /// Starts `mode`, or stops if that is playing already.
  void toggle(Mode mode);
  void stop();

  /// The current step's sequence, and where the selection is in it (-1: nowhere).
  const std::vector<Mark>& sequence() const { return sequence_; }
  int position() const { return position_; }
  void seek(int position);

Q_SIGNALS:
  void changed();

private:
  void followWalk();
  void advance();
  void schedule();
  bool sequenceGoesOn() const { return position_ + 1 < static_cast<int>(sequence_.size()); }

  Walk& walk_;
  QTimer timer_;
  Mode mode_ = Mode::Stopped;
  std::vector<Mark> sequence_;
  int position_ = -1;
};

} // namespace passwalk
