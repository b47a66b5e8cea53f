#include "c_yard.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FIELD(Struct, name, member, role) \
  fairshot_default_field_def(#name, FAIRSHOT_MEMBER_##member, offsetof(Struct, name), FAIRSHOT_ROLE_##role)

static fairshot_vec3f scaled(fairshot_vec3f v, float by) { return (fairshot_vec3f){v.x * by, v.y * by, v.z * by}; }

static void advance(fairshot_vec3d* position, fairshot_vec3f velocity, float dt_s) {
  const fairshot_vec3f move = scaled(velocity, dt_s);
  *position = (fairshot_vec3d){position->x + move.x, position->y + move.y, position->z + move.z};
}

static void act(fairshot_step* step, const fairshot_step_item* item, const YardInput* input, fairshot_error* error) {
  YardRunner* runner = item->state;
  if (input->move == YARD_THROW) {
    const YardProp grenade = {runner->position, scaled(input->aim, 12), 30, 0};
    fairshot_step_spawn(step, item, YARD_GRENADE, &grenade, sizeof grenade, error);
  } else if (input->move == YARD_BLINK) {
    runner->position.y += 4 * input->run;
    fairshot_step_teleport(step, item, error);
  } else if (input->move == YARD_RIDE) {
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
    YardRunner* runner = item->state;
    const YardInput* input = item->input;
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
      if ((((const YardRunner*)nearby[i].state)->position.y - runner->position.y) * runner->velocity.y > 0) {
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
    YardProp* prop = item->state;
    advance(&prop->position, prop->velocity, moment->dt_s);
    if (type == YARD_GRENADE && --prop->fuse_ticks != 0) continue;
    size_t near_count;
    const fairshot_entity_view* nearby =
        fairshot_step_get_neighbours(step, item, type == YARD_BALL ? 0.5f : 3, &near_count);
    for (size_t i = 0; i < near_count; ++i) {
      if (nearby[i].type != YARD_RUNNER) continue;
      if (type == YARD_BALL) {
        prop->velocity.y = 2 * ((const YardRunner*)nearby[i].state)->velocity.y;
      } else {
        fairshot_step_push(step, item, nearby[i].id, &(fairshot_vec3f){30, 0, 0}, error);
      }
    }
    prop->velocity = scaled(prop->velocity, 0.875f);
    if (type == YARD_BALL) continue;
    fairshot_step_fire(step, item, &(fairshot_shot){.kind = YARD_BLAST, .origin = prop->position}, error);
    fairshot_step_remove(step, item, error);
  }
}

static void pose_shield(void* user, fairshot_type_id type, const fairshot_moment* moment, const void* state,
                        fairshot_part* parts, size_t count) {
  (void)user, (void)type, (void)moment;
  parts[count - 1].enabled = ((const YardRunner*)state)->blocks;
}

static float cast_wall(void* user, const fairshot_vec3d* from, const fairshot_vec3d* to) {
  (void)user;
  return from->x < YARD_WALL_X_M && to->x > YARD_WALL_X_M ? (float)((YARD_WALL_X_M - from->x) / (to->x - from->x)) : 1;
}

static void describe_wall(void* user, const fairshot_vec3d* point, const fairshot_vec3d* direction,
                          fairshot_surface* surface) {
  (void)user, (void)point;
  *surface = (fairshot_surface){{-1, 0, 0}, (float)(0.25 / direction->x)};
}

static void pick_up_items(void* error, fairshot_world* world) {
  size_t runner_count, item_count;
  for (size_t i = 0;; ++i) {
    const fairshot_entity_view* runners = fairshot_world_get_entities_of(world, YARD_RUNNER, &runner_count);
    if (i == runner_count) return;
    const fairshot_entity_view runner = runners[i];
    const fairshot_vec3d* centre = &((const YardRunner*)runner.state)->position;
    const fairshot_entity_view* items = fairshot_world_get_entities_near(world, YARD_ITEM, centre, 1, &item_count);
    void* state;
    if (item_count == 0 || fairshot_world_remove(world, items[0].id, error)) continue;
    if (!fairshot_world_edit(world, runner.id, &state, error)) ++((YardRunner*)state)->items;
  }
}

static uint8_t wound(void* error, fairshot_world* world, const fairshot_hit* hit, const void* judged_state) {
  (void)judged_state;
  fairshot_entity_view victim;
  void* state;
  if (!fairshot_world_find(world, hit->target, &victim) || victim.type != YARD_RUNNER || hit->part_id != 0) return 0;
  if (!fairshot_world_edit(world, hit->target, &state, error)) ++((YardRunner*)state)->wounds;
  return 1;
}

static void take_order(void* error, fairshot_world* world, const fairshot_message* message) {
  const YardOrder* order = message->bytes.data;
  if (order->pauses) fairshot_world_set_time_scale(world, 0, error);
  fairshot_world_broadcast(world, YARD_ORDERS, order, sizeof *order, error);
  size_t count;
  const fairshot_entity_view* boards = fairshot_world_get_entities_of(world, YARD_BOARD, &count);
  void* state;
  if (count == 0 || fairshot_world_edit(world, boards[0].id, &state, error)) return;
  YardBoard* board = state;
  if (board->rows.size < COUNT(board->rows.items)) {
    YardRow* row = &board->rows.items[board->rows.size++];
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
    if (entities[i].type == YARD_ITEM && viewer != 0 && ((const YardProp*)entities[i].state)->is_hidden) shown[i] = 0;
  }
}

static void describe_rounds(fairshot_round_def* rounds) {
  static const char* const names[] = {"beam", "missile", "disc", "sword", "blast"};
  for (size_t i = 0; i < COUNT(names); ++i) rounds[i] = fairshot_default_round_def(names[i]);
  rounds[YARD_BEAM].instant_range_m = 100;
  rounds[YARD_BEAM].max_victims = 2;
  rounds[YARD_BEAM].penetration_m = 0.5f;
  rounds[YARD_MISSILE].announced = 1;
  rounds[YARD_MISSILE].blast_radius_m = 3;
  rounds[YARD_MISSILE].homing_radps = 4;
  rounds[YARD_DISC].bounces = 1;
  rounds[YARD_DISC].restitution = 0.5f;
  rounds[YARD_SWORD].instant_range_m = 3;
  rounds[YARD_SWORD].swing_half_angle_rad = 1;
  rounds[YARD_BLAST].lifetime_s = 0;
  rounds[YARD_BLAST].blast_radius_m = 3;
}

fairshot_result create_c_yard(double playback_s, fairshot_game** game, fairshot_error* error) {
  fairshot_field_def input[] = {FIELD(YardInput, run, F32, NONE),    FIELD(YardInput, turn_rad, F32, SUM),
                                FIELD(YardInput, aim, VEC3F, NONE),  FIELD(YardInput, target, ENTITY, NONE),
                                FIELD(YardInput, move, U8, NONE),    FIELD(YardInput, presses, U8, ACTION),
                                FIELD(YardInput, blocks, BOOL, NONE)};
  fairshot_field_def runner[] = {
      FIELD(YardRunner, position, VEC3D, POSITION), FIELD(YardRunner, seat, VEC3D, LOCAL_POSITION),
      FIELD(YardRunner, velocity, VEC3F, VELOCITY), FIELD(YardRunner, parent, ENTITY, PARENT),
      FIELD(YardRunner, yaw_rad, F32, NONE),        FIELD(YardRunner, wounds, I32, NONE),
      FIELD(YardRunner, items, I32, NONE),          FIELD(YardRunner, blocks, BOOL, NONE)};
  runner[5].blend = runner[6].blend = FAIRSHOT_BLEND_COUNT;
  const fairshot_field_def prop[] = {FIELD(YardProp, position, VEC3D, POSITION),
                                     FIELD(YardProp, velocity, VEC3F, VELOCITY), FIELD(YardProp, fuse_ticks, I32, NONE),
                                     FIELD(YardProp, is_hidden, BOOL, NONE)};
  const fairshot_field_def row[] = {FAIRSHOT_TEXT_FIELD("name", YardRow, name), FIELD(YardRow, client, I16, NONE)};
  const fairshot_field_def number = fairshot_default_field_def("", FAIRSHOT_MEMBER_F64, 0, FAIRSHOT_ROLE_NONE);
  const fairshot_field_def board[] = {FAIRSHOT_LIST_FIELD("rows", YardBoard, rows, row, COUNT(row)),
                                      FAIRSHOT_LIST_FIELD("join_ticks", YardBoard, join_ticks, &number, 1)};
  fairshot_field_def order[] = {FAIRSHOT_TEXT_FIELD("name", YardOrder, name), FIELD(YardOrder, pauses, U8, NONE)};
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
    types[i].state = (fairshot_record){sizeof(YardProp), NULL, prop, COUNT(prop)};
    types[i].relevance_m = i == YARD_BOARD ? 0 : 150;
  }
  types[YARD_RUNNER].state = (fairshot_record){sizeof(YardRunner), NULL, runner, COUNT(runner)};
  types[YARD_RUNNER].hull = hull;
  types[YARD_RUNNER].part_count = COUNT(hull);
  types[YARD_RUNNER].step = step_runners;
  types[YARD_RUNNER].pose_hull = pose_shield;
  types[YARD_RUNNER].articulated_radius_m = 2.25f;
  types[YARD_RUNNER].shield_layers = 2;
  types[YARD_RUNNER].spacing_m = 1;
  types[YARD_RUNNER].interaction = types[YARD_LIFT].interaction = FAIRSHOT_INTERACTION_NEIGHBOUR;
  types[YARD_BALL].step = types[YARD_GRENADE].step = step_props;
  types[YARD_BALL].interaction = FAIRSHOT_INTERACTION_SHARED;
  types[YARD_BALL].reach_m = 3;
  types[YARD_BALL].predict_within_m = 10;
  types[YARD_GRENADE].spawned_by_steps = 1;
  types[YARD_DOOR].hull = &leaf;
  types[YARD_DOOR].part_count = 1;
  types[YARD_DOOR].is_cover = 1;
  types[YARD_BOARD].state = (fairshot_record){sizeof(YardBoard), NULL, board, COUNT(board)};
  types[YARD_ITEM].sleeps = 1;

  fairshot_round_def rounds[YARD_BLAST + 1];
  describe_rounds(rounds);

  fairshot_channel_def channels[] = {fairshot_default_channel_def("orders"), fairshot_default_channel_def("kill-cam")};
  channels[YARD_ORDERS].message = (fairshot_record){sizeof(YardOrder), NULL, order, COUNT(order)};
  channels[YARD_ORDERS].priority = 1;
  channels[YARD_KILL_CAM].max_bytes = 1 << 16;
  channels[YARD_KILL_CAM].senders = FAIRSHOT_SENDERS_SERVER;

  fairshot_game_def def = fairshot_default_game_def("yard");
  def.input = (fairshot_record){sizeof(YardInput), NULL, input, COUNT(input)};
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
