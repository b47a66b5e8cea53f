#include "protocol/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "fairshot/controls.hpp"
#include "messages/errors.hpp"

namespace fairshot::playground {
namespace {

constexpr std::size_t max_text_bytes = 256, min_key_bytes = 16, max_presses = 32;
constexpr double max_count = 0x1p53, max_look_rad = 1e6;

/// Reads the members of an object. One that is null counts as absent, and unknown ones are ignored.
class Members {
 public:
  explicit Members(const Json& object) : object_(object) {
    if (!object.is_object()) throw InputError("a JSON object is needed");
  }

  const Json* find(const char* name) const {
    const auto found = object_.find(name);
    return found == object_.end() || found->is_null() ? nullptr : &*found;
  }

  template <typename Number = double>
  std::optional<Number> number(const char* name, double min, double max) const {
    const Json* value = find(name);
    return value != nullptr ? std::optional(number_in<Number>(*value, name, min, max)) : std::nullopt;
  }

  template <typename Number, std::size_t Count>
  std::optional<std::array<Number, Count>> numbers(const char* name, double limit) const {
    const Json* list = find(name);
    if (list == nullptr) return std::nullopt;
    if (!list->is_array() || list->size() != Count) refuse(name, fmt::format("a list of {} numbers", Count));
    std::array<Number, Count> result{};
    for (std::size_t i = 0; i < Count; ++i) result[i] = number_in<Number>((*list)[i], name, -limit, limit);
    return result;
  }

  std::optional<bool> flag(const char* name) const {
    const Json* value = find(name);
    if (value != nullptr && !value->is_boolean()) refuse(name, "true or false");
    return value != nullptr ? std::optional(value->get<bool>()) : std::nullopt;
  }

  std::optional<std::string> text(const char* name) const {
    const Json* value = find(name);
    if (value == nullptr) return std::nullopt;
    if (!value->is_string() || value->get_ref<const std::string&>().size() > max_text_bytes) {
      refuse(name, fmt::format("text of at most {} bytes", max_text_bytes));
    }
    return value->get<std::string>();
  }

  std::optional<Policy> policy(const char* name) const {
    const std::optional<std::string> given = text(name);
    if (!given) return std::nullopt;
    const auto* found = std::ranges::find(policy_names, *given);
    if (found == policy_names.end()) refuse(name, "the name of a policy");
    return static_cast<Policy>(found - policy_names.begin());
  }

  template <typename Number>
  static Number number_in(const Json& value, const char* name, double min, double max) {
    const double number = value.is_number() ? value.get<double>() : NAN;
    constexpr bool is_whole = std::is_integral_v<Number>;
    if (!(number >= min && number <= max) || (is_whole && number != std::floor(number))) {
      refuse(name, fmt::format("a {}number from {} to {}", is_whole ? "whole " : "", min, max));
    }
    return static_cast<Number>(number);
  }

  [[noreturn]] static void refuse(const char* name, const std::string& wanted) {
    throw InputError(fmt::format("'{}' must be {}", name, wanted));
  }

