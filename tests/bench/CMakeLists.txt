find_package(benchmark REQUIRED)
find_package(embree 3 REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)

# One program from every source here. Each *_bench.cpp registers its own benchmarks.
fairshot_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER sources EXCLUDE REGEX "/bench/ns3/")
add_executable(fairshot_bench ${sources} ${PROJECT_SOURCE_DIR}/cli/built_in_games.cpp)
fairshot_configure(fairshot_bench)
target_include_directories(fairshot_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(fairshot_bench PRIVATE c_fort fairshot::netcode fairshot_netcode_internals fairshot::sim
  fairshot::harness benchmark::benchmark fmt::fmt embree PkgConfig::bullet)
add_subdirectory(ns3)
