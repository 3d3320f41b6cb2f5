#pragma once

// The parts of the walk, in order. Each has a source file of its own.

#include "engine/compile/real_compile.h"
#include "engine/gpu/cuda_arch.h"
#include "engine/labs/lds/facts/fixes.h"
#include "engine/labs/lds/facts/real_code.h"
#include "engine/labs/lds/telling/rulers.h"

namespace passwalk::lds {

/// The fields that scripts read.
void reportResult(const Story& story, const std::optional<RealCompile>& real);

/// The first step of a function in which the pass meets no LDS access.
Step emptyOpening(const Story& story);
/// The test of `__CUDA_ARCH__` that may be why.
std::optional<ArchGuard> suspectGuard(const Story& story);
/// Says so if some of the function's LDS accesses are behind a call.
void mentionUnseen(const Story& story, Step& step);
/// Tells the first step again, with what later compiles have found.
void completeOpening(const Story& story, Step step, const std::vector<Offer>& fixes,
                     const RealCode& code);

/// The overview, which it returns, and then each pair and each access left alone.
Step tellPairing(const Story& story);
Step pairStep(const Story& story, Rulers& rulers, const Merge& merge, int number);
Step newBaseStep(const Story& story, const Merge& merge);
/// The refusals share one reason, and the first stands for the rest.
Step aloneStep(const Story& story, Rulers& rulers, const std::vector<Refusal>& refusals);

/// Pairs and wide accesses that the pass found ready made.
bool wasWideBefore(const Instruction& instruction);
void tellEarlierWork(const Story& story);

/// Scalar, buffer and global accesses.
void tellOtherMerges(const Story& story);

void tellAssembly(const Story& story);
/// The bits of the DS instruction that the `instruction` option picks, the banks, and its wave.
void tellOneInstruction(const Story& story);
/// That option's value for a line of the assembly with or without the pass.
std::string instructionChoice(bool withPass, std::size_t line);
/// The line's source, in caption markup.
std::vector<std::string> sourceDetails(const Story& story, const AssemblyLine& line);
std::vector<int> sourceLinesOf(const Kernel& kernel, const AssemblyLine& line);

Step bitsStep(const Story& story, const AssemblyLine& line);
Step waveStep(const Story& story, const AssemblyLine& line);

/// "a work-group of 32×32, as launched on line 7".
std::string workGroupPhrase(const WorkGroup& group);
/// The fields for the work-group, and for the arguments that scale an address.
std::vector<std::string> launchControls(const WorkGroup& group);
/// Names those that have no value, after a space. May be empty.
std::string openArgumentsSentence(const WorkGroup& group);
/// For a function with LDS accesses.
Step banksStep(const Story& story, const std::vector<Padding>& paddings);
/// Tells that step again, if any padding was tried.
void tellPaddings(const Story& story, const std::vector<Padding>& paddings);

} // namespace passwalk::lds