 private:
  const Json& object_;
};

/// Control characters, and those that reorder or break the text around a name. UTF-8 sorts as its code points do.
bool is_unfit_for_a_name(std::string_view character) {
  const auto is_within = [&](std::string_view first, std::string_view last) {
    return character >= first && character <= last;
  };
  return character < " " || is_within("\x7f", "\xc2\x9f") || is_within("\xe2\x80\x8e", "\xe2\x80\x8f") ||
         is_within("\xe2\x80\xa8", "\xe2\x80\xaf") || is_within("\xe2\x81\xa5", "\xe2\x81\xa9");
}

/// The first characters of valid UTF-8, without spaces at its ends.
std::string tidy_name(std::string_view text) {
  std::string name;
  for (std::size_t characters = 0; !text.empty() && characters < max_name_characters;) {
    const std::string_view character =
        text.substr(0, std::max(1, std::countl_one(static_cast<unsigned char>(text[0]))));
    text.remove_prefix(character.size());
    if (is_unfit_for_a_name(character) || (character == " " && name.empty())) continue;
    name += character;
    ++characters;
  }
  name.erase(name.find_last_not_of(' ') + 1);
  return name;
}

LinkRequest read_link(const Members& members) {
  return {members.text("preset"), members.text("trace"), members.number("rttMs", 0, 2000),
          members.number("jitterMs", 0, 500), members.number("loss", 0, 0.9)};
}

JoinRequest read_join(const Members& members) {
  JoinRequest join{.key = members.text("key").value_or(""),
                   .room = members.text("room").value_or(""),
                   .name = tidy_name(members.text("name").value_or("")),
                   .vehicle = members.number<int>("vehicle", 0, 1e6),
                   .bots = members.number<int>("bots", 0, max_clients),
                   .bot_speed_percent = members.number<int>("botSpeed", 1, 100),
                   .only_resumes = members.flag("resume").value_or(false)};
  if (join.key.size() < min_key_bytes) Members::refuse("key", fmt::format("{} characters or more", min_key_bytes));
  return join;
}

InputRequest read_input(const Members& members) {
  // A stick may overshoot a little. The mapper clamps it.
  constexpr double stick_limit = 16;
  InputRequest input{.id = members.number("id", 0, max_count).value_or(0),
                     .shown = members.number<std::uint64_t>("shown", 0, max_count).value_or(0),
                     .life = members.number<std::uint64_t>("life", 0, max_count).value_or(0),
                     .move = members.numbers<float, 2>("move", stick_limit).value_or(std::array<float, 2>{}),
                     .look = members.numbers<float, 2>("look", max_look_rad).value_or(std::array<float, 2>{}),
                     .course = members.numbers<float, 2>("course", stick_limit),
                     .held = members.number<std::uint32_t>("held", 0, UINT32_MAX).value_or(0)};
  if (const Json* presses = members.find("presses")) {
    if (!presses->is_array() || presses->size() > max_presses) {
      Members::refuse("presses", fmt::format("a list of at most {} buttons", max_presses));
    }
    for (const Json& button : *presses) {
      input.presses.push_back(Members::number_in<std::uint8_t>(button, "presses", 0, ControlScheme::max_buttons - 1));
    }
  }
  return input;
}

BlindRequest read_blind(const Members& members) {
  const BlindRequest usual;
  const BlindRequest blind{
      {members.policy("a").value_or(usual.policies[0]), members.policy("b").value_or(usual.policies[1])},
      members.number("roundS", 2, 120).value_or(usual.round_s),
      members.number<int>("rounds", 2, 6).value_or(usual.rounds)};
  if (blind.rounds % 2 != 0) Members::refuse("rounds", "even");
  return blind;
}

}  // namespace

Request parse_request(std::string_view text, std::string& type) {
  const Json json = Json::parse(text, nullptr, false);
  const Members members(json);
  type = members.text("type").value_or("");
  if (type == "input") return read_input(members);
  if (type == "join") return read_join(members);
  if (type == "leave" || type == "end") return LeaveRequest{type == "end"};
  if (type == "pause") return PauseRequest{};
  if (type == "link") return read_link(members);
  if (type == "show") return ShowRequest{members.flag("truth"), members.flag("killCam")};
  if (type == "killCam") return KillCamRequest{members.flag("play").value_or(false)};
  if (type == "blind") return read_blind(members);
  if (type == "shapes") return ShapesRequest{members.text("room").value_or("")};
  if (type == "policy") {
    if (const std::optional<Policy> policy = members.policy("policy")) return PolicyRequest{*policy};
    Members::refuse("policy", "given");
  }
  if (type == "vote") {
    std::string choice = members.text("choice").value_or("");
    if (choice != "A" && choice != "B" && choice != "same") Members::refuse("choice", "A, B or same");
    return VoteRequest{std::move(choice)};
  }
  if (type == "saveModel") {
    SaveModelRequest save{members.text("key").value_or("")};
    if (const Json* entry = members.find("entry")) save.entry = read_model_entry(*entry);
    return save;
  }
  throw InputError("there is no such type of message");
}

ModelEntry read_model_entry(const Json& json) {
  const Members members(json);
  const ModelEntry usual;
  return {members.text("file").value_or(""), members.numbers<double, 3>("position", 1e5).value_or(usual.position_m),
          members.numbers<double, 3>("rotationDeg", 1e4).value_or(usual.rotation_deg),
          members.number("scale", 1e-6, 1e6).value_or(usual.scale)};
}

Json model_entry_json(const ModelEntry& entry) {
  return {{"file", entry.file},
          {"position", entry.position_m},
          {"rotationDeg", entry.rotation_deg},
          {"scale", entry.scale}};
}

}  // namespace fairshot::playground
