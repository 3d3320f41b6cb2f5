// What is done for speed changes no answer and no picture, and slow work can be cancelled.

#include "engine/trace/codec.h"
#include "tests/support/signals.h"
#include "tests/support/tracing.h"
#include "tests/support/window_driver.h"
#include "views/scenes/repeated_figure.h"

#include <QBuffer>
#include <QSvgGenerator>
#include <QTest>

#include <csignal>

using namespace passwalk;

namespace {

/// A spare sleeps only once it has rehearsed and is reading its request.
bool hasWaitingSpare(const EngineClient& client) {
  const QList<QProcess*> workers = client.findChildren<QProcess*>();
  if (workers.size() != 1)
    return false;
  QFile status(QStringLiteral("/proc/%1/status").arg(workers.front()->processId()));
  return status.open(QIODevice::ReadOnly) && status.readAll().contains("S (sleeping)");
}

/// 400 diamonds, at places that fall on quarters of a device's pixels.
void paintDiamonds(QPaintDevice& device, std::size_t atOnce) {
  std::vector<QPointF> places;
  for (int index = 0; index < 400; ++index)
    places.emplace_back(index % 20 * 9.5, std::floor(index / 20.0) * 9.5);
  const Trace trace;
  const Step step;
  const Highlight highlight;
  const Theme theme = Theme::light();
  QPainter painter(&device);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(-2, 3.25);
  painter.scale(1.5, 1.5);
  painter.setClipRect(0, 0, 150, 170);
  painter.setOpacity(0.8);
  painter.setPen(QPen(Qt::red, 1));
  painter.setBrush(Qt::blue);
  Canvas canvas(painter, theme, {trace, step, highlight});
  for (std::size_t first = 0; first < places.size(); first += atOnce)
    paintGlyphs(canvas, std::span(places).subspan(first, atOnce), Glyph::Diamond, 2);
}

class ResponsivenessTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aRehearsalLeavesNoMarkOnTheTrace() {
    std::vector<Request> requests;
    for (const LabInfo& lab : EngineClient::labs())
      requests.push_back(examplesFor(lab.name).front().request);
    // The options that `loops` gives LLVM would keep this loop from being worked out in advance.
    requests.insert(requests.begin() + 1,
                    {.lab = "vectorize",
                     .path = "/test.c",
                     .source = "int f(int n) { int s = 0; while (n-- > 0) s += 3; return s; }"});
    EngineClient client;
    client.setLimits({.deadlineSeconds = 300});
    client.keepRehearsedSpare();
    client.run(requests.back());
    for (const Request& request : requests) {
      const std::string cold = toJson(test::trace(request), true);
      QTRY_VERIFY_WITH_TIMEOUT(hasWaitingSpare(client), 60'000);
      QVERIFY2(toJson(*client.run(request), true) == cold, request.path.c_str());
    }
  }

  void slowWorkShowsItsPhaseAndCanBeCancelled() {
    test::WindowDriver driver;
    EngineClient& client = driver.walk().client();
    connect(
        &client, &EngineClient::progressed, this,
        [&] { test::sendSignal(client.processId(), SIGSTOP); }, Qt::SingleShotConnection);
    // This trace is far larger than a pipe, so the worker cannot finish before it is stopped.
    driver.walk().setOption("param.n", "120");
    QTRY_VERIFY_WITH_TIMEOUT(driver.window().findChild<QFrame*>("banner")->isVisible(), 60'000);
    const QString phase = qs(driver.walk().latest().phase);
    QCOMPARE(driver.find<QLabel>("status")->text().toLower(), phase.toLower() + "…");
    driver.clickButton("banner-button");
    QVERIFY(driver.find<QLabel>("status")->text().startsWith("Cancelled while"));
  }

  void spritesLookLikeVectors() {
    for (const int density : {1, 2}) {
      std::vector images(2, QImage(QSize(300, 300) * density, QImage::Format_RGB32));
      for (QImage& image : images) {
        image.setDevicePixelRatio(density);
        image.fill(Qt::white);
      }
      paintDiamonds(images[0], 400);
      paintDiamonds(images[1], 1);
      int worst = 0;
      for (int y = 0; y < images[0].height(); ++y)
        for (int x = 0; x < images[0].width(); ++x)
          worst = std::max(worst,
                           std::abs(qGray(images[0].pixel(x, y)) - qGray(images[1].pixel(x, y))));
      QCOMPARE_LT(worst, 12);
    }
  }

  void svgKeepsEveryMarkAsAVector() {
    QBuffer svg;
    QSvgGenerator generator;
    generator.setOutputDevice(&svg);
    paintDiamonds(generator, 400);
    QCOMPARE(svg.data().count("<path"), 400);
    QVERIFY(!svg.data().contains("<image"));
  }
};

} // namespace

QTEST_MAIN(ResponsivenessTest)
#include "responsiveness_test.moc"
