// The server's rules for an arcade room: lives, extra lives, room bots, and matches with their results.
#include "arcade/arcade.hpp"
#include "arcade/craft_bots.hpp"

namespace fairshot::sim {
namespace {

// All chosen.
constexpr double craft_respawn_s = 2;
constexpr double result_shown_s = 5;
constexpr double last_shots_s = 0.6;  // After the last death, late rounds may still make the match a draw.
constexpr std::size_t most_extra_lives = 3;
constexpr int most_lives = 99;

Tick next_extra_life_after(const World& world) {
  const Moment moment = world.moment();
  Random random({world.seed(), Random::key("extra life"), static_cast<std::uint64_t>(moment.tick)});
  return moment.tick + ticks_in(random.uniform(15, 60), moment);
}

}  // namespace

void Arcade::request_settings(RoomSettings settings) {
  next_settings_ = {std::min<std::uint8_t>(settings.bots, max_room_bots),
                    std::clamp<std::uint8_t>(settings.bot_speed_percent, 1, 100)};
}

EntityId Arcade::add_player(World& world, const PlayerStart& player) {
  if (player.client != no_client) scoreboard_.reset(player.client);
  return enter(world, player, nullptr);
}

EntityId Arcade::enter(World& world, const PlayerStart& player, std::unique_ptr<Driver> room_bot) {
  const Craft craft{.team = static_cast<std::uint16_t>(player.team),
                    .speed_percent = room_bot ? next_settings_.bot_speed_percent : std::uint8_t{100},
                    .model = static_cast<std::uint8_t>(player.loadout),
                    .lives = config_.lives};
  const EntityId id = world.spawn(craft_type, &craft, player.client);
  if (!id) return id;
  contenders_.push_back({id, player, 0, std::move(room_bot)});
  place(world, contenders_.back(), world.seed() + (contenders_.back().room_bot ? 1 : 0));
  return id;
}

void Arcade::place(World& world, Contender& contender, std::uint64_t ring_seed) {
  const Vec3d on_ring = Vec3d(start_bearing(contender.player, ring_seed) * figures_.start_radius_m);
  // A craft keeps its name and its lives, so this is not a whole `World::respawn`.
  const Vec3d start = figures_.inside(contender.player.spawn.value_or(on_ring));
  world.change_as<Craft>(contender.id, start, [](Craft& craft, const Vec3d& position) {
    craft.position = position;
    craft.orientation = facing(Vec3f(-position));
    craft.velocity_mps = {};
    craft.alive = true;
  });
  contender.changed_at = world.moment().tick;
  world.teleport(contender.id);
}

void Arcade::take_life(World& world, Contender& victim, EntityId killer) {
  auto& craft = *world.edit_as<Craft>(victim.id);
  craft.alive = false;
  craft.velocity_mps = {};
  --craft.lives;
  victim.changed_at = world.moment().tick;
  const std::optional<EntityView> shooter = world.find(killer);
  scoreboard_.count_death(victim.player.client, shooter ? shooter->owner : no_client);
  world.emit(victim.id, {life_lost, killer});
}

void Arcade::step_world(World& world) {
  const Moment moment = world.moment();
  std::erase_if(contenders_, [&](const Contender& contender) { return !world.find(contender.id); });
  if (!room_) {
    const Room room;
    room_ = world.spawn(room_type, &room);
    if (!room_) return;
    start_match(world);
  }
  const auto players = std::count_if(contenders_.begin(), contenders_.end(), [](auto& c) { return !c.room_bot; });
  const Room room = world.find(room_)->as<Room>();
  if (room.players != players) world.edit_as<Room>(room_)->players = static_cast<std::uint16_t>(players);

  if (room.phase == Room::Phase::playing) {
    play_lives(world);
    offer_extra_lives(world);
    if (config_.lethal) judge_match(world);
  } else if (moment.tick - phase_began_ >= ticks_in(result_shown_s, moment)) {
    for (Contender& contender : contenders_) {
      world.edit_as<Craft>(contender.id)->lives = config_.lives;
      place(world, contender, world.seed() + moment.tick);
    }
    start_match(world);
  }
  asteroids_.step(world);
  drive_room_bots(world);
}

void Arcade::start_match(World& world) {
  *world.edit_as<Room>(room_) = {.players = world.find(room_)->as<Room>().players,
                                 .bots = next_settings_.bots,
                                 .bot_speed_percent = next_settings_.bot_speed_percent};
  phase_began_ = world.moment().tick;
  contested_ = false;
  asteroids_.reset(world);
  for (const EntityId id : extra_lives_) world.remove(id);
  extra_lives_.clear();
  next_extra_life_ = next_extra_life_after(world);

  for (const Contender& contender : contenders_) {
    if (contender.room_bot) world.remove(contender.id);
  }
  std::erase_if(contenders_, [](const Contender& contender) { return contender.room_bot != nullptr; });
  for (int index = 0; index < next_settings_.bots; ++index) {
    const Random random({world.seed(), Random::key("room bot"), static_cast<std::uint64_t>(phase_began_ + index)});
    enter(world, {.index = index, .expected = next_settings_.bots, .loadout = index % figures_.models.size()},
          make_craft_ace(figures_, Skill::of(Skill::usual_reaction_ms, usual_craft_aim_error_mrad), random));
  }
}

void Arcade::play_lives(World& world) {
  const Moment moment = world.moment();
  for (Contender& contender : contenders_) {
    const Craft craft = world.find(contender.id)->as<Craft>();
    if (craft.alive) {
      if (config_.lethal && asteroids_.touches(world, craft.position)) take_life(world, contender, {});
    } else if (craft.lives > 0 && moment.tick - contender.changed_at >= ticks_in(craft_respawn_s, moment)) {
      place(world, contender, world.seed() + moment.tick);
    }
  }
}

void Arcade::offer_extra_lives(World& world) {
  const Tick tick = world.moment().tick;
  if (tick >= next_extra_life_) {
    next_extra_life_ = next_extra_life_after(world);
    if (extra_lives_.size() == most_extra_lives) {
      world.remove(extra_lives_.front());
      extra_lives_.erase(extra_lives_.begin());
    }
    Random random({world.seed(), Random::key("extra life's place"), static_cast<std::uint64_t>(tick)});
    const Prop life{figures_.random_place(random, figures_.start_radius_m)};
    if (const EntityId id = world.spawn(extra_life_type, &life)) extra_lives_.push_back(id);
  }
  std::erase_if(extra_lives_, [&](EntityId life) {
    const Vec3d position = world.find(life)->as<Prop>().position;
    EntityId taker;
    double nearest_m = 2 * figures_.radius_m;
    for (const Contender& contender : contenders_) {
      const auto& craft = world.find(contender.id)->as<Craft>();
      const double distance_m = length(craft.position - position);
      if (craft.alive && distance_m < nearest_m) nearest_m = distance_m, taker = contender.id;
    }
    if (!taker) return false;
    auto& craft = *world.edit_as<Craft>(taker);
    craft.lives = static_cast<std::uint8_t>(std::min(craft.lives + 1, most_lives));
    world.emit(taker, {life_gained});
    world.remove(life);
    return true;
  });
}

void Arcade::judge_match(World& world) {
  // The leader has the most lives. A rival is any enemy of it that has some left.
  const Moment moment = world.moment();
  const auto craft_of = [&](const Contender& contender) -> const Craft& {
    return world.find(contender.id)->as<Craft>();
  };
  const auto leader = std::max_element(contenders_.begin(), contenders_.end(),
                                       [&](auto& a, auto& b) { return craft_of(a).lives < craft_of(b).lives; });
  if (leader == contenders_.end()) return;
  int rival_lives = 0;
  Tick last_death = phase_began_;
  for (const Contender& other : contenders_) {
    if (!craft_of(other).alive) last_death = std::max(last_death, other.changed_at);
    if (other.id == leader->id || !are_enemies(leader->player.team, other.player.team)) continue;
    contested_ = true;
    rival_lives = std::max<int>(rival_lives, craft_of(other).lives);
  }
  const int leader_lives = craft_of(*leader).lives;
  const bool decided = rival_lives == 0 && (contested_ || leader_lives == 0) &&
                       moment.tick - last_death >= ticks_in(last_shots_s, moment);
  const bool out_of_time = contested_ && moment.tick - phase_began_ >= ticks_in(config_.match_s, moment);
  if (!decided && !out_of_time) return;

  auto& room = *world.edit_as<Room>(room_);
  room.winner = leader_lives > rival_lives ? leader->id : EntityId{};
  room.phase = room.winner ? Room::Phase::won : Room::Phase::drawn;
  phase_began_ = moment.tick;
  world.emit(room_, {match_ended, room.winner});
}

void Arcade::drive_room_bots(World& world) {
  if (world.find(room_)->as<Room>().bots == 0) return;
  bots_frame_.clear();
  for (const EntityView& entity : world.entities()) {
    if (entity.type == room_type) continue;
    bots_frame_.push_back(
        {entity, {entity.type == craft_type ? entity.as<Craft>().position : entity.as<Prop>().position}});
  }
  const Moment moment = world.moment();
  for (const Contender& contender : contenders_) {
    if (!contender.room_bot) continue;
    const auto self =
        std::find_if(bots_frame_.begin(), bots_frame_.end(), [&](auto& d) { return d.id == contender.id; });
    CraftInput input;
    contender.room_bot->act({bots_frame_, *self, moment.tick * double{moment.dt_s}, moment.dt_s}, &input);
    input.name = player_name("Bot " + std::to_string(contender.player.index + 1));
    auto& craft = *world.edit_as<Craft>(contender.id);
    hold_controls(craft, input);
    craft.bot_fires = input.fire > 0;
  }
}

}  // namespace fairshot::sim
