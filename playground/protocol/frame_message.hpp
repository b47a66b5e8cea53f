// The one binary message: a frame for the page to draw. reports/page/src/play reads it.
#pragma once

#include "fairshot/client.hpp"
#include "protocol/json.hpp"

namespace fairshot::playground {

/// An entity as the page draws it.
struct FrameBody {
  enum Flag : std::uint8_t { alive = 1, teleported = 2, has_eye = 4, friendly = 8 };

  const Drawn& drawn;
  int player = -1, model = -1;
  unsigned flags = 0;
  double heading_rad = 0;  ///< Of the model, for a type whose pose does not turn.
  Pose eye;
  std::span<const Part> rest, posed;  ///< Both are empty unless its hull is articulated.
};

struct FrameBodies {
  void add(const FrameBody& body);

  std::size_t count = 0;
  std::vector<double> numbers;
};

struct FrameMessage {
  void add_round(const DrawnRound& round, bool is_own);
  /// Little-endian: the sizes of the JSON and of the numbers, as 32 bits each, the JSON padded to 8 bytes, and then the
  /// bodies, the true bodies and the rounds, as doubles.
  std::string bytes() &&;

  Json fields = Json::object();
  FrameBodies bodies, truths, rounds;
};

/// A pose, the size, and 1 if it is enabled, as in a recording.
std::array<double, 11> placing_of(const Part& part);
std::array<double, 7> numbers_of(const Pose& pose);

}  // namespace fairshot::playground
