using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Gumption.Native
{
    /// <summary>The texts that have lately come from the library, so that one which comes in every tick is no garbage.</summary>
    internal static unsafe class Strings
    {
        private const int MostTexts = 4096, MostBytes = 1024;

        // Entries never change, so threads need no lock: at worst two make the same one.
        private static Entry?[] buckets = new Entry?[MostTexts];
        private static int count;

        public static string Read(byte* text)
        {
            var (length, hash) = (0, 2166136261);
            for (; text[length] != 0; length++)
            {
                hash = (hash ^ text[length]) * 16777619;
            }
            ref var bucket = ref buckets[hash % MostTexts];
            for (var entry = Volatile.Read(ref bucket); entry != null; entry = entry.Next)
            {
                if (entry.Is(text))
                {
                    return entry.Text;
                }
            }
            var read = Utf8.Read(text);
            if (length <= MostBytes)
            {
                var bytes = new byte[length + 1];
                Marshal.Copy((IntPtr)text, bytes, 0, length);
                Volatile.Write(ref bucket, new Entry(bytes, read, bucket));
                if (Interlocked.Increment(ref count) % MostTexts == 0)
                {
                    buckets = new Entry?[MostTexts];
                }
            }
            return read;
        }

        private sealed class Entry
        {
            public readonly byte[] Bytes;
            public readonly string Text;
            public readonly Entry? Next;

            public Entry(byte[] bytes, string text, Entry? next) => (Bytes, Text, Next) = (bytes, text, next);

            // The bytes end in the zero, so it never reads past the other text. Mono 6 lacks much of `Span`.
            public bool Is(byte* other)
            {
                var same = 0;
                while (same < Bytes.Length && Bytes[same] == other[same])
                {
                    same++;
                }
                return same == Bytes.Length;
            }
        }
    }
}
