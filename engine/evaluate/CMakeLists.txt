passwalk_llvm_library(passwalk_evaluate
  arithmetic.cpp
  evaluator.cpp
  globals.cpp
  lane_functions.cpp
  library_calls.cpp
  machine.cpp
  memory.cpp
  operations.cpp
  sample.cpp
  shape.cpp
  value.cpp
  vector_intrinsics.cpp
  work_group.cpp)
target_link_libraries(passwalk_evaluate PRIVATE passwalk_frontend)
