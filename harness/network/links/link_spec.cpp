#include "network/links/link_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "network/links/link_keys.hpp"
#include "network/links/loss_model.hpp"
#include "network/links/replay.hpp"
#include "network/links/shorthands.hpp"

namespace fairshot::harness {
namespace {

constexpr std::size_t max_link_phases = 1000;
constexpr std::array both_directions{Direction::up, Direction::down};

/// A setting whose key is known.
struct LinkEntry : LinkSetting {
  std::optional<std::size_t> phase;
  std::optional<Direction> direction;
  const KeyRule* rule = nullptr;

  explicit LinkEntry(const LinkSetting& setting) : LinkSetting(setting) {
    std::string_view rest = key;
    const auto take = [&](std::string_view prefix) {
      const bool found = rest.starts_with(prefix);
      if (found) rest.remove_prefix(prefix.size());
      return found;
    };
    if (take("phases.")) {
      std::size_t index = 0;
      const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), index);
      rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
      if (error != std::errc() || !take(".")) fail("is not in a list of tables, such as phases = [{ at_s = 10, ... }]");
      if (index >= max_link_phases) fail(fmt::format("is past the limit of {} phases", max_link_phases));
      phase = index;
    }
    if (take("up.")) {
      direction = Direction::up;
    } else if (take("down.")) {
      direction = Direction::down;
    }
    find_rule(rest);
  }

  void find_rule(std::string_view name) {
    const int here = (phase ? in_phase : in_link) | (direction ? for_one_way : for_both_ways);
    std::vector<std::string> known;
    for (const KeyRule& candidate : link_key_rules) {
      const int missing = here & ~candidate.places;
      if (missing == 0) known.emplace_back(candidate.name);
      if (candidate.name != name) continue;
      if ((missing & in_link) != 0) fail("belongs in a phase: phases = [{ at_s = 10, ... }]");
      if ((missing & in_phase) != 0) fail("cannot change in a phase");
      if ((missing & for_both_ways) != 0) fail("is for one direction: put it in up or down, or give the rtt");
      if ((missing & for_one_way) != 0) fail("is for both directions; one direction takes delay_ms");
      rule = &candidate;
      return;
    }
    if (name == "up" || name == "down" || name == "phases") fail("must hold keys, such as { loss = 0.1 }");
    if (!direction) known.insert(known.end(), {"up", "down"});
    if (!direction && !phase) known.emplace_back("phases");
    fail("is not a link key" + suggestion(name.substr(0, name.find('.')), known));
  }

  bool covers(Direction way) const { return !direction || direction == way; }

  double number() const {
    double result = std::numeric_limits<double>::quiet_NaN();
    if (const auto* given = std::get_if<double>(&value)) result = *given;
    if (const auto* typed = std::get_if<std::string>(&value)) {
      const char* end = typed->data() + typed->size();
      if (std::from_chars(typed->data(), end, result).ptr != end) result = std::numeric_limits<double>::quiet_NaN();
    }
    if (result == 0 && (rule->min == 0 || rule->zero_is_none)) return 0;  // Without a sign.
    if (result >= rule->min && result <= rule->max) return result;
    const bool percent = rule->max == 1 && result > 1 && result <= 100;
    fail(fmt::format("must be a number from {} to {}{}", rule->min, rule->max,
                     percent ? fmt::format("; for {}%, write {}", result, result / 100) : ""));
  }

  bool flag() const {
    if (const auto* given = std::get_if<bool>(&value)) return *given;
    const auto* typed = std::get_if<std::string>(&value);
    if (typed == nullptr || (*typed != "true" && *typed != "false")) fail("must be true or false");
    return *typed == "true";
  }

  const std::string& text() const {
    if (!std::holds_alternative<std::string>(value)) fail("must be text, in quotes");
    return std::get<std::string>(value);
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: '{}' {}", place, key, cause));
  }
};

/// Either key replaces the other, so in one table neither could be said to win.
void refuse_two_burst_lengths(const std::vector<LinkEntry>& entries) {
  std::map<std::pair<std::optional<std::size_t>, std::optional<Direction>>, const KeyRule*> by_table;
  for (const LinkEntry& entry : entries) {
    if ((entry.rule->name != "burst_ms" && entry.rule->name != "burst_packets") || entry.number() == 0) continue;
    if (by_table.try_emplace({entry.phase, entry.direction}, entry.rule).first->second != entry.rule) {
      entry.fail("is one of two lengths for a burst: keep burst_ms or burst_packets, or set the other to 0");
    }
  }
}

