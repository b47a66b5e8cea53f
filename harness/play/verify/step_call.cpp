#include "play/verify/step_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <list>

namespace fairshot::harness {
namespace {

class WatchedStep final : public Step {
 public:
  /// Queries go to `real`, and are noted in `reads`. Without it they are answered from `reads`, which is by item.
  WatchedStep(const Game& game, const Moment& moment, std::uint64_t match_seed, Step* real, std::span<StepReads> reads,
              bool spoils_old_reads = false)
      : game_(game), description_(game.description()), real_(real), reads_(reads), spoils_old_reads_(spoils_old_reads) {
    static_cast<Moment&>(*this) = moment;
    seed = match_seed;
  }

  std::vector<Stepped> run(TypeId type, std::span<const StepItem> items) {
    items_ = items;
    for (const StepItem& item : items) results_.push_back({tick, type, item.id});
    game_.step(type, *this, items);
    const Record& record = description_.types[type];
    for (std::size_t i = 0; i < items.size(); ++i) results_[i].state = copy_state(record, items[i].state);
    for (const Loan& loan : loans_) {
      for (std::size_t i = 0; i < loan.lent.size() && !spoils_old_reads_; ++i) {
        if (loan.lent[i].state != loan.original[i].state) loan.reader->written_neighbour = loan.lent[i].view.type;
      }
    }
    return std::move(results_);
  }

  void fire(const StepItem& shooter, const Shot& shot) override {
    if (Stepped* result = result_of(shooter)) result->shots.push_back(shot);
    if (real_ != nullptr) real_->fire(shooter, shot);
  }
  void emit(const StepItem& source, const Effect& effect) override {
    if (Stepped* result = result_of(source)) result->effects.push_back(effect);
    if (real_ != nullptr) real_->emit(source, effect);
  }
  std::span<const EntityView> neighbours(const StepItem& item, float radius_m) override {
    Stepped* reader = result_of(item);
    if (reader == nullptr) return {};
    const StepQuery query{{}, RoleReader(description_.types[reader->type]).position(item.state), radius_m};
    if (real_ != nullptr) reads_of(*reader).add(description_, query, real_->neighbours(item, radius_m));
    return lend(*reader, query);
  }
  std::optional<EntityView> find(const StepItem& item, EntityId id) override {
    Stepped* reader = result_of(item);
    if (reader == nullptr) return std::nullopt;
    if (real_ != nullptr) {
      const std::optional<EntityView> found = real_->find(item, id);
      reads_of(*reader).add(description_, {id}, found ? std::span(&*found, 1) : std::span<const EntityView>());
    }
    const std::span<const EntityView> lent = lend(*reader, {id});
    return lent.empty() ? std::nullopt : std::optional(lent.front());
  }
  void spawn(const StepItem& spawner, TypeId type, const void* state) override {
    const bool is_allowed = type < description_.types.size() && description_.types[type].spawned_by_steps;
    if (Stepped* result = result_of(spawner)) {
      result->spawns.push_back({type, is_allowed ? copy_state(description_.types[type], state) : StateCopy()});
    }
    if (real_ != nullptr && is_allowed) real_->spawn(spawner, type, state);
  }
  void remove(const StepItem& item) override {
    if (Stepped* result = result_of(item)) result->removed = true;
    if (real_ != nullptr) real_->remove(item);
  }
  void teleport(const StepItem& item) override {
    if (Stepped* result = result_of(item)) result->teleported = true;
    if (real_ != nullptr) real_->teleport(item);
  }
  void push(const StepItem& source, EntityId target, Vec3f change_mps) override {
    if (Stepped* result = result_of(source)) result->pushes.emplace_back(target, change_mps);
    if (real_ != nullptr) real_->push(source, target, change_mps);
  }

 private:
  /// The answer to one query.
  struct Loan {
    Stepped* reader = nullptr;
    std::vector<ReadEntity> original, lent;
    std::vector<EntityView> views;
  };

  StepReads& reads_of(const Stepped& reader) { return reads_[&reader - results_.data()]; }

  std::span<const EntityView> lend(Stepped& reader, const StepQuery& query) {
    if (spoils_old_reads_ && !loans_.empty()) {
      for (ReadEntity& old : loans_.back().lent) {
        std::ranges::copy(description_.types[old.view.type].initial_state, old.state.begin());
      }
    }
    Loan& loan = loans_.emplace_back(Loan{&reader, reads_of(reader).answer(description_, query)});
    loan.lent = loan.original;
    for (const ReadEntity& entity : loan.lent) loan.views.emplace_back(entity.view).state = entity.state.data();
    return loan.views;
  }

