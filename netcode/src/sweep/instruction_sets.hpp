// Include this before Highway. The first two sets would add compile time and no speed. The rest have vectors of no
// fixed size, which cannot be members of a struct; those processors use NEON or scalar code.
#pragma once

#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
