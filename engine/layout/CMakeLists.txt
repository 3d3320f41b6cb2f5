find_library(GRAPHVIZ_DOT_LAYOUT gvplugin_dot_layout PATH_SUFFIXES graphviz REQUIRED)

passwalk_plain_library(passwalk_layout graph_layout.cpp)
target_link_libraries(passwalk_layout
  PUBLIC passwalk_trace
  PRIVATE ${Graphviz_LINK_LIBRARIES} ${GRAPHVIZ_DOT_LAYOUT})
