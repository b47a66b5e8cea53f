// What a token says beyond its room and user, and what a host does about it.
#include <sodium.h>

#include "session/crypto.hpp"
#include "session_rig.hpp"

namespace fairshot::testing {
namespace {

/// As a backend would, from the wire protocol's page and with libsodium alone. It is for user 258, until the year 2106.
std::string minted_by_hand(const SecretKey& key, const std::string& prefix, const std::string& texts) {
  const std::string secret(32, 's'), id(24, 'i');
  const std::string claims = secret + std::string("\0\0\0\0\1\0\0\0\2\1\0\0\0\0\0\0", 16) + texts;
  const auto chars = [](const std::string& text) { return reinterpret_cast<const unsigned char*>(text.data()); };
  std::vector<unsigned char> sealed(claims.size() + 16);
  crypto_aead_xchacha20poly1305_ietf_encrypt(sealed.data(), nullptr, chars(claims), claims.size(), chars(prefix),
                                             prefix.size(), nullptr, chars(id), key.bytes.data());
  const std::string token = secret + id + std::string(sealed.begin(), sealed.end());
  std::array<char, 2000> text{};
  return prefix + sodium_bin2base64(text.data(), text.size(), chars(token), token.size(),
                                    sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

TEST(Token, BothDocumentedLayoutsOpenAndACutOneDoesNot) {
  const SecretKey key = random_key();
  const auto opened = [&](const char* prefix, const std::string& texts) {
    return detail::open_ticket(key, must_have(detail::parse_token(minted_by_hand(key, prefix, texts))).ticket);
  };
  const auto first = opened("fs1.", "hall"), second = opened("fs2.", "\4hall\2\1x\2yzloadout");
  ASSERT_TRUE(first && second);
  for (const detail::Ticket& ticket : {*first, *second}) {
    EXPECT_EQ(ticket.room, "hall");
    EXPECT_EQ(ticket.user, 258U);
    EXPECT_EQ(ticket.expires_unix_s, std::int64_t{1} << 32);
  }
  EXPECT_TRUE(first->hosts.empty() && first->data.empty());
  EXPECT_EQ(second->hosts, (std::vector<std::string>{"x", "yz"}));
  EXPECT_EQ(second->data, "loadout");
  for (const char* cut : {"\4hal", "\4hall", "\4hall\1", "\4hall\2\1x\2y"}) EXPECT_FALSE(opened("fs2.", cut));
  EXPECT_FALSE(opened("fs1.", std::string(65, 'r')));
}

TEST(Token, KeepsTheFirstLayoutUnlessItNeedsMoreAndRefusesClaimsOverTheirLimits) {
  const SecretKey key = random_key();
  EXPECT_TRUE(must_have(mint_token(key, {"hall"})).starts_with("fs1."));
  EXPECT_FALSE(mint_token(key, {.room = "hall", .data = std::string(257, 'd')}));
  EXPECT_FALSE(mint_token(key, {.room = "hall", .hosts = std::vector<std::string>(9, "h")}));
  EXPECT_FALSE(mint_token(key, {.room = "hall", .hosts = {""}}));
  EXPECT_FALSE(mint_token(key, {.room = "hall", .hosts = {std::string(65, 'h')}}));
}

TEST(Token, TheLongestReachesItsRoomWholeAndALaterOneReplacesItsData) {
  SessionRig rig;
  const std::string name(max_host_name_bytes, 'h'), room_name(max_room_name_bytes, 'r');
  rig.host = must_have(SessionHost::create(*rig.transport, {.key = rig.key, .name = name}));
  ASSERT_FALSE(rig.host.open_room(room_name, rig.room));
  TokenClaims claims{room_name, 7, rig.unix_s() + 30, {}, std::vector(max_token_hosts, name)};
  for (int byte = 0; byte < 256; ++byte) claims.data += static_cast<char>(byte);
  const std::string token = must_have(mint_token(rig.key, claims));
  EXPECT_LT(token.size(), 1536U);
  rig.seat_guest(token);
  EXPECT_EQ(rig.room.admitted_data, claims.data);
  EXPECT_EQ(rig.room.seats.at(0).user, 7U);

  claims.data = "blue";
  rig.seat_guest(must_have(mint_token(rig.key, claims)));
  EXPECT_EQ(rig.host.token_data(rig.room, 0), "blue");
  EXPECT_EQ(rig.host.token_data(rig.room, 1), "");
}

TEST(Token, IsAcceptedOnlyByTheHostsThatItNames) {
  for (const std::string name : {"eu-1", "eu-2", "eu-", "EU-1", "us-1", ""}) {
    SessionRig rig;
    rig.host = must_have(SessionHost::create(*rig.transport, {.key = rig.key, .name = name}));
    ASSERT_FALSE(rig.host.open_room("hall", rig.room));
    const Guest& guest =
        rig.invite(must_have(mint_token(rig.key, {"hall", 1, rig.unix_s() + 30, {}, {"eu-1", "eu-2"}})));
    const bool is_named = name == "eu-1" || name == "eu-2";
    EXPECT_EQ(rig.end_of(guest, 1), is_named ? std::nullopt : std::optional(DisconnectReason::wrong_host)) << name;
    EXPECT_EQ(guest.seated(), is_named) << name;
    rig.seat_guest();
  }
}

}  // namespace
}  // namespace fairshot::testing
