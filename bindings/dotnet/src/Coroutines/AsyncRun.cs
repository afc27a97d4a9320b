using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Gumption.Coroutines
{
    /// <summary>Whatever an <c>async</c> action awaits, it goes on inside its own ticks, on the thread that ticks.</summary>
    internal sealed class AsyncRun : Run
    {
        // How often what an abort has resumed may resume more.
        private const int MostRounds = 64;

        private readonly Func<Agent, Task> start;
        private readonly Inbox inbox = new();
        private readonly Queue<(Action Resume, long Due)> waiters = new();
        private Task? task;
        private long clock;

        public AsyncRun(Agent agent, Func<Agent, Task> start) : base(agent) => this.start = start;

        public void Await(Action resume, double seconds) => waiters.Enqueue((resume, clock + Nanoseconds(seconds)));

        protected override Status Resume(double seconds)
        {
            clock += Nanoseconds(seconds);
            using (inbox.Enter())
            {
                ResumeWaiters(clock);
                inbox.Deliver();
                task ??= start(Agent);
            }
            if (!task.IsCompleted)
            {
                return Status.Running;
            }
            task.GetAwaiter().GetResult();
            return task is Task<bool> { Result: false } ? Status.Failure : Status.Success;
        }

        protected override void Close()
        {
            try
            {
                using var entered = inbox.Enter();
                if (IsAborted)
                {
                    ResumeWaiters(long.MaxValue);
                    for (var round = 0; round < MostRounds && inbox.Deliver(); round++)
                    {
                    }
                }
            }
            finally
            {
                inbox.Close();
            }
            if (IsAborted && task is { IsFaulted: true })
            {
                task.GetAwaiter().GetResult();
            }
        }

        private void ResumeWaiters(long now)
        {
            for (var left = waiters.Count; left > 0; left--)
            {
                var waiter = waiters.Dequeue();
                if (waiter.Due <= now)
                {
                    waiter.Resume();
                }
                else
                {
                    waiters.Enqueue(waiter);
                }
            }
        }

        /// <summary>Keeps continuations for the next tick. Once the run is over they go where they would have gone.</summary>
        private sealed class Inbox : SynchronizationContext
        {
            private readonly SynchronizationContext outer = Current ?? new SynchronizationContext();
            private readonly Queue<(SendOrPostCallback Callback, object? State)> posted = new();
            private bool isClosed;

            public override SynchronizationContext CreateCopy() => this;

            public override void Post(SendOrPostCallback d, object? state)
            {
                lock (posted)
                {
                    if (!isClosed)
                    {
                        posted.Enqueue((d, state));
                        return;
                    }
                }
                outer.Post(d, state);
            }

            public Entered Enter() => new(this);

            /// <summary>Runs only what is there already, so that <c>Task.Yield</c> in a loop cannot hang a frame.</summary>
            public bool Deliver()
            {
                var count = Count;
                for (var left = count; left > 0; left--)
                {
                    var (callback, state) = Take();
                    callback(state);
                }
                return count > 0;
            }

            public void Close()
            {
                lock (posted)
                {
                    isClosed = true;
                }
                while (Count > 0)
                {
                    var (callback, state) = Take();
                    outer.Post(callback, state);
                }
            }

            private int Count
            {
                get
                {
                    lock (posted)
                    {
                        return posted.Count;
                    }
                }
            }

            private (SendOrPostCallback, object?) Take()
            {
                lock (posted)
                {
                    return posted.Dequeue();
                }
            }
        }

        private readonly struct Entered : IDisposable
        {
            private readonly SynchronizationContext? before;

            public Entered(SynchronizationContext context)
            {
                before = SynchronizationContext.Current;
                SynchronizationContext.SetSynchronizationContext(context);
            }

            public void Dispose() => SynchronizationContext.SetSynchronizationContext(before);
        }
    }

    /// <summary>What <see cref="Call.NextTick"/> and <see cref="Call.Wait"/> return.</summary>
    public readonly struct TickAwaiter : ICriticalNotifyCompletion
    {
        private readonly AsyncRun run;
        private readonly double seconds;

        internal TickAwaiter(AsyncRun run, double seconds) => (this.run, this.seconds) = (run, seconds);

        /// <summary>Never, so that a loop which catches its own abort stops at its next wait.</summary>
        public bool IsCompleted => false;

        /// <summary>For <c>await</c>.</summary>
        public TickAwaiter GetAwaiter() => this;

        /// <summary>Throws if the action has been aborted, so that its <c>finally</c> blocks run.</summary>
        public void GetResult()
        {
            if (run.IsAborted)
            {
                throw new OperationCanceledException(run.Token);
            }
        }

        /// <inheritdoc/>
        public void OnCompleted(Action continuation) => run.Await(continuation, seconds);

        /// <inheritdoc/>
        public void UnsafeOnCompleted(Action continuation) => run.Await(continuation, seconds);
    }
}
