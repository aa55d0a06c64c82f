# Configures only if find_package grants and refuses what it should.
cmake_minimum_required(VERSION 3.20)
project(requests C)

find_package(hone REQUIRED)
set(version ${hone_VERSION})

function(expect wanted)
  find_package(hone ${ARGN} QUIET PATHS ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH)
  if(wanted STREQUAL "found" AND NOT hone_FOUND OR wanted STREQUAL "refused" AND hone_FOUND)
    message(SEND_ERROR "find_package(hone ${ARGN}) should be ${wanted}")
  endif()
endfunction()

expect(found 0.0.1)
expect(found ${version} EXACT)
expect(found 0.0.1...${version})
expect(found ${version}...<99)
expect(refused 99)
expect(refused 0.0.1 EXACT)
expect(refused 0.0.1...0.0.2)
expect(refused 0.0.1...<${version})
expect(refused 98...99)

expect(found COMPONENTS hone spirv-hone)
expect(found OPTIONAL_COMPONENTS unheard-of)
expect(refused COMPONENTS hone unheard-of)
