#pragma once

// One of Polly's regions, and the maps that turn it into the user's terms:
//
//     Stmt_for_body3[i0, i1] -> MemRef_A[i0, 1 + i1]     ==>     S[i, j] -> A[i - 1, j]

#include "engine/polyhedral/model/array_names.h"
#include "engine/polyhedral/model/parameters.h"

#include <polly/DependenceInfo.h>

namespace passwalk::polyhedral {

struct StatementView {
  polly::ScopStmt* polly = nullptr;
  /// From Polly's instances to the user's. The values are over Polly's dimensions.
  isl::map toUser;
  /// In the user's terms, for all sizes.
  isl::set domain;
  /// What is drawn of it, with the sizes filled in. Set by `showAt`.
  isl::set shown;
};

/// Indices of statements, arrays and loops here are those of `region`.
class ScopView {
public:
  /// `statementNames` is shared among a function's regions.
  ScopView(polly::Scop& scop, const Program& program, const source::Names& names,
           NamePool& statementNames);

  int statementIndex(const isl::id& pollyId) const;
  /// Arrays are numbered as they are met, including those that a pass adds.
  int arrayIndex(const polly::ScopArrayInfo* array);
  /// Under `showsMembers`, the member that it touches. Otherwise its whole array.
  int arrayIndex(const polly::MemoryAccess& access);
  /// Whether `showsMembers` makes several of the user's arrays of this one.
  bool isSplit(const polly::ScopArrayInfo& array);
  std::string wholeName(const polly::ScopArrayInfo& array);
  /// In an array that is kept whole, the one member whose cells an access touches. May be null.
  const source::Member* memberWithin(const isl::map& access);
  /// Adds to `Array::memberCells`. `cells` are among those that the access touches, in user terms.
  void nameMemberCells(const polly::MemoryAccess& access, const isl::set& cells);
  Vocabulary vocabulary(int statement) const;

  /// For a map from a statement's instances, to cells or to instances.
  isl::map accessInUserTerms(const isl::map& access);
  isl::map accessInUserTerms(const polly::MemoryAccess& access);
  Coordinates cellInUserTerms(const polly::ScopArrayInfo& array, const Coordinates& cell);
  isl::map pairsInUserTerms(const isl::map& pairs) const;
  /// Leaves the range as it is.
  isl::map withUserDomain(const isl::map& map) const;
  /// Fills in the sizes, and drops the parameters. Call after `showAt`.
  isl::map atSizes(const isl::map& map) const;
  isl::set atSizes(const isl::set& set) const;

  polly::Scop& scop;
  source::Names names;
  Parameters parameters;
  std::vector<StatementView> statements;
  std::vector<const llvm::Loop*> loops;
  /// The sizes for which Polly's model holds, and those shown.
  isl::set validSizes;
  /// What the code around the region has already tested of the sizes.
  isl::set guards;
  isl::set shownSizes;
  Region region;
  /// Each member of a struct is an array of its own. Not for labs that follow Polly's arrays.
  bool showsMembers = false;
  /// By base pointer, for arrays that Polly sees as one long row since their sizes became
  /// constants.
  std::map<const llvm::Value*, std::vector<int>> rowLengths;
  /// Kept by whoever computed them last, because that is the slowest part of most traces.
  std::optional<polly::DependenceAnalysis::Result> latestDependences;

private:
  int loopIndex(const llvm::Loop& loop, NamePool& iterators);
  void addStatement(polly::ScopStmt& statement, const std::string& name);
  isl::pw_aff iteratorValue(polly::ScopStmt& statement, int depth);

  const Members& membersOf(const polly::ScopArrayInfo& array);
  /// `member` is -1 for the whole.
  int arrayIndex(const polly::ScopArrayInfo& array, int member);
  isl::map unfoldStrides(const polly::ScopArrayInfo& array);

  bool usesIrNames_;
  source::Layouts layouts_;
  std::map<const polly::ScopArrayInfo*, Members> members_;
  /// For each array, from Polly's cells to the user's.
  std::vector<isl::map> cellsToUser_;
  std::vector<std::pair<const polly::ScopArrayInfo*, int>> arrays_;
  NamePool arrayNames_;
};

} // namespace passwalk::polyhedral
