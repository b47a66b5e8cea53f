#include "server/replication/snapshot_writer.hpp"

#include <hwy/cache_control.h>

namespace fairshot::detail {
namespace {

/// Leaves the client's ring of baselines room for a few snapshots that overtake this one.
constexpr int baseline_reserve = 4;
constexpr std::size_t max_coded_bytes = StateCodec::max_bytes + bit_writer_slack_bytes;
/// Room for an entity's state against some thirty baselines, so that the store seldom has to grow.
constexpr std::size_t usual_coded_bytes = 512;
constexpr std::size_t typical_delta_head_bits = 5, typical_other_head_bits = 16;
/// A client that runs several ticks in a frame sends a checksum of only the last.
constexpr int max_checksum_age = 4;

}  // namespace

SnapshotWriter::SnapshotWriter(const MatchContext& context, Game& game, EntityStore& store)
    : context_(context),
      store_(store),
      priorities_(context, game, store),
      coded_(context.memory),
      coded_bytes_(context.memory),
      choices_(context.memory),
      chosen_(context.memory),
      chosen_bits_(context.memory) {}

void SnapshotWriter::capture(SnapshotNumber number, std::span<Seat* const> seats) {
  number_ = number;
  coded_size_ = 0;
  const std::size_t slot_count = store_.slots().size();
  choices_.resize(slot_count);
  chosen_.resize(slot_count);
  chosen_bits_.resize((slot_count + 63) / 64);
  coded_.resize(slot_count * context_.timing.snapshot_history);
  coded_bytes_.resize(std::max(coded_bytes_.size(), slot_count * usual_coded_bytes));
  priorities_.capture();
  for (Entity* entity : store_.slots()) {
    if (!entity->live) continue;
    const Posed now = entity->at(store_.tick());
    Lane* lanes = entity->snapshots.add(number);
    lanes[rounds_fired_lane] = static_cast<Lane>(entity->rounds_fired);
    lanes[teleports_lane] = now.teleports;
    lanes[owner_lane] = static_cast<std::int16_t>(entity->owner);
    const Seat* owner = entity->owner < seats.size() ? seats[entity->owner] : nullptr;
    lanes[owner_lag_lane] = owner != nullptr && entity->type->lead > 0 ? owner->lag_ticks : 0;
    entity->type->quantiser.quantise(now.state, lanes + header_lanes);
  }
}

// The newest state that no late input can change, so that a guess never corrects a sound prediction. News of a death
// does not wait for that.
Tick SnapshotWriter::confirmed_tick(const Seat& seat, const Entity& entity) const {
  const Tick settled = std::max(seat.inbox.settled_tick(), entity.owned_since);
  return store_.died_between(entity.id, settled + 1, store_.tick()) ? store_.tick() : settled;
}

// The checksum comes with the input, so a difference is found for the very snapshot that would have carried the state
// anyway. An earlier tick's will do if only the client's own inputs have acted since.
bool SnapshotWriter::predicts_well(const Seat& seat) const {
  const Tick settled = seat.inbox.settled_tick();
  if (std::ranges::any_of(seat.owned, [&](const Entity* entity) { return confirmed_tick(seat, *entity) > settled; }))
    return false;
  for (Tick tick = settled; tick >= settled - max_checksum_age && store_.remembers(tick); --tick) {
    const std::optional<std::uint32_t> claimed = seat.inbox.checksum(tick);
    if (!claimed) return false;
    std::uint32_t checksum = 0;
    for (const Entity* entity : seat.owned) {
      if (tick < entity->owned_since || (*claimed == 0 && entity->marks[tick].edited)) return false;
      const Posed then = entity->at(tick);
      if (*claimed != 0) checksum += entity->type->exact.checksum(entity->id, then.teleports, then.state);
    }
    if (*claimed != 0) return checksum == *claimed;
  }
  return false;
}

RecordHead SnapshotWriter::with_baseline(const Seat& seat, RecordHead head) const {
  if (head.kind != RecordKind::full) return head;
  const RecordLog& records = seat.interests[head.slot].records;
  const SnapshotNumber baseline = records.all.within(seat.inbox.acknowledged()).last();
  if (baseline >= 0 && number_ - baseline < context_.timing.snapshot_history - baseline_reserve &&
      !records.stateless.contains(baseline)) {
    head.kind = RecordKind::delta;
    head.baseline_age = static_cast<int>(number_ - baseline);
    // In a large match baselines are old and seldom shared, so they have left the cache.
    const Entity& entity = *store_.slots()[head.slot];
    const Lane* lanes = entity.snapshots.find(baseline);
    hwy::Prefetch(lanes), hwy::Prefetch(lanes + entity.type->codec.lane_count() / 2);
    hwy::Prefetch(&coded_[head.baseline_age * choices_.size() + head.slot]);
  }
  return head;
}

void SnapshotWriter::code_state(Choice& choice) {
  const RecordHead& head = choice.head;
  const SnapshotNumber baseline = number_ - head.baseline_age;
  Coded& coded = coded_[head.baseline_age * choices_.size() + head.slot];
  if (coded.number != number_) {
    if (coded_bytes_.size() < coded_size_ + max_coded_bytes) coded_bytes_.resize(2 * (coded_size_ + max_coded_bytes));
    const Entity& entity = *store_.slots()[head.slot];
    BitWriter out(coded_bytes_.data() + coded_size_);
    const bool is_delta = head.kind == RecordKind::delta;
    entity.type->codec.write(out, entity.snapshots.find(number_),
                             is_delta ? entity.snapshots.find(baseline) : StateCodec::no_baseline().data(),
                             is_delta ? store_.tick() - context_.timing.tick_of(baseline) : 0);
    coded = {number_, static_cast<std::uint32_t>(coded_size_), static_cast<std::uint32_t>(out.bit_count())};
    coded_size_ += out.finish().size();
  }
  choice.offset = coded.offset;
  choice.bit_count = coded.bit_count;
}

SnapshotWriter::Ages SnapshotWriter::choose(const Seat& seat, std::size_t budget_bytes, std::size_t max_bytes) {
  std::fill(chosen_bits_.begin(), chosen_bits_.end(), 0);
  chosen_count_ = 0;
  Ages ages;
  std::size_t bits = 0, room_bits = 8 * budget_bytes;
  for (auto heads = priorities_.take(seat); !heads.empty(); heads = priorities_.take(seat)) {
    for (const RecordHead& head : heads) choices_[head.slot] = {with_baseline(seat, head)};
    for (const RecordHead& head : heads) {
      Choice& choice = choices_[head.slot];
      if (head.kind == RecordKind::full) code_state(choice);
      if (head.kind == RecordKind::owned)
        choice.bit_count = static_cast<std::uint32_t>(8 * (store_.slots()[head.slot]->type->exact.packed_bytes() + 1));
      const bool is_delta = choice.head.kind == RecordKind::delta;
      const bool is_first = bits == 0;
      bits += (is_delta ? typical_delta_head_bits : typical_other_head_bits) + choice.bit_count;
      // One large state that is always pressing must not keep all others out.
      if (is_first) room_bits = std::min(std::max(room_bits, bits + room_bits / 2), 8 * max_bytes);
      if (bits > room_bits && !is_first) return ages;
      chosen_[chosen_count_++] = head.slot;
      chosen_bits_[head.slot / 64] |= std::uint64_t{1} << head.slot % 64;
      if (!is_delta) continue;
      const int age = choice.head.baseline_age;
      if (ages.youngest == 0) ages.youngest = age;
      ages.even &= (age - ages.youngest) % 2 == 0;
      ages.youngest = std::min(ages.youngest, age);
    }
  }
  return ages;
}

void SnapshotWriter::write_body(const Seat& seat, const Choice& choice, BitWriter& out) const {
  const Entity& entity = *store_.slots()[choice.head.slot];
  if (choice.head.kind != RecordKind::delta) {
    out.small(entity.id.generation);
    if (choice.head.kind == RecordKind::gone) return;
    out.small(entity.type->id);
  }
  if (choice.head.kind != RecordKind::owned) return out.append(coded_bytes_.data() + choice.offset, choice.bit_count);

  const Tick tick = confirmed_tick(seat, entity);
  const Posed settled = entity.at(tick);
  std::array<std::byte, max_exact_bytes + bit_writer_slack_bytes> packed;
  entity.type->exact.pack(settled.state, packed.data());
  out.small(static_cast<std::uint32_t>(store_.tick() - tick));
  out.bits(settled.teleports, 8);
  out.append(packed.data(), 8 * entity.type->exact.packed_bytes());
}

void SnapshotWriter::note_sent(Seat& seat, const RecordHead& head) const {
  Interest& interest = seat.interests[head.slot];
  interest.records.add(number_, head.kind);
  seat.standings[head.slot].priority = 0;
  if (head.kind != RecordKind::gone) {
    interest.client_may_draw = true;
    interest.gone_since = -1;
  } else if (interest.gone_since < 0) {
    interest.gone_since = number_;
  }
}

std::size_t SnapshotWriter::write_chosen(const Seat& seat, Ages ages, std::size_t max_bytes, BitWriter& out) const {
  RecordHeads heads(out, ages.youngest, ages.even);
  std::size_t count = 0;
  for (std::size_t word = 0; word < chosen_bits_.size(); ++word) {
    for (std::uint64_t rest = chosen_bits_[word]; rest != 0; rest &= rest - 1, ++count) {
      const Choice& choice = choices_[64 * word + std::countr_zero(rest)];
      heads.write(out, choice.head);
      write_body(seat, choice, out);
      if (out.bit_count() + RecordHeads::end_bits > 8 * max_bytes) return count;
    }
  }
  RecordHeads::write_end(out);
  return count;
}

Bytes SnapshotWriter::write(Seat& seat, std::size_t budget_bytes, std::size_t max_bytes) {
  priorities_.rank(seat, predicts_well(seat));
  const Ages ages = choose(seat, budget_bytes, max_bytes);
  for (;;) {
    BitWriter out(buffer_.data());
    const std::size_t fitting = write_chosen(seat, ages, max_bytes, out);
    if (fitting == chosen_count_) {
      for (const std::uint16_t slot : std::span(chosen_).first(fitting)) note_sent(seat, choices_[slot].head);
      return out.finish();
    }
    // The choice only estimates heads. The least pressing give way, since cutting the end would starve the last slots.
    while (chosen_count_ > fitting) {
      const std::uint16_t slot = chosen_[--chosen_count_];
      chosen_bits_[slot / 64] ^= std::uint64_t{1} << slot % 64;
    }
  }
}

}  // namespace fairshot::detail
