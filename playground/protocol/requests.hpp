// What a page may ask of the host. Each message is a JSON object whose `type` names one of these.
#pragma once

#include <array>
#include <variant>

#include "fairshot/settings.hpp"
#include "protocol/json.hpp"

namespace fairshot::playground {

inline constexpr int page_protocol = 1;
inline constexpr std::size_t max_name_characters = 16;

inline std::string policy_name(Policy policy) { return std::string(policy_names[static_cast<std::size_t>(policy)]); }

/// Changes to the person's own link. A preset or a trace replaces all of it, and the numbers then apply.
struct LinkRequest {
  std::optional<std::string> preset, trace;
  std::optional<double> rtt_ms, jitter_ms, loss;
};

struct JoinRequest {
  std::string key;  ///< The page's own secret, by which it gets its seat back.
  std::string room, name;
  std::optional<int> vehicle, bots, bot_speed_percent;
  bool only_resumes = false;
};

/// The state of the controls. It is answered with one frame.
struct InputRequest {
  double id = 0;                      ///< The page's own, which the frame repeats.
  std::uint64_t shown = 0, life = 0;  ///< The frame that was on screen at the first press, and the life it knows of.
  std::array<float, 2> move{}, look{};
  std::optional<std::array<float, 2>> course;
  std::uint32_t held = 0;  ///< A bit for each button.
  std::vector<std::uint8_t> presses;
};

struct LeaveRequest {
  bool ends_match = false;
};
struct PauseRequest {};
struct PolicyRequest {
  Policy policy = Policy::reconstruct;
};
struct ShowRequest {
  std::optional<bool> truth, kill_cam;
};
struct KillCamRequest {
  bool play = false;
};
struct BlindRequest {
  std::array<Policy, 2> policies{Policy::reconstruct, Policy::rewind};
  double round_s = 20;
  int rounds = 2;
};
struct VoteRequest {
  std::string choice;  ///< "A", "B" or "same".
};
struct ShapesRequest {
  std::string room;
};

/// How a model is placed against its hitboxes.
struct ModelEntry {
  std::string file;  ///< Empty for the shipped model.
  std::array<double, 3> position_m{}, rotation_deg{};
  double scale = 1;
};
struct SaveModelRequest {
  std::string key;
  std::optional<ModelEntry> entry;  ///< With none, it is removed.
};

using Request = std::variant<InputRequest, JoinRequest, LeaveRequest, PauseRequest, LinkRequest, PolicyRequest,
                             ShowRequest, KillCamRequest, BlindRequest, VoteRequest, ShapesRequest, SaveModelRequest>;

/// Sets `type` as soon as it is known. Throws `InputError`.
Request parse_request(std::string_view text, std::string& type);

/// The same on the wire and on disk. Reading throws `InputError`.
ModelEntry read_model_entry(const Json& json);
Json model_entry_json(const ModelEntry& entry);

}  // namespace fairshot::playground
