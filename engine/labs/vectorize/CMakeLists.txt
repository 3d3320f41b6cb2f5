passwalk_llvm_library(passwalk_vectorize_facts
  facts/attempt.cpp
  facts/chain.cpp
  facts/configuration.cpp
  facts/loop_description.cpp
  facts/loop_listing.cpp
  facts/phis.cpp
  facts/preparation.cpp
  facts/prepared_function.cpp
  facts/skeleton.cpp
  facts/source_terms.cpp
  facts/stage_plan.cpp
  facts/stage_recorder.cpp)
target_link_libraries(passwalk_vectorize_facts
  PRIVATE passwalk_evaluate passwalk_frontend passwalk_passes)

# From libc6-dev-arm64-cross and libstdc++-12-dev-arm64-cross.
file(GLOB arm_headers /usr/aarch64-linux-gnu/include)
file(GLOB arm_cxx_headers /usr/aarch64-linux-gnu/include/c++/*)
list(POP_BACK arm_cxx_headers newest_arm_cxx_headers)
set_source_files_properties(facts/configuration.cpp PROPERTIES COMPILE_DEFINITIONS
  "PASSWALK_ARM_HEADERS=\"${arm_headers}\";PASSWALK_ARM_CXX_HEADERS=\"${newest_arm_cxx_headers}\"")

passwalk_plain_library(passwalk_lab_vectorize
  options.cpp
  sample_choice.cpp
  telling/chain_steps.cpp
  telling/lane_rows.cpp
  telling/lane_steps.cpp
  telling/loop_steps.cpp
  telling/memory_lanes.cpp
  telling/numbers.cpp
  telling/reduction_lanes.cpp
  telling/reduction_words.cpp
  telling/refusal_steps.cpp
  telling/refusal_words.cpp
  telling/remark_words.cpp
  telling/result.cpp
  telling/result_steps.cpp
  telling/skeleton_picture.cpp
  telling/skeleton_steps.cpp
  telling/start_step.cpp
  telling/story.cpp
  vectorize_lab.cpp)
target_link_libraries(passwalk_lab_vectorize
  PRIVATE passwalk_frontend passwalk_layout passwalk_vectorize_facts)
