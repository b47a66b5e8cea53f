/* Marks what the library exports. Everything else in it is hidden. */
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
