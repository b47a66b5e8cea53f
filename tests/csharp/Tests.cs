// Each public method is a test. With the argument "time", the program times C# against C++ instead.
using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Threading;
using Fairshot;

#pragma warning disable CS0649 // Some structs are only described.

static class Tests
{
    public static void PlaysTheSameMatchAsCpp()
    {
        using var match = new TwinMatch(6, 40);
        match.Play(120);
        match.Order(1, new Order { Name = "Zoë Ångström", Pauses = 1 });
        match.Play(240);
        Expect(match.SamePackets, "the packets differ");
        Expect(match.HitCount > 30, $"only {match.HitCount} hits");
        Expect(match.Server.Tick < 360 - 30, "the match never paused");
        Board board = default;
        foreach (ref readonly Drawn each in match.Clients[4].Frame)
        {
            if (each.Entity.Type == Fort.BoardType) board = each.Entity.As<Board>();
        }
        Expect(board.Rows.Count == 1 && board.Rows[0].Name.ToString() == "Zoë Ång" && board.Rows[0].Client == 1,
            "the board lacks the order");
    }

    public static void AllocatesNothingInSteadyPlay()
    {
        using var match = new TwinMatch(4, 10);
        var order = new Order { Name = "steady" };
        long before = 0;
        for (int second = 0; second < 6; ++second)
        {
            if (second == 3) before = GC.GetAllocatedBytesForCurrentThread();
            match.Order(0, order);
            match.Play(60);
        }
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Expect(bytes == 0, $"{bytes} bytes were allocated");
        GC.KeepAlive(new byte[100]);
        Expect(GC.GetAllocatedBytesForCurrentThread() > before, "this runtime does not count allocations");
    }

    sealed class Threads : IJobSystem
    {
        public int Runs;
        public bool Fails;

        public int Workers => 2;

        public void Run(int count, Job job)
        {
            ++Runs;
            if (Fails) throw new TimeoutException("no threads");
            var helper = new Thread(() => { for (int index = 1; index < count; index += 2) job.Run(index, 1); });
            helper.Start();
            for (int index = 0; index < count; index += 2) job.Run(index, 0);
            helper.Join();
        }
    }

    public static void SharesATickAmongThreads()
    {
        var threads = new Threads();
        using var match = new TwinMatch(18, 10, threads);
        // Enough for their steps to be shared out too.
        for (int i = 0; i < 200; ++i) match.Spawn(Fort.BallType, new Prop { Position = new Vec3d(-1000, 5 * i, 0) });
        match.Play(40);
        Expect(match.SamePackets && threads.Runs > 0, $"the packets differ, or nothing ran in {threads.Runs} loops");
        threads.Fails = true;
        ExpectFailure(Result.CallbackFailed, "no threads", () => match.Play(5));
    }

    public static void PlaysBackAnotherView()
    {
        using var match = new TwinMatch(2, 0);
        match.Play(120);
        match.Server.World.SendPlayback(1, Fort.KillCam,
            new PlaybackRequest { Viewer = 0, BeforeS = 1, RevealsHidden = true });
        for (int tick = 0; tick < 240 && match.Clients[1].Received.Length == 0; ++tick) match.Play(1);
        using var playback = new Playback(match.Clients[1], match.Clients[1].Received[0].Bytes);
        Expect(playback.Viewer == 0 && playback.Fired.Length > 0 && playback.GetFrame(playback.LastTick).Length >= 5,
            "the playback is empty");
    }

    sealed class DuelRoom : Room
    {
        public readonly List<string> Events = new List<string>();

        public DuelRoom(Server server) : base(server) { }

        public override ushort Seat(ulong user)
        {
            Events.Add($"seat {user}");
            ushort client = base.Seat(user);
            Server.World.Spawn(0, new Craft { HitsTaken = 7 }, client);
            return client;
        }

        public override void Unseat(ushort client, DisconnectReason reason)
        {
            Events.Add($"unseat {reason}");
            base.Unseat(client, reason);
        }

        public override int WriteBriefing(Span<byte> buffer)
        {
            buffer[0] = 42;
            return 1;
        }
    }

