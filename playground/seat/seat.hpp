// A person at one client. To the match it is a bot like any other.
//
// The page asks for each frame, and draws it before it asks again. So the client makes no frame that is not shown, and
// a press is judged against the picture that it was made on.
#pragma once

#include "seat/control_mapper.hpp"
#include "seat/journal.hpp"
#include "seat/screen.hpp"

namespace fairshot::playground {

/// When a page has asked for no frame for this long, its client is updated without it, with the controls let go.
inline constexpr double stalled_after_s = 0.5;

class Seat final : public Bot {
 public:
  /// The references must outlive it. `journal` may be null.
  Seat(const ShownGame& shown, const Cast& cast, std::string name, Journal* journal);

  /// The client's next update is the page's, with these controls.
  void ask(const InputRequest& controls);
  /// After that update, if there was a client to make it. It lacks the name tags.
  FrameMessage take_frame();
  /// The page has dropped all that it was sent.
  void restart_screen() { screen_ = Screen(shown_, cast_); }

  void stop_journal() { journal_ = nullptr; }

  Screen& screen() { return screen_; }
  /// The player's body, or the last that it had.
  EntityId self() const { return self_; }
  bool is_alive() const { return is_alive_; }

  void play(const Client& client, double now_s, void* input) override;
  void exchange_messages(Client& client, double now_s) override;

 private:
  void begin_life(const Client& client, const Drawn& self);

  const ShownGame& shown_;
  const Cast& cast_;
  std::string name_;
  Journal* journal_;
  Screen screen_;
  std::vector<ControlMapper> mappers_;  ///< By type.

  std::optional<InputRequest> asked_;
  FrameMessage frame_;
  std::uint64_t frames_ = 0;  ///< The number of the client's newest frame, shown or not.
  std::optional<double> first_s_, played_s_;

  EntityId self_;
  bool is_alive_ = false;
  std::uint64_t life_ = 0;
  std::array<float, 2> start_look_{}, look_{};
};

}  // namespace fairshot::playground
