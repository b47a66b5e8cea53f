#include "seat/gunfire.hpp"

#include <algorithm>

namespace fairshot::playground {
namespace {

/// A client is not told how far an unannounced round goes.
constexpr double unknown_range_m = 400;

/// Ends it at the first entity or wall.
void trace_flash(const ShownGame& shown, Client& client, Vec3f direction, double range_m, std::uint32_t layers,
                 Flash& flash) {
  const Vec3d far = flash.from + normalised(Vec3d(direction)) * range_m;
  const std::span<const QueryHit> hits = client.query({flash.from, far, 0, layers}, flash.shooter);
  const double reach = hits.empty() ? shown.game->cast_world(flash.from, far) : hits.front().fraction;
  flash.to = lerp(flash.from, far, reach);
  flash.meets_level = hits.empty() && reach < 1;
}

}  // namespace

const Drawn* find_drawn(std::span<const Drawn> frame, EntityId id) {
  const auto found = std::ranges::find(frame, id, &Drawn::id);
  return found == frame.end() ? nullptr : &*found;
}

std::vector<Flash> flashes_of(const ShownGame& shown, Client& client) {
  std::vector<Flash> flashes;
  for (const FiredRound& round : client.fired()) {
    const RoundKind& kind = shown.description.rounds[round.kind];
    Flash& flash = flashes.emplace_back(Flash{round.key.entity, round.kind, true, round.origin});
    if (kind.instant_range_m > 0 && kind.swing_half_angle_rad == 0) {
      trace_flash(shown, client, round.velocity_mps, kind.instant_range_m, kind.layers, flash);
    }
  }
  const bool all_are_announced = std::ranges::all_of(shown.description.rounds, &RoundKind::announced);
  for (const FiringEvent& firing : client.firings()) {
    const Drawn* shooter = find_drawn(client.frame(), firing.shooter);
    if (shooter == nullptr) continue;
    const Pose eye = shown.eye(*shooter);
    Flash& flash =
        flashes.emplace_back(Flash{.shooter = shooter->id, .from = shooter->pose.to_world(Vec3f(eye.position))});
    const Vec3f ahead = rotate(shooter->pose.orientation * eye.orientation, Vec3f{1, 0, 0});
    if (!all_are_announced) trace_flash(shown, client, ahead, unknown_range_m, all_layers, flash);
  }
  return flashes;
}

void add_impact(Vec3d point, int kind, float radius_m, bool is_on_body, FrameMessage& frame) {
  frame.fields["impacts"].push_back(
      {{"point", point_json(point)}, {"kind", kind}, {"radius", radius_m}, {"on", is_on_body ? "body" : "world"}});
}

void add_flashes(const ShownGame& shown, std::span<const Flash> flashes, FrameMessage& frame) {
  for (const Flash& flash : flashes) {
    frame.fields["shots"].push_back({{"shooter", flash.shooter.value()},
                                     {"kind", flash.kind},
                                     {"own", flash.is_own},
                                     {"from", point_json(flash.from)},
                                     {"to", point_json(flash.to)}});
    const RoundKind* kind = flash.kind >= 0 ? &shown.description.rounds[flash.kind] : nullptr;
    const float blast_m = kind != nullptr && kind->is_instant() ? kind->blast_radius_m : 0;
    if (flash.meets_level || blast_m > 0) add_impact(flash.to.value_or(flash.from), flash.kind, blast_m, false, frame);
  }
}

void RoundsInFlight::add(const ShownGame& shown, std::span<const DrawnRound> rounds, EntityId self, double dt_s,
                         FrameMessage& frame) {
  std::vector<DrawnRound> now(rounds.begin(), rounds.end());
  std::ranges::sort(now, {}, &DrawnRound::key);
  for (const DrawnRound& round : now) frame.add_round(round, round.key.entity == self);
  for (const DrawnRound& round : last_) {
    if (std::ranges::binary_search(now, round.key, {}, &DrawnRound::key)) continue;
    // A round leaves the frame up to a tick before it would be drawn at the wall.
    constexpr double early_s = 0.04;
    const Vec3d ahead = round.position + Vec3d(round.velocity_mps) * (dt_s + early_s);
    const double reach = shown.game->cast_world(round.position, ahead);
    const float blast_m = shown.description.rounds[round.kind].blast_radius_m;
    if (reach < 1 || blast_m > 0) {
      add_impact(reach < 1 ? lerp(round.position, ahead, reach) : round.position, round.kind, blast_m, false, frame);
    }
  }
  last_ = std::move(now);
}

}  // namespace fairshot::playground
