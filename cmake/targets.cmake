# The compiler settings of our own targets. None of them reaches a program that links Fairshot.
function(fairshot_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON UNITY_BUILD_MODE GROUP)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  if(MSVC)
    # A unity build has many sections, and the sources are UTF-8. C4068 is for GCC's hints to unroll loops.
    target_compile_options(${target} PRIVATE /bigobj /utf-8 /permissive- /wd4068)
  else()
    # Without contraction, scalar code and every vector instruction set round alike.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
      -ffp-contract=off -fno-math-errno $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>
      $<$<BOOL:${FAIRSHOT_WERROR}>:-Werror>)
    # Objects do not depend on where the checkout is, so checkouts can share a compiler cache.
    target_compile_options(${target} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  endif()
  if(WIN32)
    # ENet includes windows.h, whose macros would replace std::min and std::max.
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC aligns Windows' stack to 16 bytes only, and still spills AVX registers there with aligned moves.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj -Wa,-muse-unaligned-vector-move)
  endif()
endfunction()

# For a target that does no hot work. -O1 compiles faster than a release's own level.
function(fairshot_optimise_lightly target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# Every source below the given folders, so that adding a file needs no edit here. The sources of one folder are compiled
# as one unit, which parses their headers and instantiates their templates once.
function(fairshot_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  foreach(source IN LISTS sources)
    # Highway includes a *_simd.cpp file once for each instruction set, so it must be compiled alone.
    if(NOT source MATCHES "_simd\\.cpp$")
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# A module above netcode. Its folder is its include root, which only the targets that link it see, so a dependency that
# is not declared fails to compile. For that, no two modules may have a top-level folder of the same name.
# INCLUDE or EXCLUDE, with a regular expression, takes only some of the folder's sources.
function(fairshot_module name)
  fairshot_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  if(ARGC EQUAL 3)
    list(FILTER sources ${ARGV1} REGEX "${ARGV2}")
  endif()
  add_library(fairshot_${name} STATIC ${sources})
  add_library(fairshot::${name} ALIAS fairshot_${name})
  target_include_directories(fairshot_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  fairshot_configure(fairshot_${name})
  fairshot_exportable(${name})
endfunction()

# For a target that includes Cap'n Proto. See capnp_clang.hpp.
function(fairshot_mend_capnp target scope)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND CapnProto_VERSION VERSION_LESS 0.10)
    target_compile_options(${target} ${scope} "SHELL:-include \"${PROJECT_SOURCE_DIR}/netcode/src/wire/capnp_clang.hpp\"")
  endif()
endfunction()
