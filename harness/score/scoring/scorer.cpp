#include "score/scoring/scorer.hpp"

#include <algorithm>

namespace fairshot::harness {

ClientScorer& Scorer::add_client(const ShotRow& blank_row, std::span<RoundObserver* const> observers) {
  const auto number = static_cast<std::uint16_t>(clients_.size());
  return *clients_.emplace_back(
      std::make_unique<ClientScorer>(rules_, truth_, peeks_, claims_, number, blank_row, observers));
}

void Scorer::assign_seat(ClientId seat, ClientScorer& client) {
  if (seat >= by_seat_.size()) by_seat_.resize(seat + 1);
  by_seat_[seat] = &client;
  truth_.interest.reset(seat);
}

template <typename Event>
void Scorer::route(std::span<const Event> events) {
  for (const Event& event : events) {
    if (ClientScorer* client = in_seat(event.client)) client->add(event);
  }
}

ClientScorer* Scorer::controller_of(EntityId id) const {
  if (const std::vector<std::uint16_t>* claimants = claims_.find(id.slot)) {
    for (const std::uint16_t number : *claimants) {
      if (clients_[number]->controls(id)) return clients_[number].get();
    }
  }
  // A client that has not been shown its own entity is a victim all the same.
  const Scene* newest = truth_.scenes.newest();
  const Mover* mover = newest != nullptr ? newest->find_at_end(id) : nullptr;
  return mover != nullptr ? in_seat(mover->owner) : nullptr;
}

void Scorer::server_updated(const ServerReport& report) {
  route(report.fired);
  route(report.settled_inputs);
  route(report.clamps);
  for (const Hit& hit : report.hits) {
    ClientScorer* shooter = in_seat(hit.client);
    if (shooter != nullptr) shooter->add(hit, controller_of(hit.target));
    truth_.kills.add(hit, shooter != nullptr ? shooter->author_of(hit.round) : hit.round.entity, report.tick);
    struck_.emplace_back(hit.tick, hit.target);
    peeks_.add_hit(hit, report.match_s);
  }
}

void Scorer::finalise(Tick tick, std::span<const EntityView> awake, std::span<const EntityId> removed) {
  struck_now_.clear();
  std::erase_if(struck_, [&](const auto& struck) {
    if (struck.first == tick) struck_now_.push_back(struck.second);
    return struck.first <= tick;
  });
  const Scene& step = truth_.scenes.add_changes(tick, awake, removed, struck_now_);
  truth_.interest.add(step);
  truth_.paths.add(step);
  truth_.kills.finalise(step, truth_.scenes.at(tick - 1), [this, tick](const Mover& mover) {
    const ClientScorer* controller = in_seat(mover.owner);
    return controller != nullptr && controller->predicted_jump(mover, tick);
  });
  // A hit is compared with the moment of its firing, or of the spawn of what fired it.
  truth_.scenes.forget_before(tick - std::max(rules_.ticks_in(Truth::kept_s), longest_flight_steps() + 1) -
                              rules_.spawn_memory_ticks);
  for (const auto& client : clients_) client->finalise(tick);
}

Tick Scorer::longest_flight_steps() const {
  Tick longest = 0;
  for (std::size_t kind = 0; kind < rules_.description.rounds.size(); ++kind) {
    longest = std::max(longest, rules_.lifetime_steps(static_cast<RoundKindId>(kind)));
  }
  return longest;
}

}  // namespace fairshot::harness
