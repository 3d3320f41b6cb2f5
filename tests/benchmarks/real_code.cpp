// Files with headers, and long files, against clang on the same file.

#include "tests/benchmarks/bench.h"
#include "tests/benchmarks/programs.h"
#include "tests/benchmarks/timed_window.h"
#include "tests/support/tracing.h"

#include <QFileInfo>

namespace passwalk::bench {
namespace {

constexpr int longFileFunctions = 150;

double timeClang(const Request& request, const QString& flags) {
  return timeCommands({("clang-22 -O2 " + flags).split(' ', Qt::SkipEmptyParts) << saved(request)},
                      "");
}

/// There is no ROCm here, so clang gets the few names that the kernel needs of it.
QString hipFlags() {
  const QString header = test::scratchFile("rocm/hip/hip_runtime.h", R"(
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __syncthreads __builtin_amdgcn_s_barrier
#include <stdlib.h>
__device__ void* malloc(size_t);
__device__ void free(void*);
struct Index { unsigned x; };
#define threadIdx Index{__builtin_amdgcn_workitem_id_x()}
)");
  return "--cuda-device-only --offload-arch=gfx942 -nogpuinc -nogpulib -I" +
         QFileInfo(header).path() + "/..";
}

void measureEdit(Bench& bench, const QString& name, const Request& request, const QString& flags) {
  if (!bench.wants(name))
    return;
  TimedWindow window(request.lab);
  window.open(request);
  const auto ours = [&] {
    window.renameFunction();
    return window.timeRepaint();
  };
  const auto theirs = [&] {
    TimedWindow::awaitQuiet();
    return timeClang(window.walk().request(), "-g -S " + flags);
  };
  const std::vector<double> times = bench.interleave(3, {ours, theirs});
  bench.print({name, "ms", times[0], times[1], 0.15});
  window.walk().goToIndex(static_cast<int>(window.walk().outline().size()) - 1);
  const std::vector<double> late = bench.interleave(3, {ours, theirs});
  bench.print({name + "/last", "ms", late[0], late[1]});
}

void measureSecondTrace(Bench& bench, const QString& name, Request request) {
  if (!bench.wants(name))
    return;
  const auto ours = [&] {
    request.source += "int more" + std::to_string(request.source.size()) + ";\n";
    return timeCommands({traceCommand(request)}, "");
  };
  const auto theirs = [&] {
    TimedWindow::awaitQuiet();
    return timeClang(request, "-g -S");
  };
  const std::vector<double> times = bench.interleave(3, {ours, theirs});
  bench.print({name, "ms", times[0], times[1], 0.25});
}

void measureOption(Bench& bench, const std::string& lab, const std::string& option) {
  const QString name = qs("option/" + lab);
  if (!bench.wants(name))
    return;
  const Request request = manyFunctions(lab, longFileFunctions);
  TimedWindow window(lab);
  window.open(request);
  int round = 0;
  const auto ours = [&] {
    window.setOption(option, ++round % 2 ? "8" : "4");
    return window.timeRepaint();
  };
  const auto theirs = [&] {
    TimedWindow::awaitQuiet();
    return timeClang(request, "-g -S");
  };
  const std::vector<double> times = bench.interleave(3, {ours, theirs});
  bench.print({name, "ms", times[0], times[1], 0.05});
  window.walk().goToIndex(static_cast<int>(window.walk().outline().size()) - 1);
  const std::vector<double> late = bench.interleave(3, {ours, theirs});
  bench.print({name + "/last", "ms", late[0], late[1]});
}

void measureOverview(Bench& bench) {
  const Request request = manyFunctions("overview", longFileFunctions);
  const std::vector<double> times =
      bench.interleave(3, {[&] { return timeFirstPicture(request); },
                           [&] { return timeCommands({traceCommand(request)}, "Every loop"); },
                           [&] { return timeClang(request, "-c"); }});
  bench.print({"overview/first", "ms", times[0], times[2], 0.5});
  bench.print({"overview/all", "ms", times[1], times[2], 3});
}

void measureAllFunctions(Bench& bench) {
  const auto ours = [](int count) {
    const QStringList command = traceCommand(manyFunctions("vectorize", count));
    return timeCommands({command + QStringList{"--all-functions"}},
                        "kernel" + QByteArray::number(count - 1));
  };
  const std::vector<double> times = bench.interleave(
      1, {[&] { return ours(longFileFunctions); }, [&] { return ours(longFileFunctions / 10); },
          [&] { return timeClang(manyFunctions("", longFileFunctions), "-c"); }});
  bench.print({"functions/all", "ms", times[0], times[2], 5});
  bench.print({"functions/tenfold", "ms", times[0], times[1], 10});
}

/// The baseline takes over a second for each function.
void measureTimeline(Bench& bench) {
  const Request request = manyFunctions("pipeline", 3);
  const std::vector<double> times =
      bench.interleave(3, {[&] { return timeFirstPicture(request); },
                           [&] { return timeClang(request, "-c -mllvm -print-after-all"); }});
  bench.print({"first/pipeline", "ms", times[0], times[1], 0.5});
}

} // namespace

void measureRealCode(Bench& bench) {
  measureEdit(bench, "real/cxx", withFourHeaders(), "");
  measureEdit(bench, "real/bits", withAllHeaders(), "");
  measureEdit(bench, "real/opencl", openClKernel(), openClFlags());
  measureEdit(bench, "real/hip", hipKernel(), hipFlags());
  measureSecondTrace(bench, "again/cxx", withFourHeaders());
  measureSecondTrace(bench, "again/bits", withAllHeaders());
  measureOption(bench, "vectorize", "width");
  measureOption(bench, "loops", "param.n");
  if (bench.wants("overview/"))
    measureOverview(bench);
  if (bench.wants("functions/"))
    measureAllFunctions(bench);
  if (bench.wants("first/pipeline"))
    measureTimeline(bench);
}

} // namespace passwalk::bench
