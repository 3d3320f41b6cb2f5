#pragma once

#include "views/pane_views.h"

namespace passwalk {

/// Something on show that the keyboard's cursor can rest on: a mark, a hit, or a grip that is
/// neither. With none of these, it stands for a whole scene that has nothing else.
struct Thing {
  std::size_t pane = 0;
  QRectF rect;
  std::optional<Mark> mark;
  const Hit* hit = nullptr;
  const Grip* grip = nullptr;

  bool isScene() const { return !mark && !hit && !grip; }
};

/// One frame as scenes and named things, for those who cannot point at it or cannot see it.
class PictureContents {
public:
  /// All of these must outlive it.
  PictureContents(const Subject& subject, const Frame& frame, const PaneViews& panes);

  std::size_t sceneCount() const { return things_.size(); }
  QRectF sceneRect(std::size_t pane) const { return panes_.body(pane); }
  QString sceneName(std::size_t pane) const;
  /// All the words on show in it.
  QString sceneText(std::size_t pane) const;

  /// In reading order, and never empty.
  const std::vector<Thing>& things(std::size_t pane) const { return things_[pane]; }
  QString nameOf(const Thing& thing) const;
  /// Its hover text, unless that is its name.
  QString helpOf(const Thing& thing) const;
  std::string entityOf(const Thing& thing) const;
  const Grip* gripOf(const Thing& thing) const;

  /// The selected mark, or else the likeliest thing to want.
  const Thing& mostProminent() const;
  /// The nearest thing that way, in the same pane or else in the others.
  const Thing* neighbour(const Thing& from, QPoint direction, bool inSamePane) const;

private:
  void add(Thing thing);
  void addMarks();
  void addLoneGrips();
  QString wordsIn(const QRectF& rect) const;

  Subject subject_;
  const Frame& frame_;
  const PaneViews& panes_;
  std::vector<std::vector<Thing>> things_;
};

} // namespace passwalk
