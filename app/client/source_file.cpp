#include "app/client/source_file.h"

#include "engine/trace/limits.h"
#include "engine/trace/words.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSaveFile>
#include <QTextStream>

namespace passwalk {

std::optional<Failure> readSource(const QString& path, Request& request) {
  const QFileInfo info(path);
  const std::optional<Language> language = languageOf(path.toStdString());
  if (!info.isFile())
    return Failure{.message = info.exists() ? "this is not a regular file" : "no such file"};
  if (!language)
    return Failure{.message = "the file's name does not tell its language; " + extensionAdvice()};
  if (info.size() > largestSourceBytes)
    return Failure{Failure::Kind::Limit,
                   say("the file is larger than {} MB; keep just the function that you want",
                       largestSourceBytes >> 20)};

  const bool isBinary = language == Language::Bitcode;
  static const QRegularExpression lineEnd("\r\n?");
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly))
    return Failure{.message = file.errorString().toStdString()};
  request.path = info.absoluteFilePath().toStdString();
  request.source = isBinary ? file.readAll().toStdString()
                            : QTextStream(&file).readAll().replace(lineEnd, "\n").toStdString();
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
