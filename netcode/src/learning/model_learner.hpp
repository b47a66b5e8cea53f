#pragma once

#include "learning/model_fitter.hpp"
#include "match/context.hpp"

namespace fairshot::detail {

/// Learns a model of each type's states from the deltas that the server sends, and keeps it up to date.
class ModelLearner {
 public:
  /// Each takes a byte or two of every snapshot. The first types to have been sent often enough get the places.
  static constexpr std::size_t max_learned_types = 16;

  explicit ModelLearner(const MatchContext& context);

  /// For a delta that is sent. Only one thread may call it at a time, but others may call the const functions.
  void observe(TypeId type, const Lane* state, const Lane* baseline, Tick elapsed) {
    if (std::optional<StateSamples>& samples = pupils_[type].samples; samples && type != fitted_type_)
      samples->offer(state, baseline, elapsed);
  }
  /// Once a snapshot, before any client's is written. If a fit is due, it does a part that is small beside the work
  /// of so many clients.
  void learn(Tick tick, std::size_t client_count);

  const StateLayout& layout(TypeId type) const { return context_.types[type].codec.layout(); }
  /// Those that have a model, in the order in which they got their first.
  std::span<const TypeId> learned_types() const { return learned_types_; }
  /// Among those. It is 0 for any other type.
  std::size_t place(TypeId type) const { return pupils_[type].place; }
  /// A type's versions count from 1.
  std::uint32_t newest_version(TypeId type) const { return pupils_[type].version; }
  /// Null unless it is one of the newest two.
  const StateModel* model(TypeId type, std::uint32_t version) const {
    const Pupil& pupil = pupils_[type];
    return version > 0 && pupil.version - version < 2 ? &pupil.models[version % 2] : nullptr;
  }

 private:
  struct Pupil {
    std::optional<StateSamples> samples;  ///< Absent for a type of whole numbers, which gains little.
    Tick due_tick = 0, wait_ticks = 0;
    std::uint32_t version = 0;
    std::size_t place = 0;
    std::array<StateModel, 2> models;
  };

  void start_due_fit(Tick tick);
  void finish_fit(TypeId type, Tick tick);

  const MatchContext& context_;
  Vector<Pupil> pupils_;
  Vector<TypeId> learned_types_;
  std::optional<TypeId> fitted_type_;
  Vector<ModelFitter> fitter_;  ///< One, which is too large for a stack.
};

}  // namespace fairshot::detail
