// A game with every kind of hit, and a match of it that a test scripts tick by tick, at 10 Hz.
#pragma once

#include <gtest/gtest.h>

#include "score/scoring/scorer.hpp"
#include "score/scoring/shots_csv.hpp"

namespace fairshot::harness::alley {

enum AlleyType : TypeId { soldier, door, grenade, ball };
inline constexpr std::uint16_t body_part = 1, shield_part = 2;

struct AlleyState {
  Vec3d position;
  Vec3f velocity;
  bool alive = true, shield_up = false;
  EntityId parent;
  Vec3d local_position;
};

/// A soldier is a sphere of 0.5 m. Its shield is a 2 m square whose outer face is 1 m away along -x. A door is 4 m
/// square and 0.2 m thick along x. The wall fills x from 10 to 10.2, from `wall_from_y` up.
class Alley final : public Playable {
 public:
  Alley() {
    const auto add = [&](const char* name, std::vector<Part> hull) -> EntityType& {
      using State = AlleyState;
      return described.types.emplace_back(entity_type<State>(
          name,
          {field("position", &State::position).as(Role::position),
           field("velocity", &State::velocity).as(Role::velocity), field("alive", &State::alive).as(Role::alive),
           field("shield_up", &State::shield_up), field("parent", &State::parent).as(Role::parent),
           field("local", &State::local_position).as(Role::local_position)},
          std::move(hull)));
    };
    Part shield = Part::box(shield_part, {-0.95F, 0, 0}, {0.05F, 1, 1});
    shield.layers = 2;
    EntityType& bearer = add("soldier", {Part::sphere(body_part, {}, 0.5F), shield});
    bearer.articulated_radius_m = 3;
    bearer.shield_layers = 2;
    add("door", {Part::box(0, {}, {0.1F, 2, 2})}).is_cover = true;
    add("grenade", {}).spawned_by_steps = true;
    add("ball", {Part::sphere(0, {}, 0.5F)}).interaction = Interaction::shared;
    described.rounds = {{.name = "round", .instant_range_m = 100}};
  }
  const Description& description() const override { return described; }
  void pose_hull(TypeId, const Moment&, const void* state, std::span<Part> parts) const override {
    parts[1].enabled = static_cast<const AlleyState*>(state)->shield_up;
  }
  float cast_world(Vec3d from, Vec3d to) const override {
    const double share = ((from.x < 10.1 ? 10 : 10.2) - from.x) / (to.x - from.x);
    return share > 0 && share < 1 && lerp(from, to, share).y > wall_from_y ? static_cast<float>(share) : 1;
  }
  Surface surface_at(Vec3d /*point*/, Vec3d direction) const override {
    return {{direction.x > 0 ? -1.0F : 1.0F, 0, 0}, static_cast<float>(0.2 / std::abs(direction.x))};
  }
  std::vector<std::string> vehicles() const override { return {}; }
  std::vector<std::string> bots() const override { return {}; }
  std::unique_ptr<Bot> make_bot(std::size_t, Options&, Random) const override { return {}; }
  void seat(World&, const Player&) override {}

  Description described;
  double wall_from_y = 1e9;
};

inline constexpr EntityId me{0, 1}, ann{1, 1}, bob{2, 1}, cat{3, 1}, thing{4, 1};

struct Body {
  EntityId id;
  AlleyState state;
  TypeId type = soldier;
  ClientId owner = no_client;
  std::uint8_t teleports = 0;
};
using Bodies = std::vector<Body>;
using Script = std::function<Bodies(Tick)>;

/// `me` at the origin, and others that never move.
inline Script with_me(Bodies others) {
  others.insert(others.begin(), {me, {}, soldier, 0});
  return [others](Tick) { return others; };
}

/// Client 0 fires in step 20. The server awards, at once, what `award` makes of the hits that the scorer saw in a first
/// play. Client 1 only watches. Ticks 3 to 40 are scored, and the truth is final two ticks later.
class AlleyMatch : public ::testing::Test, RoundObserver {
 protected:
  struct Row {
    EntityId target;
    std::optional<Cause> cause;
    bool contested = false;
    friend bool operator==(const Row&, const Row&) = default;
  };

