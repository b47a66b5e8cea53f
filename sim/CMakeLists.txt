find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

fairshot_module(sim)
target_link_libraries(fairshot_sim PUBLIC fairshot::netcode
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus PkgConfig::highway)
