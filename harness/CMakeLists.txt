find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
find_library(csv_library csv REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/plugin.cmake)
fairshot_module(harness)
target_link_libraries(fairshot_harness PUBLIC fairshot::netcode
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json Threads::Threads tomlplusplus::tomlplusplus
          PkgConfig::xxhash PkgConfig::icu PkgConfig::re2 ${csv_library})
target_link_libraries(fairshot_harness PUBLIC fairshot::plugin PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE results/build_identity.cpp PROPERTY COMPILE_DEFINITIONS FAIRSHOT_VERSION="${PROJECT_VERSION}"
  FAIRSHOT_TOOLCHAIN="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
