// The tutorial's duel with a bot, as a plug-in in C.
//
//   cc -O2 -shared -fPIC duel.c $(pkg-config --cflags fairshot-plugin) -lm -o libduel.so
//   fairshot verify --plugin ./libduel.so
#include <fairshot/c/playable.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
  fairshot_vec3f thrust, aim;
  uint8_t fire;  // Presses.
} Controls;

typedef struct {
  fairshot_vec3d position;
  fairshot_vec3f velocity;
  fairshot_vec3f thrust;  // The last controls, with which other clients carry it forward.
  uint8_t reload_ticks;
  int32_t hits_taken;
} Craft;

// One instance of the game, which is the `user` of every callback.
typedef struct {
  fairshot_playable* playable;
  fairshot_error error;
  double spacing_m;
} Duel;

static void check(Duel* duel, fairshot_result result) {
  if (result != FAIRSHOT_OK) fairshot_playable_fail(duel->playable, duel->error.message);
}

// The game

static void accelerate(double* position, float* velocity, float thrust, float dt_s) {
  *velocity += (thrust * 12 - *velocity) * dt_s;
  *position += *velocity * dt_s;
}

static void step_craft(void* user, fairshot_type_id type, const fairshot_moment* moment, fairshot_step* step,
                       const fairshot_step_item* items, size_t count) {
  (void)user, (void)type;
  for (const fairshot_step_item* item = items; item < items + count; ++item) {
    Craft* craft = item->state;
    const Controls* controls = item->input;
    if (controls != NULL) craft->thrust = controls->thrust;
    if (craft->reload_ticks > 0) --craft->reload_ticks;
    if (controls != NULL && controls->fire > 0 && craft->reload_ticks == 0) {
      const fairshot_shot shot = {
          .fraction = item->press_fraction - 1, .origin = craft->position, .velocity_mps = controls->aim};
      fairshot_step_fire(step, item, &shot, NULL);
      craft->reload_ticks = 6;
    }
    accelerate(&craft->position.x, &craft->velocity.x, craft->thrust.x, moment->dt_s);
    accelerate(&craft->position.y, &craft->velocity.y, craft->thrust.y, moment->dt_s);
    accelerate(&craft->position.z, &craft->velocity.z, craft->thrust.z, moment->dt_s);
  }
}

static uint8_t count_hit(void* user, fairshot_world* world, const fairshot_hit* hit, const void* judged_state) {
  (void)user, (void)judged_state;
  void* victim;
  if (fairshot_world_edit(world, hit->target, &victim, NULL) == FAIRSHOT_OK) ++((Craft*)victim)->hits_taken;
  return 0;
}

static fairshot_field_def ranged(const char* name, fairshot_member member, uint32_t offset, double min, double max) {
  fairshot_field_def field = fairshot_default_field_def(name, member, offset, FAIRSHOT_ROLE_NONE);
  field.min = min;
  field.max = max;
  return field;
}

static fairshot_game* create_game(Duel* duel) {
  fairshot_field_def input[] = {
      ranged("thrust", FAIRSHOT_MEMBER_VEC3F, offsetof(Controls, thrust), -1, 1),
      ranged("aim", FAIRSHOT_MEMBER_VEC3F, offsetof(Controls, aim), -1, 1),
      fairshot_default_field_def("fire", FAIRSHOT_MEMBER_U8, offsetof(Controls, fire), FAIRSHOT_ROLE_ACTION)};
  input[1].precision = 1e-4;
  fairshot_field_def state[] = {
      fairshot_default_field_def("position", FAIRSHOT_MEMBER_VEC3D, offsetof(Craft, position), FAIRSHOT_ROLE_POSITION),
      fairshot_default_field_def("velocity", FAIRSHOT_MEMBER_VEC3F, offsetof(Craft, velocity), FAIRSHOT_ROLE_VELOCITY),
      ranged("thrust", FAIRSHOT_MEMBER_VEC3F, offsetof(Craft, thrust), -1, 1),
      fairshot_default_field_def("reload_ticks", FAIRSHOT_MEMBER_U8, offsetof(Craft, reload_ticks), FAIRSHOT_ROLE_NONE),
      ranged("hits_taken", FAIRSHOT_MEMBER_I32, offsetof(Craft, hits_taken), 0, 1e6)};
  state[2].blend = FAIRSHOT_BLEND_SNAP;
  state[3].audience = FAIRSHOT_AUDIENCE_OWNER;
  state[4].blend = FAIRSHOT_BLEND_COUNT;

  const fairshot_part hull = fairshot_sphere(0, (fairshot_vec3f){0, 0, 0}, 0.5f);
  fairshot_type_def craft = fairshot_default_type_def("craft");
  craft.state = (fairshot_record){sizeof(Craft), NULL, state, 5};
  craft.hull = &hull;
  craft.part_count = 1;
  craft.step = step_craft;
  fairshot_round_def laser = fairshot_default_round_def("laser");
  laser.instant_range_m = 500;

  fairshot_game_def def = fairshot_default_game_def("duel");
  def.user = duel;
  def.input = (fairshot_record){sizeof(Controls), NULL, input, 3};
  def.types = &craft;
  def.rounds = &laser;
  def.type_count = def.round_count = 1;
  def.apply_hit = count_hit;
  fairshot_game* game;
  check(duel, fairshot_game_create(&def, &game, &duel->error));
  return game;
}

