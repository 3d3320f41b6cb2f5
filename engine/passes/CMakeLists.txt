passwalk_llvm_library(passwalk_passes
  ir_text.cpp
  llvm_flags.cpp
  pipeline.cpp
  remarks.cpp
  target.cpp)
