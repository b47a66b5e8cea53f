// What a game adds so that bots can play it: in the harness, or with `fairshot serve` and `join`.
#pragma once

#include "fairshot/client.hpp"

namespace fairshot {

/// A file that an option named, read by the host.
struct OptionFile {
  std::string path;
  std::string text;
};

/// One recorded position of a player on level ground.
struct MotionSample {
  double t_s = 0;
  Vec3d position;
  std::optional<Vec3d> velocity_mps;
};
/// Two or more samples, in increasing order of time.
using MotionClip = std::vector<MotionSample>;

/// A table of options from a scenario. Asking for an option declares it: the host refuses keys that nobody asked for,
/// and values out of range, with their file and line. So ask for all of them, every time.
class FAIRSHOT_API Options {
 public:
  virtual double number(std::string_view key, double fallback, double min, double max) = 0;
  virtual std::int64_t whole(std::string_view key, std::int64_t fallback, std::int64_t min, std::int64_t max) = 0;
  virtual bool flag(std::string_view key, bool fallback) = 0;
  virtual Vec3d vector(std::string_view key, Vec3d fallback, double max_length) = 0;
  /// The first choice is the default. Returns an index into `choices`.
  virtual std::size_t choice(std::string_view key, std::span<const std::string> choices) = 0;
  /// The option is the path of a file, or of a folder of `.toml` files. None by default.
  virtual std::vector<OptionFile> files(std::string_view /*key*/) { return {}; }
  /// Returns the clips of the CSV file that the required bot option `motion` names. There is at least one clip. Returns
  /// null if the option is missing.
  virtual std::shared_ptr<const std::vector<MotionClip>> motion() { return {}; }

 protected:
  ~Options() = default;
};

/// Returns the default for every option.
class DefaultOptions final : public Options {
 public:
  double number(std::string_view, double fallback, double, double) override { return fallback; }
  std::int64_t whole(std::string_view, std::int64_t fallback, std::int64_t, std::int64_t) override { return fallback; }
  bool flag(std::string_view, bool fallback) override { return fallback; }
  Vec3d vector(std::string_view, Vec3d fallback, double) override { return fallback; }
  std::size_t choice(std::string_view, std::span<const std::string>) override { return 0; }
};

/// A simulated player. It sees only the frames that its own client draws.
class FAIRSHOT_API Bot {
 public:
  virtual ~Bot() = default;
  /// Called before each `Client::update` of a playing client. `input` holds the previous frame's input, with its
  /// actions and sums cleared.
  virtual void play(const Client& client, double now_s, void* input) = 0;
  /// Called after each `Client::update`, playing or not, to read `Client::received` and to call `Client::send`.
  virtual void exchange_messages(Client& /*client*/, double /*now_s*/) {}
};

/// A player who joins a match.
struct Player {
  ClientId client = no_client;
  int index = 0;            ///< The player's number, from 0. It may exceed `expected` in an open room.
  int expected = 1;         ///< How many players the match was set up for.
  int team = 0;             ///< Team 0 is hostile to everyone.
  std::size_t vehicle = 0;  ///< An index into `Playable::vehicles()`.
  std::optional<Vec3d> spawn;
};

struct MatchSetup {
  std::uint64_t seed = 1;
  bool lethal = true;  ///< When false, hits register and harm nobody.
};

/// One player's kills and deaths.
struct PlayerRecord {
  int kills = 0;
  int deaths = 0;
};

/// `Playable::outcome` returns this when the game cannot tell. The hit is then left out of `outcome_agreement`.
inline constexpr std::uint8_t unknown_outcome = 255;

// What reports and replays show of a game, defined in "fairshot/exhibits.hpp".
struct RoundSheet;
struct Scenery;
struct HitPath;
// How a person plays it, defined in "fairshot/controls.hpp".
struct ControlScheme;
struct HudReadout;
struct EntityBadge;
struct RoomBotOptions;

class FAIRSHOT_API Playable : public Game {
 public:
  /// The names that a scenario may use. The first of each is the default, and the first bot is "ace".
  virtual std::vector<std::string> vehicles() const = 0;
  virtual std::vector<std::string> bots() const = 0;
  /// `bot` is an index into `bots()`. The bot may keep a reference to this game.
  virtual std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const = 0;

  /// Spawns a player's entities.
  virtual void seat(World& world, const Player& player) = 0;
  /// Called when a player leaves. The default removes the player's entities.
  virtual void unseat(World& world, ClientId client) {
    const std::vector<EntityView> entities(world.entities().begin(), world.entities().end());
    for (const EntityView& entity : entities) {
      if (entity.owner == client) world.remove(entity.id);
    }
  }
  /// Called on the server's instance of the game.
  virtual PlayerRecord player_record(ClientId /*client*/) const { return {}; }

  /// How far from the victim's true pose a hit may land and still be fair.
  virtual double fair_distance_m() const { return 1; }
  /// Returns what `apply_hit` would return for a target in `state`, without changing anything. The scorer asks it about
  /// the hit that the shooter saw.
  virtual std::uint8_t outcome(const Hit& /*hit*/, TypeId /*type*/, const void* /*state*/) const {
    return unknown_outcome;
  }

  /// For the report: what a kind of round does. The default leaves it with its name.
  virtual void describe_round(RoundKindId /*kind*/, RoundSheet& /*sheet*/) const {}
  /// For the replay: the static world, and where players look from. The default is open space.
  virtual void describe_scenery(Scenery& /*scenery*/) const {}
  /// For the replay: the path of a hit inside a target in `state`. The default shows only where it struck.
  virtual void trace_hit(const Hit& /*hit*/, TypeId /*type*/, const void* /*state*/, HitPath& /*path*/) const {}

  /// For `fairshot play`: how a person controls an entity of `type`. If this sets no axis, button or `steer`, they are
  /// guessed from the names and ranges of the input's fields.
  virtual void describe_controls(TypeId /*type*/, ControlScheme& /*scheme*/) const {}
  /// What the player who controls `self` is shown in the client's newest frame. The default shows its counted fields.
  virtual void describe_hud(const Client& /*client*/, const Drawn& /*self*/, HudReadout& /*hud*/) const {}
  /// `badge` comes with what the host knows of the entity's controller.
  virtual void describe_entity(const EntityView& /*entity*/, EntityBadge& /*badge*/) const {}
  /// The default leaves the lobby to add clients that `make_bot` plays.
  virtual void describe_room_bots(RoomBotOptions& /*options*/) const {}
  /// On the server, once the game's own rules have ended the match: the winner, or no entity after a draw.
  virtual std::optional<EntityId> winner(const World& /*world*/) const { return std::nullopt; }
};

struct GameMaker {
  std::string name;
  /// Reads the scenario's `[world]`. Called for the server, for each client and for the scorer, from any thread.
  std::function<std::unique_ptr<Playable>(const MatchSetup& setup, Options& world)> make;
};

}  // namespace fairshot
