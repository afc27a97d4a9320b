#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Gumption.Unity
{
    /// <summary>An imported tree file, with the files that it uses.</summary>
    public sealed class TreeAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] private List<SourceFile> files = new();

        /// <summary>Where it is in the project.</summary>
        public string Path => files[0].path;

        /// <summary>Reads the tree.</summary>
        public Tree Load() => Tree.Load(Path, path => files.Find(file => file.path == path)?.bytes);

        /// <summary>For the importer: keeps a file, the tree's own first.</summary>
        public void Add(string path, byte[] bytes) => files.Add(new SourceFile { path = path, bytes = bytes });

        [Serializable]
        private sealed class SourceFile
        {
            public string path = "";
            public byte[] bytes = Array.Empty<byte>();
        }
    }
}
