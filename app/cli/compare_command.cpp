#include "app/cli/commands.h"
#include "app/cli/text_output.h"
#include "app/client/source_file.h"
#include "app/compare/summary.h"
#include "app/lessons/trace_cache.h"
#include "engine/trace/say.h"

#include <iostream>

namespace passwalk {
namespace {

std::string summaryText(const Summary& summary) {
  const auto [labelA, labelB] = labelsOf(summary.a, summary.b);
  const Trace& a = *summary.a.trace;
  std::string text =
      say("{}{}\nA: {}\nB: {}\n\n", a.lab,
          summary.a.function().empty() || summary.a.function() != summary.b.function()
              ? ""
              : ", function " + a.function,
          labelA.empty() ? "as given" : labelA, labelB);
  if (!summary.obstacle.empty())
    return text + summary.obstacle + '\n';
  text += summary.differing.empty()
              ? say("No verdict differs, of {}.\n", summary.agreeing)
              : say("Verdicts that differ, {} of {}:\n", summary.differing.size(),
                    summary.differing.size() + summary.agreeing);
  const auto line = [](const char* version, const std::optional<Ruling>& ruling,
                       const std::optional<Ruling>& other) {
    return say("    {}: {}{}\n", version, ruling ? ruling->says : other->otherwise,
               ruling && !ruling->why.empty() ? say(" ({})", ruling->why) : "");
  };
  for (const RulingPair& pair : summary.differing)
    text += say("  {}\n{}{}", pair.subject(), line("A", pair.a, pair.b), line("B", pair.b, pair.a));
  return text + say("\nPasses: {}\nOutput: {}\n", summary.parting->text, summary.outputText());
}

ExitStatus refuse(const QString& file, const Failure& failure) {
  std::cerr << problemsText({.failure = failure}, file.toStdString());
  return statusOf(failure.kind);
}

} // namespace

std::optional<Failure> addVariant(const Arguments& arguments, Session& session) {
  if (!arguments.b)
    return std::nullopt;
  Variant& variant = session.b ? *session.b : session.b.emplace();
  for (const auto& [name, value] : arguments.b->options)
    variant.options[name] = value;
  if (arguments.b->flags) {
    Request flagged{.flags = *arguments.b->flags};
    if (std::optional<Failure> failure = addBuildFlags(arguments, flagged))
      return failure;
    variant.flags = flagged.flags;
  }
  if (arguments.fileOfB.isEmpty())
    return std::nullopt;
  Request other;
  if (std::optional<Failure> failure = readSource(arguments.fileOfB, other))
    return Failure{failure->kind,
                   say("B, {}: {}", arguments.fileOfB.toStdString(), failure->message)};
  variant.source = other.source;
  return std::nullopt;
}

ExitStatus runCompare(const Arguments& arguments) {
  Session session{arguments.request};
  if (const std::optional<Failure> failure = readInput(arguments, session))
    return refuse(arguments.file, *failure);
  if (!session.b)
    return refuse(arguments.file,
                  {Failure::Kind::BadUsage,
                   "say what B is: a second FILE, --b-flags, --b-set or --b-function"});
  Request requestB = requestOfB(session.request, *session.b);
  // A mistyped option deserves its message, in a session too.
  requestB.forgiving &= !arguments.b || arguments.b->options.empty();
  if (!arguments.fileOfB.isEmpty() && !requestB.sealed)
    readSource(arguments.fileOfB, requestB); // Its language and its headers go by its own path.

  EngineClient client;
  client.setLimits(arguments.limits);
  client.keepSpare();
  TraceCache traces(client);
  const Side a{session.request, traces(session.request)};
  const Side b = sideB(a, requestB, std::ref(traces));
  const QString& fileB = arguments.fileOfB.isEmpty() ? arguments.file : arguments.fileOfB;
  const std::string problemsA = problemsText(*a.trace, arguments.file.toStdString());
  const std::string problemsB = problemsText(*b.trace, fileB.toStdString());
  std::cerr << problemsA << (problemsB == problemsA ? "" : problemsB);

  const Summary summary = summarise(a, b, std::ref(traces));
  std::cout << (arguments.json ? summary.toJson() + '\n' : summaryText(summary)) << std::flush;
  const std::optional<Failure>& failure = a.trace->failure ? a.trace->failure : b.trace->failure;
  return failure ? statusOf(failure->kind) : Success;
}

} // namespace passwalk
