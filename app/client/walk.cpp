#include "app/client/walk.h"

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
  shown_.reset();
  selection_.clear();
  outline_.clear();
  options_.clear();
  submit();
  Q_EMIT changed();
}

void Walk::setSource(std::string source) {
  if (source == request_.source)
    return;
  request_.source = std::move(source);
  // Lines move as the user types.
  if (parseLineEntity(selection_))
    selection_.clear();
  pause_.start(typingPauseMilliseconds);
}

void Walk::setPath(std::string path) {
  request_.path = std::move(path);
  pause_.start(0);
}

void Walk::setOption(const std::string& name, const std::string& value) {
  request_.options[name] = value;
  if (const auto option = std::ranges::find(options_, name, &Option::name);
      option != options_.end())
    option->value = value;
  pause_.start(draggingPauseMilliseconds);
}

void Walk::setPreprocessor(std::vector<std::string> includeDirectories,
                           std::vector<std::string> defines) {
  request_.includeDirectories = std::move(includeDirectories);
  request_.defines = std::move(defines);
  pause_.start(typingPauseMilliseconds);
}

void Walk::runAgain() {
  pause_.start(typingPauseMilliseconds);
}

void Walk::submit() {
  pause_.stop();
  Q_EMIT submitting();
  latest_ = client_.submit(request_);
  catchUp_.start(catchUpMilliseconds);
}

std::string Walk::stepToShow() const {
  const Trace& trace = *latest_;
  if (trace.findStep(wantedStep_))
    return wantedStep_;
  if (trace.steps.empty() || (!wantedStep_.empty() && !trace.complete))
    return {};
  if (trace.findStep(trace.opening))
    return trace.opening;
  return trace.opening.empty() || trace.complete ? trace.steps.front().id : "";
}

void Walk::noteProgress() {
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
    std::vector<StepHeading> outline;
    for (const Step& each : latest_->steps)
      outline.push_back({each.id, each.title, each.group});
    if (!latest_->complete)
      keepRest(outline, outline_, &StepHeading::id);
    outline_ = std::move(outline);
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
  const bool carriesOver = parseMarkEntity(selection_) && !shown_->findStep(id)->selection.empty();
  if (id != shownStep_ && !carriesOver)
    selection_.clear();
  shownStep_ = id;
}

void Walk::goToStep(const std::string& id) {
  wantedStep_ = id;
  if (shown_ && shown_->findStep(id))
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

void Walk::select(const std::string& entity) {
  selection_ = entity;
  Q_EMIT changed();
}

} // namespace passwalk
