// The structs that cross the C boundary as they are. A change to either side fails to compile here.
#pragma once

#include "c/twin.hpp"
#include "fairshot/client.hpp"
#include "fairshot/fairshot.h"
#include "fairshot/history.hpp"
#include "fairshot/server.hpp"
#include "fairshot/shapes.hpp"

// `offsetof` is well defined for a plain base class on every compiler that we support.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#endif

namespace fairshot::detail::c {

FAIRSHOT_TWINS(fairshot_entity, EntityId, FAIRSHOT_SAME(slot), FAIRSHOT_SAME(generation));
FAIRSHOT_TWINS(fairshot_key, Key, FAIRSHOT_SAME(entity), FAIRSHOT_SAME(tick), FAIRSHOT_SAME(index));
FAIRSHOT_TWINS(fairshot_vec3f, Vec3f, FAIRSHOT_SAME(x), FAIRSHOT_SAME(y), FAIRSHOT_SAME(z));
FAIRSHOT_TWINS(fairshot_vec3d, Vec3d, FAIRSHOT_SAME(x), FAIRSHOT_SAME(y), FAIRSHOT_SAME(z));
FAIRSHOT_TWINS(fairshot_quat, Quat, FAIRSHOT_SAME(x), FAIRSHOT_SAME(y), FAIRSHOT_SAME(z), FAIRSHOT_SAME(w));
FAIRSHOT_TWINS(fairshot_pose, Pose, FAIRSHOT_SAME(position), FAIRSHOT_SAME(orientation));
FAIRSHOT_TWINS(fairshot_part, Part, FAIRSHOT_SAME(id), FAIRSHOT_SAME(shape), FAIRSHOT_SAME(enabled),
               FAIRSHOT_SAME(layers), FAIRSHOT_SAME(centre), FAIRSHOT_SAME(orientation), FAIRSHOT_SAME(size_m));
FAIRSHOT_TWINS(fairshot_stretch, Stretch, FAIRSHOT_SAME(enter), FAIRSHOT_SAME(exit));
FAIRSHOT_TWINS(fairshot_ray, Ray, FAIRSHOT_SAME(from), FAIRSHOT_SAME(to), FAIRSHOT_SAME(radius_m),
               FAIRSHOT_SAME(layers));
FAIRSHOT_TWINS(fairshot_segments, Segments, FAIRSHOT_SAME(count), FAIRSHOT_SAME(from_x), FAIRSHOT_SAME(from_y),
               FAIRSHOT_SAME(from_z), FAIRSHOT_SAME(to_x), FAIRSHOT_SAME(to_y), FAIRSHOT_SAME(to_z),
               FAIRSHOT_SAME(start_fraction));
FAIRSHOT_TWINS(fairshot_target_bound, TargetBound, FAIRSHOT_SAME(from), FAIRSHOT_SAME(to), FAIRSHOT_SAME(radius_m));
FAIRSHOT_TWINS(fairshot_contact, Contact, FAIRSHOT_SAME(segment), FAIRSHOT_SAME(target), FAIRSHOT_SAME(part_index),
               FAIRSHOT_SAME(part_id), FAIRSHOT_SAME(fraction), FAIRSHOT_SAME(point_in_part));
FAIRSHOT_TWINS(fairshot_instant, Instant, FAIRSHOT_SAME(tick), FAIRSHOT_SAME(fraction));
FAIRSHOT_TWINS(fairshot_round_path, RoundPath, FAIRSHOT_SAME(from), FAIRSHOT_SAME(to));
FAIRSHOT_TWINS(fairshot_body_hit, BodyHit, FAIRSHOT_SAME(round), FAIRSHOT_SAME(body), FAIRSHOT_SAME(part_id),
               FAIRSHOT_SAME(fraction), FAIRSHOT_SAME(when), FAIRSHOT_SAME(body_pose), FAIRSHOT_SAME(point),
               FAIRSHOT_SAME(point_in_part));
FAIRSHOT_TWINS(fairshot_moment, Moment, FAIRSHOT_SAME(tick), FAIRSHOT_SAME(dt_s), FAIRSHOT_SAME(reason));
FAIRSHOT_TWINS(fairshot_step_item, StepItem, FAIRSHOT_SAME(id), FAIRSHOT_SAME(state), FAIRSHOT_SAME(input),
               FAIRSHOT_SAME(guessed), FAIRSHOT_SAME(press_fraction));
// C has no homing rounds, so a shot's target lies in what is padding to C.
template <>
struct TwinOf<fairshot_shot> : std::type_identity<Shot> {};
static_assert(sizeof(fairshot_shot) == sizeof(Shot) && offsetof(fairshot_shot, fraction) == offsetof(Shot, fraction) &&
              offsetof(fairshot_shot, origin) == offsetof(Shot, origin) &&
              offsetof(fairshot_shot, velocity_mps) == offsetof(Shot, velocity_mps));
FAIRSHOT_TWINS(fairshot_fired_round, FiredRound, FAIRSHOT_BASE(shot), FAIRSHOT_SAME(key), FAIRSHOT_SAME(client));
FAIRSHOT_TWINS(fairshot_effect, Effect, FAIRSHOT_SAME(code), FAIRSHOT_SAME(other), FAIRSHOT_SAME(value));
FAIRSHOT_TWINS(fairshot_round_batch, RoundBatch, FAIRSHOT_SAME(count), FAIRSHOT_SAME(from_x), FAIRSHOT_SAME(from_y),
               FAIRSHOT_SAME(from_z), FAIRSHOT_SAME(start_fraction), FAIRSHOT_SAME(velocity_x),
               FAIRSHOT_SAME(velocity_y), FAIRSHOT_SAME(velocity_z), FAIRSHOT_SAME(to_x), FAIRSHOT_SAME(to_y),
               FAIRSHOT_SAME(to_z), FAIRSHOT_SAME(reach));
FAIRSHOT_TWINS(fairshot_entity_view, EntityView, FAIRSHOT_SAME(id), FAIRSHOT_SAME(type), FAIRSHOT_SAME(owner),
               FAIRSHOT_SAME(teleports), FAIRSHOT_SAME(state));
FAIRSHOT_TWINS(fairshot_hit, Hit, FAIRSHOT_SAME(round), FAIRSHOT_SAME(kind), FAIRSHOT_SAME(client),
               FAIRSHOT_SAME(target), FAIRSHOT_SAME(part_id), FAIRSHOT_SAME(tick), FAIRSHOT_SAME(fraction),
               FAIRSHOT_SAME(target_pose), FAIRSHOT_SAME(point), FAIRSHOT_SAME(point_in_part),
               FAIRSHOT_SAME(velocity_mps), FAIRSHOT_SAME(outcome), FAIRSHOT_SAME(strike), FAIRSHOT_SAME(order),
               FAIRSHOT_SAME(wall_m), FAIRSHOT_SAME(from));
FAIRSHOT_TWINS(fairshot_query_hit, QueryHit, FAIRSHOT_SAME(entity), FAIRSHOT_SAME(part_id), FAIRSHOT_SAME(fraction),
               FAIRSHOT_SAME(point_in_part));
FAIRSHOT_TWINS(fairshot_settled_input, SettledInput, FAIRSHOT_SAME(client), FAIRSHOT_SAME(tick),
               FAIRSHOT_SAME(applied));
FAIRSHOT_TWINS(fairshot_clamp, Clamp, FAIRSHOT_SAME(client), FAIRSHOT_SAME(tick), FAIRSHOT_SAME(target),
               FAIRSHOT_SAME(cause));
FAIRSHOT_TWINS(fairshot_drawn, Drawn, FAIRSHOT_BASE(entity), FAIRSHOT_SAME(pose), FAIRSHOT_SAME(previous_pose),
               FAIRSHOT_SAME(teleported));
FAIRSHOT_TWINS(fairshot_drawn_round, DrawnRound, FAIRSHOT_SAME(key), FAIRSHOT_SAME(kind), FAIRSHOT_SAME(position),
               FAIRSHOT_SAME(velocity_mps));
FAIRSHOT_TWINS(fairshot_hit_event, HitEvent, FAIRSHOT_SAME(verdict), FAIRSHOT_SAME(was_predicted), FAIRSHOT_SAME(round),
               FAIRSHOT_SAME(target), FAIRSHOT_SAME(part_id), FAIRSHOT_SAME(outcome));
FAIRSHOT_TWINS(fairshot_effect_event, EffectEvent, FAIRSHOT_SAME(verdict), FAIRSHOT_SAME(was_predicted),
               FAIRSHOT_SAME(key), FAIRSHOT_SAME(effect));
FAIRSHOT_TWINS(fairshot_firing_event, FiringEvent, FAIRSHOT_SAME(shooter), FAIRSHOT_SAME(rounds));
FAIRSHOT_TWINS(fairshot_connection_statistics, ConnectionStatistics, FAIRSHOT_SAME(rtt_ms), FAIRSHOT_SAME(jitter_ms),
               FAIRSHOT_SAME(loss_up), FAIRSHOT_SAME(loss_down), FAIRSHOT_SAME(input_margin_ms),
               FAIRSHOT_SAME(guessed_inputs), FAIRSHOT_SAME(clamps), FAIRSHOT_SAME(queue_ms),
               FAIRSHOT_SAME(send_limit_kbps), FAIRSHOT_SAME(back_offs), FAIRSHOT_SAME(packets_sent),
               FAIRSHOT_SAME(packets_received), FAIRSHOT_SAME(bytes_sent), FAIRSHOT_SAME(bytes_received));
FAIRSHOT_TWINS(fairshot_client_statistics, ClientStatistics, FAIRSHOT_BASE(connection), FAIRSHOT_SAME(corrections),
               FAIRSHOT_SAME(skipped_ticks), FAIRSHOT_SAME(starved_ticks), FAIRSHOT_SAME(missed_events),
               FAIRSHOT_SAME(view_delay_ms), FAIRSHOT_SAME(degraded), FAIRSHOT_SAME(resyncs));
FAIRSHOT_TWINS(fairshot_violations, Violations, FAIRSHOT_SAME(malformed_packets), FAIRSHOT_SAME(foreign_packets),
               FAIRSHOT_SAME(flood_packets), FAIRSHOT_SAME(early_inputs), FAIRSHOT_SAME(expired_inputs),
               FAIRSHOT_SAME(out_of_range_inputs), FAIRSHOT_SAME(false_views), FAIRSHOT_SAME(stale_views),
               FAIRSHOT_SAME(false_acks));
FAIRSHOT_TWINS(fairshot_link_trouble, LinkTrouble, FAIRSHOT_SAME(burst_packets), FAIRSHOT_SAME(early_inputs),
               FAIRSHOT_SAME(expired_inputs), FAIRSHOT_SAME(stale_views));
FAIRSHOT_TWINS(fairshot_seat_statistics, SeatStatistics, FAIRSHOT_BASE(connection), FAIRSHOT_SAME(applied_inputs),
               FAIRSHOT_SAME(late_inputs), FAIRSHOT_SAME(lost_inputs), FAIRSHOT_SAME(violations),
               FAIRSHOT_SAME(link_trouble), FAIRSHOT_SAME(group_overflows));

}  // namespace fairshot::detail::c

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
