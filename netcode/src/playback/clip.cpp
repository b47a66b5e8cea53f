#include "playback/clip.hpp"

#include "inputs/input_codec.hpp"
#include "match/keyed_step.hpp"

namespace fairshot::detail {
namespace {

/// More than any view, event, hit or head of a track or a state takes.
constexpr std::size_t clip_item_bytes = 256;

/// The viewer had applied every record in a clip that is too old for its first view's mask.
SequenceWindow applied_before(SnapshotNumber newest) {
  SequenceWindow applied(newest - view_mask_bits, ~std::uint64_t{0});
  applied.merge({newest - view_mask_bits - 64, ~std::uint64_t{0}});
  return applied;
}

/// The mask of a view in which nothing but its newest snapshot has arrived since `before`.
std::uint32_t mask_after(SequenceWindow before, SnapshotNumber newest) {
  before.add(newest);
  return static_cast<std::uint32_t>(before.newest_bits());
}

Tick tick_of_state(const Timing& timing, std::int64_t at, bool is_record) {
  return is_record ? timing.tick_of(at) : at;
}

/// Visits what a hit has beside its event.
template <typename AnyHit, typename Visit>
void for_each_real(AnyHit& hit, Visit visit) {
  const auto each_of = [&](auto&... vectors) { ((visit(vectors.x), visit(vectors.y), visit(vectors.z)), ...); };
  each_of(hit.target_pose.position, hit.target_pose.orientation, hit.point, hit.point_in_part, hit.velocity_mps,
          hit.from);
  visit(hit.target_pose.orientation.w), visit(hit.fraction), visit(hit.wall_m);
}

class ClipWriter {
 public:
  ClipWriter(const Timing& timing, const Clip& clip, std::byte* buffer) : timing_(timing), clip_(clip), out_(buffer) {}

  Bytes write() {
    out_.bits(clip_.viewer, 16);
    out_.bits(clip_.first_tick, 48);
    views();
    count(clip_.tracks.size());
    for (const Clip::Track& track : clip_.tracks) {
      out_.bits(track.id.value(), 32);
      out_.small(track.type->id);
      states(*track.type, track.records, true);
      states(*track.type, track.predicted, false);
    }
    count(clip_.fired.size());
    for (const FiredRound& round : clip_.fired) event(round);
    count(clip_.hits.size());
    for (const Hit& each : clip_.hits) hit(each);
    return out_.finish();
  }

 private:
  void count(std::integral auto value) { out_.small(static_cast<std::uint32_t>(value)); }

  void views() {
    const View& first = clip_.views.front();
    count(clip_.first_tick - first.tick);
    count(clip_.last_tick() - clip_.first_tick);
    out_.bits(first.applied.newest(), 48);
    View previous{.applied = applied_before(first.applied.newest())};
    for (const View& view : clip_.views) {
      const SnapshotNumber newest = view.applied.newest();
      const auto mask = static_cast<std::uint32_t>(view.applied.newest_bits());
      count(newest - previous.applied.newest());
      out_.small(mask ^ mask_after(previous.applied, newest));
      out_.differences(&view.delay, &previous.delay, 1);
      previous.applied.merge({newest, mask});
      previous.delay = view.delay;
    }
  }

  void states(const TypeInfo& type, std::span<const Clip::State> all, bool are_records) {
    count(all.size());
    if (!all.empty()) out_.bits(all.front().at, 48);
    const Clip::State* baseline = nullptr;
    for (const Clip::State& state : all) {
      if (&state != all.data()) count(state.at - (&state)[-1].at - 1);
      if (are_records) out_.flag(state.first_lane != Clip::State::none);
      if (state.first_lane == Clip::State::none) continue;
      const Tick tick = tick_of_state(timing_, state.at, are_records);
      type.codec.write(out_, &clip_.lanes[state.first_lane],
                       baseline != nullptr ? &clip_.lanes[baseline->first_lane] : StateCodec::no_baseline().data(),
                       baseline != nullptr ? tick - tick_of_state(timing_, baseline->at, are_records) : 0);
      baseline = &state;
    }
  }

  void event(const Event& event) {
    EventBuffer buffer;
    const Bytes record = encode(event, buffer);
    out_.bits(record.size(), 8);
    out_.append(record.data(), 8 * record.size());
  }

  void hit(const Hit& hit) {
    event(HitEvent{.round = hit.round, .target = hit.target, .part_id = hit.part_id, .outcome = hit.outcome});
    count(hit.kind), count(static_cast<int>(hit.strike)), count(hit.order), count(clip_.last_tick() - hit.tick);
    for_each_real(hit, [&](auto value) { out_.real(value); });
  }

  const Timing& timing_;
  const Clip& clip_;
  BitWriter out_;
};

class ClipReader {
 public:
  ClipReader(const MatchContext& context, Bytes message) : context_(context), in_(message), clip_(context.memory) {}

  std::optional<Clip> read() && {
    clip_.viewer = static_cast<ClientId>(in_.bits(16));
    clip_.first_tick = time();
    views();
    repeat([&] { track(); });
    repeat([&] { round(); });
    repeat([&] { hit(); });
    return in_.failed() ? std::nullopt : std::optional(std::move(clip_));
  }

