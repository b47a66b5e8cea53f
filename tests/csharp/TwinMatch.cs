// One match in the fort, played in C# and in C++ in lockstep over a lossy and delayed link. It allocates nothing as it
// plays.
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using Fairshot;

sealed unsafe class TwinMatch : IDisposable
{
    const string Library = "fairshot_netcode";
    const int DelayTicks = 4;

    [DllImport(Library)] static extern IntPtr fairshot_twin_create();
    [DllImport(Library)] static extern void fairshot_twin_destroy(IntPtr twin);
    [DllImport(Library)] static extern void fairshot_twin_join(IntPtr twin);
    [DllImport(Library)] static extern void fairshot_twin_spawn(IntPtr twin, byte type, void* state, ushort owner);
    [DllImport(Library)] static extern void fairshot_twin_order(IntPtr twin, ushort client, Order* order);
    [DllImport(Library)] static extern void fairshot_twin_tick(IntPtr twin, ClientBytes* packets, int count,
        double nowS);
    [DllImport(Library)] static extern void fairshot_twin_frame(IntPtr twin, ushort client, ClientBytes* packets,
        int count, Input* input, double nowS);
    [DllImport(Library)] static extern int fairshot_twin_server_sent(IntPtr twin, ClientBytes* packets, int count);
    [DllImport(Library)] static extern int fairshot_twin_client_sent(IntPtr twin, ushort client, byte* packet,
        int size);

    /// <summary>The packets that arrive at one end in one tick.</summary>
    sealed class Arrivals : IDisposable
    {
        readonly int capacity;
        public readonly ClientBytes* Packets;
        public int Count;

        public Arrivals(int capacity)
        {
            this.capacity = capacity;
            Packets = (ClientBytes*)Marshal.AllocHGlobal(capacity * (sizeof(ClientBytes) + Constants.MaxPacketBytes));
        }

        public void Add(ushort client, ReadOnlySpan<byte> packet)
        {
            if (Count == capacity) return;
            byte* copy = (byte*)(Packets + capacity) + Count * Constants.MaxPacketBytes;
            packet.CopyTo(new Span<byte>(copy, Constants.MaxPacketBytes));
            Packets[Count++] =
                new ClientBytes { Client = client, Bytes = new Bytes { Data = copy, Size = (nuint)packet.Length } };
        }

        public void Dispose() => Marshal.FreeHGlobal((IntPtr)Packets);
    }

    public readonly Server Server;
    public readonly Client[] Clients;
    public bool SamePackets = true;
    public int HitCount;
    /// <summary>If set, they receive the time of each tick and frame.</summary>
    public PairedTimes Ticks, Frames;

    readonly IntPtr twin = fairshot_twin_create();
    readonly Arrivals[] up = new Arrivals[DelayTicks];
    readonly Arrivals[,] down;
    RandomStream random;
    int tick;

    public TwinMatch(int playerCount, int itemCount, IJobSystem jobs = null)
    {
        var game = new Fort();
        Server = new Server(game, jobs: jobs);
        Clients = new Client[playerCount];
        down = new Arrivals[playerCount, DelayTicks];
        for (int slot = 0; slot < DelayTicks; ++slot) up[slot] = new Arrivals(playerCount);
        for (int i = 0; i < playerCount; ++i)
        {
            Clients[i] = new Client(game);
            fairshot_twin_join(twin);
            for (int slot = 0; slot < DelayTicks; ++slot) down[i, slot] = new Arrivals(8);
            var place = new Vec3d(i % 2 * 8, i / 10 * 500 + i % 10 / 2 * 12, 0);
            Spawn(Fort.RunnerType, new Runner { Position = place }, Server.AddClient());
            if (i % 10 != 0) continue;
            Spawn(Fort.LiftType, new Prop { Position = place, Velocity = new Vec3f(0, 0, 0.01f) });
            Spawn(Fort.BallType, new Prop { Position = place + new Vec3d(0, 14, 0) });
            Spawn(Fort.DoorType, new Prop { Position = place + new Vec3d(4, 24, 0) });
        }
        Spawn(Fort.BoardType, new Board());
        for (int i = 0; i < itemCount; ++i)
        {
            Spawn(Fort.ItemType, new Prop { Position = new Vec3d(0, i, 0), IsHidden = i % 4 == 0 });
        }
    }

    public void Order(ushort client, Order order)
    {
        Clients[client].Send(Fort.Orders, order);
        fairshot_twin_order(twin, client, &order);
    }

