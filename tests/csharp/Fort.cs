// The game of tests/support/fort.hpp, which uses every feature of the library.
using System;
using Fairshot;

enum Move : byte { Beam, Missile, Disc, Sword, Blast, Throw, Blink, Ride }

struct Input
{
    [Field] public float Run;
    [Field(Role.Sum)] public float TurnRad;
    [Field] public Vec3f Aim;
    [Field] public Entity Target;
    [Field] public Move Move;
    [Field(Role.Action)] public byte Presses;
    [Field] public bool Blocks;
}

struct Runner
{
    [Field(Role.Position)] public Vec3d Position;
    [Field(Role.LocalPosition)] public Vec3d Seat;
    [Field(Role.Velocity)] public Vec3f Velocity;
    [Field(Role.Parent)] public Entity Parent;
    [Field] public float YawRad;
    [Field(Blend = Blend.Count)] public int Wounds, Items;
    [Field] public bool Blocks;
}

struct Prop
{
    [Field(Role.Position)] public Vec3d Position;
    [Field(Role.Velocity)] public Vec3f Velocity;
    [Field] public int FuseTicks;
    [Field] public bool IsHidden;
}

struct Order
{
    [Field] public FixedText<Array3<Array3<byte>>> Name;
    [Field(Max = 1)] public byte Pauses;
}

struct Row
{
    [Field] public FixedText<Array3<Array3<byte>>> Name;
    [Field] public short Client;
}

struct Board
{
    [Field] public FixedList<Row, Array4<Row>> Rows;
    [Field] public FixedList<double, Array3<double>> JoinTicks;
}

class Fort : Game
{
    public const byte RunnerType = 0, LiftType = 1, BallType = 2, GrenadeType = 3;
    public const byte DoorType = 4, BoardType = 5, ItemType = 6;
    public const byte Orders = 0, KillCam = 1;
    const double WallXM = 50;

    public Fort() : base("fort")
    {
        SetInput<Input>();
        Definition.PlaybackS = 2;

        Part shield = Part.Box(1, new Vec3f(-0.75f, 0, 0), new Vec3f(0.125f, 1, 1));
        shield.Layers = 2;
        ref TypeDef runner = ref AddNear<Runner>("runner", Part.Sphere(0, default, 0.5f), shield);
        (runner.ArticulatedRadiusM, runner.ShieldLayers, runner.SpacingM, runner.Interaction) =
            (2.25f, 2, 1, Interaction.Neighbour);
        AddNear<Prop>("lift").Interaction = Interaction.Neighbour;
        ref TypeDef ball = ref AddNear<Prop>("ball");
        (ball.Interaction, ball.ReachM, ball.PredictWithinM) = (Interaction.Shared, 3, 10);
        AddNear<Prop>("grenade").SpawnedBySteps = true;
        AddNear<Prop>("door", Part.Box(0, default, new Vec3f(0.125f, 1, 1))).IsCover = true;
        AddType<Board>("board");
        AddNear<Prop>("item").Sleeps = true;

        ref RoundDef round = ref AddRound("beam");
        (round.InstantRangeM, round.MaxVictims, round.PenetrationM) = (100, 2, 0.5f);
        round = ref AddRound("missile");
        (round.Announced, round.BlastRadiusM, round.HomingRadps) = (true, 3, 4);
        round = ref AddRound("disc");
        (round.Bounces, round.Restitution) = (1, 0.5f);
        round = ref AddRound("sword");
        (round.InstantRangeM, round.SwingHalfAngleRad) = (3, 1);
        round = ref AddRound("blast");
        (round.LifetimeS, round.BlastRadiusM) = (0, 3);

        AddChannel<Order>("orders").Priority = 1;
        ref ChannelDef killCam = ref AddChannel("kill-cam");
        (killCam.MaxBytes, killCam.Senders) = (1 << 16, Senders.Server);
    }

    protected override bool Coasts(byte type) => type != RunnerType && type != BallType && type != GrenadeType;

    public override void Step(byte type, Step step, NativeSpan<StepItem> items)
    {
        foreach (ref readonly StepItem item in items)
        {
            if (type == RunnerType) StepRunner(step, item);
            else StepProp(type, step, item);
        }
    }

    public override void PoseHull(byte type, in Moment moment, State state, Span<Part> parts) =>
        parts[1].Enabled = state.As<Runner>().Blocks;

    public override float CastWorld(in Vec3d from, in Vec3d to) =>
        from.X < WallXM && to.X > WallXM ? (float)((WallXM - from.X) / (to.X - from.X)) : 1;

