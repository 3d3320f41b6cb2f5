#pragma once

#include <QLayout>

#include <memory>

namespace passwalk {

/// Sets widgets from left to right, and wraps them like words.
class FlowLayout : public QLayout {
public:
  using QLayout::QLayout;

  void addItem(QLayoutItem* item) override { items_.emplace_back(item); }
  int count() const override { return static_cast<int>(items_.size()); }
  QLayoutItem* itemAt(int index) const override;
  QLayoutItem* takeAt(int index) override;
  QSize sizeHint() const override { return minimumSize(); }
  bool hasHeightForWidth() const override { return true; }
  int heightForWidth(int width) const override;
  Qt::Orientations expandingDirections() const override { return {}; }
  void setGeometry(const QRect& rect) override;

private:
  std::vector<QRect> places(int width) const;

  std::vector<std::unique_ptr<QLayoutItem>> items_;
};

} // namespace passwalk
