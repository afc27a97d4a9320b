// The functions of gumption.h that this library uses. A handle with one field is passed as that number.

using System;
using System.Runtime.InteropServices;

namespace Gumption.Native
{
    internal static unsafe class Api
    {
        private const string Library = "gumption_c";

        [DllImport(Library)] public static extern byte* gumption_last_error();
        [DllImport(Library)] public static extern byte* gumption_last_error_file();
        [DllImport(Library)] public static extern nuint gumption_last_error_line();

        [DllImport(Library)] public static extern Result gumption_tree_load(byte* path, ulong* tree);
        [DllImport(Library)] public static extern Result gumption_tree_load_with(byte* path, IntPtr open, IntPtr context, ulong* tree);
        [DllImport(Library)] public static extern Result gumption_tree_parse(byte* text, ulong* tree);
        [DllImport(Library)] public static extern Result gumption_tree_check(ulong tree);
        [DllImport(Library)] public static extern Result gumption_tree_tasks(ulong tree, TaskUse* buffer, nuint capacity, nuint* count);
        [DllImport(Library)] public static extern Result gumption_tree_set_main(ulong tree, byte* name);
        [DllImport(Library)] public static extern Result gumption_tree_per_agent(ulong tree, byte* name);
        [DllImport(Library)] public static extern Result gumption_tree_resolve(ulong tree, byte* name, RawValue value);
        [DllImport(Library)] public static extern Result gumption_tree_destroy(ulong tree);
        [DllImport(Library)] public static extern Result gumption_tree_file_create(byte* path, ulong* file);
        [DllImport(Library)] public static extern Result gumption_tree_file_changed(ulong file, ulong* tree);
        [DllImport(Library)] public static extern Result gumption_tree_file_destroy(ulong file);

        [DllImport(Library)] public static extern Result gumption_call_write(RawCall* call, nuint setting, RawValue value);
        [DllImport(Library)] public static extern Result gumption_call_sleep(RawCall* call, double seconds);
        [DllImport(Library)] public static extern Result gumption_call_explain(RawCall* call, byte* reason);
        [DllImport(Library)] public static extern Result gumption_call_fault(RawCall* call, byte* message);
        [DllImport(Library)] public static extern Result gumption_call_draw_fraction(RawCall* call, double* fraction);
        [DllImport(Library)] public static extern Result gumption_call_draw_below(RawCall* call, ulong bound, ulong* number);

        [DllImport(Library)] public static extern SettingDef gumption_default_setting_def(byte* name, int type);
        [DllImport(Library)] public static extern TaskDef gumption_default_task_def();
        [DllImport(Library)] public static extern Result gumption_registry_create(ulong* registry);
        [DllImport(Library)] public static extern Result gumption_registry_destroy(ulong registry);
        [DllImport(Library)] public static extern Result gumption_registry_bind_condition(ulong registry, byte* name, IntPtr function, TaskDef* def);
        [DllImport(Library)] public static extern Result gumption_registry_bind_instant(ulong registry, byte* name, IntPtr function, TaskDef* def);
        [DllImport(Library)] public static extern Result gumption_registry_bind_sure_instant(ulong registry, byte* name, IntPtr function, TaskDef* def);
        [DllImport(Library)] public static extern Result gumption_registry_bind_pausable_action(ulong registry, byte* name, IntPtr tick, IntPtr abort, IntPtr pause, TaskDef* def);
        [DllImport(Library)] public static extern Result gumption_registry_bind_scorer(ulong registry, byte* name, IntPtr function, TaskDef* def);
        [DllImport(Library)] public static extern Result gumption_registry_bind_targets(ulong registry, byte* name, IntPtr function, TaskDef* def);
        [DllImport(Library)] public static extern Result gumption_registry_bind_composite(ulong registry, byte* name, IntPtr function, TaskDef* def);
        [DllImport(Library)] public static extern Result gumption_registry_unbind(ulong registry, byte* name);
        [DllImport(Library)] public static extern Result gumption_registry_write_manifest(ulong registry, byte* path);

        [DllImport(Library)] public static extern BehaviorDef gumption_default_behavior_def();
        [DllImport(Library)] public static extern Result gumption_behavior_create(ulong tree, ulong registry, BehaviorDef* def, ulong* behavior);
        [DllImport(Library)] public static extern Result gumption_behavior_destroy(ulong behavior);
        [DllImport(Library)] public static extern Result gumption_behavior_warnings(ulong behavior, byte** warnings);
        [DllImport(Library)] public static extern Result gumption_behavior_reload(ulong behavior, ulong tree);
        [DllImport(Library)] public static extern Result gumption_behavior_update(ulong behavior, ulong registry);

