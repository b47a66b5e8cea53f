// What an arcade game's server and clients exchange.
#pragma once

#include "arcade/figures.hpp"

namespace fairshot::sim {

/// Asteroids take one type for each size, from `first_asteroid_type` on.
enum ArcadeType : TypeId { craft_type, room_type, extra_life_type, first_asteroid_type };

/// UTF-8 as a player sent it, padded with zeros. Escape it before showing it.
using PlayerName = std::array<std::uint8_t, 16>;
/// Cut at a whole character if it is too long.
PlayerName player_name(std::string_view text);

struct CraftInput {
  float thrust = 0;  ///< From 0 to 1, or on a flat field from -1, which reverses.
  float yaw = 0;     ///< A ship's, from -1 to 1, to the left.
  float pitch = 0;   ///< A ship's, from -1 to 1, nose up.
  /// A tank turns to face this way, or holds its heading if it is zero. For keys, give its own left or right. Others
  /// then know where a turn will end, which a held key would not tell them.
  Vec3f course;
  std::uint8_t fire = 0;  ///< An action. A press while reloading does nothing.
  PlayerName name{};
};

/// A tank or a ship.
struct Craft {
  Vec3d position;
  Quat orientation;
  Vec3f velocity_mps;
  float thrust = 0, yaw = 0, pitch = 0;  ///< As last held.
  Vec3f course;
  std::uint16_t reload_ticks = 0;
  std::uint16_t team = 0;
  bool alive = true;
  bool bot_fires = false;  ///< A room bot has no input, so the server presses its trigger here.
  std::uint8_t speed_percent = 100;
  std::uint8_t model = 0;
  std::uint8_t lives = 0;
  PlayerName name{};
};

/// An asteroid or an extra life.
struct Prop {
  Vec3d position;
  std::uint8_t hits_left = 0;
};

struct RoomSettings {
  std::uint8_t bots = 3;
  std::uint8_t bot_speed_percent = 45;
};
inline constexpr int max_room_bots = 5;

/// One entity that tells everyone, newcomers included, how the match stands.
struct Room {
  enum class Phase : std::uint8_t { playing, won, drawn };

  Vec3d position;
  Phase phase = Phase::playing;
  EntityId winner;
  std::uint16_t players = 0;  ///< Not counting room bots.
  std::uint8_t bots = 0, bot_speed_percent = 0;
};

Description describe_arcade(const ArcadeFigures& figures);

void hold_controls(Craft& craft, const CraftInput& input);
/// One step with the controls held in the state.
void move_craft(Craft& craft, const ArcadeFigures& figures, float dt_s);

}  // namespace fairshot::sim
