#include "judging/volley.hpp"

namespace fairshot::detail {

Volley::Volley(Memory memory)
    : from_{Vector<double>(memory), Vector<double>(memory), Vector<double>(memory)},
      to_{Vector<double>(memory), Vector<double>(memory), Vector<double>(memory)},
      floats_{Vector<float>(memory), Vector<float>(memory), Vector<float>(memory), Vector<float>(memory),
              Vector<float>(memory)},
      origins_(memory) {}

template <typename Visit>
void Volley::for_each_column(Visit visit) {
  for (auto& column : from_) visit(column);
  for (auto& column : to_) visit(column);
  for (auto& column : floats_) visit(column);
  visit(origins_);
}

void Volley::add(const Origin& origin, Vec3d position, Vec3f velocity_mps, float fraction) {
  for (auto& column : from_) column.push_back(0);
  to_[0].push_back(position.x);
  to_[1].push_back(position.y);
  to_[2].push_back(position.z);
  const std::array<float, float_columns> values = {velocity_mps.x, velocity_mps.y, velocity_mps.z, fraction, 1};
  for (std::size_t i = 0; i < values.size(); ++i) floats_[i].push_back(values[i]);
  origins_.push_back(origin);
  ++newly_added_;
}

void Volley::fly(const Rules& rules, Tick tick) {
  const auto life_ticks = static_cast<Tick>(
      std::ceil(rules.description.rounds[kind_].lifetime_s * static_cast<float>(rules.timing.tick_hz)));
  while (size() > 0 && origin(0).key.tick + life_ticks <= tick) ++first_;
  if (first_ > size()) {
    for_each_column(
        [&](auto& column) { column.erase(column.begin(), column.begin() + static_cast<std::ptrdiff_t>(first_)); });
    first_ = 0;
  }
  const std::size_t older = flown_count();
  newly_added_ = 0;
  if (size() == 0) return;
  for (int axis = 0; axis < 3; ++axis) from_[axis].swap(to_[axis]);
  const auto column = [&](auto& values) { return values.data() + first_; };
  std::fill_n(column(floats_[start_column]), older, 0.0F);
  // `reach` is still all 1: a round that fell short of it has been removed.
  rules.game.fly_rounds(kind_, rules.moment(tick, Reason::judge),
                        {size(), column(from_[0]), column(from_[1]), column(from_[2]), column(floats_[start_column]),
                         column(floats_[0]), column(floats_[1]), column(floats_[2]), column(to_[0]), column(to_[1]),
                         column(to_[2]), column(floats_[reach_column])});
}

void Volley::remove(std::span<const std::uint32_t> rounds) {
  if (rounds.empty()) return;
  for_each_column([&](auto& column) {
    const auto start = column.begin() + static_cast<std::ptrdiff_t>(first_);
    auto kept_end = start + rounds[0];
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      kept_end =
          std::copy(start + rounds[i] + 1, i + 1 < rounds.size() ? start + rounds[i + 1] : column.end(), kept_end);
    }
    column.erase(kept_end, column.end());
  });
}

void Volley::clear() {
  for_each_column([](auto& column) { column.clear(); });
  first_ = newly_added_ = 0;
}

std::optional<std::uint32_t> Volley::find(const Key& key) const {
  const auto start = origins_.begin() + static_cast<std::ptrdiff_t>(first_);
  const auto found = std::partition_point(start, origins_.end(), [&](const Origin& each) { return each.key < key; });
  if (found == origins_.end() || found->key != key) return std::nullopt;
  return static_cast<std::uint32_t>(found - start);
}

Segments Volley::segments() const {
  const auto column = [&](const auto& values) { return values.data() + first_; };
  return {size(),         column(from_[0]), column(from_[1]), column(from_[2]),
          column(to_[0]), column(to_[1]),   column(to_[2]),   column(floats_[start_column])};
}

Vec3d Volley::position(std::size_t round, double share) const {
  const std::size_t i = first_ + round;
  return lerp(Vec3d{from_[0][i], from_[1][i], from_[2][i]}, Vec3d{to_[0][i], to_[1][i], to_[2][i]}, share);
}

Vec3f Volley::velocity_mps(std::size_t round) const {
  const std::size_t i = first_ + round;
  return {floats_[0][i], floats_[1][i], floats_[2][i]};
}

}  // namespace fairshot::detail
