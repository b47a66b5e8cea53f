# What the games and the harness share to read users' settings: TOML, declared keys, and errors with their messages.
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

fairshot_module(config)
fairshot_optimise_lightly(fairshot_config)
target_link_libraries(fairshot_config PUBLIC fairshot::core
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
