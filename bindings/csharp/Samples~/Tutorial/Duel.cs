// The tutorial's game. It has the fingerprint of examples/tutorial/duel.hpp, so the two can play together.
using Fairshot;

public struct Controls
{
    [Field(Min = -1, Max = 1)] public Vec3f Thrust;
    [Field(Min = -1, Max = 1, Precision = 1e-4)] public Vec3f Aim;
    [Field(Role.Action)] public byte Fire; // presses
}

public struct Craft
{
    [Field(Role.Position)] public Vec3d Position;
    [Field(Role.Velocity)] public Vec3f Velocity;
    // The last controls, with which other clients carry it forward.
    [Field(Min = -1, Max = 1, Blend = Blend.Snap)] public Vec3f Thrust;
    [Field(Audience = Audience.Owner)] public byte ReloadTicks;
    [Field(Min = 0, Max = 1e6, Blend = Blend.Count)] public int HitsTaken;
}

public sealed class Duel : Game
{
    public Duel() : base("duel")
    {
        SetInput<Controls>();
        AddType<Craft>("craft", new[] { Part.Sphere(id: 0, centre: default, radiusM: 0.5f) });
        AddRound("laser").InstantRangeM = 500;
    }

    // Runs to simulate, to predict, to replay and to extrapolate, so it depends on its arguments alone.
    public override void Step(byte type, Step step, NativeSpan<StepItem> items)
    {
        foreach (ref readonly StepItem item in items)
        {
            ref Craft craft = ref item.As<Craft>();
            if (craft.ReloadTicks > 0) --craft.ReloadTicks;
            if (item.HasInput)
            {
                ref readonly Controls controls = ref item.InputAs<Controls>();
                craft.Thrust = controls.Thrust;
                if (controls.Fire > 0 && craft.ReloadTicks == 0)
                {
                    var shot = new Shot { Origin = craft.Position, VelocityMps = controls.Aim };
                    // The fraction names the very frame that was on the player's screen.
                    shot.Fraction = item.PressFraction - 1;
                    step.Fire(item, shot);
                    craft.ReloadTicks = 6;
                }
            }
            craft.Velocity += (craft.Thrust * 12 - craft.Velocity) * step.DtS;
            craft.Position += craft.Velocity * step.DtS;
        }
    }

    // Runs on the server only, once for each hit.
    public override byte ApplyHit(World world, in Hit hit, State judgedState)
    {
        if (world.Find(hit.Target, out _)) ++world.Edit<Craft>(hit.Target).HitsTaken;
        return 0;
    }
}
