#include "app/classroom/lesson_offer.h"

#include "app/lessons/lesson_file.h"

#include <QGridLayout>
#include <QSettings>

namespace passwalk {
namespace {

const QString offeredKey = QStringLiteral("tourOffered");
const QString lessonKey = QStringLiteral("unfinishedLesson");

} // namespace

LessonOffer::LessonOffer() {
  setObjectName("lesson-offer");
  text_->setWordWrap(true);
  QPushButton* decline = makeButton("decline-offer", tr("No thanks"), "link");
  auto* grid = new QGridLayout(this);
  grid->addWidget(text_, 0, 0, 1, 3);
  grid->addWidget(take_, 1, 0);
  grid->addWidget(decline, 1, 1);
  grid->setColumnStretch(2, 1);
  hide();
  connect(take_, &QPushButton::clicked, this, [this] { Q_EMIT accepted(path_); });
  connect(decline, &QPushButton::clicked, this, [this] {
    remember({});
    hide();
  });
}

void LessonOffer::showIfDue() {
  const bool isNew = !QSettings().value(offeredKey).toBool();
  path_ = isNew ? lessonsIn(courseFolder).value(0) : remembered();
  const Lesson lesson = readLesson(path_);
  text_->setText(isNew ? tr("New here? The tour shows you round in five minutes, and leads into a "
                            "course on how a compiler thinks.")
                       : tr("You were in the middle of “%1”.").arg(qs(lesson.title)));
  take_->setText(isNew ? tr("Take the tour") : tr("Continue"));
  setVisible(lesson.problems.empty());
}

void LessonOffer::remember(const QString& path) {
  QSettings settings;
  settings.setValue(offeredKey, true);
  settings.setValue(lessonKey, path);
}

QString LessonOffer::remembered() {
  return QSettings().value(lessonKey).toString();
}

} // namespace passwalk
