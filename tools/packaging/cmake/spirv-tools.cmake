# Finds SPIRV-Tools, which this build links and does not load.
# Sets TOOLS_SOURCE, TOOLS_DEFINITIONS and TOOLS_LIBS.

set(HONE_SPIRV_TOOLS AUTO CACHE STRING "Whether hone uses SPIRV-Tools: ON, OFF, or AUTO if it is found")
set_property(CACHE HONE_SPIRV_TOOLS PROPERTY STRINGS AUTO ON OFF)

set(tools_dir tools/libhone/spirv_tools)
hone_read_make_variable(${tools_dir}/spirv_tools.mk TESTED_RELEASE)
hone_read_make_variable(${tools_dir}/spirv_tools.mk TOOLS_FEATURES)

set(tools_target "")
if(HONE_SPIRV_TOOLS)
  if(NOT TARGET SPIRV-Tools-static AND NOT TARGET SPIRV-Tools)
    find_package(SPIRV-Tools CONFIG QUIET HINTS ENV VULKAN_SDK)
  endif()
  if(TARGET SPIRV-Tools-static)
    set(tools_target SPIRV-Tools-static)
  elseif(TARGET SPIRV-Tools)
    set(tools_target SPIRV-Tools)
  elseif(NOT HONE_SPIRV_TOOLS STREQUAL "AUTO")
    message(FATAL_ERROR "HONE_SPIRV_TOOLS is ${HONE_SPIRV_TOOLS}, but SPIRV-Tools is not found. "
      "Add that project before hone, or put its prefix in CMAKE_PREFIX_PATH.")
  endif()
endif()

set(TOOLS_DEFINITIONS "TOOLS_TESTED_RELEASE=\"${TESTED_RELEASE}\"")
set(TOOLS_LIBS ${tools_target})
if(NOT tools_target)
  message(STATUS "hone: without SPIRV-Tools, so without assembly text")
  set(TOOLS_SOURCE ${tools_dir}/stub.c)
  list(APPEND TOOLS_DEFINITIONS "TOOLS_RELEASE=\"none\"")
  return()
endif()

hone_find_include_folder(tools_includes ${tools_target} spirv-tools/libspirv.h)
message(STATUS "hone: the target ${tools_target}, with ${tools_includes}")
set(TOOLS_SOURCE ${tools_dir}/plugin.c)
# Its targets do not tell their version.
list(APPEND TOOLS_DEFINITIONS "TOOLS_RELEASE=\"unknown\"")

file(READ "${tools_includes}/spirv-tools/libspirv.h" tools_header)
foreach(feature IN LISTS TOOLS_FEATURES)
  if(NOT tools_header MATCHES "${feature}")
    list(APPEND TOOLS_DEFINITIONS TOOLS_LACK_${feature})
  endif()
endforeach()

# An archive needs C++'s runtime, which CMake links only for a project that has enabled C++.
get_target_property(tools_type ${tools_target} TYPE)
if(tools_type STREQUAL "STATIC_LIBRARY" AND NOT CMAKE_CXX_COMPILER_LOADED AND NOT MSVC)
  list(APPEND TOOLS_LIBS $<IF:$<PLATFORM_ID:Darwin,iOS,Android,FreeBSD>,c++,stdc++>)
endif()
