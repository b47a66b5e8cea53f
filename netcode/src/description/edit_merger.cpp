#include "description/edit_merger.hpp"

#include <algorithm>

#include "description/scalars.hpp"

namespace fairshot::detail {
namespace {

constexpr std::size_t gap_word_bytes = 4;

// In both sums below, the result is the library's and not the game's, so it goes no further outside the range than the
// game itself has gone.

double merged_real(const Field& field, double old_value, double edited, double replayed) {
  if (edited == old_value) return replayed;
  if (field.blend == Blend::snap) return edited;
  const double sum = edited + (replayed - old_value);
  if (field.blend == Blend::angle) return sum;
  return std::clamp(sum, std::min({field.min, edited, replayed}), std::max({field.max, edited, replayed}));
}

Ordinal merged_integer(const Field& field, Ordinal old_value, Ordinal edited, Ordinal replayed) {
  if (edited == old_value) return replayed;
  if (field.blend == Blend::snap) return edited;
  // The distance between two ordinals fits 64 bits only without a sign.
  const auto distance = [](Ordinal low, Ordinal high) {
    return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  };
  const WireRange range = wire_range(field);
  const Ordinal lowest = std::min({range.min, edited, replayed}), highest = std::max({range.max, edited, replayed});
  const auto start = static_cast<std::uint64_t>(edited);
  return static_cast<Ordinal>(replayed >= old_value
                                  ? start + std::min(distance(old_value, replayed), distance(edited, highest))
                                  : start - std::min(distance(replayed, old_value), distance(lowest, edited)));
}

void carry_value(const Field& field, std::uint32_t at, const void* before, const void* after, void* state) {
  if (field.blend == Blend::rotation) {
    store(state, at, normalised(load<Quat>(after, at) * inverse(load<Quat>(before, at)) * load<Quat>(state, at)));
  } else if (is_real(field.scalar)) {
    const auto in = [&](const void* which) { return read_real(which, at, field.scalar); };
    write_real(state, at, field.scalar, merged_real(field, in(before), in(after), in(state)));
  } else {
    const auto in = [&](const void* which) { return read_integer(which, at, field.scalar); };
    write_integer(state, at, field.scalar, merged_integer(field, in(before), in(after), in(state)));
  }
}

// Where members begin is unknown here. If the edit and the resimulation changed the same byte, they changed the same
// member, and mixing its bytes would make a value that neither gave.
void carry_bytes(std::size_t count, const std::byte* before, const std::byte* after, std::byte* state) {
  bool both_changed = false;
  for (std::size_t i = 0; i < count; ++i) both_changed |= after[i] != before[i] && state[i] != before[i];
  for (std::size_t i = 0; i < count; ++i) {
    if (both_changed || after[i] != before[i]) state[i] = after[i];
  }
}

}  // namespace

EditMerger::EditMerger(const Record& record) : record_(record), roles_(record) {
  std::vector<bool> described(record.initial_state.size());
  for (const Field& field : record.fields) std::fill_n(described.begin() + field.offset, field_bytes(field), true);
  for (std::size_t at = 0; at < described.size(); ++at) {
    if (described[at]) continue;
    if (at % gap_word_bytes == 0 || described[at - 1]) gaps_.push_back({static_cast<std::uint16_t>(at), 0});
    ++gaps_.back().bytes;
  }
}

void EditMerger::repeat(EditKind kind, const void* before, const void* after, void* state) const {
  const bool is_teleport = kind == EditKind::teleport;
  if (is_teleport && !roles_.alive(before) && roles_.alive(after)) {
    std::memcpy(state, after, record_.initial_state.size());
    return;
  }
  for (const Field& field : record_.fields) {
    if (same_field(field, before, after) && !(is_teleport && field.role == Role::position)) continue;
    const bool is_replaced =
        is_teleport && (field.blend != Blend::count || same_field(field, after, record_.initial_state.data()));
    if (is_replaced || field.has_items() || same_field(field, before, state)) {
      copy_field(field, field_in(after, field), state);
    } else {
      for_each_value(field, [&](std::uint32_t at) { carry_value(field, at, before, after, state); });
    }
  }
  for (const Gap gap : gaps_) {
    carry_bytes(gap.bytes, static_cast<const std::byte*>(before) + gap.offset,
                static_cast<const std::byte*>(after) + gap.offset, static_cast<std::byte*>(state) + gap.offset);
  }
}

}  // namespace fairshot::detail
