#include "harness/scoring/scorer.hpp"

#include <algorithm>

namespace fairshot::harness {

ClientScorer& Scorer::add_client(const ShotRow& blank_row, ClientScorer::OnShot on_shot) {
  return *clients_.emplace_back(std::make_unique<ClientScorer>(rules_, truth_, peeks_, blank_row, std::move(on_shot)));
}

void Scorer::assign_seat(ClientId seat, ClientScorer& client) {
  if (seat >= by_seat_.size()) by_seat_.resize(seat + 1);
  by_seat_[seat] = &client;
}

template <typename Event>
void Scorer::route(std::span<const Event> events) {
  for (const Event& event : events) {
    if (event.client < by_seat_.size() && by_seat_[event.client] != nullptr) by_seat_[event.client]->add(event);
  }
}

void Scorer::server_updated(const ServerReport& report) {
  route(report.fired);
  route(report.hits);
  route(report.settled_inputs);
  route(report.clamps);
  for (const Hit& hit : report.hits) {
    struck_.emplace_back(hit.tick, hit.target);
    peeks_.add_hit(hit, report.match_s);
  }
}

void Scorer::finalise(Tick tick, std::span<const EntityView> entities) {
  struck_now_.clear();
  std::erase_if(struck_, [&](const auto& struck) {
    if (struck.first == tick) struck_now_.push_back(struck.second);
    return struck.first <= tick;
  });
  truth_.add(tick, entities, struck_now_);
  // A client that catches up after a stall draws ticks that are already final.
  truth_.forget_before(tick - 2 * Tick{rules_.settings.tick_hz});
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
