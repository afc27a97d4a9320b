using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Gumption.Native;

namespace Gumption.Tasks
{
    /// <summary>A task's settings and needs as the library reads them, with the memory that they point into.</summary>
    internal sealed unsafe class Declaration : IDisposable
    {
        private readonly List<IntPtr> blocks = new();
        private readonly List<Utf8> texts = new();

        public Declaration(BoundTask task, int index, string? doc, bool ignoresSettings)
        {
            var (settings, takesCall) = (task.Signature.Settings, task.Signature.TakesCall);
            *(Def = Allocate<TaskDef>(1)) = Api.gumption_default_task_def();
            (Def->UserData, Def->StateSize, Def->SettingCount) = ((IntPtr)index, (nuint)task.Signature.StateSize, (nuint)settings.Count);
            Def->Doc = Text(doc);
            Def->MayFault = 1;
            Def->IgnoresSettings = Flag(ignoresSettings && settings.Count == 0);
            // These cost every agent memory, and only a task with a `Call` can use them.
            Def->MaySleep = Flag(takesCall && task.Kind == TaskKind.Action);
            Def->MayDraw = Def->GivesReasons = Flag(takesCall && task.Kind is TaskKind.Condition or TaskKind.Instant or TaskKind.Action);
            Def->Settings = Allocate<SettingDef>(settings.Count);
            for (var at = 0; at < settings.Count; at++)
            {
                Def->Settings[at] = Declare(settings[at]);
            }
        }

        public TaskDef* Def { get; }

        public void Dispose()
        {
            blocks.ForEach(Marshal.FreeHGlobal);
            texts.ForEach(text => text.Dispose());
        }

        private static byte Flag(bool isSet) => isSet ? (byte)1 : (byte)0;

        private SettingDef Declare(Setting setting)
        {
            var converter = setting.Converter;
            var def = Api.gumption_default_setting_def(Text(setting.Name), converter.Kind == ValueKind.None ? RawValue.AnyType : (int)converter.Kind);
            (def.IsOptional, def.IsOutput) = (Flag(setting.IsOptional), Flag(setting.IsOutput));
            if (setting.IsOutput)
            {
                return def;
            }
            def.Default = setting.Default.Raw(out var text);
            texts.Add(text);
            (def.Min, def.Max) = converter.Range ?? (def.Min, def.Max);
            def.ChoiceCount = (nuint)converter.Choices.Length;
            def.Choices = (byte**)Allocate<IntPtr>(converter.Choices.Length);
            for (var at = 0; at < converter.Choices.Length; at++)
            {
                def.Choices[at] = Text(converter.Choices[at]);
            }
            return def;
        }

        private T* Allocate<T>(int count) where T : unmanaged
        {
            blocks.Add(Marshal.AllocHGlobal(Math.Max(1, count) * sizeof(T)));
            return (T*)blocks[^1];
        }

        private byte* Text(string? text)
        {
            texts.Add(new Utf8(text));
            return texts[^1];
        }
    }
}
