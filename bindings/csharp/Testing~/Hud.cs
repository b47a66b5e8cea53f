using System;

namespace Fairshot.Testing
{
    /// <summary>What a player's head-up display shows in one frame of the <c>play</c> command.</summary>
    public readonly unsafe ref struct Hud
    {
        readonly IntPtr pointer;

        internal Hud(IntPtr pointer) => this.pointer = pointer;

        /// <summary>Adds a bar, or with a <c>max</c> of 0, a figure.</summary>
        public void AddGauge(string label, double value, double max = 0, string unit = null)
        {
            Error error;
            fixed (byte* name = Utf8.Encode(label), suffix = Utf8.Encode(unit))
            {
                Native.Check(HarnessNative.fairshot_hud_add_gauge(pointer, name, value, max, suffix, &error), &error);
            }
        }

        /// <summary>-1 rounds are unlimited. <c>ready</c> rises from 0 to 1 during a reload.</summary>
        public void AddWeapon(byte kind, string label, bool selected = true, int rounds = -1, int capacity = -1,
            float ready = 1)
        {
            Error error;
            fixed (byte* name = Utf8.Encode(label))
            {
                Native.Check(HarnessNative.fairshot_hud_add_weapon(pointer, kind, name, selected, rounds, capacity,
                    ready, &error), &error);
            }
        }

        public void SetNotice(string notice)
        {
            Error error;
            fixed (byte* text = Utf8.Encode(notice))
            {
                Native.Check(HarnessNative.fairshot_hud_set_notice(pointer, text, &error), &error);
            }
        }
    }
}
