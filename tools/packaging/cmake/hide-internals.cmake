# Sets `result` to the objects of `target`. For an ELF archive they become one, in which only hone_*
# is global, so that no internal name clashes with a client's. A shared library hides them anyway.
function(hone_hide_internals target result)
  set(objects "$<TARGET_OBJECTS:${target}>")
  if(BUILD_SHARED_LIBS OR NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT CMAKE_OBJCOPY)
    set(${result} "${objects}" PARENT_SCOPE)
    return()
  endif()

  # objcopy cannot edit the symbols of intermediate code.
  set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_compile_options(${target} PRIVATE -fno-lto)

  # Options such as -m32 matter here, but those that instrument would link their runtimes in.
  separate_arguments(machine NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
  list(FILTER machine EXCLUDE REGEX "^-(f|-?coverage)")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
    list(APPEND machine "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
  endif()

  set(joined "${CMAKE_CURRENT_BINARY_DIR}/${target}-$<CONFIG>${CMAKE_C_OUTPUT_EXTENSION}")
  add_custom_command(OUTPUT "${joined}"
    COMMAND "${CMAKE_C_COMPILER}" ${machine} -r -nostdlib -o "${joined}" "${objects}"
    COMMAND "${CMAKE_OBJCOPY}" --wildcard "--keep-global-symbol=hone_*" "${joined}"
    DEPENDS "${objects}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()
