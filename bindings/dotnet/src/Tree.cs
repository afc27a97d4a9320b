using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Gumption.Native;
using Gumption.Tasks;

namespace Gumption
{
    /// <summary>The contents of a tree file, in any format. A mistake in it is a <see cref="TreeException"/>.</summary>
    public sealed unsafe class Tree : Handle
    {
        private static readonly Callbacks.Pointer<OpenFn> Open = new(OnOpen);

        internal Tree(ulong id) => Id = id;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate IntPtr OpenFn(byte* path, nuint* size, IntPtr context);

        /// <summary>The tasks that it names, once each, in document order.</summary>
        public IReadOnlyList<(string Name, TaskKind Kind)> Tasks
        {
            get
            {
                nuint count;
                Api.gumption_tree_tasks(Id, null, 0, &count).Check(this);
                var (uses, tasks) = (new TaskUse[count], new List<(string, TaskKind)>());
                fixed (TaskUse* first = uses)
                {
                    Api.gumption_tree_tasks(Id, first, count, &count).Check(this);
                }
                Array.ForEach(uses, use => tasks.Add((Utf8.Read(use.Name), use.Kind)));
                return tasks;
            }
        }

        /// <summary>Reads a file, and the files that it uses.</summary>
        public static Tree Load(string path)
        {
            using var text = new Utf8(path);
            ulong id;
            Api.gumption_tree_load(text, &id).Check();
            return new Tree(id);
        }

        /// <summary>The same from an archive: <paramref name="open"/> gives each file's bytes, or null if there is none.</summary>
        public static Tree Load(string path, Func<string, byte[]?> open)
        {
            using var text = new Utf8(path);
            using var files = new Files(open);
            ulong id;
            var result = Api.gumption_tree_load_with(text, Open.Address, GCHandle.ToIntPtr(files.Self), &id);
            files.Thrown?.Throw();
            result.Check();
            return new Tree(id);
        }

        /// <summary>Reads text.</summary>
        public static Tree Parse(string text)
        {
            using var bytes = new Utf8(text);
            ulong id;
            Api.gumption_tree_parse(bytes, &id).Check();
            return new Tree(id);
        }

        /// <summary>Throws for the errors that do not depend on the game's tasks. Making a behavior finds them all.</summary>
        public void Check() => Api.gumption_tree_check(Id).Check(this);

        /// <summary>Has agents start in another of its trees.</summary>
        public void SetMain(string name)
        {
            using var text = new Utf8(name);
            Api.gumption_tree_set_main(Id, text).Check(this);
        }

        /// <summary>Lets each agent have its own value for a parameter of the entry tree: see <see cref="Agent.SetParameter"/>.</summary>
        public void PerAgent(string parameter)
        {
            using var text = new Utf8(parameter);
            Api.gumption_tree_per_agent(Id, text).Check(this);
        }

        /// <summary>Fills in the variable <c>&lt;name&gt;</c>.</summary>
        public void Resolve<T>(string variable, T value)
        {
            using var entry = new Entry(variable, Value.Of(value));
            Api.gumption_tree_resolve(Id, entry.Name, entry.Value).Check(this);
        }

        private protected override void Destroy(ulong id) => Api.gumption_tree_destroy(id);

        [MonoPInvokeCallback(typeof(OpenFn))]
        private static IntPtr OnOpen(byte* path, nuint* size, IntPtr context) =>
            ((Files)GCHandle.FromIntPtr(context).Target).Read(Utf8.Read(path), size);

        private sealed class Files : IDisposable
        {
            private readonly Func<string, byte[]?> open;
            private readonly List<GCHandle> handles = new();

            public Files(Func<string, byte[]?> open)
            {
                this.open = open;
                handles.Add(GCHandle.Alloc(this));
            }

            public GCHandle Self => handles[0];

            public ExceptionDispatchInfo? Thrown { get; private set; }

            public IntPtr Read(string path, nuint* size)
            {
                try
                {
                    if (open(path) is { } bytes)
                    {
                        *size = (nuint)bytes.Length;
                        handles.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
                        return handles[^1].AddrOfPinnedObject();
                    }
                }
                catch (Exception thrown)
                {
                    Thrown ??= ExceptionDispatchInfo.Capture(thrown);
                }
                return IntPtr.Zero;
            }

            public void Dispose() => handles.ForEach(handle => handle.Free());
        }
    }
}
