find_package(CapnProto CONFIG REQUIRED)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

file(GLOB schemas CONFIGURE_DEPENDS src/wire/*.capnp)
set(CAPNPC_SRC_PREFIX ${CMAKE_CURRENT_SOURCE_DIR}/src)
set(CAPNPC_OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
capnp_generate_cpp(schema_sources schema_headers ${schemas})
add_custom_target(fairshot_schemas DEPENDS ${schema_headers})

# The library's private headers, for its own sources, tests and fuzzers.
add_library(fairshot_netcode_internals INTERFACE)
target_include_directories(fairshot_netcode_internals INTERFACE src)
target_include_directories(fairshot_netcode_internals SYSTEM INTERFACE ${CAPNPC_OUTPUT_DIR})
target_link_libraries(fairshot_netcode_internals INTERFACE
  CapnProto::capnp PkgConfig::enet PkgConfig::highway PkgConfig::sodium)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND CapnProto_VERSION VERSION_LESS 0.10)
  target_compile_options(fairshot_netcode_internals INTERFACE
    "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/src/wire/capnp_clang.hpp")
endif()

fairshot_sources(sources src)
add_library(fairshot_netcode ${sources} ${schema_sources})
add_library(fairshot::netcode ALIAS fairshot_netcode)
add_dependencies(fairshot_netcode fairshot_schemas)
fairshot_configure(fairshot_netcode)
set_target_properties(fairshot_netcode PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(fairshot_netcode PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(fairshot_netcode PRIVATE fairshot_netcode_internals)
