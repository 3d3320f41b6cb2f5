passwalk_llvm_library(passwalk_polyhedral_prepare
  prepare/addresses.cpp
  prepare/conditions.cpp
  prepare/data_scalars.cpp
  prepare/inlining.cpp
  prepare/prepare.cpp)
target_link_libraries(passwalk_polyhedral_prepare PRIVATE passwalk_frontend passwalk_passes)

passwalk_polly_library(passwalk_polyhedral_model
  model/assumptions.cpp
  model/dependences.cpp
  model/detection.cpp
  model/formulas.cpp
  model/function_model.cpp
  model/instances.cpp
  model/isl_tools.cpp
  model/parameters.cpp
  model/scop_view.cpp
  model/source_names.cpp)
target_link_libraries(passwalk_polyhedral_model
  PUBLIC passwalk_polyhedral
  PRIVATE passwalk_polyhedral_prepare)

passwalk_plain_library(passwalk_polyhedral
  facts.cpp
  load.cpp
  options.cpp
  telling/assumptions.cpp
  telling/fixes.cpp
  telling/geometry.cpp
  telling/rounding.cpp
  telling/plot.cpp
  telling/region_marks.cpp
  telling/rejections.cpp
  telling/viewpoint.cpp)
target_link_libraries(passwalk_polyhedral PUBLIC passwalk_frontend passwalk_layout passwalk_passes)
