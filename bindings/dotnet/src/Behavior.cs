using System;
using Gumption.Native;

namespace Gumption
{
    /// <summary>A tree and its tasks, checked and compiled once for all its agents.</summary>
    public sealed unsafe class Behavior : Handle
    {
        /// <summary>Checks a tree against the tasks.</summary>
        /// <param name="tree">Later changes to it do not reach the behavior.</param>
        /// <param name="registry">Later changes to it do at <see cref="Update"/>.</param>
        /// <param name="budget">The steps that a tick may take. By default 64, or more if the tree needs them.</param>
        /// <param name="allowUnbound">Whether a task that is not bound only fails when it is reached.</param>
        /// <exception cref="TreeException">A task is misspelt, a setting is wrong, or the like.</exception>
        public Behavior(Tree tree, Registry registry, int? budget = null, bool allowUnbound = false)
        {
            var def = Api.gumption_default_behavior_def();
            (def.Budget, def.AllowsUnbound) = (budget ?? def.Budget, allowUnbound ? (byte)1 : (byte)0);
            ulong id;
            Api.gumption_behavior_create(tree.Id, registry.Id, &def, &id).Check(tree);
            (Id, Registry) = (id, registry);
        }

        /// <summary>A task has thrown, or a tree has made a mistake as it ran. The node has failed, and the agent goes on.</summary>
        /// <remarks>It is raised once the tick is over. With no listener, the fault is written to standard error.</remarks>
        public event Action<Agent, TreeException>? Faulted;

        /// <summary>Its tasks.</summary>
        public Registry Registry { get; }

        /// <summary>What is odd in the tree, though not wrong, or "".</summary>
        public string Warnings
        {
            get
            {
                byte* text;
                Api.gumption_behavior_warnings(Id, &text).Check(this);
                return Utf8.Read(text);
            }
        }

        internal bool IsDebugged { get; set; }

        /// <summary>Makes an agent.</summary>
        /// <param name="context">The object whose methods its tasks are.</param>
        /// <param name="seed">Starts its random stream. By default agents are numbered from 0.</param>
        public Agent Spawn(object? context = null, ulong? seed = null)
        {
            foreach (var type in Registry.Contexts)
            {
                if (!type.IsInstanceOfType(context))
                {
                    throw new ArgumentException($"The tasks need a {type.Name}, and not {context?.GetType().Name ?? "null"}.", nameof(context));
                }
            }
            return new Agent(this, context, seed);
        }

        /// <summary>Gives it another tree. Each agent keeps what it can at its next tick, and aborts the rest.</summary>
        public void Reload(Tree tree)
        {
            Api.gumption_behavior_reload(Id, tree.Id).Check(this);
            GC.KeepAlive(tree);
        }

        /// <summary>Takes up the tasks that its registry has now. A running action that was bound anew is aborted.</summary>
        public void Update() => Api.gumption_behavior_update(Id, Registry.Id).Check(this);

        internal void Report(Agent agent, TreeException fault) => (Faulted ?? ((_, fault) => Console.Error.WriteLine(fault)))(agent, fault);

        private protected override void Destroy(ulong id) => Api.gumption_behavior_destroy(id);
    }
}
