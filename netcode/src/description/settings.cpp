#include "fairshot/settings.hpp"

#include <type_traits>

namespace fairshot {
namespace {

template <auto member>
constexpr SettingKey setting(std::string_view name, double min, double max, std::string_view help) {
  using Value = std::remove_cvref_t<decltype(Settings{}.*member)>;
  using Kind = SettingKey::Kind;
  constexpr Kind kind = std::is_enum_v<Value>         ? Kind::policy
                        : std::is_same_v<Value, bool> ? Kind::flag
                        : std::is_same_v<Value, int>  ? Kind::whole
                                                      : Kind::real;
  return {name,
          kind,
          min,
          max,
          help,
          [](const Settings& settings) { return static_cast<double>(settings.*member); },
          [](Settings& settings, double value) {
            if constexpr (kind == Kind::real) {
              settings.*member = value;
            } else {
              settings.*member = static_cast<Value>(static_cast<int>(value));
            }
          }};
}

// The welcome message sends values in this order.
constexpr std::array all_setting_keys = {
    setting<&Settings::policy>("policy", 0, policy_names.size() - 1, "what shooters see and the server judges"),
    setting<&Settings::tick_hz>("tick_hz", 10, 256, "simulation steps a second"),
    setting<&Settings::snapshot_hz>("snapshot_hz", 1, 256, "snapshots a second, and never more than one a tick"),
    setting<&Settings::snapshot_bytes>("snapshot_bytes", 200, max_packet_bytes,
                                       "the mean size that snapshots stay under"),
    setting<&Settings::boost_loss>(
        "boost_loss", 0, 1, "a client that loses a greater share of its snapshots gets twice as many; 1 is never"),
    setting<&Settings::input_copies>("input_copies", 0, 1000, "how often an input is sent; 0 is until acknowledged"),
    setting<&Settings::input_margin_ms>("input_margin_ms", 0, 500, "added to the adaptive lead of a client's clock"),
    setting<&Settings::late_window_ms>("late_window_ms", 0, 1000, "how late an input may be and still take effect"),
    setting<&Settings::fade_ms>("fade_ms", 0, 500, "how long a correction takes to fade; 0 is a jump"),
    setting<&Settings::max_extrapolation_ms>("max_extrapolation_ms", 0, 2000,
                                             "how far past its last snapshot an entity is carried"),
    setting<&Settings::interpolation_ms>("interpolation_ms", 0, 500,
                                         "the buffer of an interpolated view; 0 adapts to jitter and loss"),
    setting<&Settings::view_bound_m>("view_bound_m", -1, 1e4,
                                     "how far a judged view may lie from the truth; negative is each type's own"),
    setting<&Settings::view_delay_ms>("view_delay_ms", -1, 1000,
                                      "the longest delay of a reconstructed view; negative is each type's own"),
    setting<&Settings::protect_cover>("protect_cover", 0, 1, "reconstruct spares a victim who has reached cover"),
    setting<&Settings::kill_trades>("kill_trades", 0, 1, "rounds still hit after their shooter has died"),
    setting<&Settings::back_off>("back_off", 0, 1, "each end sends less while its packets queue on the way"),
    setting<&Settings::rewind_cap_ms>(
        "rewind_cap_ms", 0, 1000, "how far back rewind draws and judges, beyond which it extrapolates; 0 is no cap"),
    setting<&Settings::equalise_ms>("equalise_ms", 0, 400, "the most delay added for nearer players, to even a match"),
    setting<&Settings::view_lead_ms>("view_lead_ms", -1, 1000,
                                     "how much of a delayed view's wait is extrapolated; negative is each type's own"),
};

}  // namespace

std::span<const SettingKey> setting_keys() { return all_setting_keys; }

std::optional<Error> check(const Settings& settings) {
  for (const SettingKey& key : all_setting_keys) {
    const double value = key.get(settings);
    if (!(value >= key.min && value <= key.max)) {
      return Error{"the setting " + std::string(key.name) + " must be from " +
                   std::to_string(static_cast<int>(key.min)) + " to " + std::to_string(static_cast<int>(key.max))};
    }
  }
  return std::nullopt;
}

}  // namespace fairshot
