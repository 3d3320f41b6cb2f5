#include "views/picture_access.h"

#include "views/picture_view.h"

#include <QAccessibleWidget>

namespace passwalk {
namespace {

/// Interfaces that have no object of their own, made on first use and owned by Qt's cache.
class Parts {
public:
  Parts() = default;
  Q_DISABLE_COPY_MOVE(Parts)
  ~Parts() {
    for (const auto& [index, id] : ids_)
      QAccessible::deleteAccessibleInterface(id);
  }

  template <typename Part, typename... Arguments>
  QAccessibleInterface* get(int index, Arguments&... arguments) {
    if (!ids_.contains(index))
      ids_[index] = QAccessible::registerAccessibleInterface(new Part(arguments..., index));
    return QAccessible::accessibleInterface(ids_[index]);
  }

  int indexOf(const QAccessibleInterface* part) const {
    for (const auto& [index, id] : ids_)
      if (QAccessible::accessibleInterface(id) == part)
        return index;
    return -1;
  }

private:
  std::map<int, QAccessible::Id> ids_;
};

QAccessibleInterface* lastChildAt(const QAccessibleInterface& parent, QPoint point) {
  for (int index = parent.childCount() - 1; index >= 0; --index)
    if (parent.child(index)->rect().contains(point))
      return parent.child(index);
  return nullptr;
}

/// Stands for a position in the picture, and describes whatever is there in the last frame.
class Part : public QAccessibleInterface {
public:
  Part(PictureView& view, QAccessibleInterface& parent) : view_(view), parent_(parent) {}

  QObject* object() const override { return nullptr; }
  QWindow* window() const override { return parent_.window(); }
  QAccessibleInterface* parent() const override { return &parent_; }
  QAccessibleInterface* childAt(int x, int y) const override { return lastChildAt(*this, {x, y}); }
  void setText(QAccessible::Text /*kind*/, const QString& /*text*/) override {}

protected:
  PictureView& view() const { return view_; }
  QRect onScreen(const QRectF& rect) const {
    return rect.toRect().translated(view_.mapToGlobal(QPoint()));
  }

private:
  PictureView& view_;
  QAccessibleInterface& parent_;
};

// NOLINTNEXTLINE(misc-multiple-inheritance): that is how Qt adds actions to an interface.
class ThingPart : public Part, public QAccessibleActionInterface {
public:
  ThingPart(PictureView& view, QAccessibleInterface& scene, int pane, int index)
      : Part(view, scene), pane_(pane), index_(index) {}

  bool isValid() const override { return index_ < parent()->childCount(); }
  int childCount() const override { return 0; }
  QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
  int indexOfChild(const QAccessibleInterface* /*child*/) const override { return -1; }
  QRect rect() const override { return isValid() ? onScreen(thing().rect) : QRect(); }
  QAccessible::Role role() const override { return QAccessible::ListItem; }

  QString text(QAccessible::Text kind) const override {
    if (isValid() && kind == QAccessible::Name)
      return view().contents()->nameOf(thing());
    if (isValid() && kind == QAccessible::Description)
      return view().contents()->helpOf(thing());
    return {};
  }

  QAccessible::State state() const override {
    QAccessible::State state;
    if (!isValid())
      return state;
    const Highlight& highlight = view().highlight();
    state.focusable = state.selectable = true;
    state.focused = view().thingAtCursor() == &thing();
    state.selected = thing().mark ? thing().mark == highlight.mark()
                                  : highlight.lights(view().contents()->entityOf(thing()));
    return state;
  }

  void* interface_cast(QAccessible::InterfaceType type) override {
    return type == QAccessible::ActionInterface ? static_cast<QAccessibleActionInterface*>(this)
                                                : nullptr;
  }
  QStringList actionNames() const override { return {pressAction()}; }
  QStringList keyBindingsForAction(const QString& /*action*/) const override { return {}; }
  void doAction(const QString& action) override {
    if (isValid() && action == pressAction())
      view().pick(thing());
  }

private:
  const Thing& thing() const { return view().contents()->things(pane_)[index_]; }

  int pane_;
  int index_;
};

class ScenePart : public Part {
public:
  ScenePart(PictureView& view, QAccessibleInterface& picture, int pane)
      : Part(view, picture), pane_(pane) {}

  bool isValid() const override { return contents() && pane_ < contents()->sceneCount(); }
  QRect rect() const override {
    return isValid() ? onScreen(contents()->sceneRect(pane_)) : QRect();
  }
  QAccessible::Role role() const override { return QAccessible::List; }
  QAccessible::State state() const override { return {}; }
  int indexOfChild(const QAccessibleInterface* child) const override {
    return things_.indexOf(child);
  }

  int childCount() const override {
    const bool hasThings = isValid() && !contents()->things(pane_).front().isScene();
    return hasThings ? static_cast<int>(contents()->things(pane_).size()) : 0;
  }

  QAccessibleInterface* child(int index) const override {
    auto& self = const_cast<ScenePart&>(*this);
    return index >= 0 && index < childCount() ? things_.get<ThingPart>(index, view(), self, pane_)
                                              : nullptr;
  }

  QString text(QAccessible::Text kind) const override {
    if (isValid() && kind == QAccessible::Name)
      return contents()->sceneName(pane_);
    if (isValid() && kind == QAccessible::Description)
      return contents()->sceneText(pane_);
    return {};
  }

private:
  const PictureContents* contents() const { return view().contents(); }

  int pane_;
  mutable Parts things_;
};

/// Its scenes come first, and then the widgets that lie over it.
class WholePicture : public QAccessibleWidget {
public:
  explicit WholePicture(PictureView& view)
      : QAccessibleWidget(&view, QAccessible::Grouping), view_(view) {}

  int childCount() const override { return sceneCount() + QAccessibleWidget::childCount(); }
  QAccessibleInterface* childAt(int x, int y) const override { return lastChildAt(*this, {x, y}); }

  QAccessibleInterface* child(int index) const override {
    auto& self = const_cast<WholePicture&>(*this);
    return index >= 0 && index < sceneCount() ? scenes_.get<ScenePart>(index, view_, self)
                                              : QAccessibleWidget::child(index - sceneCount());
  }

  int indexOfChild(const QAccessibleInterface* child) const override {
    const int widget = QAccessibleWidget::indexOfChild(child);
    return widget < 0 ? scenes_.indexOf(child) : sceneCount() + widget;
  }

  QAccessibleInterface* focusChild() const override {
    const Thing* thing = view_.thingAtCursor();
    if (!thing)
      return QAccessibleWidget::focusChild();
    QAccessibleInterface* scene = child(static_cast<int>(thing->pane));
    const auto index = thing - view_.contents()->things(thing->pane).data();
    return thing->isScene() ? scene : scene->child(static_cast<int>(index));
  }

private:
  int sceneCount() const {
    return view_.contents() ? static_cast<int>(view_.contents()->sceneCount()) : 0;
  }

  PictureView& view_;
  mutable Parts scenes_;
};

QAccessibleInterface* describe(const QString& /*className*/, QObject* object) {
  auto* view = qobject_cast<PictureView*>(object);
  return view ? new WholePicture(*view) : nullptr;
}

} // namespace

void makePicturesAccessible() {
  QAccessible::installFactory(describe);
}

void announceCursor(PictureView& view) {
  if (!QAccessible::isActive() || !view.thingAtCursor())
    return;
  QAccessibleEvent event(QAccessible::queryAccessibleInterface(&view)->focusChild(),
                         QAccessible::Focus);
  QAccessible::updateAccessibility(&event);
}

} // namespace passwalk
