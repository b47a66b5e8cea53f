# Bundles the pages' TypeScript into one generated source, the only one that an edit here recompiles.
find_program(FAIRSHOT_NODE NAMES node nodejs REQUIRED)
find_program(FAIRSHOT_NPM npm REQUIRED)

set(installed ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${installed} DEPENDS package.json package-lock.json
  COMMAND ${FAIRSHOT_NPM} ci --include=dev --prefer-offline --loglevel=error
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Installing the pages' npm packages")
add_custom_target(fairshot_page_packages DEPENDS ${installed})

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT bundles.c++ DEPENDS bundle.mjs tsconfig.json package-lock.json ${page_sources}
  COMMAND ${FAIRSHOT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.mjs ${CMAKE_CURRENT_BINARY_DIR}/bundles.c++
  COMMENT "Bundling the pages")
add_library(fairshot_page_bundles OBJECT ${CMAKE_CURRENT_BINARY_DIR}/bundles.c++)
add_dependencies(fairshot_page_bundles fairshot_page_packages)
fairshot_configure(fairshot_page_bundles)
target_include_directories(fairshot_page_bundles PRIVATE ..)
