# A game that has its own sockets, and takes the core alone.
cmake_minimum_required(VERSION 3.25)
project(core_user LANGUAGES CXX)

find_package(fairshot REQUIRED COMPONENTS core)
add_executable(duel ${EXAMPLES}/tutorial/main.cpp)
target_link_libraries(duel PRIVATE fairshot::core)

enable_testing()
add_test(NAME duel COMMAND duel)
