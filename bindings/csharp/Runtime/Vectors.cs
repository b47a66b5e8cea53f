// Mono inlines almost nothing unless it is told to, and copies each struct that is passed by value.
using System;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Fairshot
{
    public partial struct Vec3f
    {
        [MethodImpl(AggressiveInlining)]
        public Vec3f(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public readonly float Length => MathF.Sqrt(Dot(this, this));
        /// <summary>The zero vector stays zero.</summary>
        public readonly Vec3f Normalised => Length > 0 ? this * (1 / Length) : this;

        [MethodImpl(AggressiveInlining)]
        public static float Dot(in Vec3f a, in Vec3f b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;
        [MethodImpl(AggressiveInlining)]
        public static Vec3f operator +(in Vec3f a, in Vec3f b) => new Vec3f(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        [MethodImpl(AggressiveInlining)]
        public static Vec3f operator -(in Vec3f a, in Vec3f b) => new Vec3f(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        [MethodImpl(AggressiveInlining)]
        public static Vec3f operator *(in Vec3f a, float scale) => new Vec3f(a.X * scale, a.Y * scale, a.Z * scale);
        [MethodImpl(AggressiveInlining)]
        public static explicit operator Vec3f(in Vec3d a) => new Vec3f((float)a.X, (float)a.Y, (float)a.Z);
    }

    public partial struct Vec3d
    {
        [MethodImpl(AggressiveInlining)]
        public Vec3d(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public readonly double Length => Math.Sqrt(Dot(this, this));

        [MethodImpl(AggressiveInlining)]
        public static double Dot(in Vec3d a, in Vec3d b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;
        [MethodImpl(AggressiveInlining)]
        public static Vec3d operator +(in Vec3d a, in Vec3d b) => new Vec3d(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        [MethodImpl(AggressiveInlining)]
        public static Vec3d operator -(in Vec3d a, in Vec3d b) => new Vec3d(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        [MethodImpl(AggressiveInlining)]
        public static Vec3d operator *(in Vec3d a, double scale) => new Vec3d(a.X * scale, a.Y * scale, a.Z * scale);
        [MethodImpl(AggressiveInlining)]
        public static implicit operator Vec3d(in Vec3f a) => new Vec3d(a.X, a.Y, a.Z);
    }

    public partial struct Quat
    {
        public static Quat Identity => new Quat { W = 1 };
    }
}
