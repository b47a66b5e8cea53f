// Whether both sides would pose a hull, fly a round and see the static world alike.
#include <fmt/format.h>

#include <algorithm>

#include "play/verify/inspector.hpp"

namespace fairshot::harness {
namespace {

/// How far the part's farthest point is from its entity's origin.
float part_reach_m(const Part& part) {
  const Vec3f centre = rotate(inverse(part.orientation), part.centre);
  const Vec3f outward{std::abs(centre.x), std::abs(centre.y), std::abs(centre.z)};
  if (part.shape == Shape::box) return length(outward + part.size_m);
  if (part.shape == Shape::sphere) return length(outward) + part.size_m.x;
  return length(outward + Vec3f{part.size_m.x, 0, 0}) + part.size_m.y;
}

bool is_finite_part(const Part& part) { return std::isfinite(part_reach_m(part)); }

bool same_part(const Part& a, const Part& b) {
  if (!is_finite_part(a) && !is_finite_part(b)) return true;
  return a.enabled == b.enabled && a.layers == b.layers && a.centre == b.centre && a.orientation == b.orientation &&
         a.size_m == b.size_m;
}

std::string part_name(const Part& part) { return fmt::format("part {}", part.id); }

/// One round's step of flight.
struct LoneFlight {
  Vec3d from;
  float start_fraction = 0;
  Vec3f velocity_mps;
  /// So that a place which the game does not fill in is seen.
  Vec3d to{std::numeric_limits<double>::quiet_NaN()};
  float reach = 1;

  LoneFlight flown_in(const Game& game, RoundKindId kind, const Moment& moment) const {
    LoneFlight next = *this;
    Vec3f& speed = next.velocity_mps;
    game.fly_rounds(kind, moment,
                    {1, &from.x, &from.y, &from.z, &start_fraction, &speed.x, &speed.y, &speed.z, &next.to.x,
                     &next.to.y, &next.to.z, &next.reach});
    return next;
  }
  friend bool operator==(const LoneFlight&, const LoneFlight&) = default;
};

LoneFlight flight_in(const RoundBatch& rounds, std::size_t i) {
  return {{rounds.from_x[i], rounds.from_y[i], rounds.from_z[i]},
          rounds.start_fraction[i],
          {rounds.velocity_x[i], rounds.velocity_y[i], rounds.velocity_z[i]}};
}

}  // namespace

void Inspector::check_reach(const EntityType& type, Tick tick, std::span<const Part> parts) {
  constexpr float slack_m = 1e-4F;
  float farthest_m = type.articulated_radius_m + slack_m;
  const Part* farthest = nullptr;
  for (const Part& part : parts) {
    if (!part.enabled) continue;
    if (!is_finite_part(part)) {
      report({"not-finite", type.name, part_name(part), {}, tick, "pose_hull gives it no finite place and size"});
    } else if (std::abs(dot(part.orientation, part.orientation) - 1) > 0.02F) {
      report({"hull", type.name, part_name(part), {}, tick, "pose_hull gives it a rotation that is not normalised"});
    } else if (part_reach_m(part) > farthest_m) {
      farthest_m = part_reach_m(part);
      farthest = &part;
    }
  }
  if (farthest == nullptr) return;
  report({"hull",
          type.name,
          part_name(*farthest),
          {},
          tick,
          fmt::format("it reaches {:.3f} m from the origin, and articulated_radius_m is {}, so rounds pass through it",
                      farthest_m, type.articulated_radius_m)});
}

void Inspector::check_hull(const Game& game, const Moment& moment, const EntityView& entity) {
  const EntityType& type = description_.types[entity.type];
  if (type.hull.empty()) return;
  const auto posed = [&](const Game& in, const void* state) {
    std::vector<Part> parts = type.hull;
    in.pose_hull(entity.type, moment, state, parts);
    return parts;
  };
  // A game may count on being asked for its articulated types alone. If it has none, it may have forgotten the radius.
  const auto has_radius = [](const EntityType& any) { return any.articulated_radius_m > 0; };
  const bool is_articulated = has_radius(type);
  if (!is_articulated && std::ranges::any_of(description_.types, has_radius)) return;
  std::vector<Part> parts = posed(game, entity.state);
  const auto moved_in = [&](const std::vector<Part>& other) -> const Part* {
    const auto found = std::ranges::mismatch(parts, other, same_part).in1;
    return found == parts.end() ? nullptr : &*found;
  };
  const auto passes = [&](const std::vector<Part>& other, const char* check, const std::string& message) {
    const Part* part = moved_in(other);
    if (part != nullptr) report({check, type.name, part_name(*part), {}, moment.tick, message});
    return part == nullptr;
  };
  if (!is_articulated) {
    passes(type.hull, "hull", "pose_hull would move it, but is never called because articulated_radius_m is 0");
    return;
  }
  check_reach(type, moment.tick, parts);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].layers == 0 ||
        ((parts[i].layers & type.shield_layers) == 0) == ((type.hull[i].layers & type.shield_layers) == 0))
      continue;
    report({"hull",
            type.name,
            part_name(parts[i]),
            {},
            moment.tick,
            "pose_hull changes whether it has a shield layer, but only the hull at rest says what is a shield. Raise a "
            "shield with Part::enabled"});
  }
  if (!passes(posed(game, entity.state), "hidden-state", "pose_hull poses the same state differently a second time") ||
      !passes(posed(*fresh_, entity.state), "instance",
              "another instance of the game poses the same state differently")) {
    return;
  }

  const auto posed_without = [&](const Gap& bytes) {
    if (!bytes.differs(entity.state, type.initial_state.data())) return parts;
    StateCopy state = copy_state(type, entity.state);
    bytes.copy(type.initial_state.data(), state.data());
    return posed(game, state.data());
  };
  for (const Gap& gap : gaps_[entity.type]) {
    if (const Part* part = moved_in(posed_without(gap))) {
      report_gap(type.name, type, gap, moment.tick, fmt::format("and pose_hull moves {} by it", part_name(*part)));
    }
  }
  for (const Field& field : type.fields) {
    if (field.audience == Audience::everyone) continue;
    if (const Part* part = moved_in(posed_without(extent_of(field)))) {
      report({"audience",
              type.name,
              field.name,
              {},
              moment.tick,
              fmt::format("pose_hull moves {} by it, and those who shoot at it are not sent it. Give it to everyone",
                          part_name(*part))});
    }
  }
}

