using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text;
using static Gumption.Tests.Assert;

namespace Gumption.Tests
{
    internal static class TaskTests
    {
        [Test]
        public static void SettingsArriveTypedByNameOrByDefault()
        {
            var actor = Actor.Running<Worker>("sequence\n  walk! 3 gait=run_fast to=(vec(1, 0, 2)) max_time=1.5s\n  say!\n  say! \"x\" words=\"grüß 🙂\" times=2");
            Same(actor.Tick(), "3 RunFast <1, 0, 2> 00:00:01.5000000, Halt , grüß 🙂 2, Success");
        }

        [Test]
        public static void AMistakeIsAnExceptionWithItsLine()
        {
            var error = Throws<TreeException>(() => Actor.Running<Worker>("sequence\n  say!\n  sey!"), "say");
            Same(error.Line, 4);
            Same(Throws<TreeException>(() => Actor.Running<Worker>("say! times=3000000000"), "times").Line, 2);
            Same(Throws<TreeException>(() => Tree.Parse("tree main\n  wait 2x")).Line, 2);
            Throws<IOException>(() => Tree.Load("nowhere.bt"), "nowhere.bt");
            Throws<ArgumentException>(() => Actor.Running<Worker>("say!").Agent.Set("none", 1), "none");
            Throws<ArgumentException>(() => Actor.Running<Worker>("say!").Agent.Tick(double.NaN));
            Throws<ArgumentException>(() => Actor.Running<Worker>("say!").Agent.Behavior.Spawn("a text"), "and not String");
        }

        [Test]
        public static void AMethodThatCannotBeATaskSaysWhy()
        {
            Throws<ArgumentException>(() => new Registry().Bind(TaskKind.Condition, "a", new Func<int>(() => 1)), "must return bool");
            Throws<ArgumentException>(() => new Registry().Bind(TaskKind.Action, "a", new Action<Guid>(id => { })), "`Guid id`");
            Action never = async () => await System.Threading.Tasks.Task.Yield();
            Throws<ArgumentException>(() => new Registry().Bind(TaskKind.Action, "a", never), "async void");
            Throws<ArgumentException>(() => new Registry().Bind(TaskKind.Action, "a", new Action(() => { }), new Action<int>(x => { })), "`Int32 x`");
        }

        [Test]
        public static void ObjectsAreValuesAndOutputsWriteKeys()
        {
            var actor = Actor.Running<Worker>("sequence\n  for $tool each=tools\n    grab! $tool into=$held\n  grab! $mine into=$held");
            var mine = new StringBuilder("mine");
            actor.Agent.Set("mine", mine);
            Same(actor.Tick(), "saw after , axe after saw, mine after axe, Success");
            Same(actor.Agent.Get<StringBuilder>("held"), mine);
            Throws<InvalidCastException>(() => actor.Agent.Get<bool>("held"), "Entity");
        }

        [Test]
        public static void AnAbortHookTakesItsActionsParametersAndState()
        {
            var actor = Actor.Running<Worker>("timeout 250ms\n  dig depth=7");
            Same(actor.Tick() + actor.Tick() + actor.Tick(), "RunningRunninggave up on 7 after 3, Failure");
        }

        [Test]
        public static void ScorersAndCompositesDecide()
        {
            var actor = Actor.Running<Worker>("utility\n  option a\n    consider mood 0.2\n    say! a\n  option b\n    consider mood 0.7\n    retry 2\n      slip!");
            Same(actor.Tick(), "slip, slip, a , Success");
            Same(actor.Agent.Failure?.Reason, "too wet");
        }

        [Test]
        public static void ASaveKeepsKeysAndState()
        {
            const string Root = "key $n int\ntimeout 250ms\n  dig depth=7";
            var (first, second) = (Actor.Running<Worker>(Root), Actor.Running<Worker>(Root));
            first.Agent.Set("n", 5);
            first.Tick(0.2);
            Same(second.Agent.Load(first.Agent.Save()), null);
            Same((second.Agent.StateHash, second.Agent.Get<int>("n")), (first.Agent.StateHash, 5));
            Same(second.Tick(), "gave up on 7 after 2, Failure");
            Throws<InvalidDataException>(() => second.Agent.Load(new byte[] { 1, 2, 3 }));
        }

        [Test]
        public static void AnEditReloadsRunningAgents()
        {
            var path = Path.GetTempFileName();
            File.WriteAllText(path, "tree main\n  dig 1");
            var (actor, behavior) = (new Worker(), new Behavior(Tree.Load(path), Registry.Of<Worker>()));
            using var file = new TreeFile(path);
            var agent = behavior.Spawn(actor);
            file.Update(behavior);
            agent.Tick(1);
            void Edit(string text)
            {
                File.WriteAllText(path, text);
                That(file.Update(behavior) || file.Update(behavior), "the edit was missed");
            }
            Same(Throws<TreeException>(() => Edit("tree main\n\n  dug 1")).Line, 3);
            Edit("tree main\n  say! there");
            agent.Tick(1);
            Same(actor.TakeLog(), "gave up on 1 after 1, there ");
            File.Delete(path);
        }

