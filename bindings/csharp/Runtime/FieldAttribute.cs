using System;

namespace Fairshot
{
    /// <summary>Replicates a field of a state, an input or a message. Whatever is not set has the default of the
    /// field's type. On a list of numbers, the range, the precision and the blend apply to each item.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class FieldAttribute : Attribute
    {
        Blend? blend;

        public FieldAttribute(Role role = Role.None) => Role = role;

        public Role Role { get; }
        /// <summary>It is part of the game's fingerprint. By default, ReloadTicks is "reload_ticks".</summary>
        public string Name { get; set; }
        public double Min { get; set; } = double.NaN;
        public double Max { get; set; } = double.NaN;
        public double Precision { get; set; } = double.NaN;
        public Audience Audience { get; set; }
        /// <summary>An angle has the range -3.2 to 3.2 unless it is given another.</summary>
        public Blend Blend { get => blend ?? Blend.Snap; set => blend = value; }

        internal void ApplyToNumbers(ref FieldDef def)
        {
            def.Blend = blend ?? def.Blend;
            if (blend == Blend.Angle) (def.Min, def.Max) = (-3.2, 3.2);
            if (!double.IsNaN(Min)) def.Min = Min;
            if (!double.IsNaN(Max)) def.Max = Max;
            if (!double.IsNaN(Precision)) def.Precision = Precision;
        }
    }
}
