#pragma once

#include "engine/frontend/program.h"

namespace clang {
class ASTConsumer;
class Preprocessor;
} // namespace clang

namespace passwalk {

/// Gives integer macros the values in `sizes` as they are defined, and at the end of the file puts
/// those that size an array or bound a loop into `found`.
std::unique_ptr<clang::ASTConsumer> watchSizeMacros(clang::Preprocessor& preprocessor,
                                                    const std::map<std::string, int>& sizes,
                                                    std::vector<SizeMacro>& found);

} // namespace passwalk