class LinkBuilder {
 public:
  /// Lays the settings over what is there.
  void apply(std::span<const LinkSetting> settings) {
    std::vector<LinkEntry> entries(settings.begin(), settings.end());
    const auto rank = [](const LinkEntry& entry) {
      if (entry.rule->name == "preset") return 0;
      return (entry.direction ? 3 : 1) + (entry.rule->name == "netem" ? 0 : 1);
    };
    std::stable_sort(entries.begin(), entries.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    refuse_two_burst_lengths(entries);

    std::map<std::size_t, std::vector<LinkEntry>> phases;
    for (const LinkEntry& entry : entries) {
      if (entry.phase) {
        phases[*entry.phase].push_back(entry);
      } else if (entry.rule->name == "preset") {
        apply(preset_settings(entry.text(), entry.place));
      } else {
        for (const Direction direction : both_directions) {
          if (entry.covers(direction)) set(entry, direction);
        }
      }
    }
    for (const auto& [index, keys] : phases) add_phase(keys);
  }

  LinkSpec finish() {
    for (const Direction direction : both_directions) {
      attach_trace(direction);
      check_path(direction);
    }
    return std::move(spec_);
  }

 private:
  void set(const LinkEntry& entry, Direction direction) {
    PathSpec& path = spec_.path(direction);
    const std::string_view name = entry.rule->name;
    given_.insert_or_assign({direction, name}, entry);
    if (entry.rule->field != nullptr) {
      set_field(path, entry.rule->field, entry.number() * entry.rule->field_share);
    } else if (name == "reorder") {
      path.reorder = entry.flag();
      // It undoes the order that a rate brings to netem.
      const LinkEntry* held = given(direction, "hold_back");
      if (held != nullptr && held->place.ends_with(": netem")) path.hold_back = false;
    } else if (name == "hold_back") {
      path.hold_back = entry.flag();
    } else if (name == "jitter_shape") {
      const std::vector<std::string> shapes{"normal", "pareto", "uniform"};
      const auto shape = std::find(shapes.begin(), shapes.end(), entry.text());
      if (shape == shapes.end())
        entry.fail(fmt::format("cannot be '{}'{}", entry.text(), suggestion(entry.text(), shapes)));
      path.jitter_shape = static_cast<JitterShape>(shape - shapes.begin());
    } else if (name == "netem") {
      for (LinkSetting& setting : netem_settings(entry.text(), entry.place)) {
        setting.key.insert(0, direction == Direction::up ? "up." : "down.");
        set(LinkEntry(setting), direction);
      }
    }
  }

  void add_phase(const std::vector<LinkEntry>& entries) {
    Phase phase;
    bool starts = false, changes = false;
    for (const LinkEntry& entry : entries) {
      const KeyRule& rule = *entry.rule;
      if (rule.name == "at_s") {
        phase.at_s = entry.number();
        starts = true;
      } else if (rule.name == "for_s") {
        phase.for_s = entry.number();
      } else if (rule.name == "every_s") {
        phase.every_s = entry.number();
      } else {
        changes = true;
        for (const Direction direction : both_directions) {
          if (!entry.covers(direction)) continue;
          if (rule.field != nullptr) {
            phase.changes.push_back({direction, rule.field, entry.number() * rule.field_share});
          } else if (entry.flag()) {
            phase.changes.push_back({direction, &PathSpec::loss, 1});
          }
        }
      }
    }
    if (!starts) entries[0].fail("is in a phase with no at_s");
    if (!changes) entries[0].fail("is in a phase that changes nothing");
    if (phase.every_s > 0 && phase.for_s > phase.every_s) {
      entries[0].fail("is in a phase that repeats, so it needs a for_s no longer than every_s");
    }
    spec_.phases.push_back(std::move(phase));
  }

  const LinkEntry* given(Direction direction, std::string_view name) const {
    const auto entry = given_.find({direction, name});
    return entry == given_.end() ? nullptr : &entry->second;
  }

  void attach_trace(Direction direction) {
    const LinkEntry* file = given(direction, "trace");
    const LinkEntry* interval = given(direction, "trace_interval_ms");
    ReplayUse use{direction};
    if (interval != nullptr) use.options.interval_ms = interval->number();
    for (const auto& [name, option] : {std::pair("trace_column", &TraceOptions::column),
                                       {"trace_unit", &TraceOptions::unit},
                                       {"trace_host", &TraceOptions::host},
                                       {"trace_gaps", &TraceOptions::gaps}}) {
      const LinkEntry* entry = given(direction, name);
      if (entry == nullptr) continue;
      // A column or a host may be a number.
      const double* number = std::get_if<double>(&entry->value);
      use.options.*option = number != nullptr ? fmt::format("{}", *number) : entry->text();
    }
    // An empty name lets a sweep or an override go without the trace.
    if (file == nullptr || file->text().empty()) return;
    const LinkEntry* other = given(direction == Direction::up ? Direction::down : Direction::up, "trace");
    use.both_ways = !file->direction && !other->direction;
    // A trace given for both ways holds round trips, even where one direction has another.
    use.round_trips = !file->direction;
    try {
      spec_.path(direction).trace = load_replay(file->folder / file->text(), use);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", file->place, error.what()));
    }
  }

  void check_path(Direction direction) const {
    const PathSpec& path = spec_.path(direction);
    const bool has_delay = given(direction, "rtt_ms") != nullptr || given(direction, "delay_ms") != nullptr ||
                           (path.trace && !path.trace->delays_s.empty());
    if (path.jitter_ms > 0 && !has_delay) given(direction, "jitter_ms")->fail("needs a delay to vary: give rtt_ms too");
    if (path.jitter_correlation > 0 && !path.reorder) {
      given(direction, "jitter_correlation")
          ->fail("needs reorder = true; packets kept in order are correlated already");
    }
    const bool bursts = path.burst_packets > 0 || path.burst_ms > 0;
    for (const std::string_view name : {"loss_in_burst", "loss_between_bursts"}) {
      if (given(direction, name) != nullptr && !bursts) given(direction, name)->fail("needs burst_ms or burst_packets");
    }
    if (!bursts || path.loss == 0 || path.loss == 1) return;
    const LinkEntry& burst = *given(direction, path.burst_ms > 0 ? "burst_ms" : "burst_packets");
    if (path.loss < path.loss_between_bursts || path.loss > path.loss_in_burst) {
      burst.fail("needs a loss between loss_between_bursts and loss_in_burst");
    }
    if (path.loss == path.loss_in_burst || path.burst_ms > 0) return;
    const double shortest = share_in_bursts(path) / (1 - share_in_bursts(path));
    if (path.burst_packets < shortest * (1 - 1e-9)) {
      burst.fail(fmt::format("must be at least {:.4g} for a loss of {}: shorter runs cannot lose that much", shortest,
                             path.loss));
    }
  }

  LinkSpec spec_;
  std::map<std::pair<Direction, std::string_view>, LinkEntry> given_;
};

/// The key that sets a field of one direction.
const KeyRule& one_way_rule(double PathSpec::*field) {
  return *std::find_if(link_key_rules.begin(), link_key_rules.end(),
                       [&](const KeyRule& rule) { return rule.field == field && rule.field_share == 1; });
}

}  // namespace

