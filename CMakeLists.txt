cmake_minimum_required(VERSION 3.25)
project(PassWalk VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "step through real LLVM transforms on your own code")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Layers.cmake)

add_subdirectory(engine)
add_subdirectory(views)
add_subdirectory(app)

include(cmake/Install.cmake)
include(cmake/Library.cmake)
include(cmake/Package.cmake)

enable_testing()
add_subdirectory(tests)
