#pragma once

#include "engine/labs/registers/facts/trials.h"
#include "engine/telling/teller.h"

namespace passwalk::registers {

/// The function, and how the back end was run on it.
struct Conditions : Teller {
  StockTool llc;
  std::string symbol;
  /// 0, or what is left of `all` registers.
  int limit = 0;
  int all = 0;
  bool wasKept = false;
  std::vector<ReshapedLoop> reshaped;
};

struct Story : Conditions {
  /// Settles `kind` and `spilled`.
  Story(Conditions conditions, const Allocation& allocation);

  bool isOnGpu() const { return allocation.architecture == Architecture::AmdGpu; }
  int available() const { return allocation.available.at(bank); }
  /// "general register".
  std::string noun(Bank of) const;
  /// Where that bank's spills go: "the stack".
  std::string refuge(Bank of) const;
  /// Those of the bank on show.
  std::vector<int> ranges() const;
  std::vector<int> rangesThatAre(Range::Fate fate) const;

  std::string entityOf(int range) const;
  Tone toneOf(int range) const;
  /// For a caption: its label, and what it is if the label does not say.
  std::string spoken(int range) const;
  std::string helpFor(int range) const;
  /// "on line 7", or "in `B2`" where the code has no line.
  std::string whereIs(int row) const;

  /// The view's rows, with no columns yet.
  Stripes sheetOf(const View& view) const;
  std::vector<Stripe> stripesOf(const Piece& piece, const Spans& spans) const;
  /// A column for each piece, or if they are many, shared columns with the labels on the stripes.
  Stripes stripesOf(const View& view, const std::vector<const Piece*>& pieces) const;
  /// The ranges of the bank on show, beside the code and the curve of their pressure.
  Stripes pressurePicture(const std::vector<int>& shown, int markedRow) const;

  std::vector<std::string> controls() const;
  /// `when` is `before=PASS` or `after=PASS`.
  RawText machineCode(const View& view, const std::string& when) const;

  const Allocation& allocation;
  Bank bank = Bank::General;
  /// The spilled range that `why` is about, or -1.
  int explained = -1;
  std::vector<Cost> costs;
  OccupancyTable occupancy;
};

std::vector<Choice> bankChoices();
std::string bankKey(Bank bank);
/// Adds the stripes to the first column that has room for them all.
void pack(std::vector<StripeColumn>& columns, std::vector<Stripe> stripes);

} // namespace passwalk::registers
