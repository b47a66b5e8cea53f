cmake_minimum_required(VERSION 3.25)
# Cap'n Proto's package needs C enabled.
project(fairshot VERSION 0.1.0 LANGUAGES C CXX)

option(FAIRSHOT_HARNESS "Build the games, the harness and the fairshot command" ${PROJECT_IS_TOP_LEVEL})
option(FAIRSHOT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FAIRSHOT_BENCHMARKS "Build the benchmarks, which need Embree and Bullet" OFF)
option(FAIRSHOT_WERROR "Treat warnings as errors" OFF)

include(cmake/targets.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(netcode)
if(FAIRSHOT_HARNESS)
  add_subdirectory(sim)
  add_subdirectory(harness)
  add_subdirectory(reports)
  add_subdirectory(harness/cli)
  if(FAIRSHOT_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
