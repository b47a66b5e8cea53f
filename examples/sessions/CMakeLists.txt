cmake_minimum_required(VERSION 3.25)
project(sessions LANGUAGES CXX)

find_package(fairshot 0.1 REQUIRED COMPONENTS netcode)

# The tutorial's game in sealed sessions, over three kinds of transport.
add_library(match STATIC match.cpp)
target_link_libraries(match PUBLIC fairshot::netcode)

enable_testing()
foreach(program over_enet over_udp own_transport)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE match)
  add_test(NAME ${program} COMMAND ${program})
endforeach()

add_executable(duel_host duel_host.cpp)
target_link_libraries(duel_host PRIVATE fairshot::netcode)
