using System;

namespace Fairshot.Testing
{
    /// <summary>What a replay draws besides entities. It changes neither play nor a score.</summary>
    public readonly unsafe ref struct Scenery
    {
        readonly IntPtr pointer;

        internal Scenery(IntPtr pointer) => this.pointer = pointer;

        /// <summary>Level ground, at z = 0.</summary>
        public void SetGround() => SetGround(1, 0, new float[0]);

        /// <summary>Heights on a square grid from the origin, row by row along +y, which repeats without
        /// end.</summary>
        public void SetGround(double cellM, int columns, float[] heightsM)
        {
            Error error;
            fixed (float* heights = heightsM)
            {
                Native.Check(HarnessNative.fairshot_scenery_set_ground(pointer, cellM, (uint)columns, heights,
                    (nuint)heightsM.Length, &error), &error);
            }
        }

        /// <summary>Adds a solid box, such as a wall.</summary>
        public void AddBlock(Pose pose, Vec3f halfSizeM)
        {
            Error error;
            Native.Check(HarnessNative.fairshot_scenery_add_block(pointer, &pose, &halfSizeM, &error), &error);
        }

        /// <summary>Sets where the player of a type looks from, along the entity's +x.</summary>
        public void SetEye(byte type, Vec3f eyeM)
        {
            Error error;
            Native.Check(HarnessNative.fairshot_scenery_set_eye(pointer, type, &eyeM, &error), &error);
        }
    }
}
