#include "convergence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fault.hpp"

namespace fairshot::soak {

void Convergence::add_view(std::size_t client, ClientId seat, Tick tick, Places places) {
  views_[client].seat = seat;
  views_[client].ticks[tick] = std::move(places);
}

Tick Convergence::ticks_present(EntityId id, Tick tick) const {
  return std::count_if(truth_.lower_bound(tick - second_ticks_), truth_.upper_bound(tick + 1),
                       [&](const auto& places) { return places.second.contains(id); });
}

bool Convergence::was_relevant(EntityId id, ClientId seat, Tick tick) const {
  const Places& now = truth_.at(tick);
  const auto own = std::ranges::find_if(now, [&](const auto& each) { return each.second.owner == seat; });
  const float relevance_m = now.at(id).relevance_m;
  if (relevance_m == 0) return true;
  return own != now.end() &&
         std::all_of(truth_.lower_bound(tick - second_ticks_), truth_.upper_bound(tick), [&](const auto& then) {
           const auto viewer = then.second.find(own->first), seen = then.second.find(id);
           return viewer != then.second.end() && seen != then.second.end() &&
                  length(seen->second.position - viewer->second.position) <= relevance_m;
         });
}

double Convergence::distance_to_path_m(EntityId id, Tick tick, Vec3d point) const {
  double nearest_m = std::numeric_limits<double>::infinity();
  for (Tick at = tick - second_ticks_; at <= tick; ++at) {
    const Vec3d from = truth_.at(at).at(id).position, step = truth_.at(at + 1).at(id).position - from;
    const double share = std::clamp(dot(point - from, step) / std::max(dot(step, step), 1e-12), 0.0, 1.0);
    nearest_m = std::min(nearest_m, length(from + step * share - point));
  }
  return nearest_m;
}

std::size_t Convergence::judge(std::size_t client, const View& view, double fair_distance_m) const {
  if (view.ticks.empty()) throw Fault(fmt::format("client {} drew none of ticks {} to {}", client, first_, last_));
  std::map<std::pair<EntityId, bool>, std::vector<double>> errors_m;
  for (const auto& [tick, drawn] : view.ticks) {
    for (const auto& [id, place] : drawn) {
      if (ticks_present(id, tick) > 0) continue;
      throw Fault(
          fmt::format("client {} draws entity {} at tick {}, a second after it went", client, id.value(), tick));
    }
    for (const auto& [id, place] : truth_.at(tick)) {
      if (!was_relevant(id, view.seat, tick) || ticks_present(id, tick) < second_ticks_ + 2) continue;
      if (!drawn.contains(id)) {
        throw Fault(
            fmt::format("client {} lacks entity {} at tick {}, a second after it came", client, id.value(), tick));
      }
      const Vec3d position = drawn.at(id).position;
      const bool is_own = place.owner == view.seat;
      errors_m[{id, is_own}].push_back(is_own ? length(position - place.position)
                                              : distance_to_path_m(id, tick, position));
    }
  }
  for (auto& [entity, errors] : errors_m) {
    const auto [id, is_own] = entity;
    std::ranges::sort(errors);
    const double median_m = errors[errors.size() / 2];
    if (median_m <= (is_own ? own_tolerance_m : fair_distance_m)) continue;
    throw Fault(fmt::format("client {} draws {}entity {} a median of {:.3f} m from the truth in ticks {} to {}", client,
                            is_own ? "its own " : "", id.value(), median_m, first_, last_));
  }
  return errors_m.size();
}

std::size_t Convergence::judge(double fair_distance_m) const {
  std::size_t pairs = 0;
  for (const auto& [client, view] : views_) pairs += judge(client, view, fair_distance_m);
  return pairs;
}

}  // namespace fairshot::soak
