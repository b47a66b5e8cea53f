// The last moments before a death, as the killer's own client drew them. The host has every client, so this needs
// nothing of the game. A game that ships a kill-cam uses `World::send_playback`.
#pragma once

#include <deque>

#include "fairshot/server.hpp"
#include "seat/bodies.hpp"
#include "seat/gunfire.hpp"

namespace fairshot::playground {

/// One frame, with copies of its states.
struct Picture {
  double at_s = 0;
  Moment moment;
  std::vector<Drawn> bodies;
  std::vector<std::uint64_t> states;
  std::vector<DrawnRound> rounds;
  std::vector<Flash> flashes;
};
using Film = std::deque<std::shared_ptr<const Picture>>;

/// What each seat drew lately. `no_client` has the server's own world, in which a room's bots live.
class RecentPictures {
 public:
  RecentPictures(const ShownGame& shown, std::size_t bots);

  void add(Client& client, double now_s);
  void add(Server& server, double now_s);
  /// Empty if there is none.
  Film of(ClientId seat) const;

 private:
  bool is_due(ClientId seat, double now_s);
  void keep(ClientId seat, std::shared_ptr<Picture> picture);

  const ShownGame& shown_;
  double interval_s_;
  std::map<ClientId, Film> films_;
  std::map<ClientId, std::vector<Flash>> flashes_;  ///< Since each one's last picture.
};

class KillCam {
 public:
  /// False if the killer's last moments are not known.
  bool load(const RecentPictures& pictures, const Cast::Attack& attack, ClientId victim);
  void play_from(double start_s);
  void stop() { start_s_.reset(); }
  /// How long it has been on the screen, unless it is not.
  std::optional<double> shown_s(double now_s) const;

  /// Puts its picture in place of the frame's, while it is on the screen. Returns that picture's name tags.
  NameTags draw(const ShownGame& shown, const Cast& cast, double now_s, FrameMessage& frame);

 private:
  Film film_;
  Film victim_film_;  ///< The server has no rounds to draw, so with its film they come from here.
  Cast::Attack attack_;
  std::optional<double> start_s_;
  std::size_t next_ = 0;
};

}  // namespace fairshot::playground
