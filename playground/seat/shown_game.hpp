// An instance of a game that only answers questions about how it looks and is controlled.
#pragma once

#include "fairshot/controls.hpp"
#include "fairshot/exhibits.hpp"
#include "protocol/json.hpp"

namespace fairshot::playground {

class ShownGame {
 public:
  explicit ShownGame(std::unique_ptr<const Playable> instance);

  /// The game's own, or else the default. Throws `InputError` if it does not fit the game's input.
  ControlScheme controls(TypeId type) const;
  bool turns(TypeId type) const { return turns_[type]; }
  /// In the entity's frame.
  Pose eye(const EntityView& entity) const;
  /// Of a client's entities, the one that is its player's body: the first of the earliest type. Null if there is none.
  const Drawn* body_of(ClientId client, std::span<const Drawn> frame) const;

  /// As a replay has it, but with only the types and their hulls.
  Json header(const std::string& name) const;
  /// The text of the `world` message. `match` holds what only the match knows, which is merged in.
  std::string world_message(const std::string& name, const Json& match) const;

  const std::unique_ptr<const Playable> game;
  const Description& description;
  Scenery scenery;
  std::vector<RoleReader> roles;  ///< By type.

 private:
  std::vector<bool> turns_;
};

}  // namespace fairshot::playground
