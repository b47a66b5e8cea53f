# What scripts/csharp-check needs beside the C# itself.

# The shared library, linked from the objects that the static ones already have, with the C++ twin of the tests' game.
add_library(csharp_native SHARED twin.cpp)
fairshot_configure(csharp_native)
target_include_directories(csharp_native PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/netcode/include)
foreach(part IN ITEMS rewind core sessions transports)
  target_link_libraries(csharp_native PRIVATE $<TARGET_OBJECTS:fairshot_${part}_objects> fairshot_${part}_internals)
  add_dependencies(csharp_native fairshot_${part}_objects)
endforeach()
set_target_properties(csharp_native PROPERTIES OUTPUT_NAME fairshot_netcode CXX_VISIBILITY_PRESET hidden)
target_link_options(csharp_native PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/netcode/exports.map)

add_executable(csharp_duel_host ${PROJECT_SOURCE_DIR}/examples/sessions/duel_host.cpp)
target_link_libraries(csharp_duel_host PRIVATE fairshot::netcode)
