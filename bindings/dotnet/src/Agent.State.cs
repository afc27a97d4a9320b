using System;
using System.Collections.Generic;
using Gumption.Native;

namespace Gumption
{
    /// <summary>A node at one place in a behavior.</summary>
    public sealed class Place
    {
        internal unsafe Place(in RawPlace raw) =>
            (Name, Label, Path, Line) = (Utf8.Read(raw.Name), Utf8.Read(raw.Label), Utf8.Read(raw.Path), (int)raw.Line);

        /// <summary>Its task's name or its keyword.</summary>
        public string Name { get; }

        /// <summary>Its label without the <c>@</c>, or "".</summary>
        public string Label { get; }

        /// <summary>The way to it from the root.</summary>
        public string Path { get; }

        /// <summary>Its line, from 1.</summary>
        public int Line { get; }

        /// <inheritdoc/>
        public override string ToString() => Name;
    }

    // Its keys, and what it is doing.
    public sealed unsafe partial class Agent
    {
        private delegate Result Lister(AgentId agent, RawPlace* buffer, nuint capacity, nuint* count);

        private delegate Result NameLister(AgentId agent, byte** buffer, nuint capacity, nuint* count);

        /// <summary>The actions and waits that have started and not ended, in document order.</summary>
        public IReadOnlyList<Place> Active => List(Api.gumption_agent_active);

        /// <summary>The steps that its plan has yet to finish, the running one first.</summary>
        public IReadOnlyList<Place> Plan => List(Api.gumption_agent_plan);

        /// <summary>The states that it is in, outer ones first.</summary>
        public IReadOnlyList<string> States => Names(Api.gumption_agent_states);

        /// <summary>The names of its entry tree's keys.</summary>
        public IReadOnlyList<string> Keys => Names(Api.gumption_agent_keys);

        /// <summary>The last failure that had a reason, since its last reset.</summary>
        public (Place Place, string Reason)? Failure
        {
            get
            {
                RawFailure failure;
                Api.gumption_agent_failure(id, &failure).Check(this);
                return failure.Reason == null ? null : (new Place(failure.Place), Utf8.Read(failure.Reason));
            }
        }

        /// <summary>How many seconds it can go unticked and miss nothing, unless a key is written or it is woken.</summary>
        public double IdleTime
        {
            get
            {
                double seconds;
                Api.gumption_agent_idle_time(id, &seconds).Check(this);
                return seconds;
            }
        }

        /// <summary>A hash of its state, to find where two machines have parted ways.</summary>
        public ulong StateHash
        {
            get
            {
                ulong hash;
                Api.gumption_agent_state_hash(id, &hash).Check(this);
                return hash;
            }
        }

        /// <summary>How much faster than the game's its time passes. At 0 it is frozen.</summary>
        public double TimeScale
        {
            get
            {
                double scale;
                Api.gumption_agent_time_scale(id, &scale).Check(this);
                return scale;
            }

            set
            {
                if (isCalling)
                {
                    Defer(value, (agent, scale) => agent.TimeScale = scale);
                    return;
                }
                Api.gumption_agent_set_time_scale(id, value).Check(this);
            }
        }

        /// <summary>Whether it is in a state of this name, at any depth.</summary>
        public bool IsInState(string state)
        {
            using var name = new Utf8(state);
            byte isInState;
            Api.gumption_agent_is_in_state(id, name, &isInState).Check(this);
            return isInState != 0;
        }

        /// <summary>Reads a key of the entry tree, named without its <c>$</c>. One with no value gives the type's default.</summary>
        public T Get<T>(string key)
        {
            using var name = new Utf8(key);
            RawValue value;
            Api.gumption_agent_get(id, name, &value).Check(this);
            return Value.Read(&value).To<T>();
        }

        /// <summary>Writes a key, or with null clears it. The tree must have the key, and the value must fit its type.</summary>
        public void Set<T>(string key, T value)
        {
            using var entry = new Entry(key, Value.Of(value));
            var result = Api.gumption_agent_set(id, entry.Name, entry.Value);
            if (result == Result.WrongCallback)
            {
                Defer((key, value), (agent, write) => agent.Set(write.key, write.value));
                return;
            }
            result.Check(this);
        }

        /// <summary>Gives a parameter of the entry tree its value for this agent: see <see cref="Tree.PerAgent"/>.</summary>
        public void SetParameter<T>(string name, T value)
        {
            using var entry = new Entry(name, Value.Of(value));
            Api.gumption_agent_set_parameter(id, entry.Name, entry.Value).Check(this);
        }

        private string[] Names(NameLister list)
        {
            nuint count;
            list(id, null, 0, &count).Check(this);
            var names = new IntPtr[count];
            fixed (IntPtr* first = names)
            {
                list(id, (byte**)first, count, &count).Check(this);
            }
            return Array.ConvertAll(names, name => Utf8.Read((byte*)name));
        }

        private Place[] List(Lister list)
        {
            nuint count;
            list(id, null, 0, &count).Check(this);
            var places = new RawPlace[count];
            fixed (RawPlace* first = places)
            {
                list(id, first, count, &count).Check(this);
            }
            return Array.ConvertAll(places, place => new Place(place));
        }
    }
}
