#pragma once

// The parts of preparation that are not stock LLVM passes.

#include "engine/passes/pipeline.h"
#include "engine/polyhedral/facts.h"

namespace passwalk::polyhedral {

/// `std::min({a, b, c})` becomes comparisons. Inlined, it would be a loop that nobody wrote.
void spellOutListExtremes(llvm::Function& function, Pipeline& pipeline);

/// Inlines what loops call, algorithms and the user's templates, and small functions elsewhere.
/// Returns those that the user named.
std::vector<std::string> inlineHelpers(llvm::Function& function, Pipeline& pipeline,
                                       bool opensLibraryLoops);

/// Pins the variables that hold the user's data, so that SROA promotes only counters, bounds,
/// subscripts and pointers. Erase the returned calls afterwards.
std::vector<llvm::Instruction*> pinDataScalars(llvm::Function& function, Pipeline& pipeline,
                                               Preparation& preparation);

/// The same for all variables that the function itself declares, and those that its helpers' loops
/// assign.
std::vector<llvm::Instruction*> pinUserVariables(llvm::Function& function, Pipeline& pipeline);

/// Promotes what is not pinned, erases the pins, and leaves each statement in one piece.
void tidyStatements(llvm::Function& function, Pipeline& pipeline,
                    const std::vector<llvm::Instruction*>& pins);

/// Turns `for (p = first; p != last; ++p)` into a loop that counts up to `last - first`, since
/// Polly compares no two pointers. Returns whether there was such a loop.
bool countPointerLoops(llvm::Function& function, Pipeline& pipeline);

/// Turns `p < q`, for two places in one array, into a test of their offsets. Polly would take the
/// array's address for a size.
void compareOffsets(llvm::Function& function, Pipeline& pipeline);

/// `indvars` leaves the product in `a[k * n + k]` narrow, which hides the rows from Polly.
void widenProducts(llvm::Function& function, Pipeline& pipeline);

/// Runs `indvars`. A counter that starts at `n - 1` or `k + 1` then starts at the wide `n` less 1,
/// or the wide `k` plus 1. Without that, Polly finds no rows and columns in a variable-length
/// array.
void widenCounters(llvm::Function& function, Pipeline& pipeline);

/// Makes one value, before all loops, of each `w / 2` and of the reads of a size that is in memory.
void unifySizes(llvm::Function& function, Pipeline& pipeline);

/// `&(&A[i])[0][j]` becomes `&A[i][j]`, from which Polly can read the array's shape.
void joinSubscripts(llvm::Function& function);

/// Drops a load that repeats one earlier in the same statement. Then `a > b ? a : b` needs no
/// branch, and stays one statement. Returns whether it changed anything.
bool mergeRepeatedLoads(llvm::Function& function, Pipeline& pipeline);

/// `x = c ? p[i] : q[i]` passes its value through a phi, which Polly would model as a temporary
/// with dependences of its own. Returns whether it changed anything.
bool dissolveTernaries(llvm::Function& function, Pipeline& pipeline);

/// `a < b ? a : b`, of counters and sizes, becomes a minimum, as in a real compile. Widening would
/// otherwise part the test from the choice, and Polly would not know it.
void nameExtremes(llvm::Function& function, Pipeline& pipeline);

/// LLVM writes `a && b` as a select, which Polly does not read as a condition.
void spellOutLogic(llvm::Function& function);

/// Polly takes a variable that an `if` tests for a size, and gives the region up when it finds that
/// the loop writes it. With the outcome frozen, it is an `if` on data like any other.
void freezeTestsOfVariables(llvm::Function& function, Pipeline& pipeline);

/// Moves unchanging pointers and bounds, such as a std::vector's, in front of their loops.
void hoistPointersAndBounds(llvm::Function& function, Pipeline& pipeline);
/// Makes one value of all reads of a container's data, and one of its size.
void settleContainers(llvm::Function& function, Pipeline& pipeline);

/// Moves an outer loop's `i++` up to its test. Left at the bottom, it would become a statement of
/// a region that holds just the inner loops.
void hoistOuterIncrements(llvm::Function& function, Pipeline& pipeline);

} // namespace passwalk::polyhedral
