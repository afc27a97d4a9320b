using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Gumption.Unity;
using UnityEditor.AssetImporters;
using UnityEngine;
using static Gumption.Tests.Assert;

namespace Gumption.Tests
{
    /// <summary>The Unity package, on a stand-in for Unity.</summary>
    internal static class UnityTests
    {
        [Test]
        public static void ABuiltGameRunsTheSampleWithNoFiles() => InProject(isEditor: false, () =>
        {
            File.WriteAllText("Assets/main.bt", "use \"guard.bt\"\ntree main\n  run guard");
            var import = Import("Assets/main.bt");
            Same(import.Dependencies.Single(), "Assets/guard.bt");
            Directory.Delete("Assets", recursive: true);
            var (guard, agent) = Place(import);
            Send(agent, "FixedUpdate");
            Send(agent, "Update");
            Same((agent.Agent.Active.Single().Name, guard.transform.position.x), ("patrol", 0.5f));
            guard.player.position = new Vector3(4, 0, 0);
            Send(agent, "Update");
            Same((agent.Agent.Active.Single().Name, guard.transform.position.x), ("chase", 2f));
            Send(agent, "OnDisable");
            Send(agent, "OnDestroy");
            Same(Debug.Console.Single(), "Must have been the wind.");
        });

        [Test]
        public static void TheEditorFollowsEditsAndTellsOfMistakes() => InProject(isEditor: true, () =>
        {
            var (_, agent) = Place(Import("Assets/guard.bt"));
            Send(agent, "Update");
            Has(File.ReadAllText("Library/Guard.tasks.json"), "can_see");
            foreach (var text in new[] { "tree guard\n  chace 1", "tree guard\n  chase 1" })
            {
                File.WriteAllText("Assets/guard.bt", text);
                for (var frame = 0; frame < 4; frame++, Time.unscaledTime++)
                {
                    Send(agent, "Update");
                }
            }
            Has(Debug.Console.Single(), "guard.bt:2");
            Same(agent.Agent.Active.Single().Name, "chase");
            Send(agent, "OnDestroy");

            File.WriteAllText("Assets/bad.bt", "tree bad\n  invert");
            (_, agent) = Place(Import("Assets/bad.bt"));
            Has(Debug.Console.Last(), "bad.bt:2");
            Throws<TreeException>(() => agent.Tick(1));
            Same(agent.enabled, false);
        });

        private static void InProject(bool isEditor, Action test)
        {
            var (before, project) = (Environment.CurrentDirectory, Path.Combine(Path.GetTempPath(), Path.GetRandomFileName()));
            Array.ForEach(new[] { "Assets", "Library" }, folder => Directory.CreateDirectory(Path.Combine(project, folder)));
            File.Copy("unity/Samples~/Guard/guard.bt", Path.Combine(project, "Assets/guard.bt"));
            (Environment.CurrentDirectory, Application.isEditor, Time.deltaTime) = (project, isEditor, 0.5f);
            Debug.Console.Clear();
            typeof(Behaviors).GetMethod("StartPlay", BindingFlags.NonPublic | BindingFlags.Static).Invoke(null, null);
            try
            {
                test();
            }
            finally
            {
                Application.Quit();
                Environment.CurrentDirectory = before;
                Directory.Delete(project, recursive: true);
            }
        }

        private static AssetImportContext Import(string path)
        {
            var context = new AssetImportContext { assetPath = path };
            new TreeImporter().OnImportAsset(context);
            return context;
        }

        private static (Guard, GumptionAgent) Place(AssetImportContext import)
        {
            var guard = new Guard { player = new Transform { position = new Vector3(-20, 0, 0) } };
            return (guard, new GumptionAgent { gameObject = guard.gameObject, tasks = guard, tree = (TreeAsset?)import.mainObject });
        }

        private static void Send(GumptionAgent agent, string message) =>
            typeof(GumptionAgent).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(agent, null);
    }
}
