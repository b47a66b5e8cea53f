#include "inputs/input_run.hpp"

namespace fairshot::detail {
namespace {

constexpr int run_length_order = 3, view_age_order = 4;

/// The mask of a client that has had every regular snapshot, and no other.
std::uint32_t regular_mask(const Timing& timing) { return timing.regular_stride == 1 ? 0xffffffff : 0x55555555; }

/// How far a view's newest snapshot is from the one that was applied before it.
std::int32_t usual_retreat(const ViewClaim& later) { return 1 + std::countr_zero(later.mask >> 1 | 1U << 31); }

/// What a view's mask tells of one whose newest snapshot is `retreat` older. It does not reach the top `unknown` bits.
struct OlderMask {
  OlderMask(const ViewClaim& later, std::int32_t retreat)
      : unknown(std::clamp(retreat, 0, view_mask_bits - 1)), known(later.mask >> unknown | 1) {}

  std::uint32_t top_of(std::uint32_t mask) const { return mask >> 1 >> (view_mask_bits - 1 - unknown); }
  std::uint32_t with_top(std::uint32_t top) const { return known | top << 1 << (view_mask_bits - 1 - unknown); }

  int unknown;
  std::uint32_t known;
};

/// The view before `later` if snapshots are applied one at a time, and the oldest were regular.
ViewClaim usual_older_view(const Timing& timing, const ViewClaim& later) {
  const std::int32_t retreat = usual_retreat(later);
  const OlderMask mask(later, retreat);
  const SnapshotNumber newest = later.newest - retreat;
  return {newest, mask.with_top(mask.top_of(regular_mask(timing))), later.delay};
}

void write_older_view(BitWriter& out, const Timing& timing, const ViewClaim& view, const ViewClaim& later) {
  const auto differs = [&](const ViewClaim& other) { return view.newest != other.newest || view.mask != other.mask; };
  out.flag(differs(later));
  if (!differs(later)) return;
  const bool is_unusual = differs(usual_older_view(timing, later));
  out.flag(is_unusual);
  if (!is_unusual) return;
  const auto retreat = static_cast<std::int32_t>(later.newest - view.newest);
  const OlderMask mask(later, retreat);
  out.golomb(zigzag(wrapping_add(retreat, -usual_retreat(later))), 0);
  out.bits(mask.top_of(view.mask), mask.unknown);
  out.golomb((view.mask ^ mask.with_top(mask.top_of(view.mask))) >> 1, 0);
}

/// `view` comes as the later one.
void read_older_view(BitReader& in, const Timing& timing, ViewClaim& view) {
  if (!in.flag()) return;
  if (!in.flag()) {
    view = usual_older_view(timing, view);
    return;
  }
  const std::int32_t retreat = wrapping_add(unzigzag(in.golomb(0)), usual_retreat(view));
  const OlderMask mask(view, retreat);
  view.newest -= retreat;
  view.mask = mask.with_top(in.bits(mask.unknown));
  view.mask ^= in.golomb(0) << 1;
}

/// Calls `visit(first, count)` for each group of an input's numbers that is sent.
template <typename Visit>
void for_each_number_group(const MatchContext& context, Visit visit) {
  if (context.has_delayed_views) visit(InputTrack::delay, 1);
  visit(InputTrack::press_fraction, 1);
  for (const LaneGroup& group : context.input.groups()) visit(InputTrack::first_lane + group.first, group.count);
}

class InputRunWriter {
 public:
  InputRunWriter(const MatchContext& context, const InputRing& inputs, Tick first, Tick last, BitWriter& out)
      : context_(context), inputs_(inputs), first_(first), last_(last), out_(out) {}

  /// Returns how many of the inputs fit. What is in `out` is whole only if all do.
  Tick write(std::size_t max_bits) {
    write_newest();
    if (out_.bit_count() > max_bits) return 0;
    if (first_ < last_) write_tracks();
    for (Tick tick = last_ - 1; tick >= first_; --tick) {
      write_older(tick);
      if (out_.bit_count() > max_bits) return last_ - tick;
    }
    return last_ - first_ + 1;
  }

 private:
  Lane number(int index, Tick tick) const {
    if (index >= InputTrack::first_lane) return inputs_.lanes(tick)[index - InputTrack::first_lane];
    return index == InputTrack::delay ? inputs_.view(tick).delay : inputs_.press_fraction(tick);
  }
  /// From the tick after.
  Lane step_to(int index, Tick tick) const {
    return wrapping_add(number(index, tick), -std::int64_t{number(index, tick + 1)});
  }

  void write_newest() {
    static constexpr std::array<Lane, max_input_lanes> zeros{};
    const ViewClaim& view = inputs_.view(last_);
    out_.golomb(static_cast<std::uint32_t>(last_ - first_), run_length_order);
    out_.golomb(zigzag(static_cast<std::int32_t>(context_.timing.snapshot_at(last_) - view.newest)), view_age_order);
    const bool has_gaps = view.mask != regular_mask(context_.timing);
    out_.flag(has_gaps);
    if (has_gaps) out_.bits(view.mask >> 1, view_mask_bits - 1);
    for_each_number_group(context_, [&](int first, int count) {
      std::array<Lane, 4> values{};
      for (int i = 0; i < count; ++i) values[i] = number(first + i, last_);
      out_.differences(values.data(), zeros.data(), count);
    });
    write_containers(out_, context_.input, inputs_.lanes(last_), zeros.data());
  }

