# What a lab's telling needs to know about names.
passwalk_plain_library(passwalk_phrase phrase.cpp)
target_link_libraries(passwalk_phrase PUBLIC passwalk_trace)

passwalk_llvm_library(passwalk_source
  addresses.cpp
  ast/collector.cpp
  ast/index.cpp
  ast/shapes.cpp
  ast/text.cpp
  ast/type.cpp
  built_ins.cpp
  calls.cpp
  cells.cpp
  holders.cpp
  layouts.cpp
  linear.cpp
  loops.cpp
  names.cpp
  phis.cpp
  quotes.cpp
  sums.cpp
  values.cpp)
target_link_libraries(passwalk_source PUBLIC passwalk_phrase
  PRIVATE passwalk_frontend passwalk_passes clang-cpp)
