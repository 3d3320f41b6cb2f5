#include "app/window/file_commands.h"

#include "app/client/source_file.h"
#include "views/slide.h"

#include <QFileDialog>
#include <QMessageBox>

namespace passwalk {

FileCommands::FileCommands(Walk& walk, SourceCard& source, const Preferences& preferences)
    : walk_(walk), source_(source), preferences_(preferences) {}

void FileCommands::load(const Request& request, const std::string& step, bool isExample) {
  isExample_ = isExample;
  source_.load(request);
  walk_.open(request, step);
  Q_EMIT failed({});
}

bool FileCommands::openFile(const QString& path, Request request, const std::string& step) {
  if (const std::optional<Failure> failure = readSource(path, request)) {
    Q_EMIT failed(tr("cannot open %1: %2").arg(path, qs(failure->message)));
    return false;
  }
  if (!mayDiscard())
    return false;
  load(request, step, false);
  return true;
}

void FileCommands::openInCurrentLab(const QString& path) {
  Request request = walk_.request();
  request.options.clear();
  openFile(path, request);
}

void FileCommands::openExample(const Example& example) {
  if (mayDiscard())
    load(example.request, example.step, true);
}

void FileCommands::switchLab(const std::string& lab) {
  const std::vector<Example> examples = examplesFor(lab);
  if (isExample_ && !source_.editor().document()->isModified() && !examples.empty()) {
    openExample(examples.front());
    return;
  }
  Request request = walk_.request();
  request.lab = lab;
  request.options.clear();
  walk_.open(request);
}

void FileCommands::askToOpen() {
  const QString path = QFileDialog::getOpenFileName(
      &source_, tr("Open"), isExample_ ? QString() : qs(walk_.request().path),
      tr("Source and IR (*.c *.cpp *.cc *.cxx *.cl *.hip *.cu *.ll *.bc *.isl);;All files (*)"));
  if (!path.isEmpty())
    openInCurrentLab(path);
}

QString FileCommands::askForSavePath(const QString& title, const QString& name,
                                     const QString& filter) {
  const QDir folder = isExample_ ? QDir::current() : QFileInfo(qs(walk_.request().path)).dir();
  QString path = QFileDialog::getSaveFileName(&source_, title, folder.filePath(name), filter);
  if (!path.isEmpty() && QFileInfo(path).suffix().isEmpty())
    path += '.' + QFileInfo(name).suffix();
  return path;
}

bool FileCommands::save() {
  return isExample_ || source_.editor().isReadOnly() ? saveAs() : saveTo(qs(walk_.request().path));
}

bool FileCommands::saveAs() {
  const QFileInfo current(qs(walk_.request().path));
  const bool isBitcode = source_.editor().isReadOnly();
  const QString path =
      askForSavePath(tr("Save"), isBitcode ? current.baseName() + ".ll" : current.fileName());
  if (path.isEmpty() || !saveTo(path))
    return false;
  if (isBitcode)
    return openFile(path, walk_.request());
  isExample_ = false;
  walk_.setPath(path.toStdString());
  return true;
}

bool FileCommands::saveTo(const QString& path) {
  const std::optional<QString> error =
      writeText(path, source_.editor().toPlainText().toStdString());
  Q_EMIT failed(error.value_or(QString()));
  if (!error)
    source_.editor().document()->setModified(false);
  return !error;
}

void FileCommands::exportStep() {
  if (!walk_.step())
    return;
  // The dialog runs the event loop, in which a newer trace may arrive.
  const std::shared_ptr<const Trace> trace = walk_.trace();
  const Slide slide(*trace, *walk_.step(), walk_.selection());
  const QString path = askForSavePath(tr("Export this step"), qs(walk_.step()->id + ".png"),
                                      tr("Pictures (*.png *.svg)"));
  if (!path.isEmpty())
    Q_EMIT failed(saveSlide(slide, preferences_.theme(), path).value_or(QString()));
}

void FileCommands::saveTraceFile(const std::string& name) {
  const std::string text = walk_.trace()->files.at(name);
  const QString path = askForSavePath(tr("Save"), qs(name));
  if (!path.isEmpty())
    Q_EMIT failed(writeText(path, text).value_or(QString()));
}

bool FileCommands::mayDiscard() {
  if (!source_.editor().document()->isModified())
    return true;
  const auto answer =
      QMessageBox::question(&source_, tr("Unsaved edits"), tr("Save your edits first?"),
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

} // namespace passwalk
