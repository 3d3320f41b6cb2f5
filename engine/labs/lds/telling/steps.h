#pragma once

// The parts of the walk, in order. Each has a source file of its own.

#include "engine/labs/lds/telling/rulers.h"

namespace passwalk::lds {

/// The fields that scripts read.
void reportResult(const Story& story);

/// The overview, and then block by block each pair and each access left alone.
void tellPairing(const Story& story);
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
/// The bit fields and the wave of the DS instruction that the `instruction` option picks.
void tellOneInstruction(const Story& story, int rowLength);
/// That option's value for a line of the assembly with or without the pass.
std::string instructionChoice(bool withPass, std::size_t line);
/// The line's source, in caption markup.
std::vector<std::string> sourceDetails(const Story& story, const AssemblyLine& line);
std::vector<int> sourceLinesOf(const Kernel& kernel, const AssemblyLine& line);

Step bitsStep(const Story& story, const AssemblyLine& line);
Step waveStep(const Story& story, const AssemblyLine& line, int rowLength);

} // namespace passwalk::lds
