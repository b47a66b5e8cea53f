cmake_minimum_required(VERSION 3.25)
project(fairshot_c_example C)

find_package(fairshot REQUIRED)

add_executable(duel duel.c)
set_target_properties(duel PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(duel PRIVATE fairshot::netcode)

enable_testing()
add_test(NAME duel COMMAND duel)
