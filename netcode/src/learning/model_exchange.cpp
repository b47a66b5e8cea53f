#include "learning/model_exchange.hpp"

namespace fairshot::detail {
namespace {

constexpr int model_version_order = 2;

}  // namespace

void ModelSender::write_head(const ModelLearner& learner, SnapshotNumber number, const SequenceWindow& acknowledged,
                             std::size_t room_bytes, BitWriter& out) {
  if (offer_ && acknowledged.newest() >= offer_->number) {
    if (acknowledged.contains(offer_->number)) known_[offer_->place] = offer_->version;
    offer_.reset();
  }
  for (const TypeId type : learner.learned_types()) {
    std::uint32_t& known = known_[learner.place(type)];
    if (learner.model(type, known) == nullptr) known = 0;
    if (known == 0) continue;
    out.flag(true);
    out.small(type);
    out.golomb(known, model_version_order);
  }
  out.flag(false);
  // A client's first snapshots have more pressing things to carry.
  write_offer(learner, number, offer_ || acknowledged.newest() < 0 ? 0 : room_bytes, out);
}

void ModelSender::write_offer(const ModelLearner& learner, SnapshotNumber number, std::size_t room_bytes,
                              BitWriter& out) {
  for (const TypeId type : room_bytes > 0 ? learner.learned_types() : std::span<const TypeId>()) {
    const std::uint32_t version = learner.newest_version(type);
    if (known_[learner.place(type)] == version) continue;
    const BitWriter before = out;
    out.flag(true);
    out.small(type);
    out.golomb(version, model_version_order);
    learner.model(type, version)->write(out, learner.layout(type));
    if (out.bit_count() - before.bit_count() <= 8 * room_bytes) {
      offer_ = {number, learner.place(type), version};
      return;
    }
    out = before;
  }
  out.flag(false);
}

void ModelReceiver::read_head(BitReader& in) {
  std::ranges::fill(named_, nullptr);
  while (in.flag()) {
    const std::uint32_t type = in.small(), version = in.golomb(model_version_order);
    const Held* held = type < held_.size() && !held_[type].empty() ? &held_[type][version % held_versions] : nullptr;
    if (held == nullptr || version == 0 || held->version != version) {
      in.fail();
      return;
    }
    named_[type] = &held->model;
  }
  if (in.flag()) read_offer(in);
}

void ModelReceiver::read_offer(BitReader& in) {
  const std::uint32_t type = in.small(), version = in.golomb(model_version_order);
  if (type >= held_.size()) {
    in.fail();
    return;
  }
  const StateModel model = StateModel::read(in, context_.types[type].codec.layout());
  if (in.failed()) return;
  held_[type].resize(held_versions);
  if (Held& held = held_[type][version % held_versions]; version > held.version) held = {version, model};
}

}  // namespace fairshot::detail
