find_package(fmt REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

fairshot_module(sim)
target_link_libraries(fairshot_sim PUBLIC fairshot::config fairshot::core fairshot::testing
  PRIVATE fmt::fmt PkgConfig::highway)

# The data files become string literals, so that the program needs nothing beside it.
file(GLOB_RECURSE data_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} data/*.toml)
set(literals "")
foreach(data_file IN LISTS data_files)
  file(READ ${PROJECT_SOURCE_DIR}/${data_file} text)
  string(APPEND literals "{\"${data_file}\", R\"toml(${text})toml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${data_file})
endforeach()
file(CONFIGURE OUTPUT generated/built_in_data.inc CONTENT "@literals@" @ONLY)
target_include_directories(fairshot_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
