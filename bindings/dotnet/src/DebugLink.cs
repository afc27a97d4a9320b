using System;
using Gumption.Native;

namespace Gumption
{
    /// <summary>The way by which <c>gumption edit</c> watches the game. It listens on this machine only, and never calls a task.</summary>
    /// <remarks>It closes once it, the attached behaviors and their agents are all gone.</remarks>
    public sealed unsafe class DebugLink : Handle
    {
        /// <summary>Opens a link that the editor lists under this name, or else under the program's.</summary>
        public DebugLink(string? name = null)
        {
            using var text = new Utf8(name);
            ulong id;
            Api.gumption_debug_link_open(text, &id).Check();
            Id = id;
        }

        /// <summary>Whether the debugger has paused the game. Ask in each frame, and tick nothing while it has.</summary>
        /// <remarks>A game that never asks is held inside a tick instead.</remarks>
        public bool IsPaused
        {
            get
            {
                byte isPaused;
                Api.gumption_debug_link_is_paused(Id, &isPaused).Check(this);
                return isPaused != 0;
            }
        }

        /// <summary>Shows the debugger every agent of a behavior, and lets it reload the tree.</summary>
        public void Attach(Behavior behavior)
        {
            Api.gumption_debug_link_attach(Id, behavior.Id).Check(this);
            behavior.IsDebugged = true;
        }

        /// <summary>Has the debugger show an entity by a name, or with null by its number again.</summary>
        public void Name(Entity entity, string? name)
        {
            using var text = new Utf8(name);
            Api.gumption_debug_link_name_entity(Id, entity.Id, text).Check(this);
        }

        /// <summary>Has the debugger show a squad by a name.</summary>
        public void Name(Squad squad, string name)
        {
            using var text = new Utf8(name);
            Api.gumption_debug_link_name_squad(Id, squad.Id, text).Check(this);
            GC.KeepAlive(squad);
        }

        private protected override void Destroy(ulong id) => Api.gumption_debug_link_destroy(id);
    }
}
