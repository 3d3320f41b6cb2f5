#include "app/window/tab_order.h"

#include <QLayout>
#include <QWidget>

namespace passwalk {
namespace {

void addManaged(const QLayout& layout, QWidgetList& widgets) {
  for (int index = 0; index < layout.count(); ++index) {
    QLayoutItem* item = layout.itemAt(index);
    if (item->widget())
      widgets << item->widget();
    else if (item->layout())
      addManaged(*item->layout(), widgets);
  }
}

/// Splitters and scroll areas place their children without a layout.
QWidgetList childrenInOrder(const QWidget& parent) {
  QWidgetList children = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  QWidgetList managed;
  if (parent.layout())
    addManaged(*parent.layout(), managed);
  std::ranges::stable_sort(children, {}, [&](QWidget* child) {
    return std::tuple(managed.indexOf(child), child->y(), child->x());
  });
  return children;
}

void chain(QWidget& widget, QWidget*& last) {
  if (widget.focusPolicy() != Qt::NoFocus && !widget.focusProxy()) {
    if (last)
      QWidget::setTabOrder(last, &widget);
    last = &widget;
  }
  for (QWidget* child : childrenInOrder(widget))
    if (child->isVisible() && !child->isWindow())
      chain(*child, last);
}

} // namespace

void orderTabsByLayout(QWidget& window) {
  QWidget* last = nullptr;
  chain(window, last);
}

} // namespace passwalk
