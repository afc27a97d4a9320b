using System;
using System.Collections;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using static Gumption.Tests.Assert;

namespace Gumption.Tests
{
    internal static class SurvivalTests
    {
        [Test]
        public static void ATaskThatThrowsFailsWithItsLineAndTheRestGetTheirAborts()
        {
            var throwers = new[] { "boom?", "boom!", "boom", "utility\n    option a\n      consider boom\n      work", "for $x each=boom_list\n    work", "boom_over\n    work" };
            foreach (var thrower in throwers)
            {
                var actor = Actor.Running<Rogue>("race\n  work\n  " + thrower);
                Has(actor.Tick(), thrower.StartsWith("for") ? "work, abort, Success" : "work, abort, Failure");
                var fault = actor.Faults.Single();
                Has(fault.Message, "NotSupportedException: boom");
                Same((fault.Line, fault.InnerException?.Message), (thrower.StartsWith("utility") ? 6 : 4, "boom"));
                Same(actor.Agent.Failure?.Reason, "NotSupportedException: boom");
            }
        }

        [Test]
        public static void AnAbortHookThatThrowsStopsNoOther()
        {
            var actor = Actor.Running<Rogue>("parallel\n  sulk\n  work");
            actor.Tick();
            actor.Agent.Dispose();
            Same((actor.TakeLog(), actor.Faults.Single().Line), ("abort", 3));
        }

        [Test]
        public static void ATaskCanDisposeOfItsAgent()
        {
            foreach (var (quitter, log) in new[] { ("quit", "work, abort, abort quit"), ("quit?", "work, abort"), ("quit!", "work, abort") })
            {
                var actor = Actor.Running<Rogue>("parallel\n  work\n  " + quitter);
                actor.Agent.Tick(1);
                Same((actor.TakeLog(), actor.Faults.Count), (log, 0));
                Throws<ObjectDisposedException>(() => actor.Agent.Tick(1));
                actor.Agent.Dispose();
            }
        }

        [Test]
        public static void ATaskCanTickAnotherAgentWhichDisposesOfTheFirst()
        {
            var (outer, inner) = (Actor.Running<Rogue>("parallel\n  work\n  tick_other!"), Actor.Running<Rogue>("parallel\n  work\n  end_other!"));
            (outer.Other, inner.Other) = (inner.Agent, outer.Agent);
            outer.Agent.Tick(1);
            Same((outer.TakeLog(), inner.TakeLog(), outer.Agent.IsDisposed), ("work, abort", "work", true));
        }

        [Test]
        public static void ATaskThatTicksItsOwnAgentFaults()
        {
            var actor = Actor.Running<Rogue>("tick_other!");
            actor.Other = actor.Agent;
            Same(actor.Tick(), "Failure");
            Has(actor.Faults.Single().Message, "cannot tick while it is calling a task");
        }

        [Test]
        public static void WhatATaskCannotDoAtOnceFollowsTheTick()
        {
            var actor = Actor.Running<Rogue>("key $n int\nselector\n  on poke\n  meddle?");
            Same(actor.Tick() + actor.Tick(), "FailureSuccess");
            Same((actor.Agent.Get<int>("n"), actor.Agent.TimeScale, actor.Faults.Count), (3, 2.0, 0));
        }

