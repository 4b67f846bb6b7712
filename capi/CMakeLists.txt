# Gives the targets hitreg::static and hitreg::shared. As the top project it also builds the example.
cmake_minimum_required(VERSION 3.21)
project(hitreg C CXX)

set(HITREG_LIBRARY_DIR "" CACHE PATH "A folder that holds the built libraries. If it is empty, cargo builds them.")
option(HITREG_TESTS "Build the tests of the C interface, which need cJSON and POSIX threads." OFF)

if(HITREG_LIBRARY_DIR)
  set(built "${HITREG_LIBRARY_DIR}")
else()
  if(DEFINED ENV{CARGO_TARGET_DIR})
    set(cargo_target "$ENV{CARGO_TARGET_DIR}")
  else()
    set(cargo_target "${CMAKE_CURRENT_SOURCE_DIR}/../target")
  endif()
  cmake_path(ABSOLUTE_PATH cargo_target NORMALIZE)
  set(built "${cargo_target}/release")
endif()
set(static_library "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}hitreg_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  # Cargo gives a DLL no prefix, even where the compiler's own have one.
  set(shared_library "${built}/hitreg_c.dll")
  if(MINGW)
    set(import_library "${built}/libhitreg_c.dll.a")
  else()
    set(import_library "${built}/hitreg_c.dll.lib")
  endif()
else()
  set(shared_library "${built}/${CMAKE_SHARED_LIBRARY_PREFIX}hitreg_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
endif()

add_library(hitreg::static STATIC IMPORTED GLOBAL)
add_library(hitreg::shared SHARED IMPORTED GLOBAL)
set_target_properties(hitreg::static PROPERTIES IMPORTED_LOCATION "${static_library}")
set_target_properties(hitreg::shared PROPERTIES
  IMPORTED_LOCATION "${shared_library}"
  IMPORTED_IMPLIB "${import_library}"
  IMPORTED_NO_SONAME TRUE)
target_include_directories(hitreg::static INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_include_directories(hitreg::shared INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")

# What Rust's standard library needs.
if(WIN32)
  target_link_libraries(hitreg::static INTERFACE kernel32 ntdll userenv ws2_32 dbghelp)
else()
  target_link_libraries(hitreg::static INTERFACE pthread m ${CMAKE_DL_LIBS})
endif()

if(NOT HITREG_LIBRARY_DIR)
  find_program(HITREG_CARGO cargo REQUIRED)
  add_custom_target(hitreg-cargo
    COMMAND "${HITREG_CARGO}" build --release --package hitreg-c --target-dir "${cargo_target}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    BYPRODUCTS "${static_library}" "${shared_library}" ${import_library}
    USES_TERMINAL)
  add_dependencies(hitreg::static hitreg-cargo)
  add_dependencies(hitreg::shared hitreg-cargo)
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
  endif()
  set(CMAKE_C_STANDARD 99)
  set(CMAKE_C_EXTENSIONS OFF)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_EXTENSIONS OFF)
  if(HITREG_TESTS)
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror)
    add_subdirectory(tests)
  endif()
  add_executable(hitreg-example example/main.cpp)
  target_compile_definitions(hitreg-example PRIVATE WEAPON_FILE="${CMAKE_CURRENT_SOURCE_DIR}/example/weapons.toml")
  target_link_libraries(hitreg-example PRIVATE hitreg::static)
endif()
