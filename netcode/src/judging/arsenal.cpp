#include "judging/arsenal.hpp"

namespace fairshot::detail {

Arsenal::Arsenal(const Rules& rules)
    : rules_(rules),
      queued_(with_room<FiredRound>(32, rules.memory)),
      volleys_(rules.memory),
      catching_up_(rules.memory),
      spent_(with_room<std::uint32_t>(64, rules.memory)) {}

Volley& Arsenal::volley_for(EntityId shooter, RoundKindId kind) {
  for (Volley& volley : std::span(volleys_).first(volley_count_)) {
    if (volley.shooter() == shooter && volley.kind() == kind) return volley;
  }
  if (volley_count_ == volleys_.size()) volleys_.emplace_back(rules_.memory);
  volleys_[volley_count_].assign(shooter, kind);
  return volleys_[volley_count_++];
}

void Arsenal::add_in_flight(const FiredRound& round, Tick tick) {
  if (round.key.tick > tick) {
    const auto not_later = [&](const FiredRound& each) { return each.key.tick <= round.key.tick; };
    queued_.insert(std::partition_point(queued_.begin(), queued_.end(), not_later), round);
    return;
  }
  catching_up_.assign(round.key.entity, round.kind);
  catching_up_.add({round.key, round.origin, {}, round.fraction}, round.origin, round.velocity_mps);
  bool flying = true;
  for (Tick step = round.key.tick; step <= tick && flying; ++step) {
    catching_up_.fly(rules_, step);
    flying = catching_up_.size() > 0 && catching_up_.reach()[0] >= 1;
  }
  if (flying) {
    volley_for(round.key.entity, round.kind)
        .add({round.key, round.origin}, catching_up_.position(0, 1), catching_up_.velocity_mps(0));
  }
  catching_up_.clear();
}

void Arsenal::remove(const Key& round) {
  std::erase_if(queued_, [&](const FiredRound& each) { return each.key == round; });
  for (Volley& volley : std::span(volleys_).first(volley_count_)) {
    if (const std::optional<std::uint32_t> place = volley.find(round)) volley.remove({&*place, 1});
  }
}

void Arsenal::clear() {
  queued_.clear();
  for (Volley& volley : volleys_) volley.clear();
  volley_count_ = 0;
}

void Arsenal::advance(Tick tick, Scene& scene, ImpactListener& listener) {
  auto next = queued_.begin();
  for (; next != queued_.end() && next->key.tick <= tick; ++next) {
    if (rules_.description.rounds[next->kind].instant_range_m > 0) {
      strike_at_once(*next, scene, listener);
    } else if (next->key.tick < tick) {
      add_in_flight(*next, tick - 1);
    } else {
      volley_for(next->key.entity, next->kind)
          .add({next->key, next->origin, {}, next->fraction}, next->origin, next->velocity_mps);
    }
  }
  queued_.erase(queued_.begin(), next);

  if (volley_count_ > 0) scene.select(tick);
  for (std::size_t i = 0; i < volley_count_;) {
    volleys_[i].fly(rules_, tick, scene.shared_step());
    if (volleys_[i].size() > 0) {
      land(volleys_[i++], scene, listener);
    } else if (i != --volley_count_) {
      std::swap(volleys_[i], volleys_[volley_count_]);
    }
  }
}

void Arsenal::strike_at_once(const FiredRound& round, Scene& scene, ImpactListener& listener) {
  const RoundKind& kind = rules_.description.rounds[round.kind];
  const bool earlier_step = round.fraction < 0;
  const float fraction = earlier_step ? 1 + round.fraction : round.fraction;
  scene.select(earlier_step ? round.key.tick - 1 : round.key.tick);
  const Ray ray{round.origin, round.origin + normalised(Vec3d(round.velocity_mps)) * kind.instant_range_m, 0,
                kind.layers};
  std::optional<std::uint32_t> spared;
  for (const Contact& contact : scene.cast(ray, fraction, round.key.entity)) {
    if (contact.target == spared) continue;
    Hit hit{.round = round.key,
            .kind = round.kind,
            .point = lerp(ray.from, ray.to, contact.fraction),
            .velocity_mps = round.velocity_mps};
    scene.describe(contact, fraction, hit);
    if (scene.allows(hit, contact, round.origin)) return listener.hit(hit, scene.posed(contact.target, hit.tick).state);
    spared = contact.target;
  }
  const float reach = rules_.game.cast_world(ray.from, ray.to);
  if (reach < 1) listener.stopped(round.key, round.kind, lerp(ray.from, ray.to, reach));
}

void Arsenal::land(Volley& volley, Scene& scene, ImpactListener& listener) {
  const std::span<const float> reach = volley.reach();
  spent_.clear();
  for (const Contact& contact :
       scene.sweep(volley.segments(), rules_.description.rounds[volley.kind()].layers, volley.shooter())) {
    const std::uint32_t round = contact.segment;
    const float share = volley.share_at(round, contact.fraction);
    if (reach[round] < 1 && share > reach[round]) continue;
    Hit hit{.round = volley.origin(round).key,
            .kind = volley.kind(),
            .point = volley.position(round, share),
            .velocity_mps = volley.velocity_mps(round)};
    scene.describe(contact, contact.fraction, hit);
    if (hit.target == volley.origin(round).spared) continue;
    if (!scene.allows(hit, contact, volley.origin(round).muzzle)) {
      volley.spare(round, hit.target);
      continue;
    }
    spent_.push_back(round);
    listener.hit(hit, scene.posed(contact.target, hit.tick).state);
  }

  // Few steps stop any round, and comparing the array with itself one place on finds that out at the speed of memory.
  const bool all_free =
      reach[0] >= 1 && std::memcmp(reach.data(), reach.data() + 1, reach.size_bytes() - sizeof(float)) == 0;
  if (!all_free) {
    const auto hit_count = static_cast<std::ptrdiff_t>(spent_.size());
    for (std::uint32_t round = 0; round < reach.size(); ++round) {
      if (reach[round] >= 1 || std::binary_search(spent_.begin(), spent_.begin() + hit_count, round)) continue;
      spent_.push_back(round);
      listener.stopped(volley.origin(round).key, volley.kind(), volley.position(round, reach[round]));
    }
    std::sort(spent_.begin(), spent_.end());
  }
  volley.remove(spent_);
}

void Arsenal::draw(float fraction, Vector<DrawnRound>& drawn) const {
  for (const Volley& volley : std::span(volleys_).first(volley_count_)) {
    for (std::size_t round = 0; round < volley.flown_count(); ++round) {
      if (fraction < volley.start_fraction(round)) continue;
      drawn.push_back({volley.origin(round).key, volley.kind(),
                       volley.position(round, volley.share_at(round, fraction)), volley.velocity_mps(round)});
    }
  }
}

}  // namespace fairshot::detail
