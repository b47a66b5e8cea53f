using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Fairshot.Testing
{
    /// <summary>The C API of the harness as it is. Its library also has the rest of the C API, and takes the place of
    /// the one that a game ships, so that the harness's handles meet only the code that made them.</summary>
    public static unsafe partial class HarnessNative
    {
        const string Library = "fairshot_command";
        static bool isLoaded;

        /// <summary>Loads the library that was installed with the command.</summary>
        public static void Load()
        {
            if (isLoaded) return;
            if (Native.IsLoaded)
            {
                throw Refusal("call Harness.Run before anything else in Fairshot, and make games only in a GameMaker");
            }
            string prefix = Path.GetDirectoryName(Path.GetDirectoryName(FindCommand()));
            string library = Path.Combine(prefix, "lib/fairshot/libfairshot_command.so");
            if (!File.Exists(library)) throw Refusal($"{library} is missing: build and install it with the command");
            Redirect(library);
            Native.CheckAbi();
            CheckSizes();
            isLoaded = true;
        }

        /// <summary>Its real path, past any symbolic link.</summary>
        static string FindCommand()
        {
            string named = Environment.GetEnvironmentVariable("FAIRSHOT");
            if (!string.IsNullOrEmpty(named))
            {
                return RealFile(named) ?? throw Refusal($"FAIRSHOT is {named}, which is not a file");
            }
            foreach (string folder in (Environment.GetEnvironmentVariable("PATH") ?? "").Split(':'))
            {
                if (RealFile(Path.Combine(folder, "fairshot")) is string found) return found;
            }
            throw Refusal("the harness is not installed: put the fairshot command on the PATH, or set FAIRSHOT to it");
        }

        static string RealFile(string path)
        {
            const int MaxPathBytes = 4096;
            byte* real = stackalloc byte[MaxPathBytes];
            return File.Exists(path) && realpath(Utf8.Encode(path), real) != null ? Utf8.Decode(real) : null;
        }

        static void CheckSize(string name, int bytes)
        {
            fixed (byte* text = Utf8.Encode(name))
            {
                Native.CompareSizes(name, bytes, (int)fairshot_testing_size_of(text));
            }
        }

        static FairshotException Refusal(string why) => new FairshotException(Result.NotFound, why);

        [DllImport("libc")]
        static extern byte* realpath(byte[] path, byte* real);

#if NET
        internal const string Runtime = "dotnet";

        static void Redirect(string library)
        {
            IntPtr loaded = NativeLibrary.Load(library);
            DllImportResolver resolve =
                (name, _, _) => name == Library || name == Native.Library ? loaded : IntPtr.Zero;
            NativeLibrary.SetDllImportResolver(typeof(Native).Assembly, resolve);
            NativeLibrary.SetDllImportResolver(typeof(HarnessNative).Assembly, resolve);
        }
#else
        internal const string Runtime = "mono";

        static void Redirect(string library)
        {
            foreach (string name in new[] { Library, Native.Library })
            {
                mono_dllmap_insert(IntPtr.Zero, Utf8.Encode(name), null, Utf8.Encode(library), null);
            }
        }

        [DllImport("__Internal")]
        static extern void mono_dllmap_insert(IntPtr image, byte[] library, byte[] function, byte[] newLibrary,
            byte[] newFunction);
#endif
    }
}
