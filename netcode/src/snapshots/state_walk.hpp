// The format of a coded state, described once for writing it, reading it and learning from it.
#pragma once

#include "snapshots/fixed_motion.hpp"
#include "snapshots/state_model.hpp"

namespace fairshot::detail {

/// Takes a `Coder` through one state's numbers. The coder has:
/// - `flag(is_set)`, which writes `is_set()` or reads it, and returns it;
/// - `lane(index, value, expected, order)`, which writes or reads `value`;
/// - if it `studies`, `study(index, signals, known_count, change)`, which is shown what a lane's terms should predict.
template <typename Coder, typename Number>
class StateWalk {
 public:
  /// A reader's `state` starts as the baseline.
  StateWalk(const StateLayout& layout, const StateModel& model, Coder& coder, Number* state, const Lane* baseline,
            Tick elapsed)
      : layout_(layout),
        model_(model),
        coder_(coder),
        state_(state),
        baseline_(baseline),
        elapsed_(elapsed),
        has_terms_(Coder::studies || model.term_count > 0) {
    const auto ticks = static_cast<std::uint64_t>(std::clamp<Tick>(elapsed, model.least_elapsed, model.most_elapsed));
    elapsed_powers_ = {1, ticks, ticks * ticks};
    const auto doublings = [](Tick from) { return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(from))); };
    // Squares put the steps half way between the doublings.
    const Tick ratio = 64 * std::min(elapsed, StateModel::max_elapsed) / std::max<int>(model.usual_elapsed, 1);
    widening_ = elapsed > 0 ? doublings(ratio * ratio) / 2 - 6 : 0;
  }

  void walk() {
    if (has_terms_) note_baseline();
    code_rare_groups();
    for (int i = 0; i < model_.common_group_count; ++i) code_plain_group(layout_.groups[model_.common_groups[i]]);
    const auto has_moved = [&] {
      return changed(layout_.position) || changed(layout_.orientation) || changed(layout_.velocity) ||
             changed(layout_.spin);
    };
    if (!layout_.position.exists() || (model_.flags_motion && !coder_.flag(has_moved))) return;
    if (layout_.spin.exists()) code_spin();
    if (layout_.orientation.exists()) code_orientation();
    if (layout_.velocity.exists()) code_velocity();
    code_position();
  }

 private:
  using Presence = StateModel::Presence;

  Presence presence(const StateGroup& group) const { return model_.lanes[group.first].presence; }

  bool differs(const StateGroup& group, const Lane* expected) const {
    Lane any = 0;
    for (int i = 0; i < group.count; ++i) any |= state_[group.first + i] ^ expected[i];
    return any != 0;
  }
  bool changed(const StateGroup& group) const { return differs(group, baseline_ + group.first); }
  Whole3 change(const StateGroup& group) const {
    return whole3(state_ + group.first) - whole3(baseline_ + group.first);
  }

  int real_order(int lane) const { return std::clamp(model_.lanes[lane].order + widening_, 0, max_golomb_order); }
  void code_lane(int lane, Lane expected, bool is_real) {
    coder_.lane(lane, state_[lane], expected, is_real ? real_order(lane) : model_.lanes[lane].order);
  }

  /// False if the group is as expected, and so needs no more.
  bool code_presence(const StateGroup& group, const Lane* expected) {
    if (presence(group) == Presence::always || coder_.flag([&] { return differs(group, expected); })) return true;
    if constexpr (!std::is_const_v<Number>) std::copy_n(expected, group.count, state_ + group.first);
    return false;
  }

  void code_group(const StateGroup& group, const Lane* expected) {
    if (!code_presence(group, expected)) return;
#pragma GCC unroll 4
    for (int i = 0; i < group.count; ++i) code_lane(group.first + i, expected[i], group.is_real);
  }

  /// For a vector that misses mostly along `direction`. The part that shows most of the miss comes first, and tells
  /// the others. The lanes' orders go by that turn.
  void code_along(const StateGroup& group, const std::array<Lane, 3>& expected, Whole3 direction) {
    if (!code_presence(group, expected.data())) return;
    const std::array<std::int64_t, 3> along = {direction.x, direction.y, direction.z};
    const int lead = static_cast<int>(std::ranges::max_element(along, {}, [](std::int64_t x) { return std::abs(x); }) -
                                      along.begin());
    Number* const parts = state_ + group.first;
    coder_.lane(group.first, parts[lead], expected[lead], real_order(group.first));
    const std::int64_t miss = wrapping_add(parts[lead], -std::int64_t{expected[lead]});
    const std::int64_t length = along[lead] != 0 ? miss * fixed_one / along[lead] : 0;
    for (int turn = 1; turn < 3; ++turn) {
      const int part = (lead + turn) % 3;
      coder_.lane(group.first + turn, parts[part], wrapping_add(expected[part], fixed_rounded(length * along[part])),
                  real_order(group.first + turn));
    }
  }

  static std::array<Lane, 3> lanes_of(Whole3 base, Whole3 prediction) {
    const auto lane = [](std::int64_t whole, std::int64_t fine) { return static_cast<Lane>(whole + in_steps(fine)); };
    return {lane(base.x, prediction.x), lane(base.y, prediction.y), lane(base.z, prediction.z)};
  }
  void code_vector(const StateGroup& group, Whole3 base, Whole3 prediction) {
    code_group({group.first, 3, true}, lanes_of(base, prediction).data());
  }

  static std::int64_t in_steps(std::int64_t fine) { return (fine + (1 << (prediction_bits - 1))) >> prediction_bits; }

  /// The sum of a lane's terms. It wraps where the numbers are absurd, and is then small enough to be turned.
  std::int64_t predict(int lane) const {
    const StateModel::LaneModel& own = model_.lanes[lane];
    std::uint64_t sum = 0;
    for (const StateModel::Term& term : std::span(model_.terms.data() + own.first_term, own.term_count))
      sum += static_cast<std::uint64_t>(term.gain()) * elapsed_powers_[term.power] *
             static_cast<std::uint64_t>(signals_[term.signal]);
    return static_cast<std::int64_t>(sum) >> (gain_fraction_bits - prediction_bits);
  }
  Whole3 predict(const StateGroup& group) const {
    return has_terms_ ? Whole3{predict(group.first), predict(group.first + 1), predict(group.first + 2)} : Whole3{};
  }

  void note(int signal, Whole3 value) {
    signals_[signal] = static_cast<Lane>(value.x), signals_[signal + 1] = static_cast<Lane>(value.y);
    signals_[signal + 2] = static_cast<Lane>(value.z);
  }
  Whole3 noted(int signal) const { return whole3(&signals_[signal]); }

  template <typename Change>
  void study(const StateGroup& group, int known_signals, Change change) {
    if constexpr (Coder::studies) {
      const Whole3 fine = change();
      coder_.study(group.first, signals_, known_signals, fine.x);
      coder_.study(group.first + 1, signals_, known_signals, fine.y);
      coder_.study(group.first + 2, signals_, known_signals, fine.z);
    }
  }
  static Whole3 fine(Whole3 steps) { return clamped(steps, INT32_MAX) * (std::int64_t{1} << prediction_bits); }

  FixedTurn fixed_turn(const Lane* q) const {
    const std::int64_t unit = layout_.unit_length;
    return {fixed_rounded(clamped(whole3(q), unit) * layout_.unit_gain),
            fixed_rounded(std::clamp<std::int64_t>(q[3], -unit, unit) * layout_.unit_gain)};
  }

  void note_baseline() {
    signals_.fill(0);
    signals_[constant_signal] = fixed_one;
    for (int i = 0; i < layout_.control_count; ++i)
      signals_[old_control_signals + i] = baseline_[layout_.control_lanes[i]];
    if (layout_.spin.exists()) note(old_spin_signals, whole3(baseline_ + layout_.spin.first));
    if (layout_.velocity.exists()) note(old_velocity_signals, whole3(baseline_ + layout_.velocity.first));
    if (!layout_.orientation.exists()) return;
    const FixedAxes axes(old_turn_ = fixed_turn(baseline_ + layout_.orientation.first));
    note(old_velocity_signals, axes.to_body(noted(old_velocity_signals)));
    note(old_zenith_signals, axes.zenith());
  }

  void code_rare_groups() {
    const auto any_changed = [&] {
      Lane any = 0;
#pragma GCC unroll 4
      for (const std::uint8_t lane : std::span(model_.rare_lanes.data(), model_.rare_lane_count))
        any |= state_[lane] ^ baseline_[lane];
      return any != 0;
    };
    if (!coder_.flag(any_changed)) return;
    for (const StateGroup& group : layout_.groups) {
      if (presence(group) != Presence::rare || !coder_.flag([&] { return changed(group); })) continue;
      for (int lane = group.first; lane < group.first + group.count; ++lane)
        code_lane(lane, baseline_[lane], group.is_real);
    }
  }

  void code_plain_group(const StateGroup& group) {
    const Lane* old = baseline_ + group.first;
    if (!has_terms_ || group.control < 0) return code_group(group, old);
    std::array<Lane, 4> expected{};
    for (int i = 0; i < group.count; ++i) expected[i] = wrapping_add(old[i], in_steps(predict(group.first + i)));
    code_group(group, expected.data());
    const int known_signals = control_change_signals + group.control;
    for (int i = 0; i < group.count; ++i) {
      const Lane step = signals_[known_signals + i] = wrapping_add(state_[group.first + i], -std::int64_t{old[i]});
      if constexpr (Coder::studies) coder_.study(group.first + i, signals_, known_signals, fine({step, 0, 0}).x);
    }
  }

  void code_spin() {
    const StateGroup& group = layout_.spin;
    code_vector(group, whole3(baseline_ + group.first), predict(group));
    study(group, spin_change_signals, [&] { return fine(change(group)); });
    note(spin_change_signals, change(group));
  }

  void code_orientation() {
    const StateGroup& group = layout_.orientation;
    const StateGroup& spin = layout_.spin;
    const Whole3 spun = spin.exists()
                            ? fixed_integral(baseline_ + spin.first, state_ + spin.first, elapsed_, layout_.turn_gain)
                            : Whole3{};
    if (presence(group) == Presence::always || coder_.flag([&] { return changed(group); })) {
      const Whole3 learned = fixed_rounded(clamped(predict(group), 1 << 30) * (layout_.unit_gain >> prediction_bits));
      code_quaternion(turned_lanes(baseline_ + group.first, clamped(spun + learned, fixed_one)));
    }
    if (!has_terms_) return;

    const FixedTurn turn = fixed_turn(state_ + group.first);
    study(group, zenith_signals, [&] {
      const FixedTurn unlearned = fixed_turn(turned_lanes(baseline_ + group.first, clamped(spun, fixed_one)).data());
      return fixed_rounded(fine(unlearned.half_turn_to(turn)) * layout_.unit_length);
    });
    half_turn_ = old_turn_.half_turn_to(turn);
    axes_ = FixedAxes(old_turn_.half_way_to(turn));
    note(zenith_signals, axes_.zenith());
    note(steering_signals, fixed_rounded(cross(half_turn_, noted(old_velocity_signals))));
  }

  /// The largest part follows from the others, to within their rounding.
  void code_quaternion(const std::array<Lane, 4>& expected) {
    const int first = layout_.orientation.first, largest = largest_part(expected);
    std::array<Lane, 3> others{};
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const int part = i < largest ? i : i + 1;
      code_lane(first + part, expected[part], true);
      others[i] = state_[first + part];
    }
    const Lane size = remaining_part(layout_.unit_length, others);
    coder_.lane(-1, state_[first + largest], expected[largest] < 0 ? -size : size, 0);
  }

  bool has_axes() const { return has_terms_ && layout_.orientation.exists(); }
  Whole3 to_world(Whole3 v) const { return has_axes() ? axes_.to_world(v) : v; }
  Whole3 to_body(Whole3 v) const { return has_axes() ? axes_.to_body(v) : v; }

  void code_velocity() {
    const StateGroup& group = layout_.velocity;
    if (!has_terms_) return code_group(group, baseline_ + group.first);
    const Whole3 old = clamped(noted(old_velocity_signals), fixed_one);
    note(drag_signals,
         fixed_rounded(old * (static_cast<std::int64_t>(std::sqrt(static_cast<double>(dot(old, old)))) << 10)));
    const std::array<Lane, 3> expected = lanes_of(whole3(baseline_ + group.first), to_world(predict(group)));
    if (model_.loose_axis != StateModel::no_axis && has_axes()) {
      code_along(group, expected, std::array{axes_.forward, axes_.left, axes_.up}[model_.loose_axis]);
    } else {
      code_group(group, expected.data());
    }
    study(group, velocity_change_signals, [&] { return to_body(fine(change(group))); });
    note(velocity_change_signals, to_body(change(group)));
    note(swerve_signals, fixed_rounded(cross(half_turn_, noted(velocity_change_signals))));
  }

  void code_position() {
    const StateGroup &group = layout_.position, &velocity = layout_.velocity;
    const Whole3 travel = velocity.exists() ? fixed_integral(baseline_ + velocity.first, state_ + velocity.first,
                                                             elapsed_, layout_.travel_gain)
                                            : Whole3{};
    code_vector(group, whole3(baseline_ + group.first) + travel, to_world(predict(group)));
    study(group, signal_count, [&] { return to_body(fine(change(group) - travel)); });
  }

  const StateLayout& layout_;
  const StateModel& model_;
  Coder& coder_;
  Number* state_;
  const Lane* baseline_;
  Tick elapsed_;
  bool has_terms_;
  int widening_;  ///< Of the orders of real numbers, for the time that has elapsed.
  std::array<std::uint64_t, StateModel::max_power + 1> elapsed_powers_;
  Signals signals_;
  FixedTurn old_turn_;
  Whole3 half_turn_;
  FixedAxes axes_;  ///< Half way through the turn.
};

}  // namespace fairshot::detail
