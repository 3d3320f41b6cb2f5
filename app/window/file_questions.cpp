#include "app/window/file_questions.h"

#include "app/client/source_file.h"
#include "engine/trace/limits.h"
#include "views/theme.h"

#include <QDateTime>
#include <QFileInfo>
#include <QPushButton>
#include <QTextDocument>

namespace passwalk {
namespace {

QString tr(const char* text) {
  return QMessageBox::tr(text);
}

void prepare(QMessageBox& box, const QString& name, const QString& title, const QString& text) {
  box.setObjectName(name);
  box.setWindowTitle(title);
  box.setTextFormat(Qt::PlainText);
  box.setText(text);
}

bool confirmOverwrite(const QString& name, const QString& text, QWidget& parent) {
  QMessageBox box(&parent);
  prepare(box, name, tr("Overwrite the file?"), text);
  box.setIcon(QMessageBox::Warning);
  const QPushButton* overwrite = box.addButton(tr("Overwrite"), QMessageBox::AcceptRole);
  box.setDefaultButton(box.addButton(QMessageBox::Cancel));
  box.exec();
  return box.clickedButton() == overwrite;
}

/// The first line that opening and saving would change with no edit at all, or 0.
qsizetype firstLineNotKept(const QString& path) {
  QByteArray bytes;
  if (isSession(path) || readBytes(path, largestSourceBytes, bytes))
    return 0;
  const QByteArray saved = encodedLike(bytes, QTextDocument(decodedText(bytes)).toPlainText());
  return saved == bytes ? 0
                        : std::count(bytes.cbegin(),
                                     std::ranges::mismatch(std::as_const(bytes), saved).in1, '\n') +
                              1;
}

QString describe(const RecoveryFile& file, const UnsavedEdits& edits,
                 const std::optional<Failure>& failure) {
  const QString time = QFileInfo(file.path()).lastModified().toString("d MMMM 'at' HH:mm");
  if (failure)
    return tr("PassWalk stopped with unsaved edits (%1), but cannot read them from %2: %3.")
        .arg(time, file.path(), qs(failure->message));
  const QString name = edits.origin.path.isEmpty()
                           ? QFileInfo(qs(edits.session.request.path)).fileName()
                           : edits.origin.path;
  return tr("PassWalk stopped with unsaved edits to %1.\nRestore them as they were on %2?")
      .arg(name, time);
}

} // namespace

QMessageBox::StandardButton askAboutEdits(QWidget& parent) {
  return QMessageBox::question(&parent, tr("Unsaved edits"), tr("Save your edits first?"),
                               QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
}

bool mayOverwrite(const Origin& origin, QWidget& parent) {
  const QString name = QFileInfo(origin.path).fileName();
  if (QFileInfo::exists(origin.path) && Origin::of(origin.path).fingerprint != origin.fingerprint)
    return confirmOverwrite("changed-on-disk",
                            tr("%1 has changed on disk since you opened it. Overwriting loses "
                               "those changes; “Save as” keeps both versions.")
                                .arg(name),
                            parent);
  const qsizetype line = firstLineNotKept(origin.path);
  return line == 0 ||
         confirmOverwrite("bytes-not-kept",
                          tr("Line %1 of %2 has something that the editor cannot keep: a letter "
                             "that is not UTF-8, a no-break space, or a line end unlike the rest. "
                             "Overwriting replaces all such; “Save as” leaves this file alone.")
                              .arg(QString::number(line), name),
                          parent);
}

void offerToRestore(std::vector<std::shared_ptr<RecoveryFile>> files, QWidget& parent,
                    const Restorer& restore) {
  if (files.empty())
    return;
  const std::shared_ptr<RecoveryFile> file = files.front();
  files.erase(files.begin());
  UnsavedEdits edits;
  const std::optional<Failure> failure = file->read(edits);

  auto* box = new QMessageBox(&parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  prepare(*box, "recovery", tr("Restore unsaved edits?"), describe(*file, edits, failure));
  QPushButton* accept = box->addButton(tr("Restore"), QMessageBox::AcceptRole);
  const QPushButton* discard = box->addButton(tr("Discard"), QMessageBox::DestructiveRole);
  box->setEscapeButton(box->addButton(tr("Later"), QMessageBox::RejectRole));
  box->setDefaultButton(accept);
  accept->setEnabled(!failure);
  QObject::connect(box, &QDialog::finished, &parent, [=, &parent] {
    if (box->clickedButton() == discard)
      file->remove();
    if (box->clickedButton() == accept)
      restore(edits, file);
    else
      offerToRestore(files, parent, restore);
  });
  box->open();
}

} // namespace passwalk
