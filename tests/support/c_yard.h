// The yard is a small game that uses every feature of the library. This is its C99 form, and yard.hpp is its twin in
// C++.
#pragma once

#include "fairshot/fairshot.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { YARD_RUNNER, YARD_LIFT, YARD_BALL, YARD_GRENADE, YARD_DOOR, YARD_BOARD, YARD_ITEM };
/// The first five are also the kinds of round.
enum { YARD_BEAM, YARD_MISSILE, YARD_DISC, YARD_SWORD, YARD_BLAST, YARD_THROW, YARD_BLINK, YARD_RIDE };
enum { YARD_ORDERS, YARD_KILL_CAM };
enum { YARD_WALL_X_M = 50 };  ///< The wall is 0.25 m thick from here on.

typedef struct YardInput {
  float run;  ///< Along y, from -1 to 1.
  float turn_rad;
  fairshot_vec3f aim;
  fairshot_entity target;
  uint8_t move;  ///< What a press does.
  uint8_t presses;
  fairshot_bool blocks;
} YardInput;

typedef struct YardRunner {
  fairshot_vec3d position, seat;
  fairshot_vec3f velocity;
  fairshot_entity parent;
  float yaw_rad;
  int32_t wounds, items;
  fairshot_bool blocks;
} YardRunner;

/// A lift, a ball, a grenade, a door or an item.
typedef struct YardProp {
  fairshot_vec3d position;
  fairshot_vec3f velocity;
  int32_t fuse_ticks;
  fairshot_bool is_hidden;
} YardProp;

typedef struct YardOrder {
  FAIRSHOT_TEXT(9) name;  ///< To put on the board.
  uint8_t pauses;
} YardOrder;

typedef struct YardRow {
  FAIRSHOT_TEXT(9) name;
  int16_t client;
} YardRow;

typedef struct YardBoard {
  FAIRSHOT_LIST(YardRow, 4) rows;
  FAIRSHOT_LIST(double, 3) join_ticks;
} YardBoard;

/// `error` must outlive the game. It also receives the failure of any call that a callback makes.
fairshot_result create_c_yard(double playback_s, fairshot_game** game, fairshot_error* error);

#ifdef __cplusplus
}
#endif
