cmake_minimum_required(VERSION 3.25)
project(rewind LANGUAGES CXX)

find_package(fairshot 0.1 REQUIRED COMPONENTS rewind)

add_executable(rewind main.cpp)
target_link_libraries(rewind PRIVATE fairshot::rewind)

enable_testing()
add_test(NAME rewind COMMAND rewind)
