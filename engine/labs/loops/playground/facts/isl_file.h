#pragma once

// Reads the definitions that tutorials write for iscc:
//
//     Domain := [n] -> { S[i] : 0 < i < n };      # a comment
//     Read := [n] -> { S[i] -> A[i - 1] } * Domain;

#include "engine/polyhedral/model/isl_tools.h"
#include "engine/trace/lab.h"

namespace passwalk::loops {

struct Relation {
  /// Null if the file does not define it.
  isl::union_map map;
  int line = 0;
};

struct IslFile {
  /// One for each statement, in the order of the text, and the line that first names each.
  std::vector<isl::set> domains;
  std::vector<int> lines;
  Relation reads;
  Relation writes;
  Relation schedule;
};

/// On bad input, fails the report and gives nothing.
std::optional<IslFile> readIslFile(Job& job, isl::ctx context);

} // namespace passwalk::loops
