#pragma once

#include <QFrame>

namespace passwalk {

/// Offers the tour at each start until it has been taken or turned down. It blocks nothing.
class TourOffer : public QFrame {
  Q_OBJECT

public:
  TourOffer();

  void showIfNew();
  /// The user has found the lessons, one way or another.
  void dismiss();

Q_SIGNALS:
  void accepted();
};

} // namespace passwalk
