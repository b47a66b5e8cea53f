#include "c/playback.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

fairshot_playback::fairshot_playback(const fairshot_client& client, Bytes message, const fairshot_hooks* chosen)
    : hooks(chosen),
      game(client.game.definition(), *this),
      playback(accepted(Playback::create(game, client.client, message, hooks.hooks()))) {}

fairshot_result fairshot_playback_create(const fairshot_client* client, const void* message, size_t size,
                                         const fairshot_hooks* hooks, fairshot_playback** playback,
                                         fairshot_error* error) {
  return create(playback, {error, __func__}, [&] {
    given(client, "client").resume_failure();
    return new fairshot_playback(*client, given_bytes(message, size, "message"), hooks);
  });
}

void fairshot_playback_destroy(fairshot_playback* playback) { Release{}(playback); }
