#include "server/replication/snapshot_writer.hpp"

#include <hwy/cache_control.h>

namespace fairshot::detail {
namespace {

/// Leaves the client's ring of baselines room for a few snapshots that overtake this one.
constexpr int baseline_reserve = 12;
constexpr std::size_t max_coded_bytes = max_record_bytes + bit_writer_slack_bytes;
/// Room for an entity's state against some thirty baselines, so that the store seldom has to grow.
constexpr std::size_t usual_coded_bytes = 512;
constexpr std::size_t cached_baselines = 64, most_cached_entities = 1024;
constexpr std::size_t typical_delta_head_bits = 3, typical_other_head_bits = 16;
/// The share of the room that a backlog of background is sure of.
constexpr std::size_t background_divisor = 8;
/// What a snapshot of one record takes beside the state, at most.
constexpr std::size_t lone_record_extra_bytes = 24;
/// A snapshot that offers a model leaves at least this much to its records.
constexpr std::size_t least_bytes_beside_offer = 256;
static_assert(max_record_bytes + lone_record_extra_bytes + 2 * ModelLearner::max_learned_types <= max_payload_bytes);
static_assert(ModelSender::max_head_bytes + bit_writer_slack_bytes <= max_packet_bytes);

}  // namespace

SnapshotWriter::SnapshotWriter(const MatchContext& context, const EntityStore& store, const WorldCapture& capture,
                               const ModelLearner& learner)
    : context_(context),
      store_(store),
      capture_(capture),
      learner_(learner),
      prioritiser_(context, store, capture),
      coded_(context.memory),
      coded_bytes_(context.memory),
      choices_(context.memory),
      chosen_(with_room<std::uint16_t>(max_packet_bytes, context.memory)),
      chosen_slots_(context.memory),
      candidate_of_(context.memory) {}

void SnapshotWriter::start_capture() {
  serial_ = capture_.serial();
  coded_size_ = 0;
  candidate_of_.resize(capture_.slots().size());
  chosen_slots_.reserve(candidate_of_.size());
  const std::size_t changing =
      std::bit_ceil(std::clamp<std::size_t>(capture_.active_count(), 16, most_cached_entities));
  coded_.resize(std::max(coded_.size(), changing * cached_baselines));
  coded_bytes_.resize(std::max(coded_bytes_.size(), changing * usual_coded_bytes));
}

SnapshotWriter::Coded& SnapshotWriter::coded_for(const RecordHead& head) {
  // Baselines of one age lie together, in slot order. An even age is the usual kind.
  const std::size_t row = coded_.size() / cached_baselines, age = head.baseline_age;
  return coded_[((age / 2 + age % 2 * (cached_baselines / 2)) * row + head.slot) & (coded_.size() - 1)];
}

SnapshotWriter::Choice SnapshotWriter::with_baseline(Connection& client, Prioritiser::Pick pick) {
  const Candidate& candidate = client.replication().candidates()[pick.candidate];
  RecordHead head{candidate.slot, pick.kind};
  if (head.kind != RecordKind::full) return {head, pick.candidate};
  const RecordLog& records = client.replication()[candidate].records;
  const SnapshotNumber baseline = records.all.within(client.inputs().acknowledged()).last();
  const SnapshotNumber age = capture_.number() - baseline;
  if (baseline >= 0 && age < context_.timing.snapshot_history - baseline_reserve &&
      !records.stateless.contains(baseline)) {
    head.kind = RecordKind::delta;
    head.baseline_age = static_cast<int>(age);
    // In a large match baselines are old and seldom shared, so they have left the cache.
    const Entity& entity = *store_.slots()[head.slot];
    const Lane* lanes = entity.snapshots.find(baseline);
    hwy::Prefetch(lanes), hwy::Prefetch(lanes + entity.type->codec.lane_count() / 2);
    hwy::Prefetch(&coded_for(head));
    return {head, pick.candidate, 0, 0, client.models().version(learner_, entity.type->id)};
  }
  return {head, pick.candidate};
}

void SnapshotWriter::code_state(Choice& choice) {
  const RecordHead& head = choice.head;
  const SnapshotNumber number = capture_.number(), baseline = number - head.baseline_age;
  // At most two versions of a model are in use.
  const std::uint32_t model_key = choice.model_version == 0 ? 0 : 1 + choice.model_version % 2;
  const std::uint32_t key = model_key << 24 | static_cast<std::uint32_t>(head.baseline_age << 16 | head.slot);
  Coded& coded = coded_for(head);
  if (coded.capture != serial_ || coded.key != key) {
    if (coded_bytes_.size() < coded_size_ + max_coded_bytes) coded_bytes_.resize(2 * (coded_size_ + max_coded_bytes));
    const Entity& entity = *store_.slots()[head.slot];
    BitWriter out(coded_bytes_.data() + coded_size_);
    const bool is_delta = head.kind == RecordKind::delta;
    entity.type->codec.write(out, entity.snapshots.find(number),
                             is_delta ? entity.snapshots.find(baseline) : StateCodec::no_baseline().data(),
                             is_delta ? store_.tick() - context_.timing.tick_of(baseline) : 0,
                             learner_.model(entity.type->id, choice.model_version));
    coded = {serial_, key, static_cast<std::uint32_t>(coded_size_), static_cast<std::uint32_t>(out.bit_count())};
    coded_size_ += out.finish().size();
  }
  choice.offset = coded.offset;
  choice.bit_count = coded.bit_count;
}

void SnapshotWriter::accept(const Choice& choice, Ages& ages) {
  const RecordHead& head = choice.head;
  chosen_.push_back(choice.candidate);
  chosen_slots_.insert(head.slot);
  candidate_of_[head.slot] = choice.candidate;
  if (head.kind != RecordKind::delta) return;
  if (ages.youngest == 0) ages.youngest = head.baseline_age;
  ages.even &= (head.baseline_age - ages.youngest) % 2 == 0;
  ages.youngest = std::min(ages.youngest, head.baseline_age);
}

void SnapshotWriter::fill(Connection& client, Need need, bool shares, Packing& packing) {
  std::span<const Prioritiser::Pick>& waiting = packing.waiting[static_cast<std::size_t>(need)];
  const std::size_t start_bits = packing.bits;
  for (;; waiting = waiting.subspan(1)) {
    if (waiting.empty()) {
      waiting = prioritiser_.take(client, need);
      if (waiting.empty()) return;
      for (const Prioritiser::Pick& pick : waiting) choices_[pick.candidate] = with_baseline(client, pick);
    }
    Choice& choice = choices_[waiting.front().candidate];
    const RecordHead& head = choice.head;
    if (waiting.front().kind == RecordKind::full) code_state(choice);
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
    const bool is_first = packing.bits == start_bits;
    const std::size_t room_bits = packing.room_bits - packing.reserved_bits;
    if (packing.bits == 0) {
      // One large state that is always pressing must not keep all others out.
      packing.room_bits = std::min(std::max(packing.room_bits, bits + packing.room_bits / 2), packing.max_bits);
    } else if (bits > (need == Need::background && is_first ? packing.max_bits
                       : shares && !is_first                ? (start_bits + room_bits) / 2
                                                            : room_bits)) {
      return;
    }
    packing.bits = bits;
    accept(choice, packing.ages);
  }
}

// The need with the most pressing record goes first. Each leaves half of the room to those after it, and then takes
// what they did not use. The background has what is left, and its own small share.
SnapshotWriter::Ages SnapshotWriter::choose(Connection& client, std::size_t budget_bytes, std::size_t max_bytes) {
  chosen_.clear(), chosen_slots_.clear();
  std::array sorted = {Need::correction, Need::introduction, Need::update};
  std::ranges::sort(sorted, std::greater(), [&](Need need) { return prioritiser_.top_rank(need); });
  const std::span<const Need> needs(
      sorted.begin(), std::ranges::find(sorted, 0U, [&](Need need) { return prioritiser_.top_rank(need); }));
  const bool has_background = prioritiser_.top_rank(Need::background) > 0;
  Packing packing{.room_bits = 8 * budget_bytes, .max_bits = 8 * max_bytes};
  if (has_background) packing.reserved_bits = packing.room_bits / background_divisor;
  for (const Need need : needs) fill(client, need, need != needs.back(), packing);
  for (std::size_t i = 0; i + 1 < needs.size(); ++i) fill(client, needs[i], false, packing);
  if (!has_background) return packing.ages;
  packing.reserved_bits = 0;
  fill(client, Need::background, false, packing);
  for (const Need need : needs) fill(client, need, false, packing);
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

void SnapshotWriter::note_sent(Connection& client, const Choice& choice) const {
  ReplicationState& replication = client.replication();
  Candidate& candidate = replication.candidates()[choice.candidate];
  replication.note_record(candidate, choice.head.kind);
  if (choice.head.kind == RecordKind::predicted)
    replication[candidate].corrected_tick = client.predicted().confirmed_tick(store_, *store_.slots()[candidate.slot]);
}

std::size_t SnapshotWriter::write_chosen(const Connection& client, Ages ages, std::size_t max_bytes,
                                         BitWriter& out) const {
  RecordHeads heads(out, ages.youngest, ages.even);
  std::size_t count = 0;
  bool is_full = false;
  chosen_slots_.for_each([&](std::uint16_t slot) {
    if (is_full) return;
    const Choice& choice = choices_[candidate_of_[slot]];
    heads.write(out, choice.head);
    write_body(client, choice, out);
    is_full = out.bit_count() + RecordHeads::end_bits > 8 * max_bytes;
    count += is_full ? 0 : 1;
  });
  if (!is_full) RecordHeads::write_end(out);
  return count;
}

Bytes SnapshotWriter::write(Connection& client, std::size_t budget_bytes, std::size_t max_bytes) {
  if (serial_ != capture_.serial()) start_capture();
  prioritiser_.rank(client);
  if (const std::size_t count = client.replication().candidates().size(); choices_.size() < count)
    choices_.resize(std::bit_ceil(count));
  // An offer comes on top of the budget, which later snapshots make up for.
  BitWriter head(buffer_.data());
  client.models().write_head(learner_, capture_.number(), client.inputs().acknowledged(),
                             max_bytes - std::min(max_bytes, least_bytes_beside_offer), head);
  const std::size_t record_bytes = max_bytes - (head.bit_count() + 7) / 8;
  const Ages ages = choose(client, std::min(budget_bytes, record_bytes), record_bytes);
  for (;;) {
    BitWriter out = head;
    const std::size_t fitting = write_chosen(client, ages, max_bytes, out);
    if (fitting == chosen_.size()) {
      for (const std::uint16_t candidate : chosen_) note_sent(client, choices_[candidate]);
      return out.finish();
    }
    // The choice only estimates heads. The least pressing give way, since cutting the end would starve the last slots.
    for (; chosen_.size() > fitting; chosen_.pop_back()) chosen_slots_.erase(choices_[chosen_.back()].head.slot);
  }
}

void SnapshotWriter::teach(ModelLearner& learner) const {
  for (const std::uint16_t candidate : chosen_) {
    const RecordHead& head = choices_[candidate].head;
    if (head.kind != RecordKind::delta) continue;
    const Entity& entity = *store_.slots()[head.slot];
    const SnapshotNumber baseline = capture_.number() - head.baseline_age;
    learner.observe(entity.type->id, entity.snapshots.find(capture_.number()), entity.snapshots.find(baseline),
                    store_.tick() - context_.timing.tick_of(baseline));
  }
}

}  // namespace fairshot::detail
