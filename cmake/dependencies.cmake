# The library's four dependencies. Each becomes the target fairshot_<name>, from the first of these that has it: a CMake
# package, as Conan, vcpkg or its own build writes one, then pkg-config, then a plain search for its header and library.

# fairshot_find(<name> PACKAGES <package> <target>... MODULE <pkg-config's name> HEADER <file> LIBRARIES <name>...)
# It is a macro, so that the variables of a package reach the caller.
macro(fairshot_find name)
  cmake_parse_arguments(_find "" "MODULE;HEADER" "PACKAGES;LIBRARIES" ${ARGN})
  add_library(fairshot_${name} INTERFACE IMPORTED GLOBAL)
  set(_find_done FALSE)
  while(_find_PACKAGES AND NOT _find_done)
    list(POP_FRONT _find_PACKAGES _find_package _find_target)
    find_package(${_find_package} CONFIG QUIET)
    if(${_find_package}_FOUND AND TARGET ${_find_target})
      fairshot_use_package(${name} ${_find_package} ${_find_target})
      set(_find_done TRUE)
    endif()
  endwhile()
  if(NOT _find_done)
    fairshot_use_files(${name} ${_find_MODULE} ${_find_HEADER} ${_find_LIBRARIES})
  endif()
  fairshot_library_files(_find_files fairshot_${name})
  set_property(TARGET fairshot_${name} PROPERTY FAIRSHOT_LIBRARIES ${_find_files})
endmacro()

function(fairshot_use_package name package target)
  target_link_libraries(fairshot_${name} INTERFACE ${target})
  # The installed package asks for the same one, which knows each configuration's files. The system's own need no asking.
  foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    cmake_path(IS_PREFIX folder "${${package}_DIR}" NORMALIZE is_system)
    if(is_system)
      return()
    endif()
  endforeach()
  fairshot_library_files(files ${target})
  fairshot_library_names(libraries ${files})
  foreach(library IN LISTS libraries)
    set_property(GLOBAL APPEND_STRING PROPERTY FAIRSHOT_PROVIDERS "set(_fairshot_${library}_provider ${package} ${target})\n")
  endforeach()
endfunction()

function(fairshot_use_files name module header)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(fairshot_${name} QUIET IMPORTED_TARGET ${module})
  endif()
  if(TARGET PkgConfig::fairshot_${name})
    target_link_libraries(fairshot_${name} INTERFACE PkgConfig::fairshot_${name})
    return()
  endif()

  string(CONCAT advice "Install its development package, or add its prefix to CMAKE_PREFIX_PATH. "
    "docs/guides/linking.md gives the commands for apt, vcpkg, Conan and Homebrew.")
  find_path(fairshot_${name}_INCLUDE_DIR ${header})
  if(NOT fairshot_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "Fairshot needs ${name}, and ${header} was not found. ${advice}")
  endif()
  target_include_directories(fairshot_${name} INTERFACE ${fairshot_${name}_INCLUDE_DIR})
  foreach(library IN LISTS ARGN)
    find_library(fairshot_${name}_${library}_LIBRARY NAMES ${library} lib${library})
    if(NOT fairshot_${name}_${library}_LIBRARY)
      message(FATAL_ERROR "Fairshot needs ${name}, and the library '${library}' was not found. ${advice}")
    endif()
    target_link_libraries(fairshot_${name} INTERFACE ${fairshot_${name}_${library}_LIBRARY})
  endforeach()
endfunction()

# Conan's package comes first where the names differ, since a system may have the other one too.
macro(fairshot_find_highway)
  fairshot_find(highway PACKAGES highway highway::hwy hwy hwy::hwy MODULE libhwy HEADER hwy/highway.h LIBRARIES hwy)
endmacro()

macro(fairshot_find_enet)
  fairshot_find(enet PACKAGES enet enet::enet unofficial-enet unofficial::enet::enet
    MODULE libenet HEADER enet/enet.h LIBRARIES enet)
endmacro()

macro(fairshot_find_libsodium)
  fairshot_find(libsodium PACKAGES libsodium libsodium::libsodium unofficial-sodium unofficial-sodium::sodium
    MODULE libsodium HEADER sodium.h LIBRARIES sodium)
endmacro()

# Also finds the schema compiler, unless the package has named it.
macro(fairshot_find_capnproto)
  fairshot_find(capnproto PACKAGES CapnProto CapnProto::capnp MODULE capnp HEADER capnp/message.h LIBRARIES capnp kj)
  find_program(CAPNP_EXECUTABLE capnp REQUIRED)
  find_program(CAPNPC_CXX_EXECUTABLE capnpc-c++ REQUIRED)
  find_path(CAPNP_INCLUDE_DIRECTORY capnp/c++.capnp HINTS ${fairshot_capnproto_INCLUDE_DIRS} REQUIRED)
endmacro()
