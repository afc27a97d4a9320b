using System;
using System.Threading;
using Gumption.Coroutines;
using Gumption.Native;

namespace Gumption
{
    /// <summary>A parameter by which a task sees its tick. In a coroutine it always shows the present one.</summary>
    public readonly unsafe struct Call
    {
        private readonly Run? run;

        internal Call(Agent agent) => (Agent, run) = (agent, agent.Frame.Run);

        /// <summary>The agent that calls.</summary>
        public Agent Agent { get; }

        /// <summary>The time handed to an action now. It is zero if an earlier one took this tick's time.</summary>
        public double Seconds => Raw->Seconds;

        /// <summary><see cref="Seconds"/>, as engines count them.</summary>
        public float DeltaTime => (float)Raw->Seconds;

        /// <summary>All the time handed to an action since it started, this tick's included.</summary>
        public double Elapsed => Raw->Elapsed;

        /// <summary>Whether the action starts now.</summary>
        public bool IsFirst => Raw->IsFirst != 0;

        /// <summary>Whether a <c>pause</c> has made the action stand still since its last tick.</summary>
        public bool WasPaused => Raw->WasPaused != 0;

        /// <summary>In a coroutine: cancelled when it is aborted.</summary>
        public CancellationToken Token => run?.Token ?? default;

        // What a coroutine does after its abort must not reach the run that has taken its place.
        internal RawCall* Raw => Agent.Frame.Call != null && Agent.Frame.Run == run ? Agent.Frame.Call
            : throw (run is { IsAborted: true } ? new OperationCanceledException(run.Token) : new InvalidOperationException(
                "A task can use its call only while it is being called, on the thread that ticks."));

        /// <summary>Says why, in case the task now fails. <see cref="Agent.Failure"/> and the debugger show it.</summary>
        public void Explain(string reason)
        {
            using var text = new Utf8(reason);
            Api.gumption_call_explain(Raw, text).Check();
        }

        /// <summary>For an action to return: it runs on, but needs no tick for this long, or until it is woken.</summary>
        public Status Sleep(double seconds = double.PositiveInfinity)
        {
            Api.gumption_call_sleep(Raw, seconds).Check();
            return Status.Running;
        }

        /// <summary>A number from 0 up to 1, from the agent's own stream: it is saved, and the same on every platform.</summary>
        public double Random()
        {
            double fraction;
            Api.gumption_call_draw_fraction(Raw, &fraction).Check();
            return fraction;
        }

        /// <summary>The same for a whole number from 0 up to, but not including, <paramref name="bound"/>.</summary>
        public int Random(int bound)
        {
            ulong number;
            Api.gumption_call_draw_below(Raw, (ulong)Math.Max(bound, 0), &number).Check();
            return (int)number;
        }

        /// <summary>For an <c>async</c> action to await: its next tick.</summary>
        public TickAwaiter NextTick() => Wait(0);

        /// <summary>For an <c>async</c> action to await: the first later tick by which it has been handed so much game time.</summary>
        public TickAwaiter Wait(double seconds) =>
            new(run as AsyncRun ?? throw new InvalidOperationException("Only an async action can await a tick."), seconds);
    }

    /// <summary>A parameter for a key that the task writes: <c>Output&lt;int&gt; into</c> is given as <c>into=$ore</c>.</summary>
    public readonly unsafe struct Output<T>
    {
        private readonly Call call;
        private readonly int index;

        internal Output(Call call, int index) => (this.call, this.index) = (call, index);

        /// <summary>What the key held when the task was called, or the type's default.</summary>
        public T Value => Gumption.Value.Read(call.Raw->Settings + index).To<T>();

        /// <summary>Writes the key, from an instant or an action's tick. Null clears it.</summary>
        public void Set(T value)
        {
            var raw = Gumption.Value.Of(value).Raw(out var text);
            using (text)
            {
                Api.gumption_call_write(call.Raw, (nuint)index, raw).Check();
            }
        }
    }

    /// <summary>A parameter for plain data that lasts for one run of an action, or for a composite until a reset.</summary>
    /// <remarks>It starts as zeroes, and goes into saves.</remarks>
    public readonly unsafe struct State<T> where T : unmanaged
    {
        private readonly Call call;
        private readonly int offset;

        internal State(Call call, int offset) => (this.call, this.offset) = (call, offset);

        /// <summary>The data.</summary>
        public ref T Value => ref *(T*)(call.Raw->State + offset);
    }
}
