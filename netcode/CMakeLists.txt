function(fairshot_configure_netcode target)
  fairshot_configure(${target})
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  if(WIN32 AND BUILD_SHARED_LIBS)
    target_compile_definitions(${target} PRIVATE FAIRSHOT_BUILDING_DLL)
  endif()
  if(MINGW AND FAIRSHOT_WERROR)
    # This build stands in for MSVC, which has none of GCC's extensions to the language.
    target_compile_options(${target} PRIVATE -pedantic-errors)
  endif()
endfunction()

# A part is compiled once, and its objects can go into several libraries. fairshot_<part>_internals gives its private
# headers and its dependencies, to its own sources and to tests.
function(fairshot_part part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(fairshot_${part}_internals INTERFACE)
  target_link_libraries(fairshot_${part}_internals INTERFACE ${arg_USES})
  add_library(fairshot_${part}_objects OBJECT ${arg_SOURCES})
  fairshot_configure_netcode(fairshot_${part}_objects)
  target_link_libraries(fairshot_${part}_objects PRIVATE fairshot_${part}_internals)
endfunction()

# fairshot::<name>, of the objects of PARTS, or with none, only a name for the libraries that it LINKS.
function(fairshot_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC" "EXPORTS" "PARTS;LINKS")
  set(target fairshot_${name})
  if(NOT arg_PARTS)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${arg_LINKS})
  else()
    if(arg_STATIC)
      set(BUILD_SHARED_LIBS OFF)
    endif()
    add_library(${target})
    fairshot_configure_netcode(${target})
    foreach(part IN LISTS arg_PARTS)
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:fairshot_${part}_objects>)
      target_link_libraries(${target} PRIVATE fairshot_${part}_internals)
    endforeach()
    target_link_libraries(${target} PUBLIC ${arg_LINKS})
    if(BUILD_SHARED_LIBS)
      fairshot_share(${target} ${CMAKE_CURRENT_SOURCE_DIR}/${arg_EXPORTS})
    endif()
  endif()
  add_library(fairshot::${name} ALIAS ${target})
  fairshot_exportable(${name})
endfunction()

function(fairshot_share target exports)
  # Before 1.0, a minor release may break the ABI.
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(WIN32)
    target_compile_definitions(${target} INTERFACE FAIRSHOT_DLL)
    # The name that MSVC would give it, and that .NET looks for.
    set_target_properties(${target} PROPERTIES PREFIX "")
  elseif(NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${exports})
  endif()
endfunction()

# Sets `result` to the source that is generated from `schema`. Sources include "<schema>.h".
function(fairshot_schema result schema)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/${schema}.c++ ${folder}/${schema}.h DEPENDS src/${schema}
    COMMAND ${CAPNP_EXECUTABLE} compile -o ${CAPNPC_CXX_EXECUTABLE}:${folder} -I ${CAPNP_INCLUDE_DIRECTORY}
      --src-prefix ${CMAKE_CURRENT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/src/${schema} VERBATIM)
  target_sources(fairshot_schemas PRIVATE ${folder}/${schema}.h)
  set(${result} ${folder}/${schema}.c++ PARENT_SCOPE)
endfunction()

# fairshot::rewind: history and sweeps, for a game with its own netcode.
fairshot_find_highway()
fairshot_sources(rewind_sources src/history src/sweep)
fairshot_part(rewind SOURCES ${rewind_sources} USES fairshot_highway)
target_include_directories(fairshot_rewind_internals INTERFACE src)
fairshot_library(rewind STATIC PARTS rewind)
if(FAIRSHOT_REWIND_ONLY)
  return()
endif()

# fairshot::core: the server and the client, which take and give bytes. It has no sockets and no cryptography.
fairshot_find_capnproto()
add_custom_target(fairshot_schemas)
fairshot_sources(session_sources src/session)
fairshot_sources(transport_sources src/transport)
fairshot_sources(core_sources src)
list(REMOVE_ITEM core_sources ${rewind_sources} ${session_sources} ${transport_sources})
# The C API is compiled apart, so that a C++ program links none of it, and the test of its coverage can displace it.
file(GLOB c_api_sources CONFIGURE_DEPENDS src/c/*.cpp src/*/c_*.cpp)
set_source_files_properties(${c_api_sources} PROPERTIES UNITY_GROUP c)
fairshot_schema(protocol_source wire/protocol.capnp)
fairshot_part(core SOURCES ${core_sources} ${protocol_source} USES fairshot_rewind_internals fairshot_capnproto)
add_dependencies(fairshot_core_internals fairshot_schemas)
target_include_directories(fairshot_core_internals SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(fairshot_core_internals INTERFACE $<$<BOOL:${FAIRSHOT_VALIDATE}>:FAIRSHOT_VALIDATE>)
fairshot_mend_capnp(fairshot_core_internals INTERFACE)
fairshot_library(core PARTS rewind core EXPORTS exports.map)

# fairshot::testing: bots, exhibits and cheats, which a game does not ship. Cheats forge packets with the core's codecs.
# A shared core hides those, so a shared fairshot::testing has a hidden copy.
fairshot_sources(testing_sources testing)
fairshot_part(testing SOURCES ${testing_sources} USES fairshot_core_internals)
target_include_directories(fairshot_testing_internals INTERFACE testing testing/include)
if(BUILD_SHARED_LIBS)
  fairshot_library(testing PARTS rewind core testing LINKS fairshot::core EXPORTS testing/exports.map)
else()
  fairshot_library(testing PARTS testing LINKS fairshot::core)
endif()
target_include_directories(fairshot_testing PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/testing/include>)
if(FAIRSHOT_CORE_ONLY)
  return()
endif()

# fairshot::sessions seals packets and seats players, and fairshot::transports carries packets over ENet.
fairshot_find_enet()
fairshot_find_libsodium()
fairshot_schema(session_source session/session.capnp)
fairshot_part(sessions SOURCES ${session_sources} ${session_source}
  USES fairshot_core_internals fairshot_libsodium)
fairshot_part(transports SOURCES ${transport_sources}
  USES fairshot_core_internals fairshot_enet fairshot_libsodium)
if(WIN32)
  target_link_libraries(fairshot_transports_internals INTERFACE ws2_32 winmm)
endif()

# fairshot::netcode is the sum of the three. When it is shared it is one file, which other languages can load by name.
if(BUILD_SHARED_LIBS)
  fairshot_library(netcode PARTS rewind core sessions transports EXPORTS exports.map)
  fairshot_library(sessions LINKS fairshot::netcode)
  fairshot_library(transports LINKS fairshot::netcode)
else()
  fairshot_library(sessions PARTS sessions LINKS fairshot::core)
  fairshot_library(transports PARTS transports LINKS fairshot::core)
  fairshot_library(netcode LINKS fairshot::sessions fairshot::transports fairshot::core)
endif()
add_library(fairshot_netcode_internals INTERFACE)
target_link_libraries(fairshot_netcode_internals INTERFACE fairshot_sessions_internals fairshot_transports_internals)
set_property(TARGET fairshot_netcode_internals PROPERTY C_API_SOURCES ${c_api_sources})