void set_field(PathSpec& path, double PathSpec::*field, double value) {
  const bool is_burst_length = field == &PathSpec::burst_ms || field == &PathSpec::burst_packets;
  if (is_burst_length && value > 0) path.burst_ms = path.burst_packets = 0;
  path.*field = value;
}

LinkSpec make_link_spec(std::span<const LinkSetting> settings) {
  LinkBuilder builder;
  builder.apply(settings);
  return builder.finish();
}

std::vector<LinkKey> link_keys() {
  std::vector<LinkKey> keys;
  keys.reserve(link_key_rules.size());
  for (const KeyRule& rule : link_key_rules) keys.push_back({rule.name, rule.help});
  return keys;
}

// Defaults are left out, so that a key added in a later release makes no baseline stale.
std::string canonical_text(const LinkSpec& spec) {
  const PathSpec perfect;
  std::string text;
  for (const Direction direction : both_directions) {
    const PathSpec& path = spec.path(direction);
    text += direction == Direction::up ? "up:" : "\ndown:";
    for (const KeyRule& rule : link_key_rules) {
      if (rule.field == nullptr || rule.field_share != 1 || path.*rule.field == perfect.*rule.field) continue;
      text += fmt::format(" {}={}", rule.name, path.*rule.field);
    }
    if (path.jitter_shape != JitterShape::normal) text += fmt::format(" shape={}", static_cast<int>(path.jitter_shape));
    if (!path.reorder) text += " ordered";
    if (path.hold_back) text += " held";
    if (path.trace) text += " trace=" + path.trace->digest;
    for (const Phase& phase : spec.phases) {
      std::map<std::string_view, double> changes;
      for (const Phase::Change& change : phase.changes) {
        if (change.direction == direction) changes[one_way_rule(change.field).name] = change.value;
      }
      text += fmt::format(" phase={},{},{}", phase.at_s, phase.for_s, phase.every_s);
      for (const auto& [name, value] : changes) text += fmt::format(",{}={}", name, value);
    }
  }
  return text;
}

}  // namespace fairshot::harness
