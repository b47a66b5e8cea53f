#include "c/arguments.hpp"

namespace fairshot::detail::c {

const SettingKey& given_setting(const char* name) {
  const std::string_view wanted = given_text(name, "a setting's name");
  for (const SettingKey& key : setting_keys()) {
    if (key.name == wanted) return key;
  }
  std::string known;
  for (const SettingKey& key : setting_keys()) known.append(known.empty() ? "" : ", ").append(key.name);
  refuse("there is no setting '" + std::string(wanted) + "'; there are " + known, FAIRSHOT_NOT_FOUND);
}

Settings given_settings(std::span<const fairshot_setting> changes) {
  Settings settings;
  for (const auto& [name, value] : changes) {
    const SettingKey& key = given_setting(name);
    const bool whole = key.kind != SettingKey::Kind::real;
    if (!(value >= key.min && value <= key.max) || (whole && value != std::floor(value))) {
      refuse("the setting " + std::string(name) + " must be a " + (whole ? "whole " : "") + "number from " +
             std::to_string(std::lround(key.min)) + " to " + std::to_string(std::lround(key.max)));
    }
    key.set(settings, value);
  }
  return settings;
}

}  // namespace fairshot::detail::c

using namespace fairshot;

// The views that these hand out are of literals, which end in a zero.

const char* fairshot_policy_name(uint32_t policy) {
  return policy < policy_names.size() ? policy_names[policy].data() : nullptr;
}

fairshot_bool fairshot_describe_setting(size_t index, fairshot_setting_info* info) {
  if (index >= setting_keys().size() || info == nullptr) return 0;
  const SettingKey& key = setting_keys()[index];
  *info = {key.name.data(), key.help.data(), key.min, key.max, key.get({}), static_cast<uint8_t>(key.kind)};
  return 1;
}
