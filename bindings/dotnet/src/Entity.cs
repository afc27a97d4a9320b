using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Gumption
{
    /// <summary>Something in the game, as a key holds it: a number of the game's own, or one that stands for an object.</summary>
    public readonly struct Entity : IEquatable<Entity>
    {
        private static readonly ConditionalWeakTable<object, StrongBox<ulong>> Ids = new();
        private static readonly Dictionary<ulong, WeakReference> Objects = new();

        // Each run counts from another place, so that a number in an old save never leads to a stranger.
        private static ulong lastId = (1UL << 62) | ((ulong)(uint)Guid.NewGuid().GetHashCode() << 30);
        private static int sweepAt = 1024;

        /// <summary>The entity with a number of the game's own. It means the same after a save is loaded.</summary>
        public Entity(ulong id) => Id = id;

        /// <summary>Its number.</summary>
        public ulong Id { get; }

        /// <summary>The object that it stands for, unless that has been collected or it has none.</summary>
        public object? Target
        {
            get
            {
                lock (Objects)
                {
                    return Objects.TryGetValue(Id, out var target) ? target.Target : null;
                }
            }
        }

        /// <summary>The entity that stands for an object. It does not keep the object alive.</summary>
        public static Entity Of(object target)
        {
            lock (Objects)
            {
                return Ids.TryGetValue(target, out var id) ? new Entity(id.Value) : Assign(target, ++lastId);
            }
        }

        /// <summary>Lets a number of the game's own stand for an object from now on, so that keys lead to it after a load.</summary>
        public static Entity Assign(object target, ulong id)
        {
            lock (Objects)
            {
                if (Objects.Count >= sweepAt)
                {
                    Objects.Where(pair => !pair.Value.IsAlive).ToList().ForEach(pair => Objects.Remove(pair.Key));
                    sweepAt = Math.Max(1024, Objects.Count * 2);
                }
                Ids.GetOrCreateValue(target).Value = id;
                Objects[id] = new WeakReference(target);
                return new Entity(id);
            }
        }

        /// <summary>Whether they have the same number.</summary>
        public static bool operator ==(Entity left, Entity right) => left.Id == right.Id;

        /// <summary>Whether they have different numbers.</summary>
        public static bool operator !=(Entity left, Entity right) => left.Id != right.Id;

        /// <inheritdoc/>
        public bool Equals(Entity other) => this == other;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Entity other && this == other;

        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"#{Id}";
    }
}
