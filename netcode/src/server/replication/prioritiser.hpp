#pragma once

#include "server/replication/world_capture.hpp"

namespace fairshot::detail {

/// Why a record is to be sent. Each kind has a queue of its own, so that no kind can starve another.
enum class Need : std::uint8_t {
  correction,    ///< The exact state of a predicted entity.
  introduction,  ///< The client lacks the entity, or its removal.
  update,
  background,  ///< What is at rest far away, or has gone out of range.
};
inline constexpr std::size_t need_count = 4;

/// Ranks the entities that a client should hear of. Each gains priority at every snapshot until it is sent: by
/// nearness to the client's viewpoint, by being aimed at and by aiming at it.
class Prioritiser {
 public:
  struct Pick {
    std::uint16_t candidate;  ///< An index.
    RecordKind kind;          ///< `full` where a delta may do.
  };

  Prioritiser(const MatchContext& context, const EntityStore& store, const WorldCapture& capture);

  /// Adds this snapshot's gains, and dismisses the candidates that need no record.
  void rank(Connection& client);
  /// Of the most pressing entity with that need, or 0 if there is none.
  std::size_t top_rank(Need need) const { return queues_[static_cast<std::size_t>(need)].top_rank; }
  /// The next few with that need, most pressing first, until none is left. Valid until the next call for the same need.
  std::span<const Pick> take(Connection& client, Need need);

 private:
  using Captured = WorldCapture::Captured;
  struct Ranked {
    std::uint16_t next;  ///< In the same rank.
    RecordKind kind;
  };
  struct Queue {
    /// The first candidate of each rank. Ranks are 9% apart, which sorts closely enough in one pass. Rank 0 is not
    /// sent.
    std::array<std::uint16_t, 256> ranks{};
    std::size_t top_rank = 0;
    std::array<Pick, 40> taken;
  };
  struct Review {
    RecordKind kind;
    Need need;
  };
  /// What is the same for all of one client's candidates.
  struct Viewer {
    Connection& client;
    bool has_viewpoint;
    Vec3f position, forward;
    PredictionError controlled_error, shared_error;
    bool is_screened;
  };
  static constexpr std::uint16_t no_candidate = 0xffff;

  static float gain_of(const Captured& entity, const Viewer& viewer);
  /// Nothing if it can be dismissed.
  std::optional<Review> review(const Viewer& viewer, Candidate& candidate) const;
  Review review_predicted(const Viewer& viewer, const Entity& entity, Candidate& candidate) const;
  std::optional<Review> review_drawn(const Viewer& viewer, const Entity& entity, Candidate& candidate) const;
  Need review_introduction(const Viewer& viewer, const Captured& entity, Candidate& candidate) const;

  const EntityStore& store_;
  const WorldCapture& capture_;
  Tick drift_interval_;
  Vector<Ranked> ranked_;  ///< By candidate.
  std::array<Queue, need_count> queues_;
};

}  // namespace fairshot::detail
