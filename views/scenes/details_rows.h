#pragma once

#include "views/canvas.h"

namespace passwalk {

/// One line about the selected mark: "reads", "A[4][3]", "written by S[4,3]".
struct DetailsRow {
  Tone tone = Tone::Plain;
  std::string verb;
  std::vector<Mark> marks;
  std::string note;
};

std::vector<DetailsRow> detailsRows(const Subject& subject);
/// Lists the marks' labels in a sentence.
std::string labelsOf(const Trace& trace, const std::vector<Mark>& marks);

} // namespace passwalk
