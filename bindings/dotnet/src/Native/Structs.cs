// The structs of gumption.h, field for field. A C `bool` is a byte, so that nothing needs marshalling.

using System;
using System.Numerics;
using System.Runtime.InteropServices;

#pragma warning disable CS0649, CS0169 // The library writes them.

namespace Gumption.Native
{
    internal enum Result
    {
        Ok, NullHandle, StaleHandle, NullPointer, BadNumber, BadEnum, BadText, BadDef, ShortBuffer, Busy, Reentry,
        WrongCallback, BadAnswer, NotFound, WrongType, Unsupported, BadTree, BadSave, Io, Panic,
    }

    internal struct AgentId
    {
        public ulong Id, Crowd;
    }

    [StructLayout(LayoutKind.Explicit, Size = 16)]
    internal unsafe struct Contents
    {
        [FieldOffset(0)] public byte Boolean;
        [FieldOffset(0)] public long Integer;
        [FieldOffset(0)] public double Number;
        [FieldOffset(0)] public byte* Text;
        [FieldOffset(0)] public float X;
        [FieldOffset(4)] public float Y;
        [FieldOffset(8)] public float Z;

        public readonly Vector3 Vector => new(X, Y, Z);
    }

    // Its union is plain words here, so that it is passed by value as simply as can be.
    internal unsafe struct RawValue
    {
        public const int AnyType = 10;

        public int Type;
        public fixed ulong Words[2];
    }

    internal unsafe struct RawCall
    {
        public AgentId Agent;
        public IntPtr Context, AgentData, TaskData;
        public RawValue* Settings;
        public nuint SettingCount;
        public byte* State;
        public double Seconds, Elapsed;
        public byte IsFirst, WasPaused;
    }

    internal unsafe struct SettingDef
    {
        public byte* Name;
        public int Type;
        public byte IsOptional, IsOutput;
        public RawValue Default;
        public double Min, Max;
        public byte** Choices;
        public nuint ChoiceCount;
        public byte* Doc;
        private fixed ulong reserved[8];
    }

    internal unsafe struct TaskDef
    {
        public IntPtr UserData;
        public SettingDef* Settings;
        public nuint SettingCount, StateSize;
        public byte MaySleep, GivesReasons, IgnoresSettings;
        public byte* Doc;
        public byte MayDraw, MayFault;
        private fixed byte reservedFlags[6];
        private fixed ulong reserved[7];
    }

    internal unsafe struct BehaviorDef
    {
        public long Budget;
        public uint LoopPasses, RecursionLimit;
        public byte AllowsUnbound;
        public ulong SignalLimit;
        private fixed ulong reserved[7];
    }

    internal unsafe struct AgentDef
    {
        public IntPtr UserData;
        public ulong Seed;
        private fixed ulong reserved[8];
    }

    internal unsafe struct RawPlace
    {
        public byte* Name, Label, Path;
        public nuint Line;
        private fixed ulong reserved[4];
    }

    internal unsafe struct RawFailure
    {
        public byte* Reason;
        public RawPlace Place;
    }

    internal unsafe struct RawFault
    {
        public const int None = 0;

        public int Kind;
        public byte* Message;
        public ulong Line;
        public byte* File;
        private fixed ulong reserved[2];
    }

    internal unsafe struct RawSignal
    {
        public const int None = 0, ToEntity = 1;

        public int To;
        public ulong Entity;
        public byte* Name;
        public RawValue Value;
        private fixed ulong reserved[4];
    }

    internal struct TickReport
    {
        public Status Status;
        public byte IsSuspended;
        public RawFault Fault;
        public RawSignal Sent;
    }

    internal unsafe struct Carryover
    {
        public byte IsWhole;
        public byte* Report;
        private fixed ulong reserved[4];
    }

    internal unsafe struct TaskUse
    {
        public byte* Name;
        public TaskKind Kind;
    }
}
