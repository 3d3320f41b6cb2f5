add_library(passwalk_tracing STATIC
  ../support/stock_clang.cpp
  ../support/stock_flow.cpp
  ../support/stock_passes.cpp
  ../support/stock_registers.cpp
  ../support/tracing.cpp)
set_source_files_properties(../support/tracing.cpp PROPERTIES
  COMPILE_DEFINITIONS PASSWALK_TEST_CACHE="${CMAKE_BINARY_DIR}/cache")
passwalk_use_qt_core(passwalk_tracing)
target_link_libraries(passwalk_tracing PUBLIC passwalk_engine_client Qt6::Test)
passwalk_share_headers(passwalk_tracing engine_test <QtTest> <nlohmann/json.hpp>)

# A program named after its first source, which needs the worker and not the window.
function(passwalk_engine_program source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source} ${ARGN})
  set_target_properties(${name} PROPERTIES AUTOMOC ON)
  target_link_libraries(${name} PUBLIC passwalk_tracing)
  target_compile_definitions(${name} PRIVATE QT_NO_KEYWORDS)
  passwalk_share_headers(${name} engine_test)
  add_dependencies(${name} passwalk-engine)
endfunction()

# passwalk_engine_test(labs/loops_test.cpp [helpers…]) makes the program and the test `loops_test`.
function(passwalk_engine_test source)
  cmake_path(GET source STEM name)
  passwalk_engine_program(${source} ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT QTEST_DISABLE_STACK_DUMP=1)
endfunction()

passwalk_engine_test(abridged_test.cpp)
passwalk_engine_test(claims_test.cpp
  claims/alias.cpp
  claims/back_end.cpp
  claims/flow.cpp
  claims/loops.cpp
  claims/parallel.cpp
  claims/motion.cpp
  claims/openmp.cpp
  claims/storage.cpp
  claims/vectorize.cpp
  claims/vectorize_fixes.cpp
  claims/whole_compile.cpp)
passwalk_engine_test(evaluate_test.cpp)
passwalk_engine_test(flags_test.cpp)
passwalk_engine_test(frontend_test.cpp)
passwalk_engine_test(gpu_source_test.cpp)
passwalk_engine_test(labs/alias_effects_test.cpp)
passwalk_engine_test(labs/alias_programs_test.cpp)
passwalk_engine_test(labs/alias_queries_test.cpp)
passwalk_engine_test(labs/flow_test.cpp labs/random_flow.cpp)
passwalk_engine_test(labs/loops_property_test.cpp labs/random_nest.cpp)
passwalk_engine_test(labs/loops_test.cpp)
passwalk_engine_test(labs/motion_test.cpp labs/stock_motion.cpp)
passwalk_engine_test(labs/mechanisms_test.cpp)
passwalk_engine_test(labs/pipeline_test.cpp)
passwalk_engine_test(labs/playground_test.cpp)
passwalk_engine_test(lds_banks_test.cpp)
passwalk_engine_test(labs/polly_answers_test.cpp)
passwalk_engine_test(labs/pragma_cures_test.cpp)
passwalk_engine_test(labs/register_rows_test.cpp)
passwalk_engine_test(labs/registers_test.cpp)
passwalk_engine_test(lds_llc_test.cpp)
passwalk_engine_test(lds_test.cpp)
passwalk_engine_test(likeness_test.cpp
  likeness/calls.cpp
  likeness/kernels.cpp
  likeness/loops.cpp
  likeness/structures.cpp)
passwalk_engine_test(loop_alone_test.cpp)
passwalk_engine_test(mistakes_test.cpp)
passwalk_engine_test(offers_test.cpp stock_answers.cpp)
passwalk_engine_test(opening_test.cpp)
passwalk_engine_test(names_test.cpp foreign_words.cpp)
passwalk_engine_test(preamble_test.cpp)
passwalk_engine_test(series_test.cpp)
passwalk_engine_test(robustness_test.cpp)
passwalk_engine_test(sealing_test.cpp)
passwalk_engine_test(source_test.cpp)
passwalk_engine_test(storage_test.cpp)
passwalk_engine_test(vectorize_cost_test.cpp)
passwalk_engine_test(vectorize_flags_test.cpp)
passwalk_engine_test(vectorize_test.cpp)

add_dependencies(series_test passwalk)
target_link_libraries(evaluate_test PUBLIC passwalk_evaluate passwalk_llvm)
set_source_files_properties(
  mistakes_test.cpp offers_test.cpp preamble_test.cpp stock_answers.cpp PROPERTIES
  COMPILE_DEFINITIONS PASSWALK_ROOT="${PROJECT_SOURCE_DIR}")

passwalk_engine_program(../tools/corpus/corpus.cpp
  ../tools/corpus/flow.cpp
  ../tools/corpus/ir_files.cpp
  ../tools/corpus/motion.cpp
  labs/stock_motion.cpp
  ../tools/corpus/pipeline.cpp
  ../tools/corpus/programs.cpp
  ../tools/corpus/registers.cpp)
target_link_libraries(source_test PUBLIC passwalk_compile passwalk_gpu passwalk_llvm passwalk_source)
