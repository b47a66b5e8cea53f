#include "server/replication/snapshot_writer.hpp"

#include <hwy/cache_control.h>

namespace fairshot::detail {
namespace {

/// Leaves the client's ring of baselines room for a few snapshots that overtake this one.
constexpr int baseline_reserve = 4;
constexpr std::size_t max_coded_bytes = max_record_bytes + bit_writer_slack_bytes;
/// Room for an entity's state against some thirty baselines, so that the store seldom has to grow.
constexpr std::size_t usual_coded_bytes = 512;
constexpr std::size_t typical_delta_head_bits = 5, typical_other_head_bits = 16;
/// What a snapshot of one record takes beside the state, at most.
constexpr std::size_t lone_record_extra_bytes = 24;
static_assert(max_record_bytes + lone_record_extra_bytes <= max_payload_bytes);

}  // namespace

SnapshotWriter::SnapshotWriter(const MatchContext& context, const LiveWorld& world, const EntityStore& store)
    : context_(context),
      store_(store),
      prioritiser_(context, world, store),
      coded_(context.memory),
      coded_bytes_(context.memory),
      choices_(context.memory),
      chosen_(context.memory),
      chosen_bits_(context.memory) {}

void SnapshotWriter::capture(SnapshotNumber number, const Connections& connections) {
  const bool is_repeat = std::exchange(number_, number) == number;
  if (is_repeat) coded_.clear();
  coded_size_ = 0;
  const std::size_t slot_count = store_.slots().size();
  choices_.resize(slot_count);
  chosen_.resize(slot_count);
  chosen_bits_.resize((slot_count + 63) / 64);
  coded_.resize(slot_count * context_.timing.snapshot_history);
  coded_bytes_.resize(std::max(coded_bytes_.size(), slot_count * usual_coded_bytes));
  prioritiser_.capture();
  for (Entity* entity : store_.slots()) {
    if (!entity->is_live() || (is_repeat && entity->snapshots.find(number) != nullptr)) continue;
    const Posed now = entity->states.at(store_.tick());
    Lane* lanes = entity->snapshots.add(number);
    lanes[rounds_fired_lane] = static_cast<Lane>(entity->rounds_fired);
    lanes[teleports_lane] = now.teleports;
    lanes[controller_lane] = static_cast<std::int16_t>(entity->controller);
    const Connection* controller = entity->type->lead > 0 ? connections.find(entity->controller) : nullptr;
    lanes[controller_lag_lane] = controller != nullptr ? controller->round_trips().lag_ticks() : 0;
    entity->type->quantise(now.state, lanes + header_lanes);
  }
}

RecordHead SnapshotWriter::with_baseline(const Connection& client, RecordHead head) const {
  if (head.kind != RecordKind::full) return head;
  const RecordLog& records = client.replication().records_in(head.slot);
  const SnapshotNumber baseline = records.all.within(client.inputs().acknowledged()).last();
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

void SnapshotWriter::accept(const RecordHead& head, Ages& ages) {
  chosen_[chosen_count_++] = head.slot;
  chosen_bits_[head.slot / 64] |= std::uint64_t{1} << head.slot % 64;
  if (head.kind != RecordKind::delta) return;
  if (ages.youngest == 0) ages.youngest = head.baseline_age;
  ages.even &= (head.baseline_age - ages.youngest) % 2 == 0;
  ages.youngest = std::min(ages.youngest, head.baseline_age);
}

void SnapshotWriter::fill(const Connection& client, Need need, bool shares, Packing& packing) {
  std::span<const RecordHead>& waiting = packing.waiting[static_cast<std::size_t>(need)];
  const std::size_t start_bits = packing.bits;
  for (;; waiting = waiting.subspan(1)) {
    if (waiting.empty()) {
      waiting = prioritiser_.take(client, need);
      if (waiting.empty()) return;
      for (const RecordHead& head : waiting) choices_[head.slot] = {with_baseline(client, head)};
    }
    const RecordHead& head = waiting.front();
    Choice& choice = choices_[head.slot];
    if (head.kind == RecordKind::full) code_state(choice);
    if (head.kind == RecordKind::predicted) {
      const Entity& entity = *store_.slots()[head.slot];
      const void* state = entity.states.at(client.predicted().confirmed_tick(store_, entity)).state;
      choice.bit_count = static_cast<std::uint32_t>(8 * (entity.type->exact.packed_bytes(state) + 1));
    }
    // A large state waits for a snapshot with fewer events, and holds up no other.
    if (choice.bit_count + 8 * lone_record_extra_bytes > packing.max_bits) continue;
    const bool is_delta = choice.head.kind == RecordKind::delta;
    const std::size_t bits =
        packing.bits + (is_delta ? typical_delta_head_bits : typical_other_head_bits) + choice.bit_count;
    if (packing.bits == 0) {
      // One large state that is always pressing must not keep all others out.
      packing.room_bits = std::min(std::max(packing.room_bits, bits + packing.room_bits / 2), packing.max_bits);
    } else if (bits >
               (shares && packing.bits > start_bits ? (start_bits + packing.room_bits) / 2 : packing.room_bits)) {
      return;
    }
    packing.bits = bits;
    accept(choice.head, packing.ages);
  }
}

// The need with the most pressing record goes first. Each leaves half of the room to those after it, and then takes
// what they did not use.
SnapshotWriter::Ages SnapshotWriter::choose(const Connection& client, std::size_t budget_bytes, std::size_t max_bytes) {
  std::fill(chosen_bits_.begin(), chosen_bits_.end(), 0);
  chosen_count_ = 0;
  std::array<Need, all_needs.size()> sorted = all_needs;
  std::ranges::sort(sorted, std::greater(), [&](Need need) { return prioritiser_.top_rank(need); });
  const std::span<const Need> needs(
      sorted.begin(), std::ranges::find(sorted, 0U, [&](Need need) { return prioritiser_.top_rank(need); }));
  Packing packing{.room_bits = 8 * budget_bytes, .max_bits = 8 * max_bytes};
  for (const Need need : needs) fill(client, need, need != needs.back(), packing);
  for (std::size_t i = 0; i + 1 < needs.size(); ++i) fill(client, needs[i], false, packing);
  return packing.ages;
}

void SnapshotWriter::write_body(const Connection& client, const Choice& choice, BitWriter& out) const {
  const Entity& entity = *store_.slots()[choice.head.slot];
  if (choice.head.kind != RecordKind::delta) {
    out.small(entity.id.generation);
    if (choice.head.kind == RecordKind::gone) {
      // The client works out when the slot is free again.
      if (client.spawn_slots().holds(entity.id.slot))
        out.small(static_cast<std::uint32_t>(std::clamp<Tick>(store_.tick() - entity.last_tick, 0, UINT16_MAX)));
      return;
    }
    out.small(entity.type->id);
  }
  if (choice.head.kind != RecordKind::predicted)
    return out.append(coded_bytes_.data() + choice.offset, choice.bit_count);

  const Tick tick = client.predicted().confirmed_tick(store_, entity);
  const Posed settled = entity.states.at(tick);
  std::array<std::byte, max_record_bytes + bit_writer_slack_bytes> packed;
  const std::size_t size = entity.type->exact.pack(settled.state, packed.data());
  out.small(static_cast<std::uint32_t>(store_.tick() - tick));
  out.bits(settled.teleports, 8);
  if (entity.type->is_shared()) out.flag(entity.controller == no_client);
  if (!entity.type->exact.has_fixed_size()) out.small(static_cast<std::uint32_t>(size));
  out.append(packed.data(), 8 * size);
}

void SnapshotWriter::note_sent(Connection& client, const RecordHead& head) const {
  client.replication().note_record(head);
  if (head.kind == RecordKind::predicted)
    client.replication().note_correction(head.slot,
                                         client.predicted().confirmed_tick(store_, *store_.slots()[head.slot]));
}

std::size_t SnapshotWriter::write_chosen(const Connection& client, Ages ages, std::size_t max_bytes,
                                         BitWriter& out) const {
  RecordHeads heads(out, ages.youngest, ages.even);
  std::size_t count = 0;
  for (std::size_t word = 0; word < chosen_bits_.size(); ++word) {
    for (std::uint64_t rest = chosen_bits_[word]; rest != 0; rest &= rest - 1, ++count) {
      const Choice& choice = choices_[64 * word + std::countr_zero(rest)];
      heads.write(out, choice.head);
      write_body(client, choice, out);
      if (out.bit_count() + RecordHeads::end_bits > 8 * max_bytes) return count;
    }
  }
  RecordHeads::write_end(out);
  return count;
}

Bytes SnapshotWriter::write(Connection& client, std::size_t budget_bytes, std::size_t max_bytes) {
  prioritiser_.rank(client);
  const Ages ages = choose(client, budget_bytes, max_bytes);
  for (;;) {
    BitWriter out(buffer_.data());
    const std::size_t fitting = write_chosen(client, ages, max_bytes, out);
    if (fitting == chosen_count_) {
      for (const std::uint16_t slot : std::span(chosen_).first(fitting)) note_sent(client, choices_[slot].head);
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
