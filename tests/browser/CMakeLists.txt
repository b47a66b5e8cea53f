# Each NAME.test.mjs drives the pages in headless Chromium, and is the test Browser.NAME.
file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME Browser.${name} COMMAND ${FAIRSHOT_NODE} --test ${script})
  set_tests_properties(Browser.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT FAIRSHOT=$<TARGET_FILE:fairshot>)
endforeach()
