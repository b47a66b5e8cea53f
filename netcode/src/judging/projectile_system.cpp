#include "judging/projectile_system.hpp"

namespace fairshot::detail {

ProjectileSystem::ProjectileSystem(const MatchContext& context)
    : context_(context),
      queued_(with_room<FiredRound>(32, context.memory)),
      batches_(context.memory),
      catching_up_(context.memory),
      spent_(with_room<std::uint32_t>(64, context.memory)),
      traced_(context) {}

ProjectileBatch& ProjectileSystem::batch_for(EntityId shooter, RoundKindId kind) {
  for (ProjectileBatch& batch : std::span(batches_).first(batch_count_)) {
    if (batch.shooter() == shooter && batch.kind() == kind) return batch;
  }
  if (batch_count_ == batches_.size()) batches_.emplace_back(context_.memory);
  batches_[batch_count_].assign(shooter, kind);
  return batches_[batch_count_++];
}

void ProjectileSystem::add_in_flight(const FiredRound& round, Tick tick) {
  if (!context_.description.rounds[round.kind].is_plain()) return traced_.add(round);
  if (round.key.tick > tick) {
    const auto not_later = [&](const FiredRound& each) { return each.key.tick <= round.key.tick; };
    queued_.insert(std::partition_point(queued_.begin(), queued_.end(), not_later), round);
    return;
  }
  catching_up_.assign(round.key.entity, round.kind);
  catching_up_.add({round.key, round.origin, {}, round.fraction}, round.origin, round.velocity_mps);
  bool flying = true;
  for (Tick step = round.key.tick; step <= tick && flying; ++step) {
    catching_up_.fly(context_, step);
    flying = catching_up_.size() > 0 && catching_up_.reach()[0] >= 1;
  }
  if (flying) {
    batch_for(round.key.entity, round.kind)
        .add({round.key, round.origin}, catching_up_.position(0, 1), catching_up_.velocity_mps(0));
  }
  catching_up_.clear();
}

void ProjectileSystem::note_hit(const Key& round) {
  traced_.note_hit(round);
  std::erase_if(queued_, [&](const FiredRound& each) { return each.key == round; });
  for (ProjectileBatch& batch : std::span(batches_).first(batch_count_)) {
    if (const std::optional<std::uint32_t> place = batch.find(round)) batch.remove({&*place, 1});
  }
}

void ProjectileSystem::clear() {
  queued_.clear();
  traced_.clear();
  for (ProjectileBatch& batch : batches_) batch.clear();
  batch_count_ = 0;
}

void ProjectileSystem::advance(Tick tick, HitScene& scene, ImpactListener& listener) {
  auto next = queued_.begin();
  for (; next != queued_.end() && next->key.tick <= tick; ++next) {
    const RoundKind& kind = context_.description.rounds[next->kind];
    if (kind.is_instant()) {
      strike_at_once(*next, scene, listener);
    } else if (next->key.tick < tick || !kind.is_plain()) {
      add_in_flight(*next, tick - 1);
    } else {
      batch_for(next->key.entity, next->kind)
          .add({next->key, next->origin, {}, next->fraction}, next->origin, next->velocity_mps);
    }
  }
  queued_.erase(queued_.begin(), next);

  if (batch_count_ > 0 || !traced_.empty()) scene.select(tick);
  if (!traced_.empty()) traced_.advance(tick, scene, listener);
  for (std::size_t i = 0; i < batch_count_;) {
    batches_[i].fly(context_, tick, scene.shared_step());
    if (batches_[i].size() > 0) {
      land(batches_[i++], scene, listener);
    } else if (i != --batch_count_) {
      std::swap(batches_[i], batches_[batch_count_]);
    }
  }
}

void ProjectileSystem::strike_at_once(const FiredRound& round, HitScene& scene, ImpactListener& listener) {
  const RoundKind& kind = context_.description.rounds[round.kind];
  const bool earlier_step = round.fraction < 0;
  const float fraction = earlier_step ? 1 + round.fraction : round.fraction;
  scene.select(earlier_step ? round.key.tick - 1 : round.key.tick);
  if (!kind.is_plain()) return traced_.strike_at_once(round, fraction, scene, listener);
  const Ray ray{round.origin, round.origin + normalised(Vec3d(round.velocity_mps)) * kind.instant_range_m, 0,
                kind.layers};
  std::optional<std::uint32_t> spared;
  for (const Contact& contact : scene.cast(ray, fraction, round.key.entity)) {
    if (contact.target == spared) continue;
    Hit hit{.round = round.key,
            .kind = round.kind,
            .point = lerp(ray.from, ray.to, contact.fraction),
            .velocity_mps = round.velocity_mps,
            .from = round.origin};
    scene.describe(contact, fraction, hit);
    if (scene.allows(hit, contact, {round.origin})) {
      listener.hit(hit, contact.part_index, scene.posed(contact.target, hit.tick).state);
      return;
    }
    spared = contact.target;
  }
  const float reach = context_.game.cast_world(ray.from, ray.to);
  if (reach < 1) listener.stopped(round.key, round.kind, lerp(ray.from, ray.to, reach));
}

void ProjectileSystem::land(ProjectileBatch& batch, HitScene& scene, ImpactListener& listener) {
  const std::span<const float> reach = batch.reach();
  spent_.clear();
  for (const Contact& contact :
       scene.sweep(batch.segments(), context_.description.rounds[batch.kind()].layers, batch.shooter())) {
    const std::uint32_t round = contact.segment;
    const float share = batch.share_at(round, contact.fraction);
    if (reach[round] < 1 && share > reach[round]) continue;
    Hit hit{.round = batch.origin(round).key,
            .kind = batch.kind(),
            .point = batch.position(round, share),
            .velocity_mps = batch.velocity_mps(round),
            .from = batch.origin(round).muzzle};
    scene.describe(contact, contact.fraction, hit);
    if (hit.target == batch.origin(round).spared) continue;
    if (!scene.allows(hit, contact, {hit.from})) {
      batch.spare(round, hit.target);
      continue;
    }
    spent_.push_back(round);
    listener.hit(hit, contact.part_index, scene.posed(contact.target, hit.tick).state);
  }

  // Few steps stop any round, and comparing the array with itself one place on finds that out at the speed of memory.
  const bool all_free =
      reach[0] >= 1 && std::memcmp(reach.data(), reach.data() + 1, reach.size_bytes() - sizeof(float)) == 0;
  if (!all_free) {
    const auto hit_count = static_cast<std::ptrdiff_t>(spent_.size());
    for (std::uint32_t round = 0; round < reach.size(); ++round) {
      if (reach[round] >= 1 || std::binary_search(spent_.begin(), spent_.begin() + hit_count, round)) continue;
      spent_.push_back(round);
      listener.stopped(batch.origin(round).key, batch.kind(), batch.position(round, reach[round]));
    }
    std::sort(spent_.begin(), spent_.end());
  }
  batch.remove(spent_);
}

void ProjectileSystem::draw(float fraction, Vector<DrawnRound>& drawn) const {
  traced_.draw(fraction, drawn);
  for (const ProjectileBatch& batch : std::span(batches_).first(batch_count_)) {
    for (std::size_t round = 0; round < batch.flown_count(); ++round) {
      if (fraction < batch.start_fraction(round)) continue;
      drawn.push_back({batch.origin(round).key, batch.kind(), batch.position(round, batch.share_at(round, fraction)),
                       batch.velocity_mps(round)});
    }
  }
}

}  // namespace fairshot::detail
