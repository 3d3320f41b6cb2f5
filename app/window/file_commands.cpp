#include "app/window/file_commands.h"

#include "app/client/source_file.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace passwalk {

FileCommands::FileCommands(Walk& walk, SourceCard& source) : walk_(walk), source_(source) {}

void FileCommands::fillMenu(QMenu& menu, QWidget& window) {
  menu.addActions(
      {window.addAction(tr("Open…"), tr("Ctrl+O"), this, &FileCommands::askToOpen),
       window.addAction(tr("Save"), tr("Ctrl+S"), this, &FileCommands::save),
       window.addAction(tr("Save as…"), tr("Ctrl+Shift+S"), this, &FileCommands::saveAs)});
}

void FileCommands::lendEditor() {
  isLent_ = true;
  isExample_ = true;
}

void FileCommands::load(const Request& request, const std::string& step, bool isExample) {
  Q_EMIT replacing();
  isLent_ = false;
  isExample_ = isExample;
  source_.load(request);
  walk_.open(request, step);
  Q_EMIT failed({});
}

bool FileCommands::openFile(const QString& path, Request request, const std::string& step) {
  if (QFileInfo(path).isDir() || path.endsWith(".md", Qt::CaseInsensitive)) {
    Q_EMIT lessonRequested(path);
    return true;
  }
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
  const bool isOwnCode = !isLent_ && (!isExample_ || source_.editor().document()->isModified());
  if (!isOwnCode && !examples.empty()) {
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
      tr("Source and IR (*.c *.cpp *.cc *.cxx *.cl *.hip *.cu *.ll *.bc *.isl);;"
         "Lessons (*.md);;All files (*)"));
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
  if (isBitcode || isLent_)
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

void FileCommands::saveTraceFile(const std::string& name) {
  const std::string text = walk_.trace()->files.at(name);
  const QString path = askForSavePath(tr("Save"), qs(name));
  if (!path.isEmpty())
    Q_EMIT failed(writeText(path, text).value_or(QString()));
}

bool FileCommands::mayDiscard() {
  if (isLent_ || !source_.editor().document()->isModified())
    return true;
  const auto answer =
      QMessageBox::question(&source_, tr("Unsaved edits"), tr("Save your edits first?"),
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

} // namespace passwalk
