using System;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Fairshot
{
    /// <summary>An array that the library owns, which is valid until the next update or the end of the callback. It
    /// stands in for ReadOnlySpan, which Debian's Mono cannot index.</summary>
    public readonly unsafe ref struct NativeSpan<T> where T : unmanaged
    {
        readonly T* items;

        [MethodImpl(AggressiveInlining)]
        internal NativeSpan(void* items, int length)
        {
            this.items = (T*)items;
            Length = length;
        }

        public int Length { get; }

        public ref readonly T this[int index]
        {
            [MethodImpl(AggressiveInlining)]
            get
            {
                if ((uint)index >= (uint)Length) throw new IndexOutOfRangeException();
                return ref items[index];
            }
        }

        [MethodImpl(AggressiveInlining)]
        public static implicit operator ReadOnlySpan<T>(NativeSpan<T> span) =>
            new ReadOnlySpan<T>(span.items, span.Length);

        public T[] ToArray() => ((ReadOnlySpan<T>)this).ToArray();
        [MethodImpl(AggressiveInlining)]
        public Enumerator GetEnumerator() => new Enumerator(items, Length);

        public ref struct Enumerator
        {
            readonly T* end;
            T* next;

            [MethodImpl(AggressiveInlining)]
            internal Enumerator(T* items, int length)
            {
                next = items;
                end = items + length;
            }

            public readonly ref readonly T Current { [MethodImpl(AggressiveInlining)] get => ref next[-1]; }

            [MethodImpl(AggressiveInlining)]
            public bool MoveNext() => next++ < end;
        }
    }
}
