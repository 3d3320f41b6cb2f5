#include "app/cli/commands.h"

#include "app/cli/each_function.h"
#include "app/cli/text_output.h"
#include "app/client/build_command.h"
#include "app/client/source_file.h"
#include "app/lessons/query.h"
#include "engine/trace/codec.h"
#include "engine/trace/settings.h"

#include <QDir>

#include <iostream>

namespace passwalk {
namespace {

/// Traces the file named on the command line, and prints any problems.
std::shared_ptr<const Trace> traceFile(const Arguments& arguments, EngineClient& client,
                                       Request& request) {
  Session session{request};
  const std::optional<Failure> unreadable = readInput(arguments, session);
  request = session.request;
  client.setLimits(arguments.limits);
  auto trace = unreadable
                   ? std::make_shared<Trace>(Trace{.lab = request.lab, .failure = unreadable})
                   : client.run(request);
  std::cerr << problemsText(*trace, arguments.file.toStdString());
  return trace;
}

/// Beside `-p`, `--flags` only adds to the build's command.
Trace withFlagsBesideBuild(Trace trace, const Request& request, const Arguments& arguments) {
  for (Step& step : trace.steps)
    for (Offer& offer : step.offers)
      if (std::optional<std::string>& flags = offer.action.flags;
          flags && flags->starts_with(request.flags))
        flags = trimmed(arguments.request.flags + flags->substr(request.flags.size()));
  return trace;
}

ExitStatus print(const Trace& trace, const Request& request, const Arguments& arguments) {
  if (!arguments.query.empty() && !trace.failure) {
    const QueryResult result = ask(arguments.query, request, trace, arguments.step);
    if (!result.error.empty()) {
      std::cerr << "passwalk: " << result.error << '\n';
      return BadUsage;
    }
    std::cout << jsonText(result.value) << '\n';
    return Success;
  }
  if (arguments.json)
    std::cout << toJson(trace, arguments.withScenes) << '\n';
  else if (arguments.buildFolder.isEmpty())
    std::cout << traceText(trace);
  else
    std::cout << traceText(withFlagsBesideBuild(trace, request, arguments));
  std::cout.flush();
  return trace.failure ? statusOf(trace.failure->kind) : Success;
}

} // namespace

std::optional<Failure> addBuildFlags(const Arguments& arguments, Request& request) {
  if (arguments.buildFolder.isEmpty())
    return std::nullopt;
  QProcess reader;
  askForBuildEntry(reader, arguments.buildFolder, arguments.file);
  reader.waitForFinished(qRound(arguments.limits.deadlineSeconds * 1000));
  const BuildEntry entry = buildEntryFrom(reader);
  if (!entry.error.empty())
    return Failure{.message = entry.error};
  request.flags = flagsAfter(entry, request.flags, QDir::currentPath());
  request.flagsFolder = entry.folder;
  return std::nullopt;
}

std::optional<Failure> readInput(const Arguments& arguments, Session& session) {
  if (std::optional<Failure> failure = readSourceOrSession(arguments.file, session))
    return failure;
  if (std::optional<Failure> failure = addBuildFlags(arguments, session.request))
    return failure;
  return addVariant(arguments, session);
}

ExitStatus statusOf(Failure::Kind kind) {
  switch (kind) {
  case Failure::Kind::BadInput:
    return BadInput;
  case Failure::Kind::BadUsage:
    return BadUsage;
  default:
    return LimitOrCrash;
  }
}

ExitStatus printProblems(const Lesson& lesson, const std::vector<Problem>& problems) {
  for (const Problem& problem : problems)
    std::cerr << lesson.describe(problem).toStdString() << '\n';
  return problems.empty() ? Success : BadInput;
}

ExitStatus runTrace(const Arguments& arguments) {
  EngineClient client;
  if (arguments.allFunctions)
    client.keepWorker();
  Request request = arguments.request;
  if (!arguments.sameAs.isEmpty())
    if (const std::optional<Failure> failure = readText(arguments.sameAs, request.reference))
      return printProblems({.path = arguments.sameAs}, {{0, failure->message}});
  const std::shared_ptr<const Trace> first = traceFile(arguments, client, request);
  if (!arguments.allFunctions || !first->findOption(functionOption))
    return print(*first, request, arguments);

  ExitStatus status = Success;
  traceEachFunction(client, request, first, [&](const Request& asked, const Trace& trace) {
    if (&trace != first.get() && trace.failure)
      std::cerr << problemsText(trace, arguments.file.toStdString());
    status = std::max(status, print(trace, asked, arguments));
  });
  return status;
}

ExitStatus runLabs(const Arguments& arguments) {
  const std::vector<LabInfo> labs = EngineClient::labs();
  if (labs.empty()) {
    std::cerr << "passwalk: cannot run " << EngineClient::enginePath().toStdString() << '\n';
    return LimitOrCrash;
  }
  std::cout << (arguments.json ? toJson(labs) + "\n" : labsText(labs));
  return Success;
}

} // namespace passwalk
