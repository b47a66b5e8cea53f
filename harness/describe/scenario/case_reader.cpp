#include "describe/scenario/case_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "describe/scenario/assignment.hpp"
#include "describe/scenario/fingerprints.hpp"
#include "describe/scenario/motion_file.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "play/match/float_noise.hpp"
#include "toml/table_reader.hpp"

namespace fairshot::harness {
namespace {

constexpr int scenario_format = 1;
constexpr double max_spawn_m = 1e6, max_limit = 1e15;

/// For a key that is right, but in the wrong table. A line below a [header] belongs to it, which is easy to miss.
std::string where_it_belongs(std::string_view key) {
  for (const std::string_view top : {"format", "game", "duration_s", "warmup_s", "seed", "seeds", "lethal", "base"}) {
    if (key == top) return "; it belongs at the top of the file, above every [table]";
  }
  for (const SettingKey& setting : setting_keys()) {
    if (key == setting.name) return fmt::format("; did you mean 'netcode.{}'?", key);
  }
  for (const LinkKey& link : link_keys()) {
    if (key == link.name) return fmt::format("; it belongs in a group's link, as 'link.{}'", key);
  }
  return "";
}

Settings read_netcode(const TomlValue* table) {
  TableReader reader(table, "[netcode]");
  const std::vector<std::string> policies(policy_names.begin(), policy_names.end());
  Settings settings;
  for (const SettingKey& key : setting_keys()) {
    std::optional<double> value;
    switch (key.kind) {
      case SettingKey::Kind::whole:
        value = reader.whole(key.name, static_cast<std::int64_t>(key.min), static_cast<std::int64_t>(key.max));
        break;
      case SettingKey::Kind::real:
        value = reader.number(key.name, key.min, key.max);
        break;
      case SettingKey::Kind::flag:
        value = reader.flag(key.name);
        break;
      case SettingKey::Kind::policy:
        value = reader.choice(key.name, policies);
        break;
    }
    if (value) key.set(settings, *value);
  }
  reader.finish(where_it_belongs);
  return settings;
}

/// What a path in `value` is relative to. One on the command line that is not beside the scenario is the working
/// folder's.
std::filesystem::path folder_of(const TomlValue& value, const std::filesystem::path& scenario_folder) {
  std::error_code ignored;
  return value.folder ? *value.folder : exists(scenario_folder / *value.text(), ignored) ? scenario_folder : "";
}

void read_world_files(const TomlValue* world, const std::filesystem::path& scenario_folder, OptionTable& options) {
  const TomlValue* path = world == nullptr ? nullptr : world->find(files_key);
  if (path == nullptr || path->text() == nullptr) return;
  try {
    options.files = read_option_files(folder_of(*path, scenario_folder) / *path->text());
  } catch (const InputError& error) {
    path->refuse(error.what());
  }
}

/// Only the game knows these keys, so `validate` checks them.
void read_options(const TomlValue* table, const std::string& prefix, OptionTable& options) {
  if (table == nullptr) return;
  for (const TomlValue& item : table->items) {
    if (item.is_table()) {
      read_options(&item, prefix + item.key + ".", options);
    } else if (std::ranges::all_of(item.items, [](const TomlValue& part) { return number_in(part).has_value(); })) {
      options.set(prefix + item.key, item);
    } else {
      refuse_value(item, "one value, or a list of numbers");
    }
  }
}

void collect_link_settings(const TomlValue& value, const std::string& key, const std::filesystem::path& scenario_folder,
                           std::vector<LinkSetting>& settings) {
  if (value.is_table() || value.is_list()) {
    // An empty one has no leaf to be checked by, so a mistyped name would pass.
    if (value.items.empty() && !key.empty() && value.key != "up" && value.key != "down" && value.key != "phases") {
      value.refuse(fmt::format("link.{} is empty", key));
    }
    for (std::size_t index = 0; index < value.items.size(); ++index) {
      const std::string part = value.is_list() ? std::to_string(index) : value.items[index].key;
      collect_link_settings(value.items[index], key.empty() ? part : fmt::format("{}.{}", key, part), scenario_folder,
                            settings);
    }
    return;
  }
  LinkSetting& setting = settings.emplace_back(LinkSetting{.key = key, .place = value.place});
  if (const std::string* text = value.text()) {
    setting.value = *text;
    setting.folder = folder_of(value, scenario_folder);
  } else if (const std::optional<double> number = number_in(value)) {
    setting.value = *number;
  } else {
    setting.value = std::get<bool>(value.content);
  }
}

Hitch read_hitch(const TomlValue& table) {
  TableReader reader(&table, "a hitch");
  Hitch hitch;
  hitch.at_s = reader.number("at_s", 0, max_match_s).value_or(0);
  hitch.duration_ms = reader.number("duration_ms", 1, max_match_s * 1000).value_or(0);
  hitch.every_s = reader.number("every_s", 0, max_match_s).value_or(0);
  reader.finish();
  if (hitch.duration_ms == 0) table.refuse("a hitch needs a duration_ms");
  return hitch;
}

NameChoice read_name_choice(TableReader& reader, const TomlValue& table, std::string_view key) {
  const std::optional<std::string> name = reader.name(key);
  return name ? NameChoice{*name, table.find(key)->place} : NameChoice{"", table.place};
}

void read_limits_of(TableReader& reader, const Limit& scope, std::vector<Limit>& limits) {
  for (const Metric& metric : metrics()) {
    const TomlValue* table = reader.any(metric.name);
    if (table == nullptr) continue;
    if (!table->is_table()) refuse_value(*table, "{ min = NUMBER } or { max = NUMBER }");
    TableReader bounds(table, fmt::format("the limit on {}", metric.name));
    Limit& limit = limits.emplace_back(scope);
    limit.metric = metric.name;
    limit.min = bounds.number("min", -max_limit, max_limit);
    limit.max = bounds.number("max", -max_limit, max_limit);
    bounds.finish();
    if (limit.min && limit.max && *limit.min > *limit.max) table->refuse("the limit's min is above its max");
    if (!limit.min && !limit.max) table->refuse(fmt::format("the limit on {} needs a min or a max", metric.name));
  }
  reader.finish(where_it_belongs);
}

}  // namespace

std::vector<Limit> read_limits(const TomlValue* table, std::span<const ClientGroup> groups) {
  std::vector<Limit> limits;
  TableReader all(table, "[limits]");
  TableReader by_group(all.table("groups"), "[limits.groups], whose keys are the names of groups");
  TableReader worst(all.table("worst_client"), "[limits.worst_client]");
  read_limits_of(all, {}, limits);
  for (std::size_t index = 0; index < groups.size(); ++index) {
    TableReader group(by_group.table(groups[index].name), fmt::format("[limits.groups.{}]", groups[index].name));
    read_limits_of(group, {.scope = Limit::Scope::group, .group = index}, limits);
  }
  by_group.finish();
  read_limits_of(worst, {.scope = Limit::Scope::worst_client}, limits);
  return limits;
}

LinkSpec CaseReader::read_link(const TomlValue& table) {
  std::vector<LinkSetting> settings;
  collect_link_settings(table, "", folder_, settings);
  std::string identity = table.json();
  for (const LinkSetting& setting : settings) {
    const auto* number = std::get_if<double>(&setting.value);
    identity +=
        fmt::format("\n{} {}", setting.key, number != nullptr ? std::to_string(*number) : setting.folder.string());
  }
  const auto known = links_.find(identity);
  return known != links_.end() ? known->second : links_.emplace(identity, make_link_spec(settings)).first->second;
}

void CaseReader::read_motion(const TomlValue* bot_options, OptionTable& options) {
  const TomlValue* path = bot_options == nullptr ? nullptr : bot_options->find(motion_key);
  if (path == nullptr || path->text() == nullptr) return;
  const std::filesystem::path file = folder_of(*path, folder_) / *path->text();
  RecordedMotion& known = motions_[file];
  try {
    if (!known.clips) {
      known.clips = std::make_shared<const std::vector<MotionClip>>(read_motion_file(file));
      known.hash = motion_hash(*known.clips);
    }
  } catch (const InputError& error) {
    path->refuse(error.what());
  }
  options.motion = known;
}

ClientGroup CaseReader::read_group(const TomlValue& table, std::span<const ClientGroup> earlier) {
  TableReader reader(&table, "[[clients]]");
  ClientGroup group{.place = table.place};
  group.name = reader.name("name").value_or(group_name(table, earlier.size()));
  group.count = static_cast<int>(reader.whole("count", 1, max_clients).value_or(group.count));
  group.bot = read_name_choice(reader, table, "bot");
  group.vehicle = read_name_choice(reader, table, "vehicle");
  group.bot_options.values.place = table.place;
  read_options(reader.table("bot_options"), "", group.bot_options);
  read_motion(reader.table("bot_options"), group.bot_options);
  const std::vector<std::string> cheats(cheat_names.begin(), cheat_names.end());
  group.cheat = static_cast<Cheat>(reader.choice("cheat", cheats).value_or(0));
  group.cheat_ms = reader.number("cheat_ms", 0, max_cheat_ms).value_or(group.cheat_ms);
  group.team = static_cast<int>(reader.whole("team", 0, 255).value_or(group.team));
  group.spawn = reader.vector("spawn", -max_spawn_m, max_spawn_m);
  if (const TomlValue* link = reader.table("link")) group.link = read_link(*link);
  group.frame_hz = reader.number("frame_hz", min_frame_hz, max_frame_hz).value_or(group.frame_hz);
  group.clock_drift_ppm = reader.number("clock_drift_ppm", -max_clock_drift_ppm, max_clock_drift_ppm).value_or(0);
  group.float_noise_ulps = static_cast<int>(reader.whole("float_noise_ulps", 0, max_float_noise_ulps).value_or(0));
  for (const TomlValue& hitch : reader.tables("hitches")) group.hitches.push_back(read_hitch(hitch));
  group.spectator = reader.flag("spectator").value_or(false);
  if (group.spectator && (!group.bot.name.empty() || !group.vehicle.name.empty() || group.team != 0 || group.spawn))
    table.refuse("a spectator has no bot, vehicle, team or spawn");
  group.join_s = reader.number("join_s", 0, max_match_s).value_or(0);
  group.leave_s = reader.number("leave_s", 0, max_match_s);
  reader.finish(where_it_belongs);

  for (const ClientGroup& other : earlier) {
    if (other.name != group.name) continue;
    table.refuse(fmt::format("{} already has a group named '{}'", other.place, group.name));
  }
  return group;
}

Case CaseReader::read(const TomlValue& scenario, const std::filesystem::path& file) {
  folder_ = file.parent_path();
  TableReader reader(&scenario, "the scenario");
  if (const TomlValue* format = reader.any("format"); format != nullptr && number_in(*format) != scenario_format) {
    refuse_value(*format, fmt::format("{}, which is all that this release reads", scenario_format));
  }
  Case result;
  MatchSpec& match = result.match;
  result.name = reader.name("name").value_or(printable(file.stem().string()));
  std::replace(result.name.begin(), result.name.end(), '\n', ' ');
  std::vector<std::string> game_names;
  for (const GameMaker& game : games_) game_names.push_back(game.name);
  match.game = games_[reader.choice("game", game_names).value_or(0)];
  match.duration_s = reader.number("duration_s", 0.1, max_match_s).value_or(match.duration_s);
  match.warmup_s = reader.number("warmup_s", 0, 3600).value_or(match.warmup_s);
  result.first_seed = reader.whole("seed", 0, max_first_seed).value_or(result.first_seed);
  result.seeds = reader.whole("seeds", 1, max_case_seeds).value_or(result.seeds);
  match.lethal = reader.flag("lethal").value_or(match.lethal);
  match.fair_distance_m = reader.number("fair_distance_m", 0, 1e4);
  match.mirror = reader.flag("mirror").value_or(match.mirror);
  match.hit_parity = reader.flag("hit_parity").value_or(match.hit_parity);
  match.world.values.place = scenario.place;
  read_options(reader.table("world"), "", match.world);
  read_world_files(reader.table("world"), folder_, match.world);
  match.settings = read_netcode(reader.table("netcode"));
  const std::span<const TomlValue> groups = reader.tables("clients");
  const TomlValue* limits = reader.table("limits");
  // Already applied. They are asked for so that a slip of the finger can suggest them.
  for (const std::string_view key : {"base", "sweep"}) {
    if (const TomlValue* value = reader.any(key))
      value->refuse(fmt::format("{} cannot be swept or set like this", key));
  }
  reader.finish(where_it_belongs);

  if (groups.empty()) scenario.refuse("the scenario has no clients; add a [[clients]] table");
  if (groups.size() > max_clients) groups.back().refuse(fmt::format("a match has at most {} clients", max_clients));
  for (const TomlValue& group : groups) match.groups.push_back(read_group(group, match.groups));
  result.limits = read_limits(limits, match.groups);
  for (const Limit& limit : result.limits) match.hit_parity = match.hit_parity || limit.metric == "hit_parity";
  return result;
}

}  // namespace fairshot::harness
