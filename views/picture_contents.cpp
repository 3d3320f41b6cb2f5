#include "views/picture_contents.h"

#include <QCoreApplication>

#include <cmath>
#include <ranges>

namespace passwalk {
namespace {

constexpr double smallestMarkSide = 10;

/// Turns a rectangle so that `direction` points right.
QRectF facing(const QRectF& rect, QPoint direction) {
  return QTransform(direction.x(), direction.y(), direction.y(), direction.x(), 0, 0).mapRect(rect);
}

/// How far it feels to the right from one to the other. Straight on beats near but aside.
std::optional<double> effort(const QRectF& from, const QRectF& to) {
  const QPointF offset = to.center() - from.center();
  const double overlap = std::min(from.bottom(), to.bottom()) - std::max(from.top(), to.top());
  const bool isInLine = overlap > std::min(from.height(), to.height()) / 3;
  const bool isAhead = isInLine ? offset.x() > 1 : to.left() >= from.right() - 1;
  if (!isAhead || to.contains(from))
    return std::nullopt;
  const double gap = to.left() - from.right();
  return gap + (isInLine ? std::abs(offset.y()) / 20 : 4 * (from.width() + std::abs(overlap)));
}

} // namespace

PictureContents::PictureContents(const Subject& subject, const Frame& frame, const PaneViews& panes)
    : subject_(subject), frame_(frame), panes_(panes), things_(panes.count()) {
  addMarks();
  addLoneGrips();
  for (const Hit& hit : frame.hits)
    add({.rect = hit.rect, .hit = &hit});
  for (std::size_t pane = 0; pane < things_.size(); ++pane) {
    if (things_[pane].empty())
      things_[pane].push_back({pane, panes.body(pane)});
    std::ranges::stable_sort(things_[pane], {}, [](const Thing& thing) {
      return std::pair(qRound(thing.rect.top()), thing.rect.left());
    });
  }
}

void PictureContents::add(Thing thing) {
  if (const std::optional<std::size_t> pane = panes_.at(thing.rect.center())) {
    thing.pane = *pane;
    things_[*pane].push_back(std::move(thing));
  }
}

void PictureContents::addMarks() {
  for (const auto& [set, placed] : frame_.marks) {
    const QPointF half = QPointF(1, 1) * std::max(placed.reach, smallestMarkSide / 2);
    for (int index = 0; index < placed.places.size(); ++index)
      if (const QPointF place = placed.places[index]; placed.clip.contains(place))
        add({.rect = {place - half, place + half}, .mark = Mark{set, index}});
  }
}

/// Small grips lie on a mark or a hit, and are reached through that.
void PictureContents::addLoneGrips() {
  double largestMark = 0;
  for (const PlacedMarks& placed : std::views::values(frame_.marks))
    largestMark = std::max(largestMark, 2 * placed.reach + smallestMarkSide);
  for (const Grip& grip : frame_.grips)
    if (grip.drop && std::max(grip.rect.width(), grip.rect.height()) > largestMark)
      add({.rect = grip.rect, .grip = &grip});
}

QString PictureContents::wordsIn(const QRectF& rect) const {
  QString words;
  QPointF end;
  for (const PlacedText& text : frame_.texts) {
    if (!rect.contains(text.rect.center()))
      continue;
    // A line of code is drawn in pieces, one for each colour.
    const bool goesOn = (text.rect.topLeft() - end).manhattanLength() < 2;
    words += (goesOn ? "" : " ") + text.text;
    end = text.rect.topRight();
  }
  return words.simplified();
}

QString PictureContents::sceneName(std::size_t pane) const {
  const Scene& scene = *panes_.layout().panes[pane].scene;
  if (!scene.title.empty())
    return qs(scene.title + ' ' + scene.subtitle).trimmed();
  const QString title = qs(subject_.step.title);
  return sceneCount() == 1 ? title
                           : QObject::tr("%1, part %2").arg(title, QString::number(pane + 1));
}

QString PictureContents::sceneText(std::size_t pane) const {
  return wordsIn(sceneRect(pane));
}

QString PictureContents::nameOf(const Thing& thing) const {
  if (thing.isScene())
    return sceneName(thing.pane);
  if (thing.mark)
    return qs(subject_.trace.marks.at(thing.mark->set).label(thing.mark->index));
  const QString words = wordsIn(thing.rect);
  if (thing.grip)
    return QObject::tr("Handle: %1").arg(words);
  // A cell's one letter says less than its hover text.
  if (!thing.hit->help.empty() && words.size() <= 1)
    return qs(thing.hit->help).remove('`');
  return words.isEmpty() ? qs(thing.hit->entity).replace(':', ' ') : words;
}

QString PictureContents::helpOf(const Thing& thing) const {
  const QString help = thing.hit ? qs(thing.hit->help).remove('`') : QString();
  return help == nameOf(thing) ? QString() : help;
}

std::string PictureContents::entityOf(const Thing& thing) const {
  if (thing.mark)
    return passwalk::entityOf(subject_.trace, *thing.mark);
  return thing.hit ? thing.hit->entity : "";
}

const Grip* PictureContents::gripOf(const Thing& thing) const {
  return thing.grip ? thing.grip : frame_.gripAt(thing.rect.center());
}

const Thing& PictureContents::mostProminent() const {
  const Highlight& highlight = subject_.highlight;
  const auto all = std::views::join(things_);
  return *std::ranges::max_element(all, {}, [&](const Thing& thing) {
    const bool isLit = thing.hit && highlight.lights(thing.hit->entity);
    const bool isHandle = thing.hit && gripOf(thing);
    return std::tuple(thing.mark && thing.mark == highlight.mark(), thing.mark.has_value(),
                      isHandle, isLit, !thing.isScene());
  });
}

const Thing* PictureContents::neighbour(const Thing& from, QPoint direction,
                                        bool inSamePane) const {
  const QRectF start = facing(from.rect, direction);
  const double edge = facing(sceneRect(from.pane), direction).right();
  const Thing* nearest = nullptr;
  double least = 0;
  for (const Thing& thing : std::views::join(things_)) {
    const QRectF end = facing(thing.rect, direction);
    if (inSamePane ? thing.pane != from.pane : thing.pane == from.pane || end.center().x() < edge)
      continue;
    if (const std::optional<double> cost = effort(start, end); cost && (!nearest || *cost < least))
      std::tie(nearest, least) = std::pair(&thing, *cost);
  }
  return nearest;
}

} // namespace passwalk
