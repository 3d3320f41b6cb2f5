#include "engine/labs/alias/options.h"
#include "engine/labs/alias/telling/reasons.h"
#include "engine/labs/alias/telling/steps.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::alias {
namespace {

constexpr std::size_t mostNestedRows = 60;

/// Why a provider had nothing to say.
std::string excuse(Provider provider, const QueryView& s) {
  const auto either = [&](const auto& holds) { return holds(s.first) || holds(s.second); };
  switch (provider) {
  case Provider::Basic:
    return s.query.distanceText.empty() ? "cannot tell the objects apart" : "unknown distance";
  case Provider::Scoped:
    return either([](const Access& access) { return !access.scopes.empty(); })
               ? "the scopes allow it"
               : "no scopes";
  case Provider::Types:
    if (either([](const Access& access) { return access.typePath.empty(); }))
      return "no type tag";
    return s.first.typeName() == s.second.typeName() ? "both are " + snippet(s.first.typeName(), 16)
                                                     : "related types";
  case Provider::Globals:
    return either([](const Access& access) { return access.object.isGlobal(); })
               ? "its address may be known"
               : "no global involved";
  case Provider::Target:
    return "the spaces may overlap";
  case Provider::Evolution:
    break;
  }
  return "no safe distance";
}

/// The provider whose answer to a nested query BasicAA passed on as its own.
std::optional<Provider> informant(const Query& query) {
  if (deciderOf(query.questions.front().replies) != Provider::Basic)
    return std::nullopt;
  for (const Question& question : query.questions)
    if (const auto decider = deciderOf(question.replies); decider && decider != Provider::Basic)
      return decider;
  return std::nullopt;
}

ChainCard cardFor(Provider provider, const QueryView& s) {
  const std::vector<Reply>& replies = s.query.questions.front().replies;
  const auto reply = std::ranges::find(replies, provider, &Reply::provider);
  ChainCard card{.title = nameOf(provider)};
  if (reply == replies.end()) {
    card.value = std::ranges::count(s.story.enabled, provider) > 0 ? "not asked" : "off";
    card.note =
        provider == informant(s.query) ? "only by BasicAA" : "checks " + infoOf(provider).knows;
    card.tone = Tone::Quiet;
  } else {
    const bool settles = reply->answer != Answer::May;
    card.value = nameOf(reply->answer);
    card.note = !settles             ? excuse(provider, s)
                : informant(s.query) ? "with help from " + nameOf(*informant(s.query))
                                     : wordReason(s).gist;
    card.tone = settles ? toneOf(reply->answer) : Tone::Plain;
  }
  return card;
}

Scene providerChain(const QueryView& s) {
  Chain chain;
  for (const Provider provider : s.story.available)
    if (infoOf(provider).onByDefault || std::ranges::count(s.story.enabled, provider) > 0)
      chain.cards.push_back(cardFor(provider, s));
  return {"The providers", "in the order in which LLVM asks them", chain};
}

Scene pairTable(const QueryView& s) {
  Table table{.headings = {"Access", "Line", "Comes from", "Offset", "Bytes", "Type"}};
  for (const Access* access : {&s.first, &s.second})
    table.rows.push_back(
        {.cells = {access->verb + " " + snippet(access->name, 18), asText(access->line),
                   say("{}, {}", snippet(access->object.name, 14), describe(access->object)),
                   snippet(access->offsetText, 14),
                   access->size ? asText(*access->size) : "unknown",
                   access->typePath.empty() ? "none" : typeText(access->typeName(), 12)},
         .tone = s.toneOf(*access)});
  return {.content = table};
}

std::string chainText(const QueryView& s) {
  const std::vector<Reply>& replies = s.query.questions.front().replies;
  const std::string question = say("Can {} and {} overlap? LLVM has several analyses, called "
                                   "providers, and asks each in turn until "
                                   "one knows.",
                                   s.mention(s.first), s.mention(s.second));
  const std::optional<Provider> decider = deciderOf(replies);
  if (!decider)
    return question +
           " None does, so the answer is MayAlias, and whoever asked must assume the worst.";
  if (const std::optional<Provider> helper = informant(s.query))
    return say("{} BasicAA settles it with {}, but not alone: it put a simpler question to all of "
               "them, and {} knew.",
               question, nameOf(s.query.answer()), nameOf(*helper));
  std::vector<std::string> unasked;
  for (std::size_t index = replies.size(); index < s.story.enabled.size(); ++index)
    unasked.push_back(nameOf(s.story.enabled[index]));
  return say("{} {} settles it with {}{}.", question, nameOf(*decider), nameOf(s.query.answer()),
             unasked.empty() ? ""
                             : say(", so {} {} never asked", listed(unasked),
                                   unasked.size() == 1 ? "is" : "are"));
}

TreeNode nodeFor(const Question& question) {
  static constexpr std::array origins{"",
                                      "without the offsets: ",
                                      "on one path: ",
                                      "before the loop: ",
                                      "one trip later: ",
                                      "in one case: "};
  const std::optional<Provider> decider = deciderOf(question.replies);
  return {.depth = question.depth,
          .text = say("{}{} and {}", origins[static_cast<int>(question.origin)],
                      snippet(question.first, 22), snippet(question.second, 22)),
          .badge = nameOf(question.answer),
          .note = question.disproved ? "assumed, then disproved"
                  : question.assumed ? "only assumed"
                  : decider          ? nameOf(*decider)
                                     : "nobody knows",
          .tone = question.disproved ? Tone::Red : toneOf(question.answer),
          .dash = question.assumed ? Dash::Dashed : Dash::Solid};
}

Step nestedStep(const QueryView& s) {
  const std::vector<Question>& questions = s.query.questions;
  Tree tree;
  for (std::size_t index = 0; index < std::min(questions.size(), mostNestedRows); ++index)
    tree.nodes.push_back(nodeFor(questions[index]));
  if (questions.size() > mostNestedRows)
    tree.nodes.push_back({.text = say("and {} more", questions.size() - mostNestedRows)});
  std::string text = say("BasicAA takes the pointers apart at each offset (GEP) and each choice "
                         "(phi, select), and asks all the providers again: {}.",
                         counted(questions.size() - 1, "nested query", "nested queries"));
  if (std::ranges::any_of(questions, &Question::assumed))
    text += " Around a loop it meets an open question, and assumes NoAlias.";
  if (std::ranges::any_of(questions, &Question::disproved))
    text += " That turns out wrong, so whatever relied on it is thrown away.";
  else if (std::ranges::any_of(questions, &Question::assumed))
    text += " Nothing contradicts that, so it stands, as in a proof by induction.";
  return {.id = "nested",
          .title = "Questions within the question",
          .text = text,
          .evidence = Evidence::Observed,
          .columns = s.story.stack({{"Nested queries", "each about two pointers", tree}})};
}

std::string trialsText(const Remedies& remedies) {
  if (remedies.offers.empty() && remedies.isPassedTwice)
    return " `restrict` would be a false promise: a call in this file passes one array for two "
           "parameters.";
  if (remedies.offers.empty())
    return remedies.inVain.empty() ? "" : say(" We tried {}, in vain.", listed(remedies.inVain, 3));
  std::string text = remedies.offers.size() == 1 ? " The change offered here settles it."
                                                 : " Each change offered here settles it.";
  for (const std::string& word : remedies.promises)
    text += word == "static" ? " `static` needs that no other file uses the variable."
                             : say(" {} is your promise: nothing checks it.", code(word));
  return text;
}

Step whyStep(const QueryView& s) {
  const Explanation explanation = wordReason(s);
  Step step{.id = "why",
            .title = say("{}: {}", nameOf(s.query.answer()), explanation.gist),
            .text = explanation.text,
            .evidence =
                s.reason.rule == Rule::Unexplained ? Evidence::Unexplained : Evidence::Derived,
            .columns = s.story.stack({drawReason(s), pairTable(s)})};
  if (s.reason.rule == Rule::Escaped)
    step.focus = lineEntities({*s.own.object.escapeLine});
  if (s.reason.rule == Rule::Types)
    step.offers.push_back({"Switch off strict aliasing", {"strict-aliasing", "off"}});
  return step;
}

/// After how many iterations one access lands where the other was, although they are NoAlias.
std::optional<int> iterationsToMeet(const QueryView& s) {
  const bool movesInStep = s.first.loop == s.second.loop && s.first.stride == s.second.stride;
  const Bytes stride = s.first.stride.value_or(0);
  if (s.query.answer() != Answer::No || !s.reason.least || s.reason.least != s.reason.most ||
      !movesInStep || stride == 0 || std::abs(*s.reason.least) > 1 << 20 ||
      *s.reason.least % stride != 0 ||
      (s.first.mostTrips > 0 && std::abs(*s.reason.least / stride) >= s.first.mostTrips))
    return std::nullopt;
  return std::abs(*s.reason.least / stride);
}

Step momentStep(const QueryView& s, int iterations) {
  const bool firstFollows = (*s.reason.least > 0) == (*s.first.stride > 0);
  return {.id = "moment",
          .title = "But only within one iteration",
          .text =
              say("NoAlias is about one moment. Each iteration moves both accesses by {}, so {} "
                  "later {} lands where {} is now. Finding that is the job of "
                  "dependence analysis, in the Loops lab.",
                  bytes(std::abs(*s.first.stride)), counted(iterations, "iteration"),
                  s.mention(firstFollows ? s.first : s.second),
                  s.mention(firstFollows ? s.second : s.first)),
          .evidence = Evidence::Derived,
          .columns = s.story.stack({drawIterations(s, iterations)})};
}

std::string pairTitle(const QueryView& s) {
  if (s.first.name == s.second.name)
    return say("{} twice", shortCode(s.first.name, 24));
  return say("{} and {}", shortCode(s.first.name, 14), shortCode(s.second.name, 14));
}

Step chainStep(const QueryView& s) {
  Step step{.id = "query",
            .title = "Who answers?",
            .text = chainText(s),
            .evidence = Evidence::Observed,
            .columns = s.story.stack({providerChain(s), pairTable(s)})};
  if (const std::optional<Provider> decider = deciderOf(s.query.questions.front().replies))
    step.offers.push_back({"Switch off " + nameOf(*decider), {infoOf(*decider).option, "off"}});
  for (const ProviderInfo& info : allProviders())
    if (info.onByDefault && std::ranges::count(s.story.available, info.provider) >
                                std::ranges::count(s.story.enabled, info.provider))
      step.offers.push_back({"Switch on " + info.name, {info.option, "on"}});
  return step;
}

void tell(const QueryView& s, int number, Step step) {
  step.id += number == 1 ? "" : say("-{}", number);
  step.group = say("Query {}: {}", number, pairTitle(s));
  step.focus.insert(step.focus.end(),
                    {accessEntity(s.query.pair.first), accessEntity(s.query.pair.second)});
  std::ranges::move(lineEntities({s.first.line, s.second.line}), std::back_inserter(step.focus));
  step.raw = s.story.raw;
  s.story.report.step(std::move(step));
}

} // namespace

void tellQuery(const Story& story, const Query& query, int number) {
  const QueryView view(story, query);
  tell(view, number, chainStep(view));
  // Stripping the offsets once is routine, and earns a step only for a pair that the user picked.
  const bool isPicked = number == 1 && story.settings.requested("pair");
  if (query.questions.size() > (isPicked || informant(query) ? 1 : 2))
    tell(view, number, nestedStep(view));
  tell(view, number, whyStep(view));
  if (const std::optional<int> iterations = iterationsToMeet(view))
    tell(view, number, momentStep(view, *iterations));
}

void tellTrials(const Story& story, const Query& query, int number, const Remedies& remedies,
                const RealCompile& real) {
  const QueryView view(story, query);
  Step step = whyStep(view);
  step.text += trialsText(remedies);
  step.offers.insert(step.offers.begin(), remedies.offers.begin(), remedies.offers.end());
  Action showReal = showRealCompile(story.available, story.job.request);
  showReal.options.insert({{"ask", view.first.name + "," + view.second.name}, {"pair", ""}});
  showReal.line = view.second.line;
  showReal.step = "why";
  noteRealCompile(step, real, {"Ask in that build", showReal});
  tell(view, number, std::move(step));
}

} // namespace passwalk::alias
