#include "server/snapshot_writer.hpp"

namespace fairshot::detail {
namespace {

/// Leaves the client's ring of baselines room for a few snapshots that overtake this one.
constexpr int baseline_reserve = 4;
constexpr std::size_t max_coded_bytes = 5 * (header_lanes + max_state_lanes) + bit_writer_slack_bytes;
/// The slot, kind and baseline of a usual record.
constexpr std::size_t typical_record_header_bits = 8;

// What each snapshot adds to an entity's priority.
constexpr float urgent_weight = 64;  ///< Own entities, removals, and entities that the client has never had.
constexpr float far_weight = 0.5F;
/// An entity within this many of its own radii is as near as can be.
constexpr float near_radii = 60;
/// Inside a cone of 30 degrees about a nose.
constexpr float cone_cosine = 0.866F;
constexpr float aimed_at_gain = 4, threat_gain = 2;

}  // namespace

SnapshotWriter::SnapshotWriter(const Rules& rules, Game& game, EntityStore& store)
    : rules_(rules),
      game_(game),
      store_(store),
      places_(rules.memory),
      coded_(rules.memory),
      coded_bytes_(rules.memory),
      candidates_(rules.memory) {}

void SnapshotWriter::capture(SnapshotNumber number) {
  number_ = number;
  coded_size_ = 0;
  places_.resize(store_.slots().size());
  coded_.resize(store_.slots().size() * rules_.timing.snapshot_history);
  for (Entity* entity : store_.slots()) {
    if (!entity->live) continue;
    const Scene::Posed now = entity->at(store_.tick());
    Lane* lanes = entity->trail.add(number);
    lanes[rounds_fired_lane] = static_cast<Lane>(entity->rounds_fired);
    lanes[teleports_lane] = now.teleports;
    lanes[owner_lane] = static_cast<std::int16_t>(entity->owner);
    entity->type->quantiser.quantise(now.state, lanes + header_lanes);
    const Pose pose = entity->type->roles.pose(now.state);
    places_[entity->id.slot] = {pose.position, rotate(pose.orientation, Vec3f{1, 0, 0})};
  }
}

float SnapshotWriter::weight(const Place* viewer, const Entity& entity) const {
  const TypeRules& type = *entity.type;
  if (viewer == nullptr) return type.type.priority;
  const Place& place = places_[entity.id.slot];
  const Vec3f toward(place.position - viewer->position);
  const float distance_m = length(toward);
  const float near_m = near_radii * type.radius_m;
  float nearness = distance_m > near_m ? near_m / distance_m : 1;
  if (dot(viewer->forward, toward) > cone_cosine * distance_m) nearness *= aimed_at_gain;
  if (-dot(place.forward, toward) > cone_cosine * distance_m) nearness *= threat_gain;
  return type.type.priority * (far_weight + nearness);
}

void SnapshotWriter::list_candidates(Seat& seat) {
  candidates_.clear();
  seat.interests.resize(store_.slots().size());
  const Place* viewer = seat.owned.empty() ? nullptr : &places_[seat.owned.front()->id.slot];
  const bool may_hide = game_.hides_entities();
  for (const Entity* entity : store_.slots()) {
    Interest& interest = seat.interests[entity->id.slot];
    if (interest.generation != entity->id.generation) {
      interest = {.generation = entity->id.generation, .client_may_draw = interest.client_may_draw};
    }
    RecordKind kind = RecordKind::full;
    if (entity->live && entity->owner == seat.id) {
      kind = RecordKind::owned;
    } else if (!entity->live || (may_hide && !game_.visible(store_, seat.id, entity->view(store_.tick())))) {
      kind = RecordKind::gone;
      if (interest.gone_since >= 0 &&
          interest.mentions.all.within(seat.inbox.acknowledged()).last() >= interest.gone_since) {
        interest.client_may_draw = false;
      }
      if (!interest.client_may_draw) continue;
    }
    const bool routine = kind == RecordKind::full && interest.client_may_draw;
    interest.priority += routine ? weight(viewer, *entity) : urgent_weight;
    candidates_.push_back({interest.priority, entity->id.slot, kind});
  }
}

void SnapshotWriter::code_state(const Seat& seat, Candidate& candidate) {
  const Entity& entity = *store_.slots()[candidate.slot];
  const Mentions& mentions = seat.interests[candidate.slot].mentions;
  const SnapshotNumber baseline = mentions.all.within(seat.inbox.acknowledged()).last();
  if (baseline >= 0 && number_ - baseline < rules_.timing.snapshot_history - baseline_reserve &&
      !mentions.stateless.contains(baseline)) {
    candidate.kind = RecordKind::delta;
    candidate.baseline_age = static_cast<int>(number_ - baseline);
  }
  Coded& coded = coded_[std::size_t{candidate.slot} * rules_.timing.snapshot_history + candidate.baseline_age];
  if (coded.number != number_) {
    if (coded_bytes_.size() < coded_size_ + max_coded_bytes) coded_bytes_.resize(2 * (coded_size_ + max_coded_bytes));
    BitWriter out(coded_bytes_.data() + coded_size_);
    const bool is_delta = candidate.kind == RecordKind::delta;
    entity.type->codec.write(out, entity.trail.find(number_),
                             is_delta ? entity.trail.find(baseline) : StateCodec::no_baseline().data(),
                             is_delta ? store_.tick() - rules_.timing.tick_of(baseline) : 0);
    coded = {number_, static_cast<std::uint32_t>(coded_size_), static_cast<std::uint32_t>(out.bit_count())};
    coded_size_ += out.finish().size();
  }
  candidate.coded = coded;
}

void SnapshotWriter::choose(const Seat& seat, std::size_t budget_bytes) {
  // A heap, because a large world sends only a small share of its entities.
  const auto lower = [](const Candidate& a, const Candidate& b) {
    return a.priority != b.priority ? a.priority < b.priority : a.slot > b.slot;
  };
  std::make_heap(candidates_.begin(), candidates_.end(), lower);
  auto chosen = candidates_.end();
  for (std::size_t bits = 0; chosen != candidates_.begin(); --chosen) {
    std::pop_heap(candidates_.begin(), chosen, lower);
    Candidate& candidate = chosen[-1];
    if (candidate.kind == RecordKind::full) code_state(seat, candidate);
    bits += typical_record_header_bits + candidate.coded.bit_count;
    if (candidate.kind == RecordKind::owned)
      bits += 8 * (store_.slots()[candidate.slot]->type->exact.packed_bytes() + 2);
    if (bits > 8 * budget_bytes && chosen != candidates_.end()) break;
  }
  candidates_.erase(candidates_.begin(), chosen);
  std::sort(candidates_.begin(), candidates_.end(),
            [](const Candidate& a, const Candidate& b) { return a.slot < b.slot; });
}

void SnapshotWriter::write_record(const Seat& seat, const Candidate& candidate, int& baseline_age, BitWriter& out) {
  const Entity& entity = *store_.slots()[candidate.slot];
  out.bits(static_cast<std::uint64_t>(candidate.kind), 2);
  if (candidate.kind == RecordKind::delta) {
    out.small(zigzag(candidate.baseline_age - std::exchange(baseline_age, candidate.baseline_age)));
  } else {
    out.small(entity.id.generation);
    if (candidate.kind == RecordKind::gone) return;
    out.small(entity.type->id);
  }
  if (candidate.kind != RecordKind::owned)
    return out.append(coded_bytes_.data() + candidate.coded.offset, candidate.coded.bit_count);

  // The newest state that no late input can change, so that a guess never corrects a sound prediction.
  const Tick tick = std::max(seat.inbox.settled_tick(), entity.owned_since);
  const Scene::Posed settled = entity.at(tick);
  std::array<std::byte, max_exact_bytes + bit_writer_slack_bytes> packed;
  entity.type->exact.pack(settled.state, packed.data());
  out.small(static_cast<std::uint32_t>(store_.tick() - tick));
  out.bits(settled.teleports, 8);
  out.append(packed.data(), 8 * entity.type->exact.packed_bytes());
}

Bytes SnapshotWriter::write(Seat& seat, std::size_t budget_bytes, std::size_t max_bytes) {
  list_candidates(seat);
  choose(seat, budget_bytes);
  BitWriter out(buffer_.data());
  int previous_slot = -1, baseline_age = 0;
  for (const Candidate& candidate : candidates_) {
    const BitWriter before = out;
    out.small(candidate.slot - previous_slot);
    write_record(seat, candidate, baseline_age, out);
    if (out.bit_count() >= 8 * max_bytes) {
      out = before;
      break;
    }
    previous_slot = candidate.slot;
    Interest& interest = seat.interests[candidate.slot];
    interest.mentions.add(number_, candidate.kind);
    interest.priority = 0;
    if (candidate.kind != RecordKind::gone) {
      interest.client_may_draw = true;
      interest.gone_since = -1;
    } else if (interest.gone_since < 0) {
      interest.gone_since = number_;
    }
  }
  out.small(0);
  return out.finish();
}

}  // namespace fairshot::detail
