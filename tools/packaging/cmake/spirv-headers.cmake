# Finds SPIRV-Headers, and generates the grammar's tables from them.
# Sets HEADERS_COPY, HEADERS_VERSION, GENERATED and GRAMMAR_SOURCES.

# The first include folder of `target` that holds `file`.
function(hone_find_include_folder result target file)
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  foreach(folder IN LISTS folders)
    string(REGEX REPLACE "^\\$<BUILD_INTERFACE:|>$" "" folder "${folder}")
    if(EXISTS "${folder}/${file}")
      set(${result} "${folder}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "No include folder of the target ${target} holds ${file}")
endfunction()

set(grammar spirv/unified1/spirv.core.grammar.json)
if(TARGET SPIRV-Headers::SPIRV-Headers)
  hone_find_include_folder(HEADERS_DIR SPIRV-Headers::SPIRV-Headers ${grammar})
elseif(TARGET SPIRV-Headers)
  hone_find_include_folder(HEADERS_DIR SPIRV-Headers ${grammar})
else()
  # They are the same for every platform, so a cross build may take the host's.
  find_path(HONE_SPIRV_HEADERS_DIR ${grammar} HINTS ENV VULKAN_SDK PATH_SUFFIXES include
    DOC "The folder that holds SPIRV-Headers' spirv/" CMAKE_FIND_ROOT_PATH_BOTH)
  set(HEADERS_DIR "${HONE_SPIRV_HEADERS_DIR}")
  if(NOT EXISTS "${HEADERS_DIR}/${grammar}")
    message(FATAL_ERROR "hone needs SPIRV-Headers. Add that project before hone, or install it, "
      "or set HONE_SPIRV_HEADERS_DIR to the folder that holds ${grammar}.")
  endif()
endif()

file(STRINGS "${HEADERS_DIR}/${grammar}" numbers
  REGEX "^  \"(major_version|minor_version|revision)\" *:")
string(REGEX REPLACE "^[^0-9]*([0-9]+)[^0-9]+([0-9]+)[^0-9]+([0-9]+).*" "SPIR-V \\1.\\2 revision \\3"
  HEADERS_VERSION "${numbers}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${HEADERS_DIR}/${grammar}")
message(STATUS "hone: ${HEADERS_VERSION}, from ${HEADERS_DIR}")

# A cross compiler must not see the host's C library, which may be in the same folder.
set(HEADERS_COPY "${CMAKE_CURRENT_BINARY_DIR}/spirv-headers")
file(GLOB headers RELATIVE "${HEADERS_DIR}" "${HEADERS_DIR}/spirv/unified1/*.h")
foreach(header IN LISTS headers)
  configure_file("${HEADERS_DIR}/${header}" "${HEADERS_COPY}/${header}" COPYONLY)
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(GENERATED "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(GRAMMAR_SOURCES "${GENERATED}/grammar_names.h" "${GENERATED}/grammar_tables.c")
set(generator generate_grammar.py newer_names.txt effects.txt)
list(TRANSFORM generator PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/ir/grammar/")
add_custom_command(OUTPUT ${GRAMMAR_SOURCES}
  COMMAND Python3::Interpreter ${generator} "${HEADERS_DIR}/spirv/unified1" "${GENERATED}"
  DEPENDS ${generator} "${HEADERS_DIR}/${grammar}"
  VERBATIM)
