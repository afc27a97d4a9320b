using System;
using System.Threading;

namespace Gumption.Coroutines
{
    /// <summary>One run of a coroutine. The action's state in the engine has only its number.</summary>
    internal abstract unsafe class Run
    {
        public const int StateSize = sizeof(ulong);

        private CancellationTokenSource? source;
        private ulong number;

        protected Run(Agent agent) => Agent = agent;

        public bool IsAborted { get; private set; }

        public CancellationToken Token => source == null && IsAborted ? new(true) : (source ??= new()).Token;

        protected Agent Agent { get; }

        public static Status Tick(Agent agent, Func<Agent, Run> create, Action<Agent>? onAbort)
        {
            var call = agent.Frame.Call;
            if (Find(agent) is not { } run)
            {
                // No save can hold a coroutine, so after a load it has been interrupted.
                agent.Try(call->IsFirst == 0 ? onAbort : null, agent);
                agent.Frame.Run = run = create(agent);
                *(ulong*)call->State = run.number = ++agent.LastRun;
                agent.Runs.Add(run);
            }
            var status = Status.Failure;
            try
            {
                return status = run.Resume(call->Seconds);
            }
            finally
            {
                if (status != Status.Running)
                {
                    run.End();
                }
            }
        }

        /// <summary>Makes the run of the action that is being called the present one, if there is one.</summary>
        public static Run? Find(Agent agent)
        {
            foreach (var run in agent.Runs)
            {
                if (run.number == *(ulong*)agent.Frame.Call->State)
                {
                    return agent.Frame.Run = run;
                }
            }
            return null;
        }

        public void Cancel()
        {
            IsAborted = true;
            Agent.Try(source => source?.Cancel(), source);
        }

        public void End()
        {
            Agent.Runs.Remove(this);
            Agent.Try(run => run.Close(), this);
        }

        /// <summary>Time is whole nanoseconds, so that ten ticks of 0.1 s are a second.</summary>
        protected static long Nanoseconds(double seconds) => (long)Math.Min(Math.Round(seconds * 1e9), long.MaxValue / 2);

        protected abstract Status Resume(double seconds);

        /// <summary>Runs the <c>finally</c> blocks that are left.</summary>
        protected abstract void Close();
    }
}