    public static void HostsASession()
    {
        var game = new Duel();
        SecretKey key = SecretKey.Generate();
        using var listener = Transport.Listen("127.0.0.1:0");
        using var dialer = Transport.ToHost($"127.0.0.1:{listener.Port}");
        using var server = new Server(game, new Dictionary<string, double> { ["tick_hz"] = 120 });
        using var host = new Host(listener, key);
        using var session =
            new Session(dialer, key.MintToken("duel", 9, DateTimeOffset.FromUnixTimeSeconds(2000)), null);
        using var client = new Client(game);
        var room = new DuelRoom(server);
        ulong id = host.OpenRoom("duel", room);
        for (double nowS = 0; nowS < 20 && session.Status != SessionStatus.Closed; nowS += 0.01)
        {
            Thread.Sleep(1);
            host.Receive(nowS, 1000);
            server.Update(nowS);
            host.Send(id, server.Outgoing);
            host.Flush(nowS);
            session.ReceiveInto(client, nowS);
            if (session.Status == SessionStatus.Briefed && session.Briefing[0] == 42) session.Join(game.Fingerprint);
            client.Update(nowS);
            session.Send(client.Outgoing);
            if (client.Frame.Length == 1 && client.Frame[0].Entity.As<Craft>().HitsTaken == 7) session.Leave();
            session.Flush(nowS);
        }
        Expect(string.Join(", ", room.Events) == "seat 9, unseat Left", string.Join(", ", room.Events));
        Expect(client.GetSetting("tick_hz") == 120, "the client lacks the server's settings");
    }

    sealed class DataRoom : Room
    {
        public readonly List<string> Admitted = new List<string>();

        public DataRoom(Server server) : base(server) { }

        public override ushort Admit(ulong user, NativeSpan<byte> tokenData)
        {
            Admitted.Add($"{user}:{string.Join("+", tokenData.ToArray())}");
            return Seat(user);
        }
    }

    public static void HostsOnTwoTransportsAndHeedsTokens()
    {
        var game = new Duel();
        SecretKey key = SecretKey.Generate();
        using var enet = Transport.Listen("127.0.0.1:0");
        using var udp = Transport.Listen("127.0.0.1:0", Protocol.Udp);
        using var both = Transport.Combine(enet, udp);
        using var server = new Server(game);
        var events = new List<HostEvent>();
        using var host = new Host(both, key, name: "oslo") { OnEvent = events.Add };
        var room = new DataRoom(server);
        ulong id = host.OpenRoom("duel", room);
        double nowS = 0;

        HostEvent Join(Protocol protocol, ulong user, byte[] data, params string[] hosts)
        {
            using var dialer = Transport.ToHost($"127.0.0.1:{(protocol == Protocol.Udp ? udp : enet).Port}", protocol);
            string token = key.MintToken("duel", user, DateTimeOffset.FromUnixTimeSeconds(2000), data, hosts);
            using var session = new Session(dialer, token, game.Fingerprint);
            events.Clear();
            for (double endS = nowS + 20; nowS < endS && events.Count == 0; nowS += 0.01)
            {
                Thread.Sleep(1);
                session.Receive(nowS);
                session.Flush(nowS);
                host.Receive(nowS, 1000);
                host.Flush(nowS);
            }
            return events[0];
        }

        HostEvent first = Join(Protocol.Udp, 5, new byte[] { 7, 8 }, "lima", "oslo");
        Expect(first.Kind == SessionEventKind.Joined && first.User == 5 && first.Room == "duel"
            && first.Address.StartsWith("127.0.0.1:"), $"{first.Kind} from {first.Address}");
        Expect(host.GetTokenData(id, first.Client)[1] == 8, "the host lacks the token's data");
        Expect(Join(Protocol.Enet, 6, null).Kind == SessionEventKind.Joined, "ENet was not served");
        Expect(Join(Protocol.Udp, 7, null, "lima").Reason == DisconnectReason.WrongHost, "another's token was taken");
        host.Drain();
        Expect(Join(Protocol.Udp, 8, null).Reason == DisconnectReason.HostDraining, "a draining host took a player");
        Expect(string.Join(" ", room.Admitted) == "5:7+8 6:", string.Join(" ", room.Admitted));
        ExpectFailure(Result.InvalidArgument, "256", () => key.MintToken("duel", 1, default, new byte[257]));
    }

