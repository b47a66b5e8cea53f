// How models reach a client. A snapshot's records are preceded by a head, which names the version of each type's model
// that they are coded with, and may offer a new one. The server uses a model once such a snapshot is acknowledged.
#pragma once

#include "learning/model_learner.hpp"
#include "support/sequence_window.hpp"

namespace fairshot::detail {

/// The server's side, for one client.
class ModelSender {
 public:
  /// Writes the head of snapshot `number`. It makes an offer only if that takes at most `room_bytes`. `out` must have
  /// room for `max_head_bytes`.
  void write_head(const ModelLearner& learner, SnapshotNumber number, const SequenceWindow& acknowledged,
                  std::size_t room_bytes, BitWriter& out);
  /// The version that the head has named, or 0.
  std::uint32_t version(const ModelLearner& learner, TypeId type) const {
    return learner.newest_version(type) > 0 ? known_[learner.place(type)] : 0;
  }

  static constexpr std::size_t max_head_bytes = StateModel::max_bytes + 10 * (ModelLearner::max_learned_types + 2);

 private:
  struct Offer {
    SnapshotNumber number;
    std::size_t place;
    std::uint32_t version;
  };

  void write_offer(const ModelLearner& learner, SnapshotNumber number, std::size_t room_bytes, BitWriter& out);

  std::array<std::uint32_t, ModelLearner::max_learned_types> known_{};  ///< Versions, by place.
  std::optional<Offer> offer_;                                          ///< Until it is known to have arrived or not.
};

class ModelReceiver {
 public:
  explicit ModelReceiver(const MatchContext& context)
      : context_(context), held_(context.types.size(), context.memory), named_(context.types.size(), context.memory) {}

  /// Fails `in` if the head is malformed, or names a model that is not here.
  void read_head(BitReader& in);
  /// As the last head has named it. Null for the plain one.
  const StateModel* model(TypeId type) const { return named_[type]; }

 private:
  struct Held {
    std::uint32_t version = 0;
    StateModel model;
  };
  /// The server uses one of its newest two, and the next may overtake that snapshot.
  static constexpr std::size_t held_versions = 3;

  void read_offer(BitReader& in);

  const MatchContext& context_;
  Vector<Vector<Held>> held_;  ///< By type. Models are large, and most types never get one.
  Vector<const StateModel*> named_;
};

}  // namespace fairshot::detail
