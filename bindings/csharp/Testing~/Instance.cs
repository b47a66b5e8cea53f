using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Fairshot.Testing
{
    /// <summary>One Playable in the harness, which owns it, and the callbacks through which the harness plays it. As in
    /// <see cref="Callbacks"/>, each is static and lets no exception out.</summary>
    sealed unsafe class Instance : GameHandle
    {
        // The delegates must live as long as their pointers.
        static readonly Dictionary<string, Delegate> all = new Dictionary<string, Delegate>
        {
            [nameof(Make)] = new HarnessNative.MakerDefMake(Make),
            [nameof(Seat)] = new HarnessNative.PlayableDefSeat(Seat),
            [nameof(Unseat)] = new HarnessNative.PlayableDefUnseat(Unseat),
            [nameof(RecordOf)] = new HarnessNative.PlayableDefPlayerRecord(RecordOf),
            [nameof(Outcome)] = new HarnessNative.PlayableDefOutcome(Outcome),
            [nameof(DescribeScenery)] = new HarnessNative.PlayableDefDescribeScenery(DescribeScenery),
            [nameof(Steer)] = new HarnessNative.ControlsDefSteer(Steer),
            [nameof(DescribeHud)] = new HarnessNative.PlayableDefDescribeHud(DescribeHud),
            [nameof(MakeBot)] = new HarnessNative.PlayableDefMakeBot(MakeBot),
            [nameof(Play)] = new HarnessNative.PlayableDefPlay(Play),
            [nameof(ExchangeMessages)] = new HarnessNative.PlayableDefExchangeMessages(ExchangeMessages),
            [nameof(DestroyBot)] = new HarnessNative.PlayableDefDestroyBot(DestroyBot),
            [nameof(Release)] = new HarnessNative.PlayableDefDestroy(Release),
        };

        readonly Playable playable;
        readonly Dictionary<byte, ControlScheme> schemes = new Dictionary<byte, ControlScheme>();
        readonly Client lentClient;

        Instance(Playable playable, IntPtr handle) : base(playable.Game)
        {
            this.playable = playable;
            lentClient = new Client(this);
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
                def.Controls = schema.Keep(DefineControls(schema));
                def.ControlsCount = (nuint)schemes.Count;
                def.DescribeHud = PointerTo(nameof(DescribeHud));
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

        /// <summary>The client is empty again once the loan is disposed of, in case the game keeps it.</summary>
        readonly struct Loan : IDisposable
        {
            public readonly Client Client;

            public Loan(Instance lender, IntPtr client) => (Client = lender.lentClient).Pointer = client;
            public void Dispose() => Client.Pointer = IntPtr.Zero;
        }

        ControlsDef[] DefineControls(Schema schema)
        {
            var defs = new List<ControlsDef>();
            for (int type = 0; type < Game.TypeCount; ++type)
            {
                if (!(playable.ControlsOf((byte)type) is ControlScheme scheme)) continue;
                ControlsDef def = (schemes[(byte)type] = scheme).Define((byte)type, schema);
                if (scheme.InputType != null)
                {
                    RequireInput(scheme, scheme.InputType);
                    def.Steer = PointerTo(nameof(Steer));
                }
                defs.Add(def);
            }
            return defs.ToArray();
        }

        /// <summary>To write to the input as another struct would damage memory.</summary>
        void RequireInput(object player, Type input)
        {
            if (input == Game.InputType) return;
            throw new InvalidCastException(
                $"{player.GetType().Name} plays {input.Name}, and the game's input is {Game.InputType?.Name}");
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

        [MonoPInvokeCallback(typeof(HarnessNative.ControlsDefSteer))]
        static void Steer(void* user, byte type, PlayerIntent* intent, IntPtr client, Drawn* self, void* input)
        {
            var own = (Instance)Find(user);
            using var loan = new Loan(own, client);
            try { own.schemes[type].CallSteer(*intent, loan.Client, *self, input); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefDescribeHud))]
        static void DescribeHud(void* user, IntPtr client, Drawn* self, IntPtr hud)
        {
            var own = (Instance)Find(user);
            using var loan = new Loan(own, client);
            try { own.playable.DescribeHud(loan.Client, *self, new Hud(hud)); }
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
                own.RequireInput(bot, bot.InputType);
                return (void*)(IntPtr)GCHandle.Alloc(bot);
            }
            catch (Exception failure) { own.Fail(failure); }
            return null;
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefPlay))]
        static void Play(void* user, void* bot, IntPtr client, double nowS, void* input)
        {
            var own = (Instance)Find(user);
            using var loan = new Loan(own, client);
            try { Target<Bot>(bot).Play(loan.Client, nowS, input); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefExchangeMessages))]
        static void ExchangeMessages(void* user, void* bot, IntPtr client, double nowS)
        {
            var own = (Instance)Find(user);
            using var loan = new Loan(own, client);
            try { Target<Bot>(bot).ExchangeMessages(loan.Client, nowS); }
            catch (Exception failure) { own.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefDestroyBot))]
        static void DestroyBot(void* user, void* bot) => GCHandle.FromIntPtr((IntPtr)bot).Free();

        [MonoPInvokeCallback(typeof(HarnessNative.PlayableDefDestroy))]
        static void Release(void* user) => Find(user).Dispose();
    }
}