    /// <summary>scripts/csharp-check gives the two files to the command.</summary>
    public static void MeasuresFairnessAndKeepsRecords()
    {
        var game = new Duel();
        using var server = new Server(game, flight: new FlightRecorder { Seconds = 5, MaxBytes = 1 << 20 });
        using var client = new Client(game);
        using Stream shots = File.Create("shots.csv"), flight = File.Create("flight.fsflight");
        ushort seat = server.AddClient();
        server.NameMatch("range", null);
        server.NamePlayer(seat, "Zoë");
        server.World.Spawn(0, new Craft(), seat);
        Entity target = server.World.Spawn(0, new Craft { Position = new Vec3d(20, 0, 0) }, Constants.NoClient);
        int filesFinished = 0;

        void WriteRecords()
        {
            shots.Write(server.GetShotRows(matchId: 1, withHeader: shots.Position == 0).Span);
            foreach (ref readonly FlightPiece piece in server.FlightPieces)
            {
                flight.Write(piece.Bytes.Span);
                if (piece.IsLast) ++filesFinished;
            }
        }

        for (int frame = 0; frame < 300; ++frame)
        {
            double nowS = frame / 60.0;
            server.Update(nowS);
            WriteRecords();
            foreach (ref readonly ClientBytes packet in server.Outgoing) client.Receive(packet.Bytes.Span, nowS);
            // Of five shots, the last misses.
            bool fires = frame >= 60 && frame <= 180 && frame % 30 == 0;
            var aim = frame < 180 ? new Vec3f(1, 0, 0) : new Vec3f(0, 1, 0);
            client.Update(nowS, new Controls { Aim = aim, Fire = (byte)(fires ? 1 : 0) });
            if (client.Outgoing.Length > 0) server.Receive(seat, client.Outgoing, nowS);
        }
        Expect(server.SaveFlight() == 1, "the recorder is off");
        server.FlushRecords();
        WriteRecords();

        PlayerFairness fairness = server.GetFairness(seat);
        Expect(fairness.Rounds == 5 && fairness.Hits == 4 && server.World.Edit<Craft>(target).HitsTaken == 4,
            $"{fairness.Hits} hits of {fairness.Rounds}");
        Expect(fairness.Reported.Contested == 4 && fairness.Reported.Agreement == 1
            && fairness.Reported.DisagreementsBy(Disagreement.Unexplained) == 0, "the client disagrees");
        Expect(filesFinished == 1, $"{filesFinished} flight recordings");
        ExpectFailure(Result.InvalidArgument, "flight_bytes",
            () => new Server(game, flight: new FlightRecorder { MaxBytes = 1 }));
    }

    struct Doubling : IChange<Runner>
    {
        public int Bonus;

        public void Apply(ref Runner runner) => runner.Wounds = 2 * runner.Wounds + Bonus;
    }

    public static void ChangesTheWorldAsItsOwnTypesOnly()
    {
        using var server = new Server(new Fort());
        Entity runner = server.World.Spawn(Fort.RunnerType, new Runner { Wounds = 5 }, Constants.NoClient);
        server.World.Change<Runner, Doubling>(runner, new Doubling { Bonus = 3 });
        Expect(server.World.Edit<Runner>(runner).Wounds == 13, "the change was not made");
        ExpectFailure(Result.InvalidArgument, "is a Runner, and not a Board", () => server.World.Edit<Board>(runner));
        ExpectFailure(Result.InvalidArgument, "and the game describes",
            () => server.World.Spawn(Fort.RunnerType, new Prop(), 0));
        ExpectFailure(Result.NotFound, "gone", () => server.World.Edit<Runner>(default));
    }

    sealed class Meddler : Fort
    {
        public Action Meddle;

        public override void StepWorld(World world) => Meddle();
    }

    public static void SurvivesACallbackThatThrowsOrDisposes()
    {
        var game = new Meddler { Meddle = () => throw new DivideByZeroException("by zero") };
        using var broken = new Server(game);
        ExpectFailure(Result.CallbackFailed, "by zero", () => broken.Update(0));
        ExpectFailure(Result.CallbackFailed, "by zero", () => broken.AddClient());

        var server = new Server(game);
        int calls = 0;
        game.Meddle = () => { if (++calls == 2) server.Dispose(); };
        server.Update(0);
        server.Update(0.5);
        Expect(calls == 2 && server.World.Entities.Length == 0, $"the game was called {calls} times");
        ExpectFailure(Result.InvalidArgument, "NULL", () => server.Update(1));
    }

    sealed class Gallery : Game
    {
        public readonly List<double> StoppedX = new List<double>();

        public Gallery() : base("gallery")
        {
            SetInput<Controls>();
            AddType<Craft>("gun");
            AddRound("shell");
        }

