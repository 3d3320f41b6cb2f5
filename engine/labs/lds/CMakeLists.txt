passwalk_llvm_library(passwalk_lds_facts
  facts/access_lists.cpp
  facts/assembly.cpp
  facts/banks.cpp
  facts/compilation.cpp
  facts/fixes.cpp
  facts/gpu_program.cpp
  facts/machine_access.cpp
  facts/makers.cpp
  facts/offset_rule.cpp
  facts/optimiser.cpp
  facts/padding_edits.cpp
  facts/pass_recorder.cpp
  facts/real_code.cpp
  facts/refusals.cpp
  facts/subscript_axes.cpp
  facts/surroundings.cpp
  facts/wave_run.cpp
  facts/wave_values.cpp
  facts/work_group.cpp
  kernel_verdicts.cpp)
target_link_libraries(passwalk_lds_facts PRIVATE
  passwalk_compile passwalk_experiment passwalk_gpu passwalk_source)

passwalk_plain_library(passwalk_lab_lds
  lds_lab.cpp
  options.cpp
  telling/alone_step.cpp
  telling/assembly_steps.cpp
  telling/banks_step.cpp
  telling/bits_step.cpp
  telling/earlier_work.cpp
  telling/explorer.cpp
  telling/instruction_help.cpp
  telling/offset_checklist.cpp
  telling/opening.cpp
  telling/other_merges.cpp
  telling/pair_steps.cpp
  telling/pairing.cpp
  telling/result.cpp
  telling/rulers.cpp
  telling/story.cpp
  telling/wave_step.cpp)
target_link_libraries(passwalk_lab_lds PRIVATE passwalk_gpu passwalk_lds_facts passwalk_telling)
