using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Fairshot
{
    /// <summary>Where a struct's fields lie in memory. Marshal cannot say, because it gives a <c>bool</c> four
    /// bytes.</summary>
    sealed class Layout
    {
        public readonly List<(FieldInfo field, int offset)> Fields = new List<(FieldInfo, int)>();
        public readonly int Size, Alignment = 1;

        public Layout(Type type)
        {
            if (type.IsEnum) type = Enum.GetUnderlyingType(type);
            if (type.IsPrimitive || type.IsPointer)
            {
                Size = Alignment = PrimitiveSize(type);
                return;
            }
            int pack = type.StructLayoutAttribute?.Pack ?? 0;
            if (!type.IsLayoutSequential || (pack != 0 && pack < 8))
            {
                throw new FairshotException(Result.InvalidArgument,
                    $"{type.Name} must be a struct with the default layout");
            }
            FieldInfo[] fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
            Array.Sort(fields, (a, b) => a.MetadataToken.CompareTo(b.MetadataToken));
            foreach (FieldInfo field in fields)
            {
                (Type element, int length) = ElementsOf(field);
                var own = new Layout(element);
                int offset = RoundUp(Size, own.Alignment);
                Fields.Add((field, offset));
                Size = offset + own.Size * length;
                Alignment = Math.Max(Alignment, own.Alignment);
            }
            Size = RoundUp(Math.Max(Size, 1), Alignment);
        }

        /// <summary>A <c>fixed</c> buffer has several, and any other field one.</summary>
        public static (Type element, int length) ElementsOf(FieldInfo field)
        {
            var buffer = field.GetCustomAttribute<FixedBufferAttribute>();
            return buffer != null ? (buffer.ElementType, buffer.Length) : (field.FieldType, 1);
        }

        static int RoundUp(int size, int alignment) => (size + alignment - 1) / alignment * alignment;

        static int PrimitiveSize(Type type) => Type.GetTypeCode(type) switch
        {
            TypeCode.Boolean or TypeCode.Byte or TypeCode.SByte => 1,
            TypeCode.Char or TypeCode.Int16 or TypeCode.UInt16 => 2,
            TypeCode.Int32 or TypeCode.UInt32 or TypeCode.Single => 4,
            TypeCode.Int64 or TypeCode.UInt64 or TypeCode.Double => 8,
            _ => IntPtr.Size,
        };
    }
}
