// Fairshot's C API (C99), for C and for bindings to other languages. These rules hold throughout:
//
// - A function that can fail returns `fairshot_result`, and takes a `fairshot_error*` last, which may be NULL.
// - Any other function, given NULL or a broken handle, does nothing and returns 0, NULL or its "none" value.
// - A call that rejects an argument changes nothing. Running out of memory, or an exception from a callback, breaks the
//   handle: every later call returns the same error, and the handle can only be destroyed.
// - Initialise each `_def` struct with its `fairshot_default_` function. The library copies the data that the struct
//   points to, except for `user`. A `_def` starts with its size, so a later release can add members at its end and
//   still run a program that was built without them.
// - Handles may be destroyed in any order, even from a callback. A handle that another still uses stays alive until
//   that one is destroyed too.
// - There is no global state. Use a handle, and the handles that it uses, from one thread at a time. A game may be
//   shared.
// - Strings are null-terminated UTF-8. Units are metres, seconds and radians. Axes are right-handed with z up, and a
//   body looks along its +x.
#pragma once

#include "fairshot/c/basics.h"
#include "fairshot/c/client.h"
#include "fairshot/c/fairness.h"
#include "fairshot/c/game.h"
#include "fairshot/c/history.h"
#include "fairshot/c/playback.h"
#include "fairshot/c/server.h"
#include "fairshot/c/session.h"
#include "fairshot/c/settings.h"
#include "fairshot/c/statistics.h"
#include "fairshot/c/step.h"
#include "fairshot/c/sweep.h"
#include "fairshot/c/transport.h"
#include "fairshot/c/world.h"