void Inspector::check_flight(const Game& game, RoundKindId kind, const Moment& moment, const RoundBatch& rounds) {
  if (rounds.count == 0) return game.fly_rounds(kind, moment, rounds);
  const std::size_t chosen = static_cast<std::size_t>(moment.tick) % rounds.count;
  const LoneFlight before = flight_in(rounds, chosen);
  game.fly_rounds(kind, moment, rounds);
  LoneFlight flown = flight_in(rounds, chosen);
  flown.to = {rounds.to_x[chosen], rounds.to_y[chosen], rounds.to_z[chosen]};
  flown.reach = rounds.reach[chosen];

  const auto complain = [&](const char* check, const std::string& message) {
    report({check, description_.rounds[kind].name, "", {}, moment.tick, "fly_rounds " + message});
  };
  const LoneFlight alone = before.flown_in(game, kind, moment);
  if (!std::isfinite(length(alone.to) + length(alone.velocity_mps))) {
    complain("not-finite", "leaves a round with no finite place and velocity");
  } else if (!(alone.reach >= 0 && alone.reach <= 1)) {
    complain("range", fmt::format("gives a reach of {}, outside 0 to 1", alone.reach));
  } else if (alone != before.flown_in(game, kind, moment)) {
    complain("hidden-state", "flies the same round differently a second time");
  } else if (alone != flown) {
    complain("batch", "flies a round differently alone than among others");
  } else if (alone != before.flown_in(*fresh_, kind, moment)) {
    complain("instance", "flies or stops the same round differently on another instance of the game");
  }
}

void Inspector::check_cast(Vec3d from, Vec3d to, float share) {
  if (!(share >= 0 && share <= 1)) {
    report({"range", "", "cast_world", {}, tick_, fmt::format("it gives {}, outside 0 to 1", share)});
  } else if (const float other = fresh_->cast_world(from, to); other != share) {
    report({"instance",
            "",
            "cast_world",
            {},
            tick_,
            fmt::format("it gives {} on another instance of the game instead of {}. Whatever moves must be an entity",
                        other, share)});
  }
}

}  // namespace fairshot::harness
