#include "protocol/frame_message.hpp"

#include <bit>

namespace fairshot::playground {
namespace {

static_assert(std::endian::native == std::endian::little);

void append_numbers(std::vector<double>& numbers, std::span<const double> more) {
  numbers.insert(numbers.end(), more.begin(), more.end());
}

template <typename... Numbers>
std::array<double, sizeof...(Numbers)> as_doubles(Numbers... numbers) {
  return {static_cast<double>(numbers)...};
}

}  // namespace

std::array<double, 7> numbers_of(const Pose& pose) {
  const auto& [at, turn] = pose;
  return {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w};
}

std::array<double, 11> placing_of(const Part& part) {
  const auto [x, y, z, i, j, k, w] = numbers_of({Vec3d(part.centre), part.orientation});
  return as_doubles(x, y, z, i, j, k, w, part.size_m.x, part.size_m.y, part.size_m.z, part.enabled);
}

void FrameBodies::add(const FrameBody& body) {
  const Drawn& drawn = body.drawn;
  ++count;
  append_numbers(numbers,
                 as_doubles(drawn.id.value(), drawn.type, body.player, body.flags, body.model, body.heading_rad));
  for (const Pose& pose : {drawn.pose, drawn.previous_pose, body.eye}) append_numbers(numbers, numbers_of(pose));
  const std::size_t moved_at = numbers.size();
  numbers.push_back(0);
  for (std::size_t place = 0; place < body.posed.size(); ++place) {
    const auto placing = placing_of(body.posed[place]);
    if (placing == placing_of(body.rest[place])) continue;
    ++numbers[moved_at];
    numbers.push_back(static_cast<double>(place));
    append_numbers(numbers, placing);
  }
}

void FrameMessage::add_round(const DrawnRound& round, bool is_own) {
  // All of it fits a double. It repeats after 8,192 ticks.
  constexpr int number_bits = 21;
  const std::uint64_t id =
      std::uint64_t{round.key.entity.value()} << number_bits | round.key.number() % (1 << number_bits);
  const auto& [at, velocity] = std::tie(round.position, round.velocity_mps);
  ++rounds.count;
  append_numbers(rounds.numbers,
                 as_doubles(id, round.kind, is_own, at.x, at.y, at.z, velocity.x, velocity.y, velocity.z));
}

std::string FrameMessage::bytes() && {
  fields["bodies"] = bodies.count;
  fields["truths"] = truths.count;
  fields["rounds"] = rounds.count;
  append_numbers(bodies.numbers, truths.numbers);
  append_numbers(bodies.numbers, rounds.numbers);
  const std::string json = json_text(fields);
  const std::array sizes{static_cast<std::uint32_t>(json.size()), static_cast<std::uint32_t>(bodies.numbers.size())};

  std::string message(reinterpret_cast<const char*>(sizes.data()), sizeof sizes);
  message.append(json).append((8 - json.size() % 8) % 8, '\0');
  message.append(reinterpret_cast<const char*>(bodies.numbers.data()), bodies.numbers.size() * sizeof(double));
  return message;
}

}  // namespace fairshot::playground
