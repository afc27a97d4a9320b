#nullable enable
using System.IO;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Gumption.Unity
{
    /// <summary>Makes an asset of each <c>.bt</c> file, and shows its errors in the console.</summary>
    [ScriptedImporter(1, "bt")]
    public sealed class TreeImporter : ScriptedImporter
    {
        /// <inheritdoc/>
        public override void OnImportAsset(AssetImportContext ctx)
        {
            var asset = ScriptableObject.CreateInstance<TreeAsset>();
            try
            {
                using var tree = Tree.Load(ctx.assetPath, path =>
                {
                    if (path != ctx.assetPath)
                    {
                        ctx.DependsOnSourceAsset(path);
                    }
                    var bytes = File.Exists(path) ? File.ReadAllBytes(path) : null;
                    if (bytes != null)
                    {
                        asset.Add(path, bytes);
                    }
                    return bytes;
                });
                tree.Check();
            }
            catch (TreeException error)
            {
                ctx.LogImportError(error.Message);
            }
            // A broken tree is still an asset, so that no scene loses its reference to it.
            ctx.AddObjectToAsset("tree", asset);
            ctx.SetMainObject(asset);
        }
    }
}
