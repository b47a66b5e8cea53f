# fairshot::operations: what a dedicated server needs around its rooms. Unlike fairshot::netcode, it starts threads and
# reads the clock, and it needs a POSIX system.
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)

fairshot_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(fairshot_operations STATIC ${sources})
add_library(fairshot::operations ALIAS fairshot_operations)
fairshot_configure(fairshot_operations)
fairshot_optimise_lightly(fairshot_operations)
target_include_directories(fairshot_operations PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(fairshot_operations PUBLIC fairshot::netcode
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads prometheus-cpp::core Boost::headers)
fairshot_exportable(operations)
