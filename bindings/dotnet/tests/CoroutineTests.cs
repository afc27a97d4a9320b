using System;
using System.Collections;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using static Gumption.Tests.Assert;

namespace Gumption.Tests
{
    internal static class CoroutineTests
    {
        [Test]
        public static void BothKindsWaitInGameTime()
        {
            foreach (var task in new[] { "iterate", "think" })
            {
                var actor = Actor.Running<Dreamer>(task);
                var ticks = Enumerable.Range(0, 5).Select(_ => actor.Tick());
                Same(string.Join(" | ", ticks), "start, Running | 0.1, Running | Running | Running | finally, Failure");
            }
        }

        [Test]
        public static void AnAbortCancelsCallsTheHookAndRunsFinally()
        {
            foreach (var task in new[] { "iterate", "think" })
            {
                var actor = Actor.Running<Dreamer>(task);
                actor.Tick();
                actor.Agent.Dispose();
                Same(actor.TakeLog(), "abort True, finally");
                Same(actor.Faults.Count, 0);
            }
        }

        [Test]
        public static void ALoadedCoroutineIsAbortedAndStartsAgain()
        {
            var (first, second) = (Actor.Running<Dreamer>("parallel\n  iterate\n  think"), Actor.Running<Dreamer>("parallel\n  iterate\n  think"));
            first.Tick();
            second.Agent.Load(first.Agent.Save());
            Same(second.Tick(), "abort False, start, abort False, start, Running");
            Same(second.Tick(), "0.1, 0.1, Running");
        }

        [Test]
        public static void WorkOnAnotherThreadComesBackInsideATick()
        {
            var actor = Actor.Running<Dreamer>("fetch");
            actor.Tick();
            Task.Run(() => actor.Answer.SetResult(7)).Wait();
            Same(actor.TakeLog(), "");
            Same(actor.Tick(), $"7 on {Environment.CurrentManagedThreadId}, Success");
        }

        [Test]
        public static void ALateResultNeverReachesALaterRun()
        {
            var actor = Actor.Running<Dreamer>("fetch_into $n");
            var late = actor.Answer;
            actor.Tick();
            actor.Agent.Reset();
            actor.Answer = new();
            actor.Tick();
            late.SetResult(1);
            That(actor.Left.Wait(30_000), "the aborted run never ended");
            Same((actor.Tick(), actor.Agent.Get<int?>("n")), ("Running", null));
            actor.Answer.SetResult(2);
            Same((actor.Tick(), actor.Agent.Get<int?>("n")), ("Success", 2));
        }

        [Test]
        public static void AnAwaitWithTheTokenEndsAtTheAbort()
        {
            var actor = Actor.Running<Dreamer>("doze");
            actor.Tick();
            actor.Agent.Reset();
            That(actor.Left.Wait(30_000), "the aborted run never ended");
        }

        [Test]
        public static void NoLoopOfAwaitsHangsAFrame()
        {
            var actor = Actor.Running<Dreamer>("parallel\n  spin\n  refuse");
            Same(actor.Tick() + actor.Tick(), "spin, Runningspin, Running");
            actor.Agent.Dispose();
        }

        [Test]
        public static void AnExceptionOrAnOddYieldIsAFault()
        {
            var actor = Actor.Running<Dreamer>("selector memory\n  crash\n  wait_oddly");
            Same(actor.Tick() + actor.Tick(), "RunningFailure");
            Has(actor.Faults.Single().Message, "later");
            actor = Actor.Running<Dreamer>("wait_oddly");
            actor.Tick();
            Has(actor.Faults.Single().Message, "cannot wait for a Version");
        }

        private sealed class Dreamer : Actor
        {
            public TaskCompletionSource<int> Answer { get; set; } = new();

            public ManualResetEventSlim Left { get; } = new();

            [Action]
            private IEnumerator Iterate(Call call)
            {
                try
                {
                    Log("start");
                    yield return null;
                    Log(FormattableString.Invariant($"{call.Seconds}"));
                    yield return Rest();
                    yield return false;
                }
                finally
                {
                    Log("finally");
                }
            }

            private static IEnumerator Rest()
            {
                yield return TimeSpan.FromSeconds(0.3);
            }

            [Action]
            private async Task<bool> Think(Call call)
            {
                try
                {
                    Log("start");
                    await call.NextTick();
                    Log(FormattableString.Invariant($"{call.Seconds}"));
                    await Rest(call);
                    return false;
                }
                finally
                {
                    Log("finally");
                }
            }

            private static async Task Rest(Call call) => await call.Wait(0.3);

            [OnAbort(nameof(Iterate)), OnAbort(nameof(Think))]
            private void Abort(CancellationToken token) => Log($"abort {token.IsCancellationRequested}");

            [Action]
            private async Task Fetch() => Log($"{await Answer.Task} on {Environment.CurrentManagedThreadId}");

            [Action]
            private async Task FetchInto(Output<int> into)
            {
                try
                {
                    into.Set(await Answer.Task);
                }
                finally
                {
                    Left.Set();
                }
            }

            [Action]
            private async Task Doze(CancellationToken token)
            {
                try
                {
                    await Task.Delay(-1, token);
                }
                finally
                {
                    Left.Set();
                }
            }

            [Action]
            private async Task Spin(CancellationToken token)
            {
                while (!token.IsCancellationRequested)
                {
                    Log("spin");
                    await Task.Yield();
                }
            }

            [Action]
            private async Task Refuse(Call call)
            {
                while (true)
                {
                    try
                    {
                        await call.NextTick();
                    }
                    catch (OperationCanceledException)
                    {
                    }
                }
            }

            [Action]
            private async Task Crash(Call call)
            {
                await call.NextTick();
                throw new InvalidOperationException("later");
            }

            [Action]
            private IEnumerator WaitOddly()
            {
                yield return new Version();
            }
        }
    }
}
