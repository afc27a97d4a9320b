using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Gumption.Coroutines
{
    internal sealed class IteratorRun : Run
    {
        private readonly Stack<IEnumerator> nested = new();
        private Func<Agent, IEnumerator>? start;
        private long nanosecondsLeft;
        private object? awaited;

        public IteratorRun(Agent agent, Func<Agent, IEnumerator> start) : base(agent) => this.start = start;

        protected override Status Resume(double seconds)
        {
            if (start != null)
            {
                nested.Push(start(Agent));
                start = null;
            }
            nanosecondsLeft = Math.Max(0, nanosecondsLeft - Nanoseconds(seconds));
            while (nanosecondsLeft == 0 && IsReady())
            {
                if (!nested.Peek().MoveNext())
                {
                    (nested.Pop() as IDisposable)?.Dispose();
                    if (nested.Count == 0)
                    {
                        return Status.Success;
                    }
                }
                else if (nested.Peek().Current is IEnumerator inner)
                {
                    nested.Push(inner);
                }
                else
                {
                    return Take(nested.Peek().Current);
                }
            }
            return Status.Running;
        }

        protected override void Close()
        {
            while (nested.Count > 0)
            {
                Agent.Try(iterator => iterator?.Dispose(), nested.Pop() as IDisposable);
            }
        }

        private bool IsReady()
        {
            if (awaited is Task { IsCompleted: false } || (awaited is Func<bool> test && !test()))
            {
                return false;
            }
            (awaited as Task)?.GetAwaiter().GetResult();
            awaited = null;
            return true;
        }

        private Status Take(object? yielded)
        {
            switch (yielded)
            {
                case Status status:
                    return status;
                case bool succeeds:
                    return succeeds ? Status.Success : Status.Failure;
                case TimeSpan span:
                    nanosecondsLeft = Nanoseconds(span.TotalSeconds);
                    break;
                case null or Task or Func<bool>:
                    awaited = yielded;
                    break;
                default:
                    throw new InvalidOperationException(
                        $"A task cannot wait for a {yielded.GetType().Name}. Yield null for the next tick, or a TimeSpan of game time.");
            }
            return Status.Running;
        }
    }
}
