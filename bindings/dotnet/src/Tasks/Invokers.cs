using System;

namespace Gumption.Tasks
{
    /// <summary>
    /// Joins a task to the readers of its arguments. Plain generics do that with no boxing and no generated code.
    /// </summary>
    internal static class Invokers
    {
        public const int MostParameters = 8;

        [Preserve]
        public static Func<Agent, TR> Func0<TR>(Func<TR> task) =>
            x => task();

        [Preserve]
        public static Action<Agent> Action0(Action task) =>
            x => task();

        [Preserve]
        public static Func<Agent, TR> Func1<TA, TR>(Func<TA, TR> task, Func<Agent, TA> a) =>
            x => task(a(x));

        [Preserve]
        public static Action<Agent> Action1<TA>(Action<TA> task, Func<Agent, TA> a) =>
            x => task(a(x));

        [Preserve]
        public static Func<Agent, TR> Func2<TA, TB, TR>(Func<TA, TB, TR> task, Func<Agent, TA> a, Func<Agent, TB> b) =>
            x => task(a(x), b(x));

        [Preserve]
        public static Action<Agent> Action2<TA, TB>(Action<TA, TB> task, Func<Agent, TA> a, Func<Agent, TB> b) =>
            x => task(a(x), b(x));

        [Preserve]
        public static Func<Agent, TR> Func3<TA, TB, TC, TR>(Func<TA, TB, TC, TR> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c) =>
            x => task(a(x), b(x), c(x));

        [Preserve]
        public static Action<Agent> Action3<TA, TB, TC>(Action<TA, TB, TC> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c) =>
            x => task(a(x), b(x), c(x));

        [Preserve]
        public static Func<Agent, TR> Func4<TA, TB, TC, TD, TR>(Func<TA, TB, TC, TD, TR> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d) =>
            x => task(a(x), b(x), c(x), d(x));

        [Preserve]
        public static Action<Agent> Action4<TA, TB, TC, TD>(Action<TA, TB, TC, TD> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d) =>
            x => task(a(x), b(x), c(x), d(x));

        [Preserve]
        public static Func<Agent, TR> Func5<TA, TB, TC, TD, TE, TR>(Func<TA, TB, TC, TD, TE, TR> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d, Func<Agent, TE> e) =>
            x => task(a(x), b(x), c(x), d(x), e(x));

        [Preserve]
        public static Action<Agent> Action5<TA, TB, TC, TD, TE>(Action<TA, TB, TC, TD, TE> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d, Func<Agent, TE> e) =>
            x => task(a(x), b(x), c(x), d(x), e(x));

        [Preserve]
        public static Func<Agent, TR> Func6<TA, TB, TC, TD, TE, TF, TR>(Func<TA, TB, TC, TD, TE, TF, TR> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d, Func<Agent, TE> e, Func<Agent, TF> f) =>
            x => task(a(x), b(x), c(x), d(x), e(x), f(x));

        [Preserve]
        public static Action<Agent> Action6<TA, TB, TC, TD, TE, TF>(Action<TA, TB, TC, TD, TE, TF> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d, Func<Agent, TE> e, Func<Agent, TF> f) =>
            x => task(a(x), b(x), c(x), d(x), e(x), f(x));

        [Preserve]
        public static Func<Agent, TR> Func7<TA, TB, TC, TD, TE, TF, TG, TR>(Func<TA, TB, TC, TD, TE, TF, TG, TR> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d, Func<Agent, TE> e, Func<Agent, TF> f, Func<Agent, TG> g) =>
            x => task(a(x), b(x), c(x), d(x), e(x), f(x), g(x));

        [Preserve]
        public static Action<Agent> Action7<TA, TB, TC, TD, TE, TF, TG>(Action<TA, TB, TC, TD, TE, TF, TG> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d, Func<Agent, TE> e, Func<Agent, TF> f, Func<Agent, TG> g) =>
            x => task(a(x), b(x), c(x), d(x), e(x), f(x), g(x));

        [Preserve]
        public static Func<Agent, TR> Func8<TA, TB, TC, TD, TE, TF, TG, TH, TR>(Func<TA, TB, TC, TD, TE, TF, TG, TH, TR> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d, Func<Agent, TE> e, Func<Agent, TF> f, Func<Agent, TG> g, Func<Agent, TH> h) =>
            x => task(a(x), b(x), c(x), d(x), e(x), f(x), g(x), h(x));

        [Preserve]
        public static Action<Agent> Action8<TA, TB, TC, TD, TE, TF, TG, TH>(Action<TA, TB, TC, TD, TE, TF, TG, TH> task, Func<Agent, TA> a, Func<Agent, TB> b, Func<Agent, TC> c, Func<Agent, TD> d, Func<Agent, TE> e, Func<Agent, TF> f, Func<Agent, TG> g, Func<Agent, TH> h) =>
            x => task(a(x), b(x), c(x), d(x), e(x), f(x), g(x), h(x));
    }
}
