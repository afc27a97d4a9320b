using Gumption.Native;

namespace Gumption
{
    /// <summary>Watches a tree file and the files that it uses, with no thread.</summary>
    public sealed unsafe class TreeFile : Handle
    {
        /// <summary>Starts to watch. Nothing is read yet.</summary>
        public TreeFile(string path)
        {
            using var text = new Utf8(path);
            ulong id;
            Api.gumption_tree_file_create(text, &id).Check();
            Id = id;
        }

        /// <summary>Reloads a behavior at the first call, and then whenever a file has changed. Call it now and then.</summary>
        /// <returns>Whether it has.</returns>
        /// <exception cref="TreeException">The edit is broken. Agents go on with the old tree, and it is thrown once.</exception>
        public bool Update(Behavior behavior)
        {
            ulong id;
            Api.gumption_tree_file_changed(Id, &id).Check(this);
            if (id != 0)
            {
                using var tree = new Tree(id);
                behavior.Reload(tree);
            }
            return id != 0;
        }

        private protected override void Destroy(ulong id) => Api.gumption_tree_file_destroy(id);
    }
}
