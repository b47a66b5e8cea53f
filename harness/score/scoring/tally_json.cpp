// A count of 0 is left out, and a missing one is 0, so that later releases can add counts and still read these.
#include <nlohmann/json.hpp>

#include "messages/errors.hpp"
#include "score/scoring/tally_fields.hpp"

namespace fairshot::harness {
namespace {

using TallyJson = nlohmann::ordered_json;

[[noreturn]] void refuse_stored(std::string_view key, std::string_view wanted) {
  throw InputError("'" + std::string(key) + "' in a tally must be " + std::string(wanted));
}

void store(TallyJson& json, std::string_view key, std::uint64_t count) {
  if (count != 0) json[std::string(key)] = count;
}

void store(TallyJson& json, std::string_view key, const Histogram& histogram) {
  if (histogram.count() == 0) return;
  const std::vector<std::uint64_t> counts(histogram.buckets().begin(), histogram.buckets().end());
  json[std::string(key)] = {{"first", histogram.first_bucket()}, {"counts", counts}};
}

template <typename Owner, typename Fields>
TallyJson& store_fields(TallyJson& json, const Owner& owner, const Fields& fields) {
  for (const auto& [name, member] : fields) store(json, name, owner.*member);
  return json;
}

/// The object or array under `key`, or an empty one.
const TallyJson& stored_part(const TallyJson& json, std::string_view key, bool is_array = false) {
  static const TallyJson no_object = TallyJson::object(), no_array = TallyJson::array();
  const auto found = json.find(std::string(key));
  if (found == json.end()) return is_array ? no_array : no_object;
  if (is_array ? !found->is_array() : !found->is_object()) refuse_stored(key, is_array ? "a list" : "an object");
  return *found;
}

std::uint64_t stored_count(const TallyJson& value, std::string_view key) {
  if (!value.is_number_unsigned() && !(value.is_number_integer() && value >= 0)) refuse_stored(key, "a count");
  return value.get<std::uint64_t>();
}

void load(const TallyJson& json, std::string_view key, std::uint64_t& count) {
  const auto found = json.find(std::string(key));
  count = found == json.end() ? 0 : stored_count(*found, key);
}

void load(const TallyJson& json, std::string_view key, Histogram& histogram) {
  const TallyJson& stored = stored_part(json, key);
  std::uint64_t bucket = 0;
  load(stored, "first", bucket);
  for (const TallyJson& count : stored_part(stored, "counts", true)) {
    if (bucket >= Histogram::bucket_count) refuse_stored(key, "within the range of a histogram");
    histogram.add_to_bucket(static_cast<int>(bucket++), stored_count(count, key));
  }
}

std::string stored_text(const TallyJson& json, const char* key) {
  const auto found = json.find(key);
  if (found == json.end() || !found->is_string()) refuse_stored(key, "a text");
  return found->get<std::string>();
}

template <typename Owner, typename Fields>
void load_fields(const TallyJson& json, Owner& owner, const Fields& fields) {
  for (const auto& [name, member] : fields) load(json, name, owner.*member);
}

TallyJson stored_shots(const ShotTally& shots) {
  TallyJson json = TallyJson::object(), causes = TallyJson::object();
  store_fields(json, shots, shot_count_fields);
  store_fields(json, shots, shot_histogram_fields);
  for (std::size_t i = 0; i < cause_texts.size(); ++i) store(causes, cause_texts[i].name, shots.causes[i]);
  json["causes"] = std::move(causes);
  return json;
}

ShotTally loaded_shots(const TallyJson& json) {
  ShotTally shots;
  load_fields(json, shots, shot_count_fields);
  load_fields(json, shots, shot_histogram_fields);
  const TallyJson& causes = stored_part(json, "causes");
  for (std::size_t i = 0; i < cause_texts.size(); ++i) load(causes, cause_texts[i].name, shots.causes[i]);
  return shots;
}

}  // namespace

void to_json(nlohmann::ordered_json& json, const Tally& tally) {
  json = {{"shots", stored_shots(tally.shots)}};
  for (const auto& [name, weapon] : tally.weapons) json["weapons"][name] = stored_shots(weapon);
  store_fields(json, tally, seat_count_fields);
  store_fields(json, tally, seat_histogram_fields);
  store_fields(json["up_link"] = TallyJson::object(), tally.link.up, path_count_fields);
  store_fields(json["down_link"] = TallyJson::object(), tally.link.down, path_count_fields);
  for (const auto& [key, corrected] : tally.corrections) {
    TallyJson stored = {{"type", key.type}, {"field", key.field}, {"unit", key.unit}};
    json["corrections"].push_back(store_fields(stored, corrected, correction_fields));
  }
}

void from_json(const nlohmann::ordered_json& json, Tally& tally) {
  if (!json.is_object()) throw InputError("a tally must be an object");
  tally = {.shots = loaded_shots(stored_part(json, "shots"))};
  const TallyJson& weapons = stored_part(json, "weapons");
  for (const auto& weapon : weapons.items()) {
    tally.weapons[weapon.key()] = loaded_shots(stored_part(weapons, weapon.key()));
  }
  load_fields(json, tally, seat_count_fields);
  load_fields(json, tally, seat_histogram_fields);
  load_fields(stored_part(json, "up_link"), tally.link.up, path_count_fields);
  load_fields(stored_part(json, "down_link"), tally.link.down, path_count_fields);
  for (const TallyJson& stored : stored_part(json, "corrections", true)) {
    const CorrectedField key{stored_text(stored, "type"), stored_text(stored, "field"), stored_text(stored, "unit")};
    load_fields(stored, tally.corrections[key], correction_fields);
  }
}

void to_json(nlohmann::ordered_json& json, const SeedTally& tally) {
  json = {{"seed", tally.seed}, {"clients", TallyJson::array()}};
  for (const ClientTally& client : tally.clients) {
    TallyJson stored = client.tally;
    stored["group"] = client.group;
    json["clients"].push_back(std::move(stored));
  }
}

void from_json(const nlohmann::ordered_json& json, SeedTally& tally) {
  if (!json.is_object()) throw InputError("a seed's tally must be an object");
  tally = {};
  load(json, "seed", tally.seed);
  for (const TallyJson& client : stored_part(json, "clients", true)) {
    std::uint64_t group = 0;
    load(client, "group", group);
    tally.clients.push_back({group, client.get<Tally>()});
  }
}

}  // namespace fairshot::harness
