passwalk_llvm_library(passwalk_frontend
  bare_loop.cpp
  clang_compiler.cpp
  functions.cpp
  guards.cpp
  ir_reader.cpp
  lines.cpp
  load_log.cpp
  opencl.cpp
  program.cpp
  size_macros.cpp
  tokens.cpp
  visible_files.cpp)
target_link_libraries(passwalk_frontend PRIVATE passwalk_passes clang-cpp)
# Clang finds its own headers relative to this path. The program itself never runs.
set_source_files_properties(clang_compiler.cpp PROPERTIES
  COMPILE_DEFINITIONS PASSWALK_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
find_file(LIBCLC_AMDHSA amdgcn-amd-amdhsa.bc PATHS /usr/lib/clc REQUIRED)
set_source_files_properties(opencl.cpp PROPERTIES
  COMPILE_DEFINITIONS PASSWALK_LIBCLC="${LIBCLC_AMDHSA}")
