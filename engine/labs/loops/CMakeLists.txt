passwalk_plain_library(passwalk_loops_telling
  telling/access_steps.cpp
  telling/code_layout.cpp
  telling/dependence_graph.cpp
  telling/dependence_steps.cpp
  telling/dependence_words.cpp
  telling/domain_steps.cpp
  telling/generated_step.cpp
  telling/parallel_steps.cpp
  telling/result.cpp
  telling/schedule_steps.cpp
  telling/story.cpp
  telling/survey_steps.cpp)
target_link_libraries(passwalk_loops_telling PUBLIC passwalk_polyhedral)

passwalk_polly_library(passwalk_loops_printing
  printing/expression_text.cpp
  printing/loop_printer.cpp)
target_link_libraries(passwalk_loops_printing PUBLIC passwalk_polyhedral_model)

passwalk_polly_library(passwalk_loops_facts
  facts/cuts.cpp
  facts/generated_loops.cpp
  facts/schedule.cpp
  facts/survey.cpp
  facts/walk_through.cpp)
add_subdirectory(playground)
target_link_libraries(passwalk_loops_facts
  PUBLIC passwalk_loops_printing passwalk_loops_telling passwalk_playground)

passwalk_plain_library(passwalk_lab_loops loops_lab.cpp)
target_link_libraries(passwalk_lab_loops PRIVATE passwalk_loops_facts)
