# A program of its own, which only scripts/bench builds, so that nothing else needs or links ns-3.
find_library(ns3_core ns3-core)
if(NOT ns3_core)
  return()
endif()
add_executable(fairshot_bench_ns3 EXCLUDE_FROM_ALL ns3_links.cpp)
fairshot_configure(fairshot_bench_ns3)
target_include_directories(fairshot_bench_ns3 PRIVATE ${PROJECT_SOURCE_DIR}/tests)
# Debian's pkg-config files for ns-3 name development packages that it does not depend on.
target_link_libraries(fairshot_bench_ns3 PRIVATE ${ns3_core} ns3-network ns3-point-to-point ns3-internet)
