using System;

namespace Gumption.Tasks
{
    /// <summary>Keeps a method that is only found by name in a Unity build, whose linker knows any attribute of this name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public class PreserveAttribute : Attribute
    {
    }
}
