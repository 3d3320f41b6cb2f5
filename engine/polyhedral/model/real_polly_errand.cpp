#include "engine/polyhedral/real_polly.h"
#include "engine/trace/json_fields.h"

namespace passwalk::polyhedral {

PASSWALK_JSON(Rejection, cause, line, column, name, access, culprit, loopLine, inInnerLoop,
              isDismissal, message, isGuard, reread)
PASSWALK_JSON(RealLoop, line, fate, rejection, movesScalars, splits, tiles, isMatrixProduct)
PASSWALK_JSON(RealPolly, command, level, compiles, runs, loops, raw)

RealPollyErrand::RealPollyErrand(const Job& job, const llvm::Function& function,
                                 const std::vector<int>& lines)
    : report_(job.report), errand_([&job, &function, lines] {
        Report unheard([](const Trace&) {});
        std::string bytes;
        nlohmann::json::to_cbor(runRealPolly({job.request, job.settings, unheard}, function, lines),
                                bytes);
        return bytes;
      }) {}

RealPolly RealPollyErrand::finish() {
  report_.phase("compiling with your own command");
  return nlohmann::json::from_cbor(errand_.result());
}

} // namespace passwalk::polyhedral
