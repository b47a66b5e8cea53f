using System;
using System.Text;

namespace Fairshot
{
    /// <summary>The C API as it is, for what the rest of the package does not wrap.</summary>
    public static unsafe partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        internal const string Library = "__Internal";
#else
        internal const string Library = "fairshot_netcode";
#endif
        /// <summary>Whether the package has loaded the native library.</summary>
        internal static bool IsLoaded { get; private set; }

        /// <summary>Where the handles' methods receive an error. As a local, its 512 bytes would be cleared for each
        /// call.</summary>
        [ThreadStatic] internal static Error LastError;

        /// <summary>Throws unless the native library is the one that this package was generated for.</summary>
        public static void CheckAbi()
        {
            if (IsLoaded) return;
            Error error;
            Check(fairshot_check_abi(Constants.AbiVersion, &error), &error);
            CheckSizes();
            IsLoaded = true;
        }

        internal static void Check(Result result, Error* error)
        {
            if (result != Result.Ok) throw new FairshotException(result, Utf8.Decode(error->Message));
        }

        static void CheckSize(string name, int bytes)
        {
            fixed (byte* text = Utf8.Encode(name)) CompareSizes(name, bytes, (int)fairshot_size_of(text));
        }

        internal static void CompareSizes(string name, int bytes, int native)
        {
            // A later library's definitions may have grown.
            if (native == bytes || (native > bytes && name.EndsWith("_def", StringComparison.Ordinal))) return;
            throw new FairshotException(Result.WrongAbi,
                $"{name} has {bytes} bytes in C#, and {native} in the library");
        }
    }

    public sealed class FairshotException : Exception
    {
        public FairshotException(Result result, string message, Exception cause = null) : base(message, cause) =>
            Result = result;

        public Result Result { get; }
    }

    /// <summary>A <c>bool</c> that needs no marshalling.</summary>
    public readonly struct Bool
    {
        readonly byte value;

        Bool(bool value) => this.value = value ? (byte)1 : (byte)0;

        public static implicit operator bool(Bool flag) => flag.value != 0;
        public static implicit operator Bool(bool value) => new Bool(value);
        public override string ToString() => (value != 0).ToString();
    }

    static unsafe class Utf8
    {
        public static byte[] Encode(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        public static string Decode(byte* text)
        {
            int length = 0;
            while (text[length] != 0) ++length;
            return Encoding.UTF8.GetString(text, length);
        }
    }
}
