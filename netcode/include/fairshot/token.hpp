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
/// Names nobody, so any number of such tokens can have seats in one room.
inline constexpr std::uint64_t anonymous_user = 0;

struct TokenClaims {
  std::string room;
  /// The backend's own id for the player, which the room is told. A user has one seat in a room: joining with another
  /// token takes that seat over.
  std::uint64_t user = anonymous_user;
  /// The token takes no new seat from this time on. A seat that it took can be resumed for as long as it is held.
  std::int64_t expires_unix_s = 0;
};

/// One line of text that is good for one seat. Fails on a key of zeros, or a room's name that is empty or too long.
FAIRSHOT_API Result<std::string> mint_token(const SecretKey& key, const TokenClaims& claims);

}  // namespace fairshot
