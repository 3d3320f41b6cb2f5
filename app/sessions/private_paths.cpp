#include "app/sessions/private_paths.h"

#include "engine/trace/words.h"
#include "views/theme.h"

#include <QDir>

namespace passwalk {
namespace {

QStringList namesIn(const std::string& path) {
  return QDir::cleanPath(qs(path)).split('/', Qt::SkipEmptyParts);
}

QStringList foldersAbove(const std::string& file) {
  const QStringList names = namesIn(file);
  return names.mid(0, names.size() - 1);
}

/// Such as /usr/include/eigen3, whose headers the other machine has to have itself.
bool isSystemFolder(const std::string& folder, const Request& request) {
  return folder.starts_with("/usr/") &&
         std::ranges::none_of(request.headers,
                              [&](const auto& header) { return header.first.starts_with(folder); });
}

/// Keeps the shape of the tree, which `..` depends on, and the names that the code spells out.
class FolderNames {
public:
  explicit FolderNames(const Request& request)
      : code_(request.source + join(request.defines, "\n")), shared_(foldersAbove(request.path)) {
    for (const auto& [path, text] : request.headers) {
      code_ += text;
      share(foldersAbove(path));
    }
    for (const std::string& folder : request.includeDirectories)
      if (!isSystemFolder(folder, request))
        share(namesIn(folder));
    shared_.erase(std::find_if(shared_.cbegin(), shared_.cend(),
                               [this](const QString& name) { return isSpelledOut(name); }),
                  shared_.cend());
  }

  std::string folder(const std::string& path) {
    const QStringList names = renamed(namesIn(path));
    return names.isEmpty() ? "." : names.join('/').toStdString();
  }

  std::string file(const std::string& path) {
    return (renamed(foldersAbove(path)) << QFileInfo(qs(path)).fileName()).join('/').toStdString();
  }

private:
  void share(const QStringList& folders) {
    shared_.resize(std::ranges::mismatch(shared_, folders).in1 - shared_.begin());
  }

  bool isSpelledOut(const QString& name) const {
    return std::ranges::any_of(std::string_view("\"</=( "), [&](char before) {
      return code_.find(before + name.toStdString() + '/') != std::string::npos;
    });
  }

  QStringList renamed(const QStringList& folders) {
    QStringList names;
    for (const QString& name : folders.mid(shared_.size())) {
      if (!newNames_.contains(name))
        newNames_[name] = isSpelledOut(name) ? name : unusedName();
      names << newNames_[name];
    }
    return names;
  }

  QString unusedName() {
    const QString name = "folder" + QString::number(++count_);
    return isSpelledOut(name) ? unusedName() : name;
  }

  std::string code_;
  /// The outer folders that all paths have in common, which are left out.
  QStringList shared_;
  std::map<QString, QString> newNames_;
  int count_ = 0;
};

} // namespace

Request withPrivatePaths(const Request& request) {
  FolderNames names(request);
  Request moved = request;
  moved.path = names.file(request.path);
  for (std::string& folder : moved.includeDirectories)
    if (!isSystemFolder(folder, request))
      folder = names.folder(folder);
  moved.headers.clear();
  for (const auto& [path, text] : request.headers)
    moved.headers[names.file(path)] = text;
  return moved;
}

} // namespace passwalk
