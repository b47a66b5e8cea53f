using System;
using System.Text;

namespace Fairshot.Testing
{
    /// <summary>A table of options from a scenario. Asking for an option declares it: the harness refuses keys that
    /// nobody asked for, and values out of range, with their file and line. So ask for all of them, every
    /// time.</summary>
    public readonly unsafe ref struct Options
    {
        readonly IntPtr pointer;

        internal Options(IntPtr pointer) => this.pointer = pointer;

        public double Number(string key, double fallback, double min, double max)
        {
            fixed (byte* name = Utf8.Encode(key))
            {
                return HarnessNative.fairshot_options_get_number(pointer, name, fallback, min, max);
            }
        }

        public long Whole(string key, long fallback, long min, long max)
        {
            fixed (byte* name = Utf8.Encode(key))
            {
                return HarnessNative.fairshot_options_get_whole(pointer, name, fallback, min, max);
            }
        }

        public bool Flag(string key, bool fallback)
        {
            fixed (byte* name = Utf8.Encode(key))
            {
                return HarnessNative.fairshot_options_get_flag(pointer, name, fallback) != 0;
            }
        }

        public Vec3d Vector(string key, Vec3d fallback, double maxLength)
        {
            fixed (byte* name = Utf8.Encode(key))
            {
                return HarnessNative.fairshot_options_get_vector(pointer, name, fallback, maxLength);
            }
        }

        /// <summary>The first choice is the default. Returns an index into <c>choices</c>.</summary>
        public int Choice(string key, params string[] choices)
        {
            using var schema = new Schema();
            return (int)HarnessNative.fairshot_options_get_choice(pointer, schema.Keep(key), schema.Keep(choices),
                (nuint)choices.Length);
        }

        /// <summary>The file, or the folder of .toml files, that the option "data" names. There are none by
        /// default.</summary>
        public (string Path, string Text)[] DataFiles()
        {
            using var schema = new Schema();
            nuint count;
            OptionFile* files = HarnessNative.fairshot_options_get_files(pointer, schema.Keep("data"), &count);
            var copies = new (string, string)[count];
            for (int i = 0; i < copies.Length; ++i)
            {
                // As File.ReadAllText does, leave out a byte-order mark.
                string text = Encoding.UTF8.GetString(files[i].Text.Span.ToArray()).TrimStart('\uFEFF');
                copies[i] = (Utf8.Decode(files[i].Path), text);
            }
            return copies;
        }
    }
}
