// Join tokens. A game's backend and its hosts share one key. The backend mints a token for each player, and hands it
// over by a private channel such as HTTPS.
#pragma once

#include <array>

#include "fairshot/basics.hpp"

namespace fairshot {

struct SecretKey {
  std::array<std::uint8_t, 32> bytes{};
};

/// From the system's source of randomness.
FAIRSHOT_API SecretKey random_key();
/// 64 hexadecimal digits.
FAIRSHOT_API std::string key_text(const SecretKey& key);
/// Takes either letter case, and ignores white space around the digits.
FAIRSHOT_API Result<SecretKey> parse_key(std::string_view text);

inline constexpr std::size_t max_room_name_bytes = 64;

struct TokenClaims {
  std::string room;
  std::uint64_t user = 0;  ///< The backend's own id for the player. The room is told it.
  /// The token takes no new seat from this time on. A seat that it took can be resumed for as long as it is held.
  std::int64_t expires_unix_s = 0;
};

/// One line of text that is good for one seat. Fails on a key of zeros, or a room's name that is empty or too long.
FAIRSHOT_API Result<std::string> mint_token(const SecretKey& key, const TokenClaims& claims);

}  // namespace fairshot
