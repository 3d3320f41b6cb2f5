#pragma once

// From IR back to the user's file. For IR input, lines are those of the .ll file itself.

#include <string_view>

namespace llvm {
class DILocation;
class DIScope;
class DISubprogram;
class Instruction;
} // namespace llvm

namespace passwalk {

/// False for what came from a header.
bool isInUserFile(const llvm::DIScope& scope);
/// In a header of the C or C++ library, and not in one of the user's.
bool isInSystemHeader(const llvm::DIScope& scope);

/// For code inlined from a header, the call in the user's file. Null when there is none.
const llvm::DILocation* userLocation(const llvm::DILocation* location);

/// The function of a header that the user called, if this was inlined from it. May be null.
const llvm::DISubprogram* libraryCallee(const llvm::DILocation* location);

/// Whether it was inlined from the library's constructor or destructor of an object of the user's.
bool buildsOrDestroys(const llvm::DILocation* location);

/// Whether it lies in, or was inlined from, a function whose symbol holds these letters.
bool comesFrom(const llvm::Instruction& instruction, std::string_view libraryName);

/// The line of `userLocation`, or 0.
int userLine(const llvm::DILocation* location);
int userLine(const llvm::Instruction& instruction);

} // namespace passwalk
