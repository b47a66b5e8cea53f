# The proof of the gate: see docs/guides/testing-fairshot.md.
add_executable(false_alarms false_alarms.cpp)
fairshot_configure(false_alarms)
set_target_properties(false_alarms PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(false_alarms PRIVATE fairshot::harness fmt::fmt)

add_test(NAME PlantedFaults.StillApply COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/plant --check)
