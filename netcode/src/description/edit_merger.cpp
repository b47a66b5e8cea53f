#include "description/edit_merger.hpp"

#include <algorithm>

#include "description/scalars.hpp"

namespace fairshot::detail {
namespace {

constexpr std::size_t gap_word_bytes = 4;

void carry_value(const Field& field, std::uint32_t at, const void* before, const void* after, void* state) {
  if (field.blend == Blend::rotation) {
    store(state, at, normalised(load<Quat>(after, at) * inverse(load<Quat>(before, at)) * load<Quat>(state, at)));
    return;
  }
  const double old_value = read_scalar(before, at, field.scalar);
  const double edited = read_scalar(after, at, field.scalar), replayed = read_scalar(state, at, field.scalar);
  if (edited == old_value) return;
  double value = field.blend == Blend::snap ? edited : edited + (replayed - old_value);
  if (field.blend == Blend::count) value = std::clamp(value, field.min, field.max);
  // The sum is ours, not the game's, so it goes no further outside the range than the game itself has gone.
  if (field.blend == Blend::linear) {
    value = std::clamp(value, std::min({field.min, edited, replayed}), std::max({field.max, edited, replayed}));
  }
  write_scalar(state, at, field.scalar, value);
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
    if (is_teleport || same_field(field, before, state)) {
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
