using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Gumption.Coroutines;
using Gumption.Native;
using Gumption.Tasks;

namespace Gumption
{
    /// <summary>One character's progress through a behavior. It serves one thread at a time.</summary>
    /// <remarks>A task may do anything to its own agent but tick, save or load it. What cannot be done at once follows the tick.</remarks>
    public sealed unsafe partial class Agent : IDisposable
    {
        internal Frame Frame;
        private readonly AgentId id;

        // Weak, so that an agent which the game forgets is collected.
        private GCHandle self;
        private List<Run>? runs;
        private Queue<Action>? deferred;
        private Exception? thrown;
        private bool isCalling;

        internal Agent(Behavior behavior, object? context, ulong? seed)
        {
            (Behavior, Context, self) = (behavior, context, GCHandle.Alloc(this, GCHandleType.Weak));
            var def = Api.gumption_default_agent_def();
            (def.UserData, def.Seed) = (GCHandle.ToIntPtr(self), seed ?? def.Seed);
            AgentId created;
            Api.gumption_agent_create(behavior.Id, &def, &created).Check(this);
            id = created;
        }

        /// <summary>Frees an agent that was never disposed of. What it ran gets no abort, since this is another thread.</summary>
        ~Agent() => Free();

        /// <summary>What it runs.</summary>
        public Behavior Behavior { get; }

        /// <summary>The object whose methods its tasks are.</summary>
        public object? Context { get; }

        /// <summary>That of its last tick.</summary>
        public Status Status { get; private set; } = Status.Running;

        /// <summary>Whether its last tick ran out of steps. The next goes on from that very point.</summary>
        public bool IsSuspended { get; private set; }

        /// <summary>Whether <see cref="Dispose"/> has been called.</summary>
        public bool IsDisposed { get; private set; }

        /// <summary>What the debugger calls it.</summary>
        public string? Name { get; set; }

        /// <summary>Its place on the debugger's map.</summary>
        public Vector2? Position { get; set; }

        internal List<Run> Runs => runs ??= new();

        internal ulong LastRun { get; set; }

        /// <summary>Hands it game time and lets it decide. After the root finishes, the next tick starts it again.</summary>
        /// <param name="seconds">Since its last tick.</param>
        /// <param name="budget">The steps that this tick may take, in place of the behavior's.</param>
        public Status Tick(double seconds, int? budget = null)
        {
            Enter("tick");
            TickReport report;
            Result result;
            try
            {
                if (Behavior.IsDebugged && (Name != null || Position != null))
                {
                    using var name = new Utf8(Name ?? "");
                    Api.gumption_agent_describe(id, name, Position?.X ?? float.NaN, Position?.Y ?? float.NaN);
                }
                result = Api.gumption_agent_tick_and_report(id, seconds, budget ?? -1, default, &report);
            }
            finally
            {
                isCalling = false;
            }
            result.Check(this);
            (Status, IsSuspended) = (report.Status, report.IsSuspended != 0);
            if (report.Fault.Kind != RawFault.None || report.Sent.To != RawSignal.None || deferred is { Count: > 0 })
            {
                Settle(&report.Fault, &report.Sent);
            }
            return report.Status;
        }

        /// <summary>Aborts what it runs, and clears its timers, cooldowns and choices. Its keys stay.</summary>
        /// <param name="label">Resets only the branch with this label.</param>
        public void Reset(string? label = null)
        {
            if (isCalling)
            {
                // From an action's tick the engine itself does it, as soon as that returns.
                if (label != null || Api.gumption_agent_reset(id, default) != Result.Ok)
                {
                    Defer(label, (agent, label) => agent.Reset(label));
                }
                return;
            }
            using var text = new Utf8(label);
            isCalling = true;
            Leave(label == null ? Api.gumption_agent_reset(id, default) : Api.gumption_agent_reset_node(id, text, default));
        }

        /// <summary>All its state, for a save game. Its context is not in it.</summary>
        public byte[] Save()
        {
            ulong made;
            Api.gumption_agent_save(id, &made).Check(this);
            using var save = new Save(made);
            return save.ToBytes();
        }

        /// <summary>Aborts what it runs, and becomes the saved agent. A coroutine is aborted and started again at its next tick.</summary>
        /// <returns>What could not be kept because the tree has changed since, or null.</returns>
        public string? Load(byte[] bytes)
        {
            using var save = new Save(bytes);
            Carryover carryover;
            Enter("load");
            var result = Api.gumption_agent_load(id, save.Id, default, &carryover);
            var losses = result == Result.Ok ? Native.Save.Losses(carryover) : null;
            Leave(result);
            // New runs must not take the numbers that the saved ones had, and must be numbered alike on every machine.
            LastRun = IsDisposed ? 0 : StateHash;
            return losses;
        }

        /// <summary>Aborts what it runs, delivers what it sends as it ends, and frees it. A second call does nothing.</summary>
        public void Dispose()
        {
            if (IsDisposed)
            {
                return;
            }
            IsDisposed = true;
            GC.SuppressFinalize(this);
            if (isCalling)
            {
                Reset();
                Defer(0, (agent, _) => agent.End());
            }
            else
            {
                End();
            }
        }

        /// <summary>Turns an exception into the fault of the task that is being called.</summary>
        internal void Threw(RawCall* call, Exception exception)
        {
            thrown ??= exception;
            using var message = new Utf8($"{exception.GetType().Name}: {exception.Message}".Replace('\0', ' '));
            Api.gumption_call_fault(call, message);
        }

        internal void Try<T>(Action<T>? work, T argument)
        {
            try
            {
                work?.Invoke(argument);
            }
            catch (Exception exception)
            {
                Threw(Frame.Call, exception);
            }
        }

        private void End()
        {
            try
            {
                Reset();
            }
            finally
            {
                Unlist();
                Free();
            }
        }

        private void Free()
        {
            if (self.IsAllocated)
            {
                Api.gumption_agent_discard(id);
                self.Free();
            }
        }

        private void Enter(string verb) =>
            isCalling = !isCalling ? true : throw new InvalidOperationException($"An agent cannot {verb} while it is calling a task.");

        private void Leave(Result result)
        {
            isCalling = false;
            result.Check(this);
            RawFault fault;
            RawSignal sent;
            Api.gumption_agent_take_fault(id, &fault);
            Api.gumption_agent_take_sent(id, &sent);
            Settle(&fault, &sent);
        }

        // The work takes its arguments, so that its caller makes no closure on the usual path.
        private void Defer<T>(T argument, Action<Agent, T> work) => (deferred ??= new()).Enqueue(() => work(this, argument));

        private TreeException? Take(RawFault* fault)
        {
            var inner = thrown;
            thrown = null;
            return fault->Kind == RawFault.None ? null : new(Utf8.Read(fault->Message), Utf8.Read(fault->File), (int)fault->Line, inner);
        }

        /// <summary>Does what had to wait until the engine's call was over.</summary>
        private void Settle(RawFault* fault, RawSignal* sent)
        {
            try
            {
                var error = Take(fault);
                if (!Deliver(sent) && error == null)
                {
                    Api.gumption_agent_take_fault(id, fault);
                    error = Take(fault);
                }
                if (error != null)
                {
                    Behavior.Report(this, error);
                }
            }
            finally
            {
                while (deferred is { Count: > 0 } && self.IsAllocated)
                {
                    deferred.Dequeue()();
                }
            }
        }
    }
}
