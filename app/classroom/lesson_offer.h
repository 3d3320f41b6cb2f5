#pragma once

#include "app/window/style.h"

namespace passwalk {

/// At a start, offers the tour to a newcomer, or the lesson that was left unfinished. It blocks
/// nothing, and comes back until it is taken or turned down.
class LessonOffer : public QFrame {
  Q_OBJECT

public:
  LessonOffer();

  void showIfDue();
  /// The lesson that the next start offers. Empty for none.
  static void remember(const QString& path);
  static QString remembered();

Q_SIGNALS:
  void accepted(const QString& path);

private:
  QString path_;
  QLabel* text_ = makeLabel("message");
  QPushButton* take_ = makeButton("take-offer", {}, "offer");
};

} // namespace passwalk
