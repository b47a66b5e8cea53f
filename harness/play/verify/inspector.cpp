#include "play/verify/inspector.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fairshot::harness {

Inspector::Inspector(std::unique_ptr<Playable> fresh, Verification& result, std::string case_id, std::uint64_t seed)
    : fresh_(std::move(fresh)),
      description_(fresh_->description()),
      result_(result),
      case_id_(std::move(case_id)),
      seed_(seed),
      input_gaps_(gaps_in(description_.input)),
      written_input_(description_.input.initial_state) {
  for (const EntityType& type : description_.types) gaps_.push_back(gaps_in(type));
  unchanged_gaps_ = gaps_;
  for (const Channel& channel : description_.channels) {
    for (const Gap& gap : gaps_in(channel.message)) {
      if (gap.is_surely_member()) report_gap(channel.name, channel.message, gap, 0, "so no message carries it");
    }
  }
}

bool Inspector::has_reported(const Finding& finding) const {
  const auto identity = [](const Finding& of) { return std::tie(of.check, of.type, of.field, of.offset); };
  return std::ranges::any_of(result_.findings, [&](const Finding& old) { return identity(old) == identity(finding); });
}

void Inspector::report(Finding finding) {
  if (has_reported(finding)) return;
  finding.case_id = case_id_;
  finding.seed = seed_;
  result_.findings.push_back(std::move(finding));
}

void Inspector::report_gap(const std::string& type, const Record& record, Gap gap, Tick tick,
                           const std::string& consequence) {
  report({"undescribed", type, "", gap.begin, tick,
          fmt::format("no field describes the member in {}, {}. Describe it: what has no field is not sent, corrected "
                      "or kept through a rewind",
                      gap.text(record), consequence)});
}

void Inspector::report_refusal(ChannelId channel, std::string_view why) {
  const bool is_known = channel < description_.channels.size();
  report({"message",
          is_known ? description_.channels[channel].name : fmt::format("channel {}", channel),
          "",
          {},
          tick_,
          fmt::format("a message was not sent, because {}", why)});
}

void Inspector::check_description(const Game& game) {
  if (fingerprint(game.description()) == fingerprint(description_)) return;
  report({"description",
          "",
          "",
          {},
          tick_,
          "two instances with the same setup and options describe different games, or one changed its description"});
}

void Inspector::check_values(const std::string& type, const Record& record, const void* state, Tick tick) {
  for (auto& [remark, check] : bad_values(record, state)) report({check, type, remark.field, {}, tick, remark.text});
}

void Inspector::check_world(const Game& game, const World& world) {
  tick_ = world.moment().tick;
  note_parents(world);
  for (std::size_t type = 0; type < description_.types.size(); ++type) {
    std::span<const EntityView> entities = world.entities_of(static_cast<TypeId>(type));
    // Sleepers take turns. One that is changed wakes, and its step is then checked.
    constexpr std::size_t sleepers_per_tick = 64;
    if (description_.types[type].sleeps && entities.size() > sleepers_per_tick) {
      entities = entities.subspan(static_cast<std::size_t>(tick_) * sleepers_per_tick % entities.size());
      entities = entities.first(std::min(entities.size(), sleepers_per_tick));
    }
    for (const EntityView& entity : entities) check_entity(game, world.moment(), entity);
  }
}

void Inspector::check_entity(const Game& game, const Moment& moment, const EntityView& entity) {
  const EntityType& type = description_.types[entity.type];
  std::erase(result_.unseen_types, type.name);
  check_values(type.name, type, entity.state, tick_);
  check_hull(game, {tick_, moment.dt_s, Reason::judge}, entity);
  std::erase_if(unchanged_gaps_[entity.type], [&](const Gap& gap) {
    const bool changed = gap.differs(entity.state, type.initial_state.data());
    if (changed) changed_gaps_.push_back({entity.type, gap, tick_});
    return changed;
  });
}

void Inspector::check_jump(const Moment& moment, const EntityView& before, const EntityView& after, Mover mover) {
  // Far more than a contact pushes anything in a tick.
  constexpr double least_jump_m = 5;
  const EntityType& type = description_.types[after.type];
  const RoleReader roles(type);
  const double jump_m = length(roles.position(after.state) - roles.position(before.state));
  const float speed_mps = std::max(length(roles.velocity(before.state)), length(roles.velocity(after.state)));
  if (before.teleports != after.teleports || type.hull.empty() || !roles.alive(after.state) ||
      !(jump_m > least_jump_m + 2 * speed_mps * moment.dt_s)) {
    return;
  }
  // Without a velocity, a fast step cannot be told from a jump.
  if (mover == Mover::step && std::ranges::count(type.fields, Role::velocity, &Field::role) == 0) return;
  report(
      {"teleport",
       type.name,
       std::ranges::find(type.fields, Role::position, &Field::role)->name,
       {},
       moment.tick,
       fmt::format("{} moved it {:.1f} m in one tick, so it is drawn, and can be hit, all along the way. Mark the "
                   "jump with {}::teleport",
                   mover == Mover::step ? "its step" : "the server", jump_m, mover == Mover::step ? "Step" : "World")});
}

}  // namespace fairshot::harness
