#include "engine/source/quotes.h"

#include "engine/frontend/lines.h"
#include "engine/source/built_ins.h"
#include "engine/source/linear.h"
#include "engine/source/names.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::source {
namespace {

/// `v[i].size()` has two calls, and a macro may have many, at one place.
const CallSite* callNamed(const Index& index, const llvm::DILocation& location,
                          llvm::StringRef name) {
  const CallSite* found = nullptr;
  for (const CallSite& site : index.callsAt(location)) {
    // The C library's headers turn `scanf` into `__isoc99_scanf`.
    const bool matches = site.callee.empty() || name == site.callee ||
                         (name.starts_with("__isoc") && name.ends_with("_" + site.callee)) ||
                         name.starts_with(site.callee + "<") ||
                         name.starts_with(site.callee + " <");
    if (matches && found && found->text.joined() != site.text.joined())
      return nullptr;
    if (matches)
      found = &site;
  }
  return found;
}

/// Puts an argument in place of the parameter between `done` and `after`.
void putArgument(Text& done, Text argument, std::string& after) {
  const std::string before = done.joined();
  const std::string whole = argument.joined();
  const bool isAddress = whole.starts_with('&') && bracketed(whole) == whole;
  const bool isDereferenced = before == "*" && after.empty();
  if (isAddress && (isDereferenced || after.starts_with("->"))) {
    argument.pieces.front().text.erase(0, 1);
    if (isDereferenced)
      done.pieces.clear();
    else
      after.replace(0, 2, ".");
  } else {
    const bool standsAlone = llvm::StringRef("[(,").contains((" " + before).back()) &&
                             llvm::StringRef("]),").contains((after + " ").front());
    if (!standsAlone && (isAddress || whole.starts_with('*') || bracketed(whole) != whole)) {
      argument.pieces.insert(argument.pieces.begin(), {"("});
      argument.pieces.push_back({")"});
    }
  }
  llvm::append_range(done.pieces, argument.pieces);
  done.isLocal = done.isLocal || argument.isLocal;
}

/// The text in the caller's terms.
std::optional<Text> withArguments(Text text, const CallSite& call) {
  Text result;
  std::string nothing;
  for (auto piece = text.pieces.begin(); piece != text.pieces.end(); ++piece) {
    if (piece->parameter == Text::plain) {
      result.pieces.push_back(*piece);
    } else if (piece->parameter == Text::object) {
      llvm::append_range(result.pieces, call.object.pieces);
      result.isLocal = result.isLocal || call.object.isLocal;
    } else if (piece->parameter < call.arguments.size() &&
               !call.arguments[piece->parameter].pieces.empty()) {
      putArgument(result, call.arguments[piece->parameter],
                  piece + 1 == text.pieces.end() ? nothing : piece[1].text);
    } else {
      return std::nullopt;
    }
  }
  return result;
}

/// Goes out through inlined calls, but not out of a function that has a loop around the site:
/// there the user is looking at that function.
template <typename Site>
Quote lifted(const Index& index, const llvm::DILocation* location, const Site& site) {
  Text text = site.text;
  int line = userLine(location);
  bool isResult = site.isResult;
  for (bool isInLoop = site.isInLoop; !isInLoop; location = location->getInlinedAt()) {
    const CallSite* call = callerOf(index, *location);
    if (!call)
      break;
    if (isResult) {
      text = call->text;
      line = userLine(location->getInlinedAt());
    } else if (auto outer = text.isLocal ? std::nullopt : withArguments(text, *call)) {
      text = *outer;
    } else {
      break;
    }
    isResult = isResult && call->isResult;
    isInLoop = call->isInLoop;
  }
  return {text.joined(), site.root, site.type, line};
}

/// 0 rules the site out. A struct may be copied piece by piece, and a float as an integer.
int fitOf(const Type& written, const llvm::Type* used) {
  using Kind = Type::Kind;
  const Kind kind = written.kind();
  if (!used)
    return kind == Kind::Pointer || kind == Kind::Array ? 1 : 2;
  if (kind == Kind::Array)
    return used->isVectorTy() &&
                   written.bytes() * 8 == used->getPrimitiveSizeInBits().getKnownMinValue()
               ? 2
               : 0;
  if (kind == Kind::Record)
    return 1;
  if (used->isPtrOrPtrVectorTy() != (kind == Kind::Pointer))
    return 0;
  return kind == Kind::Pointer || written.bytes() * 8 == used->getScalarSizeInBits() ? 3 : 2;
}

} // namespace

