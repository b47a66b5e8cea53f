# fairshot::plugin, which a user's plug-in links, and what a program needs in order to load one.

# Builds between two releases share a version, so a plug-in is tied to the public headers' text as well.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/netcode/include/fairshot/*.hpp
  ${PROJECT_SOURCE_DIR}/netcode/testing/include/fairshot/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(digest "")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(SHA1 digest "${digest}${text}")
endforeach()
string(SUBSTRING ${digest} 0 8 digest)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/public/fairshot/plugin_release.h
  CONTENT "#pragma once\n#define FAIRSHOT_PLUGIN_RELEASE \"${PROJECT_VERSION} (headers ${digest})\"\n")

add_library(fairshot_plugin INTERFACE)
add_library(fairshot::plugin ALIAS fairshot_plugin)
target_compile_features(fairshot_plugin INTERFACE cxx_std_20)
target_include_directories(fairshot_plugin INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/netcode/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/netcode/testing/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/public>)
fairshot_exportable(plugin)

# Lets plug-ins call the whole of the static libraries in `program`. Nothing else is exported, so that the program's other
# code, and its copy of any third-party template, never stands in for a plug-in's own.
function(fairshot_host_plugins program)
  if(BUILD_SHARED_LIBS)
    return()
  endif()
  foreach(library core sessions transports testing)
    set_property(TARGET ${program} PROPERTY LINK_LIBRARY_OVERRIDE_fairshot_${library} WHOLE_ARCHIVE)
  endforeach()
  foreach(prefix _ZN8 _ZNK8 _ZTIN8 _ZTVN8)
    target_link_options(${program} PRIVATE "LINKER:--export-dynamic-symbol=${prefix}fairshot*")
  endforeach()
  foreach(module config games sim harness reports)
    target_link_options(${program} PRIVATE "LINKER:--exclude-libs=$<TARGET_FILE_NAME:fairshot_${module}>")
  endforeach()
endfunction()
