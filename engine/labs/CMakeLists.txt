# Each folder defines a target passwalk_lab_<folder>.
set(labs
  alias
  lds
  loops
  vectorize
)

passwalk_plain_library(passwalk_engine registry.cpp)
target_link_libraries(passwalk_engine PUBLIC passwalk_trace)
foreach(lab IN LISTS labs)
  add_subdirectory(${lab})
  target_link_libraries(passwalk_engine PRIVATE passwalk_lab_${lab})
endforeach()
