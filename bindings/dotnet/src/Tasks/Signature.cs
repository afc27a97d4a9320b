using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Gumption.Tasks
{
    /// <summary>A parameter that a tree gives.</summary>
    internal sealed class Setting
    {
        public string Name = "";
        public Converter Converter = null!;
        public bool IsOutput, IsOptional;
        public Value Default;
    }

    /// <summary>Reads a task's parameters once, and joins each to where its argument comes from.</summary>
    internal sealed unsafe class Signature
    {
        private readonly string task;
        private readonly Dictionary<string, (Type Type, Delegate Reader)> named = new();

        public Signature(string task, int stateSize) => (this.task, StateSize) = (task, stateSize);

        public List<Setting> Settings { get; } = new();

        public List<Type> Contexts { get; } = new();

        public int StateSize { get; private set; }

        public bool TakesCall { get; private set; }

        /// <summary>An <c>Action&lt;Agent&gt;</c> or a <c>Func&lt;Agent, R&gt;</c> that calls the method.</summary>
        /// <param name="method">With no <paramref name="closure"/>, its <c>this</c> is the agent's context.</param>
        /// <param name="closure">A delegate of it. If its first parameter is of a class, that is the context.</param>
        /// <param name="isHook">It can declare nothing, and takes the action's parameters by name.</param>
        public Delegate Join(MethodInfo method, Delegate? closure, bool isHook)
        {
            var invoke = closure?.GetType().GetMethod("Invoke");
            var parameters = method.GetParameters().TakeLast((invoke ?? method).GetParameters().Length).ToList();
            var arguments = new List<(Type Type, Delegate Reader)>();
            if (closure == null ? !method.IsStatic : parameters.Count > 0 && IsContext(parameters[0].ParameterType))
            {
                var context = closure == null ? method.DeclaringType : parameters[0].ParameterType;
                parameters.RemoveRange(0, closure == null ? 0 : 1);
                Contexts.Add(context);
                arguments.Add((context, Reader(nameof(Context), context, 0)));
            }
            arguments.AddRange(parameters.Select(parameter => (parameter.ParameterType, Argument(parameter, isHook))));
            var isVoid = method.ReturnType == typeof(void);
            if (arguments.Count > Invokers.MostParameters || (isVoid && method.IsDefined(typeof(AsyncStateMachineAttribute))))
            {
                throw Refusal(arguments.Count > Invokers.MostParameters
                    ? $"it can have {Invokers.MostParameters} parameters, with its context" : "`async void` cannot be aborted: return a Task");
            }
            var types = arguments.Select(argument => argument.Type).Concat(isVoid ? Type.EmptyTypes : new[] { method.ReturnType }).ToArray();
            var invoker = typeof(Invokers).GetMethod((isVoid ? "Action" : "Func") + arguments.Count);
            invoker = types.Length > 0 ? invoker.MakeGenericMethod(types) : invoker;
            var wanted = invoker.GetParameters()[0].ParameterType;
            var typed = closure == null ? Delegate.CreateDelegate(wanted, method)
                : wanted.IsInstanceOfType(closure) ? closure : Delegate.CreateDelegate(wanted, closure, invoke);
            return (Delegate)invoker.Invoke(null, arguments.Select(argument => argument.Reader).Prepend(typed).ToArray<object>());
        }

        public ArgumentException Refusal(string why) => new($"Cannot bind the task `{task}`: {why}.");

        private static bool IsContext(Type type) => !type.IsValueType && !type.IsByRef && type != typeof(string) && type != typeof(Agent);

        private Delegate Argument(ParameterInfo parameter, bool isHook)
        {
            var type = parameter.ParameterType;
            TakesCall |= type == typeof(Call);
            Delegate? given = type == typeof(Call) ? new Func<Agent, Call>(agent => new Call(agent))
                : type == typeof(Agent) ? new Func<Agent, Agent>(agent => agent)
                : type == typeof(CancellationToken) ? new Func<Agent, CancellationToken>(agent => new Call(agent).Token)
                : type == typeof(Question) ? new Func<Agent, Question>(agent => agent.Frame.Question) : null;
            if (given != null)
            {
                return given;
            }
            if (isHook)
            {
                return named.TryGetValue(parameter.Name, out var own) && own.Type == type
                    ? own.Reader : throw Refusal($"its hook takes `{type.Name} {parameter.Name}`, and it has no such parameter");
            }
            var reader = Declare(parameter);
            named[parameter.Name] = (type, reader);
            return reader;
        }

        private Delegate Declare(ParameterInfo parameter)
        {
            var type = parameter.ParameterType;
            var wrapper = type.IsGenericType ? type.GetGenericTypeDefinition() : null;
            if (wrapper == typeof(State<>))
            {
                var offset = StateSize;
                StateSize += ((int)Generic(nameof(SizeOf), type.GenericTypeArguments[0]) + 7) / 8 * 8;
                return Reader(nameof(StateAt), type.GenericTypeArguments[0], offset);
            }
            var isOutput = wrapper == typeof(Output<>);
            var held = isOutput ? type.GenericTypeArguments[0] : type;
            var converter = Converter.Find(held) ?? throw Refusal($"no tree can give its `{held.Name} {parameter.Name}`");
            Settings.Add(new Setting
            {
                Name = Names.SnakeCase(parameter.Name),
                Converter = converter,
                IsOutput = isOutput,
                IsOptional = !isOutput && (parameter.HasDefaultValue || wrapper == typeof(Nullable<>)),
                Default = parameter.HasDefaultValue && !isOutput ? converter.FromObject(parameter.DefaultValue) : default,
            });
            return Reader(isOutput ? nameof(OutputAt) : nameof(SettingAt), held, Settings.Count - 1);
        }

        private static Delegate Reader(string name, Type type, int index) => (Delegate)Generic(name, type, index);

        private static object Generic(string name, Type type, params object[] arguments) =>
            typeof(Signature).GetMethod(name, BindingFlags.NonPublic | BindingFlags.Static).MakeGenericMethod(type).Invoke(null, arguments);

        [Preserve]
        private static int SizeOf<T>() where T : unmanaged => sizeof(T);

        [Preserve]
        private static Func<Agent, T> Context<T>(int _) => agent => (T)agent.Context!;

        [Preserve]
        private static Func<Agent, State<T>> StateAt<T>(int offset) where T : unmanaged => agent => new(new Call(agent), offset);

        [Preserve]
        private static Func<Agent, Output<T>> OutputAt<T>(int index) => agent => new(new Call(agent), index);

        [Preserve]
        private static Func<Agent, T> SettingAt<T>(int index)
        {
            var converter = Converter<T>.Instance;
            return agent => converter.FromValue(Value.Read(agent.Frame.Call->Settings + index));
        }
    }
}
