# Read by CPack, once for each kind of package.
if(CPACK_FAIRSHOT_MISSING_NOTICES)
  list(JOIN CPACK_FAIRSHOT_MISSING_NOTICES ", " missing)
  message(FATAL_ERROR "A package must carry its dependencies' licences, and these were not found: ${missing}")
endif()

# dpkg-shlibdeps finds what the binaries need in order to run; this adds the -dev packages that the static libraries need
# in order to link. Those of the harness alone are recommended, not required.
function(packages_of result)
  set(packages "")
  foreach(name IN LISTS ARGN)
    execute_process(COMMAND ${CPACK_FAIRSHOT_COMPILER} -print-file-name=lib${name}.so
      OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT IS_ABSOLUTE ${file} OR name STREQUAL "atomic")
      continue()  # It comes with the compiler or the C library.
    endif()
    cmake_path(NORMAL_PATH file)
    execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^[^:]+" owner ${owner})
    list(APPEND packages ${owner})
  endforeach()
  list(REMOVE_DUPLICATES packages)
  set(${result} ${packages} PARENT_SCOPE)
endfunction()

if(CPACK_GENERATOR STREQUAL "DEB")
  packages_of(required ${CPACK_FAIRSHOT_LIBRARIES})
  packages_of(recommended ${CPACK_FAIRSHOT_ALL_LIBRARIES})
  list(REMOVE_ITEM recommended ${required})
  list(JOIN required ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
endif()
