// Makes a client's frames into the page's: its bodies, gunfire, hits, deaths, HUD and net graph.
#pragma once

#include <set>

#include "seat/bodies.hpp"
#include "seat/gunfire.hpp"

namespace fairshot::playground {

/// A hit counts toward a death for this long, since a fire or a crash may follow it.
inline constexpr double kill_credit_s = 15;

class Screen {
 public:
  /// Both must outlive it.
  Screen(const ShownGame& shown, const Cast& cast) : shown_(&shown), cast_(&cast) {}

  /// After an update of a playing client. `self` is its player's body, or null.
  void draw(Client& client, const Drawn* self, double now_s, FrameMessage& frame);
  /// Adds the name tags, if they differ from those that the page has.
  void send_names(const NameTags& names, FrameMessage& frame);
  /// Of the frame that was last drawn.
  const NameTags& names() const { return names_; }

 private:
  void add_hits(const Viewer& viewer, const Client& client, double now_s, FrameMessage& frame);
  void add_deaths(const Client& client, FrameMessage& frame);
  void add_net_sample(const ClientStatistics& now, double now_s, FrameMessage& frame);

  const ShownGame* shown_;
  const Cast* cast_;
  RoundsInFlight rounds_;
  NameTags names_;
  std::optional<NameTags> sent_names_;
  std::set<EntityId> living_;
  std::map<std::pair<Key, EntityId>, double> predicted_s_;
  std::optional<double> drawn_s_, sampled_s_;
  ClientStatistics sampled_;
  double up_kbps_ = 0, down_kbps_ = 0;
};

}  // namespace fairshot::playground
