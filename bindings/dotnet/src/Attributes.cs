using System;
using Gumption.Tasks;

namespace Gumption
{
    /// <summary>How a tree calls a task.</summary>
    public enum TaskKind
    {
        /// <summary><c>name?</c></summary>
        Condition,

        /// <summary><c>name!</c></summary>
        Instant,

        /// <summary><c>name</c></summary>
        Action,

        /// <summary><c>consider name</c></summary>
        Scorer,

        /// <summary><c>each=name</c></summary>
        Targets,

        /// <summary><c>name</c>, with children.</summary>
        Composite,
    }

    /// <summary>Marks a method as a task. A tree calls <c>CanSee(float maxRange)</c> as <c>can_see max_range=4</c>.</summary>
    [AttributeUsage(AttributeTargets.Method, Inherited = false)]
    public abstract class TaskAttribute : PreserveAttribute
    {
        private protected TaskAttribute(TaskKind kind, string? name) => (Kind, Name) = (kind, name);

        /// <summary>Its name in trees, if that is not the method's. One that is a keyword goes in backticks.</summary>
        public string? Name { get; }

        /// <summary>What it does. The editor shows it.</summary>
        public string? Doc { get; set; }

        internal TaskKind Kind { get; }
    }

    /// <summary><c>name?</c> returns a <c>bool</c>, and changes nothing.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class ConditionAttribute : TaskAttribute
    {
        /// <summary>Marks a condition.</summary>
        public ConditionAttribute(string? name = null) : base(TaskKind.Condition, name) { }
    }

    /// <summary><c>name!</c> does something at once. It returns a <c>bool</c>, or nothing if it cannot fail.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class InstantAttribute : TaskAttribute
    {
        /// <summary>Marks an instant.</summary>
        public InstantAttribute(string? name = null) : base(TaskKind.Instant, name) { }
    }

    /// <summary><c>name</c> may take many ticks. It returns a <see cref="Status"/>, or is an iterator or <c>async</c>.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class ActionAttribute : TaskAttribute
    {
        /// <summary>Marks an action.</summary>
        public ActionAttribute(string? name = null) : base(TaskKind.Action, name) { }
    }

    /// <summary><c>consider name</c> returns a <c>float</c> or a <c>double</c>.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class ScorerAttribute : TaskAttribute
    {
        /// <summary>Marks a scorer.</summary>
        public ScorerAttribute(string? name = null) : base(TaskKind.Scorer, name) { }
    }

    /// <summary><c>each=name</c> returns a list. It is called for each target, so return one that the game keeps.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class TargetsAttribute : TaskAttribute
    {
        /// <summary>Marks a source of targets.</summary>
        public TargetsAttribute(string? name = null) : base(TaskKind.Targets, name) { }
    }

    /// <summary><c>name</c>, with children, takes a <see cref="Question"/> and returns what comes <see cref="Next"/>.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class CompositeAttribute : TaskAttribute
    {
        /// <summary>Marks a composite or a decorator.</summary>
        public CompositeAttribute(string? name = null) : base(TaskKind.Composite, name) { }
    }

    /// <summary>Marks a method that hears of what befalls an action. It may take any of that one's parameters, by name.</summary>
    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public abstract class HookAttribute : PreserveAttribute
    {
        private protected HookAttribute(string method) => Method = method;

        /// <summary>The name of the action's method.</summary>
        public string Method { get; }
    }

    /// <summary>Cleans up after an action. Each run either finishes or gets one call of this.</summary>
    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public sealed class OnAbortAttribute : HookAttribute
    {
        /// <summary>Takes the action's method, as in <c>nameof(Chase)</c>.</summary>
        public OnAbortAttribute(string method) : base(method) { }
    }

    /// <summary>Hears, once, that a <c>pause</c> has made an action stand still.</summary>
    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public sealed class OnPauseAttribute : HookAttribute
    {
        /// <summary>Takes the action's method, as in <c>nameof(Chase)</c>.</summary>
        public OnPauseAttribute(string method) : base(method) { }
    }
}