        public override void Step(byte type, Step step, NativeSpan<StepItem> items)
        {
            if (step.Tick == 2) step.Fire(items[0], new Shot { VelocityMps = new Vec3f(60, 0, 0) });
        }

        // 10 m a step, into a wall at 25 m.
        public override unsafe void FlyRounds(byte kind, in Moment moment, in RoundBatch rounds)
        {
            (rounds.ToX[0], rounds.ToY[0], rounds.ToZ[0]) = (rounds.FromX[0] + 10, 0, 0);
            if (rounds.ToX[0] > 25) rounds.Reach[0] = 0.5f;
        }

        public override void RoundStopped(World world, in Key round, byte kind, in Vec3d point) =>
            StoppedX.Add(point.X);
    }

    public static void FliesItsOwnRoundsAndLogs()
    {
        var game = new Gallery();
        string log = "";
        using var server = new Server(game) { Log = line => log += line };
        server.World.Spawn(0, new Craft(), Constants.NoClient);
        for (int tick = 0; tick < 10; ++tick) server.Update(tick / 60.0);
        Expect(game.StoppedX.Count == 1 && game.StoppedX[0] == 25, "the round did not stop at the wall");
        server.Receive(server.AddClient(), new byte[] { 1, 2, 3, 4 }, 0.2);
        Expect(log.StartsWith("client 0: "), "the bad packet was not logged");
    }

    sealed class Alley : Game
    {
        public readonly List<double> StoppedY = new List<double>();

        public Alley() : base("alley")
        {
            SetInput<Controls>();
            AddType<Craft>("gun");
            AddRound("shell");
        }

        public override void Step(byte type, Step step, NativeSpan<StepItem> items)
        {
            for (int i = 1; step.Tick == 2 && i <= 3; ++i)
            {
                step.Fire(items[0], new Shot { VelocityMps = new Vec3f(600, 60 * i, 0) });
            }
        }

        // A wall at 25 m.
        public override float CastWorld(in Vec3d from, in Vec3d to) =>
            to.X > 25 ? (float)((25 - from.X) / (to.X - from.X)) : 1;

        public override void RoundStopped(World world, in Key round, byte kind, in Vec3d point) =>
            StoppedY.Add(Math.Round(point.Y, 3));
    }

    public static void StopsEachRoundOfABatchAtItsWall()
    {
        var game = new Alley();
        using var server = new Server(game);
        server.World.Spawn(0, new Craft(), Constants.NoClient);
        for (int tick = 0; tick < 10; ++tick) server.Update(tick / 60.0);
        game.StoppedY.Sort();
        Expect(game.StoppedY.Count == 3 && game.StoppedY[0] == 2.5 && game.StoppedY[2] == 7.5,
            string.Join(" ", game.StoppedY));
    }

    unsafe struct Mixed
    {
        [Field] public bool Flag;
        public byte Undescribed;
        [Field(Min = -8, Max = 8, Precision = 0.5)] public fixed float Levels[3];
        [Field(Blend = Blend.Angle)] public float Heading;
        [Field(Min = 0, Max = 9)] public FixedList<short, Array8<short>> Digits;
        [Field] public Array2<Quat> Turns;
        [Field] public long Last;
    }

    struct Uncarried { [Field] public Pose Place; }
    struct Mismatched { [Field] public FixedList<int, Array4<byte>> Things; }
    struct Misplaced { [Field(Role.Position)] public Vec3f Position; }

    sealed class GameOf<TState> : Game where TState : unmanaged
    {
        public GameOf() : base("plain")
        {
            SetInput<Controls>();
            AddType<TState>("thing");
        }
    }

    public static unsafe void ReplicatesWhatTheAttributesDescribe()
    {
        var game = new GameOf<Mixed>();
        using var server = new Server(game);
        using var client = new Client(game);
        var sent = new Mixed { Flag = true, Undescribed = 1, Heading = 7, Last = long.MinValue };
        (sent.Levels[1], sent.Levels[2], sent.Turns.A.W, sent.Turns.B.X) = (1.3f, 99, 1, 1);
        foreach (short digit in new short[] { 1, 2, 30 }) sent.Digits.Add(digit);
        sent.Digits.RemoveAt(0);
        server.World.Spawn(0, sent, Constants.NoClient);
        ushort seat = server.AddClient();
        for (double nowS = 0; nowS < 1; nowS += 0.01)
        {
            server.Update(nowS);
            foreach (ref readonly ClientBytes packet in server.Outgoing) client.Receive(packet.Bytes.Span, nowS);
            client.Update(nowS);
            if (client.Outgoing.Length > 0) server.Receive(seat, client.Outgoing, nowS);
        }
        Mixed drawn = client.Frame[0].Entity.As<Mixed>();
        Expect(drawn.Flag && drawn.Undescribed == 0 && drawn.Last == long.MinValue && drawn.Turns.B.X == 1,
            "a field lies elsewhere");
        Expect(drawn.Levels[1] == 1.5f && drawn.Levels[2] == 8 && Math.Abs(drawn.Heading - (7 - 2 * Math.PI)) < 0.01,
            "a range was lost");
        Expect(drawn.Digits.Count == 2 && drawn.Digits[0] == 2 && drawn.Digits[1] == 9, "the list differs");
    }

