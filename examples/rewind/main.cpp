// Lag compensation for a game that has its own netcode: only history and rewound shots.
#include <array>
#include <cstdio>
#include <fairshot/history.hpp>

using namespace fairshot;

constexpr BodyId car = 1, soldier = 2;
constexpr std::uint16_t chassis = 0, torso = 1, head = 2;

int main() {
  Result<History> history = History::create({.ticks = 64});
  if (!history) return std::fprintf(stderr, "%s\n", history.error().c_str()), 1;
  Result<HullId> car_hull = history->add_hull(std::array{Part::box(chassis, {}, {2, 1, 0.7f})});
  if (!car_hull) return std::fprintf(stderr, "%s\n", car_hull.error().c_str()), 1;

  // Your server's loop. A car drives past at half a metre a tick, and a soldier behind it ducks at tick 90.
  for (Tick tick = 0; tick <= 100; ++tick) {
    const std::array skeleton{Part::box(torso, {0, 0, 0.5f}, {0.2f, 0.3f, 0.5f}),
                              Part::sphere(head, {0, 0, tick < 90 ? 1.7f : 1.1f}, 0.15f)};
    const std::array bodies{
        Body{.id = car, .pose = {{50, 0.5 * static_cast<double>(tick - 85), 0.7}}, .hull = *car_hull},
        Body{.id = soldier, .pose = {{100, 0, 0}}, .parts = skeleton}};
    if (const auto error = history->record(tick, bodies))
      return std::fprintf(stderr, "%s\n", error->message.c_str()), 1;
  }

  // A hitscan shot arrives from a player whose screen was 0.4 of the way from tick 87 to tick 88.
  const Ray shot{.from = {0, 0, 1.7}, .to = {200, 0, 1.7}};
  auto hits = history->cast(shot, {.tick = 88, .fraction = 0.4f});
  if (!hits || hits->empty()) return 1;
  const BodyHit headshot = hits->front();
  std::printf("As it was seen, the shot strikes part %d at x = %.2f\n", headshot.part_id, headshot.point.x);

  hits = history->cast(shot, {.tick = history->newest_tick()});
  if (!hits || !hits->empty()) return 1;
  std::puts("In the present, it would have missed");

  // A slow shell, fired at tick 80, flies 10 m a tick while the car drives into its path.
  const std::array shells{RoundPath{.from = {0, 0, 0.7}, .to = {100, 0, 0.7}}};
  hits = history->sweep(shells, {.tick = 80}, {.tick = 90});
  if (!hits || hits->empty()) return 1;
  const BodyHit impact = hits->front();
  std::printf("The shell meets the car at x = %.2f, in step %d\n", impact.point.x, static_cast<int>(impact.when.tick));

  return headshot.body == soldier && headshot.part_id == head && impact.body == car && impact.when.tick == 85 ? 0 : 1;
}
