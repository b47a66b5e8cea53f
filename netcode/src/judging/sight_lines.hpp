#pragma once

#include "match/context.hpp"

namespace fairshot::detail {

/// The entities that block sight at some instant.
class Cover {
 public:
  virtual bool blocks(Vec3d from, Vec3d to) = 0;

 protected:
  ~Cover() = default;
};

/// Who can see whom past the static world, and past cover.
class SightLines {
 public:
  explicit SightLines(const MatchContext& context);

  /// Where an entity looks from, and the first of it to show over a wall: the centre of its highest part.
  Vec3d eye(const TypeInfo& type, Tick tick, const void* state);
  bool is_clear(Vec3d from, Vec3d to, Cover* cover = nullptr) const {
    return context_.game.cast_world(from, to) >= 1 && (cover == nullptr || !cover->blocks(from, to));
  }

 private:
  const MatchContext& context_;
  Vector<Part> parts_;
};

}  // namespace fairshot::detail
