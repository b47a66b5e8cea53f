// The libraries that have a C API, and where the generator reads and writes each one's files.

/**
 * `templates` become C headers in `include`/fairshot/c, from the C++ headers there that match `cppHeaders`. The glue
 * goes into `sources`, is named after `prefix`, and includes `twinsNeed` and `functionsNeed`. `sizeOf` gives sizes.
 * The C# for all that `cHeader` adds to the libraries above it goes into `csharp.folder`.
 */
export const libraries = [
  {
    templates: "bindings/c",
    include: "netcode/include",
    cppHeaders: /\.hpp$/,
    sources: "netcode/src/c",
    prefix: "generated",
    twinsNeed: ["c/twin.hpp"],
    functionsNeed: ["c/client.hpp", "c/history.hpp", "c/playback.hpp", "c/server.hpp"],
    sizeOf: "fairshot_size_of",
    cHeader: "fairshot/fairshot.h",
    csharp: { folder: "bindings/csharp/Runtime/Generated", namespace: "Fairshot", native: "Native", hasHandles: true },
  },
  {
    templates: "bindings/c/testing",
    include: "netcode/testing/include",
    cppHeaders: /^(controls|playable)\.hpp$/,
    sources: "netcode/testing/c",
    prefix: "generated_testing",
    twinsNeed: ["c/definition.hpp", "fairshot/c/command.h", "fairshot/controls.hpp"],
    functionsNeed: ["c/generated_testing_twins.hpp"],
    sizeOf: "fairshot_testing_size_of",
    cHeader: "fairshot/c/command.h",
    csharp: { folder: "bindings/csharp/Testing~/Generated", namespace: "Fairshot.Testing", native: "HarnessNative" },
  },
];
