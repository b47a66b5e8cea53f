find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

fairshot_module(playground)
fairshot_optimise_lightly(fairshot_playground)
target_link_libraries(fairshot_playground PUBLIC fairshot::reports nlohmann_json::nlohmann_json
  PRIVATE Boost::headers fmt::fmt fairshot_libsodium Threads::Threads)
