# The two ends of the match that scripts/platform-check scores. They keep the compiler's own treatment of floats, as a
# game would, so on Arm they fuse multiplications and additions.
foreach(side client server)
  add_executable(crossplay_${side} ${side}.cpp)
  target_include_directories(crossplay_${side} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(crossplay_${side} PRIVATE fairshot::netcode)
endforeach()
if(CMAKE_CROSSCOMPILING)
  set_property(TARGET crossplay_server PROPERTY EXCLUDE_FROM_ALL ON)
endif()
