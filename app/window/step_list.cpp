#include "app/window/step_list.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace passwalk {
namespace {

/// The step's index, or -1 for the name of a group.
constexpr int indexRole = Qt::UserRole;

} // namespace

class StepList::Painter : public QStyledItemDelegate {
public:
  explicit Painter(StepList& list) : QStyledItemDelegate(&list), list_(list) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*item*/) const override {
    return {0, option.fontMetrics.height() * 8 / 5};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& item) const override {
    const Theme& theme = list_.theme_;
    const int index = item.data(indexRole).toInt();
    const int current = list_.walk_.stepIndex();
    const QRectF rect = option.rect;
    const QPointF stop(rect.left() + rect.height() * 0.75, rect.center().y());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(theme.tint(Tone::Blue, 0.12));
    if (index == current)
      painter->drawRoundedRect(rect, 7, 7);

    QFont font = option.font;
    font.setStyleStrategy(QFont::PreferNoShaping); // Or `p->x` would get an arrow.
    font.setWeight(index == current || index < 0 ? QFont::DemiBold : QFont::Normal);
    if (index < 0)
      font.setPixelSize(font.pixelSize() * 6 / 7);
    else
      paintStop(*painter, item, stop, rect.height(), index <= current);
    const QRectF text = rect.adjusted(rect.height() * (index < 0 ? 0.5 : 1.4), 0, -4, 0);
    painter->setFont(font);
    painter->setPen(index >= 0 && index <= current ? theme.ink : theme.muted);
    painter->drawText(
        text, Qt::AlignVCenter,
        QFontMetricsF(font).elidedText(item.data().toString(), Qt::ElideRight, text.width()));
    painter->restore();
  }

private:
  void paintStop(QPainter& painter, const QModelIndex& item, QPointF stop, double height,
                 bool reached) const {
    const Theme& theme = list_.theme_;
    painter.setPen(QPen(theme.border, 2));
    for (const int side : {-1, 1})
      if (const QModelIndex next = item.siblingAtRow(item.row() + side);
          next.isValid() && next.data(indexRole).toInt() >= 0)
        painter.drawLine(stop, stop + QPointF(0, side * height / 2));
    painter.setPen(QPen(reached ? theme.accent() : theme.faint, 1.5));
    painter.setBrush(reached ? theme.accent() : theme.card);
    painter.drawEllipse(stop, height * 0.19, height * 0.19);
  }

  StepList& list_;
};

StepList::StepList(Walk& walk) : walk_(walk) {
  setObjectName("steps");
  setAccessibleName(tr("Steps"));
  setItemDelegate(new Painter(*this));
  setFrameShape(NoFrame);
  setUniformItemSizes(true);
  setVerticalScrollMode(ScrollPerPixel);
  connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    if (item && item->data(indexRole).toInt() != walk_.stepIndex())
      walk_.goToIndex(item->data(indexRole).toInt());
  });
  connect(&walk, &Walk::changed, this, &StepList::refresh);
}

void StepList::setTheme(const Theme& theme) {
  theme_ = theme;
  viewport()->update();
}

void StepList::refresh() {
  const QSignalBlocker quiet(this);
  if (shown_ != walk_.outline()) {
    shown_ = walk_.outline();
    clear();
    const auto add = [this](const std::string& text, int index) {
      auto* item = new QListWidgetItem(qs(text), this);
      item->setData(indexRole, index);
      item->setToolTip(plainToolTip(text));
      if (index < 0)
        item->setFlags(Qt::NoItemFlags);
    };
    for (int index = 0; index < shown_.size(); ++index) {
      const std::string& group = shown_[index].group;
      if (!group.empty() && (index == 0 || group != shown_[index - 1].group))
        add(group, -1);
      add(shown_[index].title, index);
    }
  }
  for (int row = 0; row < count(); ++row)
    if (walk_.stepIndex() >= 0 && item(row)->data(indexRole).toInt() == walk_.stepIndex())
      setCurrentRow(row);
  viewport()->update();
}

void StepList::keyPressEvent(QKeyEvent* event) {
  // The other keys step and play, as they do everywhere outside the editor.
  if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
    QListWidget::keyPressEvent(event);
  else
    event->ignore();
}

} // namespace passwalk