        [Test]
        public static void ATickMakesNoGarbage()
        {
            var actor = Actor.Running<Busy>(
                "key $at\nparallel\n  repeat\n    sequence\n      near? $at 4\n      say! hello mood=calm into=$said\n      send ping to=squad\n      step\n  idle\n  ponder\n  repeat\n    await ping");
            actor.Agent.Join(new Squad());
            long Garbage()
            {
                var before = GC.GetAllocatedBytesForCurrentThread();
                for (var tick = 0; tick < 1000; tick++)
                {
                    actor.Agent.Set("at", new Vector3(tick, 0, 0));
                    actor.Agent.Tick(0.01);
                    actor.Agent.Get<string>("said");
                }
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            That(Garbage() > 0, "starting the coroutines was not counted");
            Same((Garbage(), actor.Faults.Count), (0, 0));
            That(actor.Calls > 4500, "the tasks were not called");
        }

        [Test]
        public static void SpawnsLeaveMemoryFlatWhetherOrNotTheyAreDisposedOf()
        {
            var behavior = new Behavior(Tree.Parse("tree main\n  parallel\n    idle\n    say! hello into=$said"), Registry.Of<Busy>());
            long After(int spawns)
            {
                for (var spawned = 1; spawned <= spawns; spawned++)
                {
                    Live(behavior, isForgotten: spawned % 2 == 0);
                    if (spawned % 5000 == 0)
                    {
                        GC.Collect();
                        GC.WaitForPendingFinalizers();
                    }
                }
                using var process = Process.GetCurrentProcess();
                return process.WorkingSet64;
            }
            var (warm, end) = (After(30_000), After(100_000));
            That(end - warm < 4_000_000, $"memory grew from {warm} to {end} bytes");
        }

        [Test]
        public static void TheDebugLinkIsListedUntilEverythingIsGone()
        {
            var link = new DebugLink("castle");
            var behavior = new Behavior(Tree.Parse("tree main\n  work"), Registry.Of<Rogue>());
            link.Attach(behavior);
            var agent = behavior.Spawn(new Rogue());
            (agent.Name, agent.Position) = ("Gate guard", Vector2.One);
            link.Name(Entity.Of(agent), "Gate guard");
            Same((link.IsPaused, agent.Tick(1), Links()), (false, Status.Running, 1));
            Array.ForEach(new IDisposable[] { link, behavior, agent }, handle => handle.Dispose());
            That(System.Threading.SpinWait.SpinUntil(() => Links() == 0, 30_000), "the link stayed open");
        }

        /// <summary>As Unity does it when scripts change. Only Mono has domains.</summary>
        [Test]
        public static void ADomainReloadLeavesNothingBehind()
        {
            for (var reloads = Type.GetType("Mono.Runtime") == null ? 0 : 3; reloads > 0; reloads--)
            {
                var domain = AppDomain.CreateDomain("scripts");
                typeof(AppDomain).GetMethod("DoCallBack").Invoke(domain, new object[]
                {
                    Delegate.CreateDelegate(Type.GetType("System.CrossAppDomainDelegate"), typeof(SurvivalTests), nameof(PlayAndLeave)),
                });
                Same(Links(), 1);
                AppDomain.Unload(domain);
                That(System.Threading.SpinWait.SpinUntil(() => Links() == 0, 30_000), "the link stayed open");
                Same(Actor.Running<Rogue>("work").Tick(), "work, Running");
            }
        }

        private static void PlayAndLeave()
        {
            var (actor, link) = (Actor.Running<Busy>("parallel\n  idle\n  ponder"), new DebugLink());
            link.Attach(actor.Agent.Behavior);
            actor.Tick();
            AppDomain.CurrentDomain.SetData("kept", (actor, link));
        }

        private static int Links() => Directory.GetFiles(Environment.GetEnvironmentVariable("GUMPTION_LINKS"), "*.link").Length;

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static void Live(Behavior behavior, bool isForgotten)
        {
            var context = new Busy();
            var agent = behavior.Spawn(context);
            agent.Body = context;
            agent.Tick(1);
            if (!isForgotten)
            {
                agent.Dispose();
            }
        }

        private enum Mood { Calm }

        private sealed class Busy : Actor
        {
            public int Calls { get; private set; }

            [Condition] private bool Near(Vector3 at, float range) => ++Calls > 0;

            [Instant] private void Say(string words, Output<string> into, Mood mood = Mood.Calm) => into.Set(words);

            [Action] private Status Step(Call call, State<int> steps) => ++steps.Value > call.Random(2) ? Status.Success : Status.Running;

            [Action]
            private IEnumerator Idle()
            {
                while (++Calls > 0)
                {
                    yield return null;
                }
            }

            [Action]
            private async Task Ponder(Call call)
            {
                while (++Calls > 0)
                {
                    await call.NextTick();
                }
            }
        }

        private sealed class Rogue : Actor
        {
            public Agent? Other { get; set; }

            [Action]
            private Status Work()
            {
                Log("work");
                return Status.Running;
            }

            [OnAbort(nameof(Work))] private void Stop() => Log("abort");

            [Condition("boom"), Action("boom")] private bool Boom() => throw new NotSupportedException("boom");

            [Instant("boom"), OnAbort(nameof(Sulk))] private void BoomSurely() => Boom();

            [Scorer("boom")] private double BoomScore() => Boom() ? 1 : 0;

            [Targets] private int[] BoomList() => new[] { Boom() ? 1 : 0 };

            [Composite] private Next BoomOver() => Boom() ? Next.Success : Next.Failure;

            [Action] private Status Sulk() => Status.Running;

            [Action]
            private Status Quit()
            {
                Agent.Dispose();
                return Status.Running;
            }

            [OnAbort(nameof(Quit))] private void Quitted() => Log("abort quit");

            [Condition("quit"), Instant("quit")] private bool QuitAtOnce() => Quit() == Status.Running;

            [Instant] private void TickOther() => Other!.Tick(1);

            [Instant] private void EndOther() => Other!.Dispose();

            [Condition]
            private bool Meddle(Agent agent)
            {
                agent.Signal("poke");
                agent.Set("n", 3);
                agent.TimeScale = 2;
                return false;
            }
        }
    }
}
