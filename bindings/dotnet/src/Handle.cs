using System;

namespace Gumption
{
    /// <summary>An object of the engine's. They may be disposed of in any order, and one that is forgotten is collected.</summary>
    public abstract class Handle : IDisposable
    {
        private protected Handle()
        {
        }

        /// <summary>Frees the engine's object.</summary>
        ~Handle() => Release();

        internal ulong Id { get; private protected set; }

        /// <summary>Frees the engine's object. A second call does nothing.</summary>
        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        private protected abstract void Destroy(ulong id);

        private void Release()
        {
            // It is zero if the constructor has thrown, as it does where the native library is missing.
            if (Id != 0)
            {
                Destroy(Id);
            }
        }
    }
}
