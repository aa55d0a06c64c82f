cmake_minimum_required(VERSION 3.20)
project(client C)

find_package(hone 0.1 REQUIRED)

add_executable(client client.c)
target_link_libraries(client PRIVATE hone::hone)
hone_add_shaders(client SOURCES shaders/fill.frag FLAGS --verify OUTPUT_DIRECTORY spirv)
