// Errors, the ABI's version, ids, vectors, hooks and random streams. fairshot.h gives the conventions.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "fairshot/export.h"

#ifdef __cplusplus
#define FAIRSHOT_C_API extern "C" FAIRSHOT_API
#else
#define FAIRSHOT_C_API FAIRSHOT_API
#endif

/// One byte that holds 0 or 1.
typedef uint8_t fairshot_bool;

typedef int32_t fairshot_result;
enum {
  FAIRSHOT_OK = 0,
  FAIRSHOT_INVALID_ARGUMENT = 1,  ///< NULL, out of range, or malformed.
  FAIRSHOT_NOT_FOUND = 2,         ///< There is no such entity, seat, room or setting.
  FAIRSHOT_FULL = 3,              ///< There is no free seat or entity slot, or a queue or buffer is full.
  FAIRSHOT_BUSY = 4,              ///< The call is not allowed from within this callback.
  FAIRSHOT_NETWORK_FAILED = 5,    ///< A socket could not be opened as asked.
  FAIRSHOT_WRONG_ABI = 6,
  FAIRSHOT_OUT_OF_MEMORY = 7,    ///< Breaks the handle.
  FAIRSHOT_CALLBACK_FAILED = 8,  ///< A callback threw, or returned malformed data. Breaks the handle.
  FAIRSHOT_INVARIANT_BROKEN = 9  ///< Validation found a fault in the library, or damaged memory.
};

/// It is written only on failure, so one instance can be shared by a series of calls.
typedef struct fairshot_error {
  fairshot_result code;
  char message[508];  ///< Names the function and the cause, for a developer.
} fairshot_error;

/// Changes whenever a struct's layout, a constant or a function's signature does.
#define FAIRSHOT_ABI_VERSION 2u

/// Call it first, with the `FAIRSHOT_ABI_VERSION` that the caller was built for.
FAIRSHOT_C_API fairshot_result fairshot_check_abi(uint32_t version, fairshot_error* error);
/// Returns the size of a struct such as "fairshot_hit", so that a binding can check its own layout. Returns 0 for an
/// unknown name.
FAIRSHOT_C_API size_t fairshot_size_of(const char* struct_name);

enum {
  FAIRSHOT_PROTOCOL_VERSION = 2,  ///< Changes whenever two builds could no longer play together.
  FAIRSHOT_MAX_PACKET_BYTES = 1200,
  FAIRSHOT_PACKET_OVERHEAD_BYTES = 56,  ///< What IPv4, UDP, ENet and encryption add to each packet.
  FAIRSHOT_MAX_MESSAGE_BYTES = 400,
  FAIRSHOT_MAX_CLIENTS = 1024,
  FAIRSHOT_MAX_ENTITIES = 65535,
  FAIRSHOT_NO_CLIENT = 0xffff
};

/// Step `t` turns the state of tick `t - 1` into that of tick `t`. A fraction within it runs from 0 to 1.
typedef int64_t fairshot_tick;
/// Index into `fairshot_game_def.types`.
typedef uint8_t fairshot_type_id;
/// Index into `fairshot_game_def.rounds`.
typedef uint8_t fairshot_round_kind_id;
/// A client's slot (its "seat") on a server, counted from 0, or `FAIRSHOT_NO_CLIENT`. The id is reused after the client
/// leaves.
typedef uint16_t fairshot_client_id;

/// A generational id, which is the same on the server and on every client. Once its entity is removed, it matches no
/// other. All zeros mean no entity.
typedef struct fairshot_entity {
  uint16_t slot;
  uint16_t generation;
} fairshot_entity;

/// Packs the id into one number, to compare or to use as a map key. Returns 0 for no entity.
FAIRSHOT_C_API uint32_t fairshot_entity_value(fairshot_entity entity);

/// Identifies a round (a projectile or hitscan shot) or an effect. Client and server derive the same key independently.
typedef struct fairshot_key {
  fairshot_entity entity;  ///< The shooter, or the source of an effect.
  fairshot_tick tick;      ///< The step that made it.
  uint8_t index;           ///< Its order among the entity's rounds, or effects, of that step.
} fairshot_key;

typedef struct fairshot_bytes {
  const void* data;
  size_t size;
} fairshot_bytes;

typedef struct fairshot_vec3f {
  float x, y, z;
} fairshot_vec3f;

typedef struct fairshot_vec3d {
  double x, y, z;
} fairshot_vec3d;

/// A unit quaternion that rotates from body space to world space. The identity is {0, 0, 0, 1}.
typedef struct fairshot_quat {
  float x, y, z, w;
} fairshot_quat;

typedef struct fairshot_pose {
  fairshot_vec3d position;
  fairshot_quat orientation;
} fairshot_pose;

/// Leave the struct zeroed to use the system allocator and log nothing. `user` must outlive the handle.
typedef struct fairshot_hooks {
  void* user;
  /// Allocates everything that a handle stores during play. Return NULL when out of memory. Set both `allocate` and
  /// `deallocate`, or neither.
  void* (*allocate)(void* user, size_t size, size_t alignment);
  void (*deallocate)(void* user, void* block, size_t size, size_t alignment);
  /// Called when play degrades or a peer misbehaves. `line` is valid during the call.
  void (*log)(void* user, const char* line);
} fairshot_hooks;

/// A deterministic random stream, which is the same on every machine. It is not cryptographically secure.
typedef struct fairshot_random {
  uint64_t state;
} fairshot_random;

/// Seeds a stream from a list of keys.
FAIRSHOT_C_API fairshot_random fairshot_random_from(const uint64_t* keys, size_t count);
/// Hashes the name of a purpose, such as "dispersion", into a key.
FAIRSHOT_C_API uint64_t fairshot_random_key(const char* purpose);
FAIRSHOT_C_API uint64_t fairshot_random_next(fairshot_random* random);
/// Returns a uniform value in [0, 1).
FAIRSHOT_C_API double fairshot_random_uniform(fairshot_random* random);
/// Returns a uniform integer in [0, count).
FAIRSHOT_C_API uint32_t fairshot_random_below(fairshot_random* random, uint32_t count);
/// Returns a normally distributed value with mean 0 and standard deviation 1.
FAIRSHOT_C_API double fairshot_random_normal(fairshot_random* random);
