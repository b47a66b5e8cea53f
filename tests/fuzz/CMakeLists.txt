# Each <name>_fuzz.cpp is a libFuzzer program under the `fuzz` preset: see scripts/fuzz. The other presets compile it
# without linking, so that it is linted and keeps up with the code.
option(FAIRSHOT_FUZZ "Link the fuzz targets with libFuzzer" OFF)
if(FAIRSHOT_FUZZ)
  # Sweeps decode nothing, and their coverage would draw a fuzzer to its slowest inputs. The sanitizers still check them.
  target_compile_options(fairshot_rewind_objects PRIVATE -fno-sanitize=fuzzer-no-link)
endif()

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM target)
  if(FAIRSHOT_FUZZ)
    add_executable(${target} ${source})
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${target} OBJECT ${source})
    target_compile_options(${target} PRIVATE -O0)
  endif()
  fairshot_configure(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE fairshot::netcode fairshot::testing fairshot_netcode_internals
    GTest::gtest)

  # A module is built for a target only if that includes one of its headers.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} headers REGEX "^#include \"")
  list(TRANSFORM headers REPLACE "^#include \"([^\"]+)\".*" "\\1")
  foreach(module config sim harness reports playground)
    foreach(header IN LISTS headers)
      if(EXISTS ${PROJECT_SOURCE_DIR}/${module}/${header})
        target_link_libraries(${target} PRIVATE fairshot::${module})
      endif()
    endforeach()
  endforeach()
endforeach()
