find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

set(FAIRSHOT_OUTSIDE_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Other people's traces and ballistic tables. The tests that need them skip when the folder is absent.")

include(programs.cmake)

function(fairshot_tests module)
  fairshot_test_programs(targets ${module} ${ARGN} fmt::fmt)
  foreach(target IN LISTS targets)
    # Paths come through the environment, so that objects do not depend on where the checkout is.
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES TIMEOUT 600
      ENVIRONMENT FAIRSHOT_OUTSIDE_DATA=${FAIRSHOT_OUTSIDE_DATA})
    if(module STREQUAL "cli")
      add_dependencies(${target} fairshot)
    endif()
  endforeach()
endfunction()

fairshot_tests(netcode fairshot::netcode fairshot::testing fairshot_netcode_internals)
fairshot_tests(sim fairshot::sim)
fairshot_tests(harness fairshot::harness fairshot::sim nlohmann_json::nlohmann_json)
fairshot_tests(reports fairshot::reports fairshot::sim nlohmann_json::nlohmann_json)
fairshot_tests(operations fairshot::operations fairshot::testing nlohmann_json::nlohmann_json)
fairshot_tests(playground fairshot::playground fairshot::harness fairshot::sim nlohmann_json::nlohmann_json)
fairshot_tests(cli nlohmann_json::nlohmann_json)
add_subdirectory(c_api)
add_subdirectory(faults)
add_subdirectory(libraries)

add_library(toy_plugin MODULE support/toy_plugin.cpp)
fairshot_configure(toy_plugin)
target_link_libraries(toy_plugin PRIVATE fairshot::plugin)
add_dependencies(test_cli_plugin toy_plugin)
add_subdirectory(soak)

# Many game engines are built without exceptions or RTTI, and must be able to include every public header.
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/netcode/include/fairshot/*.hpp
  ${PROJECT_SOURCE_DIR}/netcode/testing/include/fairshot/*.hpp ${PROJECT_SOURCE_DIR}/operations/include/fairshot/*.hpp)
list(TRANSFORM public_headers REPLACE "^.*/([^/]+)$" "#include <fairshot/\\1>\n")
list(JOIN public_headers "" includes)
file(CONFIGURE OUTPUT public_headers.cpp CONTENT "${includes}")
add_library(public_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/public_headers.cpp)
fairshot_configure(public_headers)
target_compile_options(public_headers PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(public_headers PRIVATE fairshot::netcode fairshot::operations fairshot::testing)

add_test(NAME uncarried_members COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
  -I${PROJECT_SOURCE_DIR}/netcode/include ${CMAKE_CURRENT_SOURCE_DIR}/netcode/uncarried_members.cpp)
string(REPEAT "error: [^\n]*fairshot::field cannot carry.*" 10 one_refusal_each)
set_tests_properties(uncarried_members PROPERTIES PASS_REGULAR_EXPRESSION "${one_refusal_each}")

if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  # Instrumented code is slow to optimise, and these do little work.
  foreach(module reports operations playground cli)
    target_compile_options(fairshot_${module} PRIVATE -O0)
  endforeach()
else()
  add_subdirectory(browser)
  add_subdirectory(docs)
endif()
# Their scripts build these. Linting keeps them up with the code.
if(FAIRSHOT_BENCHMARKS)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
add_subdirectory(csharp EXCLUDE_FROM_ALL)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)
add_subdirectory(platforms/crossplay EXCLUDE_FROM_ALL)
