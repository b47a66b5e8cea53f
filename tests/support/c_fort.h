// The fort is a small game that uses every feature of the library. This is its C99 form, and fort.hpp is its twin in
// C++.
#pragma once

#include "fairshot/fairshot.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { FORT_RUNNER, FORT_LIFT, FORT_BALL, FORT_GRENADE, FORT_DOOR, FORT_BOARD, FORT_ITEM };
/// The first five are also the kinds of round.
enum { FORT_BEAM, FORT_MISSILE, FORT_DISC, FORT_SWORD, FORT_BLAST, FORT_THROW, FORT_BLINK, FORT_RIDE };
enum { FORT_ORDERS, FORT_KILL_CAM };
enum { FORT_WALL_X_M = 50 };  ///< The wall is 0.25 m thick from here on.

typedef struct FortInput {
  float run;  ///< Along y, from -1 to 1.
  float turn_rad;
  fairshot_vec3f aim;
  fairshot_entity target;
  uint8_t move;  ///< What a press does.
  uint8_t presses;
  fairshot_bool blocks;
} FortInput;

typedef struct FortRunner {
  fairshot_vec3d position, seat;
  fairshot_vec3f velocity;
  fairshot_entity parent;
  float yaw_rad;
  int32_t wounds, items;
  fairshot_bool blocks;
} FortRunner;

/// A lift, a ball, a grenade, a door or an item.
typedef struct FortProp {
  fairshot_vec3d position;
  fairshot_vec3f velocity;
  int32_t fuse_ticks;
  fairshot_bool is_hidden;
} FortProp;

typedef struct FortOrder {
  FAIRSHOT_TEXT(9) name;  ///< To put on the board.
  uint8_t pauses;
} FortOrder;

typedef struct FortRow {
  FAIRSHOT_TEXT(9) name;
  int16_t client;
} FortRow;

typedef struct FortBoard {
  FAIRSHOT_LIST(FortRow, 4) rows;
  FAIRSHOT_LIST(double, 3) join_ticks;
} FortBoard;

/// `error` must outlive the game. It also receives the failure of any call that a callback makes.
fairshot_result create_c_fort(double playback_s, fairshot_game** game, fairshot_error* error);

#ifdef __cplusplus
}
#endif
