using System;
using System.IO;

namespace Gumption.Native
{
    internal static unsafe class Results
    {
        /// <summary>Throws the library's last error, unless the call has worked.</summary>
        /// <param name="result">The call's.</param>
        /// <param name="owner">Whose handle was passed. Its finalizer must not run before the call is over.</param>
        public static void Check(this Result result, object? owner = null)
        {
            if (result != Result.Ok)
            {
                throw Error(result);
            }
            GC.KeepAlive(owner);
        }

        private static Exception Error(Result result)
        {
            var message = Utf8.Read(Api.gumption_last_error());
            return result switch
            {
                Result.BadTree =>
                    new TreeException(message, Utf8.Read(Api.gumption_last_error_file()), (int)Api.gumption_last_error_line()),
                Result.NullHandle or Result.StaleHandle => new ObjectDisposedException(null, message),
                Result.BadSave => new InvalidDataException(message),
                Result.Io => new IOException(message),
                Result.Busy or Result.Reentry or Result.WrongCallback or Result.Unsupported or Result.Panic =>
                    new InvalidOperationException(message),
                _ => new ArgumentException(message),
            };
        }
    }
}
