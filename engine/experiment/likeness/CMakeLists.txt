passwalk_llvm_library(passwalk_likeness
  audit.cpp
  compiled_version.cpp
  coverage.cpp
  interface.cpp
  likeness.cpp
  outer_work.cpp
  plan.cpp
  roles.cpp
  rounding.cpp
  sabotage.cpp
  trial_inputs.cpp
  trials.cpp)
target_link_libraries(passwalk_likeness PRIVATE passwalk_compile passwalk_evaluate passwalk_frontend
  passwalk_gpu)
