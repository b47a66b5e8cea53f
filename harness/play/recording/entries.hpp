// Turns what was captured into the messages of recording.capnp.
#pragma once

#include "play/recording/readings.hpp"

namespace fairshot::harness {

/// Each call appends one entry to `bytes`.
class EntryEncoder {
 public:
  explicit EntryEncoder(const RecordedMatch& match) : match_(match) {}

  /// With a `focus`, it has only as many of the scenery's blocks as a clip has use for, and those are the nearest.
  void header(std::optional<Vec3d> focus = {});
  /// With all its bodies, if `only` is empty.
  void frame(const CapturedFrame& frame, std::span<const EntityId> only = {});
  void round(const CapturedRound& round, const CapturedHit* seen, const CapturedHit* registered);
  void reading(const Reading& reading);
  void end();

  std::string bytes;

 private:
  template <typename Fill>
  void append(Fill fill);

  const RecordedMatch& match_;
  std::vector<std::uint64_t> segment_ = std::vector<std::uint64_t>(1024);
};

}  // namespace fairshot::harness
