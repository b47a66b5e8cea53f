#include "session/messages.hpp"

namespace fairshot {
namespace {

struct ReasonWords {
  std::string_view name, text;
};

constexpr auto reason_words = std::to_array<ReasonWords>({
    {"left", "the player left"},
    {"kicked", "the host removed the player"},
    {"host_shut_down", "the host shut down"},
    {"room_closed", "the room was closed"},
    {"timed_out", "the other end was silent for too long"},
    {"unreachable", "the host did not answer"},
    {"flooding", "the client sent far more, or far worse, packets than a game does"},
    {"replaced", "the seat's owner took it over from another process"},
    {"seat_lost", "the host no longer holds the seat"},
    {"wrong_protocol", "the host speaks another version of the protocol"},
    {"wrong_game", "the room plays another game, or another version of it"},
    {"bad_token", "the join token was not minted with this host's key"},
    {"token_expired", "the join token has expired"},
    {"token_used", "the join token has been used already"},
    {"no_such_room", "the host has no room of the name in the join token"},
    {"room_full", "the room is full"},
    {"wrong_host", "the join token is for another host"},
    {"host_draining", "the host is about to shut down, and takes no new players"},
});
static_assert(reason_words.size() == static_cast<std::size_t>(detail::last_reason) + 1);

ReasonWords words_for(DisconnectReason reason) {
  return reason <= detail::last_reason ? reason_words[static_cast<std::size_t>(reason)] : ReasonWords{};
}

}  // namespace

std::string_view reason_name(DisconnectReason reason) { return words_for(reason).name; }
std::string_view reason_text(DisconnectReason reason) { return words_for(reason).text; }

}  // namespace fairshot
