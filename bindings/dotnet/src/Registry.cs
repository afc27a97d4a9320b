using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Gumption.Native;
using Gumption.Tasks;

namespace Gumption
{
    /// <summary>The game's tasks, by name. Binding a name again replaces the task of that name and kind.</summary>
    public sealed unsafe class Registry : Handle
    {
        private const BindingFlags Declared =
            BindingFlags.DeclaredOnly | BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        /// <summary>Makes one with nothing bound.</summary>
        public Registry()
        {
            ulong id;
            Api.gumption_registry_create(&id).Check();
            Id = id;
        }

        /// <summary>Whether the tasks with no settings that are bound from now on let trees give any, as stand-ins must.</summary>
        public bool IgnoresSettings { get; set; }

        // One that is replaced stays, since an agent may still have to abort it.
        internal BoundTask[] Tasks { get; private set; } = Array.Empty<BoundTask>();

        internal Type[] Contexts { get; private set; } = Type.EmptyTypes;

        /// <summary>Makes one with the attributed methods of a class, whose objects are the agents' contexts.</summary>
        public static Registry Of<T>() where T : class => new Registry().Add(typeof(T));

        /// <summary>Binds the attributed methods of a class and of those that it derives from.</summary>
        public Registry Add(Type type)
        {
            var methods = new List<MethodInfo>();
            for (var owner = type; owner != null; owner = owner.BaseType)
            {
                methods.InsertRange(0, owner.GetMethods(Declared).OrderBy(method => method.Name, StringComparer.Ordinal));
            }
            var hooks = methods.SelectMany(method => method.GetCustomAttributes<HookAttribute>(false), (method, mark) => (method, mark)).ToList();
            var tasks = methods.SelectMany(method => method.GetCustomAttributes<TaskAttribute>(false), (method, mark) => (method, mark)).ToList();
            foreach (var (method, mark) in hooks.Where(hook => tasks.All(task => task.method.Name != hook.mark.Method)))
            {
                throw new ArgumentException($"{method.Name} is a hook of `{mark.Method}`, but {type.Name} has no such action.");
            }
            foreach (var (method, mark) in tasks)
            {
                var name = mark.Name ?? Names.SnakeCase(method.Name);
                var task = new BoundTask(name, mark.Kind, method, null);
                Action<Agent>? Hook<T>() => hooks.Where(hook => hook.mark is T && hook.mark.Method == method.Name)
                    .Select(hook => task.Hook(hook.method, null)).LastOrDefault();
                (task.OnAbort, task.OnPause) = (Hook<OnAbortAttribute>(), Hook<OnPauseAttribute>());
                Bind(name, task, mark.Doc);
            }
            return this;
        }

        /// <summary>Binds a delegate, with the parameters of an attributed method. A first one of a class is the context.</summary>
        /// <param name="kind">How trees call it.</param>
        /// <param name="name">One that is a keyword goes in backticks.</param>
        /// <param name="task">The task.</param>
        /// <param name="onAbort">For an action: cleans up after a run that does not finish.</param>
        /// <param name="onPause">For an action: hears that a <c>pause</c> has made it stand still.</param>
        public Registry Bind(TaskKind kind, string name, Delegate task, Delegate? onAbort = null, Delegate? onPause = null)
        {
            var bound = new BoundTask(name, kind, task.Method, task);
            bound.OnAbort = onAbort == null ? null : bound.Hook(onAbort.Method, onAbort);
            bound.OnPause = onPause == null ? null : bound.Hook(onPause.Method, onPause);
            Bind(name, bound, null);
            return this;
        }

        /// <summary>Binds <c>name?</c>.</summary>
        public Registry Condition<T>(string name, Func<T, bool> task) where T : class => Bind(TaskKind.Condition, name, task);

        /// <summary>Binds <c>name!</c>, which cannot fail.</summary>
        public Registry Instant<T>(string name, Action<T> task) where T : class => Bind(TaskKind.Instant, name, task);

        /// <summary>Binds the action <c>name</c>.</summary>
        public Registry Action<T>(string name, Func<T, Call, Status> task, Action<T>? onAbort = null) where T : class =>
            Bind(TaskKind.Action, name, task, onAbort);

        /// <summary>Binds the scorer of <c>consider name</c>.</summary>
        public Registry Scorer<T>(string name, Func<T, double> task) where T : class => Bind(TaskKind.Scorer, name, task);

        /// <summary>Removes the tasks of a name.</summary>
        public void Unbind(string name)
        {
            using var text = new Utf8(name);
            Api.gumption_registry_unbind(Id, text).Check(this);
        }

        /// <summary>Writes the list of its tasks that the editor, the language server and <c>gumption check</c> read.</summary>
        public void WriteManifest(string path)
        {
            using var text = new Utf8(path);
            Api.gumption_registry_write_manifest(Id, text).Check(this);
        }

        private protected override void Destroy(ulong id) => Api.gumption_registry_destroy(id);

        private void Bind(string name, BoundTask task, string? doc)
        {
            using var def = new Declaration(task, Tasks.Length, doc, IgnoresSettings);
            using var text = new Utf8(name);
            var result = task.Kind switch
            {
                TaskKind.Condition => Api.gumption_registry_bind_condition(Id, text, Callbacks.Test.Address, def.Def),
                TaskKind.Instant when task.Sure != null => Api.gumption_registry_bind_sure_instant(Id, text, Callbacks.Sure.Address, def.Def),
                TaskKind.Instant => Api.gumption_registry_bind_instant(Id, text, Callbacks.Test.Address, def.Def),
                TaskKind.Scorer => Api.gumption_registry_bind_scorer(Id, text, Callbacks.Score.Address, def.Def),
                TaskKind.Targets => Api.gumption_registry_bind_targets(Id, text, Callbacks.Target.Address, def.Def),
                TaskKind.Composite => Api.gumption_registry_bind_composite(Id, text, Callbacks.Choose.Address, def.Def),
                _ => Api.gumption_registry_bind_pausable_action(
                    Id,
                    text,
                    Callbacks.Tick.Address,
                    task.OnAbort != null || task.IsCoroutine ? Callbacks.Abort.Address : default,
                    task.OnPause != null ? Callbacks.Pause.Address : default,
                    def.Def),
            };
            result.Check(this);
            Tasks = Tasks.Append(task).ToArray();
            Contexts = Contexts.Union(task.Signature.Contexts).ToArray();
        }
    }
}
