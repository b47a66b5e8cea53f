# A game that takes Fairshot through FetchContent, with no build type, and checks that its own settings are left alone.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES C CXX)
enable_testing()
if(FAIRSHOT_INSTALL)
  include(GNUInstallDirs)
endif()

get_property(cache_before DIRECTORY PROPERTY CACHE_VARIABLES)
include(FetchContent)
FetchContent_Declare(fairshot GIT_REPOSITORY ${URL} GIT_TAG main OVERRIDE_FIND_PACKAGE)
FetchContent_MakeAvailable(fairshot)

# What is left is CMake's own bookkeeping, and where netcode's four dependencies were found.
get_property(added DIRECTORY PROPERTY CACHE_VARIABLES)
list(REMOVE_ITEM added ${cache_before})
list(FILTER added EXCLUDE REGEX "^(FETCHCONTENT_|GIT_|fairshot_(BINARY_DIR|SOURCE_DIR|IS_TOP_LEVEL|DIR)$)")
list(FILTER added EXCLUDE REGEX "fairshot_(enet|highway|libsodium)|PKG_CONFIG|PkgConfig")
list(FILTER added EXCLUDE REGEX "^(enet|highway|hwy|libsodium|unofficial-enet|unofficial-sodium)_DIR$")
# Cap'n Proto's own package looks for all of these.
list(FILTER added EXCLUDE REGEX "CapnProto|CAPNP|capnp|kj|OPENSSL|OpenSSL|LIBATOMIC|Threads|PTHREAD|^prefix_result$")
if(added OR CMAKE_BUILD_TYPE OR CMAKE_PROJECT_VERSION OR TARGET fairshot::harness)
  message(FATAL_ERROR "Fairshot changed its parent. New in the cache: ${added}")
endif()

add_subdirectory(${EXAMPLES}/tutorial tutorial)
