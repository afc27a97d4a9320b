using System.Runtime.CompilerServices;
using Gumption.Native;

namespace Gumption
{
    // Its signals, and the delivery of those that it sends.
    public sealed unsafe partial class Agent
    {
        private static readonly ConditionalWeakTable<object, Agent> ByBody = new();

        private object? body;
        private Squad? squad;

        /// <summary>The object that it is the mind of. <c>send ... to=$key</c> reaches it when the key holds that object.</summary>
        /// <remarks>The agent then lives for as long as the object does, unless it is disposed of.</remarks>
        public object? Body
        {
            get => body;
            set
            {
                if (body != null && ByBody.TryGetValue(body, out var listed) && listed == this)
                {
                    ByBody.Remove(body);
                }
                if ((body = value) != null)
                {
                    ByBody.AddOrUpdate(body, this);
                }
            }
        }

        /// <summary>Those with whom it has its <c>shared</c> keys, its claims and its <c>to=squad</c> signals in common.</summary>
        public Squad? Squad => squad;

        /// <summary>Makes it one of a squad, in place of any other.</summary>
        public void Join(Squad squad)
        {
            if (isCalling)
            {
                Defer(squad, (agent, squad) => agent.Join(squad));
                return;
            }
            Api.gumption_agent_share(id, squad.Id).Check(squad);
            this.squad?.Remove(this);
            (this.squad = squad).Add(this);
        }

        /// <summary>Wakes it, makes <c>on name</c> true in its next tick, and queues the signal for a <c>receive</c> or an <c>await</c>.</summary>
        public void Signal(string name) => Signal(name, default(Value));

        /// <summary>The same, with a value for <c>into=</c>.</summary>
        public void Signal<T>(string name, T value)
        {
            if (isCalling)
            {
                Defer((name, value), (agent, signal) => agent.Signal(signal.name, signal.value));
                return;
            }
            using var entry = new Entry(name, Value.Of(value));
            var result = Api.gumption_agent_signal_with(id, entry.Name, entry.Value);
            // Not every tree listens for every signal.
            (result == Result.NotFound ? Result.Ok : result).Check(this);
        }

        /// <summary>Makes its sleeping actions due at its next tick.</summary>
        public void Wake()
        {
            if (isCalling)
            {
                Defer(0, (agent, _) => agent.Wake());
                return;
            }
            Api.gumption_agent_wake(id).Check(this);
        }

        /// <returns>Whether each signal has found its agent.</returns>
        private bool Deliver(RawSignal* sent)
        {
            var areFound = true;
            for (; sent->To != RawSignal.None; Api.gumption_agent_take_sent(id, sent).Check(this))
            {
                var (name, value) = (Strings.Read(sent->Name), Value.Read(&sent->Value));
                if (sent->To != RawSignal.ToEntity)
                {
                    if (squad == null)
                    {
                        Signal(name, value);
                    }
                    squad?.Signal(name, value);
                }
                else if (new Entity(sent->Entity).Target is { } target && ByBody.TryGetValue(target, out var recipient))
                {
                    recipient.Signal(name, value);
                }
                else
                {
                    Api.gumption_agent_report_undelivered(id);
                    areFound = false;
                }
            }
            return areFound;
        }

        private void Unlist()
        {
            Body = null;
            squad?.Remove(this);
        }
    }
}