// The bot jinks at full thrust, and shoots at the nearest craft where it is drawn.

typedef struct {
  fairshot_random random;
  double shots_per_s, next_jink_s, next_shot_s;
} Ace;

static void* make_ace(void* user, size_t kind, fairshot_options* options, const fairshot_random* random) {
  (void)user, (void)kind;
  Ace* ace = malloc(sizeof *ace);
  if (ace != NULL) *ace = (Ace){*random, fairshot_options_get_number(options, "shots_per_s", 5, 0.1, 10), 0, 0};
  return ace;
}

static void destroy_ace(void* user, void* ace) {
  (void)user;
  free(ace);
}

static void play(void* user, void* bot, const fairshot_client* client, double now_s, void* input) {
  (void)user;
  Ace* ace = bot;
  Controls* controls = input;
  if (now_s >= ace->next_jink_s) {
    ace->next_jink_s = now_s + 0.3 + fairshot_random_uniform(&ace->random);
    const uint32_t corner = fairshot_random_below(&ace->random, 4);
    controls->thrust = (fairshot_vec3f){corner % 2 == 0 ? 1.0f : -1.0f, corner / 2 == 0 ? 1.0f : -1.0f, 0};
  }
  if (now_s < ace->next_shot_s) return;

  size_t count;
  const fairshot_drawn* frame = fairshot_client_get_frame(client, &count);
  fairshot_vec3d own = {0, 0, 0};
  for (size_t i = 0; i < count; ++i) {
    if (frame[i].entity.owner == fairshot_client_get_id(client)) own = frame[i].pose.position;
  }
  double nearest_m = HUGE_VAL;
  for (size_t i = 0; i < count; ++i) {
    const fairshot_vec3d place = frame[i].pose.position, line = {place.x - own.x, place.y - own.y, place.z - own.z};
    const double distance_m = sqrt(line.x * line.x + line.y * line.y + line.z * line.z);
    if (distance_m == 0 || distance_m >= nearest_m) continue;
    nearest_m = distance_m;
    const double scale = 1 / distance_m;
    controls->aim = (fairshot_vec3f){(float)(line.x * scale), (float)(line.y * scale), (float)(line.z * scale)};
    controls->fire = 1;
    ace->next_shot_s = now_s + 1 / ace->shots_per_s;
  }
}

// The match

static void seat(void* user, fairshot_world* world, const fairshot_player* player) {
  Duel* duel = user;
  const int column = player->index % 2, row = player->index / 2;
  const fairshot_vec3d in_line = {column * duel->spacing_m, row * duel->spacing_m, 0};
  const Craft craft = {.position = player->has_spawn ? player->spawn : in_line};
  check(duel, fairshot_world_spawn(world, 0, &craft, sizeof craft, player->client, NULL, &duel->error));
}

static void make_duel(void* user, const fairshot_match_setup* setup, fairshot_options* world,
                      fairshot_playable* playable) {
  (void)user, (void)setup;
  Duel* duel = malloc(sizeof *duel);
  if (duel == NULL) {
    fairshot_playable_fail(playable, "out of memory");
    return;
  }
  duel->playable = playable;
  duel->spacing_m = fairshot_options_get_number(world, "spacing_m", 30, 2, 200);

  fairshot_game* game = create_game(duel);
  fairshot_playable_def def = fairshot_default_playable_def(game);
  def.seat = seat;
  def.make_bot = make_ace;
  def.play = play;
  def.destroy_bot = destroy_ace;
  def.destroy = free;
  if (fairshot_playable_define(playable, &def, NULL) != FAIRSHOT_OK) free(duel);
  fairshot_game_destroy(game);
}

FAIRSHOT_C_PLUGIN(count) {
  static fairshot_maker_def maker;
  maker = fairshot_default_maker_def("duel");
  maker.make = make_duel;
  *count = 1;
  return &maker;
}