    public static void NamesWhatIsWrongWithAGame()
    {
        ExpectFailure(Result.InvalidArgument, "Uncarried.Place: a field cannot carry Pose",
            () => new Client(new GameOf<Uncarried>()));
        ExpectFailure(Result.InvalidArgument, "Mismatched.Things: its room must be",
            () => new Client(new GameOf<Mismatched>()));
        ExpectFailure(Result.InvalidArgument, "type thing: field position: a position must be",
            () => new Client(new GameOf<Misplaced>()));
        ExpectFailure(Result.NotFound, "no setting 'hz'",
            () => new Server(new Duel(), new Dictionary<string, double> { ["hz"] = 1 }));
    }

    public static void ShootsIntoHistory()
    {
        using var history = new History();
        Body body = Native.fairshot_default_body(7);
        body.Hull = history.AddHull(new[] { Part.Sphere(3, default, 1) });
        for (long tick = 1; tick <= 2; ++tick)
        {
            body.Pose.Position = new Vec3d(10 * tick, 0, 0);
            history.Record(tick, new[] { body });
        }
        NativeSpan<BodyHit> hits = history.Cast(new Ray(default, new Vec3d(30, 0, 0)),
            new Instant { Tick = 2, Fraction = 0.5f }, Constants.NoBody);
        Expect(hits.Length == 1 && Math.Abs(hits[0].Point.X - 14) < 1e-3, "the ray missed");
    }

    public static void EveryCallbackCanBeCompiledAheadOfTime()
    {
        Type callbacks = typeof(Game).Assembly.GetType("Fairshot.Callbacks");
        var all = (Dictionary<string, Delegate>)callbacks.GetField("all",
            BindingFlags.Static | BindingFlags.NonPublic).GetValue(null);
        foreach (Delegate each in all.Values)
        {
            bool NamesItsType(CustomAttributeData data) =>
                data.AttributeType.Name == "MonoPInvokeCallbackAttribute"
                    && Equals(data.ConstructorArguments[0].Value, each.GetType());
            var attributes = new List<CustomAttributeData>(each.Method.CustomAttributes);
            Expect(each.Method.IsStatic && attributes.Exists(NamesItsType), each.Method.Name);
        }
    }

    static void Expect(bool holds, string otherwise)
    {
        if (!holds) throw new Exception(otherwise);
    }

    static void ExpectFailure(Result result, string words, Action action)
    {
        try { action(); }
        catch (FairshotException failure) when (failure.Result == result && failure.Message.Contains(words)) { return; }
        throw new Exception($"nothing failed with \"{words}\"");
    }

    static void Time()
    {
        foreach ((int players, int ticks) in new[] { (2, 6000), (8, 1500), (80, 200) })
        {
            using var match = new TwinMatch(players, 0);
            match.Play(ticks / 2);
            (match.Ticks, match.Frames) = (new PairedTimes(), new PairedTimes());
            match.Play(ticks);
            Expect(match.SamePackets, "the two did not play the same match");
            Console.WriteLine($"{players} players. Tick: {match.Ticks}. Frame: {match.Frames}.");
        }
    }

    static int Main(string[] arguments)
    {
        if (arguments.Length == 1 && arguments[0] == "time")
        {
            Time();
            return 0;
        }
        MethodInfo[] tests = typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static);
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try { ((Action)test.CreateDelegate(typeof(Action)))(); }
            catch (Exception failure)
            {
                ++failures;
                Console.WriteLine($"{test.Name} failed: {failure}");
            }
        }
        Console.WriteLine($"{tests.Length - failures} passed, {failures} failed");
        return failures == 0 ? 0 : 1;
    }
}
