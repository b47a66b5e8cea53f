#include "seat/seat.hpp"

namespace fairshot::playground {

Seat::Seat(const ShownGame& shown, const Cast& cast, std::string name, Journal* journal)
    : shown_(shown), cast_(cast), name_(std::move(name)), journal_(journal), screen_(shown, cast) {
  while (mappers_.size() < shown.description.types.size()) {
    mappers_.emplace_back(shown.controls(static_cast<TypeId>(mappers_.size())), shown.description.input);
  }
}

void Seat::ask(const InputRequest& controls) {
  asked_ = controls;
  frame_ = {};
  frame_.fields = {{"id", controls.id}, {"status", "connecting"}, {"self", 0}, {"leftS", nullptr}};
  if (journal_ == nullptr) return;
  journal_->presses += controls.presses.size();
  if (controls.shown != frames_) journal_->stale_presses += controls.presses.size();
}

FrameMessage Seat::take_frame() {
  asked_.reset();
  frame_.fields["number"] = frames_;
  frame_.fields["life"] = life_;
  frame_.fields["startLook"] = start_look_;
  return std::move(frame_);
}

void Seat::play(const Client& client, double now_s, void* input) {
  const double dt_s = now_s - std::exchange(played_s_, now_s).value_or(now_s);
  const Drawn* self = shown_.body_of(client.id(), client.frame());
  if (self == nullptr) return;
  ControlMapper& mapper = mappers_[self->type];
  InputRequest controls = asked_.value_or(InputRequest{});
  // A direction is held through a stall, and until the page has heard of a new life. A stick springs back.
  if (mapper.scheme().look == ControlScheme::Look::direction) {
    if (asked_ && asked_->life == life_) look_ = asked_->look;
    controls.look = look_;
  }
  mapper.set_input(controls, name_, static_cast<float>(dt_s), client, *self, input);
  if (journal_ != nullptr) journal_->add_input(now_s - first_s_.value_or(now_s), client.tick(), input);
}

void Seat::exchange_messages(Client& client, double now_s) {
  ++frames_;
  if (!first_s_) first_s_ = now_s;
  if (client.status() != Client::Status::playing) return;
  const Drawn* self = shown_.body_of(client.id(), client.frame());
  const bool was_alive = std::exchange(is_alive_, self != nullptr && shown_.roles[self->type].alive(self->state));
  if (self != nullptr && is_alive_) {
    // A soldier that blinks keeps its aim. A vehicle that is put elsewhere faces a new way.
    const bool is_moved = self->teleported && !mappers_[self->type].scheme().eye_follows_look;
    if (!was_alive || self->id != self_ || is_moved) begin_life(client, *self);
    if (journal_ != nullptr && asked_) {
      journal_->add_position(now_s - *first_s_, self->pose.position, was_alive && !self->teleported);
    }
  }
  if (!asked_) return;
  frame_.fields["status"] = "playing";
  screen_.draw(client, self, now_s, frame_);
}

/// An eye that follows the look shows only what the last input said, so it starts on the nearest of its kind.
void Seat::begin_life(const Client& client, const Drawn& self) {
  Vec3d ahead(rotate(self.pose.orientation * shown_.eye(self).orientation, Vec3f{1, 0, 0}));
  if (mappers_[self.type].scheme().eye_follows_look) {
    ahead = -self.pose.position;
    double nearest_m = HUGE_VAL;
    for (const Drawn& other : client.frame()) {
      const Vec3d way = other.pose.position - self.pose.position;
      if (other.type != self.type || other.id == self.id || length(way) >= nearest_m) continue;
      nearest_m = length(way);
      ahead = way;
    }
  }
  ++life_;
  self_ = self.id;
  look_ = start_look_ = {static_cast<float>(std::atan2(ahead.y, ahead.x)), 0};
}

}  // namespace fairshot::playground
