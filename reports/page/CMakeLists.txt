# Bundles the pages' TypeScript into one generated source, the only one that an edit here recompiles. Node and tsc look
# for packages beside the files that import them, so both work on a copy in the build tree.
find_program(FAIRSHOT_NODE NAMES node nodejs REQUIRED)
find_program(FAIRSHOT_NPM npm REQUIRED)

set(package_files .npmrc package.json package-lock.json)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
foreach(file IN LISTS package_files ITEMS bundle.mjs tsconfig.json)
  configure_file(${file} ${file} COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/LICENSE LICENSE COPYONLY)

# Only the tests need the type checker and the browser's driver.
set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${installed} DEPENDS ${package_files}
  COMMAND ${FAIRSHOT_NPM} ci --$<IF:$<BOOL:${FAIRSHOT_TESTS}>,include,omit>=dev --prefer-offline --loglevel=error
  COMMENT "Installing the pages' npm packages" VERBATIM)
add_custom_target(fairshot_page_packages DEPENDS ${installed})

add_custom_command(OUTPUT bundles.c++ BYPRODUCTS npm.txt DEPENDS ${PROJECT_SOURCE_DIR}/LICENSE
    bundle.mjs tsconfig.json package-lock.json ${page_sources}
  COMMAND ${CMAKE_COMMAND} -E rm -rf src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/src src
  COMMAND ${FAIRSHOT_NODE} bundle.mjs bundles.c++
  COMMENT "Bundling the pages" VERBATIM)
add_library(fairshot_page_bundles OBJECT ${CMAKE_CURRENT_BINARY_DIR}/bundles.c++)
add_dependencies(fairshot_page_bundles fairshot_page_packages)
fairshot_configure(fairshot_page_bundles)
target_include_directories(fairshot_page_bundles PRIVATE ..)

add_custom_target(fairshot_page_check COMMAND ${FAIRSHOT_NPM} run --silent check COMMENT "Checking the pages' types")
add_dependencies(fairshot_page_check fairshot_page_bundles)
