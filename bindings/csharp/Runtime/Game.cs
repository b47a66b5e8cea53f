using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Fairshot
{
    /// <summary>A game's description and callbacks. Describe it in the constructor. A type, a kind of round or a
    /// channel is numbered from 0 in the order in which it is added. One game can serve any number of servers and
    /// clients.</summary>
    public abstract unsafe class Game
    {
        sealed class Entry<TDef> where TDef : unmanaged
        {
            public TDef Def;
            public string Name;
            public Func<Schema, Record> Describe;
            public Part[] Hull;
            public Type State;
        }

        readonly Entry<GameDef> game = new Entry<GameDef>();
        readonly List<Entry<TypeDef>> types = new List<Entry<TypeDef>>();
        readonly List<Entry<RoundDef>> rounds = new List<Entry<RoundDef>>();
        readonly List<Entry<ChannelDef>> channels = new List<Entry<ChannelDef>>();

        protected Game(string name)
        {
            Native.CheckAbi();
            game.Name = name;
            fixed (GameDef* def = &game.Def) Native.fairshot_init_game_def(def, (nuint)sizeof(GameDef));
        }

        /// <summary>A hash of all that peers must agree on. C and C++ give the same for the same game.</summary>
        public ulong Fingerprint
        {
            get
            {
                IntPtr created = CreateNative(null);
                ulong fingerprint = Native.fairshot_game_get_fingerprint(created);
                Native.fairshot_game_destroy(created);
                return fingerprint;
            }
        }

        // Each of these gives a definition whose numbers and flags you can set. The package sets its pointers.

        protected ref GameDef Definition => ref game.Def;

        /// <summary>Without <c>initial</c>, a struct starts as zeros, with its rotations unturned and its Alive role
        /// true.</summary>
        protected void SetInput<TInput>(TInput? initial = null)
            where TInput : unmanaged
        {
            game.Describe = schema => schema.RecordOf(initial);
            game.State = typeof(TInput);
        }

        protected ref TypeDef AddType<TState>(string name, Part[] hull = null, TState? initial = null)
            where TState : unmanaged
        {
            var type = new Entry<TypeDef> { Name = name, Describe = schema => schema.RecordOf(initial),
                Hull = hull ?? new Part[0], State = typeof(TState) };
            fixed (TypeDef* def = &type.Def) Native.fairshot_init_type_def(def, (nuint)sizeof(TypeDef));
            types.Add(type);
            return ref type.Def;
        }

        protected ref RoundDef AddRound(string name)
        {
            var round = new Entry<RoundDef> { Name = name };
            fixed (RoundDef* def = &round.Def) Native.fairshot_init_round_def(def, (nuint)sizeof(RoundDef));
            rounds.Add(round);
            return ref round.Def;
        }

        /// <summary>Its messages are plain bytes.</summary>
        protected ref ChannelDef AddChannel(string name) => ref AddChannel(name, _ => default);

        protected ref ChannelDef AddChannel<TMessage>(string name) where TMessage : unmanaged =>
            ref AddChannel(name, schema => schema.RecordOf<TMessage>(null));

        /// <summary>Return true for a type that only moves at its velocity. That saves a call into C# for each
        /// step.</summary>
        protected virtual bool Coasts(byte type) => false;

        // These five run on both sides, at any tick, in any order and on any of a job system's threads, so they must
        // depend on their arguments alone. The library does not call a method that you do not override.

        /// <summary>Advances entities of one type by one step. The default moves them at their velocity.</summary>
        public virtual void Step(byte type, Step step, NativeSpan<StepItem> items) => step.Coast(items);
        /// <summary>Poses the hitboxes of a type that has an ArticulatedRadiusM. <c>parts</c> starts as the hull at
        /// rest.</summary>
        public virtual void PoseHull(byte type, in Moment moment, State state, Span<Part> parts) { }
        /// <summary>Advances the rounds of every kind. Without it they fly straight, and CastWorld stops
        /// them.</summary>
        public virtual void FlyRounds(byte kind, in Moment moment, in RoundBatch rounds) { }
        /// <summary>The share of the segment that is free of the static world.</summary>
        public virtual float CastWorld(in Vec3d from, in Vec3d to) => 1;
        /// <summary>Describes the wall that stopped a round. <c>surface</c> starts infinitely thick, and facing the
        /// round.</summary>
        public virtual void SurfaceAt(in Vec3d point, in Vec3d direction, ref Surface surface) { }

        // These run on the server only, once each.

        /// <summary>Runs once a tick, after every Step and before rounds are judged.</summary>
        public virtual void StepWorld(World world) { }
        /// <summary>Runs in place of StepWorld while the game is paused.</summary>
        public virtual void WhilePaused(World world, double pausedS) { }
        /// <summary>The result goes to the shooter and the victim.</summary>
        public virtual byte ApplyHit(World world, in Hit hit, State judgedState) => 0;
        /// <summary>The static world stopped a round, or a blast went off.</summary>
        public virtual void RoundStopped(World world, in Key round, byte kind, in Vec3d point) { }
        public virtual void ReceiveMessage(World world, in Message message) { }
        /// <summary>Clear the entries of <c>shown</c> for the entities to hide from the viewer. The world is read-only
        /// here.</summary>
        public virtual void SelectVisible(World world, ushort viewer, NativeSpan<EntityView> entities,
            Span<bool> shown) { }

        internal Type InputType => game.State;
        internal int TypeCount => types.Count;
        internal Type StateOf(byte type) => types[type].State;

        /// <summary>The caller destroys the result.</summary>
        internal IntPtr CreateNative(void* user)
        {
            using var schema = new Schema();
            GameDef def = game.Def;
            def.Name = schema.Keep(game.Name);
            def.Input = game.Describe?.Invoke(schema)
                ?? throw new FairshotException(Result.InvalidArgument, $"game {game.Name}: call SetInput");
            def.Types = schema.Keep(types.ConvertAll(each => Complete(each, schema)).ToArray());
            def.Rounds = schema.Keep(rounds.ConvertAll(each => Complete(each, schema)).ToArray());
            def.Channels = schema.Keep(channels.ConvertAll(each => Complete(each, schema)).ToArray());
            (def.TypeCount, def.RoundCount, def.ChannelCount) =
                ((nuint)types.Count, (nuint)rounds.Count, (nuint)channels.Count);
            def.User = user;
            def.CastWorld = IfOverridden(nameof(CastWorld));
            def.StopRounds = def.CastWorld != IntPtr.Zero ? Callbacks.PointerTo("StopRounds") : IntPtr.Zero;
            def.SurfaceAt = IfOverridden(nameof(SurfaceAt));
            def.StepWorld = IfOverridden(nameof(StepWorld));
            def.WhilePaused = IfOverridden(nameof(WhilePaused));
            def.ApplyHit = IfOverridden(nameof(ApplyHit));
            def.RoundStopped = IfOverridden(nameof(RoundStopped));
            def.ReceiveMessage = IfOverridden(nameof(ReceiveMessage));
            def.SelectVisible = IfOverridden(nameof(SelectVisible));
            IntPtr created;
            Error error;
            Native.Check(Native.fairshot_game_create(&def, &created, &error), &error);
            return created;
        }

        ref ChannelDef AddChannel(string name, Func<Schema, Record> describe)
        {
            var channel = new Entry<ChannelDef> { Name = name, Describe = describe };
            fixed (ChannelDef* def = &channel.Def) Native.fairshot_init_channel_def(def, (nuint)sizeof(ChannelDef));
            channels.Add(channel);
            return ref channel.Def;
        }

        TypeDef Complete(Entry<TypeDef> type, Schema schema)
        {
            TypeDef def = type.Def;
            def.Name = schema.Keep(type.Name);
            def.State = type.Describe(schema);
            def.Hull = schema.Keep(type.Hull);
            def.PartCount = (nuint)type.Hull.Length;
            def.Step = Coasts((byte)types.IndexOf(type)) ? IntPtr.Zero : IfOverridden(nameof(Step));
            def.PoseHull = def.ArticulatedRadiusM > 0 ? IfOverridden(nameof(PoseHull)) : IntPtr.Zero;
            return def;
        }

        RoundDef Complete(Entry<RoundDef> round, Schema schema)
        {
            RoundDef def = round.Def;
            def.Name = schema.Keep(round.Name);
            def.Fly = IfOverridden(nameof(FlyRounds));
            return def;
        }

        static ChannelDef Complete(Entry<ChannelDef> channel, Schema schema)
        {
            ChannelDef def = channel.Def;
            def.Name = schema.Keep(channel.Name);
            def.Message = channel.Describe(schema);
            return def;
        }

        IntPtr IfOverridden(string name)
        {
            bool Overrides(MethodInfo method) =>
                method.Name == name && method.DeclaringType != typeof(Game)
                    && method.GetBaseDefinition().DeclaringType == typeof(Game);
            return Array.Exists(GetType().GetMethods(), Overrides) ? Callbacks.PointerTo(name) : IntPtr.Zero;
        }
    }

    /// <summary>An entity's state, which is valid during the callback.</summary>
    public readonly unsafe ref struct State
    {
        readonly void* pointer;

        internal State(void* pointer) => this.pointer = pointer;

        public ref readonly T As<T>() where T : unmanaged => ref *(T*)pointer;
    }

    /// <summary>What a step can read and do.</summary>
    public readonly unsafe ref partial struct Step
    {
        internal struct Call
        {
            public void* User;
            public IntPtr Pointer;
            public Moment* Moment;
        }

        // One pointer is passed in a register, where Mono would copy a larger struct through memory.
        readonly Call* call;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Step(Call* call) => this.call = call;

        public long Tick => call->Moment->Tick;
        public float DtS => call->Moment->DtS;
        public Reason Reason => call->Moment->Reason;
        public IntPtr Pointer => call->Pointer;
        Handle Owner => Handle.Find(call->User) ?? throw new ObjectDisposedException(nameof(Step));
    }
}