  Stepped* result_of(const StepItem& item) {
    // A batch may carry one entity forward from two snapshots, so its id alone does not say which item is meant.
    auto found = std::ranges::find(items_, item.state, &StepItem::state);
    if (found == items_.end()) found = std::ranges::find(items_, item.id, &StepItem::id);
    return found == items_.end() ? nullptr : &results_[found - items_.begin()];
  }

  const Game& game_;
  const Description& description_;
  Step* real_;
  std::span<StepReads> reads_;
  bool spoils_old_reads_;
  std::list<Loan> loans_;
  std::span<const StepItem> items_;
  std::vector<Stepped> results_;
};

/// As bits, so that a NaN equals itself.
auto shot_bits(const Shot& shot) {
  const Vec3f speed = shot.velocity_mps;
  const std::array<double, 7> numbers{shot.fraction, shot.origin.x, shot.origin.y, shot.origin.z,
                                      speed.x,       speed.y,       speed.z};
  return std::tuple(shot.kind, shot.target, std::bit_cast<std::array<std::uint64_t, 7>>(numbers));
}

auto push_bits(const std::pair<EntityId, Vec3f>& push) {
  return std::pair(push.first, std::bit_cast<std::array<std::uint32_t, 3>>(push.second));
}

auto effect_values(const Effect& effect) { return std::tuple(effect.code, effect.other, effect.value); }

FieldRemark output_difference(const char* what, std::size_t expected, std::size_t other) {
  return {what, expected == other ? fmt::format("its {} differ", what)
                                  : fmt::format("the count of its {} is {} instead of {}", what, other, expected)};
}

}  // namespace

std::vector<Stepped> watch_step(const Game& game, TypeId type, Step& step, std::span<const StepItem> items,
                                StepCall* call) {
  std::vector<StepReads> reads(items.size());
  std::vector<Stepped> results = WatchedStep(game, step, step.seed, &step, reads).run(type, items);
  for (std::size_t i = 0; i < reads.size() && call != nullptr; ++i) call->items[i].reads = std::move(reads[i]);
  return results;
}

std::optional<FieldRemark> step_difference(const Description& description, const Stepped& expected,
                                           const Stepped& other, Audience narrowest) {
  const Record& record = description.types[expected.type];
  if (auto remark = state_difference(record, expected.state.data(), other.state.data(), narrowest)) return remark;
  if (!std::ranges::equal(expected.shots, other.shots, {}, shot_bits, shot_bits)) {
    return output_difference("rounds", expected.shots.size(), other.shots.size());
  }
  if (!std::ranges::equal(expected.effects, other.effects, {}, effect_values, effect_values)) {
    return output_difference("effects", expected.effects.size(), other.effects.size());
  }
  const auto is_same_spawn = [&](const Stepped::Spawn& a, const Stepped::Spawn& b) {
    return a.type == b.type &&
           (a.state.empty() || !state_difference(description.types[a.type], a.state.data(), b.state.data(), narrowest));
  };
  if (!std::ranges::equal(expected.spawns, other.spawns, is_same_spawn)) {
    return output_difference("spawns", expected.spawns.size(), other.spawns.size());
  }
  if (!std::ranges::equal(expected.pushes, other.pushes, {}, push_bits, push_bits)) {
    return output_difference("pushes", expected.pushes.size(), other.pushes.size());
  }
  if (expected.removed != other.removed) return output_difference("removals", expected.removed, other.removed);
  if (expected.teleported != other.teleported)
    return output_difference("teleports", expected.teleported, other.teleported);
  return std::nullopt;
}

StepCall::StepCall(const Description& description, TypeId of_type, const Step& step, std::span<const StepItem> given)
    : type(of_type), moment{step.tick, step.dt_s, step.reason}, seed(step.seed) {
  for (const StepItem& item : given) {
    items.push_back({item, copy_state(description.types[type], item.state),
                     item.input != nullptr ? copy_state(description.input, item.input) : StateCopy()});
  }
}

std::vector<Stepped> StepCall::run(const Game& game) const {
  std::vector<Item> copies = items;
  std::vector<StepItem> batch;
  std::vector<StepReads> reads;
  for (Item& copy : copies) {
    reads.push_back(std::move(copy.reads));
    copy.given.state = copy.state.data();
    copy.given.input = copy.input.empty() ? nullptr : copy.input.data();
    batch.push_back(copy.given);
  }
  return WatchedStep(game, moment, seed, nullptr, reads, spoils_old_reads).run(type, batch);
}

StepCall StepCall::alone() const {
  StepCall single;
  single.type = type;
  single.moment = moment;
  single.seed = seed;
  single.items = {items[subject]};
  return single;
}

}  // namespace fairshot::harness
