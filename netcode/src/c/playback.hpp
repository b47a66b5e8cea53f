#pragma once

#include "c/client.hpp"

struct fairshot_playback final : fairshot::detail::c::Handle {
  fairshot_playback(const fairshot_client& client, fairshot::Bytes message, const fairshot_hooks* chosen);

  fairshot::Playback& cpp() { return playback; }
  const fairshot::Playback& cpp() const { return playback; }

  fairshot::detail::c::UserHooks hooks;
  fairshot::detail::c::CallbackGame game;
  fairshot::Playback playback;
};
