#include "views/view_sampler.hpp"

namespace fairshot::detail {
namespace {

using Scope = Interpolator::Scope;

/// A delayed entity trails its true position by about this share of its view bound, at most.
constexpr double trailing_share = 0.45;
/// A longer link makes a view both older and rougher, so each millisecond of it takes more than one of delay to make up
/// for. It was fitted to the matches of scenarios/near-and-far.
constexpr double delay_gain = 1.5;
constexpr float least_fade_ticks = 2;

/// The snapshots on either side of a drawn time.
struct Bracket {
  Origin before, after;
  SnapshotNumber record = -1;                     ///< The client's last by that time.
  std::optional<SnapshotHistory::Header> header;  ///< Of that record, if it has a state that is still kept.
  bool is_after_asleep = false;

  bool has_after() const { return after.number >= 0; }
  /// It gives the same state at any time.
  bool is_still() const { return header && header->is_asleep && (!has_after() || after.source == before.source); }
  bool same_snapshots(const Bracket& other) const { return before == other.before && after == other.after; }
};

class Sampler {
 public:
  Sampler(const MatchContext& context, SnapshotHistory& snapshots, const RecordLog& records)
      : context_(context), timing_(context.timing), snapshots_(snapshots), type_(snapshots.type()), records_(records) {}

  /// In subticks, for a client that has `applied` those snapshots.
  std::int64_t drawn_time(const View& view, const SequenceWindow& applied) {
    return view.tick * subticks -
           (context_.chooses_delay(type_) ? chosen_delay(view, applied) : std::min(view.delay, type_.max_delay));
  }

  Bracket bracket(const SequenceWindow& applied, std::int64_t time) const {
    const SequenceWindow known = records_.all.within(applied);
    const SnapshotNumber number = time < 0 ? -1 : timing_.snapshot_at(time / subticks);
    Bracket found{.record = last_record(known, number)};
    found.header = state_header(found.record);
    if (!found.header) return found;
    found.before = {found.header->source, found.record};
    const SnapshotNumber next_record = known.first_after(found.record);
    if (found.header->is_at_rest && (next_record >= 0 || !found.header->is_asleep)) {
      // It is as if each snapshot without a record had repeated the state.
      found.before.number = std::max(found.record, applied.last_up_to(number));
      const SnapshotNumber repeat = applied.first_after(found.before.number);
      if (repeat >= 0 && (next_record < 0 || repeat < next_record)) {
        found.after = {found.header->source, repeat};
        found.is_after_asleep = found.header->is_asleep;
        return found;
      }
    }
    const std::optional<SnapshotHistory::Header> later = state_header(next_record);
    if (later && later->continuity() == found.header->continuity()) {
      found.after = {later->source, next_record};
      found.is_after_asleep = later->is_asleep;
    }
    return found;
  }

  /// For an entity that cannot be drawn from snapshot `before`, if a later one has its state.
  std::optional<ViewSample> pending(const SequenceWindow& applied, SnapshotNumber before) const {
    const SequenceWindow known = records_.all.within(applied);
    std::optional<ViewSample> earliest;
    for (SnapshotNumber number = known.last(); number > before; number = known.last_up_to(number - 1)) {
      if (const std::optional<SnapshotHistory::Header> header = state_header(number)) {
        earliest = {.status = ViewSample::Status::pending,
                    .controller = static_cast<ClientId>(header->controller),
                    .first_state = number};
      }
    }
    return earliest;
  }

  /// Physics carries the earlier snapshot forward. With a later one, what physics misses of it is spread over the
  /// gap, which follows a curve far more closely than a straight blend does.
  void sample(const Bracket& bracket, std::int64_t time, void* state) {
    const Tick start = timing_.tick_of(bracket.before.number);
    const std::int64_t elapsed = bracket.has_after() ? time - start * subticks : damped(time - start * subticks);
    const auto carried = [&](Tick ticks) { return state_of(bracket.before, bracket.header->is_asleep, ticks); };
    const auto remainder = static_cast<float>(elapsed % subticks);
    type_.copy(state, carried((elapsed + subticks - 1) / subticks));
    if (remainder > 0 && !bracket.header->is_asleep)
      type_.interpolator.blend_from(carried(elapsed / subticks), remainder / subticks, state);
    if (!bracket.has_after()) return;
    const Tick gap = timing_.tick_of(bracket.after.number) - start;
    AnyState expected;
    Offset missed;
    type_.copy(&expected, carried(gap));
    type_.interpolator.difference(Scope::everything, &expected, state_of(bracket.after, bracket.is_after_asleep, 0),
                                  missed.data());
    type_.interpolator.nudge(Scope::everything, missed.data(),
                             static_cast<float>(elapsed) / static_cast<float>(gap * subticks), state);
  }

