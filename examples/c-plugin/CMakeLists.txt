cmake_minimum_required(VERSION 3.16)
project(fairshot_c_plugin LANGUAGES C)

find_package(fairshot REQUIRED COMPONENTS plugin)
add_library(duel MODULE duel.c)
target_link_libraries(duel PRIVATE fairshot::plugin m)
