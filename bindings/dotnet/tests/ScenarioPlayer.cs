using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;
using System.Xml.Linq;

namespace Gumption.Tests
{
    /// <summary>Plays scenarios with tasks in C#. The format of both files is in gumption-scenario's `hosted.rs`.</summary>
    internal sealed class ScenarioPlayer
    {
        private readonly List<string> events = new();
        private readonly Dictionary<string, int> calls = new();

        public static int Run(string setups, string played)
        {
            File.WriteAllLines(played, File.ReadAllLines(setups).Select(line =>
            {
                try
                {
                    var json = JsonReaderWriterFactory.CreateJsonReader(Encoding.UTF8.GetBytes(line), XmlDictionaryReaderQuotas.Max);
                    return $"{{\"ticks\":[{string.Join(",", new ScenarioPlayer().Play(XElement.Load(json)))}]}}";
                }
                catch (Exception thrown)
                {
                    return $"{{\"error\":{Quoted(thrown.Message)}}}";
                }
            }));
            return 0;
        }

        private List<string> Play(XElement setup)
        {
            using var tree = Text(setup, "file") is { } file ? Tree.Load(file) : Tree.Parse(Text(setup, "text")!);
            if (Text(setup, "main") is { } main)
            {
                tree.SetMain(main);
            }
            using var registry = new Registry { IgnoresSettings = true };
            Items(setup, "tasks").ForEach(task => Bind(registry, task));
            using var behavior = new Behavior(tree, registry);
            behavior.Faulted += (_, fault) => Assert.That(fault.InnerException == null, fault.Message);
            using var agent = behavior.Spawn(seed: (ulong)setup.Element("seed"));
            foreach (var key in Items(setup, "blackboard"))
            {
                var value = key.Element("value");
                agent.Set(Text(key, "name")!, (string)value.Attribute("type") switch
                {
                    "boolean" => (bool)value,
                    "number" => (bool)key.Element("is_whole") ? (long)value : (Value)(double)value,
                    _ => (Value)value.Value,
                });
            }
            return Items(setup, "ticks").ConvertAll(tick => Tick(agent, tick, (bool)setup.Element("settle")));
        }

        private string Tick(Agent agent, XElement tick, bool settles)
        {
            events.Clear();
            if ((bool)tick.Element("reset"))
            {
                agent.Reset();
            }
            Items(tick, "signals").ForEach(signal => agent.Signal(signal.Value));
            agent.Tick((double)tick.Element("seconds"), (int)tick.Element("budget"));
            while (settles && agent.IsSuspended)
            {
                agent.Tick(0, (int)tick.Element("budget"));
            }
            var active = agent.Active.Select(place => place.Name).Where(calls.ContainsKey).Select(Quoted);
            var keys = agent.Keys.Select(key => $"{Quoted(key)}:{Json(agent.Get<Value>(key))}");
            return $"{{\"status\":\"{agent.Status.ToString()[0]}\",\"suspended\":{Json(agent.IsSuspended)},"
                + $"\"active\":[{string.Join(",", active)}],\"states\":[{string.Join(",", agent.States.Select(Quoted))}],"
                + $"\"blackboard\":{{{string.Join(",", keys)}}},\"events\":[{string.Join(",", events)}]}}";
        }

        private void Bind(Registry registry, XElement task)
        {
            var (name, results) = (Text(task, "name")!, Text(task, "results")!);
            var scores = Items(task, "scores").ConvertAll(score => (double)score);
            calls[name] = 0;
            void Note(string what, double seconds = 0, char? result = null) => events.Add(
                $"{{\"what\":\"{what}\",\"task\":{Quoted(name)},\"seconds\":{Json(seconds)},\"result\":{Json(result?.ToString())}}}");
            Status Answer(string what, double seconds = 0)
            {
                var letter = results.Length == 0 && (bool)task.Element("is_sure") ? 'S' : results[calls[name]++ % results.Length];
                Note(what, seconds, letter);
                return (Status)"FSR".IndexOf(letter);
            }
            double Score()
            {
                Note("score");
                return scores[calls[name]++ % scores.Count];
            }
            var kind = (TaskKind)Enum.Parse(typeof(TaskKind), Text(task, "kind"), true);
            Delegate function = kind switch
            {
                TaskKind.Condition => new Func<bool>(() => Answer("test") == Status.Success),
                TaskKind.Instant when (bool)task.Element("is_sure") => new Action(() => Answer("do")),
                TaskKind.Instant => new Func<bool>(() => Answer("do") == Status.Success),
                TaskKind.Scorer => new Func<double>(Score),
                _ => new Func<Call, Status>(call => Answer(call.IsFirst ? "start" : "tick", call.Seconds)),
            };
            Action? Hook(string what) => kind == TaskKind.Action ? () => Note(what) : null;
            registry.Bind(kind, $"`{name}`", function, Hook("abort"), Hook("pause"));
        }

        private static string? Text(XElement parent, string name) =>
            (string)parent.Element(name).Attribute("type") == "null" ? null : parent.Element(name).Value;

        private static List<XElement> Items(XElement parent, string name) => parent.Element(name).Elements().ToList();

        private static string Json(Value value) => value.Kind switch
        {
            ValueKind.None => "null",
            ValueKind.Bool or ValueKind.Int => value.ToString(),
            ValueKind.Float => value.AsFloat.ToString("E16", CultureInfo.InvariantCulture),
            _ => Quoted(value.ToString()),
        };

        private static string Quoted(string text) =>
            $"\"{string.Concat(text.Select(c => c is '"' or '\\' or < ' ' ? $"\\u{(int)c:x4}" : c.ToString()))}\"";
    }
}
