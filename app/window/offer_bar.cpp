#include "app/window/offer_bar.h"

#include "app/window/flow_layout.h"
#include "app/window/ligatures.h"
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
  std::optional<QString> focused;
  for (QPushButton* button : findChildren<QPushButton*>()) {
    if (button->hasFocus())
      focused = button->text();
    button->clearFocus();
    button->setParent(nullptr);
    button->deleteLater(); // It may be the one that was just clicked.
  }
  for (std::size_t index = 0; index < offers.size(); ++index) {
    QPushButton* button = makeButton("offer", qs(offers[index].label), "offer");
    dropLigatures(*button);
    connect(button, &QPushButton::clicked, this,
            [this, index] { Q_EMIT activated(Action(offers_[index].action)); });
    layout()->addWidget(button);
    // Someone who works by keys stays among the offers, and on the same one if it is still there.
    if (focused && (index == 0 || button->text() == *focused)) {
      button->show();
      button->setFocus();
    }
  }
  setVisible(!offers.empty());
}

} // namespace passwalk
