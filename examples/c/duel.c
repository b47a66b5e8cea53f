// Two runners dodge and shoot at each other over a 200 ms round trip that loses a fifth of its packets. The match is
// played twice: with lag compensation, and without. The exit status says whether compensation made the shots count.
//
//   cc duel.c $(pkg-config --cflags --libs fairshot) -o duel && ./duel
#include <fairshot/fairshot.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static fairshot_error error;

static void check(fairshot_result result) {
  if (result == FAIRSHOT_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(2);
}

// The game

typedef struct {
  fairshot_vec3d position;
  fairshot_vec3f velocity;
  int32_t wounds;
} Runner;

typedef struct {
  float strafe;        // -1 to 1.
  fairshot_vec3f aim;  // From the runner to its target.
  uint8_t fire;        // Presses.
} Controls;

// Runs on the server, and on each client to predict its own runner and carry the other on.
static void step_runners(void* user, fairshot_type_id type, const fairshot_moment* moment, fairshot_step* step,
                         const fairshot_step_item* items, size_t count) {
  (void)user, (void)type, (void)moment;
  for (size_t i = 0; i < count; ++i) {
    Runner* runner = items[i].state;
    const Controls* controls = items[i].input;
    if (controls == NULL) continue;
    runner->velocity.y = 5 * controls->strafe;
    if (controls->fire > 0) {
      // At the very frame that the player saw on pressing.
      const fairshot_shot shot = {
          .fraction = items[i].press_fraction - 1, .origin = runner->position, .velocity_mps = controls->aim};
      check(fairshot_step_fire(step, &items[i], &shot, &error));
    }
  }
  check(fairshot_step_coast(step, items, count, &error));
}

// Runs on the server only.
static uint8_t wound(void* user, fairshot_world* world, const fairshot_hit* hit, const void* judged_state) {
  (void)user, (void)judged_state;
  void* victim;
  check(fairshot_world_edit(world, hit->target, &victim, &error));
  ++((Runner*)victim)->wounds;
  return 0;
}

static fairshot_game* create_game(void) {
  fairshot_field_def state[] = {
      fairshot_default_field_def("position", FAIRSHOT_MEMBER_VEC3D, offsetof(Runner, position), FAIRSHOT_ROLE_POSITION),
      fairshot_default_field_def("velocity", FAIRSHOT_MEMBER_VEC3F, offsetof(Runner, velocity), FAIRSHOT_ROLE_VELOCITY),
      fairshot_default_field_def("wounds", FAIRSHOT_MEMBER_I32, offsetof(Runner, wounds), FAIRSHOT_ROLE_NONE)};
  state[2].blend = FAIRSHOT_BLEND_COUNT;
  fairshot_field_def input[] = {
      fairshot_default_field_def("strafe", FAIRSHOT_MEMBER_F32, offsetof(Controls, strafe), FAIRSHOT_ROLE_NONE),
      fairshot_default_field_def("aim", FAIRSHOT_MEMBER_VEC3F, offsetof(Controls, aim), FAIRSHOT_ROLE_NONE),
      fairshot_default_field_def("fire", FAIRSHOT_MEMBER_U8, offsetof(Controls, fire), FAIRSHOT_ROLE_ACTION)};
  // The server clamps inputs to their range, so no client can run faster.
  input[0].min = -1;
  input[0].max = 1;

  const fairshot_part body = fairshot_sphere(0, (fairshot_vec3f){0, 0, 0}, 0.4f);
  fairshot_type_def runner = fairshot_default_type_def("runner");
  runner.state = (fairshot_record){sizeof(Runner), NULL, state, 3};
  runner.hull = &body;
  runner.part_count = 1;
  runner.step = step_runners;

  fairshot_round_def beam = fairshot_default_round_def("beam");
  beam.instant_range_m = 100;

  fairshot_game_def def = fairshot_default_game_def("duel");
  def.input = (fairshot_record){sizeof(Controls), NULL, input, 3};
  def.types = &runner;
  def.type_count = 1;
  def.rounds = &beam;
  def.round_count = 1;
  def.apply_hit = wound;

  fairshot_game* game;
  check(fairshot_game_create(&def, &game, &error));
  return game;
}

// One direction of a bad network. A real game uses a session, or sockets of its own.

enum { FRAME_HZ = 60, DELAY_FRAMES = 6 };

typedef struct {
  size_t size;
  uint8_t bytes[FAIRSHOT_MAX_PACKET_BYTES];
} Packet;

// What is sent in a frame takes the place of what arrived in it.
typedef Packet Link[DELAY_FRAMES];

static void transmit(Packet* place, const void* bytes, size_t size, fairshot_random* random) {
  place->size = fairshot_random_uniform(random) < 0.2 ? 0 : size;
  if (place->size > 0) memcpy(place->bytes, bytes, size);
}

// The match

typedef struct {
  fairshot_client* client;
  fairshot_client_id seat;
  Controls controls;
  Link up, down;
} Player;

typedef struct {
  int seen, confirmed;  // Hits on the shooters' screens, and those of them that the server awarded.
  int wounds;           // In the server's world.
} Outcome;

// Aims at the other runner just where it is drawn.
static void steer(Player* player, int frame, int may_fire, fairshot_random* random) {
  size_t count;
  const fairshot_drawn* drawn = fairshot_client_get_frame(player->client, &count);
  if (count < 2) return;
  const int own = drawn[0].entity.owner == player->seat ? 0 : 1;
  const fairshot_vec3d from = drawn[own].pose.position, to = drawn[1 - own].pose.position;
  player->controls.aim = (fairshot_vec3f){(float)(to.x - from.x), (float)(to.y - from.y), 0};
  player->controls.fire = may_fire && frame % 10 == 0;
  if (frame % 45 == 0) player->controls.strafe = fairshot_random_below(random, 2) ? 1.0f : -1.0f;
}

static Outcome play(const fairshot_game* game, int policy) {
  const fairshot_setting setting = {"policy", policy};
  fairshot_server_def def = fairshot_default_server_def();
  def.settings = &setting;
  def.setting_count = 1;
  fairshot_server* server;
  check(fairshot_server_create(game, &def, &server, &error));
  fairshot_world* world = fairshot_server_get_world(server);

  Player players[2] = {{0}, {0}};
  for (int i = 0; i < 2; ++i) {
    const Runner runner = {{30.0 * i, 0, 0}, {0, 0, 0}, 0};
    check(fairshot_client_create(game, NULL, &players[i].client, &error));
    check(fairshot_server_add_client(server, &players[i].seat, &error));
    check(fairshot_world_spawn(world, 0, &runner, sizeof runner, players[i].seat, NULL, &error));
  }

  Outcome outcome = {0, 0, 0};
  fairshot_random random = fairshot_random_from(NULL, 0);
  size_t count;
  for (int frame = 0; frame < 24 * FRAME_HZ; ++frame) {
    const double now_s = (double)frame / FRAME_HZ;
    const int slot = frame % DELAY_FRAMES;
    for (Player* player = players; player < players + 2; ++player) {
      Packet *up = &player->up[slot], *down = &player->down[slot];
      if (up->size > 0) check(fairshot_server_receive(server, player->seat, up->bytes, up->size, now_s, &error));
      if (down->size > 0) check(fairshot_client_receive(player->client, down->bytes, down->size, now_s, &error));
      down->size = 0;

      // The last two seconds let every answer come back.
      steer(player, frame, now_s >= 2 && now_s < 22, &random);
      check(fairshot_client_update(player->client, now_s, &player->controls, sizeof(Controls), NULL, &error));
      const void* bytes = fairshot_client_get_outgoing(player->client, &count);
      transmit(up, bytes, count, &random);

      const fairshot_hit_event* hits = fairshot_client_get_hits(player->client, &count);
      for (size_t i = 0; i < count; ++i) {
        outcome.seen += hits[i].verdict == FAIRSHOT_VERDICT_PREDICTED;
        outcome.confirmed += hits[i].verdict == FAIRSHOT_VERDICT_CONFIRMED && hits[i].was_predicted;
      }
    }

    check(fairshot_server_update(server, now_s, NULL, &error));
    const fairshot_client_bytes* packets = fairshot_server_get_outgoing(server, &count);
    for (size_t i = 0; i < count; ++i) {
      transmit(&players[packets[i].client].down[slot], packets[i].bytes.data, packets[i].bytes.size, &random);
    }
  }

  const fairshot_entity_view* runners = fairshot_world_get_entities(world, &count);
  for (size_t i = 0; i < count; ++i) outcome.wounds += ((const Runner*)runners[i].state)->wounds;
  printf("%-11s  %3d hits seen, %3d confirmed, %3d wounds, round trip %.0f ms\n", fairshot_policy_name(policy),
         outcome.seen, outcome.confirmed, outcome.wounds,
         fairshot_client_get_statistics(players[0].client).connection.rtt_ms);

  for (int i = 0; i < 2; ++i) fairshot_client_destroy(players[i].client);
  fairshot_server_destroy(server);
  return outcome;
}

int main(void) {
  check(fairshot_check_abi(FAIRSHOT_ABI_VERSION, &error));
  fairshot_game* game = create_game();
  const Outcome with = play(game, FAIRSHOT_POLICY_RECONSTRUCT), without = play(game, FAIRSHOT_POLICY_NONE);
  fairshot_game_destroy(game);

  const int fair = with.seen >= 200 && with.confirmed >= 0.98 * with.seen && with.wounds == with.confirmed;
  return fair && without.confirmed < 0.5 * without.seen ? 0 : 1;
}
