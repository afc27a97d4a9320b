using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Gumption.Tests
{
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute
    {
    }

    internal static class Program
    {
        private static int Main(string[] arguments) => arguments.FirstOrDefault() switch
        {
            "play" => ScenarioPlayer.Run(arguments[1], arguments[2]),
            "bench" => Benchmark.Run(arguments.Length > 1 ? int.Parse(arguments[1]) : 5),
            var filter => RunTests(filter ?? ""),
        };

        private static int RunTests(string filter)
        {
            var tests = typeof(Program).Assembly.GetTypes().SelectMany(type => type.GetMethods())
                .Where(method => method.IsDefined(typeof(TestAttribute)) && method.Name.Contains(filter)).ToList();
            var failed = 0;
            foreach (var test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException thrown)
                {
                    failed++;
                    Console.WriteLine($"FAILED {test.Name}: {thrown.InnerException}");
                }
            }
            Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
            return failed == 0 && tests.Count > 0 ? 0 : 1;
        }
    }

    /// <summary>A context that keeps a log.</summary>
    internal class Actor
    {
        private readonly List<string> log = new();

        public Agent Agent { get; private set; } = null!;

        public List<TreeException> Faults { get; } = new();

        /// <summary>An actor whose tree has this root, with two spaces before each further line.</summary>
        public static T Running<T>(string root) where T : Actor, new()
        {
            var actor = new T();
            var behavior = new Behavior(Tree.Parse("tree main\n  " + root.Replace("\n", "\n  ")), Registry.Of<T>());
            behavior.Faulted += (_, fault) => actor.Faults.Add(fault);
            actor.Agent = behavior.Spawn(actor);
            return actor;
        }

        public void Log(string line) => log.Add(line);

        public string TakeLog()
        {
            var lines = string.Join(", ", log);
            log.Clear();
            return lines;
        }

        public string Tick(double seconds = 0.1)
        {
            Log(Agent.Tick(seconds).ToString());
            return TakeLog();
        }
    }

    internal static class Assert
    {
        public static void Same<T>(T found, T expected) => That(Equals(found, expected), $"`{found}` is not `{expected}`");

        public static void Has(string text, string part) => That(text.Contains(part), $"`{text}` lacks `{part}`");

        public static void That(bool isSo, string otherwise)
        {
            if (!isSo)
            {
                throw new InvalidProgramException(otherwise);
            }
        }

        public static T Throws<T>(Action work, string part = "") where T : Exception
        {
            try
            {
                work();
            }
            catch (T thrown)
            {
                Has(thrown.Message, part);
                return thrown;
            }
            throw new InvalidProgramException($"no {typeof(T).Name} was thrown");
        }
    }
}
