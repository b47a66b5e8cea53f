#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "common/files.hpp"
#include "compare/results/summary.hpp"
#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

constexpr std::size_t max_summary_bytes = std::size_t{1} << 31;
constexpr int max_parameter_depth = 32;

/// A value that knows its way from the root, for errors. It must not outlive the value that it came from.
class Stored {
 public:
  Stored(const nlohmann::json& json, std::string name, const Stored* parent = nullptr)
      : json_(json), name_(std::move(name)), parent_(parent) {}

  [[noreturn]] void refuse(std::string_view complaint) const {
    throw InputError(fmt::format("{} {}", path(), complaint));
  }

  bool has(const char* key) const { return object().contains(key); }
  Stored operator[](const char* key) const {
    if (!has(key)) refuse(fmt::format("has no '{}', so this is not a Fairshot summary", key));
    return {json_[key], key, this};
  }
  /// Later releases may add keys, and earlier ones may lack them, so most are optional.
  template <class Value>
  void read_if_there(const char* key, Value& value) const {
    if (has(key)) read((*this)[key], value);
  }

  const nlohmann::json& any() const { return json_; }
  const nlohmann::json& object() const { return expect(json_.is_object(), "an object"); }
  const nlohmann::json& expect(bool is_right, std::string_view wanted) const {
    if (!is_right) refuse(fmt::format("must be {}", wanted));
    return json_;
  }

 private:
  std::string path() const {
    if (parent_ == nullptr) return name_ + ":";
    return parent_->path() + (parent_->parent_ == nullptr ? " " : ".") + name_;
  }

  const nlohmann::json& json_;
  std::string name_;
  const Stored* parent_;
};

void read(const Stored& stored, std::string& value) {
  value = stored.expect(stored.any().is_string(), "a text").get<std::string>();
}
void read(const Stored& stored, bool& value) { value = stored.expect(stored.any().is_boolean(), "true or false"); }
void read(const Stored& stored, double& value) { value = stored.expect(stored.any().is_number(), "a number"); }

template <std::integral Whole>
void read(const Stored& stored, Whole& value) {
  const nlohmann::json& json = stored.any();
  constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<Whole>::max());
  value = stored.expect(json.is_number_unsigned() && json.get<std::uint64_t>() <= most, "a count").get<Whole>();
}

template <class Value>
void read(const Stored& stored, std::optional<Value>& value) {
  read(stored, value.emplace());
}

template <class Value>
void read(const Stored& stored, std::vector<Value>& values) {
  for (const nlohmann::json& item : stored.expect(stored.any().is_array(), "a list")) {
    const Stored entry(item, std::to_string(values.size()), &stored);
    read(entry, values.emplace_back());
  }
}

template <class Value>
void read(const Stored& stored, std::map<std::string, Value, std::less<>>& values) {
  for (const auto& item : stored.object().items()) read(Stored(item.value(), item.key(), &stored), values[item.key()]);
}

void read(const Stored& stored, MetricInterval& interval) {
  read(stored["low"], interval.low);
  read(stored["high"], interval.high);
}

void read(const Stored& stored, SeedFigures& seed) {
  read(stored["seed"], seed.seed);
  read(stored["metrics"], seed.metrics);
  stored.read_if_there("causes", seed.causes);
  stored.read_if_there("worst_client", seed.worst_client);
}

void read(const Stored& stored, UnplayedCase& unplayed) {
  read(stored["id"], unplayed.id);
  read(stored["name"], unplayed.name);
}

void read_measured(const Stored& stored, Measured& measured) {
  read(stored["metrics"], measured.metrics);
  stored.read_if_there("intervals", measured.intervals);
  stored.read_if_there("causes", measured.causes);
  stored.read_if_there("per_seed", measured.per_seed);
}

void read(const Stored& stored, GroupSummary& group) {
  read(stored["name"], group.name);
  stored.read_if_there("cheat", group.cheat);
  read_measured(stored, group);
  if (!stored.has("link")) return;
  stored["link"].read_if_there("requested", group.link_requested);
  stored["link"].read_if_there("achieved", group.link_achieved);
}

