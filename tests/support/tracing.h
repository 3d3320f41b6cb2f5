#pragma once

#include "engine/trace/request.h"
#include "engine/trace/trace.h"

#include <nlohmann/json_fwd.hpp>

#include <QStringList>

namespace passwalk::test {

using Options = std::map<std::string, std::string>;

/// Through a real worker process. `name` gives the language.
Trace trace(const std::string& lab, const std::string& source, const Options& options = {},
            const std::string& name = "test.c");
Trace trace(const Request& request);
nlohmann::json resultOf(const Trace& trace);
/// Empty if the trace did not fail.
std::string failureOf(const Trace& trace);

struct Output {
  int status = -1;
  QString out;
  QString err;
};

/// Runs a reference tool such as `opt-22`.
Output run(const QString& program, const QStringList& arguments, const std::string& input = {});
Output runPasswalk(const QStringList& arguments);

/// Writes into a folder that lasts as long as the test program, and returns the path.
QString scratchFile(const QString& name, const QByteArray& contents = {});

} // namespace passwalk::test
