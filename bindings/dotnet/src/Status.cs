namespace Gumption
{
    /// <summary>The result of ticking an action or a whole tree.</summary>
    public enum Status
    {
        /// <summary>It finished without doing what it set out to do.</summary>
        Failure,

        /// <summary>It finished, and did.</summary>
        Success,

        /// <summary>It needs more ticks.</summary>
        Running,
    }
}
