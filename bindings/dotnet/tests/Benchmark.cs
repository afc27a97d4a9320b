using System;
using System.Diagnostics;
using System.Linq;

namespace Gumption.Tests
{
    /// <summary>The workloads of docs/benchmarks.md, against the same logic written by hand in C#.</summary>
    internal static class Benchmark
    {
        private const int Agents = 10_000, Frames = 200, Rest = 8;

        public static int Run(int rounds)
        {
            string Branches(Func<int, string> branch) => string.Concat(Enumerable.Range(0, Rest).Select(branch));
            var errands = Branches(k => $"\n  sequence\n   is? {k}" + string.Concat(Enumerable.Range(11, 3).Select(step => $"\n   work {10 * k + step}")))
                + "\n  sequence\n   work 1\n   work 2";
            var deep = Enumerable.Range(2, 16).Aggregate("work 1", (tree, k) => $"sequence\n {tree.Replace("\n", "\n ")}\n work {k}");
            var workloads = new (string Name, string Tree, Action<Body> Hand, uint Checksum)[]
            {
                ("errand", "selector memory" + errands, body => body.Errand(), 2053590296),
                ("soldier", "selector" + errands, body => body.Soldier(), 1254049687),
                ("sentry", "selector" + Branches(k => $"\n  sequence reactive\n   is? {k}\n   work {10 * k + 11}") + "\n  work 1", body => body.Sentry(), 3309390096),
                ("deep", deep.Replace("\n", "\n "), body => body.Deep(), 1333158200),
            };
            Console.WriteLine("workload  gumption ns  by hand ns  ratio  garbage a tick");
            foreach (var (name, tree, hand, checksum) in workloads)
            {
                using var behavior = new Behavior(Tree.Parse("tree main\n " + tree), Registry.Of<Body>());
                var (ours, garbage) = Enumerable.Range(0, rounds).Min(_ => Measure(behavior, body => body.Agent!.Tick(1.0 / 60), checksum));
                var (theirs, _) = Enumerable.Range(0, rounds).Min(_ => Measure(null, hand, checksum));
                Console.WriteLine(FormattableString.Invariant($"{name,-8}  {ours,11:F1}  {theirs,10:F1}  {ours / theirs,5:F1}  {garbage,14:F2}"));
            }
            return 0;
        }

        private static (double Nanoseconds, double Garbage) Measure(Behavior? behavior, Action<Body> tick, uint checksum)
        {
            var bodies = Enumerable.Range(0, Agents).Select(id => new Body { Id = (uint)id }).ToArray();
            Array.ForEach(bodies, body => body.Agent = behavior?.Spawn(body));
            var (watch, before) = (Stopwatch.StartNew(), GC.GetAllocatedBytesForCurrentThread());
            for (uint frame = 0; frame < Frames; frame++)
            {
                foreach (var body in bodies)
                {
                    body.Alarm = ((body.Id + ((frame + body.Id) >> 5) * 7919) * 2654435761) >> 26;
                    tick(body);
                }
            }
            var (garbage, time) = (GC.GetAllocatedBytesForCurrentThread() - before, watch.Elapsed.TotalMilliseconds * 1e6);
            Assert.Same(bodies.Aggregate(0u, (sum, body) => sum + body.Sum), checksum);
            Array.ForEach(bodies, body => body.Agent?.Dispose());
            return (time / Agents / Frames, (double)garbage / Agents / Frames);
        }

        private sealed class Body
        {
            public uint Id, Alarm, Sum;
            public Agent? Agent;
            private uint job, left;
            private int branch, step;

            [Condition]
            public bool Is(int k) => Alarm == k;

            [Action]
            public Status Work(int k)
            {
                if (job != k || left == 0)
                {
                    (job, left) = ((uint)k, 8 + (Id + (uint)k) % 8);
                }
                Sum = Sum * 31 + (uint)k;
                return --left == 0 ? Status.Success : Status.Running;
            }

            public void Errand()
            {
                if (step == 0)
                {
                    (branch, step) = (FirstAlarm(Rest), 1);
                }
                Advance(branch == Rest ? 0 : 10 * branch + 10, branch == Rest ? 2 : 3);
            }

            public void Soldier()
            {
                var first = FirstAlarm(step == 0 ? Rest : branch);
                if (step == 0 || first < branch)
                {
                    (branch, step) = (first, 1);
                }
                Errand();
            }

            public void Sentry() => Work(FirstAlarm(Rest) is var k and < Rest ? 10 * k + 11 : 1);

            public void Deep()
            {
                step = Math.Max(step, 1);
                Advance(0, 17);
            }

            private int FirstAlarm(int branches)
            {
                var k = 0;
                while (k < branches && !Is(k))
                {
                    k++;
                }
                return k;
            }

            private void Advance(int first, int last)
            {
                while (step != 0 && Work(first + step) == Status.Success)
                {
                    step = step == last ? 0 : step + 1;
                }
            }
        }
    }
}
