#pragma once

// Polly's parameters are whatever does not change in a region: `n`, but also `n*m`, or the trip
// number of a loop around the region. The user gets a slider for each variable in them instead.

#include "engine/polyhedral/model/formulas.h"
#include "engine/polyhedral/model/source_names.h"

#include <polly/ScopInfo.h>

namespace passwalk::polyhedral {

using Sizes = std::map<std::string, int>;

class Parameters {
public:
  /// With `asTheyStand`, each of Polly's parameters is a variable under Polly's name.
  Parameters(polly::Scop& scop, source::Names source, bool asTheyStand);

  /// The variables, in the order in which they were met.
  const std::vector<std::string>& variables() const { return variables_; }
  /// Polly has more unknowns than there are variables, and is not told how they are related.
  bool areRelated() const;
  bool hasProducts() const { return !products_.empty(); }
  /// The variable counts a loop around the region.
  bool isCounter(const std::string& name) const { return outerCounters_.contains(name); }
  bool hasPointer() const { return hasPointer_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  const NamePool& names() const { return names_; }

  /// An expression over the user's variables and the trip numbers of `loops`. Null if it is not
  /// affine, or if it needs a new variable and `mayAddVariables` is false.
  isl::pw_aff convert(const llvm::SCEV* expression, const isl::space& space,
                      llvm::ArrayRef<const llvm::Loop*> loops, bool mayAddVariables);
  /// What the branches that lead to the region say about the variables.
  isl::set guards();

  /// Replaces Polly's parameters with the user's.
  isl::set translate(isl::set set) const;
  isl::map translate(const isl::map& map) const;
  /// With `n` fixed, `n*m` is a multiple of `m`, and no longer an unknown of its own.
  isl::set productsGiven(const Sizes& some);
  /// The one point of the parameter space that the variables' values amount to.
  isl::set at(const Sizes& sizes);
  isl::pw_aff variable(const std::string& name, const isl::space& space) const;

private:
  struct Conversion;
  std::optional<std::string> variableFor(const void* key, const std::string& wish, bool mayAdd);
  std::string spell(const llvm::SCEV* expression);

  polly::Scop& scop_;
  source::Names source_;
  NamePool names_;
  std::vector<std::string> variables_;
  std::map<const void*, std::string> variableByKey_;
  /// The key of a size that is read from memory, by its name and its address.
  std::map<std::pair<std::string, const llvm::SCEV*>, const void*> firstReads_;
  std::set<std::string> outerCounters_;
  /// Parameters such as `n*m`, which isl must treat as unknowns of their own.
  std::vector<std::pair<std::string, const llvm::SCEV*>> products_;
  Vocabulary vocabulary_;
  /// Ties each of Polly's parameters to the user's.
  isl::set relation_;
  bool hasPointer_ = false;
};

} // namespace passwalk::polyhedral
