#include "app/cli/commands.h"
#include "app/window/main_window.h"

#include <QApplication>

#include <iostream>

namespace {

using namespace passwalk;

int runWindow(int& argc, char** argv, const Arguments& arguments) {
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    std::cerr
        << "passwalk: there is no display; 'passwalk trace' and 'passwalk export' need none\n";
    return BadUsage;
  }
  const QApplication application(argc, argv);
  QApplication::setStyle("Fusion");
  QApplication::setWindowIcon(QIcon(":/packaging/passwalk.svg"));
  QApplication::setDesktopFileName("passwalk");
  MainWindow window;
  window.start(arguments.file, arguments.request, arguments.step);
  window.show();
  if (arguments.present)
    window.presenter().toggle();
  return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
  QCoreApplication::setOrganizationName("PassWalk");
  QCoreApplication::setApplicationName("PassWalk");
  const Arguments arguments = parseArguments(QStringList(argv, argv + argc));
  if (!arguments.error.isEmpty()) {
    std::cerr << "passwalk: " << arguments.error.toStdString() << "\nTry 'passwalk --help'.\n";
    return BadUsage;
  }

  using Command = Arguments::Command;
  if (arguments.command == Command::Window)
    return runWindow(argc, argv, arguments);
  if (arguments.command == Command::Export || arguments.command == Command::Check) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QGuiApplication application(argc, argv);
    return arguments.command == Command::Check ? runCheck(arguments) : runExport(arguments);
  }
  const QCoreApplication application(argc, argv);
  if (arguments.command == Command::Version) {
    std::cout << "passwalk " PASSWALK_VERSION "\n";
    return Success;
  }
  if (arguments.command == Command::Grade)
    return runGrade(arguments);
  if (arguments.command == Command::Help)
    std::cout << usage() << '\n';
  return arguments.command == Command::Trace ? runTrace(arguments) : runLabs(arguments);
}
