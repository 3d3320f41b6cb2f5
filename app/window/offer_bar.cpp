#include "app/window/offer_bar.h"

#include "app/window/flow_layout.h"
#include "app/window/style.h"

namespace passwalk {

OfferBar::OfferBar() {
  auto* flow = new FlowLayout(this);
  flow->setSpacing(8);
  hide();
}

void OfferBar::display(const std::vector<Offer>& offers) {
  const bool sameButtons = std::ranges::equal(offers, offers_, {}, &Offer::label, &Offer::label);
  offers_ = offers;
  if (sameButtons)
    return;
  for (QPushButton* button : findChildren<QPushButton*>()) {
    button->setParent(nullptr);
    button->deleteLater(); // It may be the one that was just clicked.
  }
  for (std::size_t index = 0; index < offers.size(); ++index) {
    QPushButton* button = makeButton("offer", qs(offers[index].label), "offer");
    connect(button, &QPushButton::clicked, this,
            [this, index] { Q_EMIT activated(Action(offers_[index].action)); });
    layout()->addWidget(button);
  }
  setVisible(!offers.empty());
}

} // namespace passwalk
