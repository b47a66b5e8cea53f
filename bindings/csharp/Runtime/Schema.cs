using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

namespace Fairshot
{
    /// <summary>Makes the C definitions of structs from their attributes, and holds the memory that they point
    /// to.</summary>
    sealed unsafe class Schema : IDisposable
    {
        static readonly Dictionary<Type, Member> members = new Dictionary<Type, Member>
        {
            [typeof(bool)] = Member.Bool, [typeof(Bool)] = Member.Bool, [typeof(Entity)] = Member.Entity,
            [typeof(byte)] = Member.U8, [typeof(ushort)] = Member.U16, [typeof(char)] = Member.U16,
            [typeof(uint)] = Member.U32, [typeof(ulong)] = Member.U64, [typeof(sbyte)] = Member.I8,
            [typeof(short)] = Member.I16, [typeof(int)] = Member.I32, [typeof(long)] = Member.I64,
            [typeof(float)] = Member.F32, [typeof(double)] = Member.F64, [typeof(Vec3f)] = Member.Vec3f,
            [typeof(Vec3d)] = Member.Vec3d, [typeof(Quat)] = Member.Quat,
        };

        readonly List<IntPtr> blocks = new List<IntPtr>();

        public void Dispose() => blocks.ForEach(Marshal.FreeHGlobal);

        public T* Keep<T>(T[] values) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(values.Length * sizeof(T) + 1);
            blocks.Add(block);
            for (int i = 0; i < values.Length; ++i) ((T*)block)[i] = values[i];
            return (T*)block;
        }

        public byte* Keep(string text) => text == null ? null : Keep(Utf8.Encode(text));

        public byte** Keep(IReadOnlyList<string> texts)
        {
            var pointers = new IntPtr[texts.Count];
            for (int i = 0; i < pointers.Length; ++i) pointers[i] = (IntPtr)Keep(texts[i]);
            return (byte**)Keep<IntPtr>(pointers);
        }

        public Record RecordOf<T>(T? initial) where T : unmanaged
        {
            if (new Layout(typeof(T)).Size != sizeof(T))
            {
                throw Refusal($"{typeof(T).Name} must be a struct with the default layout");
            }
            FieldDef[] fields = FieldsOf(typeof(T));
            return new Record
            {
                Size = (nuint)sizeof(T),
                Initial = initial.HasValue ? Keep(new[] { initial.Value }) : null,
                Fields = Keep(fields),
                FieldCount = (nuint)fields.Length,
            };
        }

        FieldDef[] FieldsOf(Type type)
        {
            var defs = new List<FieldDef>();
            foreach ((FieldInfo field, int offset) in new Layout(type).Fields)
            {
                var attribute = field.GetCustomAttribute<FieldAttribute>();
                if (attribute == null) continue;
                (Type element, int length) = Layout.ElementsOf(field);
                FieldDef def = Describe(element, length, attribute, $"{type.Name}.{field.Name}");
                def.Name = Keep(attribute.Name ?? SnakeCase(field.Name));
                (def.Offset, def.Role, def.Audience) = ((uint)offset, attribute.Role, attribute.Audience);
                defs.Add(def);
            }
            return defs.ToArray();
        }

        FieldDef Describe(Type type, int length, FieldAttribute attribute, string place)
        {
            if (IsContainer(type)) return DescribeItems(type, attribute, place);
            Type element = ElementOf(type);
            if (!members.TryGetValue(element, out Member member))
            {
                throw Refusal($"{place}: a field cannot carry {element.Name}. Use a number, an enum, a bool, Vec3f, " +
                    "Vec3d, Quat, Entity, an array of them, a FixedText or a FixedList");
            }
            FieldDef def = DefaultField(member);
            def.Length = (ushort)Math.Min(length * new Layout(type).Size / new Layout(element).Size, ushort.MaxValue);
            attribute.ApplyToNumbers(ref def);
            return def;
        }

        FieldDef DescribeItems(Type container, FieldAttribute attribute, string place)
        {
            bool isText = container.GetGenericTypeDefinition() == typeof(FixedText<>);
            Type item = isText ? typeof(byte) : container.GetGenericArguments()[0];
            (FieldInfo room, int offset) = new Layout(container).Fields[1];
            if (ElementOf(room.FieldType) != ElementOf(item))
            {
                throw Refusal($"{place}: its room must be an array of {item.Name}");
            }
            int itemBytes = new Layout(item).Size;
            FieldDef def = DefaultField(Member.U8);
            def.Items.Capacity = (ushort)Math.Min(new Layout(room.FieldType).Size / itemBytes, ushort.MaxValue);
            (def.Items.Offset, def.Items.Bytes, def.Items.IsText) = ((ushort)offset, (ushort)itemBytes, isText);

            bool hasOwnFields = isText || !(IsContainer(item) || members.ContainsKey(ElementOf(item)));
            // The library then refuses a range or a blend, which have no numbers to apply to.
            if (hasOwnFields) attribute.ApplyToNumbers(ref def);
            FieldDef[] fields = hasOwnFields ? FieldsOf(item) : new[] { Describe(item, 1, attribute, place) };
            if (!hasOwnFields) fields[0].Name = Keep("");
            def.ItemFields = Keep(fields);
            def.ItemFieldCount = (nuint)fields.Length;
            return def;
        }

        static bool IsContainer(Type type) =>
            type.IsGenericType && (type.GetGenericTypeDefinition() == typeof(FixedText<>)
                || type.GetGenericTypeDefinition() == typeof(FixedList<,>));

        /// <summary>What an array, however nested, or an enum is made of.</summary>
        static Type ElementOf(Type type)
        {
            if (typeof(IFixedArray).IsAssignableFrom(type))
            {
                return ElementOf(new Layout(type).Fields[0].field.FieldType);
            }
            return type.IsEnum ? Enum.GetUnderlyingType(type) : type;
        }

        static FieldDef DefaultField(Member member)
        {
            FieldDef def;
            Native.fairshot_init_field_def(&def, (nuint)sizeof(FieldDef), member);
            return def;
        }

        static string SnakeCase(string name)
        {
            var snake = new StringBuilder();
            for (int i = 0; i < name.Length; ++i)
            {
                if (i > 0 && char.IsUpper(name[i]) && !char.IsUpper(name[i - 1])) snake.Append('_');
                snake.Append(char.ToLowerInvariant(name[i]));
            }
            return snake.ToString();
        }

        static FairshotException Refusal(string why) => new FairshotException(Result.InvalidArgument, why);
    }
}