  void play() {
    awarded_.clear();
    play_once();
    awarded_ = seen;
    award(awarded_);
    play_once();
  }

  RoundKind& kind() { return game.described.rounds[0]; }
  double metric(std::string_view name) const { return find_metric(name)->value(tally).value_or(-1); }
  std::vector<EntityId> seen_targets() const {
    std::vector<EntityId> targets;
    targets.reserve(seen.size());
    for (const Hit& hit : seen) targets.push_back(hit.target);
    return targets;
  }

  Alley game;
  Script drawn = with_me({}), truth, watcher_drew;  ///< The last two are `drawn` unless they are set.
  std::vector<FiredRound> rounds{{{.velocity_mps = {1, 0, 0}}, {me, 20, 0}, 0}};
  bool server_fires = true;
  std::function<void(std::vector<Hit>&)> award = [](auto&) {};
  std::vector<Clamp> clamps;
  std::function<void(Tick, FrameReport&)> add_to_frame = [](Tick, FrameReport&) {};
  Tick lost_input = 0;

  std::vector<Hit> seen;
  std::vector<Waypoint> path;
  std::vector<Row> rows;
  std::string csv;
  Tally tally;

 private:
  void hit_seen(const Hit& hit, TypeId /*type*/, const void* /*state*/) override { seen.push_back(hit); }
  void round_flown(std::span<const Waypoint> flown) override { path.assign(flown.begin(), flown.end()); }
  void round_scored(const RoundRecord& round, const ShotRow& row) override {
    rows.push_back(
        {round.seen || round.registered ? round.first_strike().target : round.true_target, row.cause, row.contested()});
    append_shot_row(csv, "alley", row);
  }

  std::vector<EntityView> views(const Script& script, Tick tick) {
    bodies_ = (script ? script : drawn)(tick);
    std::vector<EntityView> entities;
    for (const Body& body : bodies_) entities.push_back({body.id, body.type, body.owner, body.teleports, &body.state});
    return entities;
  }

  void play_once() {
    seen.clear();
    rows.clear();
    csv = shots_csv_header();
    Scorer scorer(game, {.tick_hz = 10}, {this});
    const std::array clients{&scorer.add_client({}), &scorer.add_client({})};
    for (const ClientId seat : {0, 1}) {
      scorer.assign_seat(seat, *clients[seat]);
      clients[seat]->score_ticks(3, 40);
    }
    for (Tick tick = 1; tick <= 70; ++tick) {
      std::vector<FiredRound> fired;
      std::vector<Hit> hits;
      std::vector<HitEvent> told;
      std::ranges::copy_if(rounds, std::back_inserter(fired), [&](auto& round) { return round.key.tick == tick; });
      for (const Hit& hit : awarded_) {
        if (hit.tick == tick) hits.push_back(hit);
        if (hit.tick + 2 + hit.order == tick) told.push_back({Verdict::confirmed, true, hit.round, hit.target});
      }
      for (const ClientId seat : {0, 1}) {
        FrameReport report{.client = seat, .now_s = 0.1 * tick, .fraction = 1, .hits = told};
        if (seat == 0) report.fired = fired;
        if (seat == 0) add_to_frame(tick, report);
        clients[seat]->drew_tick(tick, views(seat == 0 ? drawn : watcher_drew, tick));
        clients[seat]->drew_frame(report);
      }
      if (!server_fires) fired.clear();
      const SettledInput input{0, tick, tick != lost_input};
      scorer.server_updated(
          {fired, hits, {&input, 1}, std::span(clamps).first(tick == 20 ? clamps.size() : 0), 0, tick});
      scorer.finalise(tick - 2, views(truth, tick - 2));
    }
    EXPECT_TRUE(clients[0]->settled());
    tally = clients[0]->finish();
  }

  Bodies bodies_;
  std::vector<Hit> awarded_;
};

}  // namespace fairshot::harness::alley
