# The compiler settings of our own targets. None of them reaches a program that links Fairshot.
function(fairshot_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  if(NOT MSVC)
    # Without contraction, scalar code and every vector instruction set round alike.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
      -ffp-contract=off -fno-math-errno -fno-semantic-interposition $<$<BOOL:${FAIRSHOT_WERROR}>:-Werror>)
  endif()
  if(WIN32)
    # ENet includes windows.h, whose macros would replace std::min and std::max.
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
endfunction()

# Every source below the given folders, so that adding a file needs no edit here.
function(fairshot_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  # Highway includes a *_simd.cpp file once for each instruction set, so it must be compiled alone.
  set(simd ${sources})
  list(FILTER simd INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${simd} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# A module above netcode. Its headers are included as "<module>/...", through a folder that shows no other module, so
# that a dependency which is not declared fails to compile.
function(fairshot_module name)
  fairshot_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  list(FILTER sources EXCLUDE REGEX "/harness/cli/")
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
  add_library(fairshot_${name} STATIC ${sources})
  add_library(fairshot::${name} ALIAS fairshot_${name})
  target_include_directories(fairshot_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
  fairshot_configure(fairshot_${name})
  fairshot_exportable(${name})
endfunction()

# Sources above netcode that include Cap'n Proto. See capnp_clang.hpp.
function(fairshot_capnp_sources)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND CapnProto_VERSION VERSION_LESS 0.10)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS
      -include ${PROJECT_SOURCE_DIR}/netcode/src/wire/capnp_clang.hpp)
  endif()
endfunction()
