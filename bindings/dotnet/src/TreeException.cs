using System;

namespace Gumption
{
    /// <summary>A mistake in a tree: one that stops it from loading, or a fault of a running agent.</summary>
    /// <remarks>The message has every error with its place. If a task has thrown, that is the inner exception.</remarks>
    public sealed class TreeException : Exception
    {
        internal TreeException(string message, string file, int line, Exception? thrown = null)
            : base(message, thrown) => (File, Line) = (file, line);

        /// <summary>The file that has the first error, or "".</summary>
        public string File { get; }

        /// <summary>Its line, from 1, or zero if it has none.</summary>
        public int Line { get; }
    }
}
