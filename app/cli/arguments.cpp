#include "app/cli/arguments.h"

#include "engine/trace/settings.h"

#include <QCommandLineParser>
#include <QDir>

#include <cmath>

namespace passwalk {
namespace {

using Command = Arguments::Command;

const QStringList& optionsOf(Command command) {
  static const QStringList request{"lab", "function", "set", "I", "D"};
  static const QStringList limits{"deadline", "memory"};
  static const std::map<Command, QStringList> options{
      {Command::Window, request + QStringList{"step"}},
      {Command::Trace, request + limits + QStringList{"all-functions", "format", "scenes"}},
      {Command::Export, request + limits + QStringList{"o", "step", "dark"}},
      {Command::Labs, {"format"}}};
  return options.at(command);
}

QString readRequest(const QCommandLineParser& parser, Request& request) {
  request.lab = parser.value("lab").toStdString();
  for (const QString& directory : parser.values("I"))
    request.includeDirectories.push_back(QDir(directory).absolutePath().toStdString());
  for (const QString& define : parser.values("D"))
    request.defines.push_back(define.toStdString());
  if (parser.isSet("function"))
    request.options[functionOption] = parser.value("function").toStdString();
  for (const QString& setting : parser.values("set")) {
    if (setting.indexOf('=') < 1)
      return "--set takes NAME=VALUE, not '" + setting + "'";
    request.options[setting.section('=', 0, 0).toStdString()] =
        setting.section('=', 1).toStdString();
  }
  return {};
}

QString readValues(const QCommandLineParser& parser, Arguments& arguments) {
  arguments.allFunctions = parser.isSet("all-functions");
  arguments.withScenes = parser.isSet("scenes");
  arguments.dark = parser.isSet("dark");
  arguments.json = parser.value("format") == "json";
  arguments.output = parser.value("o");
  arguments.step = parser.value("step").toStdString();
  arguments.limits = {parser.value("deadline").toDouble(), parser.value("memory").toInt()};

  if (!arguments.json && parser.value("format") != "text")
    return "--format takes text or json";
  if (const double seconds = arguments.limits.deadlineSeconds;
      std::isnan(seconds) || seconds <= 0 || seconds > 86400)
    return "--deadline takes a number of seconds, up to 86400";
  if (arguments.limits.memoryMegabytes <= 0)
    return "--memory takes a number of megabytes";
  if (arguments.allFunctions && parser.isSet("function"))
    return "give --function or --all-functions, not both";
  const bool isPicture = arguments.output.endsWith(".png", Qt::CaseInsensitive) ||
                         arguments.output.endsWith(".svg", Qt::CaseInsensitive);
  if (arguments.command == Command::Export && !isPicture)
    return "export needs -o OUT.png or -o OUT.svg";
  return readRequest(parser, arguments.request);
}

QString readCommand(const QCommandLineParser& parser, Arguments& arguments) {
  static const std::map<QString, Command> commands{
      {"trace", Command::Trace}, {"export", Command::Export}, {"labs", Command::Labs}};
  QStringList words = parser.positionalArguments();
  if (commands.contains(words.value(0)))
    arguments.command = commands.at(words.takeFirst());
  if (arguments.command != Command::Labs && !words.isEmpty())
    arguments.file = words.takeFirst();
  if (!words.isEmpty())
    return "unexpected argument '" + words.first() + "'";
  if (arguments.file.isEmpty() &&
      (arguments.command == Command::Trace || arguments.command == Command::Export))
    return "name a FILE";
  for (const QString& name : parser.optionNames())
    if (!optionsOf(arguments.command).contains(name))
      return "this command has no option '" + name + "'";
  return readValues(parser, arguments);
}

} // namespace

Arguments parseArguments(const QStringList& words) {
  QCommandLineParser parser;
  for (const char* name : {"lab", "function", "set", "I", "D", "o", "step"})
    parser.addOption({name, "", "value"});
  for (const char* name : {"all-functions", "scenes", "dark", "h", "help", "version"})
    parser.addOption(QCommandLineOption(name));
  parser.addOption({"format", "", "value", "text"});
  parser.addOption({"deadline", "", "value", QString::number(defaultDeadlineSeconds)});
  parser.addOption({"memory", "", "value", QString::number(defaultMemoryMegabytes)});

  Arguments arguments;
  if (!parser.parse(words))
    arguments.error = parser.errorText();
  else if (parser.isSet("h") || parser.isSet("help"))
    arguments.command = Command::Help;
  else if (parser.isSet("version"))
    arguments.command = Command::Version;
  else
    arguments.error = readCommand(parser, arguments);
  return arguments;
}

std::string usage() {
  return R"(Step through a real LLVM transform on your own code.

  passwalk [FILE] [REQUEST] [--step ID]
  passwalk trace FILE [REQUEST] [--all-functions] [--format text|json] [--scenes]
  passwalk export FILE [REQUEST] -o OUT.{png,svg} [--step ID|all] [--dark]
  passwalk labs [--format text|json]

REQUEST
  --lab LAB            the transform to look at (default: the first below)
  --function F         the function (default: the first with something to show)
  --set NAME=VALUE     one of the lab's options
  -I DIR               a folder of headers
  -D NAME[=VALUE]      a macro
  --deadline SECONDS   for trace and export: stop LLVM after this long
  --memory MEGABYTES   for trace and export: stop LLVM at this size

Exit status: 0 a trace was made, 1 bad input, 2 bad usage, 3 a limit was hit or LLVM crashed.
)";
}

} // namespace passwalk
