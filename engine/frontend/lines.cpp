#include "engine/frontend/lines.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/Path.h>

namespace passwalk {

bool isInUserFile(const llvm::DIScope& scope) {
  const auto* local = llvm::dyn_cast<llvm::DILocalScope>(&scope);
  const llvm::DICompileUnit* unit = local ? local->getSubprogram()->getUnit() : nullptr;
  // Clang splits one path into folder and name differently for the unit and for its scopes.
  return unit && llvm::sys::path::filename(unit->getFilename()) ==
                     llvm::sys::path::filename(scope.getFilename());
}

bool isInSystemHeader(const llvm::DIScope& scope) {
  return !isInUserFile(scope) &&
         (scope.getDirectory() + "/" + scope.getFilename()).str().find("/usr/") !=
             std::string::npos;
}

const llvm::DILocation* userLocation(const llvm::DILocation* location) {
  while (location && (location->getLine() == 0 || !isInUserFile(*location->getScope())))
    location = location->getInlinedAt();
  return location;
}

const llvm::DISubprogram* libraryCallee(const llvm::DILocation* location) {
  const llvm::DISubprogram* called = nullptr;
  for (const llvm::DILocation* own = userLocation(location); own && location != own;
       location = location->getInlinedAt())
    called = location->getScope()->getSubprogram();
  return called && !isInUserFile(*called) ? called : nullptr;
}

bool buildsOrDestroys(const llvm::DILocation* location) {
  const llvm::DISubprogram* called = libraryCallee(location);
  return called && called->getScope() &&
         called->getName().ltrim('~').split('<').first ==
             called->getScope()->getName().split('<').first;
}

bool comesFrom(const llvm::Instruction& instruction, std::string_view libraryName) {
  for (const llvm::DILocation* at = instruction.getDebugLoc().get(); at; at = at->getInlinedAt())
    if (at->getScope()->getSubprogram()->getLinkageName().contains(libraryName))
      return true;
  return false;
}

int userLine(const llvm::DILocation* location) {
  const llvm::DILocation* own = userLocation(location);
  return own ? static_cast<int>(own->getLine()) : 0;
}

int userLine(const llvm::Instruction& instruction) {
  return userLine(instruction.getDebugLoc().get());
}

} // namespace passwalk
