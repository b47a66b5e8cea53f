using System;
using System.Collections.Generic;

namespace Fairshot
{
    /// <summary>A change that is made again whenever its tick is resimulated. It must depend on its own fields
    /// alone.</summary>
    public interface IChange<TState> where TState : unmanaged
    {
        void Apply(ref TState state);
    }

    /// <summary>The server's live world. A change persists, even if a late input makes the server resimulate.</summary>
    public sealed unsafe partial class World
    {
        internal struct ChangeHeader
        {
            public void* User;
            public long Applier;
        }

        delegate void Applier(void* state, void* change);

        static class Appliers<TState, TChange> where TState : unmanaged where TChange : unmanaged, IChange<TState>
        {
            public static readonly Applier Own = (state, change) => ((TChange*)change)->Apply(ref *(TState*)state);
        }

        static readonly IntPtr changeFunction = Callbacks.PointerTo(nameof(Change));
        readonly List<Applier> appliers = new List<Applier>();
        IntPtr pointer;

        internal World(GameHandle owner) => Owner = owner;

        public IntPtr Pointer => Owner.Pointer != IntPtr.Zero ? pointer : IntPtr.Zero;
        GameHandle Owner { get; }

        /// <summary>Returns the live state, which may be changed until the tick ends. Throws if the entity is
        /// gone.</summary>
        public ref T Edit<T>(Entity entity) where T : unmanaged
        {
            RequireState<T>(entity);
            void* state;
            fixed (Error* error = &Native.LastError)
            {
                Owner.Check(Native.fairshot_world_edit(Pointer, entity, &state, error), error);
            }
            return ref *(T*)state;
        }

        public void Change<TState, TChange>(Entity entity, in TChange change)
            where TState : unmanaged where TChange : unmanaged, IChange<TState>
        {
            RequireState<TState>(entity);
            Applier applier = Appliers<TState, TChange>.Own;
            if (!appliers.Contains(applier)) appliers.Add(applier);
            int size = sizeof(ChangeHeader) + sizeof(TChange);
            ChangeHeader* header = stackalloc ChangeHeader[size / sizeof(ChangeHeader) + 1];
            *header = new ChangeHeader { User = Owner.User, Applier = appliers.IndexOf(applier) };
            *(TChange*)(header + 1) = change;
            Error error;
            Owner.Check(Native.fairshot_world_change(Pointer, entity, changeFunction, header, (nuint)size, &error),
                &error);
        }

        /// <summary>The client's input for this tick, with every action and sum that arrived since the last
        /// tick.</summary>
        public ref readonly T GetInput<T>(ushort client)
            where T : unmanaged => ref *(T*)Native.fairshot_world_get_input(Pointer, client);

        public void SetViewpoint(ushort client, Entity followed)
        {
            Error error;
            Owner.Check(Native.fairshot_world_set_viewpoint(Pointer, client, followed, null, &error), &error);
        }

        internal World At(IntPtr world)
        {
            pointer = world;
            return this;
        }

        internal void ApplyChange(ChangeHeader* header, void* state) =>
            appliers[(int)header->Applier](state, header + 1);

        /// <summary>A hit can name an entity of any type, and to write to it as another would damage memory.</summary>
        void RequireState<T>(Entity entity)
        {
            if (!Find(entity, out EntityView view) || Owner.Game.StateOf(view.Type) == typeof(T)) return;
            throw new FairshotException(Result.InvalidArgument,
                $"the entity is a {Owner.Game.StateOf(view.Type).Name}, and not a {typeof(T).Name}");
        }
    }
}
