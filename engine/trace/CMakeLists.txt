passwalk_plain_library(passwalk_trace
  abridged.cpp
  action.cpp
  action_json.cpp
  codec.cpp
  diff.cpp
  digits.cpp
  marks.cpp
  option.cpp
  report.cpp
  request.cpp
  scene_json.cpp
  scenes/region_map.cpp
  settings.cpp
  source_lines.cpp
  trace.cpp
  words.cpp)
# Decoding makes an empty step, and then fills in its evidence.
set_source_files_properties(codec.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-Wno-uninitialized-explicit-init>)
