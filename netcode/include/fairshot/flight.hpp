// What a server's flight recorder saves, and its reader. `fairshot view` makes a replay of it.
//
// A file is `flight_signature`, and then records: a 16-bit `FlightRecord`, a 16-bit size, and that many bytes. Those
// are one of the structs below, little-endian, and any text or state that follows it. The first is a `FlightHeader`.
#pragma once

#include "fairshot/fairness.hpp"
#include "fairshot/game.hpp"

namespace fairshot {

inline constexpr std::string_view flight_signature = "FSFLIGHT", flight_extension = ".fsflight";
/// Rises only when older releases would misread a file. They skip the kinds of record that they do not know.
inline constexpr std::uint32_t flight_format = 1;
/// The greatest `ServerConfig::flight_bytes`, and the most that a file can hold with its header.
inline constexpr std::size_t max_flight_bytes = std::size_t{256} << 20, max_flight_file_bytes = 2 * max_flight_bytes;

enum class FlightRecord : std::uint16_t {
  header,    ///< Then the game's name.
  match,     ///< Only the match's name.
  briefing,  ///< Only text.
  player,    ///< A `ClientId`, and then its name.
  type,      ///< Then its name.
  part,      ///< Of the last type.
  weapon,    ///< Then its name.
  round,
  body,    ///< Then its state, if its hull is articulated.
  strike,  ///< Then the target's state, if the hit was awarded and its hull is articulated.
  verdict,
  end,
};

// No struct has padding, so that a file holds nothing of the server's memory but these members.

struct FlightHeader {
  std::uint32_t format = flight_format;
  std::uint16_t tick_hz = 0;
  std::uint16_t policy = 0;
  std::uint64_t fingerprint = 0;
  std::uint64_t layout = 0;  ///< As `state_layout`.
  std::uint64_t seed = 0;
  Tick first_tick = 0, last_tick = 0;  ///< What was asked for. The records may reach further, or less far.
  Tick refused_tick = -1;              ///< Of the refused hit that it was saved for, if it was.
  std::int64_t refused_client = -1;
};

struct FlightType {
  std::uint8_t sleeps = 0, is_articulated = 0;
};

struct FlightPart {
  Vec3f centre, size_m;
  Quat orientation;
  std::uint16_t id = 0;
  std::uint8_t shape = 0, enabled = 0;
};

struct FlightWeapon {
  float lifetime_s = 0, instant_range_m = 0, blast_radius_m = 0, swing_half_angle_rad = 0;
};

/// A round as `Key` names it, and its client.
struct FlightKey {
  Tick tick = 0;
  EntityId entity;
  ClientId client = no_client;
  std::uint8_t index = 0;
  RoundKindId kind = 0;

  Key key() const { return {entity, tick, index}; }
};

struct FlightRound {
  FlightKey key;
  Vec3d origin;
  Vec3f velocity_mps;
  float fraction = 0;
};

/// An entity at one tick, in truth or in a client's view.
struct FlightBody {
  Tick tick = 0;
  Pose pose;
  EntityId id;
  ClientId viewer = no_client;  ///< `no_client` for the truth.
  ClientId owner = no_client;
  TypeId type = 0;
  std::uint8_t teleports = 0, alive = 0;
  std::uint8_t is_gone = 0;    ///< It has been removed.
  std::uint32_t is_still = 0;  ///< It sleeps, and has been as it is since its last record or before the first.
};

struct FlightStrike {
  enum class Ruling : std::uint8_t {
    awarded,
    refused,
    claimed,  ///< Only the client's word, which gives the target, the part and the time, and no place.
  };

  FlightKey key;
  Tick tick = 0;
  Pose target_pose;
  Vec3d point, from;
  Vec3f velocity_mps, point_in_part;
  float fraction = 0;
  EntityId target;
  EntityId author;  ///< The round's own entity, or what spawned that.
  ClientId victim = no_client;
  std::uint16_t part_id = 0;
  TypeId type = 0;
  std::uint8_t teleports = 0, outcome = 0, strike = 0;
  Ruling ruling = Ruling::awarded;
  Disagreement cause = Disagreement::none;  ///< Of one that was not awarded, as far as it was known at the time.
  std::uint8_t overkill = 0, unused = 0;
};

/// As `ContestedHit`.
struct FlightVerdict {
  FlightKey key;
  EntityId registered, refused, seen;
  float ghost_m = 0;
  Disagreement cause = Disagreement::none;
  std::uint8_t reported = 0, overkill = 0, behind_cover = 0, on_scenery = 0;
  std::array<std::uint8_t, 3> unused{};
};

/// A whole file. Its texts and states point into the bytes that it was read from. A state is as the server had it, and
/// is not checked.
struct Flight {
  struct Type : FlightType {
    std::string_view name;
    std::vector<Part> hull;
  };
  struct Weapon : FlightWeapon {
    std::string_view name;
  };
  struct Body : FlightBody {
    Bytes state;
  };
  struct Strike : FlightStrike {
    Bytes state;
  };

  FlightHeader header;
  std::string_view game, match, briefing;
  std::vector<std::string_view> players;  ///< By client id, for every id that a record has.
  std::vector<Type> types;
  std::vector<Weapon> weapons;
  std::vector<FlightRound> rounds;
  std::vector<Body> bodies;
  std::vector<Strike> strikes;
  std::vector<FlightVerdict> verdicts;
  bool is_whole = false;  ///< False if the file was cut short.
};

/// Fails, and names the byte, if it is not a flight recording or has a number that cannot be. It takes time and memory
/// in proportion to the file.
FAIRSHOT_API Result<Flight> read_flight(Bytes file);

/// A hash of where the fields lie in each type's struct, which `fingerprint` leaves out.
FAIRSHOT_API std::uint64_t state_layout(const Description& description);

}  // namespace fairshot
