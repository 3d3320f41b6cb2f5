passwalk_engine_part(passwalk_edits
  algorithms.cpp
  branches.cpp
  calls.cpp
  complex_parts.cpp
  effects.cpp
  extremes.cpp
  hoisting.cpp
  iteration_order.cpp
  local_copies.cpp
  loop_edits.cpp
  macro_uses.cpp
  narrowing.cpp
  patch.cpp
  restrict.cpp
  source_loop.cpp
  statement_order.cpp
  strings.cpp
  syntax.cpp)
target_link_libraries(passwalk_edits PUBLIC passwalk_trace
  PRIVATE passwalk_frontend passwalk_llvm clang-cpp)
passwalk_share_headers(passwalk_edits syntax_tree
  <clang/AST/ASTContext.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
  <clang/Basic/SourceManager.h>)
