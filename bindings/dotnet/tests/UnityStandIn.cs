// The few names of Unity's that the package uses, with the signatures that its documentation gives them.
// They let the package compile and run here. They are not Unity, and show nothing of how that calls it.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; } = "";
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        public Transform transform { get; } = new();
    }

    public sealed class Transform : Object
    {
        public Vector3 position { get; set; }
    }

    public class MonoBehaviour : Object
    {
        public bool enabled { get; set; } = true;

        public GameObject gameObject { get; set; } = new();

        public Transform transform => gameObject.transform;
    }

    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static float Distance(Vector3 a, Vector3 b) => new System.Numerics.Vector3(a.x - b.x, a.y - b.y, a.z - b.z).Length();

        public static Vector3 MoveTowards(Vector3 from, Vector3 to, float most)
        {
            var share = Math.Min(1, most / Math.Max(Distance(from, to), 1e-9f));
            return new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.z + (to.z - from.z) * share);
        }
    }

    public static class Time
    {
        public static float deltaTime { get; set; }

        public static float unscaledTime { get; set; }
    }

    public static class Application
    {
        public static event Action? quitting;

        public static bool isEditor { get; set; }

        public static string productName => "Game";

        internal static void Quit() => quitting?.Invoke();
    }

    public static class Debug
    {
        internal static List<string> Console { get; } = new();

        public static void Log(object message) => Console.Add($"{message}");

        public static void LogError(object message, Object? context = null) => Log(message);
    }

    public sealed class UnassignedReferenceException : Exception
    {
        public UnassignedReferenceException(string message) : base(message) { }
    }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }

    [AttributeUsage(AttributeTargets.Field)] public sealed class SerializeField : Attribute { }

    [AttributeUsage(AttributeTargets.Field)] public sealed class HideInInspector : Attribute { }

    // Unity has one for terrain, so `Tree` alone is ambiguous in a script that uses both namespaces.
    public sealed class Tree { }
}

namespace UnityEditor.AssetImporters
{
    public abstract class ScriptedImporter
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string ext) { }
    }

    public sealed class AssetImportContext
    {
        public string assetPath { get; set; } = "";

        public UnityEngine.Object? mainObject { get; private set; }

        internal List<string> Dependencies { get; } = new();

        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);

        public void LogImportError(string msg, UnityEngine.Object? obj = null) => UnityEngine.Debug.LogError(msg);

        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) { }

        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;
    }
}
