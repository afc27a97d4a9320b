using System.Collections.Generic;
using Gumption.Native;

namespace Gumption
{
    /// <summary>Agents with a blackboard in common: its keys, its claims and its cooldowns. Tick them all on one thread.</summary>
    public sealed unsafe class Squad : Handle
    {
        private readonly List<Agent> members = new();

        /// <summary>Makes one that agents can <see cref="Agent.Join"/>.</summary>
        public Squad()
        {
            ulong id;
            Api.gumption_shared_blackboard_create(&id).Check();
            Id = id;
        }

        /// <summary>Those that have not been disposed of, in the order in which they joined.</summary>
        public IReadOnlyList<Agent> Members => members;

        /// <summary>Reads a <c>shared</c> key. One with no value gives the type's default.</summary>
        public T Get<T>(string key)
        {
            using var name = new Utf8(key);
            RawValue value;
            Api.gumption_shared_blackboard_get(Id, name, &value).Check(this);
            return Value.Read(&value).To<T>();
        }

        /// <summary>Writes a <c>shared</c> key, or with null clears it.</summary>
        public void Set<T>(string key, T value)
        {
            using var entry = new Entry(key, Value.Of(value));
            Api.gumption_shared_blackboard_set(Id, entry.Name, entry.Value).Check(this);
        }

        /// <summary>Gives every member a signal.</summary>
        public void Signal(string name, Value value = default)
        {
            foreach (var member in members)
            {
                member.Signal(name, value);
            }
        }

        /// <summary>Its keys, for a save game.</summary>
        public byte[] Save()
        {
            ulong made;
            Api.gumption_shared_blackboard_save(Id, &made).Check(this);
            using var save = new Save(made);
            return save.ToBytes();
        }

        /// <summary>Takes saved keys in place of its own. Aborts may write to it, so load its members first.</summary>
        public void Load(byte[] bytes)
        {
            using var save = new Save(bytes);
            Api.gumption_shared_blackboard_load(Id, save.Id, null).Check(this);
        }

        internal void Add(Agent member) => members.Add(member);

        internal void Remove(Agent member) => members.Remove(member);

        private protected override void Destroy(ulong id) => Api.gumption_shared_blackboard_destroy(id);
    }
}
