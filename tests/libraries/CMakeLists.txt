# What each library may hold and need, checked on the built files.

# Links every object of a library with only what it declares, so a call into any other library fails the build.
file(CONFIGURE OUTPUT empty_main.cpp CONTENT "int main() {}\n")
foreach(name rewind core sessions transports testing)
  add_executable(whole_${name} ${CMAKE_CURRENT_BINARY_DIR}/empty_main.cpp)
  target_link_libraries(whole_${name} PRIVATE fairshot_${name})
  set_property(TARGET whole_${name} PROPERTY LINK_LIBRARY_OVERRIDE_fairshot_${name} WHOLE_ARCHIVE)
  # Keeps each declared library in the program's list, even if nothing calls it.
  target_link_options(whole_${name} PRIVATE LINKER:--no-as-needed)
endforeach()

function(library_lacks name)
  add_test(NAME Libraries.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lacks $<TARGET_FILE:fairshot_${name}>
    $<TARGET_FILE:whole_${name}> ${ARGN})
endfunction()
library_lacks(rewind sockets cryptography testing capnp)
library_lacks(core sockets cryptography testing)
library_lacks(sessions sockets testing)
library_lacks(transports testing)

# Each pattern must find its kind where it is known to be, or the checks above would prove nothing.
function(library_has name kind)
  add_test(NAME Libraries.${name}_has_${kind} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lacks $<TARGET_FILE:fairshot_${name}>
    $<TARGET_FILE:whole_${name}> ${kind})
  set_tests_properties(Libraries.${name}_has_${kind} PROPERTIES PASS_REGULAR_EXPRESSION "must have no ${kind}")
endfunction()
library_has(transports sockets)
library_has(sessions cryptography)
library_has(testing testing)
library_has(core capnp)
