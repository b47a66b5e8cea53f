// Fairshot's C API (C99), for C and for bindings to other languages. These rules hold throughout:
//
// - A function that can fail returns `fairshot_result`, and takes a `fairshot_error*` last, which may be NULL.
// - Any other function, given NULL or a broken handle, does nothing and gives 0, NULL or its "none" value.
// - An argument that is refused changes nothing. Running out of memory, or an exception from a callback, breaks the
//   handle: every later call gives that same error, and the handle can only be destroyed.
// - Start each `_def` struct from its `fairshot_default_` function. What it points to is copied, except `user`.
// - Handles may be destroyed in any order, even from a callback. One that another still uses lives until that one goes.
// - Nothing is global. A handle, and those that it uses, belong to one thread at a time. A game may be shared.
// - Text is UTF-8 and ends in a zero. Units are metres, seconds and radians. Axes are right-handed with z up, and a
//   body looks along its +x.
#pragma once

#include "fairshot/c/basics.h"
#include "fairshot/c/client.h"
#include "fairshot/c/game.h"
#include "fairshot/c/history.h"
#include "fairshot/c/server.h"
#include "fairshot/c/session.h"
#include "fairshot/c/settings.h"
#include "fairshot/c/statistics.h"
#include "fairshot/c/step.h"
#include "fairshot/c/sweep.h"
#include "fairshot/c/transport.h"
#include "fairshot/c/world.h"
