find_package(Boost REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# The command is a program, and also a library for games that need a runtime of their own. They differ in their entries.
fairshot_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER sources EXCLUDE REGEX "/(library_)?main\\.cpp$")
add_library(fairshot_cli OBJECT ${sources})
target_compile_definitions(fairshot_cli PRIVATE FAIRSHOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(fairshot_cli PUBLIC fairshot::sim fairshot::harness fairshot::reports fairshot::playground
  Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)

add_executable(fairshot main.cpp)
add_executable(fairshot::fairshot ALIAS fairshot)
add_library(fairshot_command SHARED library_main.cpp)
foreach(target IN ITEMS fairshot_cli fairshot fairshot_command)
  fairshot_configure(${target})
  fairshot_optimise_lightly(${target})
endforeach()
foreach(target IN ITEMS fairshot fairshot_command)
  target_link_libraries(${target} PRIVATE fairshot_cli)
  fairshot_host_plugins(${target})
endforeach()
# A plug-in in C calls the C API.
target_link_options(fairshot PRIVATE LINKER:--export-dynamic-symbol=fairshot_*)
target_link_options(fairshot_command PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_property(TARGET fairshot_command PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The build tree has the layout of an installation, in which the two find each other and the scenarios.
set_target_properties(fairshot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_target_properties(fairshot_command PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/fairshot)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/fairshot)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenarios ${PROJECT_BINARY_DIR}/share/fairshot/scenarios SYMBOLIC)
