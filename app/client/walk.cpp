#include "app/client/walk.h"

#include "app/client/moved_lines.h"
#include "app/compare/variant.h"
#include "engine/trace/missed_line.h"

#include <algorithm>

namespace passwalk {
namespace {

constexpr int typingPauseMilliseconds = 250;
constexpr int draggingPauseMilliseconds = 25;
constexpr int catchUpMilliseconds = 80;

/// `fresh`, followed by those of `old` that it does not have yet.
template <typename Item>
void keepRest(std::vector<Item>& fresh, const std::vector<Item>& old, std::string Item::* key) {
  for (const Item& item : old)
    if (std::ranges::count(fresh, item.*key, key) == 0)
      fresh.push_back(item);
}

/// It says which function, loop or region is shown, as a line does.
bool isPicker(const Option& option) {
  return option.name == functionOption ||
         (option.discovered && option.place == Option::Place::Source);
}

auto settingsOf(const Request& request) {
  return std::tie(request.options, request.flags, request.flagsFolder, request.line, request.source,
                  request.includeDirectories, request.defines);
}

} // namespace

Walk::Walk(QObject* parent) : QObject(parent) {
  client_.keepRehearsedSpare();
  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, &Walk::submit);
  catchUp_.setSingleShot(true);
  connect(&catchUp_, &QTimer::timeout, this, &Walk::takeProgress);
  connect(&client_, &EngineClient::progressed, this, &Walk::noteProgress);
}

void Walk::open(Request request, const std::string& step) {
  request_ = std::move(request);
  request_.forgiving = true;
  wantedStep_ = step;
  unpick_.reset();
  isLedByEditor_ = false;
  shown_.reset();
  selection_.clear();
  ownOutline_.clear();
  outline_ = otherSteps_;
  shownStep_ = isOther(step) ? step : "";
  options_.clear();
  submit();
  Q_EMIT changed();
}

void Walk::setSource(std::string source) {
  if (source == request_.source)
    return;
  keepChoices();
  if (unpick_ && unpick_->line > 0)
    unpick_->line = MovedLines(request_.source, source)(unpick_->line);
  if (request_.line > 0) {
    request_.line = MovedLines(request_.source, source)(request_.line);
    if (request_.line == 0)
      pinPickers();
  }
  request_.source = std::move(source);
  isLedByEditor_ = true;
  // Lines move as the user types.
  if (parseLineEntity(selection_))
    selection_.clear();
  pause_.start(typingPauseMilliseconds);
  Q_EMIT edited();
}

void Walk::setPath(std::string path) {
  request_.path = std::move(path);
  pause_.start(0);
}

void Walk::setOption(const std::string& name, const std::string& value) {
  if (name == functionOption) {
    // Another function starts on its own most telling loop.
    Request request = request_.startsOnMostTelling ? withoutPickers() : request_;
    request.line = 0;
    if (parseLineEntity(selection_))
      selection_.clear();
    moveTo(applyAction(request, {name, value}), {});
  } else {
    apply({name, value});
  }
}

void Walk::apply(const Action& action) {
  keepChoices();
  Request request = action.line > 0 ? withoutPickers() : request_;
  if (!action.lab.empty() && action.line == 0 && request.line == 0 && request.lab != overviewLab)
    if (const Option* function = latest_->findOption(functionOption))
      request.options.emplace(functionOption, function->value);
  // Another place in the code opens where the lab would open on it.
  if (action.line > 0 && action.line != request_.line)
    wantedStep_.clear();
  moveTo(applyAction(std::move(request), action), action.step);
}

void Walk::moveTo(Request request, const std::string& step) {
  if (request.lab != request_.lab) {
    open(std::move(request), step);
    return;
  }
  isLedByEditor_ = false;
  unpick_.reset();
  if (settingsOf(request) != settingsOf(request_) || isWaiting())
    pause_.start(draggingPauseMilliseconds);
  // Controls show their new values before the trace does.
  for (Option& option : options_)
    if (const auto set = request.options.find(option.name);
        set != request.options.end() && !option.objection(set->second))
      option.value = set->second;
  request_ = std::move(request);
  if (!step.empty())
    goToStep(step);
}

void Walk::pickLine(int line) {
  Request request = applyAction(withoutPickers(), {.line = line});
  // The overview is the same at any line. The next lab will start there.
  if (settingsOf(request) != settingsOf(request_) && request.lab != overviewLab) {
    unpick_ = unpick_.value_or(Action{.options = request_.options, .line = request_.line});
    pause_.start(typingPauseMilliseconds);
  }
  request_ = std::move(request);
  isLedByEditor_ = true;
}

bool Walk::takeBackMissedPick() {
  if (!unpick_ || isWaiting() || !latest_->findOption(functionOption))
    return false;
  const Action back = *std::exchange(unpick_, std::nullopt);
  if (std::ranges::count(latest_->diagnostics, missedLineText(request_.line),
                         &Diagnostic::message) == 0)
    return false;
  request_.line = 0;
  request_ = applyAction(request_, back);
  submit();
  return true;
}

Request Walk::withoutPickers() const {
  Request request = request_;
  for (const Option& option : options_)
    if (isPicker(option))
      request.options.erase(option.name);
  return request;
}

void Walk::keepChoices() {
  if (request_.startsOnMostTelling && request_.line == 0 && !isWaiting() && shown_ == latest_)
    pinPickers();
}