std::optional<Quote> quoteCell(const Index& index, const llvm::DILocation* location,
                               const Clues& clues) {
  if (!location)
    return std::nullopt;
  // By their texts, so that those that lie within each other come in order.
  std::map<std::string, const CellSite*> best;
  int highest = 1;
  for (const CellSite& site : index.cellsAt(*location)) {
    const int fit = site.direction == clues.direction ? fitOf(site.type, clues.type) : 0;
    const int score = fit == 0 ? 0 : 2 * fit + (site.root == clues.root);
    if (score > highest)
      best.clear();
    highest = std::max(highest, score);
    if (score == highest)
      best.emplace(site.text.joined(), &site);
  }
  if (best.empty())
    return std::nullopt;
  const auto outermost = best.rbegin();
  for (const auto& [text, site] : best)
    if (!outermost->first.starts_with(text))
      return std::nullopt;
  const int inward = std::min<int>(clues.laterLoads, best.size() - 1);
  return lifted(index, location, *std::next(outermost, inward)->second);
}

std::optional<Quote> quoteCall(const Index& index, const llvm::CallBase& call) {
  const llvm::DILocation* location = call.getDebugLoc().get();
  const llvm::Function* callee = call.getCalledFunction();
  if (!location)
    return std::nullopt;
  const CallSite* site = callNamed(index, *location, callee ? operationName(call) : "");
  // A virtual call names no callee, and `get_local_id(0)` or `threadIdx.x` becomes an intrinsic.
  if (!site &&
      (!callee || (callee->isTargetIntrinsic() && call.arg_empty() && !isKernelArgument(call)))) {
    location = usersFrame(index, location);
    if (location && index.callsAt(*location).size() == 1)
      site = &index.callsAt(*location).front();
  }
  return site ? std::optional(lifted(index, location, *site)) : std::nullopt;
}

std::optional<Quote> quoteAtomicCell(const Index& index, const llvm::DILocation* location) {
  const llvm::DILocation* frame = usersFrame(index, location);
  for (const CallSite& site : frame ? index.callsAt(*frame) : std::span<const CallSite>())
    if (site.callee.starts_with("atom") && !site.arguments.empty())
      if (const std::string address = site.arguments.front().joined();
          address.starts_with('&') && bracketed(address) == address)
        return Quote{address.substr(1), "", {}, userLine(frame)};
  return std::nullopt;
}

std::string writtenCallee(const Index& index, const llvm::CallBase& call) {
  std::string name = operationName(call);
  if (llvm::isa<llvm::MinMaxIntrinsic>(call))
    name.erase(0, 1);
  else if (name == "minnum" || name == "maxnum")
    name = "f" + name.substr(0, 3);
  const llvm::DILocation* frame = usersFrame(index, call.getDebugLoc().get());
  for (const CallSite& site : frame ? index.callsAt(*frame) : std::span<const CallSite>()) {
    llvm::StringRef suffix = site.callee;
    suffix.consume_front("__builtin_");
    if ((suffix.consume_front(name) || (name == "fabs" && suffix.consume_front("abs"))) &&
        llvm::is_contained({"", "f", "l"}, suffix))
      return site.writtenCallee.empty() ? site.callee : site.writtenCallee;
  }
  return name;
}

const llvm::DILocation* usersFrame(const Index& index, const llvm::DILocation* location) {
  while (location && !index.isUsers(*location->getScope()))
    location = location->getInlinedAt();
  return location;
}

const CallSite* callerOf(const Index& index, const llvm::DILocation& location) {
  return location.getInlinedAt() ? callNamed(index, *location.getInlinedAt(),
                                             location.getScope()->getSubprogram()->getName())
                                 : nullptr;
}

const CallSite* callInto(const Index& index, const llvm::DILocation* location) {
  const llvm::DILocation* frame = usersFrame(index, location);
  if (!frame || frame == location)
    return nullptr;
  while (location->getInlinedAt() != frame)
    location = location->getInlinedAt();
  return callerOf(index, *location);
}

} // namespace passwalk::source
