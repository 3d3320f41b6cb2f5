#include "app/classroom/tour_offer.h"

#include "app/window/style.h"

#include <QGridLayout>
#include <QSettings>

namespace passwalk {
namespace {

const QString offeredKey = QStringLiteral("tourOffered");

} // namespace

TourOffer::TourOffer() {
  setObjectName("tour-offer");
  QLabel* text =
      makeLabel("message", tr("New here? The tour shows you round in five minutes, and leads "
                              "into a course on how a compiler thinks."));
  text->setWordWrap(true);
  QPushButton* start = makeButton("start-tour", tr("Take the tour"), "offer");
  QPushButton* decline = makeButton("decline-tour", tr("No thanks"), "link");
  auto* grid = new QGridLayout(this);
  grid->addWidget(text, 0, 0, 1, 3);
  grid->addWidget(start, 1, 0);
  grid->addWidget(decline, 1, 1);
  grid->setColumnStretch(2, 1);
  hide();
  connect(start, &QPushButton::clicked, this, &TourOffer::accepted);
  connect(decline, &QPushButton::clicked, this, &TourOffer::dismiss);
}

void TourOffer::showIfNew() {
  setVisible(!QSettings().value(offeredKey).toBool());
}

void TourOffer::dismiss() {
  if (!isHidden())
    QSettings().setValue(offeredKey, true);
  hide();
}

} // namespace passwalk
