# Builds hone::hone and hone::spirv-hone, for add_subdirectory and FetchContent. See docs/library.md.
cmake_minimum_required(VERSION 3.20)

# Sets a variable to the words that a makefile gives it, so that each fact stands in one place.
function(hone_read_make_variable makefile name)
  set(path "${CMAKE_CURRENT_SOURCE_DIR}/${makefile}")
  file(STRINGS "${path}" line REGEX "^${name} := ")
  if(NOT line MATCHES "^${name} := ([^$;]+)$")
    message(FATAL_ERROR "${path} does not set ${name} once, to plain words")
  endif()
  string(REPLACE " " ";" words "${CMAKE_MATCH_1}")
  set(${name} ${words} PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
endfunction()

hone_read_make_variable(Makefile VERSION)
hone_read_make_variable(Makefile ABI_VERSION)
hone_read_make_variable(Makefile LIBRARY_FOLDERS)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  if(CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
    message(FATAL_ERROR "A build here would overwrite the Makefile. Give a folder with -B.")
  endif()
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
endif()
project(hone VERSION ${VERSION} DESCRIPTION "A SPIR-V optimizer" LANGUAGES C)

include(tools/packaging/cmake/spirv-headers.cmake)
include(tools/packaging/cmake/spirv-tools.cmake)
include(tools/packaging/cmake/hide-internals.cmake)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF) # static names repeat between files

add_compile_definitions(_POSIX_C_SOURCE=200809L _DEFAULT_SOURCE "HONE_VERSION=\"${VERSION}\""
  "HEADERS_VERSION=\"${HEADERS_VERSION}\"")
include_directories(BEFORE . tools/libhone "${GENERATED}" "${HEADERS_COPY}")
# Folded floats must not depend on the parent's options, nor on fused multiplication and addition.
if(MSVC)
  add_compile_options(/fp:precise /utf-8)
else()
  add_compile_options(-fno-fast-math -ffp-contract=off -Wno-dangling-else)
endif()

find_package(Threads REQUIRED)
set(SYSTEM_LIBS Threads::Threads $<$<BOOL:${UNIX}>:m>)

# The library

list(TRANSFORM LIBRARY_FOLDERS APPEND "/*.c" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${patterns})
list(FILTER core_sources EXCLUDE REGEX "/spirv_tools/(plugin|loader|stub)\\.c$")
file(GLOB tools_sources tools/libhone/spirv_tools/*.c)
set_source_files_properties(${tools_sources} PROPERTIES COMPILE_DEFINITIONS "${TOOLS_DEFINITIONS}")

add_library(hone-core OBJECT ${core_sources} ${GRAMMAR_SOURCES})
target_compile_definitions(hone-core PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:HONE_BUILDING_DLL>)
hone_hide_internals(hone-core core_objects)

add_library(hone ${core_objects} ${TOOLS_SOURCE})
add_library(hone::hone ALIAS hone)
add_dependencies(hone hone-core)
set_target_properties(hone PROPERTIES SOVERSION ${ABI_VERSION})
target_link_libraries(hone PRIVATE ${TOOLS_LIBS} ${SYSTEM_LIBS})

# A folder of its own keeps the library's other headers out of a client's way.
configure_file(tools/libhone/hone.h include/hone.h COPYONLY)
target_include_directories(hone INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>")

# The program

file(GLOB program_sources CONFIGURE_DEPENDS tools/common/*.c tools/spirv-hone/*.c)
add_executable(spirv-hone ${program_sources})
add_executable(hone::spirv-hone ALIAS spirv-hone)
target_link_libraries(spirv-hone PRIVATE hone ${SYSTEM_LIBS})
# On Windows it starts at wmain, and needs as much stack as Linux gives.
if(MSVC)
  target_link_options(spirv-hone PRIVATE /STACK:8388608)
elseif(WIN32)
  target_link_options(spirv-hone PRIVATE -municode LINKER:--stack,8388608)
endif()