    public override void SurfaceAt(in Vec3d point, in Vec3d direction, ref Surface surface) =>
        surface = new Surface { Normal = new Vec3f(-1, 0, 0), ThicknessM = (float)(0.25 / direction.X) };

    public override void StepWorld(World world)
    {
        for (int i = 0; i < world.GetEntitiesOf(RunnerType).Length; ++i)
        {
            EntityView runner = world.GetEntitiesOf(RunnerType)[i];
            NativeSpan<EntityView> items = world.GetEntitiesNear(ItemType, runner.As<Runner>().Position, 1);
            if (items.Length == 0) continue;
            world.Remove(items[0].Id);
            ++world.Edit<Runner>(runner.Id).Items;
        }
    }

    public override byte ApplyHit(World world, in Hit hit, State judgedState)
    {
        if (!world.Find(hit.Target, out EntityView victim) || victim.Type != RunnerType || hit.PartId != 0) return 0;
        ++world.Edit<Runner>(hit.Target).Wounds;
        return 1;
    }

    public override void ReceiveMessage(World world, in Message message)
    {
        ref readonly Order order = ref message.As<Order>();
        if (order.Pauses != 0) world.SetTimeScale(0);
        world.Broadcast(Orders, order);
        foreach (ref readonly EntityView each in world.GetEntitiesOf(BoardType))
        {
            ref Board board = ref world.Edit<Board>(each.Id);
            board.Rows.Add(new Row { Name = order.Name, Client = (short)message.Sender });
            board.JoinTicks.Add(world.Moment.Tick);
        }
    }

    public override void WhilePaused(World world, double pausedS)
    {
        if (pausedS > 0.5) world.SetTimeScale(1);
    }

    public override void SelectVisible(World world, ushort viewer, NativeSpan<EntityView> entities, Span<bool> shown)
    {
        for (int i = 0; i < entities.Length; ++i)
        {
            shown[i] = entities[i].Type != ItemType || viewer == 0 || !entities[i].As<Prop>().IsHidden;
        }
    }

    ref TypeDef AddNear<TState>(string name, params Part[] hull) where TState : unmanaged
    {
        ref TypeDef type = ref AddType<TState>(name, hull);
        type.RelevanceM = 150;
        return ref type;
    }

    static void Act(Step step, in StepItem item, in Input input)
    {
        ref Runner runner = ref item.As<Runner>();
        switch (input.Move)
        {
            case Move.Throw:
                step.Spawn(item, GrenadeType, new Prop { Position = runner.Position, Velocity = input.Aim * 12,
                    FuseTicks = 30 });
                break;
            case Move.Blink:
                runner.Position.Y += 4 * input.Run;
                step.Teleport(item);
                break;
            case Move.Ride:
                step.Find(item, input.Target, out EntityView lift);
                (runner.Parent, runner.Seat) = (lift.Id, new Vec3d(0, 0, 1));
                break;
            default:
                step.Fire(item, new Shot { Kind = (byte)input.Move, Origin = runner.Position,
                    VelocityMps = input.Aim * 60, Target = input.Target });
                break;
        }
    }

    static void StepRunner(Step step, in StepItem item)
    {
        ref Runner runner = ref item.As<Runner>();
        if (item.HasInput)
        {
            ref readonly Input input = ref item.InputAs<Input>();
            runner.YawRad += input.TurnRad;
            runner.Blocks = input.Blocks;
            runner.Velocity.Y = 5 * input.Run;
            if (input.Presses > 0) Act(step, item, input);
        }
        if (!runner.Parent.IsNone) return;
        foreach (ref readonly EntityView other in step.GetNeighbours(item, 0.5f))
        {
            if (other.Type == RunnerType && (other.As<Runner>().Position.Y - runner.Position.Y) * runner.Velocity.Y > 0)
            {
                runner.Velocity.Y = 0;
            }
        }
        runner.Position += runner.Velocity * step.DtS;
        runner.Velocity.X *= 0.75f;
    }

    static void StepProp(byte type, Step step, in StepItem item)
    {
        ref Prop prop = ref item.As<Prop>();
        prop.Position += prop.Velocity * step.DtS;
        if (type == GrenadeType && --prop.FuseTicks != 0) return;
        foreach (ref readonly EntityView other in step.GetNeighbours(item, type == BallType ? 0.5f : 3))
        {
            if (other.Type != RunnerType) continue;
            if (type == BallType) prop.Velocity.Y = 2 * other.As<Runner>().Velocity.Y;
            else step.Push(item, other.Id, new Vec3f(30, 0, 0));
        }
        prop.Velocity *= 0.875f;
        if (type == BallType) return;
        step.Fire(item, new Shot { Kind = (byte)Move.Blast, Origin = prop.Position });
        step.Remove(item);
    }
}
