cmake_minimum_required(VERSION 3.25)
project(dedicated LANGUAGES CXX)

find_package(fairshot 0.2 REQUIRED COMPONENTS operations)

add_executable(duel_server duel_server.cpp)
target_link_libraries(duel_server PRIVATE fairshot::operations)

enable_testing()
add_test(NAME duel_server COMMAND duel_server 1)
set_tests_properties(duel_server PROPERTIES PASS_REGULAR_EXPRESSION "\"event\":\"shut_down\"")
