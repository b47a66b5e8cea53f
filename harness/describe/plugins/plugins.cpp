#include "describe/plugins/plugins.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/files.hpp"
#include "fairshot/game_makers.hpp"
#include "fairshot/plugin.hpp"
#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

constexpr std::size_t max_plugin_bytes = std::size_t{4} << 30;
constexpr std::string_view own_plugin_mark = FAIRSHOT_PLUGIN_MARK, plugin_mark_start = FAIRSHOT_PLUGIN_MARK_START;

/// What a plug-in in C exports.
constexpr const char *c_abi_function = "fairshot_plugin_abi", *c_games_function = "fairshot_plugin_games";

/// `source` is where some games came from, as a command line names it.
[[noreturn]] void refuse_games(const std::string& source, std::string_view complaint) {
  throw InputError(fmt::format("{}: {}", source, complaint));
}

[[noreturn]] void refuse_plugin(const std::string& file, std::string_view complaint) {
  refuse_games("--plugin " + file, complaint);
}

/// Loading a library runs its constructors, and one that was cut short crashes the loader, so its bytes are judged
/// first.
void check_plugin_bytes(const std::string& file, std::string_view bytes) {
  ElfW(Ehdr) header;
  if (bytes.size() < sizeof header || !bytes.starts_with(ELFMAG)) refuse_plugin(file, "it is not a shared library");
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.e_ehsize != sizeof header) refuse_plugin(file, "it was built for another kind of processor");
  if (header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize > bytes.size()) {
    refuse_plugin(file, "the file is cut short");
  }
  if (bytes.find(std::string(own_plugin_mark) + '\0') != std::string_view::npos) return;
  const std::size_t start = bytes.find(plugin_mark_start);
  if (start == std::string_view::npos) {
    if (bytes.find(c_games_function) != std::string_view::npos) return;
    refuse_plugin(file, "it is no Fairshot plug-in: it has no FAIRSHOT_PLUGIN or FAIRSHOT_C_PLUGIN");
  }
  const std::string_view theirs = bytes.substr(start + plugin_mark_start.size(), 100);
  refuse_plugin(file,
                fmt::format("it was built for Fairshot {}, and this is {}; build it again",
                            theirs.substr(0, theirs.find('\0')), own_plugin_mark.substr(plugin_mark_start.size())));
}

bool is_game_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  });
}

/// A game that cannot be made is bad input, like a built-in game's bad data file.
GameMaker with_named_failure(const GameMaker& game, const std::string& source) {
  return {game.name, [game, source](const MatchSetup& setup, Options& world) {
            try {
              return game.make(setup, world);
            } catch (...) {
              refuse_games(source, fmt::format("the game '{}' could not be made: {}", game.name, thrown_text()));
            }
          }};
}

using GameLister = std::function<void(std::vector<GameMaker>& games)>;

GameLister game_lister(const std::string& file, void* library) {
  const auto abi = reinterpret_cast<std::uint32_t (*)()>(dlsym(library, c_abi_function));
  const auto list = reinterpret_cast<const fairshot_maker_def* (*)(std::size_t*)>(dlsym(library, c_games_function));
  if (abi == nullptr || list == nullptr) {
    const auto* plugin = static_cast<const Plugin*>(dlsym(library, "fairshot_plugin"));
    if (plugin != nullptr && plugin->mark == own_plugin_mark) return plugin->add_games;
    refuse_plugin(file, fmt::format("it exports neither this release's fairshot_plugin, nor both {} and {}",
                                    c_abi_function, c_games_function));
  }
  if (abi() != FAIRSHOT_ABI_VERSION) {
    refuse_plugin(file, fmt::format("it was built for version {} of the C ABI, and this is {}; build it again", abi(),
                                    FAIRSHOT_ABI_VERSION));
  }
  return [list](std::vector<GameMaker>& games) {
    std::size_t count = 0;
    const fairshot_maker_def* makers = list(&count);
    games = game_makers(makers, count);
  };
}

class PluginLoader {
 public:
  explicit PluginLoader(std::span<const GameMaker> taken) {
    for (const GameMaker& game : taken) origins_.emplace(game.name, "built in");
  }

  void load(const std::string& file) {
    if (std::error_code error; !std::filesystem::is_regular_file(file, error)) {
      refuse_plugin(file, error ? error.message() : "it is not a file");
    }
    const std::string bytes = read_file(file, max_plugin_bytes);
    check_plugin_bytes(file, bytes);
    void* library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) refuse_plugin(file, fmt::format("it cannot be loaded: {}", dlerror()));
    if (!libraries_.insert(library).second) return;
    const GameLister list_games = game_lister(file, library);
    add_to_build(bytes);
    // A thin plug-in may keep its game in another library. Those that it brought in follow it in the loader's list.
    link_map* loaded = nullptr;
    dlinfo(library, RTLD_DI_LINKMAP, &loaded);
    while ((loaded = loaded->l_next) != nullptr) add_to_build(read_file(loaded->l_name, max_plugin_bytes));
    std::vector<GameMaker> games;
    try {
      list_games(games);
    } catch (...) {
      refuse_plugin(file, fmt::format("it could not list its games: {}", thrown_text()));
    }
    add_games(games, "--plugin " + file, file);
  }

  void load(const ProgramGames& own) {
    for (const std::string& file : own.files) add_to_build(read_file(file, max_plugin_bytes));
    add_games(own.games, own.program, own.program);
  }

  PluginGames take() { return std::move(loaded_); }

 private:
  void add_to_build(std::string_view bytes) {
    hash_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash_);
    loaded_.build = fmt::format("{:016x}", hash_);
  }

  void add_games(std::span<const GameMaker> games, const std::string& source, const std::string& origin) {
    if (games.empty()) refuse_games(source, "it adds no game");
    for (const GameMaker& game : games) {
      if (!is_game_name(game.name)) {
        refuse_games(source, fmt::format("a game's name is letters, digits, '-' and '_', not '{}'", game.name));
      }
      if (!game.make) refuse_games(source, fmt::format("the game '{}' has no function to make it", game.name));
      if (const auto [first, is_new] = origins_.emplace(game.name, "in " + origin); !is_new) {
        refuse_games(source, fmt::format("a game named '{}' is already {}", game.name, first->second));
      }
      loaded_.games.push_back(with_named_failure(game, source));
    }
  }

  PluginGames loaded_;
  std::uint64_t hash_ = 0;
  std::set<void*> libraries_;
  std::map<std::string, std::string> origins_;
};

}  // namespace

PluginGames load_plugins(std::span<const std::string> files, const ProgramGames* own,
                         std::span<const GameMaker> taken) {
  PluginLoader loader(taken);
  for (const std::string& file : files) loader.load(file);
  if (own != nullptr) loader.load(*own);
  return loader.take();
}

}  // namespace fairshot::harness
