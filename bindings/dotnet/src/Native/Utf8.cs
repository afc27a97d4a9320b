using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Gumption.Native
{
    /// <summary>Text for the library, outside the collector's heap. Dispose of it after the call.</summary>
    internal readonly unsafe struct Utf8 : IDisposable
    {
        private readonly byte* bytes;

        public Utf8(string? text)
        {
            if (text != null && text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("Text cannot have a zero character in it.");
            }
            bytes = (byte*)Marshal.StringToCoTaskMemUTF8(text);
        }

        public static implicit operator byte*(Utf8 text) => text.bytes;

        public void Dispose() => Marshal.FreeCoTaskMem((IntPtr)bytes);

        public static string Read(byte* text) => text == null ? "" : Encoding.UTF8.GetString(text, Length(text));

        public static int Length(byte* text)
        {
            var length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return length;
        }
    }
}