    public void Play(int ticks)
    {
        for (int end = tick + ticks; tick < end; ++tick)
        {
            (double nowS, int slot) = (tick / 60.0, tick % DelayTicks);
            RunServer(up[slot], nowS);
            for (ushort client = 0; client < Clients.Length; ++client)
            {
                RunClient(client, down[client, slot], nowS);
                NativeSpan<byte> packet = Clients[client].Outgoing;
                if (packet.Length > 0 && random.Uniform() > 0.1) up[slot].Add(client, packet);
            }
            foreach (ref readonly ClientBytes packet in Server.Outgoing)
            {
                if (random.Uniform() > 0.1) down[packet.Client, slot].Add(packet.Client, packet.Bytes.Span);
            }
        }
    }

    public void Dispose()
    {
        Server.Dispose();
        foreach (Client client in Clients) client.Dispose();
        foreach (Arrivals each in up) each.Dispose();
        foreach (Arrivals each in down) each.Dispose();
        fairshot_twin_destroy(twin);
    }

    public void Spawn<T>(byte type, T state, ushort owner = Constants.NoClient) where T : unmanaged
    {
        Server.World.Spawn(type, state, owner);
        fairshot_twin_spawn(twin, type, &state, owner);
    }

    void RunServer(Arrivals arrived, double nowS)
    {
        // Whichever goes second finds the code in the cache, so they take turns.
        bool cppFirst = random.Below(2) == 0;
        long start = Stopwatch.GetTimestamp();
        if (cppFirst) fairshot_twin_tick(twin, arrived.Packets, arrived.Count, nowS);
        long before = Stopwatch.GetTimestamp();
        for (int i = 0; i < arrived.Count; ++i)
        {
            Server.Receive(arrived.Packets[i].Client, arrived.Packets[i].Bytes.Span, nowS);
        }
        Server.Update(nowS);
        long after = Stopwatch.GetTimestamp();
        if (!cppFirst) fairshot_twin_tick(twin, arrived.Packets, arrived.Count, nowS);
        Ticks?.Add(cppFirst, cppFirst ? before - start : Stopwatch.GetTimestamp() - after, after - before);

        arrived.Count = 0;
        HitCount += Server.Hits.Length;
        ReadOnlySpan<ClientBytes> sent = Server.Outgoing;
        fixed (ClientBytes* packets = &MemoryMarshal.GetReference(sent))
        {
            SamePackets &= fairshot_twin_server_sent(twin, packets, sent.Length) != 0;
        }
    }

    void RunClient(ushort id, Arrivals arrived, double nowS)
    {
        Client client = Clients[id];
        Input input = Steer(client, id, nowS);
        bool cppFirst = random.Below(2) == 0;
        long start = Stopwatch.GetTimestamp();
        if (cppFirst) fairshot_twin_frame(twin, id, arrived.Packets, arrived.Count, &input, nowS);
        long before = Stopwatch.GetTimestamp();
        for (int i = 0; i < arrived.Count; ++i) client.Receive(arrived.Packets[i].Bytes.Span, nowS);
        client.Update(nowS, input);
        ReadOnlySpan<byte> sent = client.Outgoing;
        long after = Stopwatch.GetTimestamp();
        if (!cppFirst) fairshot_twin_frame(twin, id, arrived.Packets, arrived.Count, &input, nowS);
        Frames?.Add(cppFirst, cppFirst ? before - start : Stopwatch.GetTimestamp() - after, after - before);

        arrived.Count = 0;
        fixed (byte* packet = &MemoryMarshal.GetReference(sent))
        {
            SamePackets &= fairshot_twin_client_sent(twin, id, packet, sent.Length) != 0;
        }
    }

    /// <summary>Weaves, and makes every move at the runner across from it.</summary>
    Input Steer(Client client, ushort id, double nowS)
    {
        var input = new Input
        {
            Run = Math.Cos(nowS * 3 + id) > 0 ? 1 : -1,
            TurnRad = 1f / 64,
            Blocks = Math.Sin(nowS * 2 + id) > 0.5,
            Presses = (byte)(random.Uniform() < 0.2 ? 1 : 0),
            Move = (Move)random.Below((uint)Move.Ride + 1),
        };
        (Vec3d line, Entity lift) = (default(Vec3d), default(Entity));
        foreach (ref readonly Drawn drawn in client.Frame)
        {
            if (drawn.Entity.Type == Fort.LiftType) lift = drawn.Entity.Id;
            if (drawn.Entity.Type != Fort.RunnerType) continue;
            if (drawn.Entity.Owner == id) line -= drawn.Pose.Position;
            if (drawn.Entity.Owner == (id ^ 1)) (line, input.Target) = (line + drawn.Pose.Position, drawn.Entity.Id);
        }
        input.Aim = ((Vec3f)line).Normalised;
        if (input.Move == Move.Ride) input.Target = id % 10 == 0 && input.Blocks ? lift : default;
        return input;
    }
}
