# A project that fetches ours from REPOSITORY, and optimizes SHADER as part of its build.
cmake_minimum_required(VERSION 3.20)
project(fetching C)

if(OWN_DEPENDENCIES)
  find_package(SPIRV-Headers REQUIRED)
  find_package(SPIRV-Tools REQUIRED)
  # So that hone can have them from the targets alone.
  set(CMAKE_DISABLE_FIND_PACKAGE_SPIRV-Tools ON)
  set(HONE_SPIRV_HEADERS_DIR nowhere)
endif()

include(FetchContent)
FetchContent_Declare(hone GIT_REPOSITORY "${REPOSITORY}" GIT_TAG trial)
FetchContent_MakeAvailable(hone)

add_executable(client ../project/client.c namesakes.c)
target_link_libraries(client PRIVATE hone::hone)

add_custom_command(OUTPUT optimized.spv
  COMMAND hone::spirv-hone -O "${SHADER}" -o optimized.spv
  DEPENDS "${SHADER}" hone::spirv-hone
  VERBATIM)
add_custom_target(shaders ALL DEPENDS optimized.spv)
