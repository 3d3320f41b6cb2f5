#pragma once

// Seeded random loop nests, as C text and as a plain interpreter that knows nothing of isl.

#include <random>
#include <string>
#include <vector>

namespace passwalk::test {

/// One run of one statement, with cells named as in "A[3][4]".
struct Run {
  std::string label;
  /// Each loop around it, as the line that it is on and the value of its counter.
  std::vector<std::pair<int, int>> loops;
  std::vector<std::string> reads;
  std::string write;
};

class RandomNest {
public:
  explicit RandomNest(unsigned seed);

  const std::string& source() const { return source_; }
  /// In the order of execution.
  std::vector<Run> execute(int n) const;

private:
  /// `constant + factors · (n, i, j, k)`
  struct Affine {
    int constant = 0;
    std::vector<int> factors;

    int value(const std::vector<int>& variables) const;
    std::string text() const;
  };
  struct Cell {
    std::string array;
    std::vector<Affine> subscripts;
  };
  struct Node {
    int line = 0;
    // A loop, if it has a body.
    std::vector<Node> body;
    Affine low;
    Affine high;
    int step = 1;
    // A statement, which runs if its guard is not negative.
    std::string name;
    Affine guard;
    std::vector<Cell> cells;
  };

  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  Node makeLoop(int depth);
  Node makeStatement(int depth);
  Cell makeCell(int depth, bool isWritten);
  int emit(const std::string& line);
  void execute(const Node& node, std::vector<int> variables, Run around,
               std::vector<Run>& runs) const;

  std::mt19937 random_;
  std::string source_;
  int lines_ = 0;
  int statements_ = 0;
  bool hasScalar_ = false;
  Node root_;
};

} // namespace passwalk::test
