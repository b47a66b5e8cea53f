/* FAIRSHOT_API marks what the library exports, and FAIRSHOT_HIDDEN the private parts of an exported class. On Windows,
   a user of the DLL defines FAIRSHOT_DLL, which the CMake target and the pkg-config file do. */
#pragma once

#if !defined(_WIN32)
#define FAIRSHOT_API __attribute__((visibility("default")))
#elif defined(FAIRSHOT_BUILDING_DLL)
#define FAIRSHOT_API __declspec(dllexport)
#elif defined(FAIRSHOT_DLL)
#define FAIRSHOT_API __declspec(dllimport)
#else
#define FAIRSHOT_API
#endif

#if !defined(_WIN32)
#define FAIRSHOT_HIDDEN __attribute__((visibility("hidden")))
#else
#define FAIRSHOT_HIDDEN
#endif
