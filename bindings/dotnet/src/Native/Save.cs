using System;

namespace Gumption.Native
{
    /// <summary>A save of the library's, on its way to or from bytes.</summary>
    internal readonly unsafe struct Save : IDisposable
    {
        public readonly ulong Id;

        public Save(ulong id) => Id = id;

        public Save(byte[] bytes)
        {
            ulong id;
            fixed (byte* first = bytes)
            {
                Api.gumption_save_from_bytes(first, (nuint)bytes.Length, &id).Check();
            }
            Id = id;
        }

        public byte[] ToBytes()
        {
            nuint count;
            Api.gumption_save_to_bytes(Id, null, 0, &count).Check();
            var bytes = new byte[count];
            fixed (byte* first = bytes)
            {
                Api.gumption_save_to_bytes(Id, first, count, &count).Check();
            }
            return bytes;
        }

        /// <summary>What a load has not kept, or null.</summary>
        public static string? Losses(in Carryover carryover) => carryover.IsWhole != 0 ? null : Utf8.Read(carryover.Report);

        public void Dispose() => Api.gumption_save_destroy(Id);
    }
}