void read(const Stored& stored, ClientSummary& client) {
  read(stored["client"], client.client);
  read(stored["group"], client.group);
  stored.read_if_there("name", client.name);
  read(stored["metrics"], client.metrics);
  stored.read_if_there("causes", client.causes);
}

void read(const Stored& stored, LimitVerdict& limit) {
  read(stored["scope"], limit.scope);
  read(stored["metric"], limit.metric);
  read(stored["passed"], limit.passed);
  stored.read_if_there("min", limit.min);
  stored.read_if_there("max", limit.max);
  stored.read_if_there("value", limit.value);
  stored.read_if_there("client", limit.client);
  stored.read_if_there("worst_seed", limit.worst_seed);
  stored.read_if_there("reproduce", limit.reproduce);
}

void read(const Stored& stored, FieldCorrections& corrected) {
  read(stored["type"], corrected.type);
  read(stored["field"], corrected.field);
  read(stored["unit"], corrected.unit);
  read(stored["count"], corrected.count);
  read(stored["per_min"], corrected.per_min);
  read(stored["mean_size"], corrected.mean_size);
  read(stored["largest_size"], corrected.largest_size);
}

bool nests_within(const nlohmann::json& json, int depth) {
  if (!json.is_structured()) return true;
  return depth > 0 && std::all_of(json.begin(), json.end(), [&](auto& item) { return nests_within(item, depth - 1); });
}

void read(const Stored& stored, std::vector<CaseParameter>& parameters) {
  if (!nests_within(stored.object(), max_parameter_depth)) stored.refuse("is nested too deeply");
  for (const auto& item : stored.object().items()) parameters.push_back({item.key(), item.value().dump()});
}

void read(const Stored& stored, CaseSummary& result) {
  read(stored["id"], result.id);
  read(stored["name"], result.name);
  read(stored["passed"], result.passed);
  read_measured(stored, result);
  stored.read_if_there("parameters", result.parameters);
  stored.read_if_there("error", result.error);
  stored.read_if_there("failure", result.failure);
  stored.read_if_there("lethal", result.lethal);
  stored.read_if_there("reproduce", result.reproduce);
  stored.read_if_there("index", result.index);
  stored.read_if_there("game", result.game);
  stored.read_if_there("conditions", result.conditions);
  stored.read_if_there("command", result.command);
  stored.read_if_there("duration_s", result.duration_s);
  stored.read_if_there("fair_distance_m", result.fair_distance_m);
  stored.read_if_there("mirrored", result.mirrored);
  stored.read_if_there("policy", result.policy);
  stored.read_if_there("netcode", result.netcode);
  stored.read_if_there("limits", result.limits);
  stored.read_if_there("groups", result.groups);
  stored.read_if_there("clients", result.clients);
  stored.read_if_there("weapons", result.weapons);
  stored.read_if_there("corrections", result.corrections);
}

}  // namespace

Summary parse_summary(std::string_view text, std::string_view source) {
  nlohmann::json json;
  try {
    json = nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(fmt::format("{}: not valid JSON:{:.300}", source, cause.substr(cause.find(']') + 1)));
  }
  const Stored root(json, std::string(source));
  int format = 0;
  read(root["format"], format);
  if (format != summary_format) {
    root.refuse(fmt::format("has format {}, and this release reads format {}", format, summary_format));
  }
  Summary summary;
  read(root["cases"], summary.cases);
  summary.suite_cases = summary.cases.size();
  root.read_if_there("metrics_version", summary.metrics_version);
  root.read_if_there("version", summary.version);
  root.read_if_there("toolchain", summary.toolchain);
  root.read_if_there("suite", summary.suite);
  root.read_if_there("suite_cases", summary.suite_cases);
  root.read_if_there("unplayed", summary.unplayed);
  std::set<std::string_view> ids;
  for (const CaseSummary& result : summary.cases) {
    if (!ids.insert(result.id).second) root.refuse(fmt::format("has the case '{}' twice", result.id));
  }
  return summary;
}

Summary read_summary(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path file = is_directory(path, ignored) ? path / "summary.json" : path;
  return parse_summary(read_file(file, max_summary_bytes), file.string());
}

}  // namespace fairshot::harness
