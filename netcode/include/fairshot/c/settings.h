// Tuning, by name. Only the server is given settings: its clients adopt them.
#pragma once

#include "fairshot/c/basics.h"

/// The values of the setting "policy".
enum {
  FAIRSHOT_POLICY_NONE,         ///< Draws the past and judges the present: no compensation.
  FAIRSHOT_POLICY_REWIND,       ///< Draws the past and judges true history at that time.
  FAIRSHOT_POLICY_EXTRAPOLATE,  ///< Draws the present, extrapolated, and judges the true present.
  FAIRSHOT_POLICY_RECONSTRUCT   ///< Draws the present, and judges that same view, within a bound of the truth.
};

/// As scenarios spell it, or NULL for no policy. It lives as long as the library.
FAIRSHOT_C_API const char* fairshot_policy_name(uint32_t policy);

/// For example {"tick_hz", 128}. A flag is 0 or 1.
typedef struct fairshot_setting {
  const char* name;
  double value;
} fairshot_setting;

typedef uint8_t fairshot_setting_kind;
enum { FAIRSHOT_SETTING_WHOLE, FAIRSHOT_SETTING_REAL, FAIRSHOT_SETTING_FLAG, FAIRSHOT_SETTING_POLICY };

/// Its texts live as long as the library.
typedef struct fairshot_setting_info {
  const char* name;
  const char* help;
  double min, max, default_value;
  fairshot_setting_kind kind;
} fairshot_setting_info;

/// Lists the settings: count `index` up from 0 until it gives 0.
FAIRSHOT_C_API fairshot_bool fairshot_describe_setting(size_t index, fairshot_setting_info* info);
