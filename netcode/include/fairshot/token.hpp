// Join tokens. A game's backend and its hosts share one key. The backend mints a token for each player, and hands it
// over by a private channel such as HTTPS.
#pragma once

#include <array>
#include <vector>

#include "fairshot/basics.hpp"

namespace fairshot {

struct SecretKey {
  std::array<std::uint8_t, 32> bytes{};
};

/// Generates a key from the system's secure random source.
FAIRSHOT_API SecretKey random_key();
/// Formats a key as 64 hexadecimal digits.
FAIRSHOT_API std::string key_text(const SecretKey& key);
/// Accepts upper or lower case, and ignores white space around the digits.
FAIRSHOT_API Result<SecretKey> parse_key(std::string_view text);

inline constexpr std::size_t max_room_name_bytes = 64;
inline constexpr std::size_t max_token_data_bytes = 256;
inline constexpr std::size_t max_token_hosts = 8;
inline constexpr std::size_t max_host_name_bytes = 64;
/// The user id of an anonymous player. Any number of anonymous players can join the same room.
inline constexpr std::uint64_t anonymous_user = 0;

struct TokenClaims {
  std::string room;
  /// The backend's own id for the player, which is passed to the room. A user has one seat in a room: joining with
  /// another token takes that seat over.
  std::uint64_t user = anonymous_user;
  /// From this time on, the token cannot be used to join. A player who has already joined can still reconnect for as
  /// long as the seat is held.
  std::int64_t expires_unix_s = 0;
  /// The game's own data for the room, such as a team or a loadout. It can be any bytes, up to `max_token_data_bytes`.
  /// The player can neither read nor change it.
  std::string data{};
  /// The hosts that may accept the token, each by its `HostConfig::name`. If there are none, any host with the key may.
  std::vector<std::string> hosts{};
};

/// Creates a token, which is one line of text and admits one player. Fails if the key is all zeros, if a name is
/// empty, or if a claim is over its limit.
FAIRSHOT_API Result<std::string> mint_token(const SecretKey& key, const TokenClaims& claims);

}  // namespace fairshot
