// A match that this process hosts. A server keeps its policy for life, so each change of policy starts a new stretch.
#pragma once

#include "rooms/blind_test.hpp"
#include "rooms/result_shelf.hpp"
#include "rooms/room_plan.hpp"

namespace fairshot::playground {

class HostedSession final : public Session {
 public:
  /// What the lobby chose for the match.
  struct Setup {
    BotChoice bots;
    Policy policy = Policy::reconstruct;
    std::uint64_t seed = 1;
    Pacing pacing;
  };

  /// The references must outlive it.
  HostedSession(const RoomPlan& plan, const Setup& setup, ResultShelf& shelf, double now_s);
  ~HostedSession() override;

  void add(const std::shared_ptr<Person>& person, double now_s) override;
  void greet(Person& person, bool is_resumed) override;
  void change_link(Person& person, double now_s) override;
  void handle(Person& person, const Request& request, double now_s) override;
  void advance(double now_s) override;
  void end() override;
  void abandon() override;
  bool is_over() const override { return !stretch_; }

  /// Its policy is the last that was chosen by name.
  const Setup& setup() const { return setup_; }
  /// How many have their page open, or lost it only a moment ago.
  std::ptrdiff_t people(double now_s) const;
  bool is_full() const { return stretch_->is_full(); }

 private:
  /// Anyone who has been in the match.
  struct Participant {
    std::shared_ptr<Person> person;
    Journal journal;
    Json scores = Json::array();
    std::string vote;
  };

  Participant& participant_of(const Person& person);
  const Person* leader() const;
  void send_frame(Person& person, const InputRequest& controls, double now_s);
  void leave(Person& person, bool ends_match);
  void check_may_restart(const Person& person) const;
  void vote(Person& person, const std::string& choice);
  void call_off_blind_test();

  void start_stretch(Policy policy, double now_s);
  void finish_stretch();
  void restart(Policy policy, double now_s);
  void send_world(Person& person);
  void send_lab(const Person& person) const;
  std::map<std::string, std::string> own_files() const;
  ResultShelf::Shelved shelve();

  const RoomPlan& plan_;
  Setup setup_;
  ResultShelf& shelf_;

  std::list<Participant> participants_;
  std::vector<Person*> seated_;  ///< The longest first.
  std::unique_ptr<Stretch> stretch_;
  std::string stretch_label_;
  std::vector<StretchResult> played_;
  std::optional<BlindTest> blind_;
  Json votes_ = Json::array();

  const Person* told_leader_ = nullptr;
  Json told_players_;
  double next_players_s_ = 0;
};

}  // namespace fairshot::playground
