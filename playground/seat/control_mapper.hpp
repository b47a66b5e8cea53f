// Turns the state of a person's controls into a game's input, as its `ControlScheme` says.
#pragma once

#include "fairshot/controls.hpp"
#include "protocol/requests.hpp"

namespace fairshot::playground {

/// Throws `InputError` if the scheme names what the game's input does not have.
void check_controls(const ControlScheme& scheme, const Description& description);

class ControlMapper {
 public:
  /// `scheme` has been checked. `input_type` must outlive this.
  ControlMapper(ControlScheme scheme, const Record& input_type) : scheme_(std::move(scheme)), input_type_(input_type) {}

  const ControlScheme& scheme() const { return scheme_; }
  /// `input` holds the last frame's, without its actions and sums.
  void set_input(const InputRequest& controls, std::string_view name, float dt_s, const Client& client,
                 const Drawn& self, void* input);

 private:
  PlayerIntent intent_of(const InputRequest& controls) const;
  void set_axis(const ControlScheme::Axis& axis, const PlayerIntent& intent, void* input) const;
  void set_buttons(const InputRequest& controls, Tick tick, void* input);

  ControlScheme scheme_;
  const Record& input_type_;
  std::optional<PlayerIntent> last_;
  /// Buttons that went down since the client's last tick. They count as held, so that the shortest click has an effect.
  std::uint32_t tapped_ = 0;
  Tick tapped_after_ = 0;
};

}  // namespace fairshot::playground
