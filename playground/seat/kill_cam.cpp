#include "seat/kill_cam.hpp"

#include <algorithm>

namespace fairshot::playground {
namespace {

/// It fits within the shortest wait for a respawn.
constexpr double film_s = 1.5;
/// A crowded match keeps fewer pictures, so that copying does not grow with the square of its players.
constexpr std::size_t crowd = 16;
constexpr double usual_interval_s = 1.0 / 90, crowded_interval_s = 1.0 / 16;

/// The last picture that is no later than `at_s`, or else the first.
std::size_t place_at(const Film& film, double at_s) {
  const auto later = std::ranges::upper_bound(film, at_s, {}, [](const auto& picture) { return picture->at_s; });
  return std::max<std::ptrdiff_t>(later - film.begin(), 1) - 1;
}

}  // namespace

RecentPictures::RecentPictures(const ShownGame& shown, std::size_t bots)
    : shown_(shown), interval_s_(bots > crowd ? crowded_interval_s : usual_interval_s) {}

bool RecentPictures::is_due(ClientId seat, double now_s) {
  const Film& film = films_[seat];
  return film.empty() || now_s >= film.back()->at_s + interval_s_;
}

void RecentPictures::add(Client& client, double now_s) {
  if (client.status() != Client::Status::playing) return;
  std::vector<Flash>& flashes = flashes_[client.id()];
  if (!client.fired().empty()) std::ranges::copy(flashes_of(shown_, client), std::back_inserter(flashes));
  if (!is_due(client.id(), now_s)) return;
  auto picture = std::make_shared<Picture>();
  picture->at_s = now_s;
  picture->moment = {client.tick(), 1 / static_cast<float>(client.settings().tick_hz), Reason::judge};
  for (const Drawn& entity : client.frame()) {
    if (entity.owner != no_client || !shown_.description.types[entity.type].hull.empty())
      picture->bodies.push_back(entity);
  }
  const std::span<const DrawnRound> rounds = client.rounds();
  picture->rounds.assign(rounds.begin(), rounds.end());
  picture->flashes = std::exchange(flashes, {});
  keep(client.id(), std::move(picture));
}

void RecentPictures::add(Server& server, double now_s) {
  if (!is_due(no_client, now_s)) return;
  auto picture = std::make_shared<Picture>();
  picture->at_s = now_s;
  picture->moment = {server.tick(), server.world().moment().dt_s, Reason::judge};
  for (std::size_t type = 0; type < shown_.roles.size(); ++type) {
    if (shown_.description.types[type].hull.empty()) continue;
    for (const EntityView& entity : server.world().entities_of(static_cast<TypeId>(type))) {
      const Pose pose = shown_.roles[type].pose(entity.state);
      picture->bodies.push_back({entity, pose, pose});
    }
  }
  keep(no_client, std::move(picture));
}

void RecentPictures::keep(ClientId seat, std::shared_ptr<Picture> picture) {
  const auto bytes_of = [&](const Drawn& body) { return shown_.description.types[body.type].initial_state.size(); };
  std::size_t words = 0;
  for (const Drawn& body : picture->bodies) words += (bytes_of(body) + 7) / 8;
  picture->states.resize(words);
  std::uint64_t* copy = picture->states.data();
  for (Drawn& body : picture->bodies) {
    body.state = std::memcpy(copy, body.state, bytes_of(body));
    copy += (bytes_of(body) + 7) / 8;
  }
  Film& film = films_[seat];
  film.push_back(std::move(picture));
  while (film.front()->at_s < film.back()->at_s - film_s) film.pop_front();
}

Film RecentPictures::of(ClientId seat) const {
  const auto found = films_.find(seat);
  return found == films_.end() ? Film() : found->second;
}

bool KillCam::load(const RecentPictures& pictures, const Cast::Attack& attack, ClientId victim) {
  Film film = pictures.of(attack.seat);
  if (film.empty() || attack.seat == victim) return false;
  film_ = std::move(film);
  victim_film_ = attack.seat == no_client ? pictures.of(victim) : Film();
  attack_ = attack;
  stop();
  return true;
}

void KillCam::play_from(double start_s) {
  if (!film_.empty()) start_s_ = start_s;
  next_ = 0;
}

std::optional<double> KillCam::shown_s(double now_s) const {
  if (!start_s_ || now_s < *start_s_ || now_s - *start_s_ > film_.back()->at_s - film_.front()->at_s)
    return std::nullopt;
  return now_s - *start_s_;
}

NameTags KillCam::draw(const ShownGame& shown, const Cast& cast, double now_s, FrameMessage& frame) {
  const double at_s = film_.front()->at_s + shown_s(now_s).value_or(0);
  const std::size_t place = place_at(film_, at_s);
  const Picture& picture = *film_[place];
  frame.bodies = frame.truths = frame.rounds = {};
  for (const char* live : {"hud", "shots", "impacts"}) frame.fields.erase(live);

  NameTags names = add_bodies({shown, cast, attack_.seat, picture.moment}, picture.bodies, frame.bodies);
  const Drawn* body = shown.body_of(attack_.seat, picture.bodies);
  const EntityId killer = body != nullptr ? body->id : attack_.shooter;
  const Picture& with_rounds = victim_film_.empty() ? picture : *victim_film_[place_at(victim_film_, at_s)];
  for (const DrawnRound& round : with_rounds.rounds) frame.add_round(round, round.key.entity == killer);
  for (; next_ <= place; ++next_) add_flashes(shown, film_[next_]->flashes, frame);

  const auto name = names.find(killer);
  frame.fields["self"] = killer.value();
  frame.fields["killCam"] = {{"killer", name != names.end() ? name->second : ""},
                             {"progress", static_cast<double>(place + 1) / static_cast<double>(film_.size())},
                             {"view", attack_.seat == no_client ? "server" : "client"}};
  return names;
}

}  // namespace fairshot::playground
