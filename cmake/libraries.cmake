# A static library needs its private dependencies when a program is linked, but only their library files, and no
# headers. This works out those files, so that the installed package, the .pc files and the .deb all follow
# from target_link_libraries.

# The files and plain names behind `ARGN`, through imported and interface targets.
function(fairshot_library_files result)
  set(found "")
  set(config Release)
  if(CMAKE_BUILD_TYPE)
    set(config ${CMAKE_BUILD_TYPE})
  endif()
  # Conan names each library for one configuration only.
  string(REGEX REPLACE "\\$<\\$<CONFIG:${config}>:([^<>]*)>" "\\1" items "${ARGN}")
  string(REGEX REPLACE "\\$<\\$<CONFIG:[^<>]*>:[^<>]*>" "" items "${items}")
  string(TOUPPER ${config} config)
  foreach(item IN LISTS items)
    string(REGEX REPLACE "^(\\$<LINK_ONLY:)+([^<>]*)>+$" "\\2" item "${item}")
    if(TARGET "${item}")
      get_target_property(type ${item} TYPE)
      if(type MATCHES "^(STATIC|SHARED|UNKNOWN)_LIBRARY$")
        get_target_property(file ${item} LOCATION_${config})
        list(APPEND found ${file})
      endif()
      get_property(next TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
      fairshot_library_files(next ${next})
      list(APPEND found ${next})
    elseif(item MATCHES "^(-l)?([^-$>][^>]*)$")
      list(APPEND found ${CMAKE_MATCH_2})
    endif()
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# What a linker's -l calls each of the files in `ARGN`.
function(fairshot_library_names result)
  list(TRANSFORM ARGN REPLACE "^.*/(lib)?([^/]+)\\.(so|a|dll|dylib|lib|tbd)(\\.[0-9.]+)?$" "\\2")
  list(TRANSFORM ARGN REPLACE "(\\.dll|\\.[0-9.]+|-[0-9]+\\.[0-9.]+)$" "")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# Sorts what fairshot_<name> passes on into FAIRSHOT_MODULES, which are ours, and FAIRSHOT_LIBRARIES. Once installed, it
# reaches the second through fairshot::<name>_libraries, which fairshot-config.cmake makes.
function(fairshot_sort_links name)
  get_property(links TARGET fairshot_${name} PROPERTY INTERFACE_LINK_LIBRARIES)
  set(interface "")
  set(modules "")
  set(outside "")
  foreach(link IN LISTS links)
    if(link MATCHES "^(\\$<LINK_ONLY:)?fairshot::([a-z_]+)>?$")
      list(APPEND modules ${CMAKE_MATCH_2})
      list(APPEND interface ${link})
    else()
      list(APPEND outside ${link})
      list(APPEND interface "$<BUILD_INTERFACE:${link}>")
    endif()
  endforeach()
  fairshot_library_files(libraries ${outside})
  # The last mention stands, so that each library still comes before those that it needs.
  list(REVERSE libraries)
  list(REMOVE_DUPLICATES libraries)
  list(REVERSE libraries)
  list(APPEND interface "$<INSTALL_INTERFACE:$<LINK_ONLY:fairshot::${name}_libraries>>")
  set_target_properties(fairshot_${name} PROPERTIES EXPORT_NAME ${name} INTERFACE_LINK_LIBRARIES "${interface}"
    FAIRSHOT_MODULES "${modules}" FAIRSHOT_LIBRARIES "${libraries}")
endfunction()

# Lets cmake/install.cmake install fairshot_<name>. Call it in the target's own folder, the only one that sees the
# imported targets that it links. The work waits until the end of that folder.
function(fairshot_exportable name)
  if(FAIRSHOT_INSTALL)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL fairshot_sort_links ${name})")
  endif()
endfunction()
