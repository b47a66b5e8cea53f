# The library's tests without the harness, for any platform. CTest runs each program whole, since an emulator is slow to
# start.
find_package(GTest CONFIG REQUIRED)
include(../programs.cmake)

# The tests reach past what a shared library exports, so they link its objects.
add_library(netcode_objects STATIC)
foreach(part rewind core sessions transports testing)
  target_sources(netcode_objects PRIVATE $<TARGET_OBJECTS:fairshot_${part}_objects>)
  target_link_libraries(netcode_objects PUBLIC fairshot_${part}_internals)
endforeach()
target_include_directories(netcode_objects PUBLIC ${PROJECT_SOURCE_DIR}/netcode/include)

fairshot_test_programs(programs netcode netcode_objects)
foreach(program IN LISTS programs)
  add_test(NAME ${program} COMMAND ${program} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_library(c_fort STATIC ../support/c_fort.c)
target_compile_options(c_fort PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
target_link_libraries(c_fort PRIVATE netcode_objects)
target_link_libraries(test_netcode_c PRIVATE c_fort)
# These tests replace ENet's socket functions, which a static ENet has in one object with others that they need.
if(MINGW)
  target_link_options(test_netcode_session PRIVATE LINKER:--allow-multiple-definition)
endif()

add_subdirectory(crossplay)
