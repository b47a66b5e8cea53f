// What lets a game use the generated structs without unsafe code. A reference or a span that one of these returns is
// valid for as long as the struct that it came from, and As is as unchecked as a cast in C.
using System;

namespace Fairshot
{
    public partial struct Entity : IEquatable<Entity>
    {
        public readonly bool IsNone => Generation == 0;

        public readonly bool Equals(Entity other) => Slot == other.Slot && Generation == other.Generation;
        public override readonly bool Equals(object other) => other is Entity entity && Equals(entity);
        public override readonly int GetHashCode() => Generation << 16 | Slot;
        public static bool operator ==(Entity a, Entity b) => a.Equals(b);
        public static bool operator !=(Entity a, Entity b) => !a.Equals(b);
    }

    public unsafe partial struct EntityView
    {
        public readonly ref readonly T As<T>() where T : unmanaged => ref *(T*)State;
    }

    public unsafe partial struct StepItem
    {
        /// <summary>False when nobody controls the entity, and when it is extrapolated.</summary>
        public readonly bool HasInput => Input != null;

        public readonly ref T As<T>() where T : unmanaged => ref *(T*)State;
        public readonly ref readonly T InputAs<T>() where T : unmanaged => ref *(T*)Input;
    }

    public unsafe partial struct Bytes
    {
        public readonly NativeSpan<byte> Span => new NativeSpan<byte>(Data, (int)Size);
    }

    public unsafe partial struct Message
    {
        public readonly ref readonly T As<T>() where T : unmanaged
        {
            if ((int)Bytes.Size != sizeof(T)) throw new InvalidCastException($"the message is not a {typeof(T).Name}");
            return ref *(T*)Bytes.Data;
        }
    }

    public unsafe partial struct TickChanges
    {
        public readonly NativeSpan<EntityView> ChangedEntities =>
            new NativeSpan<EntityView>(Changed, (int)ChangedCount);
        public readonly NativeSpan<Entity> RemovedEntities => new NativeSpan<Entity>(Removed, (int)RemovedCount);
    }

    public unsafe partial struct ReportedHits
    {
        /// <summary>How often the server agreed with what the client says that it saw. It is NaN until a hit is
        /// contested.</summary>
        public readonly double Agreement => (double)Agreed / Contested;

        public readonly ulong DisagreementsBy(Disagreement cause) =>
            cause <= Disagreement.Unexplained ? Disagreements[(int)cause] : 0;
    }

    public partial struct Part
    {
        public static Part Box(ushort id, Vec3f centre, Vec3f halfSizeM) => Native.fairshot_box(id, centre, halfSizeM);
        public static Part Sphere(ushort id, Vec3f centre, float radiusM) =>
            Native.fairshot_sphere(id, centre, radiusM);
        public static Part Capsule(ushort id, Vec3f centre, float halfLengthM, float radiusM) =>
            Native.fairshot_capsule(id, centre, halfLengthM, radiusM);
    }

    public partial struct Ray
    {
        public Ray(Vec3d from, Vec3d to, float radiusM = 0, uint layers = Constants.AllLayers) =>
            (From, To, RadiusM, Layers) = (from, to, radiusM, layers);
    }

    public unsafe partial struct RandomStream
    {
        /// <summary>From 0 up to 1.</summary>
        public double Uniform()
        {
            fixed (RandomStream* stream = &this) return Native.fairshot_random_uniform(stream);
        }

        public uint Below(uint count)
        {
            fixed (RandomStream* stream = &this) return Native.fairshot_random_below(stream, count);
        }

        public double Normal()
        {
            fixed (RandomStream* stream = &this) return Native.fairshot_random_normal(stream);
        }
    }
}
