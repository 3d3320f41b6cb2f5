// passwalk-engine: reads one request from standard input, streams its trace, and exits.
// It can also stay for a series of requests; see series.h.
//
//     passwalk-engine MEGABYTES        serve a request under this memory cap
//     passwalk-engine MEGABYTES LAB    the same, but rehearse that lab while waiting
//     passwalk-engine MEGABYTES --many fork for each of a class server's requests; see nursery.h
//     passwalk-engine --labs           describe the labs
//     passwalk-engine --command DATABASE FILE
//                                      print, as JSON, FILE's entry in a compile_commands.json
//     passwalk-engine --flags          print, as JSON, those of a request's flags that have an
//     effect

#include "engine/compile/flags/build_database.h"
#include "engine/compile/flags/kept_flags.h"
#include "engine/frontend/preamble/store.h"
#include "engine/labs/registry.h"
#include "engine/passes/crashes.h"
#include "engine/passes/errand.h"
#include "engine/passes/target.h"
#include "engine/system/files.h"
#include "engine/system/nursery.h"
#include "engine/system/process.h"
#include "engine/trace/codec.h"
#include "engine/trace/limits.h"
#include "engine/trace/words.h"
#include "engine/worker/rehearsal.h"
#include "engine/worker/series.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

namespace {

void limitMemory(int megabytes) {
  std::set_new_handler([] { std::_Exit(passwalk::outOfMemoryExitCode); });
  llvm::install_bad_alloc_error_handler(
      [](void*, const char*, bool) { std::_Exit(passwalk::outOfMemoryExitCode); });
  passwalk::os::limitMemory(megabytes);
}

std::optional<passwalk::Request> readRequest(const std::string& start = {}) {
  const auto input = llvm::MemoryBuffer::getSTDIN();
  return input ? passwalk::decodeRequest(start + (*input)->getBuffer().str()) : std::nullopt;
}

bool mayUseSecondCore() {
  return !llvm::sys::Process::GetEnv("PASSWALK_ONE_CORE") && passwalk::os::usableCores() > 1;
}

} // namespace

int main(int argc, char** argv) {
  using namespace passwalk;
  if (argc == 3 && std::string_view(argv[2]) == "--many") {
    initializeTargets();
    rehearse("vectorize");
    os::forkForEachRequest();
    --argc;
  }
  os::dieWithParent();
  // A source can crash LLVM at will, and must not leave a core file by that.
  os::forbidCoreFiles();
  survivePassCrashes();
  // Passes print to standard output at times, so the trace gets a private copy of it.
  llvm::raw_fd_ostream out(os::takeOverOutput(), /*shouldClose=*/true, /*unbuffered=*/true);

  const std::string argument = argc >= 2 ? argv[1] : "";
  if (argument == "--labs") {
    out << encode(describeLabs());
    return 0;
  }
  if (argument == "--command" && argc == 4) {
    const BuildCommand command = findBuildCommand(argv[2], argv[3]);
    out << llvm::json::Value(llvm::json::Object{
        {"flags", command.flags}, {"folder", command.folder}, {"error", command.error}});
    return 0;
  }
  if (argument == "--flags") {
    out << keptFlagsJson(readRequest().value_or(Request{}));
    return 0;
  }
  const std::optional<int> megabytes = parseInteger(argument);
  if (!megabytes) {
    llvm::errs() << "passwalk-engine is started by passwalk; try 'passwalk --help'\n";
    return 2;
  }

  // A spare worker gets this far, and waits here.
  initializeTargets();
  if (argc == 3 && !os::hasInput())
    rehearse(argv[2]);
  preamble::openStore();
  const auto serve = [&](const Request& request) {
    // A stranger gets one core.
    Errand::allowForks(!request.sealed && mayUseSecondCore());
    runLab(request, [&](const Trace& part) { out << encodeFrame(part); });
  };
  const std::string first = os::readInput(1);
  if (first.starts_with(seriesMark)) {
    limitMemory(*megabytes);
    serveSeries(out, serve);
  }
  const std::optional<Request> request = readRequest(first);
  if (!request)
    return 2;
  limitMemory(*megabytes);
  serve(*request);
  std::_Exit(0); // Tearing down LLVM would only take time.
}
