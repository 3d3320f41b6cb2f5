#include "app/window/export_commands.h"

#include "views/slide.h"

namespace passwalk {

ExportCommands::ExportCommands(Walk& walk, FileCommands& files, const Preferences& preferences)
    : walk_(walk), files_(files), preferences_(preferences) {}

void ExportCommands::exportStep() {
  if (!walk_.step())
    return;
  // The dialog runs the event loop, in which a newer trace may arrive.
  const std::shared_ptr<const Trace> trace = walk_.trace();
  const Slide slide(*trace, *walk_.step(), walk_.selection());
  const QString path = files_.askForSavePath(tr("Export this step"), qs(walk_.step()->id + ".png"),
                                             tr("Pictures (*.png *.svg)"));
  if (!path.isEmpty())
    Q_EMIT failed(saveSlide(slide, preferences_.theme(), path).value_or(QString()));
}

} // namespace passwalk
