passwalk_llvm_library(passwalk_motion_facts
  facts/beyond_licm.cpp
  facts/describer.cpp
  facts/gvn.cpp
  facts/licm.cpp
  facts/loading.cpp
  facts/obstacles.cpp
  facts/recurrences.cpp
  facts/trials.cpp)
target_link_libraries(passwalk_motion_facts
  PRIVATE passwalk_compile passwalk_edits passwalk_experiment passwalk_frontend passwalk_gpu
          passwalk_passes passwalk_source)

passwalk_plain_library(passwalk_motion_telling
  telling/kept_steps.cpp
  telling/move_steps.cpp
  telling/number_steps.cpp
  telling/pictures.cpp
  telling/recurrence_steps.cpp
  telling/result.cpp)
target_link_libraries(passwalk_motion_telling PRIVATE passwalk_telling)

passwalk_llvm_library(passwalk_lab_motion motion_lab.cpp)
target_link_libraries(passwalk_lab_motion PRIVATE passwalk_motion_facts passwalk_motion_telling)
