find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(tbb REQUIRED IMPORTED_TARGET tbb)
find_library(csv_library csv REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/plugin.cmake)
fairshot_module(harness)
target_link_libraries(fairshot_harness PUBLIC fairshot::config fairshot::netcode fairshot::operations fairshot::testing
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
          PkgConfig::xxhash PkgConfig::re2 PkgConfig::tbb ZLIB::ZLIB ${csv_library})
target_link_libraries(fairshot_harness PUBLIC fairshot::plugin PRIVATE ${CMAKE_DL_LIBS})
# Boost.Math otherwise works out long doubles as the program starts, which aborts a plug-in's run under Valgrind.
target_compile_definitions(fairshot_harness PRIVATE BOOST_MATH_NO_LONG_DOUBLE_MATH_FUNCTIONS)
set_property(SOURCE compare/results/build_identity.cpp PROPERTY COMPILE_DEFINITIONS
  FAIRSHOT_VERSION="${PROJECT_VERSION}"
  FAIRSHOT_TOOLCHAIN="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")

# Recordings. Sources include their schema as "generated/recording.capnp.h".
find_package(CapnProto CONFIG REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
set(CAPNPC_SRC_PREFIX ${CMAKE_CURRENT_SOURCE_DIR}/play/recording)
set(CAPNPC_OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR}/include/generated)
file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
capnp_generate_cpp(recording_source recording_header play/recording/recording.capnp)
add_custom_target(fairshot_recording_schema DEPENDS ${recording_header})
add_dependencies(fairshot_schemas fairshot_recording_schema)
add_dependencies(fairshot_harness fairshot_recording_schema)
target_sources(fairshot_harness PRIVATE ${recording_source})
target_link_libraries(fairshot_harness PRIVATE $<LINK_ONLY:CapnProto::capnp> PkgConfig::zstd)
target_include_directories(fairshot_harness PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
fairshot_mend_capnp(fairshot_harness PRIVATE)
