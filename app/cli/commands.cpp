#include "app/cli/commands.h"

#include "app/cli/text_output.h"
#include "app/client/source_file.h"
#include "app/lessons/query.h"
#include "app/sessions/session.h"
#include "engine/trace/codec.h"
#include "engine/trace/settings.h"
#include "views/slide.h"

#include <iostream>

namespace passwalk {
namespace {

ExitStatus statusOf(const Trace& trace) {
  if (!trace.failure)
    return Success;
  switch (trace.failure->kind) {
  case Failure::Kind::BadInput:
    return BadInput;
  case Failure::Kind::BadUsage:
    return BadUsage;
  default:
    return LimitOrCrash;
  }
}

/// Traces the file named on the command line, and prints any problems.
std::shared_ptr<const Trace> traceFile(const Arguments& arguments, EngineClient& client,
                                       Request& request) {
  Session session{request};
  const std::optional<Failure> unreadable = readSourceOrSession(arguments.file, session);
  request = session.request;
  client.setLimits(arguments.limits);
  auto trace = unreadable
                   ? std::make_shared<Trace>(Trace{.lab = request.lab, .failure = unreadable})
                   : client.run(request);
  std::cerr << problemsText(*trace, arguments.file.toStdString());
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
  std::cout << (arguments.json ? toJson(trace, arguments.withScenes) + "\n" : traceText(trace))
            << std::flush;
  return statusOf(trace);
}

ExitStatus save(const Trace& trace, const Step& step, const Arguments& arguments,
                const QString& path) {
  const Theme theme = arguments.dark ? Theme::dark() : Theme::light();
  if (const std::optional<QString> error = saveSlide(Slide(trace, step), theme, path)) {
    std::cerr << "passwalk: " << error->toStdString() << '\n';
    return BadInput;
  }
  std::cout << path.toStdString() << '\n';
  return Success;
}

} // namespace

ExitStatus runTrace(const Arguments& arguments) {
  EngineClient client;
  if (arguments.allFunctions)
    client.keepSpare();
  Request request = arguments.request;
  if (!arguments.sameAs.isEmpty())
    if (const std::optional<Failure> failure = readText(arguments.sameAs, request.reference))
      return printProblems({.path = arguments.sameAs}, {{0, failure->message}});
  const std::shared_ptr<const Trace> first = traceFile(arguments, client, request);
  const Option* functions = first->findOption(functionOption);
  if (!arguments.allFunctions || !functions)
    return print(*first, request, arguments);

  // A request each, so that one function's crash or timeout spares the others.
  ExitStatus status = Success;
  for (const Choice& function : functions->choices) {
    request.options[functionOption] = function.value;
    const auto trace = function.value == functions->value ? first : client.run(request);
    if (trace != first && trace->failure)
      std::cerr << problemsText(*trace, arguments.file.toStdString());
    status = std::max(status, print(*trace, request, arguments));
  }
  return status;
}

ExitStatus runExport(const Arguments& arguments) {
  EngineClient client;
  Request request = arguments.request;
  const std::shared_ptr<const Trace> trace = traceFile(arguments, client, request);
  ExitStatus status = statusOf(*trace);
  if (trace->steps.empty())
    return status;

  if (arguments.step == "all") {
    int number = 0;
    for (const Step& step : trace->steps)
      status = std::max(
          status, save(*trace, step, arguments, numberedPath(arguments.output, ++number, step)));
    return status;
  }
  const Step* step = trace->findStep(arguments.step.empty() ? trace->opening : arguments.step);
  if (!step && !arguments.step.empty()) {
    std::cerr << "passwalk: this trace has no step '" << arguments.step << "'; it has:";
    for (const Step& each : trace->steps)
      std::cerr << ' ' << each.id;
    std::cerr << '\n';
    return std::max(status, BadUsage);
  }
  return std::max(status,
                  save(*trace, step ? *step : trace->steps.front(), arguments, arguments.output));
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
