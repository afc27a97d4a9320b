using System;
using System.Globalization;
using System.Numerics;
using Gumption.Native;

namespace Gumption
{
    /// <summary>The types that a key can hold.</summary>
    public enum ValueKind
    {
        /// <summary>No value.</summary>
        None,

        /// <summary>A <see cref="bool"/>.</summary>
        Bool,

        /// <summary>A <see cref="long"/>.</summary>
        Int,

        /// <summary>A <see cref="double"/>.</summary>
        Float,

        /// <summary>A <see cref="string"/>.</summary>
        Text,

        /// <summary>A <see cref="TimeSpan"/>.</summary>
        Duration,

        /// <summary>A <see cref="Vector3"/>.</summary>
        Vector,

        /// <summary>An <see cref="Gumption.Entity"/>.</summary>
        Entity,
    }

    /// <summary>A value of any kind. The default is none. Reading it as another kind is an <see cref="InvalidCastException"/>.</summary>
    public readonly unsafe struct Value
    {
        private readonly Contents contents;
        private readonly string? text;

        private Value(ValueKind kind, Contents contents, string? text = null) =>
            (Kind, this.contents, this.text) = (kind, contents, text);

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>True or false.</summary>
        public bool AsBool => As(ValueKind.Bool).Boolean != 0;

        /// <summary>A whole number.</summary>
        public long AsInt => As(ValueKind.Int).Integer;

        /// <summary>Any number, a whole one too.</summary>
        public double AsFloat => Kind == ValueKind.Int ? contents.Integer : As(ValueKind.Float).Number;

        /// <summary>Text.</summary>
        public string AsText => text ?? throw Mismatch(ValueKind.Text);

        /// <summary>A span of game time.</summary>
        public TimeSpan AsDuration => new((long)Math.Round(As(ValueKind.Duration).Number * TimeSpan.TicksPerSecond));

        /// <summary>Three coordinates.</summary>
        public Vector3 AsVector => As(ValueKind.Vector).Vector;

        /// <summary>One of the game's entities.</summary>
        public Entity AsEntity => new((ulong)As(ValueKind.Entity).Integer);

        /// <summary>True or false.</summary>
        public static implicit operator Value(bool value) => new(ValueKind.Bool, new Contents { Boolean = value ? (byte)1 : (byte)0 });

        /// <summary>A whole number.</summary>
        public static implicit operator Value(long value) => new(ValueKind.Int, new Contents { Integer = value });

        /// <summary>Any number.</summary>
        public static implicit operator Value(double value) => new(ValueKind.Float, new Contents { Number = value });

        /// <summary>Text, or with null no value.</summary>
        public static implicit operator Value(string? value) => value == null ? default : new(ValueKind.Text, default, value);

        /// <summary>A span of game time.</summary>
        public static implicit operator Value(TimeSpan value) =>
            new(ValueKind.Duration, new Contents { Number = (double)value.Ticks / TimeSpan.TicksPerSecond });

        /// <summary>Three coordinates.</summary>
        public static implicit operator Value(Vector3 value) =>
            new(ValueKind.Vector, new Contents { X = value.X, Y = value.Y, Z = value.Z });

        /// <summary>One of the game's entities.</summary>
        public static implicit operator Value(Entity value) => new(ValueKind.Entity, new Contents { Integer = (long)value.Id });

        /// <summary>Converts any type that a key can hold.</summary>
        public static Value Of<T>(T value) => Converter<T>.Instance.ToValue(value);

        /// <summary>Converts to any type that a key can hold. No value is the type's default.</summary>
        public T To<T>() => Converter<T>.Instance.FromValue(this);

        /// <inheritdoc/>
        public override string ToString() => Kind switch
        {
            ValueKind.Bool => AsBool ? "true" : "false",
            ValueKind.Int => AsInt.ToString(CultureInfo.InvariantCulture),
            ValueKind.Float => AsFloat.ToString("R", CultureInfo.InvariantCulture),
            ValueKind.Text => AsText,
            ValueKind.Duration => contents.Number.ToString("R", CultureInfo.InvariantCulture) + "s",
            ValueKind.Vector => AsVector.ToString("G", CultureInfo.InvariantCulture),
            ValueKind.Entity => AsEntity.ToString(),
            _ => "none",
        };

        internal static Value Read(RawValue* raw)
        {
            var (kind, contents) = ((ValueKind)raw->Type, *(Contents*)raw->Words);
            return kind == ValueKind.Text ? Strings.Read(contents.Text) : new Value(kind, contents);
        }

        /// <summary>The value for the library, which points into <paramref name="buffer"/>.</summary>
        internal RawValue Raw(out Utf8 buffer)
        {
            buffer = text == null ? default : new Utf8(text);
            var raw = new RawValue { Type = (int)Kind };
            *(Contents*)raw.Words = text == null ? contents : new Contents { Text = buffer };
            return raw;
        }

        private Contents As(ValueKind kind) => Kind == kind ? contents : throw Mismatch(kind);

        private InvalidCastException Mismatch(ValueKind wanted) => new($"The value `{this}` is {Kind}, and not {wanted}.");
    }
}
