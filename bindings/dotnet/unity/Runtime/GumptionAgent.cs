#nullable enable
using UnityEngine;

namespace Gumption.Unity
{
    /// <summary>When an agent is ticked.</summary>
    public enum TickMode
    {
        /// <summary>In each frame.</summary>
        Update,

        /// <summary>In each step of physics.</summary>
        FixedUpdate,

        /// <summary>When the game calls <see cref="GumptionAgent.Tick"/>.</summary>
        Manual,
    }

    /// <summary>Runs a tree on another component's tasks. It follows the time scale, and aborts what runs when it is disabled.</summary>
    [AddComponentMenu("Gumption/Gumption Agent")]
    public sealed class GumptionAgent : MonoBehaviour
    {
        /// <summary>A <c>.bt</c> file.</summary>
        public TreeAsset? tree;

        /// <summary>The component whose attributed methods are the tasks.</summary>
        public MonoBehaviour? tasks;

        /// <summary>When it is ticked.</summary>
        public TickMode tickMode;

        /// <summary>Agents with the same name here share their <c>shared</c> keys, claims and signals.</summary>
        public string squad = "";

        [System.NonSerialized] private Agent? agent;

        /// <summary>Its keys, signals and saves. It is made when first needed, and again after scripts have been reloaded.</summary>
        public Agent Agent => agent ??= Spawn();

        /// <summary>Hands it game time.</summary>
        public void Tick(float seconds)
        {
            Behaviors.FollowEdits();
            if (!Behaviors.IsPaused)
            {
                var position = transform.position;
                Agent.Position = new System.Numerics.Vector2(position.x, position.z);
                Agent.Tick(seconds);
            }
        }

        private Agent Spawn()
        {
            // A mistake is told once, and not in every frame.
            var isBuilt = false;
            try
            {
                if (tree == null || tasks == null)
                {
                    throw new UnassignedReferenceException($"The Gumption Agent of {name} needs a Tree and its Tasks.");
                }
                var spawned = Behaviors.Of(tree, tasks.GetType()).Spawn(tasks);
                (spawned.Name, spawned.Body, isBuilt) = (name, gameObject, true);
                if (squad != "")
                {
                    spawned.Join(Behaviors.Squad(squad));
                }
                return spawned;
            }
            finally
            {
                enabled &= isBuilt;
            }
        }

        private void Update() => TickIn(TickMode.Update);

        private void FixedUpdate() => TickIn(TickMode.FixedUpdate);

        private void TickIn(TickMode mode)
        {
            if (tickMode == mode && Time.deltaTime > 0)
            {
                Tick(Time.deltaTime);
            }
        }

        private void OnDisable()
        {
            if (agent is { IsDisposed: false })
            {
                agent.Reset();
            }
        }

        private void OnDestroy() => agent?.Dispose();
    }
}
