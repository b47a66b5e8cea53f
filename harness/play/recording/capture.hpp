// A match's moments as they are copied while it runs. Posing, tracing and encoding wait until one is wanted.
#pragma once

#include "fairshot/exhibits.hpp"
#include "play/match/match_spec.hpp"
#include "score/scoring/round_record.hpp"

namespace fairshot::harness {

/// In place of a client: the truth, or nobody.
inline constexpr int no_player = -1;

/// What is being recorded.
struct RecordedMatch {
  RecordedMatch(const MatchSpec& match, std::string id, std::uint64_t match_seed);

  Tick ticks_in(double seconds) const { return std::llround(seconds * spec.settings.tick_hz); }
  int client_in(ClientId seat) const { return seat < client_by_seat.size() ? client_by_seat[seat] : no_player; }

  struct Type {
    RoleReader roles;
    std::size_t state_bytes = 0;
    bool needs_state = false;  ///< To pose its hull or its eye.
  };

  const MatchSpec& spec;
  std::string case_id;
  std::uint64_t seed;
  std::unique_ptr<const Playable> game;
  const Description& description;
  Scenery scenery;
  std::vector<Type> types;
  std::vector<std::string_view> groups;  ///< Of each client.
  std::vector<int> client_by_seat;
  Tick longest_flight = 0;
  bool is_from_server = false;  ///< As `Header.fromServer`.
};

struct CapturedBody {
  EntityId id;
  TypeId type = 0;
  std::uint8_t teleports = 0;
  bool alive = true, teleported = false;
  std::int16_t owner = no_player;
  std::uint32_t state_at = 0;  ///< In its frame's `states`.
  Pose pose, previous_pose;
};

struct CapturedFrame {
  void start(int whose, double at_ticks);
  void add(const RecordedMatch& match, const Drawn& entity);
  void add(const RecordedMatch& match, const EntityView& entity);

  /// Whether it shows any of the step `tick`, or of a later one.
  bool reaches(Tick tick) const { return ticks >= static_cast<double>(tick - 1); }

  int client = no_player;
  double ticks = 0;
  std::vector<CapturedBody> bodies;
  std::vector<std::uint64_t> states;
};

/// A hit as seen or as registered, with the state of its target.
struct CapturedHit {
  void set(const RecordedMatch& match, const Hit& struck, TypeId target_type, const void* target_state, bool is_seen);
  double ticks() const { return static_cast<double>(hit.tick - 1) + hit.fraction; }

  Hit hit;
  TypeId type = 0;
  bool seen = false;
  std::int16_t target_owner = no_player;
  std::vector<std::uint64_t> state;
};

struct CapturedRound {
  /// The most that the shooter's view, the server's judgement and the truth lay apart.
  double gap_m(const RecordedMatch& match) const;
  std::optional<double> muzzle_gap_m() const;
  /// Between the two sides' rounds at the hit, which a small angle at the muzzle makes metres.
  std::optional<double> drift_m(const RecordedMatch& match) const;

  RoundRecord record;
  int client = no_player;
  bool scored = false;
  std::optional<Cause> cause;
  std::optional<double> confirm_ms;
  bool overkill = false, felt_covered = false, unreported = false;
  std::vector<Waypoint> seen_path;  ///< Of a scored round that is not plain.
};

}  // namespace fairshot::harness
