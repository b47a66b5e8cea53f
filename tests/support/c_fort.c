#include "c_fort.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FIELD(Struct, name, member, role) \
  fairshot_default_field_def(#name, FAIRSHOT_MEMBER_##member, offsetof(Struct, name), FAIRSHOT_ROLE_##role)

static fairshot_vec3f scaled(fairshot_vec3f v, float by) { return (fairshot_vec3f){v.x * by, v.y * by, v.z * by}; }

static void advance(fairshot_vec3d* position, fairshot_vec3f velocity, float dt_s) {
  const fairshot_vec3f move = scaled(velocity, dt_s);
  *position = (fairshot_vec3d){position->x + move.x, position->y + move.y, position->z + move.z};
}

static void act(fairshot_step* step, const fairshot_step_item* item, const FortInput* input, fairshot_error* error) {
  FortRunner* runner = item->state;
  if (input->move == FORT_THROW) {
    const FortProp grenade = {runner->position, scaled(input->aim, 12), 30, 0};
    fairshot_step_spawn(step, item, FORT_GRENADE, &grenade, sizeof grenade, error);
  } else if (input->move == FORT_BLINK) {
    runner->position.y += 4 * input->run;
    fairshot_step_teleport(step, item, error);
  } else if (input->move == FORT_RIDE) {
    fairshot_entity_view lift;
    fairshot_step_find(step, item, input->target, &lift);
    runner->parent = lift.id;
    runner->seat = (fairshot_vec3d){0, 0, 1};
  } else {
    const fairshot_shot shot = {input->move, 0, runner->position, scaled(input->aim, 60), input->target};
    fairshot_step_fire(step, item, &shot, error);
  }
}

static void step_runners(void* error, fairshot_type_id type, const fairshot_moment* moment, fairshot_step* step,
                         const fairshot_step_item* items, size_t count) {
  for (const fairshot_step_item* item = items; item < items + count; ++item) {
    FortRunner* runner = item->state;
    const FortInput* input = item->input;
    if (input != NULL) {
      runner->yaw_rad += input->turn_rad;
      runner->blocks = input->blocks;
      runner->velocity.y = 5 * input->run;
      if (input->presses > 0) act(step, item, input, error);
    }
    if (fairshot_entity_value(runner->parent) != 0) continue;
    size_t near_count;
    const fairshot_entity_view* nearby = fairshot_step_get_neighbours(step, item, 0.5f, &near_count);
    for (size_t i = 0; i < near_count; ++i) {
      if (nearby[i].type != type) continue;
      if ((((const FortRunner*)nearby[i].state)->position.y - runner->position.y) * runner->velocity.y > 0) {
        runner->velocity.y = 0;
      }
    }
    advance(&runner->position, runner->velocity, moment->dt_s);
    runner->velocity.x *= 0.75f;
  }
}

static void step_props(void* error, fairshot_type_id type, const fairshot_moment* moment, fairshot_step* step,
                       const fairshot_step_item* items, size_t count) {
  for (const fairshot_step_item* item = items; item < items + count; ++item) {
    FortProp* prop = item->state;
    advance(&prop->position, prop->velocity, moment->dt_s);
    if (type == FORT_GRENADE && --prop->fuse_ticks != 0) continue;
    size_t near_count;
    const fairshot_entity_view* nearby =
        fairshot_step_get_neighbours(step, item, type == FORT_BALL ? 0.5f : 3, &near_count);
    for (size_t i = 0; i < near_count; ++i) {
      if (nearby[i].type != FORT_RUNNER) continue;
      if (type == FORT_BALL) {
        prop->velocity.y = 2 * ((const FortRunner*)nearby[i].state)->velocity.y;
      } else {
        fairshot_step_push(step, item, nearby[i].id, &(fairshot_vec3f){30, 0, 0}, error);
      }
    }
    prop->velocity = scaled(prop->velocity, 0.875f);
    if (type == FORT_BALL) continue;
    fairshot_step_fire(step, item, &(fairshot_shot){.kind = FORT_BLAST, .origin = prop->position}, error);
    fairshot_step_remove(step, item, error);
  }
}

static void pose_shield(void* user, fairshot_type_id type, const fairshot_moment* moment, const void* state,
                        fairshot_part* parts, size_t count) {
  (void)user, (void)type, (void)moment;
  parts[count - 1].enabled = ((const FortRunner*)state)->blocks;
}

static float cast_wall(void* user, const fairshot_vec3d* from, const fairshot_vec3d* to) {
  (void)user;
  return from->x < FORT_WALL_X_M && to->x > FORT_WALL_X_M ? (float)((FORT_WALL_X_M - from->x) / (to->x - from->x)) : 1;
}

static void describe_wall(void* user, const fairshot_vec3d* point, const fairshot_vec3d* direction,
                          fairshot_surface* surface) {
  (void)user, (void)point;
  *surface = (fairshot_surface){{-1, 0, 0}, (float)(0.25 / direction->x)};
}

static void pick_up_items(void* error, fairshot_world* world) {
  size_t runner_count, item_count;
  for (size_t i = 0;; ++i) {
    const fairshot_entity_view* runners = fairshot_world_get_entities_of(world, FORT_RUNNER, &runner_count);
    if (i == runner_count) return;
    const fairshot_entity_view runner = runners[i];
    const fairshot_vec3d* centre = &((const FortRunner*)runner.state)->position;
    const fairshot_entity_view* items = fairshot_world_get_entities_near(world, FORT_ITEM, centre, 1, &item_count);
    void* state;
    if (item_count == 0 || fairshot_world_remove(world, items[0].id, error)) continue;
    if (!fairshot_world_edit(world, runner.id, &state, error)) ++((FortRunner*)state)->items;
  }
}

static uint8_t wound(void* error, fairshot_world* world, const fairshot_hit* hit, const void* judged_state) {
  (void)judged_state;
  fairshot_entity_view victim;
  void* state;
  if (!fairshot_world_find(world, hit->target, &victim) || victim.type != FORT_RUNNER || hit->part_id != 0) return 0;
  if (!fairshot_world_edit(world, hit->target, &state, error)) ++((FortRunner*)state)->wounds;
  return 1;
}

static void take_order(void* error, fairshot_world* world, const fairshot_message* message) {
  const FortOrder* order = message->bytes.data;
  if (order->pauses) fairshot_world_set_time_scale(world, 0, error);
  fairshot_world_broadcast(world, FORT_ORDERS, order, sizeof *order, error);
  size_t count;
  const fairshot_entity_view* boards = fairshot_world_get_entities_of(world, FORT_BOARD, &count);
  void* state;
  if (count == 0 || fairshot_world_edit(world, boards[0].id, &state, error)) return;
  FortBoard* board = state;
  if (board->rows.size < COUNT(board->rows.items)) {
    FortRow* row = &board->rows.items[board->rows.size++];
    row->name.size = order->name.size;
    memcpy(row->name.items, order->name.items, order->name.size);
    row->client = (int16_t)message->sender;
  }
  if (board->join_ticks.size < COUNT(board->join_ticks.items)) {
    board->join_ticks.items[board->join_ticks.size++] = (double)fairshot_world_get_moment(world).tick;
  }
}

static void resume(void* error, fairshot_world* world, double paused_s) {
  if (paused_s > 0.5) fairshot_world_set_time_scale(world, 1, error);
}

static void hide_items(void* user, const fairshot_world* world, fairshot_client_id viewer,
                       const fairshot_entity_view* entities, fairshot_bool* shown, size_t count) {
  (void)user, (void)world;
  for (size_t i = 0; i < count; ++i) {
    if (entities[i].type == FORT_ITEM && viewer != 0 && ((const FortProp*)entities[i].state)->is_hidden) shown[i] = 0;
  }
}

static void describe_rounds(fairshot_round_def* rounds) {
  static const char* const names[] = {"beam", "missile", "disc", "sword", "blast"};
  for (size_t i = 0; i < COUNT(names); ++i) rounds[i] = fairshot_default_round_def(names[i]);
  rounds[FORT_BEAM].instant_range_m = 100;
  rounds[FORT_BEAM].max_victims = 2;
  rounds[FORT_BEAM].penetration_m = 0.5f;
  rounds[FORT_MISSILE].announced = 1;
  rounds[FORT_MISSILE].blast_radius_m = 3;
  rounds[FORT_MISSILE].homing_radps = 4;
  rounds[FORT_DISC].bounces = 1;
  rounds[FORT_DISC].restitution = 0.5f;
  rounds[FORT_SWORD].instant_range_m = 3;
  rounds[FORT_SWORD].swing_half_angle_rad = 1;
  rounds[FORT_BLAST].lifetime_s = 0;
  rounds[FORT_BLAST].blast_radius_m = 3;
}

fairshot_result create_c_fort(double playback_s, fairshot_game** game, fairshot_error* error) {
  fairshot_field_def input[] = {FIELD(FortInput, run, F32, NONE),    FIELD(FortInput, turn_rad, F32, SUM),
                                FIELD(FortInput, aim, VEC3F, NONE),  FIELD(FortInput, target, ENTITY, NONE),
                                FIELD(FortInput, move, U8, NONE),    FIELD(FortInput, presses, U8, ACTION),
                                FIELD(FortInput, blocks, BOOL, NONE)};
  fairshot_field_def runner[] = {
      FIELD(FortRunner, position, VEC3D, POSITION), FIELD(FortRunner, seat, VEC3D, LOCAL_POSITION),
      FIELD(FortRunner, velocity, VEC3F, VELOCITY), FIELD(FortRunner, parent, ENTITY, PARENT),
      FIELD(FortRunner, yaw_rad, F32, NONE),        FIELD(FortRunner, wounds, I32, NONE),
      FIELD(FortRunner, items, I32, NONE),          FIELD(FortRunner, blocks, BOOL, NONE)};
  runner[5].blend = runner[6].blend = FAIRSHOT_BLEND_COUNT;
  const fairshot_field_def prop[] = {FIELD(FortProp, position, VEC3D, POSITION),
                                     FIELD(FortProp, velocity, VEC3F, VELOCITY), FIELD(FortProp, fuse_ticks, I32, NONE),
                                     FIELD(FortProp, is_hidden, BOOL, NONE)};
  const fairshot_field_def row[] = {FAIRSHOT_TEXT_FIELD("name", FortRow, name), FIELD(FortRow, client, I16, NONE)};
  const fairshot_field_def number = fairshot_default_field_def("", FAIRSHOT_MEMBER_F64, 0, FAIRSHOT_ROLE_NONE);
  const fairshot_field_def board[] = {FAIRSHOT_LIST_FIELD("rows", FortBoard, rows, row, COUNT(row)),
                                      FAIRSHOT_LIST_FIELD("join_ticks", FortBoard, join_ticks, &number, 1)};
  fairshot_field_def order[] = {FAIRSHOT_TEXT_FIELD("name", FortOrder, name), FIELD(FortOrder, pauses, U8, NONE)};
  order[1].max = 1;

  const fairshot_vec3f centre = {0, 0, 0};
  fairshot_part hull[] = {fairshot_sphere(0, centre, 0.5f),
                          fairshot_box(1, (fairshot_vec3f){-0.75f, 0, 0}, (fairshot_vec3f){0.125f, 1, 1})};
  hull[1].layers = 2;
  const fairshot_part leaf = fairshot_box(0, centre, (fairshot_vec3f){0.125f, 1, 1});

  static const char* const names[] = {"runner", "lift", "ball", "grenade", "door", "board", "item"};
  fairshot_type_def types[COUNT(names)];
  for (size_t i = 0; i < COUNT(names); ++i) {
    types[i] = fairshot_default_type_def(names[i]);
    types[i].state = (fairshot_record){sizeof(FortProp), NULL, prop, COUNT(prop)};
    types[i].relevance_m = i == FORT_BOARD ? 0 : 150;
  }
  types[FORT_RUNNER].state = (fairshot_record){sizeof(FortRunner), NULL, runner, COUNT(runner)};
  types[FORT_RUNNER].hull = hull;
  types[FORT_RUNNER].part_count = COUNT(hull);
  types[FORT_RUNNER].step = step_runners;
  types[FORT_RUNNER].pose_hull = pose_shield;
  types[FORT_RUNNER].articulated_radius_m = 2.25f;
  types[FORT_RUNNER].shield_layers = 2;
  types[FORT_RUNNER].spacing_m = 1;
  types[FORT_RUNNER].interaction = types[FORT_LIFT].interaction = FAIRSHOT_INTERACTION_NEIGHBOUR;
  types[FORT_BALL].step = types[FORT_GRENADE].step = step_props;
  types[FORT_BALL].interaction = FAIRSHOT_INTERACTION_SHARED;
  types[FORT_BALL].reach_m = 3;
  types[FORT_BALL].predict_within_m = 10;
  types[FORT_GRENADE].spawned_by_steps = 1;
  types[FORT_DOOR].hull = &leaf;
  types[FORT_DOOR].part_count = 1;
  types[FORT_DOOR].is_cover = 1;
  types[FORT_BOARD].state = (fairshot_record){sizeof(FortBoard), NULL, board, COUNT(board)};
  types[FORT_ITEM].sleeps = 1;

  fairshot_round_def rounds[FORT_BLAST + 1];
  describe_rounds(rounds);

  fairshot_channel_def channels[] = {fairshot_default_channel_def("orders"), fairshot_default_channel_def("kill-cam")};
  channels[FORT_ORDERS].message = (fairshot_record){sizeof(FortOrder), NULL, order, COUNT(order)};
  channels[FORT_ORDERS].priority = 1;
  channels[FORT_KILL_CAM].max_bytes = 1 << 16;
  channels[FORT_KILL_CAM].senders = FAIRSHOT_SENDERS_SERVER;

  fairshot_game_def def = fairshot_default_game_def("fort");
  def.input = (fairshot_record){sizeof(FortInput), NULL, input, COUNT(input)};
  def.types = types, def.type_count = COUNT(types);
  def.rounds = rounds, def.round_count = COUNT(rounds);
  def.channels = channels, def.channel_count = COUNT(channels);
  def.playback_s = playback_s;
  def.user = error;
  def.cast_world = cast_wall;
  def.surface_at = describe_wall;
  def.step_world = pick_up_items;
  def.apply_hit = wound;
  def.receive_message = take_order;
  def.while_paused = resume;
  def.select_visible = hide_items;
  return fairshot_game_create(&def, game, error);
}