  bool varies(int index) const {
    const Lane newest = number(index, last_);
    for (Tick tick = first_; tick < last_; ++tick) {
      if (number(index, tick) != newest) return true;
    }
    return false;
  }

  InputTrack fit_track(int index) const {
    Tick plain_bits = 0, trend_bits = 0;
    Lane before = 0;
    for (Tick tick = last_ - 1; tick >= first_; --tick) {
      const Lane step = step_to(index, tick);
      plain_bits += std::bit_width(zigzag(step));
      trend_bits += std::bit_width(zigzag(wrapping_add(step, -std::int64_t{std::exchange(before, step)})));
    }
    // The best order is a little below the mean width.
    const Tick steps = last_ - first_, order = (4 * std::min(plain_bits, trend_bits) - steps) / (4 * steps);
    return {static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(std::min<Tick>(order, max_golomb_order)),
            trend_bits < plain_bits, 0};
  }

  void write_tracks() {
    for_each_number_group(context_, [&](int first, int count) {
      unsigned varying = 0;
      for (int i = 0; i < count; ++i) varying |= (varies(first + i) ? 1U : 0U) << i;
      if (count > 1) out_.flag(varying != 0);
      if (count > 1 && varying == 0) return;
      out_.bits(varying, count);
      for (; varying != 0; varying &= varying - 1) {
        const InputTrack& track = tracks_[track_count_++] = fit_track(first + std::countr_zero(varying));
        out_.flag(track.has_trend);
        out_.small(track.order);
      }
    });
    if (context_.input.containers().empty()) return;
    for (std::size_t lane = context_.input.number_count(); lane < context_.input.lane_count(); ++lane)
      containers_vary_ = containers_vary_ || varies(InputTrack::first_lane + static_cast<int>(lane));
    out_.flag(containers_vary_);
  }

  void write_older(Tick tick) {
    write_older_view(out_, context_.timing, inputs_.view(tick), inputs_.view(tick + 1));
    for (InputTrack& track : std::span(tracks_).first(track_count_)) {
      const Lane step = step_to(track.number, tick);
      out_.golomb(zigzag(wrapping_add(step, -std::int64_t{track.expected_step})), track.order);
      if (track.has_trend) track.expected_step = step;
    }
    if (containers_vary_) write_containers(out_, context_.input, inputs_.lanes(tick), inputs_.lanes(tick + 1));
  }

  const MatchContext& context_;
  const InputRing& inputs_;
  Tick first_, last_;
  BitWriter& out_;
  std::size_t track_count_ = 0;
  bool containers_vary_ = false;
  InputTracks tracks_;
};

}  // namespace

Tick write_input_run(const MatchContext& context, const InputRing& inputs, Tick first, Tick last, std::size_t max_bits,
                     BitWriter& out) {
  assert(last - first < inputs.size());
  const BitWriter start = out;
  while (last >= first) {
    const Tick fitting = InputRunWriter(context, inputs, first, last, out).write(max_bits);
    if (fitting > last - first) break;
    out = start;
    last = first + fitting - 1;
  }
  return last;
}

InputRunReader::InputRunReader(const MatchContext& context, Bytes run, Tick first_tick)
    : context_(context), in_(run), first_tick_(first_tick), tick_(first_tick + in_.golomb(run_length_order)) {
  // Each input takes at least a bit.
  if (tick_ - first_tick > static_cast<Tick>(8 * run.size())) in_.fail();
  ViewClaim& view = input_.view;
  view.newest = context.timing.snapshot_at(tick_) - unzigzag(in_.golomb(view_age_order));
  view.mask = in_.flag() ? in_.bits(view_mask_bits - 1) << 1 | 1 : regular_mask(context.timing);
  for_each_number_group(context, [&](int first, int count) { in_.differences(&number(first), count); });
  read_containers(in_, context.input, input_.lanes.data());
}

Lane& InputRunReader::number(int index) {
  if (index >= InputTrack::first_lane) return input_.lanes[index - InputTrack::first_lane];
  return index == InputTrack::delay ? input_.view.delay : input_.press_fraction;
}

void InputRunReader::read_tracks() {
  track_count_ = 0;
  for_each_number_group(context_, [&](int first, int count) {
    if (count > 1 && !in_.flag()) return;
    for (unsigned varying = in_.bits(count); varying != 0; varying &= varying - 1) {
      const bool has_trend = in_.flag();
      std::uint32_t order = in_.small();
      if (order > max_golomb_order) order = in_.fail();
      tracks_[track_count_++] = {static_cast<std::uint8_t>(first + std::countr_zero(varying)),
                                 static_cast<std::uint8_t>(order), has_trend, 0};
    }
  });
  containers_vary_ = !context_.input.containers().empty() && in_.flag();
}

bool InputRunReader::step_back() {
  if (tick_ == first_tick_) return false;
  if (track_count_ < 0) read_tracks();
  --tick_;
  read_older_view(in_, context_.timing, input_.view);
  for (InputTrack& track : std::span(tracks_).first(track_count_)) {
    const Lane step = wrapping_add(track.expected_step, unzigzag(in_.golomb(track.order)));
    number(track.number) = wrapping_add(number(track.number), step);
    if (track.has_trend) track.expected_step = step;
  }
  if (containers_vary_) read_containers(in_, context_.input, input_.lanes.data());
  return !in_.failed();
}

}  // namespace fairshot::detail
