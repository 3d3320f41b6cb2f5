#pragma once

#include <QWidget>

namespace passwalk {

/// Lies over the whole presentation: black, or dimmed but for a spotlight at the pointer.
class StageOverlay : public QWidget {
public:
  explicit StageOverlay(QWidget& stage);

  bool isBlack() const { return isBlack_; }
  void setBlack(bool black);
  bool hasSpotlight() const { return hasSpotlight_; }
  void setSpotlight(bool on);
  /// In screen coordinates.
  void moveSpotlight(QPoint pointer);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  void refresh();

  bool isBlack_ = false;
  bool hasSpotlight_ = false;
  QPoint centre_;
};

} // namespace passwalk