  /// Adds what is left of each jump that a snapshot made in the last few ticks. Each fades in a time of its own,
  /// so no pose depends on an earlier one and any tick can be computed alone. Returns whether any is left.
  bool add_fading_jumps(const ViewLog& views, Tick tick, const SnapshotHistory::Header& header, void* state,
                        CorrectionCache* memo) {
    const Pose sampled = type_.roles.pose(state);
    bool is_fading = false;
    for (int age = 1; age < timing_.fade; ++age) {
      const Tick applied_at = tick + 1 - age;
      Offset unkept_offset;
      ViewCorrection unkept;
      ViewCorrection& jump = memo != nullptr ? memo->jump(applied_at) : unkept;
      float* offset = memo != nullptr ? memo->offset(applied_at) : unkept_offset.data();
      if (jump.tick != applied_at) jump = find_jump(views, applied_at, offset);
      if (jump.kind == ViewCorrection::Kind::none) continue;
      if (jump.kind == ViewCorrection::Kind::cut || jump.continuity != header.continuity()) break;
      const float left = 1 - static_cast<float>(age) / jump.fade_ticks;
      if (left > 0) type_.interpolator.nudge(Scope::correction, offset, jump.faded_share * left, state);
      is_fading |= left > 0;
    }
    if (context_.chooses_delay(type_) && header.parent == 0) stop_at_walls(sampled, state);
    return is_fading;
  }

  /// For `ViewSample::ticks_with_parent`.
  int ticks_with_parent(const ViewLog& views, Tick tick, const SnapshotHistory::Header& header) {
    if (!type_.attachment.is_possible()) return 0;
    // Most entities have the parent that they had at the oldest time that could have been drawn in the fade.
    const Tick first = tick + 1 - timing_.fade;
    if (views[first].tick == first) {
      const Tick oldest = first - 3 * type_.max_delay / subticks - 1;
      const SequenceWindow known = records_.all.within(views[first].applied);
      const auto then = state_header(last_record(known, timing_.snapshot_at(oldest)));
      if (then && then->parent == header.parent) return 0;
    }
    for (int age = 1; age < timing_.fade && views[tick - age].tick == tick - age; ++age) {
      const View& view = views[tick - age];
      const auto then = bracket(view.applied, drawn_time(view, view.applied)).header;
      if (!then || then->teleports != header.teleports) break;
      if (then->parent != header.parent) return age;
    }
    return 0;
  }

 private:
  /// A record that has left the window counts only if it was at rest.
  SnapshotNumber last_record(const SequenceWindow& known, SnapshotNumber number) const {
    const SnapshotNumber last = known.last_up_to(number);
    if (last >= 0 || records_.older > number) return last;
    const std::optional<SnapshotHistory::Header> older = state_header(records_.older);
    return older && older->is_at_rest ? records_.older : -1;
  }

  /// Valid until the next call.
  const void* state_of(Origin origin, bool is_asleep, Tick ticks) {
    return is_asleep ? snapshots_.dequantise(origin.source, &sleeper_) : snapshots_.extrapolated(origin, ticks);
  }

  /// Past its lead, extrapolation slows down, and it never goes twice as far: by then a turn is as likely as not.
  std::int64_t damped(std::int64_t elapsed) const {
    const std::int64_t lead = type_.lead;
    return lead > 0 && elapsed > lead ? lead + (elapsed - lead) * lead / elapsed : elapsed;
  }

  /// What the viewer's link needs, and more if the controller's is slower, so that neither sees the other sooner. A
  /// death is shown at once, since rounds at it are wasted.
  int chosen_delay(const View& view, const SequenceWindow& applied) {
    const SnapshotNumber newest = last_record(records_.all.within(applied), max_tick);
    const std::optional<SnapshotHistory::Header> header = state_header(newest);
    if (!header) return 0;
    const void* state = state_of({header->source, newest}, header->is_asleep, 0);
    if (!type_.roles.alive(state)) return 0;
    const auto delay_for = [](double excess, int most) { return std::clamp<double>(delay_gain * excess, 0, most); };
    double delay =
        type_.lead > 0 ? delay_for(view.delay - type_.lead, type_.max_delay) : std::min(view.delay, type_.max_delay);
    if (header->controller_lag > 0) {
      const double controllers_wait = (header->controller_lag + timing_.least_buffer_ticks()) * subticks;
      delay += delay_for(controllers_wait - view.delay, 2 * type_.max_delay);
    }
    const double trailing_s = trailing_share * type_.view_bound_m / (length(type_.roles.velocity(state)) + 1e-6);
    return static_cast<int>(std::min(delay, trailing_s * timing_.tick_hz * subticks));
  }

