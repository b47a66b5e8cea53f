cmake_minimum_required(VERSION 3.25)
project(fairshot_c_plugin LANGUAGES C DESCRIPTION "The tutorial's duel as a plug-in")

find_package(fairshot REQUIRED COMPONENTS plugin)

add_library(duel MODULE duel.c)
set_target_properties(duel PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(duel PRIVATE fairshot::plugin m)

enable_testing()
add_test(NAME verify COMMAND fairshot::fairshot verify --plugin $<TARGET_FILE:duel> --set duration_s=5)
