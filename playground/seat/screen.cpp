#include "seat/screen.hpp"

#include <fmt/format.h>

#include "seat/field_numbers.hpp"

namespace fairshot::playground {
namespace {

constexpr double net_sample_s = 0.1, rate_smoothing_s = 1;
/// A prediction that has had no answer by now is forgotten.
constexpr double longest_verdict_s = 20;

Json hud_json(const ShownGame& shown, const Client& client, const Drawn& self) {
  HudReadout hud;
  shown.game->describe_hud(client, self, hud);
  Json gauges = Json::array(), weapons = Json::array();
  if (hud.gauges.empty()) {
    for (const Field& field : shown.description.types[self.type].fields) {
      if (field.blend != Blend::count || field.count != 1 || field.audience == Audience::server) continue;
      hud.gauges.push_back({field.name, read_number(field, 0, self.state)});
    }
  }
  for (const auto& [label, value, max, unit] : hud.gauges) {
    gauges.push_back({{"label", label}, {"value", value}, {"max", max}, {"unit", unit}});
  }
  for (const HudReadout::Weapon& weapon : hud.weapons) {
    if (weapon.kind >= shown.description.rounds.size()) continue;
    weapons.push_back({{"kind", weapon.kind},
                       {"label", weapon.label},
                       {"selected", weapon.selected},
                       {"rounds", weapon.rounds},
                       {"capacity", weapon.capacity},
                       {"ready", weapon.ready}});
  }
  return {{"gauges", std::move(gauges)},
          {"weapons", std::move(weapons)},
          {"notice", hud.notice},
          {"spread", hud.spread_rad},
          {"viewKick", Json::array({hud.view_kick.yaw_rad, hud.view_kick.pitch_rad})},
          {"gunKick", Json::array({hud.gun_kick.yaw_rad, hud.gun_kick.pitch_rad})},
          {"recoilM", hud.weapon_back_m},
          {"zoom", hud.zoom},
          {"sight", point_json(hud.sight)},
          {"zone", hud.zone ? Json::array({hud.zone->centre.x, hud.zone->centre.y, hud.zone->radius_m}) : Json()}};
}

}  // namespace

void Screen::draw(Client& client, const Drawn* self, double now_s, FrameMessage& frame) {
  const Viewer viewer{
      *shown_, *cast_, client.id(), {client.tick(), 1 / static_cast<float>(client.settings().tick_hz), Reason::judge}};
  const EntityId self_id = self != nullptr ? self->id : EntityId{};
  const double dt_s = now_s - std::exchange(drawn_s_, now_s).value_or(now_s);
  names_ = add_bodies(viewer, client.frame(), frame.bodies);
  frame.fields["self"] = self_id.value();
  if (self != nullptr) frame.fields["hud"] = hud_json(*shown_, client, *self);
  add_flashes(*shown_, flashes_of(*shown_, client), frame);
  rounds_.add(*shown_, client.rounds(), self_id, dt_s, frame);
  add_hits(viewer, client, now_s, frame);
  add_deaths(client, frame);
  add_net_sample(client.statistics(), now_s, frame);
}

void Screen::send_names(const NameTags& names, FrameMessage& frame) {
  if (sent_names_ == names) return;
  sent_names_ = names;
  Json& list = frame.fields["names"] = Json::array();
  for (const auto& [id, name] : names) list.push_back({{"id", id.value()}, {"name", name}});
}

void Screen::add_hits(const Viewer& viewer, const Client& client, double now_s, FrameMessage& frame) {
  constexpr std::array verdicts = {"predicted", "confirmed", "cancelled"};
  std::erase_if(predicted_s_, [&](const auto& each) { return now_s > each.second + longest_verdict_s; });
  for (const HitEvent& hit : client.hits()) {
    const Drawn *target = find_drawn(client.frame(), hit.target),
                *shooter = find_drawn(client.frame(), hit.round.entity);
    const bool is_on_me = target != nullptr && target->owner == client.id();
    // A client hears only of hits by it and on it. Either entity may be gone by now.
    const bool is_by_me = hit.verdict != Verdict::confirmed || hit.was_predicted || (target != nullptr && !is_on_me) ||
                          (shooter != nullptr && shooter->owner == client.id());
    const std::vector<std::string>& outcomes = shown_->scenery.outcome_names;
    const bool has_outcome = hit.verdict == Verdict::confirmed && hit.outcome < outcomes.size();
    Json json = {{"id", fmt::format("{}-{}-{}", hit.round.entity.value(), hit.round.number(), hit.target.value())},
                 {"verdict", verdicts.at(static_cast<std::size_t>(hit.verdict))},
                 {"wasPredicted", hit.was_predicted},
                 {"byMe", is_by_me},
                 {"onMe", is_on_me},
                 {"shooter", hit.round.entity.value()},
                 {"target", hit.target.value()},
                 {"part", ""},
                 {"point", nullptr},
                 {"outcome", has_outcome ? outcomes[hit.outcome] : ""},
                 {"afterMs", nullptr}};
    if (hit.verdict == Verdict::predicted) {
      predicted_s_[{hit.round, hit.target}] = now_s;
    } else if (const auto predicted = predicted_s_.extract({hit.round, hit.target})) {
      json["afterMs"] = 1000 * (now_s - predicted.mapped());
    }
    const std::vector<Part> hull = target != nullptr ? posed_hull(viewer, *target) : std::vector<Part>();
    if (const auto part = std::ranges::find(hull, hit.part_id, &Part::id); part != hull.end()) {
      const std::vector<std::string>& part_names = shown_->scenery.looks[target->type].part_names;
      const auto place = static_cast<std::size_t>(part - hull.begin());
      const Vec3d point = target->pose.to_world(part->centre);
      if (place < part_names.size()) json["part"] = part_names[place];
      json["point"] = point_json(point);
      if (hit.verdict != Verdict::cancelled && !hit.was_predicted && !is_on_me) add_impact(point, -1, 0, true, frame);
    }
    frame.fields["hits"].push_back(std::move(json));
  }
}

void Screen::add_deaths(const Client& client, FrameMessage& frame) {
  std::set<EntityId> living;
  for (const Drawn& entity : client.frame()) {
    const auto name = names_.find(entity.id);
    if (name == names_.end()) continue;
    if (shown_->roles[entity.type].alive(entity.state)) {
      living.insert(entity.id);
    } else if (living_.contains(entity.id)) {
      const Tick since = client.tick() - std::llround(kill_credit_s * client.settings().tick_hz);
      std::string killer;
      if (const Cast::Attack* attack = cast_->last_attack_on(entity.id, since)) {
        const auto named = names_.find(attack->shooter);
        killer = named != names_.end() ? named->second : cast_->occupant(attack->seat).badge.name;
      }
      frame.fields["deaths"].push_back({{"id", entity.id.value()},
                                        {"name", name->second},
                                        {"by", killer},
                                        {"point", point_json(entity.pose.position)}});
    }
  }
  living_ = std::move(living);
}

void Screen::add_net_sample(const ClientStatistics& now, double now_s, FrameMessage& frame) {
  if (sampled_s_ && now_s < *sampled_s_ + net_sample_s) return;
  const ClientStatistics before = std::exchange(sampled_, now);
  const std::optional<double> before_s = std::exchange(sampled_s_, now_s);
  if (!before_s) return;
  const double dt_s = now_s - *before_s;
  const auto follow = [&](double& kbps, std::uint64_t bytes, std::uint64_t packets) {
    const double latest = static_cast<double>(bytes + packets * packet_overhead_bytes) / 125 / dt_s;
    return kbps = kbps == 0 ? latest : std::lerp(kbps, latest, dt_s / (dt_s + rate_smoothing_s));
  };
  frame.fields["net"] = {
      {"rttMs", now.rtt_ms},
      {"jitterMs", now.jitter_ms},
      {"lossUp", now.loss_up},
      {"lossDown", now.loss_down},
      {"upKbps", follow(up_kbps_, now.bytes_sent - before.bytes_sent, now.packets_sent - before.packets_sent)},
      {"downKbps",
       follow(down_kbps_, now.bytes_received - before.bytes_received, now.packets_received - before.packets_received)},
      {"inputMarginMs", now.input_margin_ms},
      {"viewDelayMs", now.view_delay_ms},
      {"corrections", now.corrections},
      {"guessedInputs", now.guessed_inputs},
      {"degraded", now.degraded}};
}

}  // namespace fairshot::playground
