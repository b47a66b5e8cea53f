using System;
using System.Collections.Generic;

namespace Fairshot.Testing
{
    /// <summary>What a game adds so that bots can play it. The server, each client and the scorer have one of their
    /// own, and seeds are played on several threads, so keep no state in statics.</summary>
    public abstract class Playable
    {
        protected Playable(Game game) => Game = game ?? throw new ArgumentNullException(nameof(game));

        public Game Game { get; }
        /// <summary>The names that a scenario may use. The first is the default.</summary>
        public virtual IReadOnlyList<string> Vehicles => new[] { "default" };
        /// <summary>The same for bots. The first must be "ace".</summary>
        public virtual IReadOnlyList<string> Bots => new[] { "ace" };
        /// <summary>How far from the victim's true pose a hit may land and still be fair.</summary>
        public virtual double FairDistanceM => 1;

        /// <summary><c>kind</c> is an index into Bots. Draw all of the bot's random numbers from
        /// <c>random</c>.</summary>
        public abstract Bot MakeBot(int kind, Options options, RandomStream random);
        /// <summary>Spawns a player's entities, with <c>player.Client</c> as their owner.</summary>
        public abstract void Seat(World world, in Player player);

        /// <summary>Called when a player leaves. The default removes the player's entities.</summary>
        public virtual void Unseat(World world, ushort client)
        {
            foreach (EntityView entity in world.Entities.ToArray())
            {
                if (entity.Owner == client) world.Remove(entity.Id);
            }
        }

        /// <summary>A player's kills and deaths. It is called on the server's instance.</summary>
        public virtual PlayerRecord RecordOf(ushort client) => default;
        /// <summary>Returns what ApplyHit would for a target in <c>state</c>, and changes nothing.</summary>
        public virtual byte Outcome(in Hit hit, byte type, State state) => HarnessConstants.UnknownOutcome;
        /// <summary>For the replay: the static world, and where players look from.</summary>
        public virtual void DescribeScenery(Scenery scenery) { }
        /// <summary>For the <c>play</c> command: how a person controls an entity of a type. With null, that is guessed
        /// from the input's fields.</summary>
        public virtual ControlScheme ControlsOf(byte type) => null;
        /// <summary>What the player who controls <c>self</c> is shown. The default shows its counted fields.</summary>
        public virtual void DescribeHud(Client client, in Drawn self, Hud hud) { }
    }

    /// <summary>A simulated player, which sees only the frames that its own client draws. Derive from
    /// <see cref="Bot{TInput}"/>.</summary>
    public abstract unsafe class Bot
    {
        private protected Bot() { }

        /// <summary>Called after each update, playing or not, to read Client.Received and to call
        /// Client.Send.</summary>
        public virtual void ExchangeMessages(Client client, double nowS) { }

        internal abstract Type InputType { get; }
        internal abstract void Play(Client client, double nowS, void* input);
    }

    public abstract class Bot<TInput> : Bot where TInput : unmanaged
    {
        /// <summary>Called before each update of a playing client, which the bot may only read. <c>input</c> holds the
        /// previous frame's input, with its actions and sums cleared.</summary>
        public abstract void Play(Client client, double nowS, ref TInput input);

        internal sealed override Type InputType => typeof(TInput);
        internal sealed override unsafe void Play(Client client, double nowS, void* input) =>
            Play(client, nowS, ref *(TInput*)input);
    }

    /// <summary>A game as scenarios name it.</summary>
    public sealed class GameMaker
    {
        /// <summary>Reads the scenario's [world]. It is called for each instance, from any thread.</summary>
        public delegate Playable Maker(MatchSetup setup, Options world);

        /// <param name="name">It is made of letters, digits, '-' and '_'.</param>
        public GameMaker(string name, Maker make) => (Name, Make) = (name, make);

        public string Name { get; }
        public Maker Make { get; }
    }
}
