find_package(Boost REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

fairshot_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(fairshot ${sources})
add_executable(fairshot::fairshot ALIAS fairshot)
fairshot_configure(fairshot)
fairshot_optimise_lightly(fairshot)
set_target_properties(fairshot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The command finds its scenarios in the build tree as it does once installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/fairshot)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenarios ${PROJECT_BINARY_DIR}/share/fairshot/scenarios SYMBOLIC)
target_compile_definitions(fairshot PRIVATE FAIRSHOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(fairshot PRIVATE fairshot::sim fairshot::harness fairshot::reports fairshot::playground
  Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)
fairshot_host_plugins(fairshot)
