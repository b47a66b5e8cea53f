using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Fairshot.Testing
{
    /// <summary>One Playable in the harness, which owns it, and the callbacks through which the harness plays it. As in
    /// <see cref="Callbacks"/>, each is static and lets no exception out.</summary>
    sealed unsafe class Instance : GameHandle
    {
        /// <summary>A bot, and the client that it was last lent.</summary>
        sealed class Driver
        {
            public Bot Bot;
            public Client Client;
        }

        // The delegates must live as long as their pointers.
        static readonly Dictionary<string, Delegate> all = new Dictionary<string, Delegate>
        {
            [nameof(Make)] = new HarnessNative.MakerDefMake(Make),
            [nameof(Seat)] = new HarnessNative.PlayableDefSeat(Seat),
            [nameof(Unseat)] = new HarnessNative.PlayableDefUnseat(Unseat),
            [nameof(RecordOf)] = new HarnessNative.PlayableDefPlayerRecord(RecordOf),
            [nameof(Outcome)] = new HarnessNative.PlayableDefOutcome(Outcome),
            [nameof(DescribeScenery)] = new HarnessNative.PlayableDefDescribeScenery(DescribeScenery),
            [nameof(MakeBot)] = new HarnessNative.PlayableDefMakeBot(MakeBot),
            [nameof(Play)] = new HarnessNative.PlayableDefPlay(Play),
            [nameof(ExchangeMessages)] = new HarnessNative.PlayableDefExchangeMessages(ExchangeMessages),
            [nameof(DestroyBot)] = new HarnessNative.PlayableDefDestroyBot(DestroyBot),
            [nameof(Release)] = new HarnessNative.PlayableDefDestroy(Release),
        };

        readonly Playable playable;

        Instance(Playable playable, IntPtr handle) : base(playable.Game)
        {
            this.playable = playable;
            Create((created, error) =>
            {
                using var schema = new Schema();
                (IReadOnlyList<string> vehicles, IReadOnlyList<string> bots) = (playable.Vehicles, playable.Bots);
                PlayableDef def;
                HarnessNative.fairshot_init_playable_def(&def, (nuint)sizeof(PlayableDef));
                def.Vehicles = schema.Keep(vehicles);
                def.Bots = schema.Keep(bots);
                (def.VehicleCount, def.BotCount) = ((nuint)vehicles.Count, (nuint)bots.Count);
                def.FairDistanceM = playable.FairDistanceM;
                def.Seat = PointerTo(nameof(Seat));
                def.Unseat = PointerTo(nameof(Unseat));
                def.PlayerRecord = PointerTo(nameof(RecordOf));
                def.Outcome = PointerTo(nameof(Outcome));
                def.DescribeScenery = PointerTo(nameof(DescribeScenery));
                def.MakeBot = PointerTo(nameof(MakeBot));
                def.Play = PointerTo(nameof(Play));
                def.ExchangeMessages = PointerTo(nameof(ExchangeMessages));
                def.DestroyBot = PointerTo(nameof(DestroyBot));
                def.Destroy = PointerTo(nameof(Release));
                def.Game = Game.CreateNative(User);
                Result result = HarnessNative.fairshot_playable_define(handle, &def, error);
                Native.fairshot_game_destroy(def.Game);
                *created = handle;
                return result;
            });
        }

        /// <summary>The callback of a maker whose <c>user</c> is a GCHandle of its GameMaker.</summary>
        public static IntPtr MakeFunction => PointerTo(nameof(Make));

        /// <summary>Nothing in C# called the harness's match, so the exception goes to the harness.</summary>
        internal override void Fail(Exception failure) => Fail(Pointer, failure);

        private protected override void Destroy() { }

        static IntPtr PointerTo(string name) => Marshal.GetFunctionPointerForDelegate(all[name]);

        static void Fail(IntPtr handle, Exception failure)
        {
            fixed (byte* why = Utf8.Encode(failure.ToString())) HarnessNative.fairshot_playable_fail(handle, why);
        }

        static T Target<T>(void* handle) => (T)GCHandle.FromIntPtr((IntPtr)handle).Target;

        Client Lend(Driver driver, IntPtr client)
        {
            if (driver.Client?.Pointer != client) driver.Client = new Client(Game, client);
            return driver.Client;
        }

        [MonoPInvokeCallback(typeof(HarnessNative.MakerDefMake))]
        static void Make(void* user, MatchSetup* setup, IntPtr world, IntPtr handle)
        {
            try
            {
                Playable made = Target<GameMaker>(user).Make(*setup, new Options(world));
                _ = new Instance(made ?? throw new InvalidOperationException("its maker returned null"), handle);
            }
            catch (Exception failure) { Fail(handle, failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefSeat))]
        static void Seat(void* user, IntPtr world, Player* player)
        {
            var own = (Instance)Find(user);
            try { own.playable.Seat(own.Lend(world), *player); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefUnseat))]
        static void Unseat(void* user, IntPtr world, ushort client)
        {
            var own = (Instance)Find(user);
            try { own.playable.Unseat(own.Lend(world), client); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefPlayerRecord))]
        static void RecordOf(void* user, ushort client, PlayerRecord* record)
        {
            var own = (Instance)Find(user);
            try { *record = own.playable.RecordOf(client); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefOutcome))]
        static byte Outcome(void* user, Hit* hit, byte type, void* state)
        {
            var own = (Instance)Find(user);
            try { return own.playable.Outcome(*hit, type, new State(state)); }
            catch (Exception failure) { own.Fail(failure); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefDescribeScenery))]
        static void DescribeScenery(void* user, IntPtr scenery)
        {
            var own = (Instance)Find(user);
            try { own.playable.DescribeScenery(new Scenery(scenery)); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefMakeBot))]
        static void* MakeBot(void* user, nuint kind, IntPtr options, RandomStream* random)
        {
            var own = (Instance)Find(user);
            try
            {
                Bot bot = own.playable.MakeBot((int)kind, new Options(options), *random);
                if (bot == null) return null;
                if (bot.InputType == own.Game.InputType) return (void*)(IntPtr)GCHandle.Alloc(new Driver { Bot = bot });
                throw new InvalidCastException(
                    $"{bot.GetType().Name} plays {bot.InputType.Name}, and the game's input is {own.Game.InputType.Name}");
            }
            catch (Exception failure) { own.Fail(failure); }
            return null;
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefPlay))]
        static void Play(void* user, void* bot, IntPtr client, double nowS, void* input)
        {
            (var own, Driver driver) = ((Instance)Find(user), Target<Driver>(bot));
            try { driver.Bot.Play(own.Lend(driver, client), nowS, input); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefExchangeMessages))]
        static void ExchangeMessages(void* user, void* bot, IntPtr client, double nowS)
        {
            (var own, Driver driver) = ((Instance)Find(user), Target<Driver>(bot));
            try { driver.Bot.ExchangeMessages(own.Lend(driver, client), nowS); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefDestroyBot))]
        static void DestroyBot(void* user, void* bot)
        {
            // A bot that was kept must not reach its client any more.
            Target<Driver>(bot).Client?.Dispose();
            GCHandle.FromIntPtr((IntPtr)bot).Free();
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefDestroy))]
        static void Release(void* user) => Find(user).Dispose();
    }
}