        [DllImport(Library)] public static extern AgentDef gumption_default_agent_def();
        [DllImport(Library)] public static extern Result gumption_agent_create(ulong behavior, AgentDef* def, AgentId* agent);
        [DllImport(Library)] public static extern Result gumption_agent_discard(AgentId agent);
        [DllImport(Library)] public static extern Result gumption_agent_tick_and_report(AgentId agent, double seconds, long steps, IntPtr context, TickReport* report);
        [DllImport(Library)] public static extern Result gumption_agent_reset(AgentId agent, IntPtr context);
        [DllImport(Library)] public static extern Result gumption_agent_reset_node(AgentId agent, byte* label, IntPtr context);
        [DllImport(Library)] public static extern Result gumption_agent_wake(AgentId agent);
        [DllImport(Library)] public static extern Result gumption_agent_set_time_scale(AgentId agent, double scale);
        [DllImport(Library)] public static extern Result gumption_agent_time_scale(AgentId agent, double* scale);
        [DllImport(Library)] public static extern Result gumption_agent_active(AgentId agent, RawPlace* buffer, nuint capacity, nuint* count);
        [DllImport(Library)] public static extern Result gumption_agent_plan(AgentId agent, RawPlace* buffer, nuint capacity, nuint* count);
        [DllImport(Library)] public static extern Result gumption_agent_states(AgentId agent, byte** buffer, nuint capacity, nuint* count);
        [DllImport(Library)] public static extern Result gumption_agent_keys(AgentId agent, byte** buffer, nuint capacity, nuint* count);
        [DllImport(Library)] public static extern Result gumption_agent_is_in_state(AgentId agent, byte* name, byte* isInState);
        [DllImport(Library)] public static extern Result gumption_agent_idle_time(AgentId agent, double* seconds);
        [DllImport(Library)] public static extern Result gumption_agent_failure(AgentId agent, RawFailure* failure);
        [DllImport(Library)] public static extern Result gumption_agent_take_fault(AgentId agent, RawFault* fault);
        [DllImport(Library)] public static extern Result gumption_agent_get(AgentId agent, byte* key, RawValue* value);
        [DllImport(Library)] public static extern Result gumption_agent_set(AgentId agent, byte* key, RawValue value);
        [DllImport(Library)] public static extern Result gumption_agent_set_parameter(AgentId agent, byte* name, RawValue value);
        [DllImport(Library)] public static extern Result gumption_agent_share(AgentId agent, ulong board);
        [DllImport(Library)] public static extern Result gumption_agent_signal_with(AgentId agent, byte* name, RawValue value);
        [DllImport(Library)] public static extern Result gumption_agent_take_sent(AgentId agent, RawSignal* signal);
        [DllImport(Library)] public static extern Result gumption_agent_report_undelivered(AgentId agent);
        [DllImport(Library)] public static extern Result gumption_agent_save(AgentId agent, ulong* save);
        [DllImport(Library)] public static extern Result gumption_agent_load(AgentId agent, ulong save, IntPtr context, Carryover* carryover);
        [DllImport(Library)] public static extern Result gumption_agent_state_hash(AgentId agent, ulong* hash);
        [DllImport(Library)] public static extern Result gumption_agent_describe(AgentId agent, byte* name, float x, float y);

        [DllImport(Library)] public static extern Result gumption_shared_blackboard_create(ulong* board);
        [DllImport(Library)] public static extern Result gumption_shared_blackboard_destroy(ulong board);
        [DllImport(Library)] public static extern Result gumption_shared_blackboard_get(ulong board, byte* key, RawValue* value);
        [DllImport(Library)] public static extern Result gumption_shared_blackboard_set(ulong board, byte* key, RawValue value);
        [DllImport(Library)] public static extern Result gumption_shared_blackboard_save(ulong board, ulong* save);
        [DllImport(Library)] public static extern Result gumption_shared_blackboard_load(ulong board, ulong save, Carryover* carryover);

        [DllImport(Library)] public static extern Result gumption_save_to_bytes(ulong save, byte* buffer, nuint capacity, nuint* count);
        [DllImport(Library)] public static extern Result gumption_save_from_bytes(byte* bytes, nuint size, ulong* save);
        [DllImport(Library)] public static extern Result gumption_save_destroy(ulong save);

        [DllImport(Library)] public static extern Result gumption_debug_link_open(byte* name, ulong* link);
        [DllImport(Library)] public static extern Result gumption_debug_link_destroy(ulong link);
        [DllImport(Library)] public static extern Result gumption_debug_link_attach(ulong link, ulong behavior);
        [DllImport(Library)] public static extern Result gumption_debug_link_is_paused(ulong link, byte* isPaused);
        [DllImport(Library)] public static extern Result gumption_debug_link_name_entity(ulong link, ulong entity, byte* name);
        [DllImport(Library)] public static extern Result gumption_debug_link_name_squad(ulong link, ulong board, byte* name);
    }
}
