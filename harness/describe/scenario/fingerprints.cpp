#include "describe/scenario/fingerprints.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace fairshot::harness {
namespace {

/// Named values, each with its length so that no two lists read alike.
class Fingerprint {
 public:
  template <class Value>
  void add(std::string_view name, const Value& value) {
    const std::string text = fmt::format("{}", value);
    text_ += fmt::format("{}={}:{};", name, text.size(), text);
  }
  template <class Value>
  void add(std::string_view name, const std::optional<Value>& value) {
    if (value) add(name, *value);
  }
  void add(std::string_view name, const std::vector<double>& values) {
    for (const double value : values) add(name, value);
  }
  void add(std::string_view name, const Vec3d& vector) { add(name, std::vector{vector.x, vector.y, vector.z}); }
  void add(std::string_view name, const OptionTable& options) {
    for (const TomlValue& option : options.values.items) {
      add(name, option.key);
      if (option.key == motion_key && options.motion.clips) {
        add("motion", options.motion.hash);
        continue;
      }
      std::visit(
          [&]<class Content>(const Content& content) {
            if constexpr (!std::is_empty_v<Content>) add("value", content);
          },
          option.content);
      for (const TomlValue& item : option.items) add("value", number_in(item));
      if (option.key != files_key) continue;
      for (const OptionFile& file : options.files) add(std::filesystem::path(file.path).stem().string(), file.text);
    }
  }

  std::string hash() const { return fmt::format("{:016x}", XXH3_64bits(text_.data(), text_.size())); }

 private:
  std::string text_;
};

void add_group(Fingerprint& print, const ClientGroup& group) {
  print.add("count", group.count);
  print.add("bot", group.bot.name.empty() ? "ace" : group.bot.name);
  print.add("bot_option", group.bot_options);
  if (group.cheat != Cheat::none) print.add("cheat", std::string(cheat_names[static_cast<int>(group.cheat)]));
  if (is_timed(group.cheat)) print.add("cheat_ms", group.cheat_ms);
  print.add("vehicle", group.vehicle.name);
  print.add("team", group.team);
  print.add("spawn", group.spawn);
  print.add("link", canonical_text(group.link));
  print.add("frame_hz", group.frame_hz);
  print.add("clock_drift_ppm", group.clock_drift_ppm);
  for (const Hitch& hitch : group.hitches)
    print.add("hitch", std::vector{hitch.at_s, hitch.duration_ms, hitch.every_s});
  if (group.float_noise_ulps != 0) print.add("float_noise_ulps", group.float_noise_ulps);
  if (group.spectator) print.add("spectator", 1);
  print.add("join_s", group.join_s);
  print.add("leave_s", group.leave_s);
}

}  // namespace

std::uint64_t motion_hash(std::span<const MotionClip> clips) {
  std::uint64_t hash = 0;
  std::vector<double> figures;
  for (const MotionClip& clip : clips) {
    figures.clear();
    for (const auto& [t_s, position, velocity_mps] : clip) {
      figures.insert(figures.end(), {t_s, position.x, position.y});
      if (velocity_mps) figures.insert(figures.end(), {velocity_mps->x, velocity_mps->y});
    }
    // Adding 0 turns -0, which a spreadsheet does not keep, into 0.
    for (double& figure : figures) figure += 0.0;
    hash = XXH3_64bits_withSeed(figures.data(), figures.size() * sizeof(double), hash);
  }
  return hash;
}

// Committed baselines hold these hashes. A new key must add nothing while it has its default, or they all go stale.
std::string conditions_hash(const MatchSpec& match) {
  Fingerprint print;
  print.add("game", match.game.name);
  print.add("world", match.world);
  print.add("lethal", match.lethal);
  print.add("warmup_s", match.warmup_s);
  print.add("duration_s", match.duration_s);
  print.add("fair_distance_m", match.fair_distance_m);
  print.add("transport", static_cast<int>(match.transport));
  print.add("mirror", match.mirror);
  for (const ClientGroup& group : match.groups) add_group(print, group);
  return print.hash();
}

std::string suite_hash(std::span<const Case> cases) {
  Fingerprint print;
  for (const Case& one : cases) {
    print.add("id", one.id);
    print.add("conditions", conditions_hash(one.match));
    // Not among the conditions, because the gate exists to compare one build of a game with the next.
    if (!one.plugin_build.empty()) print.add("plugins", one.plugin_build);
    print.add("seed", one.first_seed);
    print.add("seeds", one.seeds);
    print.add("hit_parity", one.match.hit_parity);
    for (const SettingKey& key : setting_keys()) print.add(key.name, key.get(one.match.settings));
    for (const ClientGroup& group : one.match.groups) print.add("group", group.name);
    for (const Limit& limit : one.limits) {
      print.add(limit.metric, fmt::format("{} {}", static_cast<int>(limit.scope), limit.group));
      print.add("min", limit.min);
      print.add("max", limit.max);
    }
  }
  return print.hash();
}

}  // namespace fairshot::harness
