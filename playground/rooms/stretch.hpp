// A stretch of play under one policy: a `LiveMatch` in real time, with people as its guests.
#pragma once

#include <list>

#include "play/match/live_match.hpp"
#include "play/match/timeline_recorder.hpp"
#include "play/recording/recorder.hpp"
#include "play/suite/runner.hpp"
#include "rooms/match_clock.hpp"
#include "rooms/session.hpp"
#include "rooms/starting_gate.hpp"
#include "seat/kill_cam.hpp"
#include "seat/seat.hpp"

namespace fairshot::playground {

struct StretchResult {
  harness::Case scenario;  ///< As it was played.
  harness::FinishedCase finished;
  std::vector<std::pair<const Person*, std::size_t>> clients;  ///< Each person's places in it.
  bool has_scored_people = false;

  enum class Outcome : std::uint8_t { ended, won, drawn };
  Outcome outcome = Outcome::ended;
  std::string winner;
  std::vector<const Person*> winners;
};

class Stretch final : harness::MatchObserver {
 public:
  /// The groups of `scenario` are the bots, and then the guests.
  Stretch(harness::Case scenario, bool has_room_bots, const Pacing& pacing, double now_s);

  bool is_full() const { return !match_->free_guest_place(); }
  /// Both must outlive the stretch.
  void add(Person& person, Journal& journal, double now_s);
  void remove(const Person& person);

  void advance(double now_s);
  FrameMessage play_frame(const Person& person, const InputRequest& controls, double now_s);
  void pause(const Person& person) { match_->wait_for_guest(guest_of(person).client, 0); }
  void change_link(const Person& person);
  void play_kill_cam(const Person& person, bool plays);

  Policy policy() const { return scenario_.match.settings.policy; }
  double elapsed_s() const { return clock_.match_s(); }
  /// Whether its time is up, or its game has had a winner for long enough to see how.
  bool is_decided() const;
  std::size_t player_of(const Person& person) { return guest_of(person).client; }
  /// As `ShownGame::world_message`. The person's screen starts afresh.
  std::string world_message(const Person& person, Json match);
  Json players_json() const;
  /// Call nothing after it.
  StretchResult finish();

 private:
  struct Guest {
    Guest(Person& who, std::size_t place, const ShownGame& shown, const Cast& cast, Journal& journal)
        : person(who), name(who.name), client(place), seat(shown, cast, who.name, &journal) {}

    Person& person;
    std::string name;
    std::size_t client;
    Seat seat;
    KillCam kill_cam;
    std::optional<harness::LinkSpec> steady_link;  ///< Unless it has changed.
    bool is_present = true, was_alive = false;
  };

  void client_seated(std::size_t client, ClientId seat) override;
  void hit_registered(const Hit& hit, TypeId type, const void* judged_state) override;
  void server_updated(const Playable& game, Server& server, double now_s) override;
  void client_updated(std::size_t client, Client& machine, double now_s) override;

  Guest& guest_of(const Person& person);
  const Guest* guest_at(std::size_t client) const;
  std::string name_of(std::size_t client) const;
  void add_truth(const Guest& guest, FrameMessage& frame);
  void watch_for_death(Guest& guest);
  // In stretch_result.cpp.
  void name_winner(const harness::SeedTally& tally, bool is_time_up, StretchResult& result) const;

  harness::Case scenario_;
  std::vector<const harness::ClientGroup*> groups_;  ///< By client.
  bool has_room_bots_;
  ShownGame shown_;
  Cast cast_;
  RecentPictures pictures_;
  harness::TimelineRecorder timeline_;
  std::unique_ptr<harness::Recorder> recorder_;
  std::list<Guest> guests_;
  std::unique_ptr<harness::LiveMatch> match_;
  std::span<const Drawn> last_frame_;  ///< Of the client that was updated last.
  MatchClock clock_;
  StartingGate gate_;

  /// What the game's own rules decided.
  struct Decision {
    double at_s = 0;
    std::optional<std::string> winner;
    ClientId seat = no_client;
    int team = 0;
  };
  std::optional<Decision> decision_;
};

}  // namespace fairshot::playground
