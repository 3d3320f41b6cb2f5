#pragma once

#include <QFocusFrame>

namespace passwalk {

/// Lies over one control and outlines it. Screen readers know to skip a QFocusFrame; its own way of
/// following a control is not used, since that adds a pane to a splitter.
class FocusRing : public QFocusFrame {
public:
  explicit FocusRing(QWidget& control);

protected:
  void paintEvent(QPaintEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace passwalk