  /// The game's own step keeps a sampled pose out of the level, but knows nothing of what fades.
  void stop_at_walls(const Pose& sampled, void* state) const {
    Pose faded = type_.roles.pose(state);
    if (faded.position == sampled.position) return;
    const Vec3d centre = sampled.to_world(type_.centre), offset = faded.position - sampled.position;
    const float free_share = context_.game.cast_world(centre, centre + offset);
    if (free_share >= 1) return;
    faded.position = sampled.position + offset * (0.9 * free_share);
    type_.roles.set_pose(state, faded);
  }

  ViewCorrection find_jump(const ViewLog& views, Tick tick, float* offset) {
    const View& view = views[tick];
    const View& previous = views[tick - 1];
    if (view.tick != tick || previous.tick != tick - 1) return {tick, ViewCorrection::Kind::cut};
    if (view.applied == previous.applied) return {tick};
    const std::int64_t old_time = drawn_time(view, previous.applied), time = drawn_time(view, view.applied);
    const Bracket was = bracket(previous.applied, old_time);
    const Bracket is = bracket(view.applied, time);
    if (was.same_snapshots(is) && old_time == time) return {tick};
    if (was.is_still() && is.is_still() && was.record == is.record) return {tick};
    if (!was.header || !is.header) return {tick, ViewCorrection::Kind::cut};
    AnyState old_state, new_state;
    sample(was, old_time, &old_state);
    sample(is, time, &new_state);
    type_.interpolator.difference(Scope::correction, &new_state, &old_state, offset);
    const auto jump_m = static_cast<float>(
        length(type_.attachment.own_position(&old_state) - type_.attachment.own_position(&new_state)));
    const float speed_mps = type_.type.correction_mps;
    auto fade_ticks = static_cast<float>(timing_.fade);
    if (speed_mps > 0) fade_ticks = std::min(fade_ticks, std::max(jump_m / speed_mps / timing_.dt_s, least_fade_ticks));
    return {tick, ViewCorrection::Kind::fades, was.header->continuity(), faded_share(type_, jump_m), fade_ticks};
  }

  std::optional<SnapshotHistory::Header> state_header(SnapshotNumber number) const {
    return number < 0 || records_.stateless.contains(number) ? std::nullopt : snapshots_.header(number);
  }

  const MatchContext& context_;
  const Timing& timing_;
  SnapshotHistory& snapshots_;
  const TypeInfo& type_;
  const RecordLog& records_;
  AnyState sleeper_;
};

}  // namespace

void plan_view(const MatchContext& context, SnapshotHistory& snapshots, const RecordLog& records, const ViewLog& views,
               Tick tick, ExtrapolationBatch& batch) {
  const Sampler sampler(context, snapshots, records);
  const Bracket is = sampler.bracket(views[tick].applied, tick * subticks);
  if (!is.header) return;
  if (const View& previous = views[tick - 1]; previous.tick == tick - 1 && previous.applied != views[tick].applied) {
    // The jump is measured from the snapshot that the new one replaces.
    const Bracket was = sampler.bracket(previous.applied, tick * subticks);
    if (was.header && !was.header->is_asleep && was.before != is.before) batch.add(snapshots, was.before, tick);
  }
  if (!is.header->is_asleep) batch.add(snapshots, is.before, tick);
}

ViewSample sample_view(const MatchContext& context, SnapshotHistory& snapshots, const RecordLog& records,
                       const ViewLog& views, Tick tick, void* state, CorrectionCache* memo) {
  const View& view = views[tick];
  if (view.tick != tick) return {};
  Sampler sampler(context, snapshots, records);
  const std::int64_t time = sampler.drawn_time(view, view.applied);
  const Bracket bracket = sampler.bracket(view.applied, time);
  if (!bracket.header) {
    if (const std::optional<ViewSample> later = sampler.pending(view.applied, bracket.record)) return *later;
    const bool had_state = bracket.record >= 0 && !records.stateless.contains(bracket.record);
    return {.status = had_state ? ViewSample::Status::forgotten : ViewSample::Status::absent};
  }
  sampler.sample(bracket, time, state);
  const bool is_fading = sampler.add_fading_jumps(views, tick, *bracket.header, state, memo);
  // Extrapolation does not know where the parent is, and so cannot leave it.
  if (bracket.header->parent != 0)
    snapshots.type().attachment.set_parent(state, std::bit_cast<EntityId>(bracket.header->parent));
  return {.status = ViewSample::Status::drawn,
          .teleports = static_cast<std::uint8_t>(bracket.header->teleports),
          .controller = static_cast<ClientId>(bracket.header->controller),
          .age = (time + subticks - 1) / subticks - context.timing.tick_of(bracket.before.number),
          .interpolated = bracket.has_after() || bracket.header->is_asleep,
          .is_settled = bracket.header->is_asleep && !is_fading && bracket.record == records.all.newest(),
          .ticks_with_parent = sampler.ticks_with_parent(views, tick, *bracket.header)};
}

}  // namespace fairshot::detail
