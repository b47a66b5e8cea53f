// The harness sample, with the mistake that DUEL_MISTAKE names. It is no option of the scenario, so that the gate sees
// a change to the game's code alone.
using System;
using Fairshot;
using Fairshot.Testing;

sealed class FlawedDuel : Game
{
    public static readonly string Mistake = Environment.GetEnvironmentVariable("DUEL_MISTAKE");

    readonly Duel duel = new Duel();
    int steps;

    public FlawedDuel() : base("duel")
    {
        SetInput<Controls>();
        AddType<Craft>("craft", new[] { Part.Sphere(0, default, 0.5f) });
        AddRound("laser").InstantRangeM = 500;
        AddChannel("chat");
    }

    public override void Step(byte type, Step step, NativeSpan<StepItem> items)
    {
        if (Mistake == "frozen" && step.Reason == Reason.Extrapolate) return;
        duel.Step(type, step, items);
        foreach (ref readonly StepItem item in items)
        {
            if (Mistake == "hidden-state") item.As<Craft>().Position.Z += ++steps % 7 * 0.01;
            if (Mistake == "null-input") item.As<Craft>().Thrust = item.InputAs<Controls>().Thrust;
        }
    }

    public override float CastWorld(in Vec3d from, in Vec3d to) =>
        Mistake == "throw-in-cast" ? throw new InvalidOperationException("the level is not loaded") : 1;

    public override void ReceiveMessage(World world, in Message message) =>
        world.Send(message.Sender, message.Channel, (ReadOnlySpan<byte>)message.Bytes.Span);
}

/// <summary>Uses what the sample does not, and prints what the harness gives it.</summary>
sealed class Inquirer : Playable
{
    sealed class Chatter : Bot<Controls>
    {
        bool hasSent;

        public override void Play(Client client, double nowS, ref Controls input)
        {
            if (FlawedDuel.Mistake == "update-in-play") client.Update(nowS);
        }

        public override void ExchangeMessages(Client client, double nowS)
        {
            if (!hasSent) hasSent = client.Send(0, (ReadOnlySpan<byte>)new byte[] { 42 });
            if (client.Received.Length > 0) Console.WriteLine($"echo {client.Received[0].Bytes.Span[0]}");
        }
    }

    sealed class Stranger : Bot<Craft>
    {
        public override void Play(Client client, double nowS, ref Craft input) { }
    }

    readonly PlayableDuel duel;
    readonly string options;

    public Inquirer(MatchSetup setup, Options world) : base(new FlawedDuel())
    {
        duel = new PlayableDuel(Game, world);
        options = $"lethal {setup.Lethal}, {world.Whole("lives", 1, 1, 9)} lives, fog {world.Flag("fog", false)}, " +
            $"wind {world.Vector("wind", default, 9).Y}, map {world.Choice("map", "dock", "mine")}, " +
            $"data {string.Concat(Array.ConvertAll(world.DataFiles(), file => file.Text.Trim()))}";
    }

    public override System.Collections.Generic.IReadOnlyList<string> Vehicles => new[] { "skiff", "barge" };
    public override System.Collections.Generic.IReadOnlyList<string> Bots => new[] { "ace", "chatter", "stranger" };
    public override double FairDistanceM => 2.5;

    public override Bot MakeBot(int kind, Options options, RandomStream random) =>
        kind == 0 ? duel.MakeBot(0, options, random) : kind == 1 ? new Chatter() : new Stranger();

    public override void Seat(World world, in Player player)
    {
        Console.WriteLine($"seat in vehicle {player.Vehicle} of team {player.Team}: {options}");
        duel.Seat(world, player);
    }

    public override void Unseat(World world, ushort client)
    {
        base.Unseat(world, client);
        Console.WriteLine($"unseated, {world.Entities.Length} left");
    }

    public override byte Outcome(in Hit hit, byte type, State state) => 0;

    public override void DescribeScenery(Scenery scenery)
    {
        scenery.SetGround();
        scenery.AddBlock(new Pose { Orientation = Quat.Identity }, new Vec3f(1, 2, 3));
        scenery.SetEye(0, new Vec3f(0, 0, 1));
        Console.WriteLine("scenery");
    }
}

static class Program
{
    static int Main(string[] arguments) => Harness.Run(arguments,
        new GameMaker("duel", (setup, world) => FlawedDuel.Mistake == "throw-in-maker"
            ? throw new System.IO.FileNotFoundException("the map is missing")
            : new PlayableDuel(new FlawedDuel(), world)),
        new GameMaker("inquirer", (setup, world) => new Inquirer(setup, world)));
}
