// Reads the playground's binary frames as the page does, without the code that writes them.
#pragma once

#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "fairshot/math.hpp"

namespace fairshot::playground {

struct PageBody {
  /// Of the part at `place`, which is at `rest` unless it has moved.
  Vec3d part_centre(int place, Vec3d rest) const {
    for (std::size_t at = 0; at < moved.size(); at += 12) {
      if (moved[at] == place) rest = {moved[at + 1], moved[at + 2], moved[at + 3]};
    }
    return pose.to_world(Vec3f(rest));
  }
  bool is_alive() const { return (flags & 1) != 0; }

  double id = 0;
  int type = 0, player = -1, flags = 0, model = -1;
  double heading_rad = 0;
  Pose pose, eye;
  std::vector<double> moved;
};

struct PageFrame {
  PageFrame() = default;
  explicit PageFrame(const std::string& bytes) {
    std::array<std::uint32_t, 2> sizes{};
    std::memcpy(sizes.data(), bytes.data(), 8);
    json = nlohmann::json::parse(bytes.substr(8, sizes[0]));
    const std::size_t numbers_at = 8 + (std::size_t{sizes[0]} + 7) / 8 * 8;
    if (bytes.size() != numbers_at + 8 * std::size_t{sizes[1]}) throw std::runtime_error("a frame has the wrong size");
    std::vector<double> numbers(sizes[1] + 1);
    std::memcpy(numbers.data(), bytes.data() + numbers_at, bytes.size() - numbers_at);

    const double* next = numbers.data();
    const auto pose_at = [](const double* at) {
      const auto turn = [&](int i) { return static_cast<float>(at[i]); };
      return Pose{{at[0], at[1], at[2]}, {turn(3), turn(4), turn(5), turn(6)}};
    };
    for (const auto& [name, list] : {std::pair("bodies", &bodies), std::pair("truths", &truths)}) {
      while (list->size() < json.at(name)) {
        const auto whole = [&](int i) { return static_cast<int>(next[i]); };
        const double* end = next + 28 + std::ptrdiff_t{12} * whole(27);
        list->push_back({next[0], whole(1), whole(2), whole(3), whole(4), next[5], pose_at(next + 6),
                         pose_at(next + 20), std::vector<double>(next + 28, end)});
        next = end;
      }
    }
    if (next + 9 * json.at("rounds").get<std::size_t>() != &numbers.back())
      throw std::runtime_error("a frame has numbers left");
  }

  const PageBody* self() const {
    for (const PageBody& body : bodies) {
      if (body.id == json.at("self")) return &body;
    }
    return nullptr;
  }
  /// The nearest living body of the same type as one's own.
  const PageBody* enemy() const {
    const PageBody *own = self(), *nearest = nullptr;
    const auto gap_m = [&](const PageBody& body) { return length(body.pose.position - own->pose.position); };
    for (const PageBody& body : bodies) {
      if (own == nullptr || &body == own || body.type != own->type || !body.is_alive()) continue;
      if (nearest == nullptr || gap_m(body) < gap_m(*nearest)) nearest = &body;
    }
    return nearest;
  }

  nlohmann::json json = {{"number", 0}, {"life", 0}, {"self", 0}, {"startLook", {0, 0}}};
  std::vector<PageBody> bodies, truths;
};

}  // namespace fairshot::playground
