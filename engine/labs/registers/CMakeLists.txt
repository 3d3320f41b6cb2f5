passwalk_llvm_library(passwalk_registers_facts
  facts/allocation.cpp
  facts/kernel_arguments.cpp
  facts/range_names.cpp
  facts/recorder.cpp
  facts/register_file.cpp
  facts/register_names.cpp
  facts/subject.cpp
  facts/trials.cpp
  facts/value_names.cpp
  facts/view_reader.cpp)
target_link_libraries(passwalk_registers_facts
  PRIVATE passwalk_compile passwalk_experiment passwalk_gpu passwalk_source)

passwalk_plain_library(passwalk_lab_registers
  registers_lab.cpp
  telling/allocation_steps.cpp
  telling/cost_steps.cpp
  telling/range_steps.cpp
  telling/result.cpp
  telling/story.cpp)
target_link_libraries(passwalk_lab_registers PRIVATE passwalk_registers_facts passwalk_telling)
