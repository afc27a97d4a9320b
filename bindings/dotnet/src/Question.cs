namespace Gumption
{
    /// <summary>Why a composite is asked what comes next.</summary>
    public enum Cue
    {
        /// <summary>It starts a run.</summary>
        Start,

        /// <summary>A tick has begun while a child runs. Only a <c>reactive</c> node is asked then.</summary>
        Running,

        /// <summary>A child has succeeded.</summary>
        Succeeded,

        /// <summary>A child has failed.</summary>
        Failed,
    }

    /// <summary>What a composite is told.</summary>
    public readonly struct Question
    {
        /// <summary>Why it is asked.</summary>
        public Cue Cue { get; }

        /// <summary>The index of the child that the cue is about, or -1.</summary>
        public int Child { get; }

        /// <summary>How many children it has.</summary>
        public int Children { get; }

        /// <summary>The agent's clock, in seconds.</summary>
        public double Clock { get; }
    }

    /// <summary>A composite's answer. The engine keeps the aborts, the time and the budget.</summary>
    public readonly struct Next
    {
        private Next(int answer) => Answer = answer;

        /// <summary>It succeeds.</summary>
        public static Next Success => new(-1);

        /// <summary>It fails.</summary>
        public static Next Failure => new(-2);

        internal int Answer { get; }

        /// <summary>This child is ticked.</summary>
        public static Next Child(int index) => new(index < 0 ? int.MaxValue : index);
    }
}
