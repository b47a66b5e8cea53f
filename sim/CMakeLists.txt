find_package(fmt REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

# fairshot::games is what a game would ship. It does not link fairshot::testing, so it cannot use Playable or Options.
fairshot_module(games EXCLUDE "/playable/[^/]*$")
target_link_libraries(fairshot_games PUBLIC fairshot::config fairshot::core PRIVATE fmt::fmt PkgConfig::highway)
# fairshot::sim adds the playable/ folders: bots, options and exhibits.
fairshot_module(sim INCLUDE "/playable/[^/]*$")
target_link_libraries(fairshot_sim PUBLIC fairshot::games fairshot::testing PRIVATE fmt::fmt)

# The data files become string literals, so that the program needs nothing beside it.
file(GLOB_RECURSE data_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} data/*.toml)
set(literals "")
foreach(data_file IN LISTS data_files)
  file(READ ${PROJECT_SOURCE_DIR}/${data_file} text)
  string(APPEND literals "{\"${data_file}\", R\"toml(${text})toml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${data_file})
endforeach()
file(CONFIGURE OUTPUT generated/built_in_data.inc CONTENT "@literals@" @ONLY)
target_include_directories(fairshot_games PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
