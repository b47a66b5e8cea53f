# The soak: see docs/guides/testing-fairshot.md.
find_package(Boost REQUIRED COMPONENTS program_options)

add_library(soak_rig STATIC chat_check.cpp convergence.cpp once.cpp random_scenario.cpp watch.cpp
  ${PROJECT_SOURCE_DIR}/cli/built_in_games.cpp)
fairshot_configure(soak_rig)
target_include_directories(soak_rig PUBLIC ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(soak_rig PUBLIC fairshot::harness fairshot::sim fmt::fmt PRIVATE fairshot_netcode_internals)

add_executable(soak main.cpp)
fairshot_configure(soak)
set_target_properties(soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(soak PRIVATE soak_rig Boost::program_options)

add_executable(test_soak checks_test.cpp)
fairshot_configure(test_soak)
target_compile_options(test_soak PRIVATE -O0)
target_link_libraries(test_soak PRIVATE soak_rig GTest::gmock GTest::gtest_main)
gtest_discover_tests(test_soak DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

add_test(NAME Soak.RandomScenarios COMMAND soak --count 20)
add_test(NAME Soak.LongMatch COMMAND soak --hours 0.15)
