passwalk_plain_library(passwalk_flow code.cpp liveness.cpp nicknames.cpp
  telling/flow_story.cpp versions.cpp)
target_link_libraries(passwalk_flow PUBLIC passwalk_telling)

passwalk_engine_part(passwalk_flow_source facts/passages.cpp facts/variable_edits.cpp)
target_link_libraries(passwalk_flow_source PUBLIC passwalk_trace
  PRIVATE passwalk_edits passwalk_frontend passwalk_llvm clang-cpp)
passwalk_share_headers(passwalk_flow_source syntax_tree)

passwalk_llvm_library(passwalk_flow_facts
  facts/instructions.cpp
  facts/loading.cpp
  facts/promotion.cpp
  facts/reading.cpp
  facts/statements.cpp)
target_link_libraries(passwalk_flow_facts PUBLIC passwalk_flow passwalk_flow_source
  passwalk_evaluate passwalk_frontend passwalk_gpu passwalk_passes)
