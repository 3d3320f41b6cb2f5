passwalk_plain_library(passwalk_alias_model
  model/answers.cpp
  model/queries.cpp)

passwalk_llvm_library(passwalk_alias_facts
  facts/alias_queries.cpp
  facts/debug_names.cpp
  facts/effect_queries.cpp
  facts/experimenter.cpp
  facts/inventory.cpp
  facts/loading.cpp
  facts/names.cpp
  facts/object_rules.cpp
  facts/objects.cpp
  facts/offset_rules.cpp
  facts/offsets.cpp
  facts/oracle.cpp
  facts/outliner.cpp
  facts/preparation.cpp
  facts/provider_rules.cpp
  facts/recorder.cpp
  facts/rules.cpp
  facts/tags.cpp)
target_link_libraries(passwalk_alias_facts
  PRIVATE passwalk_alias_model passwalk_frontend passwalk_passes)

passwalk_plain_library(passwalk_alias_telling
  telling/byte_pictures.cpp
  telling/changes.cpp
  telling/client_steps.cpp
  telling/effect_checklists.cpp
  telling/effect_steps.cpp
  telling/grids.cpp
  telling/options.cpp
  telling/overview_steps.cpp
  telling/pointer_graph.cpp
  telling/query_steps.cpp
  telling/range_step.cpp
  telling/reason_pictures.cpp
  telling/reason_words.cpp
  telling/remedies.cpp
  telling/results.cpp
  telling/story.cpp)
target_link_libraries(passwalk_alias_telling
  PRIVATE passwalk_alias_model passwalk_frontend passwalk_layout passwalk_trace)

passwalk_llvm_library(passwalk_lab_alias alias_lab.cpp)
target_link_libraries(passwalk_lab_alias
  PRIVATE passwalk_alias_facts passwalk_alias_telling)
