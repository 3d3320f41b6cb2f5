add_executable(passwalk-engine main.cpp rehearsal.cpp)
target_link_libraries(passwalk-engine PRIVATE passwalk_engine passwalk_passes passwalk_llvm)
