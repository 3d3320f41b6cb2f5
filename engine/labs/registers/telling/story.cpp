#include "engine/labs/registers/telling/story.h"

#include "engine/compile/flags/command_words.h"
#include "engine/source/phrase.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

namespace passwalk::registers {
namespace {

constexpr std::size_t longestRow = 25;
/// So few columns leave room for longer rows.
constexpr std::size_t fewRanges = 16;
constexpr std::size_t mostOwnColumns = 22;

/// The bank with the most spills, or else the fullest that holds a variable. A GPU's vector
/// registers matter most.
Bank likeliestBank(const Allocation& allocation) {
  std::map<Bank, std::tuple<int, bool, bool, double>> scores;
  for (const auto& [bank, count] : allocation.available)
    scores[bank] = {
        0, allocation.architecture == Architecture::AmdGpu && bank == Bank::Vector, false,
        std::ranges::max(allocation.joined.pressure(bank)) / std::max(1.0, 1.0 * count)};
  for (const Piece& piece : allocation.joined.pieces) {
    const Range& range = allocation.ranges[piece.range];
    std::get<0>(scores[piece.bank]) += range.fate == Range::Fate::Spilled;
    std::get<2>(scores[piece.bank]) |= !range.holds.empty() && !source::hasPhrase(range.name);
  }
  return std::ranges::max_element(scores, {}, [](const auto& each) { return each.second; })->first;
}

Tone toneOfRow(Row::Kind kind) {
  return kind == Row::Kind::Label    ? Tone::Quiet
         : kind == Row::Kind::Spill  ? Tone::Orange
         : kind == Row::Kind::Reload ? Tone::Green
         : kind == Row::Kind::Again  ? Tone::Purple
                                     : Tone::Plain;
}

} // namespace

std::vector<Choice> bankChoices() {
  return {{"general"}, {"vector"}, {"scalar"}, {"mask"}, {"other"}};
}

std::string bankKey(Bank bank) {
  return bankChoices().at(static_cast<std::size_t>(bank)).value;
}

Story::Story(Conditions conditions, const Allocation& allocation)
    : Conditions(std::move(conditions)), allocation(allocation) {
  if (allocation.ranges.empty())
    return;
  std::vector<Choice> banks;
  for (const auto& [each, count] : allocation.available)
    banks.push_back({bankKey(each), each == Bank::Vector && !isOnGpu() ? "float, vector" : ""});
  const std::string key = settings.settle("kind", bankKey(likeliestBank(allocation)), banks);
  for (const auto& [each, count] : allocation.available)
    bank = bankKey(each) == key ? each : bank;
  for (const Piece& piece : allocation.joined.pieces)
    link(entityOf(piece.range), {allocation.ranges[piece.range].line});

  std::vector<int> spilled = rangesThatAre(Range::Fate::Spilled);
  if (spilled.empty() || allocation.ranOut)
    return;
  std::vector<Choice> choices;
  choices.reserve(spilled.size());
  for (const int range : spilled)
    choices.push_back({allocation.ranges[range].label});
  const int likeliest = *std::ranges::max_element(spilled, {}, [&](int range) {
    const Range& each = allocation.ranges[range];
    return std::tuple(job.request.line > 0 && each.line == job.request.line, !each.holds.empty(),
                      !source::hasPhrase(each.label));
  });
  const std::string label = settings.settle("spilled", allocation.ranges[likeliest].label, choices);
  for (const int range : spilled)
    explained = allocation.ranges[range].label == label ? range : explained;
}

std::string Story::noun(Bank of) const {
  if (of == Bank::Vector && !isOnGpu())
    return std::ranges::any_of(reshaped, &ReshapedLoop::isVectorized) ? "vector register"
                                                                      : "floating-point register";
  return (of == Bank::Other ? "special" : bankKey(of)) + " register";
}

std::string Story::refuge(Bank of) const {
  return !isOnGpu()           ? "the stack"
         : of == Bank::Scalar ? "a lane of a vector register"
         : allocation.usage.contains("NumAgprs") && allocation.usage.at("NumAgprs") > 0
             ? "an AGPR or scratch memory"
             : "scratch memory";
}

std::vector<int> Story::ranges() const {
  std::vector<int> own;
  for (const Piece& piece : allocation.joined.pieces)
    if (piece.bank == bank)
      own.push_back(piece.range);
  return own;
}

std::vector<int> Story::rangesThatAre(Range::Fate fate) const {
  std::vector<int> some = ranges();
  std::erase_if(some, [&](int range) { return allocation.ranges[range].fate != fate; });
  return some;
}

std::string Story::entityOf(int range) const {
  return range < 0 ? "" : "range:" + allocation.ranges[range].label;
}

Tone Story::toneOf(int range) const {
  constexpr std::array tones{Tone::Blue, Tone::Orange, Tone::Green, Tone::Purple, Tone::Sky};
  return range < 0 ? Tone::Quiet : tones.at(range % tones.size());
}

std::string Story::spoken(int range) const {
  const Range& each = allocation.ranges[range];
  return source::hasPhrase(each.label) && !each.label.starts_with(each.name)
             ? say("{} ({})", code(each.label),
                   source::inSentence(source::isPhrase(each.name) ? each.name
                                                                  : shortCode(each.name, 30)))
             : code(each.label);
}

std::string Story::helpFor(int range) const {
  if (range < 0)
    return "";
  const Range& each = allocation.ranges[range];
  std::string help =
      each.holds.empty()
          ? each.name
          : join(each.holds, each.label.find("→") == std::string::npos ? ", " : ", then ");
  if (each.holds.empty() && !each.label.starts_with(each.name))
    help = say("{}: {}", each.label, help);
  if (!each.registers.empty() && !allocation.ranOut)
    help += ", in " + listed(each.registers);
  return help + (each.fate == Range::Fate::Spilled ? "; spilled" : "");
}

std::string Story::whereIs(int row) const {
  const std::vector<Row>& rows = allocation.joined.rows;
  if (rows[row].line > 0)
    return say("on line {}", rows[row].line);
  while (rows[row].kind != Row::Kind::Label)
    --row;
  return row == 0 ? "near the start" : "in block " + code(split(rows[row].text, ':').front());
}

Stripes Story::sheetOf(const View& view) const {
  Stripes sheet;
  const std::size_t most = longestRow + (ranges().size() <= fewRanges ? 8 : 0);
  for (const Row& row : view.rows) {
    const bool isLabel = row.kind == Row::Kind::Label;
    const std::string text = shortCode(row.text, most);
    ListingLine& line = sheet.code.lines.emplace_back(
        linkedLine((isLabel ? "" : " ") + text, row.line, toneOfRow(row.kind)));
    line.help = isLabel            ? ""
                : text != row.text ? say("{}: {}", row.text, row.machineText)
                                   : row.machineText;
  }
  return sheet;
}

std::vector<Stripe> Story::stripesOf(const Piece& piece, const Spans& spans) const {
  std::vector<Stripe> stripes;
  for (const Span& span : spans)
    stripes.push_back(
        {.from = span.from,
         .to = span.to,
         .label = piece.label.empty() ? allocation.ranges[piece.range].label : piece.label,
         .help = helpFor(piece.range),
         .entity = entityOf(piece.range),
         .tone = toneOf(piece.range)});
  return stripes;
}

Stripes Story::stripesOf(const View& view, const std::vector<const Piece*>& pieces) const {
  Stripes sheet = sheetOf(view);
  for (const Piece* piece : pieces) {
    std::vector<Stripe> stripes = stripesOf(*piece, piece->spans);
    if (pieces.size() > mostOwnColumns) {
      pack(sheet.columns, std::move(stripes));
      continue;
    }
    for (Stripe& stripe : stripes) {
      const auto isOnIt = [&](double place) { return stripe.from <= place && place <= stripe.to; };
      std::ranges::copy_if(piece->writes, std::back_inserter(stripe.dots), isOnIt);
      std::ranges::copy_if(piece->reads, std::back_inserter(stripe.rings), isOnIt);
      stripe.label.clear();
    }
    sheet.columns.push_back({piece->label, entityOf(piece->range), std::move(stripes)});
  }
  return sheet;
}

Stripes Story::pressurePicture(const std::vector<int>& shown, int markedRow) const {
  std::vector<const Piece*> pieces;
  pieces.reserve(shown.size());
  for (const int range : shown)
    pieces.push_back(&allocation.joined.pieces[range]);
  Stripes sheet = stripesOf(allocation.joined, pieces);
  if (markedRow < 0)
    return sheet;
  sheet.counts = allocation.joined.pressure(bank);
  sheet.code.lines[markedRow].tone = sheet.counts[markedRow] > available() ? Tone::Red : Tone::Sky;
  sheet.countName = "live";
  // A GPU's limit may be so far off that the curve would be flat beside it.
  sheet.limit = isOnGpu() && available() > 2 * std::ranges::max(sheet.counts) ? 0 : available();
  sheet.limitName = say("limit {}", available());
  return sheet;
}

std::vector<std::string> Story::controls() const {
  std::vector<std::string> names{"target", "registers"};
  if (allocation.available.size() > 1)
    names.insert(names.begin() + 1, "kind");
  return names;
}

RawText Story::machineCode(const View& view, const std::string& when) const {
  std::string text;
  for (const Row& row : view.rows)
    text += (row.kind == Row::Kind::Label ? "" : "  ") + row.machineText + '\n';
  return llc.raw(
      "machine code", Syntax::Plain, std::move(text),
      say("-print-{} {} -o /dev/null", when, spellWords({"-filter-print-funcs=" + symbol})));
}

void pack(std::vector<StripeColumn>& columns, std::vector<Stripe> stripes) {
  const auto hasRoom = [&](const StripeColumn& column) {
    return std::ranges::none_of(column.stripes.rbegin(), column.stripes.rend(),
                                [&](const Stripe& taken) {
                                  return std::ranges::any_of(stripes, [&](const Stripe& each) {
                                    return each.from < taken.to && taken.from < each.to;
                                  });
                                });
  };
  const auto found = std::ranges::find_if(columns, hasRoom);
  StripeColumn& column = found == columns.end() ? columns.emplace_back() : *found;
  std::ranges::move(stripes, std::back_inserter(column.stripes));
}

} // namespace passwalk::registers
