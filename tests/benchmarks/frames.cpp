// One frame of 10,000 points and 20,000 arrows, against one QGraphicsItem a mark.

#include "tests/benchmarks/bench.h"
#include "views/scenes/lattice_painter.h"

#include <QGraphicsItem>
#include <QGraphicsScene>

#include <limits>
#include <numeric>

namespace passwalk::bench {
namespace {

constexpr QSize frameSize(1600, 900);
constexpr int side = 100;

/// Each point has an arrow along its row and one along its column. The last ones point back.
Trace squareOfPoints() {
  MarkSet points{.name = "S", .axes = {"i", "j"}, .count = side * side};
  MarkLinks arrows{.from = "S", .to = "S", .tone = Tone::Orange, .legend = "flow"};
  const auto next = [](int value) { return value + 1 < side ? value + 1 : value - 1; };
  for (int row = 0; row < side; ++row)
    for (int column = 0; column < side; ++column) {
      const int index = row * side + column;
      points.coordinates.insert(points.coordinates.end(), {row, column});
      arrows.pairs.insert(arrows.pairs.end(),
                          {index, next(row) * side + column, index, row * side + next(column)});
    }
  std::vector<int> ticks(side);
  std::iota(ticks.begin(), ticks.end(), 0);
  const LatticePanel panel{.across = {"j", ticks},
                           .down = {"i", ticks},
                           .layers = {{.marks = "S", .across = 1, .down = 0}}};
  return {.steps = {{.links = {"flow"}}},
          .scenes = {{"plot", {.content = Lattice{{panel}}}}},
          .marks = {{"S", points}},
          .links = {{"flow", arrows}}};
}

class ArrowItem : public QGraphicsLineItem {
public:
  ArrowItem(QLineF between, const QColor& color) {
    const QPointF along = between.unitVector().p2() - between.p1();
    const QPointF across(-along.y(), along.x());
    const QPointF tip = between.p2() - along * 2.5;
    head_ = {tip, tip - along * 3.5 + across * 1.5, tip - along * 3.5 - across * 1.5};
    setLine({between.p1() + along * 2.5, tip - along * 2.8});
    setPen(QPen(color, 1.1, Qt::SolidLine, Qt::FlatCap));
    setOpacity(0.85);
  }

  QRectF boundingRect() const override {
    return QGraphicsLineItem::boundingRect() | head_.boundingRect();
  }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override {
    QGraphicsLineItem::paint(painter, option, widget);
    painter->setPen(Qt::NoPen);
    painter->setBrush(pen().color());
    painter->drawPolygon(head_);
  }

private:
  QPolygonF head_;
};

/// The same marks, at the places and sizes at which the lattice painter drew them.
void addItems(QGraphicsScene& scene, const Trace& trace, const std::vector<QPointF>& places) {
  const Theme theme = Theme::light();
  const std::vector<int>& pairs = trace.links.at("flow").pairs;
  for (std::size_t end = 0; end < pairs.size(); end += 2)
    scene.addItem(
        new ArrowItem({places[pairs[end]], places[pairs[end + 1]]}, theme.color(Tone::Orange)));
  for (const QPointF place : places)
    scene.addEllipse({place - QPointF(2, 2), QSizeF(4, 4)}, Qt::NoPen, theme.color(Tone::Blue));
}

/// How much darker than white the picture is, in all.
double inkOf(const QImage& image) {
  double ink = 0;
  for (int y = 0; y < image.height(); ++y)
    for (int x = 0; x < image.width(); ++x)
      ink += 255 - qGray(image.pixel(x, y));
  return ink;
}

Sampler painting(QImage& image, const std::function<void(QPainter&)>& paint) {
  return [&image, paint] {
    QElapsedTimer timer;
    timer.start();
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    paint(painter);
    return millisecondsSince(timer);
  };
}

} // namespace

void measureFrames(Bench& bench) {
  if (!bench.wants("frame"))
    return;
  const Trace trace = squareOfPoints();
  const Theme theme = Theme::light();
  const QRect area({}, frameSize);
  Frame frame;
  const auto lattice = [&](QImage& image, ArrowLimits limits) {
    return painting(image, [&, limits](QPainter& painter) {
      const Highlight highlight;
      painter.setClipRect(area);
      Canvas canvas(painter, theme, {trace, trace.steps.front(), highlight});
      paintLattice(std::get<Lattice>(trace.scenes.at("plot").content), canvas, area, limits);
      frame = std::move(canvas.frame);
    });
  };
  std::vector images(3, QImage(frameSize, QImage::Format_RGB32));
  const Sampler all = lattice(images[0], {std::numeric_limits<std::size_t>::max(), 0});
  all();
  QGraphicsScene scene(area);
  addItems(scene, trace, frame.marks.at("S").places);
  const Sampler items =
      painting(images[1], [&](QPainter& painter) { scene.render(&painter, area, area); });

  const std::vector<double> times = bench.interleave(11, {all, items, lattice(images[2], {})});
  if (const double ratio = inkOf(images[0]) / inkOf(images[1]); ratio < 0.9 || ratio > 1.2)
    qFatal("the two sides drew different pictures: the ink is %.2f to 1", ratio);
  bench.print({"frame/all", "ms", times[0], times[1], 0.2});
  bench.print({"frame/capped", "ms", times[2], times[1]});
}

} // namespace passwalk::bench
