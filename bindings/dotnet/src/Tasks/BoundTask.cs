using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Gumption.Coroutines;

namespace Gumption.Tasks
{
    /// <summary>A task in the form that its kind of callback needs.</summary>
    internal sealed class BoundTask
    {
        public readonly TaskKind Kind;
        public readonly Signature Signature;
        public readonly Func<Agent, bool>? Test;
        public readonly Action<Agent>? Sure;
        public readonly Func<Agent, Status>? Tick;
        public readonly Func<Agent, double>? Score;
        public readonly Func<Agent, int, Value?>? Target;
        public readonly Func<Agent, Next>? Choose;
        public readonly bool IsCoroutine;

        public BoundTask(string name, TaskKind kind, MethodInfo method, Delegate? closure)
        {
            var returned = method.ReturnType;
            var isAsync = returned == typeof(Task) || returned == typeof(Task<bool>);
            (Kind, IsCoroutine) = (kind, kind == TaskKind.Action && (isAsync || typeof(IEnumerator).IsAssignableFrom(returned)));
            Signature = new Signature(name, IsCoroutine ? Run.StateSize : 0);
            switch (kind, Signature.Join(method, closure, isHook: false))
            {
                case (TaskKind.Condition or TaskKind.Instant, Func<Agent, bool> test):
                    Test = test;
                    break;
                case (TaskKind.Instant, Action<Agent> sure):
                    Sure = sure;
                    break;
                case (TaskKind.Action, var call):
                    Tick = AsTick(call, isAsync);
                    break;
                case (TaskKind.Scorer, Func<Agent, double> score):
                    Score = score;
                    break;
                case (TaskKind.Scorer, Func<Agent, float> score):
                    Score = agent => score(agent);
                    break;
                case (TaskKind.Targets, var list) when ItemOf(returned) is { } item:
                    var maker = typeof(BoundTask).GetMethod(nameof(AsTargets), BindingFlags.NonPublic | BindingFlags.Static);
                    Target = (Func<Agent, int, Value?>)maker.MakeGenericMethod(item).Invoke(null, new object[] { list });
                    break;
                case (TaskKind.Composite, Func<Agent, Next> choose):
                    Choose = choose;
                    break;
            }
            if ((Test ?? Sure ?? Tick ?? Score ?? Target ?? (Delegate?)Choose) == null)
            {
                throw Signature.Refusal($"it returns {returned.Name}, but must return {Wanted(kind)}");
            }
            if (Signature.StateSize > 0 && kind is not (TaskKind.Action or TaskKind.Composite))
            {
                throw Signature.Refusal("only an action or a composite has state");
            }
        }

        public Action<Agent>? OnAbort { get; set; }

        public Action<Agent>? OnPause { get; set; }

        public Action<Agent> Hook(MethodInfo method, Delegate? closure) =>
            Kind == TaskKind.Action && Signature.Join(method, closure, isHook: true) is Action<Agent> hook
                ? hook : throw Signature.Refusal("a hook is for an action, and returns nothing");

        private static string Wanted(TaskKind kind) => kind switch
        {
            TaskKind.Condition => "bool",
            TaskKind.Instant => "bool or nothing",
            TaskKind.Action => "Status, bool, nothing, IEnumerator, Task or Task<bool>",
            TaskKind.Scorer => "float or double",
            TaskKind.Targets => "a list or an array of values",
            _ => "Next",
        };

        private Func<Agent, Status>? AsTick(Delegate call, bool isAsync)
        {
            Func<Agent, Run>? create = call switch
            {
                Func<Agent, Task> start when isAsync => agent => new AsyncRun(agent, start),
                Func<Agent, IEnumerator> start => agent => new IteratorRun(agent, start),
                _ => null,
            };
            return call switch
            {
                _ when create != null => agent => Run.Tick(agent, create, OnAbort),
                Func<Agent, Status> tick => tick,
                Func<Agent, bool> test => agent => test(agent) ? Status.Success : Status.Failure,
                Action<Agent> act => agent => Succeeding(act, agent),
                _ => null,
            };
        }

        private static Status Succeeding(Action<Agent> act, Agent agent)
        {
            act(agent);
            return Status.Success;
        }

        private static Type? ItemOf(Type list) => list.GetInterfaces().Append(list)
            .Where(type => !list.IsValueType && type.IsGenericType && type.GetGenericTypeDefinition() == typeof(IReadOnlyList<>))
            .Select(type => type.GenericTypeArguments[0])
            .FirstOrDefault(item => Converter.Find(item) != null);

        [Preserve]
        private static Func<Agent, int, Value?> AsTargets<T>(Func<Agent, IReadOnlyList<T>?> offer) =>
            (agent, index) => offer(agent) is { } list && index < list.Count ? Value.Of(list[index]) : default(Value?);
    }
}
