#pragma once

#include <QtGlobal>

#include <csignal>

namespace passwalk::test {

/// A process that has ended has the id 0, and `kill` would take that for the whole test run.
inline void sendSignal(qint64 process, int signal) {
  if (process <= 0)
    qFatal("the process has ended already");
  kill(static_cast<pid_t>(process), signal);
}

} // namespace passwalk::test
