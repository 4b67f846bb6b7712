find_library(CJSON cjson REQUIRED)

add_executable(hitreg-scenes scenes.c)
target_link_libraries(hitreg-scenes PRIVATE hitreg::static "${CJSON}")

add_executable(hitreg-engine engine.c)
target_compile_definitions(hitreg-engine PRIVATE REPOSITORY="${PROJECT_SOURCE_DIR}/..")
target_link_libraries(hitreg-engine PRIVATE hitreg::shared m)

add_executable(hitreg-tests fixture.c answers.c bad_arguments.c ends.c)
target_compile_definitions(hitreg-tests PRIVATE REPOSITORY="${PROJECT_SOURCE_DIR}/..")
target_link_libraries(hitreg-tests PRIVATE hitreg::shared pthread m)
