#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;

namespace Gumption.Unity
{
    /// <summary>What all the agents of a game share: a behavior for each tree and class of tasks, squads and the debug link.</summary>
    public static class Behaviors
    {
        private static readonly Dictionary<(TreeAsset, Type), Behavior> Built = new();
        private static readonly Dictionary<string, Squad> Squads = new();
        private static readonly List<(TreeFile File, Behavior Behavior)> Watched = new();
        private static DebugLink? link;
        private static float nextLook;

        /// <summary>Whether gumption's debugger has paused the game's agents.</summary>
        public static bool IsPaused => link != null && link.IsPaused;

        /// <summary>The squad with a name. It lasts until the game ends.</summary>
        public static Squad Squad(string name) => Squads.TryGetValue(name, out var squad) ? squad : Squads[name] = new Squad();

        /// <summary>Builds a behavior, once. In Unity's editor it follows its files, and the debugger can see it.</summary>
        public static Behavior Of(TreeAsset asset, Type tasks)
        {
            if (Built.TryGetValue((asset, tasks), out var behavior))
            {
                return behavior;
            }
            using var tree = Application.isEditor ? Tree.Load(asset.Path) : asset.Load();
            var registry = new Registry().Add(tasks);
            if (Application.isEditor)
            {
                // It is written first, so that a tree with a misspelt task can be mended with its help.
                registry.WriteManifest(Path.Combine("Library", tasks.Name + ".tasks.json"));
            }
            Built[(asset, tasks)] = behavior = new Behavior(tree, registry);
            behavior.Faulted += (agent, fault) => Debug.LogError(fault, agent.Context as UnityEngine.Object);
            if (Application.isEditor)
            {
                (link ??= new DebugLink(Application.productName)).Attach(behavior);
                Watched.Add((new TreeFile(asset.Path), behavior));
            }
            return behavior;
        }

        internal static void FollowEdits()
        {
            if (Watched.Count == 0 || Time.unscaledTime < nextLook)
            {
                return;
            }
            nextLook = Time.unscaledTime + 0.25f;
            foreach (var (file, behavior) in Watched)
            {
                try
                {
                    file.Update(behavior);
                }
                catch (TreeException error)
                {
                    Debug.LogError(error.Message);
                }
            }
        }

        // With domain reloading turned off, static fields outlive a play.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void StartPlay()
        {
            EndPlay();
            Application.quitting -= EndPlay;
            Application.quitting += EndPlay;
            Converter.Register<Vector3>(
                ValueKind.Vector, value => new(value.AsVector.X, value.AsVector.Y, value.AsVector.Z), v => new System.Numerics.Vector3(v.x, v.y, v.z));
            Converter.Register<Vector2>(
                ValueKind.Vector, value => new(value.AsVector.X, value.AsVector.Y), v => new System.Numerics.Vector3(v.x, v.y, 0));
        }

        private static void EndPlay()
        {
            Watched.ForEach(watched => watched.File.Dispose());
            foreach (var behavior in Built.Values)
            {
                behavior.Dispose();
            }
            link?.Dispose();
            (link, nextLook) = (null, 0);
            Built.Clear();
            Squads.Clear();
            Watched.Clear();
        }
    }
}
