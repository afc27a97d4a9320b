using System.Text.RegularExpressions;

namespace Gumption.Tasks
{
    internal static class Names
    {
        /// <summary><c>CanSeeNPCAlly</c> is <c>can_see_npc_ally</c> in a tree.</summary>
        public static string SnakeCase(string name) =>
            Regex.Replace(name, @"(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})", "_").ToLowerInvariant();
    }
}
