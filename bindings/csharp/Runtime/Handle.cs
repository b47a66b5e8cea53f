using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Fairshot
{
    /// <summary>Owns an object of the native library. It has no finaliser, because that would run on another thread, so
    /// dispose of it. After that, its methods throw and its properties are empty.</summary>
    public abstract unsafe class Handle : IDisposable
    {
        const int SlotBits = 16;
        static readonly object slotsLock = new object();
        static Handle[] slots = new Handle[16];
        static int handlesMade;

        Exception callbackFailure;

        private protected Handle() => Native.CheckAbi();

        /// <summary>The C handle, for the functions of <see cref="Native"/>.</summary>
        public IntPtr Pointer { get; internal set; }
        internal Handle Owner => this;
        internal IJobSystem Jobs { get; private set; }

        /// <summary>The <c>user</c> of this handle's callbacks. Unlike a GCHandle, it is safe to look up after Dispose,
        /// which a callback may call.</summary>
        internal void* User { get; private set; }

        public void Dispose()
        {
            Destroy();
            Pointer = IntPtr.Zero;
            lock (slotsLock)
            {
                if (Find(User) == this) slots[SlotOf(User)] = null;
            }
        }

        private protected abstract void Destroy();

        /// <summary>Calls <c>create</c> with <see cref="User"/> set.</summary>
        private protected void Create(Creator create)
        {
            Register();
            try
            {
                IntPtr created;
                Error error;
                Check(create(&created, &error), &error);
                Pointer = created;
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>Keeps <c>jobs</c>, which may be null, and returns its C form.</summary>
        private protected JobSystem Adopt(IJobSystem jobs)
        {
            Jobs = jobs;
            if (jobs == null) return default;
            return new JobSystem { User = User, Workers = (nuint)jobs.Workers, Run = Callbacks.PointerTo("RunJob") };
        }

        internal delegate Result Creator(IntPtr* created, Error* error);

        /// <summary>Returns false for <see cref="Result.Full"/>, which is part of play, and throws for any other
        /// failure.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal bool Check(Result result, Error* error) =>
            (result == Result.Ok && callbackFailure == null) || CheckFailure(result, error);

        bool CheckFailure(Result result, Error* error)
        {
            if (callbackFailure != null)
            {
                throw new FairshotException(Result.CallbackFailed, "a callback threw: " + callbackFailure.Message,
                    callbackFailure);
            }
            if (result != Result.Full) Native.Check(result, error);
            return false;
        }

        /// <summary>An exception cannot unwind through native code. It breaks the handle, whose calls then throw
        /// it.</summary>
        internal virtual void Fail(Exception failure) =>
            Interlocked.CompareExchange(ref callbackFailure, failure, null);

        /// <summary>Null once the handle is disposed of.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static Handle Find(void* user)
        {
            Handle handle = slots[SlotOf(user)];
            return handle != null && handle.User == user ? handle : null;
        }

        static int SlotOf(void* user) => (int)((ulong)user & ((1 << SlotBits) - 1));

        void Register()
        {
            lock (slotsLock)
            {
                int slot = Array.IndexOf(slots, null);
                if (slot < 0)
                {
                    slot = slots.Length;
                    if (slot == 1 << SlotBits)
                    {
                        throw new FairshotException(Result.Full, "65,536 handles are not disposed of");
                    }
                    Array.Resize(ref slots, 2 * slot);
                }
                User = (void*)((nuint)(++handlesMade) << SlotBits | (nuint)slot);
                slots[slot] = this;
            }
        }
    }
}
