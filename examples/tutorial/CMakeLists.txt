cmake_minimum_required(VERSION 3.25)
project(duel LANGUAGES CXX)

find_package(fairshot 0.1 REQUIRED COMPONENTS netcode)

add_executable(duel main.cpp)
target_link_libraries(duel PRIVATE fairshot::netcode)

enable_testing()
add_test(NAME duel COMMAND duel)
