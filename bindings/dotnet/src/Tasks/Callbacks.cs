using System;
using System.Runtime.InteropServices;
using Gumption.Coroutines;
using Gumption.Native;

namespace Gumption.Tasks
{
    /// <summary>The call that an agent is making.</summary>
    internal unsafe struct Frame
    {
        public RawCall* Call;
        public Run? Run;
        public Question Question;
    }

    /// <summary>Has IL2CPP make a function pointer for a method. It goes by this name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>The functions that the engine calls. They are static, as IL2CPP needs, and no exception leaves one.</summary>
    internal static unsafe class Callbacks
    {
        public static readonly Pointer<TestFn> Test = new(OnTest);
        public static readonly Pointer<HookFn> Sure = new(OnSure), Abort = new(OnAbort), Pause = new(OnPause);
        public static readonly Pointer<ActionFn> Tick = new(OnTick);
        public static readonly Pointer<ScorerFn> Score = new(OnScore);
        public static readonly Pointer<TargetsFn> Target = new(OnTarget);
        public static readonly Pointer<CompositeFn> Choose = new(OnChoose);

        // The engine copies a target's text after the callback has returned.
        [ThreadStatic] private static Utf8 targetText;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] public delegate byte TestFn(RawCall* call);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] public delegate void HookFn(RawCall* call);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] public delegate Status ActionFn(RawCall* call);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] public delegate double ScorerFn(RawCall* call);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] public delegate byte TargetsFn(RawCall* call, nuint index, RawValue* target);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] public delegate int CompositeFn(RawCall* call, Question* question);

        [MonoPInvokeCallback(typeof(TestFn))]
        private static byte OnTest(RawCall* call)
        {
            var agent = Enter(call, out var task);
            return Guard(agent, task.Test!, false) ? (byte)1 : (byte)0;
        }

        [MonoPInvokeCallback(typeof(ActionFn))]
        private static Status OnTick(RawCall* call)
        {
            var agent = Enter(call, out var task);
            return Guard(agent, task.Tick!, Status.Failure);
        }

        [MonoPInvokeCallback(typeof(ScorerFn))]
        private static double OnScore(RawCall* call)
        {
            var agent = Enter(call, out var task);
            return Guard(agent, task.Score!, 0);
        }

        [MonoPInvokeCallback(typeof(CompositeFn))]
        private static int OnChoose(RawCall* call, Question* question)
        {
            var agent = Enter(call, out var task);
            agent.Frame.Question = *question;
            var answer = Guard(agent, task.Choose!, Next.Failure).Answer;
            if (answer >= question->Children)
            {
                agent.Threw(call, new InvalidOperationException("The composite has no such child."));
            }
            return answer < question->Children ? answer : Next.Failure.Answer;
        }

        [MonoPInvokeCallback(typeof(HookFn))]
        private static void OnSure(RawCall* call)
        {
            var agent = Enter(call, out var task);
            agent.Try(task.Sure, agent);
            agent.Frame = default;
        }

        [MonoPInvokeCallback(typeof(HookFn))]
        private static void OnAbort(RawCall* call)
        {
            var agent = Enter(call, out var task);
            var run = task.IsCoroutine ? Run.Find(agent) : null;
            run?.Cancel();
            agent.Try(task.OnAbort, agent);
            run?.End();
            agent.Frame = default;
        }

        [MonoPInvokeCallback(typeof(HookFn))]
        private static void OnPause(RawCall* call)
        {
            var agent = Enter(call, out var task);
            agent.Try(task.OnPause, agent);
            agent.Frame = default;
        }

        [MonoPInvokeCallback(typeof(TargetsFn))]
        private static byte OnTarget(RawCall* call, nuint index, RawValue* target)
        {
            var agent = Enter(call, out var task);
            try
            {
                if (task.Target!(agent, (int)index) is not { } value)
                {
                    return 0;
                }
                *target = value.Kind == ValueKind.None ? throw new InvalidOperationException("A target is null.") : value.Raw(out var text);
                targetText.Dispose();
                targetText = text;
                return 1;
            }
            catch (Exception thrown)
            {
                agent.Threw(call, thrown);
                return 0;
            }
            finally
            {
                agent.Frame = default;
            }
        }

        private static Agent Enter(RawCall* call, out BoundTask task)
        {
            var agent = (Agent)GCHandle.FromIntPtr(call->AgentData).Target;
            agent.Frame.Call = call;
            task = agent.Behavior.Registry.Tasks[(int)call->TaskData];
            return agent;
        }

        private static T Guard<T>(Agent agent, Func<Agent, T> task, T failure)
        {
            T answer;
            try
            {
                answer = task(agent);
            }
            catch (Exception thrown)
            {
                agent.Threw(agent.Frame.Call, thrown);
                answer = failure;
            }
            agent.Frame = default;
            return answer;
        }

        /// <summary>A function pointer, with the delegate that must outlive it.</summary>
        public sealed class Pointer<T> where T : Delegate
        {
            public Pointer(T function) => (Function, Address) = (function, Marshal.GetFunctionPointerForDelegate<T>(function));

            public T Function { get; }

            public IntPtr Address { get; }
        }
    }
}
