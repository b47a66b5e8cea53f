// Netcode settings, addressed by name. Only the server is configured, and it sends its settings to each client.
#pragma once

#include "fairshot/c/basics.h"

/// The values of the setting "policy".
enum {
  FAIRSHOT_POLICY_NONE,    ///< Clients interpolate, and hits are tested in the present, with no lag compensation.
  FAIRSHOT_POLICY_REWIND,  ///< Clients interpolate, and hits are tested against history at the time that was drawn.
  FAIRSHOT_POLICY_EXTRAPOLATE,  ///< Clients extrapolate, and hits are tested against the server's present state.
  FAIRSHOT_POLICY_RECONSTRUCT   ///< Hits are tested against the shooter's rebuilt view, kept near the true pose.
};

/// Returns the name that scenarios use, or NULL for an unknown policy. The string lives as long as the library.
FAIRSHOT_C_API const char* fairshot_policy_name(uint32_t policy);

/// For example {"tick_hz", 128}. A flag is 0 or 1.
typedef struct fairshot_setting {
  const char* name;
  double value;
} fairshot_setting;

typedef uint8_t fairshot_setting_kind;
enum { FAIRSHOT_SETTING_WHOLE, FAIRSHOT_SETTING_REAL, FAIRSHOT_SETTING_FLAG, FAIRSHOT_SETTING_POLICY };

/// The strings live as long as the library.
typedef struct fairshot_setting_info {
  const char* name;
  const char* help;
  double min, max, default_value;
  fairshot_setting_kind kind;
} fairshot_setting_info;

/// Enumerates the settings. Count `index` up from 0 until the function returns 0.
FAIRSHOT_C_API fairshot_bool fairshot_describe_setting(size_t index, fairshot_setting_info* info);