        [Test]
        public static void ARebindingAbortsThroughTheOldTask()
        {
            var actor = new Actor();
            var registry = new Registry().Action<Actor>("go", (_, _) => Status.Running, own => own.Log("old abort"));
            var agent = new Behavior(Tree.Parse("tree main\n  go"), registry).Spawn(actor);
            agent.Tick(1);
            registry.Bind(TaskKind.Action, "go", new Action<Actor>(own => own.Log("new")));
            agent.Behavior.Update();
            agent.Tick(1);
            Same(actor.TakeLog(), "old abort, new");
        }

        [Test]
        public static void UsedFilesComeFromAnArchive()
        {
            var files = new Dictionary<string, string> { ["ai/main.bt"] = "use \"../lib.bt\"\ntree main\n  run lib", ["lib.bt"] = "tree main\n  sing" };
            byte[]? Open(string path) => files.TryGetValue(path, out var text) ? Encoding.UTF8.GetBytes(text) : null;
            Same(Tree.Load("ai/main.bt", Open).Tasks.Single(), ("sing", TaskKind.Action));
            files["lib.bt"] = "tree main\n  invert";
            Same(Throws<TreeException>(Tree.Load("ai/main.bt", Open).Check).File, "ai/../lib.bt");
            files.Remove("lib.bt");
            Throws<TreeException>(() => Tree.Load("ai/main.bt", Open), "lib.bt");
            Throws<NotSupportedException>(() => Tree.Load("a.bt", _ => throw new NotSupportedException()));
        }

        [Test]
        public static void SignalsReachTheSquadAndBodies()
        {
            var caller = Actor.Running<Worker>("key $n shared\nsequence\n  set $n = 4\n  send help value=hurry to=squad\n  send help value=you to=$friend\n  running");
            var helper = Actor.Running<Worker>("repeat\n  sequence\n    await help into=$words\n    say! $words");
            var squad = new Squad();
            helper.Agent.Body = helper;
            caller.Agent.Set("friend", helper);
            caller.Agent.Join(squad);
            helper.Agent.Join(squad);
            caller.Tick();
            Same(helper.Tick() + helper.Tick(), "hurry , Runningyou , Running");
            Same(squad.Get<int>("n"), 4);
            helper.Agent.Dispose();
            caller.Agent.Reset();
            caller.Tick();
            Has(caller.Faults.Single().Message, "has no agent");
            Same(squad.Members.Count, 1);
        }

        [Test]
        public static void TheManifestListsTasksWithTheirHelp()
        {
            var path = Path.GetTempFileName();
            Registry.Of<Worker>().WriteManifest(path);
            Array.ForEach(new[] { "Digs a hole.", "max_time", "run_fast" }, part => Has(File.ReadAllText(path), part));
            File.Delete(path);
        }

        private enum Gait { Stroll, RunFast }

        private class Talker : Actor
        {
            [Instant]
            private void Say(string words = "Halt", int? times = null) => Log($"{words} {times}");
        }

        private sealed class Worker : Talker
        {
            private readonly List<StringBuilder> tools = new() { new("saw"), new("axe") };

            [Instant]
            private void Walk(float speed, Vector3 to, TimeSpan maxTime, Gait gait = Gait.Stroll) =>
                Log(FormattableString.Invariant($"{speed} {gait} {to} {maxTime}"));

            [Targets]
            private List<StringBuilder> Tools() => tools;

            [Instant]
            private void Grab(StringBuilder what, Output<StringBuilder> into)
            {
                Log($"{what} after {into.Value}");
                into.Set(what);
            }

            [Action(Doc = "Digs a hole.")]
            private Status Dig(State<int> strokes, int depth) => ++strokes.Value < 100 ? Status.Running : Status.Success;

            [OnAbort(nameof(Dig))]
            private void GiveUp(int depth, State<int> strokes) => Log($"gave up on {depth} after {strokes.Value}");

            [Scorer]
            private static float Mood(float level) => level;

            [Instant]
            private bool Slip(Call call)
            {
                Log("slip");
                call.Explain("too wet");
                return false;
            }

            [Composite]
            private Next Retry(Question question, State<int> tried, int tries) =>
                question.Cue == Cue.Succeeded ? Next.Success : tried.Value++ < tries ? Next.Child(0) : Next.Failure;
        }
    }
}
