#include "snapshots/state_model.hpp"

namespace fairshot::detail {
namespace {

constexpr int signed_gain_bits = StateModel::Term::significant_bits + 1;

void expect_group(StateModel& model, const StateGroup& group, StateModel::Presence presence, int order) {
  for (int i = 0; i < group.count; ++i) model.lanes[group.first + i] = {presence, static_cast<std::uint8_t>(order)};
}

}  // namespace

StateModel StateModel::plain(const StateLayout& layout) {
  StateModel model;
  for (const StateGroup& group : layout.groups)
    expect_group(model, group, group.is_real && group.count > 1 ? Presence::flagged : Presence::rare,
                 group.is_real ? 2 : 1);
  // A fast gun's count rises by a few dozen between snapshots.
  expect_group(model, {rounds_fired_lane, 1}, Presence::flagged, 4);
  expect_group(model, layout.spin, Presence::flagged, 3);
  expect_group(model, layout.orientation, Presence::flagged, 3);
  expect_group(model, layout.velocity, Presence::flagged, 6);
  expect_group(model, layout.position, Presence::always, 2);
  model.list_groups(layout);
  return model;
}

StateModel StateModel::whole(const StateLayout& layout) {
  StateModel model = plain(layout);
  // A wide range is seldom filled.
  const auto expect_up_to = [&](const StateGroup& group, int most_bits) {
    expect_group(model, group, model.lanes[group.first].presence, std::clamp(group.range_bits - 3, 0, most_bits));
  };
  layout.for_each_group([&](const StateGroup& group) { expect_up_to(group, group.is_real ? 11 : 3); });
  expect_up_to(layout.position, 18);
  return model;
}

void StateModel::list_groups(const StateLayout& layout) {
  rare_lane_count = common_group_count = 0;
  for (std::size_t place = 0; place < layout.groups.size(); ++place) {
    const StateGroup& group = layout.groups[place];
    if (lanes[group.first].presence != Presence::rare) {
      common_groups[common_group_count++] = static_cast<std::uint8_t>(place);
    } else {
      for (int i = 0; i < group.count; ++i) rare_lanes[rare_lane_count++] = group.first + i;
    }
  }
}

void StateModel::add_term(std::size_t lane, const Term& term) {
  LaneModel& own = lanes[lane];
  if (term_count == max_terms || own.term_count == max_terms_a_lane) return;
  if (own.term_count++ == 0) own.first_term = term_count;
  terms[term_count++] = term;
}

void StateModel::write(BitWriter& out, const StateLayout& layout) const {
  out.flag(flags_motion);
  out.bits(loose_axis, 2);
  for (const std::uint8_t ticks : {least_elapsed, most_elapsed, usual_elapsed}) out.bits(ticks, 8);
  layout.for_each_group([&](const StateGroup& group) {
    out.small(static_cast<std::uint32_t>(lanes[group.first].presence));
    if (lanes[group.first].presence == Presence::rare) return;
    for (const LaneModel& lane : std::span(lanes).subspan(group.first, group.count)) {
      out.bits(lane.order, 5);
      out.bits(lane.term_count, 3);
      for (const Term& term : std::span(terms).subspan(lane.first_term, lane.term_count)) {
        const int shift = std::min(std::countr_zero(static_cast<std::uint64_t>(term.gain())), 63);
        out.bits(term.signal, 6), out.bits(term.power, 2), out.bits(shift, 6);
        out.bits(zigzag(static_cast<std::int32_t>(term.gain() >> shift)), signed_gain_bits);
      }
    }
  });
}

StateModel StateModel::read(BitReader& in, const StateLayout& layout) {
  const auto at_most = [&](std::uint32_t value, std::uint32_t most) {
    return static_cast<std::uint8_t>(value <= most ? value : in.fail());
  };
  StateModel model = plain(layout);
  model.flags_motion = in.flag();
  model.loose_axis = static_cast<std::uint8_t>(in.bits(2));
  for (std::uint8_t* ticks : {&model.least_elapsed, &model.most_elapsed, &model.usual_elapsed})
    *ticks = static_cast<std::uint8_t>(in.bits(8));
  model.least_elapsed = at_most(model.least_elapsed, model.most_elapsed);
  layout.for_each_group([&](const StateGroup& group) {
    const auto presence = static_cast<Presence>(at_most(in.small(), static_cast<std::uint32_t>(Presence::always)));
    model.lanes[group.first].presence = presence;
    if (presence == Presence::rare) return;
    for (std::size_t lane = group.first; lane < group.first + group.count; ++lane) {
      model.lanes[lane].order = at_most(in.bits(5), max_golomb_order);
      for (int count = at_most(in.bits(3), max_terms - model.term_count); count > 0; --count) {
        Term term;
        term.signal = at_most(in.bits(6), signal_count - 1);
        term.power = at_most(in.bits(2), max_power);
        term.shift = static_cast<std::uint8_t>(in.bits(6));
        term.mantissa = static_cast<std::int16_t>(unzigzag(in.bits(signed_gain_bits)));
        model.add_term(lane, term);
      }
    }
  });
  model.list_groups(layout);
  return model;
}

}  // namespace fairshot::detail
