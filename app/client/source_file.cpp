#include "app/client/source_file.h"

#include "engine/trace/limits.h"
#include "engine/trace/words.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSaveFile>
#include <QTextStream>

namespace passwalk {
namespace {

std::optional<Failure> openToRead(QFile& file) {
  const QFileInfo info(file);
  if (!info.isFile())
    return Failure{.message = info.exists() ? "this is not a regular file" : "no such file"};
  if (info.size() > largestSourceBytes)
    return Failure{Failure::Kind::Limit,
                   say("the file is larger than {} MB; keep just the part that you want",
                       largestSourceBytes >> 20)};
  if (!file.open(QIODevice::ReadOnly))
    return Failure{.message = file.errorString().toStdString()};
  return std::nullopt;
}

std::string textOf(QFile& file) {
  static const QRegularExpression lineEnd("\r\n?");
  return QTextStream(&file).readAll().replace(lineEnd, "\n").toStdString();
}

} // namespace

std::optional<Failure> readText(const QString& path, std::string& text) {
  QFile file(path);
  if (std::optional<Failure> failure = openToRead(file))
    return failure;
  text = textOf(file);
  return std::nullopt;
}

std::optional<Failure> readSource(const QString& path, Request& request) {
  QFile file(path);
  if (std::optional<Failure> failure = openToRead(file))
    return failure;
  const std::optional<Language> language = languageOf(path.toStdString());
  if (!language)
    return Failure{.message = "the file's name does not tell its language; " + extensionAdvice()};
  request.path = QFileInfo(path).absoluteFilePath().toStdString();
  request.source = language == Language::Bitcode ? file.readAll().toStdString() : textOf(file);
  return std::nullopt;
}

std::optional<QString> writeText(const QString& path, const std::string& text) {
  QSaveFile file(path);
  if (file.open(QIODevice::WriteOnly) && file.write(QByteArray::fromStdString(text)) >= 0 &&
      file.commit())
    return std::nullopt;
  return QStringLiteral("cannot write %1: %2").arg(path, file.errorString());
}

} // namespace passwalk