void Walk::pinPickers() {
  for (const Option& option : options_)
    if (isPicker(option) && option.choices.size() > 1 && request_.lab != overviewLab)
      request_.options.emplace(option.name, option.value);
}

Request Walk::requestOnShow() const {
  Request request = request_;
  if (!std::exchange(request.startsOnMostTelling, false) || request.lab == overviewLab)
    return request;
  for (const Option& option : options_)
    if ((isPicker(option) || (option.discovered && option.place == Option::Place::Step)) &&
        option.choices.size() > 1)
      request.options.emplace(option.name, option.value);
  // A lab with no option for its loop opens on a step about it.
  if (const Step* opening = latest_->findStep(latest_->opening);
      opening && !opening->focus.empty() && request.line == 0 && latest_->functionFile.empty())
    request.line = parseLineEntity(opening->focus.front()).value_or(0);
  return request;
}

void Walk::setFlags(std::string flags, std::string folder) {
  keepChoices();
  Request request = request_;
  request.flags = std::move(flags);
  request.flagsFolder = std::move(folder);
  moveTo(std::move(request), {});
}

void Walk::setPreprocessor(std::vector<std::string> includeDirectories,
                           std::vector<std::string> defines) {
  request_.includeDirectories = std::move(includeDirectories);
  request_.defines = std::move(defines);
  pause_.start(typingPauseMilliseconds);
}

void Walk::runAgain() {
  pause_.start(typingPauseMilliseconds);
  Q_EMIT outdated();
}

void Walk::submit() {
  pause_.stop();
  Q_EMIT submitting();
  const std::shared_ptr<const Trace> known = recall_ ? recall_(request_) : nullptr;
  latest_ = known ? known : client_.submit(request_);
  catchUp_.start(catchUpMilliseconds);
  if (known) {
    client_.cancel();
    takeProgress();
  }
}

std::string Walk::stepToShow() const {
  const Trace& trace = *latest_;
  if (trace.findStep(wantedStep_))
    return wantedStep_;
  if (!trace.steps.empty() && isOther(wantedStep_) &&
      (trace.complete || wantedStep_ == summaryStep))
    return wantedStep_;
  if (trace.steps.empty() || (!wantedStep_.empty() && !trace.complete))
    return {};
  if (trace.findStep(trace.opening))
    return trace.opening;
  return trace.opening.empty() || trace.complete ? trace.steps.front().id : "";
}

void Walk::noteProgress() {
  if (takeBackMissedPick())
    return;
  // Each change repaints the window, which would hold up the step that the user is waiting for.
  const std::string step = stepToShow();
  if (latest_->complete || (!step.empty() && (shown_ != latest_ || step != shownStep_)))
    takeProgress();
  else if (!catchUp_.isActive())
    catchUp_.start(catchUpMilliseconds);
}

void Walk::takeProgress() {
  catchUp_.stop();
  const std::string step = stepToShow();
  if (!step.empty()) {
    shown_ = latest_;
    showStep(step);
    std::vector<StepHeading> outline = outlineOf(*latest_);
    if (!latest_->complete)
      keepRest(outline, ownOutline_, &StepHeading::id);
    ownOutline_ = std::move(outline);
    outline_ = woven(ownOutline_, otherSteps_);
  }
  if (!pause_.isActive() && (!step.empty() || latest_->complete)) {
    tracedSource_ = request_.source;
    std::vector<Option> options = latest_->options;
    if (!latest_->complete || step.empty())
      keepRest(options, options_, &Option::name);
    options_ = std::move(options);
  }
  Q_EMIT changed();
}

void Walk::showStep(const std::string& id) {
  // A picked point carries over to steps that are about one point. Elsewhere it would distract.
  const Step* next = shown_ ? shown_->findStep(id) : nullptr;
  const bool carriesOver = parseMarkEntity(selection_) && next && !next->selection.empty();
  if (id != shownStep_ && !carriesOver)
    selection_.clear();
  shownStep_ = id;
}

bool Walk::isOther(const std::string& id) const {
  return std::ranges::count(otherSteps_, id, &StepHeading::id) > 0;
}

void Walk::setOtherSteps(std::vector<StepHeading> steps) {
  if (steps == otherSteps_)
    return;
  otherSteps_ = std::move(steps);
  outline_ = woven(ownOutline_, otherSteps_);
  if (const std::string step = stepToShow(); !step.empty() && shown_ == latest_)
    showStep(step);
  Q_EMIT changed();
}

void Walk::goToStep(const std::string& id) {
  wantedStep_ = id;
  isLedByEditor_ = false;
  if ((shown_ && shown_->findStep(id)) || isOther(id))
    showStep(id);
  Q_EMIT changed();
}

void Walk::goToIndex(int index) {
  if (index >= 0 && index < outline_.size())
    goToStep(std::string(outline_[index].id));
}

int Walk::stepIndex() const {
  const auto found = std::ranges::find(outline_, shownStep_, &StepHeading::id);
  return found == outline_.end() ? -1 : static_cast<int>(found - outline_.begin());
}

void Walk::selectLine(int line) {
  selection_ = lineEntity(line);
  isLedByEditor_ = true;
  Q_EMIT changed();
}

void Walk::select(const std::string& entity) {
  isLedByEditor_ = false;
  selection_ = entity;
  Q_EMIT changed();
}

} // namespace passwalk