 private:
  std::int64_t time() {
    const std::int64_t low = in_.bits(32);
    return std::int64_t{in_.bits(16)} << 32 | low;
  }
  std::int64_t at_most(std::int64_t greatest) {
    const std::int64_t value = in_.small();
    return value <= greatest ? value : in_.fail();
  }
  template <typename Read>
  void repeat(Read read) {
    for (std::uint32_t left = in_.small(); left > 0 && !in_.failed(); --left) read();
  }

  void views() {
    const Timing& timing = context_.timing;
    View view{.tick = clip_.first_tick - at_most(std::min(lead_in_ticks(timing), clip_.first_tick))};
    const Tick last_tick = clip_.first_tick + at_most(timing.ticks(1000 * context_.description.playback_s));
    view.applied = applied_before(time());
    for (; view.tick <= last_tick; ++view.tick) {
      const SnapshotNumber newest = view.applied.newest() + in_.small();
      view.applied.merge({newest, in_.small() ^ mask_after(view.applied, newest)});
      in_.differences(&view.delay, 1);
      if (newest < 0 || view.delay < 0 || view.delay > timing.max_view_delay) in_.fail();
      clip_.views.push_back(view);
    }
  }

  void track() {
    const EntityId id{static_cast<std::uint16_t>(in_.bits(16)), static_cast<std::uint16_t>(in_.bits(16))};
    const TypeInfo& type = context_.types[at_most(std::ssize(context_.types) - 1)];
    if (!id || (!clip_.tracks.empty() && id <= clip_.tracks.back().id)) in_.fail();
    Clip::Track& added = clip_.tracks.emplace_back(id, type, context_.memory);
    states(type, added.records, true);
    states(type, added.predicted, false);
  }

  void states(const TypeInfo& type, Vector<Clip::State>& all, bool are_records) {
    std::optional<Clip::State> baseline;
    repeat([&] {
      Clip::State state{all.empty() ? time() : all.back().at + 1 + in_.small()};
      if (state.at > max_tick || clip_.lanes.size() * sizeof(Lane) > max_playback_memory_bytes) in_.fail();
      if (!are_records || in_.flag()) {
        state.first_lane = clip_.lanes.size();
        clip_.lanes.resize(state.first_lane + type.codec.lane_count());
        const Tick tick = tick_of_state(context_.timing, state.at, are_records);
        type.codec.read(in_, &clip_.lanes[state.first_lane],
                        baseline ? &clip_.lanes[baseline->first_lane] : StateCodec::no_baseline().data(),
                        baseline ? tick - tick_of_state(context_.timing, baseline->at, are_records) : 0);
        baseline = state;
      }
      all.push_back(state);
    });
  }

  template <typename Kind>
  Kind event() {
    EventBuffer buffer;
    const std::span record = std::span(buffer).first(in_.bits(8));
    for (std::byte& each : record) each = static_cast<std::byte>(in_.bits(8));
    const std::optional<Event> decoded = decode_event(record, clip_.first_tick);
    if (decoded && std::holds_alternative<Kind>(*decoded)) return std::get<Kind>(*decoded);
    in_.fail();
    return {};
  }

  void round() {
    FiredRound& round = clip_.fired.emplace_back(event<FiredRound>());
    round.client = clip_.viewer;
    if (!is_sane(context_.description, round)) in_.fail();
  }

  void hit() {
    const auto known = event<HitEvent>();
    Hit hit{.round = known.round,
            .client = clip_.viewer,
            .target = known.target,
            .part_id = known.part_id,
            .outcome = known.outcome};
    hit.kind = static_cast<RoundKindId>(at_most(std::ssize(context_.description.rounds) - 1));
    hit.strike = static_cast<StrikeKind>(at_most(static_cast<int>(StrikeKind::swing)));
    hit.order = static_cast<std::uint16_t>(in_.small());
    hit.tick = clip_.last_tick() - at_most(clip_.last_tick() - clip_.first_tick);
    for_each_real(hit, [&]<typename Real>(Real& value) {
      if constexpr (std::is_same_v<Real, float>) {
        value = in_.real32();
      } else {
        value = in_.real64();
      }
      if (!std::isfinite(value)) in_.fail();
    });
    clip_.hits.push_back(hit);
  }

  const MatchContext& context_;
  BitReader in_;
  Clip clip_;
};

}  // namespace

Bytes encode(const MatchContext& context, const Clip& clip, Vector<std::byte>& buffer) {
  std::size_t most_bytes =
      clip_item_bytes * (1 + clip.views.size() + clip.tracks.size() + clip.fired.size() + clip.hits.size());
  for (const Clip::Track& track : clip.tracks) {
    // Beside its code, a state has a count and a flag.
    most_bytes += (track.records.size() + track.predicted.size()) * (StateCodec::max_bytes(track.type->quantiser) + 9);
  }
  buffer.resize(std::max(buffer.size(), most_bytes));
  return ClipWriter(context.timing, clip, buffer.data()).write();
}

std::optional<Clip> decode_clip(const MatchContext& context, Bytes message) {
  return ClipReader(context, message).read();
}

}  // namespace fairshot::detail
