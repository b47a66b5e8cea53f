// Arrays, lists and text that lie inside a state, an input or a message. C# 9 has no inline arrays, so a capacity is
// given as a type: FixedList<Row, Array16<Row>>. Arrays nest, so Array4<Array32<T>> holds 128.
using System;
using System.Text;

#pragma warning disable CS0169 // These fields only take up room.

namespace Fairshot
{
    /// <summary>A struct that is nothing but some items in a row.</summary>
    public interface IFixedArray { }

    public struct Array2<T> : IFixedArray where T : unmanaged { public T A, B; }
    public struct Array3<T> : IFixedArray where T : unmanaged { public T A, B, C; }
    public struct Array4<T> : IFixedArray where T : unmanaged { public T A, B, C, D; }
    public struct Array5<T> : IFixedArray where T : unmanaged { public T A, B, C, D, E; }
    public struct Array8<T> : IFixedArray where T : unmanaged { Array2<Array4<T>> items; }
    public struct Array16<T> : IFixedArray where T : unmanaged { Array4<Array4<T>> items; }
    public struct Array32<T> : IFixedArray where T : unmanaged { Array4<Array8<T>> items; }

    /// <summary>As many items as <typeparamref name="TRoom"/> holds. Only those in use are sent.</summary>
    public unsafe struct FixedList<T, TRoom> where T : unmanaged where TRoom : unmanaged, IFixedArray
    {
        ushort count;
        TRoom room;

        public static int Capacity => sizeof(TRoom) / sizeof(T);
        public readonly int Count => count;

        public T this[int index]
        {
            readonly get { fixed (TRoom* items = &room) return new Span<T>(items, count)[index]; }
            set { fixed (TRoom* items = &room) new Span<T>(items, count)[index] = value; }
        }

        /// <summary>Returns false, and changes nothing, if the list is full.</summary>
        public bool Add(in T item)
        {
            if (count >= Capacity) return false;
            this[count++] = item;
            return true;
        }

        /// <summary>The later items keep their order.</summary>
        public void RemoveAt(int index)
        {
            fixed (TRoom* items = &room)
            {
                Span<T> tail = new Span<T>(items, count).Slice(index);
                tail.Slice(1).CopyTo(tail);
                tail[tail.Length - 1] = default;
            }
            --count;
        }
    }

    /// <summary>As many bytes of UTF-8 as <typeparamref name="TRoom"/> has. Only those in use are sent.</summary>
    public unsafe struct FixedText<TRoom> where TRoom : unmanaged, IFixedArray
    {
        ushort size;
        TRoom room;

        /// <summary>Keeps as many whole characters as fit.</summary>
        public static implicit operator FixedText<TRoom>(string text)
        {
            FixedText<TRoom> made = default;
            fixed (byte* encoded = Utf8.Encode(text))
            {
                made.size = Native.fairshot_copy_text((byte*)&made.room, (ushort)sizeof(TRoom), encoded);
            }
            return made;
        }

        public override readonly string ToString()
        {
            fixed (TRoom* bytes = &room) return Encoding.UTF8.GetString((byte*)bytes, size);
        }
    }
}
