add_library(passwalk_views STATIC
  canvas.cpp
  evidence_badge.cpp
  frame.cpp
  highlight.cpp
  markup.cpp
  picture.cpp
  picture_view.cpp
  scenes/checklist_painter.cpp
  scenes/details_painter.cpp
  scenes/details_rows.cpp
  scenes/graph_painter.cpp
  scenes/lanes_painter.cpp
  scenes/lattice_arrows.cpp
  scenes/lattice_backdrop.cpp
  scenes/lattice_geometry.cpp
  scenes/lattice_legend.cpp
  scenes/lattice_painter.cpp
  scenes/lattice_placement.cpp
  scenes/listing_painter.cpp
  scenes/table_painter.cpp
  slide.cpp
  syntax.cpp
  theme.cpp)
set_target_properties(passwalk_views PROPERTIES AUTOMOC ON)
passwalk_use_qt(passwalk_views)
