# Asking the engine, and the examples to ask it about. The engine's tests need no more than this.
add_library(passwalk_engine_client STATIC
  client/engine_client.cpp
  client/source_file.cpp
  library/examples.cpp)
set_target_properties(passwalk_engine_client PROPERTIES AUTOMOC ON)
passwalk_use_qt_core(passwalk_engine_client)
target_link_libraries(passwalk_engine_client PRIVATE tomlplusplus::tomlplusplus)

# What `passwalk trace` needs, which is nothing of Qt but its core.
add_library(passwalk_client STATIC
  cli/arguments.cpp
  cli/commands.cpp
  cli/each_function.cpp
  cli/compare_command.cpp
  cli/text_output.cpp
  client/build_command.cpp
  client/moved_lines.cpp
  compare/line_link.cpp
  compare/parting.cpp
  compare/renaming.cpp
  compare/summary.cpp
  compare/summary_trace.cpp
  compare/variant.cpp
  compare/verdicts.cpp
  lessons/query.cpp
  lessons/query_marks.cpp
  lessons/query_syntax.cpp
  sessions/flag_words.cpp
  sessions/private_paths.cpp
  sessions/session.cpp
  sessions/session_format.cpp)
set_target_properties(passwalk_client PROPERTIES AUTOMOC ON)
passwalk_use_qt(passwalk_client)
target_link_libraries(passwalk_client PUBLIC passwalk_engine_client passwalk_views)

add_library(passwalk_app STATIC
  classroom/answer_bar.cpp
  classroom/course_dialog.cpp
  classroom/lecture_commands.cpp
  classroom/lecture_window.cpp
  classroom/lesson_card.cpp
  classroom/lesson_commands.cpp
  classroom/lesson_offer.cpp
  classroom/notes_window.cpp
  classroom/page_editor.cpp
  classroom/page_preview.cpp
  classroom/page_text.cpp
  classroom/presenter.cpp
  classroom/presenter_caption.cpp
  classroom/prose_view.cpp
  classroom/stage_caption.cpp
  classroom/stage_overlay.cpp
  classroom/text_page.cpp
  cli/export_command.cpp
  cli/lesson_commands.cpp
  client/build_search.cpp
  client/disk_watch.cpp
  client/outline.cpp
  client/overview.cpp
  client/player.cpp
  client/walk.cpp
  editor/code_editor.cpp
  editor/code_gutter.cpp
  editor/code_highlighter.cpp
  editor/find_bar.cpp
  export/excerpt.cpp
  export/export_run.cpp
  export/grade_page.cpp
  export/handout.cpp
  export/html_page.cpp
  export/html_questions.cpp
  export/html_text.cpp
  export/instructions.cpp
  export/output.cpp
  export/pdf_book.cpp
  export/slides.cpp
  export/typesetter.cpp
  export/worksheet.cpp
  lessons/answer_sheet.cpp
  lessons/block_text.cpp
  lessons/blocks.cpp
  lessons/checker.cpp
  lessons/fair_play.cpp
  lessons/feedback.cpp
  lessons/fields.cpp
  lessons/grade_table.cpp
  lessons/grader.cpp
  lessons/judge.cpp
  lessons/lecture.cpp
  lessons/lecture_files.cpp
  lessons/lecture_page.cpp
  lessons/lecture_reading.cpp
  lessons/lesson_file.cpp
  lessons/lesson_folder.cpp
  lessons/lesson_run.cpp
  lessons/lesson_writer.cpp
  lessons/pickable.cpp
  lessons/prose.cpp
  lessons/sections.cpp
  lessons/slips.cpp
  lessons/snapshot.cpp
  lessons/tricks.cpp
  library/glossary.cpp
  library/stages.cpp
  sessions/recovery.cpp
  window/caption_card.cpp
  window/cards.cpp
  window/compare_bar.cpp
  window/document.cpp
  window/export_commands.cpp
  window/export_dialog.cpp
  window/file_commands.cpp
  window/file_questions.cpp
  window/file_saving.cpp
  window/flags_bar.cpp
  window/flow_layout.cpp
  window/focus_ring.cpp
  window/gallery.cpp
  window/header.cpp
  window/keyboard.cpp
  window/keys_dialog.cpp
  window/lab_bar.cpp
  window/main_window.cpp
  window/notice.cpp
  window/offer_bar.cpp
  window/option_control.cpp
  window/option_panel.cpp
  window/options_dialog.cpp
  window/picture_card.cpp
  window/picture_pair.cpp
  window/preferences.cpp
  window/raw_pane.cpp
  window/recent_menu.cpp
  window/source_card.cpp
  window/source_pair.cpp
  window/status_banner.cpp
  window/step_list.cpp
  window/steps_card.cpp
  window/style.cpp
  window/surroundings.cpp
  window/tab_order.cpp
  workspace/face_words.cpp
  workspace/history.cpp
  workspace/pairing.cpp
  workspace/version.cpp
  workspace/workspace.cpp)
set_target_properties(passwalk_app PROPERTIES AUTOMOC ON)
passwalk_use_qt(passwalk_app)
target_link_libraries(passwalk_app
  PUBLIC passwalk_client
  PRIVATE tomlplusplus::tomlplusplus)

add_executable(passwalk-gui gui_main.cpp)
target_link_libraries(passwalk-gui PRIVATE passwalk_app)
target_compile_definitions(passwalk-gui PRIVATE QT_NO_KEYWORDS)

add_subdirectory(server)

add_executable(passwalk main.cpp)
target_link_libraries(passwalk PRIVATE passwalk_client)
target_link_options(passwalk PRIVATE LINKER:--as-needed)
target_compile_definitions(passwalk PRIVATE QT_NO_KEYWORDS PASSWALK_VERSION="${PROJECT_VERSION}")
add_dependencies(passwalk passwalk-engine passwalk-gui passwalk-serve)

# Resources are built into the program, so that it runs from anywhere.
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${resources}/examples/*)
qt_add_resources(passwalk_engine_client examples PREFIX / BASE ${resources} FILES ${examples})
file(GLOB_RECURSE content CONFIGURE_DEPENDS ${resources}/export/* ${resources}/glossary/*
  ${resources}/new/*)
qt_add_resources(passwalk_app content PREFIX / BASE ${resources} FILES ${resources}/style.qss
  ${resources}/stages.toml ${content})
file(GLOB_RECURSE course CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tutorials/*)
qt_add_resources(passwalk_app course PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${course})

qt_add_resources(passwalk_app manual PREFIX / BASE ${PROJECT_SOURCE_DIR}
  FILES ${PROJECT_SOURCE_DIR}/docs/keys.md ${PROJECT_SOURCE_DIR}/packaging/passwalk.svg)

find_path(BOOTSTRAP_ICONS play-fill.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)
set(icons caret-left-fill caret-right-fill pause-fill play-fill)
list(TRANSFORM icons REPLACE ".+" "${BOOTSTRAP_ICONS}/\\0.svg")
qt_add_resources(passwalk_app icons PREFIX /icons BASE ${BOOTSTRAP_ICONS} FILES ${icons})
