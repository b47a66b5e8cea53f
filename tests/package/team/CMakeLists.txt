# A team's own repository, as docs/examples expects it. See ../team-ci.
cmake_minimum_required(VERSION 3.25)
project(my_game LANGUAGES CXX)

find_package(fairshot REQUIRED COMPONENTS plugin)
add_library(my_game MODULE plugin.cpp)
target_link_libraries(my_game PRIVATE fairshot::plugin)
