find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

set(FAIRSHOT_OUTSIDE_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Other people's traces and ballistic tables. The tests that need them skip when the folder is absent.")

# One program for each folder tests/<module>/<area>, named test_<module>_<area>.
function(fairshot_tests module)
  file(GLOB areas LIST_DIRECTORIES true CONFIGURE_DEPENDS ${module}/*)
  foreach(folder IN LISTS areas)
    fairshot_sources(sources ${folder})
    if(NOT sources)
      continue()
    endif()
    cmake_path(GET folder FILENAME area)
    set(target test_${module}_${area})
    add_executable(${target} ${sources})
    fairshot_configure(${target})
    # Test bodies compile in half the time unoptimised. The work is in the libraries.
    target_compile_options(${target} PRIVATE -O0)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main fmt::fmt)
    # Paths come through the environment, so that objects do not depend on where the checkout is.
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES TIMEOUT 600
      ENVIRONMENT FAIRSHOT_OUTSIDE_DATA=${FAIRSHOT_OUTSIDE_DATA})
    if(module STREQUAL "cli")
      add_dependencies(${target} fairshot)
    endif()
  endforeach()
endfunction()

fairshot_tests(netcode fairshot::netcode fairshot_netcode_internals)
fairshot_tests(sim fairshot::sim)
fairshot_tests(harness fairshot::harness fairshot::sim nlohmann_json::nlohmann_json)
fairshot_tests(reports fairshot::reports nlohmann_json::nlohmann_json)
fairshot_tests(cli nlohmann_json::nlohmann_json)
add_subdirectory(faults)

if(FAIRSHOT_BENCHMARKS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/bench/CMakeLists.txt)
  add_subdirectory(bench)
endif()
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/CMakeLists.txt)
  add_subdirectory(fuzz)
endif()
