#include "engine/labs/lds/options.h"

#include "engine/trace/say.h"

namespace passwalk::lds {
namespace {

Option stepChoice(std::string name, std::string label, std::string help,
                  std::vector<Choice> choices) {
  return {.name = std::move(name),
          .label = std::move(label),
          .help = std::move(help),
          .place = Option::Place::Step,
          .choices = std::move(choices),
          .discovered = true};
}

Option vectorizer(std::string name, const std::string& label, const std::string& when) {
  return {.name = std::move(name),
          .label = label,
          .help = "Joins adjacent accesses into one wide access, " + when,
          .type = Option::Type::Switch,
          .value = "on"};
}

Option offset(std::string name, const std::string& label) {
  return {.name = std::move(name),
          .label = label,
          .help = say("The explorer's offset {}, in elements", label),
          .type = Option::Type::Integer,
          .place = Option::Place::Step,
          .maximum = 16383,
          .sliderMaximum = 2048,
          .discovered = true};
}

void object(Job& job, const std::string& objection) {
  if (job.request.forgiving)
    job.report.diagnostic({.severity = Diagnostic::Severity::Warning, .message = objection});
  else
    job.report.fail({Failure::Kind::BadUsage, objection});
}

} // namespace

std::vector<Option> declareOptions() {
  return {
      {.name = "gpu",
       .label = "GPU",
       .help = "The AMD GPU to compile for",
       .place = Option::Place::Source,
       .value = "gfx942",
       .choices = {{"gfx600"},
                   {"gfx700"},
                   {"gfx803"},
                   {"gfx900"},
                   {"gfx906"},
                   {"gfx908"},
                   {"gfx90a"},
                   {"gfx942"},
                   {"gfx950"},
                   {"gfx1010"},
                   {"gfx1030"},
                   {"gfx1100"},
                   {"gfx1201"}},
       .discovered = true},
      vectorizer("slp", "SLP vectorizer", "while C-family input is optimised"),
      vectorizer("load-store-vectorizer", "Load-store vectorizer", "early in the back end"),
      stepChoice("instruction", "Instruction", "The DS instruction whose bits and lanes are shown",
                 {}),
      stepChoice("lanes", "Lanes", "Which half of a 64-lane wave is shown",
                 {{"0", "0–31"}, {"32", "32–63"}}),
      {.name = "work-group",
       .label = "Work-group",
       .help = "The work-group's size, such as 256, 32x8 or 8x8x4, which gives lanes their ids",
       .type = Option::Type::Text,
       .place = Option::Place::Step,
       .discovered = true},
      {.name = "argument.*",
       .help = "The value of an integer argument that scales an LDS address, for the banks",
       .type = Option::Type::Text,
       .place = Option::Place::Step,
       .discovered = true},
      stepChoice("row-length", "Group width", "The work-group's size in x alone",
                 {{"4"}, {"8"}, {"16"}, {"32"}, {"64"}}),
      stepChoice("explore", "Two", "What the explorer compiles",
                 {{"read-b32", "4-byte reads"},
                  {"read-b64", "8-byte reads"},
                  {"write-b32", "4-byte writes"},
                  {"write-b64", "8-byte writes"}}),
      offset("offset-a", "A"),
      offset("offset-b", "B"),
  };
}

WorkGroup settleWorkGroup(Job& job, const WorkGroup& likely) {
  Option row = job.settings.declared("row-length");
  row.value = asText(std::min(likely.size[0], 64));
  if (row.objection(row.value))
    row.choices.push_back({row.value});
  const int length = std::stoi(job.settings.settle(std::move(row)));
  WorkGroup group = likely;
  if (job.settings.requested("row-length"))
    group = {{length, std::max(likely.threads(), 64) / length, 1}, WorkGroup::Origin::Set};

  const std::string asked = job.settings.settle("work-group", group.text("x"));
  if (!job.settings.requested("work-group") || trimmed(asked).empty())
    return group;
  if (std::optional<WorkGroup> parsed = parseWorkGroup(asked)) {
    // At the launch's own size, its arguments still hold.
    if (parsed->size == likely.size)
      parsed->arguments = likely.arguments;
    return *parsed;
  }
  const std::string objection =
      say("work-group takes up to three sizes, such as 32x8, with at most {} threads in all, not "
          "'{}'",
          largestWorkGroup, shortened(asked, 40));
  object(job, objection);
  return group;
}

void settleArguments(Job& job, const std::vector<KnownArgument>& scales, WorkGroup& group) {
  for (KnownArgument scale : scales) {
    const auto launched = std::ranges::find(group.arguments, scale.name, &KnownArgument::name);
    Option option = job.settings.declared("argument." + scale.name);
    option.label = scale.name;
    option.value = launched == group.arguments.end() ? "" : asText(launched->value);
    const std::string asked = trimmed(job.settings.settle(std::move(option)));
    group.scales.push_back(scale.name);
    const std::optional<int> value = parseInteger(asked);
    group.isGivenArguments |=
        value && (launched == group.arguments.end() || launched->value != *value);
    if (value && launched != group.arguments.end()) {
      launched->value = *value;
    } else if (value) {
      scale.value = *value;
      group.arguments.push_back(scale);
    } else if (!asked.empty() && job.settings.requested("argument." + scale.name)) {
      object(job,
             say("argument.{} takes a whole number, not '{}'", scale.name, shortened(asked, 40)));
    }
  }
}

} // namespace passwalk::lds
