using System;

namespace Gumption.Native
{
    /// <summary>A name and a value for the library. Dispose of it after the call.</summary>
    internal readonly struct Entry : IDisposable
    {
        public readonly Utf8 Name;
        public readonly RawValue Value;
        private readonly Utf8 text;

        public Entry(string name, in Value value)
        {
            Value = value.Raw(out text);
            Name = new Utf8(name);
        }

        public void Dispose()
        {
            Name.Dispose();
            text.Dispose();
        }
    }
}
