#pragma once

#include "app/client/engine_client.h"

namespace passwalk {

enum ExitStatus { Success = 0, BadInput = 1, BadUsage = 2, LimitOrCrash = 3 };

struct Arguments {
  enum class Command { Window, Trace, Export, Labs, Help, Version };
  Command command = Command::Window;
  QString file;
  /// Without its source.
  Request request;
  EngineLimits limits;
  bool allFunctions = false;
  bool json = false;
  bool withScenes = false;
  bool dark = false;
  QString output;
  std::string step;
  /// What is wrong with the command line, if anything.
  QString error;
};

/// `words` starts with the program's name.
Arguments parseArguments(const QStringList& words);
std::string usage();

} // namespace passwalk
