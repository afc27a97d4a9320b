using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Numerics;
using System.Reflection;
using Gumption.Tasks;

namespace Gumption
{
    /// <summary>Says how a C# type is kept in a key and passed to a task.</summary>
    /// <remarks>
    /// Numbers, <c>bool</c>, <c>string</c>, <c>TimeSpan</c>, <c>Vector3</c>, enums and their nullable forms are known.
    /// An object of any other class is kept as the <see cref="Entity"/> that stands for it.
    /// </remarks>
    public abstract class Converter
    {
        private static readonly ConcurrentDictionary<Type, Converter> Known = new();

        static Converter()
        {
            Register(ValueKind.Bool, value => value.AsBool, value => value);
            Register(ValueKind.Int, value => value.AsInt, value => value);
            Register(ValueKind.Float, value => value.AsFloat, value => value);
            Register(ValueKind.Float, value => (float)value.AsFloat, value => (double)value);
            Register(ValueKind.Text, value => value.AsText, value => value);
            Register(ValueKind.Duration, value => value.AsDuration, value => value);
            Register<Vector3>(ValueKind.Vector, value => value.AsVector, value => value);
            Register<Vector2>(ValueKind.Vector, value => new(value.AsVector.X, value.AsVector.Y), value => new Vector3(value, 0));
            Register(ValueKind.Entity, value => value.AsEntity, value => value);
            Register<Value>(ValueKind.None, value => value, value => value);
            Register(ValueKind.Int, value => checked((int)value.AsInt), value => (long)value);
            Known[typeof(int)].Range = (int.MinValue, int.MaxValue);
        }

        private protected Converter(ValueKind kind) => Kind = kind;

        /// <summary>None stands for any.</summary>
        internal ValueKind Kind { get; }

        internal (double Min, double Max)? Range { get; private set; }

        internal string[] Choices { get; private set; } = Array.Empty<string>();

        /// <summary>Teaches it a type of the game's, such as an engine's own vector. Call it before that is first used.</summary>
        public static void Register<T>(ValueKind kind, Func<Value, T> fromValue, Func<T, Value> toValue) =>
            Known[typeof(T)] = new Converter<T>(kind, fromValue, toValue);

        internal static Converter? Find(Type type)
        {
            if (Known.TryGetValue(type, out var known))
            {
                return known;
            }
            var inner = Nullable.GetUnderlyingType(type);
            var maker = inner != null ? (Find(inner) == null ? null : nameof(ForNullable))
                : type.IsEnum ? nameof(ForEnum)
                : type.IsValueType || type.IsByRef || type.IsPointer ? null : nameof(ForObject);
            var method = maker == null ? null : typeof(Converter).GetMethod(maker, BindingFlags.NonPublic | BindingFlags.Static);
            return method == null ? null : Known.GetOrAdd(type, (Converter)method.MakeGenericMethod(inner ?? type).Invoke(null, null));
        }

        internal abstract Value FromObject(object? value);

        [Preserve]
        private static Converter<T?> ForNullable<T>() where T : struct
        {
            var inner = Converter<T>.Instance;
            return new(inner.Kind, value => inner.FromValue(value), value => value.HasValue ? inner.ToValue(value.Value) : default)
            {
                Range = inner.Range,
                Choices = inner.Choices,
            };
        }

        [Preserve]
        private static Converter<T> ForEnum<T>()
        {
            var members = Enum.GetNames(typeof(T)).ToDictionary(Names.SnakeCase, name => (T)Enum.Parse(typeof(T), name));
            var words = members.GroupBy(pair => pair.Value).ToDictionary(group => group.Key, group => group.First().Key);
            T Member(Value word) => members.TryGetValue(word.AsText, out var member)
                ? member : throw new InvalidCastException($"`{word}` is no {typeof(T).Name}.");
            return new(ValueKind.Text, Member, member => words[member]) { Choices = members.Keys.ToArray() };
        }

        [Preserve]
        private static Converter<T?> ForObject<T>() where T : class =>
            new(ValueKind.Entity, value => (T?)value.AsEntity.Target, target => target == null ? default(Value) : Entity.Of(target));
    }

    internal sealed class Converter<T> : Converter
    {
        private static Converter<T>? instance;
        private readonly Func<Value, T> fromValue;

        public Converter(ValueKind kind, Func<Value, T> fromValue, Func<T, Value> toValue)
            : base(kind) => (this.fromValue, ToValue) = (fromValue, toValue);

        public static Converter<T> Instance => instance ??= (Converter<T>?)Find(typeof(T))
            ?? throw new NotSupportedException($"No key can hold a {typeof(T).Name}. Converter.Register can teach it how.");

        public Func<T, Value> ToValue { get; }

        public T FromValue(in Value value) => value.Kind == ValueKind.None ? default! : fromValue(value);

        // Reflection gives an enum's default as its number.
        internal override Value FromObject(object? value)
        {
            var type = Nullable.GetUnderlyingType(typeof(T)) ?? typeof(T);
            return value == null ? default : ToValue((T)(type.IsEnum ? Enum.ToObject(type, value) : value));
        }
    }
}
