#include "app/window/header.h"

#include "app/window/style.h"

#include <QAction>
#include <QHBoxLayout>

namespace passwalk {

Header::Header(const std::vector<LabInfo>& labs, Walk& walk) : row_(new QHBoxLayout(this)) {
  setObjectName("header");
  row_->setContentsMargins(18, 7, 12, 7);
  row_->addWidget(makeLabel("brand", "PassWalk"));
  row_->addSpacing(24);
  int number = 0;
  for (const LabInfo& lab : labs) {
    QPushButton* tab = makeButton(qs("lab:" + lab.name), qs(lab.title), "tab");
    tab->setToolTip(plainToolTip(lab.summary));
    tab->setShortcut(tr("Ctrl+%1").arg(++number));
    tab->setCheckable(true);
    tab->setAutoExclusive(true);
    connect(tab, &QPushButton::clicked, this, [this, &walk, name = lab.name] {
      if (walk.request().lab != name)
        Q_EMIT labChosen(name);
    });
    connect(&walk, &Walk::changed, tab,
            [tab, &walk, name = lab.name] { tab->setChecked(walk.request().lab == name); });
    row_->addWidget(tab);
  }
  row_->addStretch();
}

void Header::addCommand(const QString& name, QAction* action) {
  QPushButton* button = makeButton(name, action->text());
  button->setToolTip(action->shortcut().toString());
  connect(button, &QPushButton::clicked, action, &QAction::trigger);
  row_->addWidget(button);
}

void Header::addMenu(const QString& name, const QString& text, QMenu* menu,
                     const QKeySequence& key) {
  QPushButton* button = makeButton(name, text);
  button->setMenu(menu);
  button->setShortcut(key);
  row_->addWidget(button);
}

} // namespace passwalk
