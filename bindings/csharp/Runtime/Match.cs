// The constructors of the handles that play a match. Their other members are generated.
using System;
using System.Collections.Generic;

namespace Fairshot
{
    /// <summary>A server, a client, or a game in the harness.</summary>
    public abstract unsafe class GameHandle : Handle
    {
        private protected GameHandle(Game game)
        {
            Game = game ?? throw new ArgumentNullException(nameof(game));
            LentWorld = new World(this);
        }

        public Game Game { get; }
        /// <summary>Receives one line when play degrades or a peer misbehaves.</summary>
        public Action<string> Log { get; set; }

        private protected Hooks Hooks => new Hooks { User = User, Log = Callbacks.PointerTo("Log") };

        /// <summary>The world of the server's callbacks.</summary>
        internal World LentWorld { get; }

        internal World Lend(IntPtr world) => LentWorld.At(world);
    }

    /// <summary>Keeps a server's last seconds, for Server.SaveFlight. What is not set has the library's
    /// default.</summary>
    public sealed class FlightRecorder
    {
        /// <summary>Up to 600.</summary>
        public double Seconds = 30;
        /// <summary>From 1 to 256 MiB. If a match needs more, the recorder keeps fewer seconds.</summary>
        public int? MaxBytes;
        /// <summary>It saves the moments around a refused hit by itself, at most once in so many seconds. With 0 it
        /// never does.</summary>
        public double? RefusalSaveIntervalS;

        internal void ApplyTo(ref ServerDef def)
        {
            def.FlightS = Seconds;
            def.FlightBytes = (nuint?)MaxBytes ?? def.FlightBytes;
            def.RefusalSaveIntervalS = RefusalSaveIntervalS ?? def.RefusalSaveIntervalS;
        }
    }

    /// <summary>The authoritative server of one match. Pass it each packet that arrives, update it, and send
    /// Outgoing.</summary>
    public sealed unsafe partial class Server : GameHandle
    {
        /// <param name="settings">The settings to override, such as <c>["tick_hz"] = 128</c>.</param>
        public Server(Game game, IReadOnlyDictionary<string, double> settings = null, ulong seed = 1,
            IJobSystem jobs = null, FlightRecorder flight = null) : base(game)
        {
            Create((created, error) =>
            {
                using var schema = new Schema();
                var chosen = new List<Setting>();
                foreach (var each in settings ?? new Dictionary<string, double>())
                {
                    chosen.Add(new Setting { Name = schema.Keep(each.Key), Value = each.Value });
                }
                ServerDef def;
                Native.fairshot_init_server_def(&def, (nuint)sizeof(ServerDef));
                def.Settings = schema.Keep(chosen.ToArray());
                (def.SettingCount, def.Seed, def.Hooks) = ((nuint)chosen.Count, seed, Hooks);
                def.Jobs = Adopt(jobs);
                flight?.ApplyTo(ref def);
                IntPtr played = game.CreateNative(User);
                Result result = Native.fairshot_server_create(played, &def, created, error);
                Native.fairshot_game_destroy(played);
                return result;
            });
            Lend(Native.fairshot_server_get_world(Pointer));
        }

        public World World => LentWorld;
        internal Room Room { get; set; }
    }

    /// <summary>The client side of a match. On each frame, pass it the packets that arrived, update it, send Outgoing
    /// and draw Frame.</summary>
    public sealed unsafe partial class Client : GameHandle
    {
        public Client(Game game) : base(game) => Create((created, error) =>
        {
            ClientDef def;
            Native.fairshot_init_client_def(&def, (nuint)sizeof(ClientDef));
            def.Hooks = Hooks;
            IntPtr played = game.CreateNative(User);
            Result result = Native.fairshot_client_create(played, &def, created, error);
            Native.fairshot_game_destroy(played);
            return result;
        });

        /// <summary>Stands for each client that the harness lends to a callback.</summary>
        internal Client(GameHandle lender) : base(lender.Game) { }

        /// <summary>Keeps the last controls, as for a spectator. Returns how many ticks ran.</summary>
        public int Update(double nowS)
        {
            int ticks;
            Error error;
            Check(Native.fairshot_client_update(Pointer, nowS, null, 0, &ticks, &error), &error);
            return ticks;
        }
    }

    /// <summary>The last seconds of a match as another client drew them, from the message of
    /// World.SendPlayback.</summary>
    public sealed unsafe partial class Playback : Handle
    {
        public Playback(Client client, Bytes message) => Create((created, error) =>
        {
            Result result =
                Native.fairshot_playback_create(client.Pointer, message.Data, message.Size, null, created, error);
            // Its poses come from the client's callbacks, which may have thrown.
            Pointer = *created;
            client.Check(result, error);
            return result;
        });
    }

    /// <summary>Standalone lag compensation: record every body at each tick, then test shots against a past
    /// time.</summary>
    public sealed unsafe partial class History : Handle
    {
        public History(int ticks = 128) => Create((created, error) =>
        {
            HistoryDef def;
            Native.fairshot_init_history_def(&def, (nuint)sizeof(HistoryDef));
            def.Ticks = (nuint)ticks;
            return Native.fairshot_history_create(&def, created, error);
        });
    }
}
