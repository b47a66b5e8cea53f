cmake_minimum_required(VERSION 3.25)
project(warehouse LANGUAGES CXX)

find_package(fairshot REQUIRED COMPONENTS plugin harness)
find_package(Bullet REQUIRED)
find_package(GTest REQUIRED)

# The game is compiled once, for the plug-in and for the tests. fairshot::plugin gives headers and no library.
add_library(game OBJECT ace.cpp physics.cpp robot.cpp skeleton.cpp warehouse.cpp)
set_target_properties(game PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(game SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(game PUBLIC fairshot::plugin PRIVATE ${BULLET_LIBRARIES})

add_library(warehouse MODULE plugin.cpp)
target_link_libraries(warehouse PRIVATE game)

add_executable(warehouse_test warehouse_test.cpp)
target_link_libraries(warehouse_test PRIVATE game fairshot::harness GTest::gtest_main)

enable_testing()
add_test(NAME harness_api COMMAND warehouse_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME verify_plugin COMMAND fairshot::fairshot verify --plugin $<TARGET_FILE:warehouse> --set duration_s=10)
add_test(NAME run_plugin
  COMMAND fairshot::fairshot run ${PROJECT_SOURCE_DIR}/scenarios/lossy.toml --plugin $<TARGET_FILE:warehouse>)
