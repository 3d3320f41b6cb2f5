passwalk_plain_library(passwalk_loops_telling
  facts/facts.cpp
  telling/access_steps.cpp
  telling/code_layout.cpp
  telling/dependence_graph.cpp
  telling/dependence_steps.cpp
  telling/dependence_words.cpp
  telling/domain_steps.cpp
  telling/generated_step.cpp
  telling/limit_steps.cpp
  telling/openmp_steps.cpp
  telling/parallel_steps.cpp
  telling/real_differences.cpp
  telling/result.cpp
  telling/schedule_steps.cpp
  telling/story.cpp
  telling/subscript_step.cpp
  telling/survey_steps.cpp)
target_link_libraries(passwalk_loops_telling PUBLIC passwalk_polyhedral)

passwalk_engine_part(passwalk_loops_directives facts/directives.cpp)
target_link_libraries(passwalk_loops_directives PUBLIC passwalk_edits
  PRIVATE passwalk_frontend passwalk_llvm clang-cpp)
passwalk_share_headers(passwalk_loops_directives syntax_tree)

passwalk_polly_library(passwalk_loops_facts
  facts/calls.cpp
  facts/cell_uses.cpp
  facts/clauses.cpp
  facts/cuts.cpp
  facts/expression_text.cpp
  facts/generated_loops.cpp
  facts/loop_printer.cpp
  facts/meetings.cpp
  facts/openmp.cpp
  facts/pragma_judge.cpp
  facts/races.cpp
  facts/schedule.cpp
  facts/separation.cpp
  facts/shared_variable.cpp
  facts/subscripts.cpp
  facts/survey.cpp
  facts/thread_numbers.cpp)
target_link_libraries(passwalk_loops_facts PUBLIC passwalk_loops_directives passwalk_polyhedral_model)

add_subdirectory(playground)

passwalk_polly_library(passwalk_lab_loops loops_lab.cpp options.cpp pragma_fix.cpp)
target_link_libraries(passwalk_lab_loops PRIVATE passwalk_loops_facts passwalk_playground)
