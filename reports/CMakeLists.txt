find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

fairshot_module(reports)
fairshot_optimise_lightly(fairshot_reports)
target_link_libraries(fairshot_reports PUBLIC fairshot::harness
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml)

add_subdirectory(page)
target_sources(fairshot_reports PRIVATE $<TARGET_OBJECTS:fairshot_page_bundles>)

find_package(CapnProto CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(fairshot_reports PRIVATE $<LINK_ONLY:CapnProto::capnp> ZLIB::ZLIB)
fairshot_mend_capnp(fairshot_reports PRIVATE)
