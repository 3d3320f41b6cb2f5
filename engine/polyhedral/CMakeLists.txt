passwalk_llvm_library(passwalk_polyhedral_prepare
  prepare/addresses.cpp
  prepare/conditions.cpp
  prepare/containers.cpp
  prepare/counters.cpp
  prepare/data_scalars.cpp
  prepare/inlining.cpp
  prepare/list_extremes.cpp
  prepare/pointer_loops.cpp
  prepare/prepare.cpp
  prepare/reductions.cpp
  prepare/rows.cpp
  prepare/sizes.cpp
  prepare/variables.cpp)
target_link_libraries(passwalk_polyhedral_prepare PRIVATE passwalk_frontend passwalk_passes)

passwalk_polly_library(passwalk_polyhedral_model
  loop_summary.cpp
  model/array_names.cpp
  model/assumptions.cpp
  model/dependences.cpp
  model/detection.cpp
  model/diagnosis.cpp
  model/dismissal.cpp
  model/formulas.cpp
  model/function_model.cpp
  model/generated_run.cpp
  model/instances.cpp
  model/isl_tools.cpp
  model/modelled_copy.cpp
  model/parameters.cpp
  model/real_polly.cpp
  model/real_polly_errand.cpp
  model/remedies.cpp
  model/scop_view.cpp
  model/sharing.cpp
  model/shown_sizes.cpp
  model/slider_values.cpp
  model/source_names.cpp)
target_link_libraries(passwalk_polyhedral_model
  PUBLIC passwalk_polyhedral passwalk_polyhedral_prepare passwalk_source
  PRIVATE passwalk_compile passwalk_edits passwalk_evaluate passwalk_experiment)

passwalk_engine_part(passwalk_polyhedral_edits source_edits.cpp)
target_link_libraries(passwalk_polyhedral_edits PUBLIC passwalk_edits
  PRIVATE passwalk_frontend passwalk_llvm clang-cpp)
passwalk_share_headers(passwalk_polyhedral_edits syntax_tree)

passwalk_plain_library(passwalk_polyhedral
  facts.cpp
  geometry.cpp
  load.cpp
  options.cpp
  telling/assumptions.cpp
  telling/plot.cpp
  telling/real_steps.cpp
  telling/region_marks.cpp
  telling/rejections.cpp
  telling/rounding.cpp
  telling/sharing_words.cpp
  telling/subject.cpp
  telling/viewpoint.cpp)
target_link_libraries(passwalk_polyhedral
  PUBLIC passwalk_frontend passwalk_layout passwalk_passes passwalk_phrase passwalk_polyhedral_edits
    passwalk_telling)
