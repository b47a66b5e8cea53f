# These show that fairshot.h is strict C99, and that a C program can play through it.
add_executable(c_example ${PROJECT_SOURCE_DIR}/examples/c/duel.c)
add_library(c_fort STATIC ../support/c_fort.c)
add_library(c_duel_plugin MODULE ${PROJECT_SOURCE_DIR}/examples/c-plugin/duel.c)
foreach(target IN ITEMS c_example c_fort c_duel_plugin)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -pedantic-errors -Wall -Wextra -Wstrict-prototypes -Werror -ffp-contract=off)
endforeach()
target_link_libraries(c_example PRIVATE fairshot::netcode)
target_link_libraries(c_fort PRIVATE fairshot::netcode)
target_link_libraries(c_duel_plugin PRIVATE fairshot::plugin m)
add_test(NAME c_example COMMAND c_example)
target_link_libraries(test_netcode_c PRIVATE c_fort)

add_library(cpp_duel_plugin MODULE duel_plugin.cpp)
fairshot_configure(cpp_duel_plugin)
target_link_libraries(cpp_duel_plugin PRIVATE fairshot::plugin)
add_dependencies(test_cli_plugin c_duel_plugin cpp_duel_plugin)

# That the tests of tests/netcode/c leave no part of the C API out. Both checks read what GCC and its tools write.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  return()
endif()

# Those tests again, on a copy of the C API that counts its calls. It precedes the libraries, so it displaces their own.
get_property(sources TARGET fairshot_netcode_internals PROPERTY C_API_SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP c_api)
add_executable(c_api_counted ${sources} $<TARGET_OBJECTS:test_netcode_c>)
fairshot_configure(c_api_counted)
target_compile_options(c_api_counted PRIVATE -O0 --coverage)
target_link_options(c_api_counted PRIVATE --coverage)
target_link_libraries(c_api_counted PRIVATE c_fort fairshot::netcode fairshot::testing fairshot_netcode_internals
  GTest::gmock GTest::gtest_main fmt::fmt)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -dumpversion OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
find_program(FAIRSHOT_GCOV NAMES gcov-${version} gcov NAMES_PER_DIR HINTS ${compiler_folder} REQUIRED)
add_test(NAME CApi.TestsExecuteEveryFunction
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/every-function ${FAIRSHOT_GCOV} $<TARGET_FILE:c_api_counted>
    $<TARGET_FILE:fairshot_core> $<TARGET_FILE:fairshot_sessions> $<TARGET_FILE:fairshot_transports>)

add_executable(c_api_size_of size_of.c)
target_compile_options(c_api_size_of PRIVATE -g -fno-eliminate-unused-debug-types)
target_link_libraries(c_api_size_of PRIVATE fairshot::netcode)
add_test(NAME CApi.GivesEveryStructsSize
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/every-struct $<TARGET_FILE:c_api_size_of> $<TARGET_OBJECTS:c_api_size_of>)
